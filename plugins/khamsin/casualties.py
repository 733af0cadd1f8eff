"""Simultaneous attacks: all are rolled, then seen and told, and only then take effect."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from hexwar_core.api import (
    FOUGHT,
    EventType,
    Hex,
    HexwarError,
    Marker,
    Part,
    RollUnder,
    override,
    rule,
    stock,
)

from .components import Game
from .counters import DISARMED, IMMOBILISED, PINNED, REFEREE, SQUAD, Piece
from .gunnery import (
    LAST_SHOT,
    OPPORTUNITY,
    REACT_B,
    REACT_C,
    REGISTERED,
    Shot,
    cancel_plot,
    note_fire,
    shots_fired,
    to_hit,
    volley_of,
)
from .hearing import is_alert
from .hits import DESTROY, DISARM, IMMOBILISE, LASTING, NO_EFFECT, PIN, Rolled, one_shot
from .sightings import UNSEEN, is_hidden, lose_sight, slip_away, witnesses
from .transport import alight, cargo, party

JUST_PINNED = Marker("just_pinned", until="turn")

HARMED = EventType("harmed", "{unit} is {effect}", 2)
TOLL = EventType("toll", "The results take effect")
BAILED = EventType("bailed_out", "{unit} needs {test} to get clear, and rolls {roll}", 2)

_MARKERS = {IMMOBILISE: IMMOBILISED, DISARM: DISARMED}
NO_TEST = RollUnder(0)

Harm = tuple[Piece, Rolled]


@dataclass(frozen=True, kw_only=True)
class Effect(stock.Outcome):
    """An attack that has been rolled. Its `harms` take effect, and its fates only sum them up.

    The fields after `harms` are for the log. They do not count when exact odds merge results.
    """

    by: Piece
    hex: Hex
    harms: tuple[Harm, ...]
    test: RollUnder = field(default=NO_TEST, compare=False, repr=False)
    roll: int = field(default=0, compare=False, repr=False)
    fall: Hex | None = field(default=None, compare=False, repr=False)


class Toll(NamedTuple):
    """The sum of simultaneous attacks. `bail_outs` has each squad's success and roll."""

    attacks: Sequence[Effect]
    effects: dict[Piece, list[str]]
    doomed: list[Piece]
    bail_outs: dict[Piece, tuple[bool, int]]


@rule("B8", "A second lasting damage destroys")
def is_finished(game: Game, unit: Piece, effects: Sequence[str]) -> bool:
    before = game.has(unit, IMMOBILISED) + game.has(unit, DISARMED)
    return DESTROY in effects or before + sum(effect in LASTING for effect in effects) > 1


LOSSES = Part(
    "losses",
    is_finished,
    not_lent="its damage is to one vehicle's tracks or gun, and not counted in steps",
    not_borrowed="each hit falls on one vehicle, gun or squad, so nobody chooses a loss",
)


def _by_unit(harms: Iterable[Harm]) -> dict[Piece, list[str]]:
    effects: dict[Piece, list[str]] = {}
    for unit, rolled in harms:
        if rolled.outcome != NO_EFFECT:
            effects.setdefault(unit, []).append(rolled.outcome)
    return effects


def _fate(game: Game, force: Sequence[Piece], effects: dict[Piece, list[str]]) -> stock.Fate:
    lost = [unit for unit in effects if is_finished(game, unit, effects[unit])]
    if force and all(unit in lost for unit in force):
        return stock.Fate(destroyed=True)
    return stock.Fate(steps=len(lost), disorder="disrupted" if len(lost) < len(effects) else "")


def effect_of(game: Game, combat: stock.Combat[Piece], harms: Sequence[Harm], **log: Any) -> Effect:
    """An attack's result. Its code is the worst that it does to an enemy."""
    ours = _by_unit(harm for harm in harms if harm[0].side == combat.side)
    theirs = _by_unit(harm for harm in harms if harm[0].side != combat.side)
    attacker, defender = _fate(game, combat.attackers, ours), _fate(game, combat.defenders, theirs)
    done = [effect for effects in theirs.values() for effect in effects]
    worst = min(done, key=(DESTROY, *LASTING, PIN).index, default=NO_EFFECT)
    code = DESTROY if defender.destroyed or defender.steps else worst
    by, hex = combat.attackers[0], combat.target
    return Effect(code, attacker, defender, by=by, hex=hex, harms=tuple(harms), **log)


async def resolve(game: Game, combat: stock.Combat[Piece]) -> Effect:
    """Roll an attack. Nothing takes effect until `take_toll`."""
    effect = await stock.roll_result(game, combat)
    if not isinstance(effect, Effect):
        raise HexwarError("In khamsin, a patch to combat.roll must return an Effect, with harms.")
    return effect


@rule("B3", "A load shares its truck's fate, but a squad gets clear, pinned, on 50 or less")
async def toll_of(game: Game, attacks: Sequence[Effect]) -> Toll:
    effects = _by_unit(harm for attack in attacks for harm in attack.harms)
    doomed, bail_outs = [unit for unit in effects if is_finished(game, unit, effects[unit])], {}
    for unit in doomed:
        if (load := cargo(game, unit)) is not None and load.kind == SQUAD:
            test = RollUnder(game.charts.numbers.bail_out)
            bail_outs[load] = await test.roll(game, "bail out", load, seen_by=REFEREE)
    return Toll(attacks, effects, doomed, bail_outs)


async def take_toll(game: Game, toll: Toll, cited: str) -> None:
    for attack in toll.attacks:
        side, success = attack.by.side, attack.code in (DESTROY, *LASTING)
        game.emit(FOUGHT, cited, seen_by=REFEREE, side=side, hex=attack.hex, success=success)
    if toll.effects:
        audience = {side for unit in toll.effects for side in witnesses(game, unit)}
        game.emit(TOLL, "K13", seen_by=sorted(audience))
    for unit, effects in toll.effects.items():
        if unit in toll.doomed:
            await _wreck(game, unit, toll, cited)
            continue
        for effect in dict.fromkeys(effects):
            for each in party(game, unit) if effect == PIN else (unit,):
                _harm(game, each, effect, cited)
    for side in game.sides if toll.doomed else ():
        lose_sight(game, side)


def _harm(game: Game, unit: Piece, effect: str, cited: str) -> None:
    game.mark(unit, _MARKERS.get(effect, PINNED))
    if effect == PIN:
        game.mark(unit, JUST_PINNED)
    game.emit(HARMED, cited, seen_by=witnesses(game, unit), unit=unit, effect=effect)


async def _wreck(game: Game, unit: Piece, toll: Toll, cited: str) -> None:
    load = cargo(game, unit)
    await stock.eliminate(game, unit, cited)
    if load is None or game.on_map(unit):
        return
    alight(game, unit, load)
    escapes, roll = toll.bail_outs.get(load, (False, 0))
    if roll:
        test = str(RollUnder(game.charts.numbers.bail_out))
        game.emit(BAILED, "B3", seen_by=witnesses(game, load), unit=load, test=test, roll=roll)
    if escapes:
        _harm(game, load, PIN, "B3")
    else:
        await stock.eliminate(game, load, "B3")


@override(stock.eliminate)
async def eliminate(game: Game, unit: Piece, cited: str) -> None:
    slip_away(game, unit)
    unnoticed = is_hidden(game, unit)
    game.destroy(unit, cited, seen_by=witnesses(game, unit))
    game.mark(unit, UNSEEN.of(game.opponent(unit.side)), unnoticed)
    cancel_plot(game, unit)
    game[LAST_SHOT.of(unit)] = None
    game[REGISTERED.of(unit)] = None


FIRED = EventType("fired", "{firer} fires {weapon} at {target}, range {range}, needing {test}")
ALERT = EventType("alert", "{firer} heard the engines, so takes no REACT penalty", 2)
SHOT = EventType("shot", "{account}", 2)
UNDER_FIRE = EventType("under_fire", "{target} comes under fire from an unseen enemy")
UNDER_ATTACK = EventType("under_attack", "{target} is attacked by {enemy}")

_RULES = {OPPORTUNITY: "B6", REACT_B: "K17", REACT_C: "K17"}


async def roll_shots(game: Game, combat: stock.Combat[Piece], shots: Sequence[Shot]) -> Effect:
    rounds = [shot for shot in shots for _ in range(shots_fired(game, shot))]
    rolls = [(shot.target, await one_shot(game, shot)) for shot in rounds]
    return effect_of(game, combat, rolls, test=to_hit(game, shots[0]) if shots else NO_TEST)


def keep_odds_secret(
    game: Game, combat: stock.Combat[Piece], audience: Sequence[str], cited: str
) -> Sequence[str]:
    """Those of an audience that may be told what an attack needs, and what it rolls.

    A notch may be owed to a hidden unit. So where a house rule gives any, even one of 0, the enemy
    is told only that it is attacked.
    """
    enemy = game.opponent(combat.side)
    if enemy not in audience or not game.options.fog.enabled or not stock.shifts(game, combat):
        return audience
    target, attacker = combat.defenders[0], combat.attackers[0]
    game.emit(UNDER_ATTACK, cited, seen_by=[enemy], target=target, enemy=attacker)
    return [side for side in audience if side != enemy]


def tell_volleys(game: Game, shots: Sequence[Shot], volleys: Sequence[Effect]) -> None:
    """Tell each volley to the sides that know both units, and do its book-keeping."""
    for shot, volley in zip(shots, volleys, strict=True):
        if game.listening(FIRED) or game.listening(SHOT):
            _tell(game, shot, volley)
        note_fire(game, shot)


def _tell(game: Game, shot: Shot, volley: Effect) -> None:
    firer, target, weapon, manner, _ = shot
    cited = _RULES.get(manner, "B7")
    watching = [side for side in witnesses(game, firer) if side in witnesses(game, target)]
    audience = keep_odds_secret(game, volley_of(game, shot), watching, cited)
    game.emit(
        FIRED, cited, seen_by=audience, firer=firer, target=target, weapon=weapon.name,
        range=game.hex(firer).distance(game.hex(target)), manner=manner, test=str(volley.test),
        needs=volley.test.needs, shots=len(volley.harms),
    )  # fmt: skip
    if manner in (REACT_B, REACT_C) and is_alert(game, firer):
        game.emit(ALERT, "K26", seen_by=audience, firer=firer)
    for _, rolled in volley.harms:
        game.emit(SHOT, None, seen_by=audience, account=rolled.account, outcome=rolled.outcome)
    if target.side not in watching:
        game.emit(UNDER_FIRE, cited, seen_by=[target.side], target=target)

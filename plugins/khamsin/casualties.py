"""What attacks do, once all of them have been rolled."""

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
from .gunnery import LAST_SHOT
from .hits import DESTROY, DISARM, IMMOBILISE, LASTING, NO_EFFECT, PIN, Rolled
from .plots import REGISTERED, cancel_plot
from .sightings import UNSEEN, is_hidden, witnesses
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
async def count_the_cost(game: Game, attacks: Sequence[Effect]) -> Toll:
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
    unnoticed = is_hidden(game, unit)
    game.destroy(unit, cited, seen_by=witnesses(game, unit))
    game.mark(unit, UNSEEN.of(game.opponent(unit.side)), unnoticed)
    cancel_plot(game, unit)
    game[LAST_SHOT.of(unit)] = None
    game[REGISTERED.of(unit)] = None

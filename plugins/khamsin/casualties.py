"""What attacks do, once all of them have been rolled."""

from collections.abc import Sequence
from typing import NamedTuple

from hexwar_core.api import FOUGHT, EventType, Hex, Marker, RollUnder, rule

from .components import Game
from .counters import DISARMED, IMMOBILISED, PINNED, REFEREE, SQUAD, Piece
from .gunnery import LAST_SHOT
from .hits import DESTROY, DISARM, IMMOBILISE, LASTING, NO_EFFECT, PIN
from .plots import REGISTERED, cancel_plot
from .sightings import UNSEEN, is_hidden, witnesses
from .transport import alight, cargo, party

JUST_PINNED = Marker("just_pinned", until="turn")

HARMED = EventType("harmed", "{unit} is {effect}", 2)
TOLL = EventType("toll", "The results take effect")
BAILED = EventType("bailed_out", "{unit} needs {test} to get clear, and rolls {roll}", 2)

_MARKERS = {IMMOBILISE: IMMOBILISED, DISARM: DISARMED}


class Attack(NamedTuple):
    """An attack that has been rolled: who made it, on what hex, and what befell whom."""

    by: Piece
    hex: Hex
    harms: tuple[tuple[Piece, str], ...]


class Toll(NamedTuple):
    """The sum of simultaneous attacks. `bail_outs` has each squad's success and roll."""

    attacks: Sequence[Attack]
    effects: dict[Piece, list[str]]
    doomed: list[Piece]
    bail_outs: dict[Piece, tuple[bool, int]]


@rule("B8", "A second lasting damage destroys")
def is_finished(game: Game, unit: Piece, effects: Sequence[str]) -> bool:
    before = game.has(unit, IMMOBILISED) + game.has(unit, DISARMED)
    return DESTROY in effects or before + sum(effect in LASTING for effect in effects) > 1


@rule("B3", "A load shares its truck's fate, but a squad gets clear, pinned, on 50 or less")
async def count_the_cost(game: Game, attacks: Sequence[Attack]) -> Toll:
    effects: dict[Piece, list[str]] = {}
    for attack in attacks:
        for unit, effect in attack.harms:
            if effect != NO_EFFECT:
                effects.setdefault(unit, []).append(effect)
    doomed, bail_outs = [unit for unit in effects if is_finished(game, unit, effects[unit])], {}
    for unit in doomed:
        if (load := cargo(game, unit)) is not None and load.kind == SQUAD:
            test = RollUnder(game.charts.numbers.bail_out)
            bail_outs[load] = await test.roll(game, "bail out", load, seen_by=REFEREE)
    return Toll(attacks, effects, doomed, bail_outs)


def take_toll(game: Game, toll: Toll, cited: str) -> None:
    for by, hex, harms in toll.attacks:
        telling = (DESTROY, *LASTING)
        success = any(unit.side != by.side and effect in telling for unit, effect in harms)
        game.emit(FOUGHT, cited, seen_by=REFEREE, side=by.side, hex=hex, success=success)
    if toll.effects:
        audience = {side for unit in toll.effects for side in witnesses(game, unit)}
        game.emit(TOLL, "K13", seen_by=sorted(audience))
    for unit, effects in toll.effects.items():
        if unit in toll.doomed:
            _wreck(game, unit, toll, cited)
            continue
        for effect in dict.fromkeys(effects):
            for each in party(game, unit) if effect == PIN else (unit,):
                _harm(game, each, effect, cited)


def _harm(game: Game, unit: Piece, effect: str, cited: str) -> None:
    game.mark(unit, _MARKERS.get(effect, PINNED))
    if effect == PIN:
        game.mark(unit, JUST_PINNED)
    game.emit(HARMED, cited, seen_by=witnesses(game, unit), unit=unit, effect=effect)


def _wreck(game: Game, unit: Piece, toll: Toll, cited: str) -> None:
    load = cargo(game, unit)
    _remove(game, unit, cited)
    if load is None:
        return
    alight(game, unit, load)
    escapes, roll = toll.bail_outs.get(load, (False, 0))
    if roll:
        test = str(RollUnder(game.charts.numbers.bail_out))
        game.emit(BAILED, "B3", seen_by=witnesses(game, load), unit=load, test=test, roll=roll)
    if escapes:
        _harm(game, load, PIN, "B3")
    else:
        _remove(game, load, "B3")


def _remove(game: Game, unit: Piece, cited: str) -> None:
    unnoticed = is_hidden(game, unit)
    game.destroy(unit, cited, seen_by=witnesses(game, unit))
    game.mark(unit, UNSEEN.of(game.opponent(unit.side)), unnoticed)
    cancel_plot(game, unit)
    game[LAST_SHOT.of(unit)] = None
    game[REGISTERED.of(unit)] = None

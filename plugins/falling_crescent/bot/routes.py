"""Distances, the rough sums that moves are planned with, and closing a ring round a stack."""

from functools import lru_cache

from hexwar_core.api import DistanceMap, Hex, HexSet, Mobility, narrow

from ..components import Game, Units
from ..counters import TURKISH, Counter
from ..ground import mobility
from ..land import EAST
from ..units import face_value, halved, have_moved, in_good_order, troops

FAR = 90
UNSEEN_STRENGTH = 2

_ENOUGH, _WORTH_TRYING = 5, 3
"""Odds at which more attackers are wasted, and below which a stack is left alone."""
_GATHERING = 5


@lru_cache(256)
def _distances(walk: Mobility, goals: HexSet, through: HexSet) -> DistanceMap:
    return DistanceMap(walk, goals, FAR, through)


def distances(
    game: Game, unit: Counter, goals: HexSet, barred: HexSet | None = None
) -> DistanceMap:
    """Paths keep out of the Jordan but for its crossings, so that the bank does not matter."""
    through = game.board.all - game.charts.land.split
    return _distances(mobility(game, unit, EAST), goals, through - barred if barred else through)


def towards(game: Game, unit: Counter, goals: HexSet, hexes: HexSet) -> HexSet:
    return distances(game, unit, goals).nearest(hexes) or narrow(hexes, goals)


def only(game: Game, hex: Hex) -> HexSet:
    return game.board.set([hex])


def places(game: Game, *names: str) -> HexSet:
    """Those of the named places that are on the map, which a player may have edited."""
    return game.board.set(filter(None, map(game.board.find, names)))


def touching(game: Game, hexes: Hex | HexSet) -> HexSet:
    """The dry hexes beside these, on their side of the Jordan."""
    land = game.charts.land
    return land.mobility("foot", EAST).beside(hexes) - land.split


def turns_left(game: Game) -> int:
    """This turn is one of them."""
    return game.scenario.last_turn - game.turn + 1


def solidity(game: Game, unit: Counter) -> int:
    """What a unit adds to a defence."""
    return 0 if unit.is_machine_gun() and unit.army == TURKISH else face_value(game, unit)


def defence(game: Game, hex: Hex) -> int:
    """About what a hex defends with, supply and support aside."""
    total = UNSEEN_STRENGTH * game.face_down(hex)
    leaders = [0]
    for unit in troops(game, hex):
        value = UNSEEN_STRENGTH if unit.is_token() else solidity(game, unit)
        value = value if in_good_order(game, unit) else halved(value)
        if unit.is_leader():
            leaders.append(value)
        else:
            total += value
    return total + min(total, max(leaders))


def _attacks(unit: Counter) -> bool:
    return unit.is_allied() and not (unit.is_gun() or unit.is_dummy() or unit.is_leader())


def _strength(game: Game, units: Units) -> int:
    return sum(face_value(game, unit) for unit in units)


def close_in(game: Game, unit: Counter, hexes: HexSet, prey: list[Hex], goal: HexSet) -> HexSet:
    """Where to stand against the first stack that needs this unit, if any does.

    An attack that others have begun to gather for comes first. A stack in `goal` is always worth
    closing on, however strong it is.
    """
    board, fighters = game.board, game.such_that(_attacks)
    placed = have_moved(game) & fighters
    shut, fresh = board.within(game.hexes_of(placed), 1), board.none
    for hex in prey:
        around = touching(game, hex)
        if not (spots := hexes & around):
            continue
        gaps, needed = around - shut, max(1, defence(game, hex))
        present = _strength(game, game.units_in(around) & placed)
        if present >= _ENOUGH * needed + 2 * (hex.terrain != "clear") * needed:
            spots &= board.within(gaps, 1)
        if present and spots:
            return _tightest(game, spots, hex, gaps)
        if not present and not fresh:
            near = (game.units_in(board.within(hex, _GATHERING)) & fighters) - placed
            arabs = game.such_that(Counter.is_arab)
            near = (near & arabs if unit.is_arab() else near - arabs) | game.group([unit])
            if hex in goal or _strength(game, near) >= _WORTH_TRYING * needed:
                helpers = game.hexes_of(near - game.group([unit]))
                fresh = _tightest(game, _far_side(game, spots, hex, helpers), hex, gaps)
    return fresh


def _far_side(game: Game, spots: HexSet, prey: Hex, helpers: HexSet) -> HexSet:
    """Two units on opposite sides make a ring, so the first leaves the near side to the next."""
    if not helpers:
        return spots
    helper = min(helpers, key=prey.distance)
    farthest = max(map(helper.distance, spots))
    return game.board.set(hex for hex in spots if helper.distance(hex) == farthest)


def _tightest(game: Game, spots: HexSet, prey: Hex, gaps: HexSet) -> HexSet:
    """The spots that shut the most ways out. Those in the rear also cause a panic test."""
    board = game.board
    shut = {hex: len(board.within(hex, 1) & gaps) for hex in spots}
    most = max(shut.values())
    best = board.set(hex for hex in spots if shut[hex] == most)
    return narrow(best, game.charts.land.rear_arc(prey, 1))

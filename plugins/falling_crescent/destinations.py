"""A move in progress: its points, and where they may lead."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from hexwar_core.api import (
    Hex,
    HexSet,
    Marker,
    Points,
    Reach,
    Var,
    cached_briefly,
    numbered,
    override,
    rule,
    stock,
)

from . import restraints
from .cards import in_effect
from .casualties import can_escort, can_move_prisoners, crowded_camps, prisoners_of
from .cavalry import THIRSTY, is_halved, towards_water
from .components import Game
from .counters import (
    DISRUPTED,
    ENTRAINED,
    FRENCH,
    GUARD,
    MOVED,
    PANICKED,
    RECONNOITRED,
    STRIPPED,
    TURKISH,
    Counter,
    is_arab,
    is_british_mounted,
    is_railway_gun,
)
from .ground import (
    Routes,
    banks_for,
    feuding_hexes,
    find_routes,
    halting,
    kept_apart,
    voluntary_entry,
)
from .land import EAST, WEST
from .network import obstacles, own_rails
from .panics import flight_ends
from .places import pitfalls, prizes
from .railways import carries_prisoners, has_seats
from .supply import moves_unsupplied
from .units import bank, in_good_order, special_rules
from .zones import either_bank, zones_for

HURRIED, LORRIES = Marker("hurried", "turn"), Marker("lorries", "turn")
NIGHT_RIDE = Marker("night_ride", "turn")

MARCH: Var[tuple[Any, ...]] = Var("march", (), "phase", secret=True)
"""Its copy `of` a side is that side's `March`, while one of its units is moving."""


@rule("4.9", "A disrupted unit moves at half its allowance, and no less if also out of supply")
def _slowed(game: Game, unit: Counter) -> bool:
    if is_british_mounted(unit):
        return is_halved(game, unit)
    return game.has(unit, DISRUPTED) or moves_unsupplied(game, unit)


@override(stock.allowance)
def allowance(game: Game, unit: Counter) -> int:
    points = unit.recon if game.has(unit, RECONNOITRED) else unit.move
    if game.has(unit, STRIPPED):
        points = game.charts.numbers.stripped_allowance
    if _slowed(game, unit):
        points //= 2
    points += 2 * game.has(unit, HURRIED) + 4 * game.has(unit, LORRIES)
    if is_arab(unit):
        return points + 3 * in_effect(game, "Desert Ride")
    french_horse = unit.nation == FRENCH and unit.type == "cavalry"
    return points + 3 * (french_horse and in_effect(game, "Chasseurs"))


class March(NamedTuple):
    """A move in progress. `via` goes part of the way, and `move` the rest.

    Its `points` are fixed as it starts. `used` names the verbs of what the unit has done on the
    way, and `trench` is the hex that it is sent to man, if it is.
    """

    unit: Counter
    points: Points
    visited: tuple[Hex, ...]
    banks: tuple[str, ...]
    halted: bool
    spent: Points = 0
    used: tuple[str, ...] = ()
    trench: Hex | None = None

    @property
    def is_fresh(self) -> bool:
        return len(self.visited) == 1 and not self.spent


def march_of(game: Game, unit: Counter) -> March:
    """The move that a unit is making, or else the one that it would begin now."""
    if (stored := game[MARCH.of(unit.side)]) and stored[0] is unit:
        return March(*stored)
    points, locked = stock.allowance(game, unit), stock.is_locked(game, unit)
    return March(unit, points, (game.hex(unit),), (bank(game, unit),), locked)


def store(game: Game, march: March) -> None:
    game[MARCH.of(march.unit.side)] = tuple(march)


def points_left(game: Game, march: March) -> Points:
    most = game.charts.numbers.guard_allowance if game.has(march.unit, GUARD) else march.points
    return max(0, min(march.points, most) - march.spent)


def on_train(game: Game, unit: Counter) -> bool:
    return game.has(unit, ENTRAINED) or is_railway_gun(unit)


def _is_stuck(game: Game, unit: Counter) -> bool:
    if not game.has(unit, GUARD):
        return is_railway_gun(unit) and not has_seats(game, unit)
    tired = any(game.has(prisoner, MOVED) for prisoner in prisoners_of(game, unit))
    no_train = on_train(game, unit) and not (carries_prisoners(game) and has_seats(game, unit))
    return tired or no_train or not can_move_prisoners(game, unit)


def open_banks(game: Game, march: March) -> Sequence[str]:
    banks = banks_for(game, march.unit)
    if not restraints.is_rationed(game, march.unit):
        return banks
    return [side for side in banks if side in march.banks or restraints.has_quota(game, side)]


def _open_hexes(game: Game, march: March) -> HexSet:
    unit, land, hexes = march.unit, game.charts.land, voluntary_entry(game, march.unit)
    if restraints.is_rationed(game, unit):
        for side, far in ((WEST, land.west), (EAST, land.east)):
            if side not in open_banks(game, march):
                hexes = hexes.unless(far, "12.3.3", "is beyond the bank's quota")
    if on_train(game, unit):
        hexes = hexes.only(own_rails(game, unit.army), "4.8.1", "is not on a friendly railway")
        hexes = hexes.unless(obstacles(game, unit.army), "4.8.4", "is obstructed")
    return hexes


@cached_briefly
def on_foot(game: Game, march: March) -> Routes:
    through, banks = _open_hexes(game, march), open_banks(game, march)
    return find_routes(game, march.unit, points_left(game, march), through, banks)


minimum_move = numbered(stock.minimum_move, "4.2", "A unit may always move one hex")


def _rail_rate(game: Game, unit: Counter) -> int:
    return 1 if is_railway_gun(unit) else game.charts.numbers.rail_hexes_per_point


@rule(
    "4.8.3",
    "A train covers five hexes of friendly rail for a point",
    ruling="The railway gun moves ten rail hexes, and is lost if it must leave the track.",
)
def _by_rail(game: Game, unit: Counter, points: Points, through: HexSet) -> Reach:
    return game.charts.land.railway.reach(game.hex(unit), points * _rail_rate(game, unit), through)


def way_to(game: Game, march: March, hex: Hex, side: str | None) -> tuple[Points, stock.Path]:
    """The cost and the hexes of a cheapest way, to one bank if `side` is given."""
    unit, here, points = march.unit, game.hex(march.unit), points_left(game, march)
    if on_train(game, unit):
        path = _by_rail(game, unit, points, _open_hexes(game, march)).path(hex)
        return Fraction(len(path) - 1, _rail_rate(game, unit)), path
    return on_foot(game, march).to(hex, side) or (points, (here, hex))


def in_reach(game: Game, march: March) -> HexSet:
    unit = march.unit
    if march.halted or _is_stuck(game, unit):
        cited = "7.5.4" if game.has(unit, GUARD) and not march.halted else "6.2"
        return game.board.all.only(game.board.none, cited, "cannot be reached: the unit is halted")
    if on_train(game, unit):
        through, cited = _open_hexes(game, march), "4.8.3"
        hexes = _by_rail(game, unit, points_left(game, march), through).hexes
    else:
        routes, cited = on_foot(game, march), "4.2"
        through, hexes = routes.through, routes.hexes
        hexes |= stock.minimum_move(game, unit) if march.is_fresh else game.board.none
    return through.only(hexes - game.board.set([game.hex(unit)]), cited, "is out of reach")


@override(stock.destinations)
def destinations(game: Game, unit: Counter) -> HexSet:
    """A move may end in a hex that is overstacked."""
    if game.has(unit, PANICKED):
        return flight_ends(game, unit)
    march = march_of(game, unit)
    hexes = in_reach(game, march)
    if unit.army == TURKISH:
        hexes = restraints.rear_guard(game, unit, hexes)
        goal = restraints.goal(game, unit, march.trench)
        return restraints.towards(game, unit, goal, hexes) if goal else hexes
    hexes = hexes.unless(crowded_camps(game, unit), "7.5.4", "would hold too many prisoners")
    hexes = hexes.unless(kept_apart(game, unit), "4.3", "would put Arabs and prisoners together")
    hexes = hexes.unless(feuding_hexes(game, unit), "14.0", "holds another tribe")
    return towards_water(game, unit, hexes) if game.has(unit, THIRSTY) else hexes


def waypoints(game: Game, march: March, ends: HexSet) -> HexSet:
    """Those of a unit's destinations that it can matter to pass through."""
    unit, avoided = march.unit, pitfalls(game, march.unit)
    steers = on_train(game, unit) or (avoided and avoided & in_reach(game, march))
    useful = game.board.all if steers else prizes(game, unit)
    if game.has(unit, THIRSTY):
        useful |= game.charts.land.water
    if (guards := game.marked(GUARD)) and can_escort(unit):
        useful |= game.occupied(unit.side) if unit in guards else game.hexes_of(guards)
    if game.has(unit, NIGHT_RIDE):
        useful |= either_bank(zones_for(game, unit))
    ends = ends.only(useful, "4.2", "is no reason to pause: use `move`")
    return ends.unless(game.board.set(march.visited), "4.2", "has been passed already")


def _exit_edge(game: Game, unit: Counter) -> HexSet:
    land, rules = game.charts.land, special_rules(game)
    if unit.army != TURKISH:
        return land.rear_edges if game.has(unit, GUARD) else game.board.none
    if rules == "damascus":
        return game.board.regions["north_exits"]
    is_time = rules == "campaign" and game.turn >= game.charts.numbers.exit_turn
    return land.north_edge if is_time and in_good_order(game, unit) else game.board.none


def ways_off(game: Game, march: March) -> HexSet:
    """The hexes from which a unit could step off the map."""
    unit, edge = march.unit, _exit_edge(game, march.unit)
    if not edge or march.halted or _is_stuck(game, unit):
        return game.board.none
    step = Fraction(1, _rail_rate(game, unit)) if on_train(game, unit) else 1
    hexes = in_reach(game, march) - halting(game, zones_for(game, unit), EAST)
    return game.board.set(
        hex
        for hex in (hexes | game.board.set([game.hex(unit)])) & edge
        if way_to(game, march, hex, None)[0] + step <= points_left(game, march)
    )

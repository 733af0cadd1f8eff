"""Where a unit may be, what each hex costs it, and where its movement can take it."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import accumulate, pairwise
from typing import NamedTuple

from hexwar_core.api import (
    MOVE,
    Hex,
    HexSet,
    Marker,
    Mobility,
    Offers,
    Part,
    Points,
    UnitSet,
    Var,
    Verb,
    cached_briefly,
    override,
    rule,
    stock,
)

from .charts import HAMMADA, OPEN
from .components import Game
from .counters import (
    ABOARD,
    BROKEN_DOWN,
    FACING,
    FOOT,
    IMMOBILISED,
    PINNED,
    TURN_USED,
    Piece,
    is_mobile,
    is_vehicle,
)
from .hammada import found, hammada_cost
from .sight import in_sight
from .sightings import on_table
from .storm import move_cap


@override(stock.stacking_limit)
@rule("B15", "A hex holds two friendly units, passengers aside, even in passing")
def stacking_limit(game: Game) -> int:
    return game.charts.numbers.stacking_limit + stock.stacking_delta(game)


STACKING = Part(
    "stacking",
    stacking_limit,
    not_lent="it counts single vehicles and squads, not formations",
    not_borrowed="its units are single vehicles and squads, not formations",
)


@override(stock.takes_room)
def takes_room(game: Game, unit: Piece) -> bool:
    return not game.has(unit, ABOARD)


@override(stock.has_room)
def has_room(game: Game, units: Sequence[Piece], hex: Hex) -> bool:
    """A passenger that is getting off needs room like any other unit."""
    load = 0
    for unit in {*units, *game.stack(hex)}:
        if stock.takes_room(game, unit) or (unit in units and game.has(unit, ABOARD)):
            load += stock.stack_size(game, unit)
    return load <= stock.limit_for(game, units[0])


@override(stock.mobility)
def mobility(game: Game, unit: Piece) -> Mobility:
    """A gun may be wherever its crew can walk."""
    return game.charts.mobility[unit.drive or FOOT]


@override(stock.entry)
def entry(game: Game, unit: Piece) -> HexSet:
    """The hexes that a unit may be ordered into, as far as its side knows."""
    hexes = game.board.all.only(stock.mobility(game, unit).passable, "B2", "is prohibited terrain")
    return hexes.unless(game.hexes_of(on_table(game, unit.side)), "B2", "holds an enemy unit")


def open_hexes(game: Game, unit: Piece, hexes: HexSet) -> HexSet:
    """Those of `hexes` that a unit may enter, and that have room for it."""
    hexes &= stock.entry(game, unit)
    return stock.with_room(game, [unit], hexes) if hexes & game.occupied(unit.side) else hexes


REVERSE = Verb("reverse", "hex")

HALTED = Marker("halted", until="turn", secret=True)
SPENT = Var("spent", (0, 0), until="turn", secret=True)
"""A unit's points spent and hexes entered this turn."""

Path = tuple[Hex, ...]
Bill = tuple[int, list[tuple[Hex, int, str]]]
"""The points that a unit has left, and each hex of a route with its cost and the reason."""

_TURNS = (0, 1, 2, 3, 2, 1)
"""The hexsides between two directions, by their difference."""
_TOO_DEAR = "cannot be reached with the movement that the unit has left"


@override(stock.allowance)
@rule(
    "K1",
    "A unit has the movement points of the secondary-road rate, which is that of hard pan",
    provenance="rulebook",
    ruling="A hex of hard pan therefore costs 1.",
)
def allowance(game: Game, unit: Piece) -> int:
    return unit.points


def points_left(game: Game, unit: Piece) -> int:
    return int(stock.allowance(game, unit)) - game[SPENT.of(unit)][0]


def hexes_left(game: Game, unit: Piece) -> int:
    return move_cap(game) - game[SPENT.of(unit)][1]


def spend(game: Game, unit: Piece, points: int, hexes: int = 0) -> None:
    account = SPENT.of(unit)
    spent, entered = game[account]
    game[account] = (
        min(spent + points, int(stock.allowance(game, unit))),
        min(entered + hexes, move_cap(game)),
    )


@cache
def _hindrances(side: str) -> tuple[tuple[Marker, str, str], ...]:
    return (
        (ABOARD, "B3", "is aboard a truck"),
        (TURN_USED, "B3", "has spent its turn unloading"),
        (PINNED, "B11", "is pinned"),
        (BROKEN_DOWN, "K4", "has broken down"),
        (IMMOBILISED, "B8", "is immobilised"),
        (HALTED.of(side), "K17", "has stood in a REACT"),
    )


def able_to_move(game: Game, units: UnitSet[Piece], side: str) -> UnitSet[Piece]:
    units = units.only(game.such_that(is_mobile), "B3", "moves only by tow")
    for marker, cited, reason in _hindrances(side):
        units = units.unless(game.marked(marker), cited, reason)
    return units


def can_move(game: Game, unit: Piece) -> bool:
    for marker, _, _ in _hindrances(unit.side):
        if game.has(unit, marker):
            return False
    return unit.points > 0 and game.on_map(unit)


@rule(
    "B2",
    "A vehicle enters the hex ahead; it turns one hexside free in each hex, and pays 1 for more",
    ruling="Reversing costs double. A squad has no facing.",
)
def turning_cost(game: Game, unit: Piece, facing: int, direction: int) -> int:
    extra = _TURNS[direction - facing] - game.charts.base.free_hexsides
    return extra if extra > 0 and is_vehicle(unit) else 0


def gear_factor(game: Game, backwards: bool) -> int:
    return game.charts.base.reverse_factor if backwards else 1


def terrain_cost(game: Game, unit: Piece, hex: Hex, rocks: HexSet) -> int:
    if hex in rocks:
        return hammada_cost(game, unit)
    return int(stock.mobility(game, unit).costs.terrain[hex.terrain] or 0)


def stride(game: Game, unit: Piece, hex: Hex, rocks: HexSet) -> int:
    """What a hex counts for against the storm's limit, which hammada halves too (K7)."""
    return hammada_cost(game, unit) if hex in rocks else 1


def _storm_reach(game: Game, unit: Piece) -> HexSet:
    """The hexes within the storm's limit, by a straight row and as far as is known."""
    start, hexes, rocks = game.hex(unit), hexes_left(game, unit), found(game, unit.side)
    near = game.charts.survey.circle(start, hexes)
    for row in game.charts.rows.of(start) if (nearby := set(near & rocks)) else ():
        if nearby.isdisjoint(row[:hexes]):
            continue
        totals = list(accumulate([stride(game, unit, hex, rocks) for hex in row[:hexes]]))
        near -= game.board.set(row[bisect_right(totals, hexes) : hexes])
    return near


def _hammada_toll(game: Game, unit: Piece) -> Points:
    """What hammada costs beyond the hard pan that it lies on."""
    return hammada_cost(game, unit) - (stock.mobility(game, unit).costs.terrain[OPEN] or 0)


def heading(way: int, backwards: bool) -> int:
    """The way that a vehicle faces as it drives in a direction."""
    return (way + 3) % 6 if backwards else way


def _turns(game: Game, unit: Piece, route: Path, backwards: bool) -> list[int]:
    """What a unit pays to turn towards each hex of a route."""
    ways = map(game.charts.survey.bearing, (game.hex(unit), *route), route)
    facings = [FACING.of(game, unit), *[heading(way, backwards) for way in ways]]
    return [turning_cost(game, unit, old, new) for old, new in pairwise(facings)]


def bill(game: Game, unit: Piece, route: Path, backwards: bool) -> Bill:
    """What a route costs as far as is known, and what for, as `hexwar why` gives it."""
    lines, rocks, gear = [], found(game, unit.side), gear_factor(game, backwards)
    for hex, turn in zip(route, _turns(game, unit, route, backwards), strict=True):
        why = HAMMADA if hex in rocks else hex.terrain.replace("_", " ")
        why += f", x{gear} in reverse" * backwards + (f", +{turn} to turn (B2)" if turn else "")
        lines.append((hex, turn + terrain_cost(game, unit, hex, rocks) * gear, why))
    return points_left(game, unit), lines


def row_to(game: Game, unit: Piece, hex: Hex) -> Path:
    """The hexes of a straight leg."""
    start = game.hex(unit)
    row = game.charts.rows.of(start)[game.charts.compass.sextant(start, hex)]
    return row[: start.distance(hex)]


def after_turning(game: Game, unit: Piece) -> list[int]:
    """The points that a unit has left once it has turned to each direction."""
    facing, points = FACING.of(game, unit), points_left(game, unit)
    return [points - turning_cost(game, unit, facing, direction) for direction in range(6)]


def _paid_for(game: Game, unit: Piece, through: HexSet) -> tuple[HexSet, HexSet]:
    """The hexes that a unit can pay for in a straight row: forwards, and in reverse.

    A vehicle reverses along the three rows behind it. Unfound hammada is not counted.
    """
    facing, ahead, rocks = FACING.of(game, unit), after_turning(game, unit), found(game, unit.side)
    reach = partial(
        game.charts.rows.reach, stock.mobility(game, unit), game.hex(unit),
        tolled=rocks, toll=_hammada_toll(game, unit) if rocks else 0,
    )  # fmt: skip
    if not is_vehicle(unit):
        return reach(ahead, through), game.board.none
    gear = gear_factor(game, True)
    astern = [ahead[way - 3] // gear if _TURNS[way - facing] >= 2 else 0 for way in range(6)]
    return reach(ahead, through), reach(astern, through)


@cached_briefly
def leg_ends(game: Game, unit: Piece) -> HexSet:
    """Where one straight leg can end, in either gear."""
    start = game.hex(unit)
    ends = (
        stock.entry(game, unit)
        .only(game.charts.rows.star(start), "B2", "is not in a straight row from the unit")
        .only(_storm_reach(game, unit), "K23", "is farther than the storm allows")
    )
    if not (ends and can_move(game, unit)):
        return ends.only(game.board.none, "B2", _TOO_DEAR)
    ends = stock.with_room(game, [unit], ends)
    forwards, backwards = _paid_for(game, unit, ends)
    return ends.only(forwards | backwards, "B2", _TOO_DEAR)


def _leg_bill(game: Game, unit: Piece, backwards: bool, hex: Hex) -> Bill | None:
    if hex not in game.charts.rows.star(game.hex(unit)):
        return None
    route = row_to(game, unit, hex)
    is_open = len(open_hexes(game, unit, game.board.set(route))) == len(route)
    return bill(game, unit, route, backwards) if is_open else None


def leg_offers(game: Game, unit: Piece, ends: HexSet) -> Offers:
    """The orders that take a unit to `ends`, which a patch may have put beyond its `leg_ends`."""
    forwards, backwards = _paid_for(game, unit, game.board.all) if ends else (ends, ends)
    return [
        MOVE.among(ends.only(forwards, "B2", _TOO_DEAR), partial(_leg_bill, game, unit, False)),
        REVERSE.among(ends.only(backwards, "B2", _TOO_DEAR), partial(_leg_bill, game, unit, True)),
    ]


class Escape(NamedTuple):
    """A way to the first hex that is out of a threat's sight."""

    cost: int
    hex: Hex
    route: Path
    backwards: bool


def escapes(game: Game, unit: Piece, threat: Hex) -> Iterator[Escape]:
    """The ways out of a threat's sight that a unit can pay for, each in the cheaper gear."""
    points, hexes = points_left(game, unit), hexes_left(game, unit)
    if not can_move(game, unit) or min(points, hexes) <= 0:
        return
    start, rocks, gear = game.hex(unit), found(game, unit.side), gear_factor(game, True)
    near = game.charts.survey.circle(start, min(points, hexes))
    open_ = open_hexes(game, unit, near) - game.board.set([threat])
    cover = open_ - in_sight(game, threat, near)
    reach = stock.mobility(game, unit).reach(
        start, points, open_, tolled=rocks, toll=max(0, _hammada_toll(game, unit)), stops=cover
    )
    for hex in reach.hexes & cover:
        route, ground = reach.path(hex)[1:], int(reach.cost(hex))
        way = Escape(ground + sum(_turns(game, unit, route, False)), hex, route, False)
        if is_vehicle(unit) and way.cost > gear * ground:
            reversing = gear * ground + sum(_turns(game, unit, route, True))
            way = min(way, Escape(reversing, hex, route, True))
        if (
            0 < sum(stride(game, unit, each, rocks) for each in route) <= hexes
            and way.cost <= points
        ):
            yield way

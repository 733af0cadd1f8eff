"""Where a unit may be, and how it gets there: the one entry check, and routes over two banks."""

from collections.abc import Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple

from hexwar_core.api import Hex, HexSet, HexwarError, Mobility, Points, Reach, override, rule, stock

from .components import Game
from .counters import BEDOUIN, GUARD, TRIBES, TURKISH, WITHDRAWING, Counter
from .land import BANKS, EAST, WEST
from .railways import own_rails
from .scenarios import must_wait, special_rules
from .units import bank, enemy, ground_hexes, has_guns, lawrence_is_dead
from .zones import Places, zones_for


@rule(
    "4.3",
    "Arabs never share a hex with Turks, not even with prisoners",
    ruling="They may pass each other. Only a retreat, a surrender or the uprising can force it.",
)
def kept_apart(game: Game, unit: Counter) -> HexSet:
    """The hexes of prisoners for an Arab, and those of Arabs for a guard."""
    if unit.is_arab():
        return game.hexes_of(game.marked(GUARD))
    return (
        game.hexes_of(game.such_that(Counter.is_arab)) if game.has(unit, GUARD) else game.board.none
    )


@rule("14.0", "Without Lawrence, the tribes neither stack nor attack together")
def feuds_with(game: Game, unit: Counter, others: Sequence[Counter]) -> bool:
    if unit.formation not in TRIBES or not lawrence_is_dead(game):
        return False
    return any(o.formation in TRIBES and o.formation != unit.formation for o in others)


def feuding_hexes(game: Game, unit: Counter) -> HexSet:
    if unit.formation not in TRIBES or not lawrence_is_dead(game):
        return game.board.none
    return game.board.set(game.hex(u) for u in game.units(unit.side) if feuds_with(game, unit, [u]))


@rule(
    "5.2",
    "Mounted and wheeled units have their own costs, and pay a point more for a trench",
    ruling="Arabs on foot and dummies pay it as Arab cavalry does, so no path tells them apart.",
)
def _mounted_class(game: Game, unit: Counter) -> str | None:
    if unit.type in ("cavalry", "horse_artillery"):
        return "horse"
    return "wheel" if unit.type in ("armoured_car", "wagon") or has_guns(game, unit) else None


@override(stock.mobility)
def mobility_here(game: Game, unit: Counter) -> Mobility:
    land = game.charts.land
    if unit.is_ship():
        return land.sailing
    if unit.is_railway_gun():
        return land.railway
    if unit.is_arab():
        return land.mobility("arab", EAST)
    kind = "arab" if unit.nation == BEDOUIN else _mounted_class(game, unit) or "foot"
    side = bank(game, unit) if game.on_map(unit) else EAST
    return land.mobility(kind, side)


def mobility(game: Game, unit: Counter, side: str) -> Mobility:
    return game.charts.land.on_bank(stock.mobility(game, unit), side)


@override(stock.entry)
@rule("4.6", "Ships keep to the sea and the coast, which they share with anybody")
def entry(game: Game, unit: Counter) -> HexSet:
    """The hexes that a unit may ever move, retreat, advance or be placed into, as things stand."""
    if unit.is_air():
        return game.board.all.only(game.board.none, "3.1", "cannot hold an aircraft")
    hexes = game.board.all.only(stock.mobility(game, unit).passable, "4.2", "is barred to it")
    if unit.is_ship():
        return hexes
    if unit.is_railway_gun():
        hexes = hexes.only(own_rails(game, TURKISH), "4.8.3", "is not on a Turkish railway")
    return hexes.unless(ground_hexes(game, enemy(unit.army)), "6.2", "holds an enemy unit")


def keeps_east(game: Game, unit: Counter) -> str | None:
    """The rule that holds a unit to the east bank, if one does."""
    if unit.is_arab():
        return "4.4.2"
    if unit.army != TURKISH or bank(game, unit) != EAST:
        return None
    if must_wait(game, TURKISH):
        return "11.3"
    return "12.2.3" if game.has(unit, WITHDRAWING) else None


@rule("4.4.2", "Arabs keep east of the Jordan and of the line north from Lake Huleh")
def _arab_bounds(game: Game, unit: Counter) -> HexSet:
    """The hexes closed to an Arab. One who was driven west may go no farther west."""
    if special_rules(game) == "lawrence_alone":
        return game.board.none
    west = game.charts.land.west
    if game.on_map(unit) and (here := game.hex(unit)) in west:
        return game.board.set(hex for hex in west if hex.column < here.column)
    return west


def voluntary_entry(game: Game, unit: Counter) -> HexSet:
    hexes, cited = stock.entry(game, unit), keeps_east(game, unit)
    if cited is None:
        return hexes
    barred = _arab_bounds(game, unit) if unit.is_arab() else game.charts.land.west
    return hexes.unless(barred, cited, "is west of the Jordan")


def banks_for(game: Game, unit: Counter) -> Sequence[str]:
    return (EAST,) if keeps_east(game, unit) else BANKS


class _Leg(NamedTuple):
    bank: str
    reach: Reach
    spent: Points
    before: tuple[Hex, ...]


class Routes(Reach):
    """Where a unit's points lead, through some hexes and past some zones.

    It answers from one search for each bank and each crossing, and not from levels of its own.
    """

    def __init__(self, through: HexSet, zones: Places, legs: Sequence[_Leg]) -> None:
        self.through, self.zones, self.legs = through, zones, legs
        self._all = reduce(or_, (leg.reach.hexes for leg in legs))

    @property
    def hexes(self) -> HexSet:
        return self._all

    def within(self, points: Points) -> HexSet:
        return reduce(or_, (leg.reach.within(points - leg.spent) for leg in self.legs))

    def nearest(self, hexes: HexSet) -> HexSet:
        return hexes & self.within(min(map(self.cost, hexes & self.hexes), default=0))

    def cost(self, hex: Hex) -> Points:
        return self._way(hex)[0]

    def path(self, hex: Hex) -> stock.Path:
        return self._way(hex)[1]

    def _way(self, hex: Hex) -> tuple[Points, stock.Path]:
        if (way := self.to(hex)) is None:
            raise HexwarError(f"{hex} is out of reach.")
        return way

    def banks(self, hex: Hex) -> list[str]:
        return sorted({leg.bank for leg in self.legs if hex in leg.reach.hexes}, reverse=True)

    def to(self, hex: Hex, side: str | None = None) -> tuple[Points, stock.Path] | None:
        """The cost and the hexes of a cheapest way, if there is a way."""
        legs = [leg for leg in self.legs if hex in leg.reach.hexes and side in (None, leg.bank)]
        if not legs:
            return None
        costs = [leg.spent + leg.reach.cost(hex) for leg in legs]
        leg = legs[costs.index(min(costs))]
        return min(costs), leg.before + leg.reach.path(hex)


def find_routes(
    game: Game, unit: Counter, points: Points, through: HexSet, banks: Sequence[str]
) -> Routes:
    """A way along one of these banks may go on along the other at a crossing."""
    land, start, side = game.charts.land, game.hex(unit), bank(game, unit)
    walk, zones = stock.mobility(game, unit), zones_for(game, unit)

    def search(side: str, start: Hex, spent: Points = 0, before: stock.Path = ()) -> _Leg:
        costs = land.on_bank(walk, side)
        reach = stock.past_zones(game, costs, start, points - spent, through, zones[side])
        return _Leg(side, reach, spent, before)

    legs = [search(side if side in banks else banks[0], start)]
    if len(banks) > 1 and legs[0].reach.hexes & land.approaches[_other(side)]:
        if start not in land.split:
            legs.append(search(_other(side), start))
        legs += [
            search(_other(leg.bank), hex, leg.reach.cost(hex), leg.reach.path(hex)[:-1])
            for leg in legs
            for hex in (leg.reach.hexes & land.crossings) - halting(game, zones, leg.bank)
            if hex != start and _is_cheapest(leg, legs, hex)
        ]
    return Routes(through, zones, legs)


def _is_cheapest(leg: _Leg, legs: Sequence[_Leg], hex: Hex) -> bool:
    rivals = (other.reach for other in legs if other is not leg and hex in other.reach.hexes)
    return all(leg.reach.cost(hex) < rival.cost(hex) for rival in rivals)


def _other(side: str) -> str:
    return WEST if side == EAST else EAST


def halting(game: Game, zones: Places, side: str) -> HexSet:
    """The hexes in which these zones end a move on one bank."""
    return zones[side] if stock.stops_moves(game) else game.board.none


def bank_after(game: Game, unit: Counter, path: Sequence[Hex]) -> str:
    """The bank that a unit is on at the end of a path of single steps from its hex."""
    side = bank(game, unit)
    for hex in path[1:]:
        side = game.charts.land.banks.get(hex, EAST if unit.is_arab() else side)
    return side


@override(stock.steps)
def steps(game: Game, unit: Counter, path: stock.Path) -> HexSet:
    side = EAST if unit.is_arab() else bank_after(game, unit, path)
    return mobility(game, unit, side).beside(path[-1])


@override(stock.is_in_zone)
def is_in_zone(game: Game, unit: Counter, path: stock.Path) -> bool:
    return path[-1] in zones_for(game, unit)[bank_after(game, unit, path)]


@override(stock.roads)
def roads(game: Game) -> HexSet:
    return game.charts.land.roads


@override(stock.rear)
def rear(game: Game, side: str) -> HexSet:
    """The Turks fall back on Damascus, and the Allies on the British bases."""
    return game.board.regions["damascus"] if side == TURKISH else game.charts.land.british_bases

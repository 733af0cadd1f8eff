"""Where a unit may be, and how it gets there: the one entry check, and routes over two banks."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hexwar_core.api import (
    DESTROYED,
    Hex,
    HexSet,
    Marker,
    Mobility,
    Points,
    Reach,
    override,
    rule,
    stock,
)

from .components import Game, Units
from .counters import (
    BEDOUIN,
    BRITISH,
    GUARD,
    TRIBES,
    TURKISH,
    Counter,
    is_arab,
    is_railway_gun,
    is_regular,
    is_ship,
    stacks_free,
)
from .land import BANKS, EAST, WEST
from .network import own_rails
from .units import (
    bank,
    enemy,
    forces,
    ground_hexes,
    has_guns,
    is_preliminary,
    special_rules,
)
from .zones import Places, zones_for

WITHDRAWING = Marker("withdrawing")
_LATE_DIVISIONS = ("10 Div", "53 Div")


@rule(
    "4.3",
    "Arabs never share a hex with Turks, not even with prisoners",
    ruling="They may pass each other. Only a retreat, a surrender or the uprising can force it.",
)
def kept_apart(game: Game, unit: Counter) -> HexSet:
    """The hexes of prisoners for an Arab, and those of Arabs for a guard."""
    if is_arab(unit):
        return game.hexes_of(game.marked(GUARD))
    return game.hexes_of(game.such_that(is_arab)) if game.has(unit, GUARD) else game.board.none


def lawrence_is_dead(game: Game) -> bool:
    return game.where(game.unit("Lawrence")) == DESTROYED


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


@rule("4.6", "Ships keep to the sea and the coast, which they share with anybody")
def _at_sea(game: Game, unit: Counter) -> Mobility | None:
    return game.charts.land.sailing if is_ship(unit) else None


def mobility(game: Game, unit: Counter, side: str) -> Mobility:
    land = game.charts.land
    if is_railway_gun(unit):
        return land.railway
    if is_arab(unit) or unit.nation == BEDOUIN:
        return land.mobility("arab", side)
    return _at_sea(game, unit) or land.mobility(_mounted_class(game, unit) or "foot", side)


@override(stock.entry)
def entry(game: Game, unit: Counter) -> HexSet:
    """The hexes that a unit may ever move, retreat, advance or be placed into, as things stand."""
    hexes = game.board.all.only(mobility(game, unit, EAST).passable, "4.2", "is barred to it")
    if is_ship(unit):
        return hexes
    if is_railway_gun(unit):
        hexes = hexes.only(own_rails(game, TURKISH), "4.8.3", "is not on a Turkish railway")
    return hexes.unless(ground_hexes(game, enemy(unit.army)), "6.2", "holds an enemy unit")


def keeps_east(game: Game, unit: Counter) -> str | None:
    """The rule that holds a unit to the east bank, if one does."""
    if is_arab(unit):
        return "4.4.2"
    if unit.army == TURKISH and west_is_quiet(game):
        return "11.3"
    return "12.2.3" if game.has(unit, WITHDRAWING) and bank(game, unit) == EAST else None


def west_is_quiet(game: Game) -> bool:
    starts_free = special_rules(game) in ("without_lawrence", "lawrence_alone")
    return is_preliminary(game) and not starts_free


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
    barred = _arab_bounds(game, unit) if is_arab(unit) else game.charts.land.west
    return hexes.unless(barred, cited, "is west of the Jordan")


def banks_for(game: Game, unit: Counter) -> Sequence[str]:
    return (EAST,) if keeps_east(game, unit) else BANKS


def _is_late(unit: Counter) -> bool:
    return unit.formation in _LATE_DIVISIONS


def _waits_for_the_offensive(unit: Counter) -> bool:
    return is_regular(unit) or is_ship(unit)


def frozen(game: Game, army: str) -> tuple[Units, str]:
    """The units that may not move yet, and the rule that says so."""
    if special_rules(game) == "damascus" and game.turn == game.scenario.first_turn:
        return game.such_that(_is_late), "12.4.3"
    if not west_is_quiet(game):
        return game.group(()), "11.3"
    if army == BRITISH:
        return game.such_that(_waits_for_the_offensive), "11.3"
    return game.group(u for u in forces(game, TURKISH) if bank(game, u) == WEST), "11.3"


def one_step(game: Game, unit: Counter) -> HexSet:
    """The hexes that the terrain lets a unit step to."""
    return mobility(game, unit, EAST if is_arab(unit) else bank(game, unit)).beside(game.hex(unit))


def steps_from(game: Game, unit: Counter, hex: Hex, side: str) -> Sequence[tuple[Hex, str]]:
    """Each neighbouring place that the terrain lets a unit step to from one that it might be in."""
    land, side = game.charts.land, EAST if is_arab(unit) else side
    return land.steps(mobility(game, unit, side), hex, side)


class _Leg(NamedTuple):
    bank: str
    reach: Reach
    spent: Points
    before: tuple[Hex, ...]


class Routes:
    """Where a unit's points lead. A way along one bank may go on along the other at a crossing."""

    def __init__(
        self, game: Game, unit: Counter, points: Points, through: HexSet, banks: Sequence[str] = ()
    ) -> None:
        self._game, self._unit, self._through = game, unit, through
        self._zones, self._points = zones_for(game, unit), points
        land, start, side = game.charts.land, game.hex(unit), bank(game, unit)
        allowed = banks or banks_for(game, unit)
        side = side if side in allowed else allowed[0]
        first = self._leg(side, start, 0, ())
        self._legs = [first]
        self.hexes = first.reach.hexes
        if len(allowed) > 1 and self.hexes.bits & land.riverside.bits:
            if start not in land.split:
                self._legs.append(self._leg(_other(side), start, 0, ()))
            self._legs += [after for leg in self._legs for after in self._crossings(leg, start)]
            for leg in self._legs:
                self.hexes |= leg.reach.hexes

    def _leg(self, side: str, start: Hex, spent: Points, before: tuple[Hex, ...]) -> _Leg:
        walk, left = mobility(self._game, self._unit, side), self._points - spent
        reach = stock.past_zones(self._game, walk, start, left, self._through, self._zones[side])
        return _Leg(side, reach, spent, before)

    def _crossings(self, leg: _Leg, start: Hex) -> Iterator[_Leg]:
        """The ways on from each crossing that the other bank's leg does not reach as cheaply."""
        game, rivals = self._game, [other.reach for other in self._legs if other is not leg]
        for hex in leg.reach.hexes & game.charts.land.crossings:
            cost = leg.reach.cost(hex)
            matched = any(hex in rival.hexes and rival.cost(hex) <= cost for rival in rivals)
            if hex != start and not matched and not halts(game, self._zones, hex, leg.bank):
                yield self._leg(_other(leg.bank), hex, cost, leg.reach.path(hex)[:-1])

    def banks(self, hex: Hex) -> list[str]:
        return sorted({leg.bank for leg in self._legs if hex in leg.reach.hexes}, reverse=True)

    def to(self, hex: Hex, side: str | None = None) -> tuple[Points, tuple[Hex, ...]]:
        """The cost and the hexes of a cheapest way."""
        legs = self._legs
        if len(legs) > 1:
            legs = [leg for leg in legs if hex in leg.reach.hexes and side in (None, leg.bank)]
        leg = (
            legs[0]
            if len(legs) == 1
            else min(legs, key=lambda leg: leg.spent + leg.reach.cost(hex))
        )
        return leg.spent + leg.reach.cost(hex), leg.before + leg.reach.path(hex)


def _other(side: str) -> str:
    return WEST if side == EAST else EAST


def halts(game: Game, zones: Places, hex: Hex, side: str) -> bool:
    return stock.stops_moves(game) and hex in zones[side]


def bank_after(game: Game, unit: Counter, path: Sequence[Hex]) -> str:
    """The bank that a unit is on at the end of a path of single steps from its hex."""
    side = EAST if is_arab(unit) and len(path) > 1 else bank(game, unit)
    for hex in path[1:]:
        side = game.charts.land.banks.get(hex, EAST if is_arab(unit) else side)
    return side


@override(stock.mobility)
def mobility_here(game: Game, unit: Counter) -> Mobility:
    return mobility(game, unit, bank(game, unit) if game.on_map(unit) else EAST)


@override(stock.steps)
def steps(game: Game, unit: Counter, path: stock.Path) -> HexSet:
    side = EAST if is_arab(unit) else bank_after(game, unit, path)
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


@override(stock.takes_room)
def takes_room(game: Game, unit: Counter) -> bool:
    return not stacks_free(unit)

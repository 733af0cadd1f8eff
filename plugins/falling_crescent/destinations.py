"""A move in progress, and where it may lead."""

from collections.abc import Sequence
from fractions import Fraction

from hexwar_core.api import (
    Hex,
    HexSet,
    Marker,
    Points,
    Reach,
    Verb,
    rule,
    stock,
)

from . import restraints
from .allowances import allowance
from .casualties import (
    can_escort,
    crowded_camps,
    prisoners_of,
)
from .cavalry import THIRSTY, towards_water
from .components import Game
from .counters import (
    ENTRAINED,
    GUARD,
    MOVED,
    TURKISH,
    Counter,
    is_railway_gun,
    is_ship,
)
from .ground import Routes, banks_for, feuding_hexes, halts, kept_apart, one_step, voluntary_entry
from .land import EAST, WEST
from .network import obstacles, own_rails
from .places import pitfalls, prizes
from .railways import carries_prisoners, has_seats
from .units import bank, in_good_order, special_rules
from .zones import either_bank, zones_for

NIGHT_RIDE = Marker("night_ride", "turn")


class March:
    """A move in progress. `via` goes part of the way, and `move` the rest."""

    def __init__(self, game: Game, unit: Counter, trench: Hex | None = None) -> None:
        self.game, self.unit, self.points = game, unit, allowance(game, unit)
        self.spent: Points = 0
        self.visited = [game.hex(unit)]
        self.banks = {bank(game, unit)}
        self.halted = stock.is_locked(game, unit)
        self.thirsty = game.has(unit, THIRSTY)
        self.on_relief, self.goal = trench is not None, restraints.goal(game, unit, trench)
        self.used: set[Verb] = set()
        self._routes: Routes | None = None
        self._through: HexSet | None = None

    @property
    def fresh(self) -> bool:
        return len(self.visited) == 1 and not self.spent

    @property
    def on_train(self) -> bool:
        return self.game.has(self.unit, ENTRAINED) or is_railway_gun(self.unit)

    @property
    def left(self) -> Points:
        points = self.points
        if self.game.has(self.unit, GUARD):
            points = min(points, self.game.charts.numbers.guard_allowance)
        return max(0, points - self.spent)

    def is_stuck(self) -> bool:
        game, unit = self.game, self.unit
        if self.halted:
            return True
        if not game.has(unit, GUARD):
            return is_railway_gun(unit) and not has_seats(game, unit)
        tired = any(game.has(prisoner, MOVED) for prisoner in prisoners_of(game, unit))
        no_train = self.on_train and not (carries_prisoners(game) and has_seats(game, unit))
        return tired or no_train or not can_escort(unit) or not in_good_order(game, unit)

    def open_banks(self) -> Sequence[str]:
        game, banks = self.game, banks_for(self.game, self.unit)
        if not restraints.is_rationed(game, self.unit):
            return banks
        return [side for side in banks if side in self.banks or restraints.has_quota(game, side)]

    def through(self) -> HexSet:
        if self._through is None:
            self._through = self._open()
        return self._through

    def _open(self) -> HexSet:
        game, unit = self.game, self.unit
        hexes = voluntary_entry(game, unit)
        if restraints.is_rationed(game, unit):
            land = game.charts.land
            for side, far in ((WEST, land.west), (EAST, land.east)):
                if side not in self.open_banks():
                    hexes = hexes.unless(far, "12.3.3", "is beyond the bank's quota")
        if self.on_train:
            hexes = hexes.only(own_rails(game, unit.army), "4.8.1", "is not on a friendly railway")
            hexes = hexes.unless(obstacles(game, unit.army), "4.8.4", "is obstructed")
        return hexes

    def routes(self) -> Routes:
        if self._routes is None:
            self._routes = Routes(
                self.game, self.unit, self.left, self.through(), self.open_banks()
            )
        return self._routes

    def forget_routes(self) -> None:
        self._routes = self._through = None

    def rail_rate(self) -> int:
        return 1 if is_railway_gun(self.unit) else self.game.charts.numbers.rail_hexes_per_point

    def way_to(self, hex: Hex, side: str | None = None) -> tuple[Points, tuple[Hex, ...]]:
        here = self.game.hex(self.unit)
        if hex == here:
            return 0, (here,)
        if self.on_train:
            path = _by_rail(self.game, self).path(hex)
            return Fraction(len(path) - 1, self.rail_rate()), path
        routes = self.routes()
        if hex in routes.hexes and (side is None or side in routes.banks(hex)):
            return routes.to(hex, side)
        return self.left, (here, hex)


@rule(
    "4.8.3",
    "A unit that starts on a friendly rail pays a point to entrain or detrain, and a fifth a hex",
    ruling="The railway gun moves ten rail hexes, and is lost if it must leave the track.",
)
def _by_rail(game: Game, march: March) -> Reach:
    hexes = march.left * march.rail_rate()
    return game.charts.land.railway.reach(game.hex(march.unit), hexes, march.through())


@rule("4.2", "A unit pays for each hex that it enters, but may always move one hex")
def _on_foot(game: Game, march: March) -> HexSet:
    hexes = march.routes().hexes
    return hexes | one_step(game, march.unit) if march.fresh else hexes


def in_reach(game: Game, march: March) -> HexSet:
    unit, cited = march.unit, "4.8.3" if march.on_train else "4.2"
    here = game.board.set([game.hex(unit)])
    if march.is_stuck():
        cited = "7.5.4" if game.has(unit, GUARD) and not march.halted else "6.2"
        return game.board.all.only(game.board.none, cited, "cannot be reached: the unit is halted")
    reach = _by_rail(game, march).hexes if march.on_train else _on_foot(game, march)
    return march.through().only(reach - here, cited, "is out of reach")


def stops(game: Game, march: March, hexes: HexSet) -> HexSet:
    """Those of the hexes in reach in which the move may end."""
    unit = march.unit
    if unit.army == TURKISH:
        hexes = restraints.rear_guard(game, unit, hexes)
        return restraints.towards(game, unit, march.goal, hexes) if march.goal else hexes
    if game.has(unit, GUARD):
        hexes = hexes.unless(crowded_camps(game, unit), "7.5.4", "would hold too many prisoners")
    hexes = hexes.unless(kept_apart(game, unit), "4.3", "would put Arabs and prisoners together")
    hexes = hexes.unless(feuding_hexes(game, unit), "14.0", "holds another tribe")
    return towards_water(game, unit, hexes) if march.thirsty else hexes


def waypoints(game: Game, march: March, ends: HexSet, reach: HexSet) -> HexSet:
    """The hexes that it can matter to pass through."""
    unit = march.unit
    if is_ship(unit) or march.goal:
        return game.board.none
    steers = march.on_train or reach & pitfalls(game, unit)
    useful = game.board.all if steers else prizes(game, unit)
    if march.thirsty:
        useful |= game.charts.land.water
    if can_escort(unit) and game.marked(GUARD):
        useful |= game.hexes_of(game.marked(GUARD))
        if game.has(unit, GUARD):
            useful |= game.occupied(unit.side)
    if game.has(unit, NIGHT_RIDE):
        useful |= either_bank(zones_for(game, unit))
    ends = ends.only(useful, "4.2", "is no reason to pause: use `move`")
    return ends.unless(game.board.set(march.visited), "4.2", "has been passed already")


def ways_off(game: Game, march: March, hexes: HexSet) -> HexSet:
    unit, land, rules = march.unit, game.charts.land, special_rules(game)
    if game.has(unit, GUARD):
        edge = land.rear_edges
    elif unit.army == TURKISH and rules == "damascus":
        edge = game.board.regions["north_exits"]
    elif unit.army == TURKISH and rules == "campaign" and in_good_order(game, unit):
        edge = land.north_edge if game.turn >= game.charts.numbers.exit_turn else game.board.none
    else:
        return game.board.none
    here = game.hex(unit)
    if not (hexes & edge or here in edge) or march.is_stuck():
        return game.board.none
    zones = zones_for(game, unit)
    step = Fraction(1, march.rail_rate()) if march.on_train else 1
    return game.board.set(
        hex
        for hex in (hexes | game.board.set([here])) & edge
        if march.way_to(hex)[0] + step <= march.left
        and (hex == here or not halts(game, zones, hex, EAST))
    )

"""Where a force may march, by which route, and how far it then gets."""

from functools import reduce
from itertools import takewhile
from operator import and_, or_

from hexwar_core.api import (
    Hex,
    HexSet,
    Points,
    Reach,
    cached,
    cached_briefly,
    cite,
    override,
    rule,
    stock,
)

from .charts import FORCED
from .components import Force, Game
from .counters import DEMORALIZED, ENEMY, Counter, has_cf, is_fleet, is_riverine
from .fog import FACE_DOWN, seen_enemies
from .ground import barred_crossings, enemy_fortresses, force_of, is_winter, patrolled


@override(stock.allowance)
def unit_allowance(game: Game, unit: Counter) -> Points:
    return unit.move - game.charts.effects.winter_move * is_winter(game)


@rule(
    "base.move",
    "A force moves at its slowest rate, 1 less in winter, half as far again if forced",
    ruling="It may always move one hex. Hidden units that the order ran into halt it there.",
)
def allowance(game: Game, force: Force, mode: str) -> Points:
    points = min([stock.allowance(game, unit) for unit in force])
    return points * game.charts.effects.forced_percent // 100 if mode == FORCED else points


@override(stock.halting_hexes)
def halting_hexes(game: Game, start: Hex) -> HexSet:
    """A march into an enemy stack ends there."""
    stack = game.stack(start)
    return game.occupied(ENEMY[stack[0].side]) if stack else game.board.none


def _holds_ground(unit: Counter) -> bool:
    return has_cf(unit) and not is_fleet(unit)


@cached
def _sighted(game: Game, side: str) -> tuple[HexSet, HexSet]:
    """The enemy stacks that might hold no CF, and the banks that riverines in sight patrol."""
    seen = seen_enemies(game, side)
    guarded = game.hexes_of(seen & game.such_that(_holds_ground))
    prey = game.occupied(ENEMY[side]) - guarded - enemy_fortresses(game, side)
    boats = seen & game.such_that(is_riverine)
    patrols = patrolled(game, side, boats and boats - game.marked(DEMORALIZED))
    return prey, patrols & game.charts.map.banks


class Outlook:
    """The ground around a unit's force, as its owner sees it."""

    def __init__(self, game: Game, lead: Counter) -> None:
        self._side, self._start = lead.side, game.hex(lead)
        self.force = force = force_of(game, lead)
        self._costs = stock.mobility(game, lead)
        self._hidden = game.marked(FACE_DOWN[ENEMY[lead.side]])
        self._hindering = reduce(or_, [stock.hindering(game, unit) for unit in force])
        self._zones = stock.zone_of(game, self._hindering - self._hidden)
        prey, patrols = _sighted(game, lead.side)
        can_overrun = any(map(has_cf, force)) and not is_riverine(lead)
        self._prey = prey & self._costs.passable if can_overrun else game.board.none
        turkey = game.board.regions["turkey"]
        self._patrols = patrols - turkey if self._start in turkey else patrols & turkey
        self._ground = reduce(and_, [stock.entry(game, unit) for unit in force])
        self._through = (self._ground | self._prey) - self._patrols
        self._next = self._costs.beside(self._start) & self._through
        self._reaches: dict[str, Reach] = {}

    def _search(self, game: Game, mode: str, through: HexSet, zones: HexSet) -> Reach:
        points = allowance(game, self.force, mode)
        return stock.past_zones(game, self._costs, self._start, points, through, zones)

    def _reach(self, game: Game, mode: str) -> Reach:
        if mode not in self._reaches:
            self._reaches[mode] = self._search(game, mode, self._through, self._zones)
        return self._reaches[mode]

    def _with_minimum(self, game: Game, reached: HexSet) -> HexSet:
        """Hexes in reach, with any next hex that is too dear but may be entered all the same."""
        if self._next <= reached:
            return reached
        return reached | stock.minimum_move(game, self.force[0])

    def _is_locked(self, game: Game, zones: HexSet) -> bool:
        return self._start in zones and stock.locks_units(game)

    def _unless_barred(self, game: Game, hexes: HexSet) -> HexSet:
        board = game.board
        hexes = hexes.unless(board.set([self._start]), "base.move", "is where the force is")
        if self._is_locked(game, self._zones):
            cited = cite(game, stock.exerting_zones)
            hexes = hexes.unless(board.all, cited, "is barred to a force that a zone holds")
        return hexes.unless(self._patrols, "base.danube", "is patrolled by a riverine")

    def destinations(self, game: Game, mode: str) -> HexSet:
        """Where the force may be sent."""
        hexes = self._ground | self._prey if self._prey else self._ground
        return stock.with_room(
            game, self.force, self.near(game, self._unless_barred(game, hexes), mode)
        )

    def near(self, game: Game, hexes: HexSet, mode: str) -> HexSet:
        """Those of some hexes that a march in this mode reaches."""
        reached = self._with_minimum(game, self._reach(game, mode).hexes)
        return hexes.only(reached, "base.move", "is out of reach")

    def route(self, game: Game, goal: Hex, mode: str) -> stock.Path:
        """A cheapest way there, which gives hidden stacks a wide berth if it can."""
        reach = self._reach(game, mode)
        if goal not in reach.hexes:
            return self._start, goal
        path, risky = reach.path(goal), stock.zone_of(game, self._hidden) - self._zones
        if risky & game.board.set(path):
            wary = self._search(game, mode, self._through, self._zones | risky)
            return wary.path(goal) if goal in wary.hexes else path
        return path

    def covered(self, game: Game, path: stock.Path, ordered: str, pace: str) -> stock.Path:
        """The part of a route that the force covers, now that the hidden enemies count too."""
        zones = stock.zone_of(game, self._hindering)
        if self._is_locked(game, zones):
            return path[:1]
        if path[-1] in self._prey and any(map(_holds_ground, game.stack(path[-1]))):
            path = path[:-1]
        clear = game.board.set(path)
        if clear & game.charts.map.banks:
            clear -= barred_crossings(game, self._side, path)
        if pace != ordered or (zones - self._zones) & clear:
            clear &= self._with_minimum(game, self._search(game, pace, clear, zones).hexes)
        return path if len(clear) == len(path) else tuple(takewhile(clear.__contains__, path))


@cached_briefly
def outlook_of(game: Game, lead: Counter) -> Outlook:
    return Outlook(game, lead)

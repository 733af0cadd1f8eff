"""Where each stack should go."""

from dataclasses import dataclass

from hexwar_core.api import DistanceMap, Hex, HexSet, held_by

from ..components import Force, Game
from ..counters import RUSSIA, Counter, is_guerrilla, is_line, is_ship
from ..ground import WORKS, enemy_fortresses
from ..morale import cf, steady
from ..sieges import walls
from .judgement import needed, prizes, punch, strength, threat

FAR = 70
_SIEGE = 8
_NEAR_ENOUGH_TO_RETAKE = 16


@dataclass(frozen=True)
class Plan:
    """Some units and the hex that they make for. With no goal they entrench."""

    units: tuple[Counter, ...]
    goal: Hex | None


class Planner:
    """One side's plans. It keeps only distances and what is bound for each town this turn."""

    def __init__(self, side: str, tastes: dict[Hex, float]) -> None:
        self.side, self._tastes = side, tastes
        self._maps: dict[tuple[Hex, HexSet], DistanceMap] = {}
        self.bound: dict[Hex, float] = {}

    def distances(self, game: Game, goal: Hex) -> DistanceMap:
        barred = enemy_fortresses(game, self.side)
        if (goal, barred) not in self._maps:
            roads = game.charts.map.troops[True]
            self._maps[goal, barred] = DistanceMap(roads, goal, FAR, game.board.all - barred)
        return self._maps[goal, barred]

    def plan(self, game: Game, hex: Hex, units: Force) -> Plan | None:
        troops = [unit for unit in units if not is_ship(unit) and not is_guerrilla(unit)]
        if not troops:
            return None
        if not any(map(is_line, troops)):
            return self._rejoin(game, hex, troops)
        if 2 * punch(game, troops) < sum(cf(game, unit) for unit in troops):
            return None
        return (self._invade if self.side == RUSSIA else self._defend)(game, hex, troops)

    def _rejoin(self, game: Game, hex: Hex, troops: Force) -> Plan | None:
        friends = game.hexes_of(game.units(self.side) & game.such_that(is_line))
        friends &= game.board.map_of(hex)
        if not friends or hex in friends:
            return None
        goal = max(friends, key=lambda h: strength(game, h, self.side) / (hex.distance(h) + 4))
        return Plan(tuple(troops), goal)

    def _conquest(self, game: Game, hex: Hex, power: int, limit: float) -> Hex | None:
        """The enemy town that best repays the march, given who else is bound for it."""
        enemy, best, goal = game.opponent(self.side), 0.0, None
        for town in prizes(game, self.side) & game.board.map_of(hex):
            distance = self.distances(game, town)[hex]
            if distance >= limit:
                continue
            wanted, bound = needed(game, town, enemy) + 1, self.bound.get(town, 0)
            worth = min(game.charts.map.values[town], 5) * self._tastes[town]
            worth /= distance + 4 + _SIEGE * walls(game, town) ** 2 + wanted / 2
            worth *= min(1, (power + bound) / wanted) ** 2
            if bound >= 1.5 * wanted:
                worth /= 4
            if worth > best:
                best, goal = worth, town
        if goal is not None:
            self.bound[goal] = self.bound.get(goal, 0) + power
        return goal

    def _invade(self, game: Game, hex: Hex, troops: Force) -> Plan | None:
        at_stake = hex in game.charts.map.towns and threat(game, hex, self.side, 3) > 0
        if at_stake and game.turn >= game.scenario.last_turn - 1:
            return Plan(tuple(troops), None)
        goal = self._conquest(game, hex, punch(game, troops), FAR)
        line = sorted(filter(is_line, troops), key=lambda unit: cf(game, unit))
        if at_stake and goal and hex.distance(goal) > 1 and len(line) > 2:
            troops = [unit for unit in troops if unit is not line[0]]
        return Plan(tuple(troops), goal)

    def post(self, game: Game, hex: Hex, power: int) -> tuple[float, Hex | None]:
        """The own town that most needs these troops, and how much."""
        best, goal = 0.0, None
        for town in held_by(game, self.side) & game.board.map_of(hex):
            held = strength(game, town, self.side) + self.bound.get(town, 0)
            held -= power * (town == hex)
            danger = 2 + threat(game, town, self.side, 8)
            worth = min(game.charts.map.values[town], 6) * min(1, danger / (2.5 * max(held, 0) + 3))
            worth /= (self.distances(game, town)[hex] + 8) * (1 + max(held, 0) / 6)
            if worth > best:
                best, goal = worth, town
        return best, goal

    def _defend(self, game: Game, hex: Hex, troops: Force) -> Plan | None:
        line = sorted(filter(is_line, steady(game, troops)), key=lambda u: (u.rank, cf(game, u)))
        in_town = hex in held_by(game, self.side)
        stay = None if hex in game.marked(WORKS) else Plan(tuple(troops), None)
        spare = list(troops)
        if in_town and (walls(game, hex) or threat(game, hex, self.side, 6)):
            keep, wanted = list[Counter](), max(1, threat(game, hex, self.side, 4) / 2)
            wanted = max(wanted, game.charts.map.values[hex] / 2.5)
            while line and punch(game, keep) < wanted:
                keep.append(line.pop(0))
            if not line:
                return stay
            spare = [unit for unit in troops if unit not in keep]
        power = punch(game, spare)
        enemy = game.opponent(self.side)
        for town in sorted(prizes(game, self.side) & game.board.map_of(hex), key=hex.distance)[:6]:
            near = self.distances(game, town)[hex] <= _NEAR_ENOUGH_TO_RETAKE
            weak = needed(game, town, enemy) <= power and threat(game, town, self.side, 2) <= power
            if near and weak and town not in self.bound and not walls(game, town):
                self.bound[town] = power
                return Plan(tuple(spare), town)
        _, goal = self.post(game, hex, power)
        if goal is None or goal == hex:
            return stay
        self.bound[goal] = self.bound.get(goal, 0) + power
        return Plan(tuple(spare), goal)

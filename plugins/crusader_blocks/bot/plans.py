"""Where each piece would like to stand, and what an order for it would gain."""

from collections.abc import Iterable
from functools import lru_cache, reduce
from operator import or_
from typing import Any, NamedTuple

from hexwar_core.api import Board, Hex

from ..charts import Manoeuvre
from ..combat import fire_range
from ..components import Game
from ..ground import defender_in, leaders, stopping_terrain, touching_enemy, unit_hexes, units
from ..movement import allowances
from ..pieces import CRUSADER, LIGHT, Piece, is_foot, is_leader, is_mounted
from ..turn import MOVED
from ..victory import BLOCKADE, BREACHING, OBJECTIVES, WATERING
from .worth import Odds

CAUTION = 0.006
PULL = 0.04
SUPPORT = (0.0, 0.012, 0.03, 0.032, 0.032, 0.032, 0.032)
NEAR_LEADER, BASELINE = 0.015, 0.04
FRAGILITY = (0.0, 3.5, 1.9, 1.25, 1.0)
GOAL = (0.7, 0.2, 0.08, 0.02)
"""What a hex of an objective is worth when 0, 1, 2 or 3 more units would be needed."""

_FIRING_SPOTS = 3


class Plan(NamedTuple):
    """A piece's best use of an order, and its best if it may not melee."""

    gain: float
    hex: Hex
    quiet_gain: float
    quiet_hex: Hex


@lru_cache(4)
def _rings(board: Board) -> dict[Hex, int]:
    return {hex: board.ring(hex, 1).bits for hex in board.all}


class Front:
    """What the enemy's places mean for each hex. It holds until one of his pieces moves."""

    def __init__(self, game: Game, side: str) -> None:
        size = max(game.board.all) + 1
        self.rings, self.hexes = _rings(game.board), game.enemy_hexes(side)
        self.engaged = touching_enemy(game, side)
        self.pieces = {hex: defender_in(game, hex) for hex in self.hexes}
        strongest, total = [0] * size, [0] * size
        for hex, unit in self.pieces.items():
            troop = unit.troop
            blow = troop.melee * (1 + troop.swords) + (troop.range > 1)
            for near in game.board.within(hex, min(troop.move_and_fight, 3) + 1):
                total[near] += blow
                if blow > strongest[near]:
                    strongest[near] = blow
            for near in hex.neighbours:
                total[near] += 2 * blow
        self.danger = [(a + b**0.5) / 2 for a, b in zip(strongest, total, strict=True)]
        self.distance = [0] * size
        for distance, ring in enumerate(game.charts.mobility.rings(self.hexes, game.board.all)):
            for hex in ring:
                self.distance[hex] = distance


class Planner:
    """One side's plans in one position."""

    def __init__(self, game: Game, side: str, front: Front) -> None:
        self.game, self.side, self.front, self.odds = game, side, front, Odds(game)
        self._friends = unit_hexes(game, side)
        self._occupied = game.occupied()
        self._open = game.charts.mobility.passable - self._occupied
        self._goals, self._horses = self._objectives(), self._horses_to_disturb()
        foot = (units(game, CRUSADER) & game.such_that(is_foot)) - game.marked(MOVED)
        self._screen = game.hexes_of(foot).bits if side == CRUSADER else 0
        self._plans: dict[tuple[Any, ...], Plan] = {}

    def _objectives(self) -> list[tuple[int, int, bool]]:
        """Each objective's hexes, the units that it needs, and whether they must be mounted."""
        game, regions, numbers = self.game, self.game.board.regions, self.game.charts.numbers
        goals = {BREACHING: (regions["march"].bits, numbers.breaching_units, False)}
        if self.side == CRUSADER:
            bank = regions["objectives"] - self.front.engaged
            goals = {
                BLOCKADE: (regions["blockade"].bits, numbers.blockade_units, False),
                WATERING: (bank.bits, numbers.watering_units, True),
            }
        return [goal for name, goal in goals.items() if name not in game[OBJECTIVES.of(self.side)]]

    def _horses_to_disturb(self) -> list[int]:
        """For each Crusader horse on the bank, the hexes from which to stop it from drinking."""
        game, front = self.game, self.front
        if self.side == CRUSADER or WATERING in game[OBJECTIVES.of(CRUSADER)]:
            return []
        bank = game.board.regions["objectives"] & front.hexes
        return [front.rings[hex] for hex in bank if is_mounted(front.pieces[hex])]

    def scores(self, piece: Piece, hexes: Iterable[Hex]) -> dict[Hex, float]:
        """How good each of these hexes is to stand in."""
        game, danger, distance = self.game, self.front.danger, self.front.distance
        if is_leader(piece):
            return {hex: self._post(hex) - CAUTION * danger[hex] for hex in hexes}
        troop, blocks, rings = piece.troop, game.steps(piece), self.front.rings
        fear = CAUTION * FRAGILITY[min(blocks, 4)] * (0.7 if troop.symbol == LIGHT else 1)
        pull = PULL * min(1, (blocks - 1) / 2)
        near = max(2, fire_range(game, piece)) if troop.melee < 3 else 2
        friends = self._friends.bits & ~(1 << game.hex(piece) if game.on_map(piece) else 0)
        scores = {
            hex: SUPPORT[(rings[hex] & friends).bit_count()]
            - fear * danger[hex]
            - (pull * (distance[hex] - near) if distance[hex] > near else 0)
            for hex in hexes
        }
        extras = [
            (self.odds.inspired[self.side], NEAR_LEADER),
            (game.charts.seats[self.side].baseline.bits, -BASELINE),
        ]
        for goal, needed, mounted in self._goals:
            missing = needed - 1 - (goal & friends).bit_count()
            if missing >= 0 and troop.mounted >= mounted:
                extras.append((goal, GOAL[min(missing, 3)]))
        drinking = [beside for beside in self._horses if not beside & friends]
        if len(drinking) == game.charts.numbers.watering_units:
            extras.append((reduce(or_, drinking, 0), GOAL[0]))
        mask = sum([1 << hex for hex in scores])
        for where, extra in extras:
            for hex in game.board.from_bits(where & mask) if where & mask else ():
                scores[hex] += extra
        return scores

    def _post(self, hex: Hex) -> float:
        """A leader belongs with a strong unit."""
        if hex not in self._friends:
            return -0.3
        unit = defender_in(self.game, hex)
        return 0.02 * (self.game.steps(unit) + unit.troop.melee)

    def plan(self, piece: Piece, orders: Manoeuvre, *, may_move: bool = True) -> Plan:
        key = (piece, may_move, orders[1:])
        if key not in self._plans:
            move, and_fight = allowances(orders, piece) if may_move else (0, 0)
            self._plans[key] = (
                self._leaders_plan(piece, move)
                if is_leader(piece)
                else self._units_plan(piece, orders, move, and_fight)
            )
        return self._plans[key]

    def _leaders_plan(self, leader: Piece, move: int) -> Plan:
        game, start = self.game, self.game.hex(leader)
        reach = game.charts.mobility.reach(start, move, self._open | game.occupied(self.side))
        others = game.hexes_of(leaders(game, self.side)) - game.board.set([start])
        scores = self.scores(leader, reach.hexes - others)
        best = max(scores, key=scores.__getitem__)
        gain = scores[best] - scores[start]
        return Plan(gain, best, gain, best)

    def _units_plan(self, unit: Piece, orders: Manoeuvre, move: int, and_fight: int) -> Plan:
        game, start, front = self.game, self.game.hex(unit), self.front
        stops = stopping_terrain(game, unit)
        reach = game.charts.mobility.reach(start, move, self._open, stops=stops)
        bits = reach.hexes.bits
        if self._screen and unit.troop.mounted and 1 < move <= and_fight:
            gates = game.board.from_bits(front.rings[start] & self._screen)
            beyond = game.charts.mobility.reach(gates, move - 1, self._open, stops=stops)
            bits |= beyond.hexes.bits & ~gates.bits
        scores = self.scores(unit, game.board.from_bits(bits))
        fighting = bits if and_fight >= move else reach.within(and_fight).bits
        top, now = max(scores, key=scores.__getitem__), scores[start]
        quiet = (scores[top], top) if scores[top] > now else (now, start)
        if orders.shots and unit.troop.range > 1:
            quiet = max(quiet, self._best_shot(unit, orders, scores, fighting) or quiet)
        best, rings = quiet, front.rings
        if orders.melee and fighting & front.engaged.bits:
            bonus = orders.melee_dice * (orders.effect != "mounted_charge" or unit.troop.charges)
            for hex, target in front.pieces.items():
                if rings[hex] & fighting:
                    spots = [spot for spot in hex.neighbours if fighting >> spot & 1]
                    spot = max(spots, key=scores.__getitem__)
                    worth = scores[spot] + self.odds.melee(unit, spot, target, bonus)
                    if worth > best[0]:
                        best = (worth, spot)
        return Plan(best[0] - now, best[1], quiet[0] - now, quiet[1])

    def _best_shot(
        self, unit: Piece, orders: Manoeuvre, scores: dict[Hex, float], fighting: int
    ) -> tuple[float, Hex] | None:
        game, front, start = self.game, self.front, self.game.hex(unit)
        hexes, distance = fire_range(game, unit), front.distance
        spots = [hex for hex in scores if 1 < distance[hex] <= hexes and fighting >> hex & 1]
        if not spots:
            return None
        spots.sort(key=scores.__getitem__, reverse=True)
        standing = [start] if start in spots[_FIRING_SPOTS:] else []
        obstacles, clear = self._occupied | game.charts.blocks_sight, game.charts.sight.clear
        best: tuple[float, Hex] | None = None
        has_moving_shot = False
        for spot in spots[:_FIRING_SPOTS] + standing:
            if has_moving_shot and spot != start:
                continue
            dice = 1 + (spot == start and not game.has(unit, MOVED)) + orders.fire_dice
            near = game.board.within(spot, hexes) & front.hexes
            aims = sorted([(self.odds.fire(front.pieces[hex], dice), hex) for hex in near])
            for worth, hex in reversed(aims):
                if clear(spot, hex, obstacles):
                    has_moving_shot |= spot != start
                    if best is None or scores[spot] + worth > best[0]:
                        best = (scores[spot] + worth, spot)
                    break
        return best

"""Where each piece would like to stand, and what an order for it would gain."""

from typing import Any, NamedTuple

from crusader_blocks.bot.worth import Odds
from crusader_blocks.charts import Manoeuvre
from crusader_blocks.combat import fire_range
from crusader_blocks.components import Game
from crusader_blocks.ground import (
    defender_in,
    in_sight,
    leaders,
    stopping_terrain,
    touching_enemy,
    unit_hexes,
    units,
)
from crusader_blocks.movement import allowance
from crusader_blocks.pieces import CRUSADER, LIGHT, Piece, is_leader, is_missile, is_mounted
from crusader_blocks.turn import MOVED
from crusader_blocks.victory import BLOCKADE, BREACHING, OBJECTIVES, WATERING
from hexwar_core.api import Hex, HexSet

CAUTION = 0.012
PULL = 0.022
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


class Front:
    """What the enemy's places mean for each hex. It holds until one of his pieces moves."""

    def __init__(self, game: Game, side: str) -> None:
        board, enemy = game.board, game.opponent(side)
        size = max(board.all) + 1
        strongest, total = [0.0] * size, [0.0] * size
        for unit in units(game, enemy):
            troop, hex = unit.troop, game.hex(unit)
            blow = troop.melee * (1 + troop.swords) + is_missile(unit)
            for near in board.within(hex, min(troop.move_and_fight, 3) + 1):
                total[near] += blow
                if blow > strongest[near]:
                    strongest[near] = blow
            for near in hex.neighbours:
                total[near] += 2 * blow
        self.danger = [(a + b**0.5) / 2 for a, b in zip(strongest, total, strict=True)]
        self.distance = [0] * size
        rings = game.charts.mobility.rings(game.occupied(enemy), board.all)
        for distance, ring in enumerate(rings):
            for hex in ring:
                self.distance[hex] = distance


class Planner:
    """One side's plans in one position."""

    def __init__(self, game: Game, side: str, front: Front, rings: dict[Hex, int]) -> None:
        self.game, self.side, self.front, self.odds = game, side, front, Odds(game)
        self._rings = rings
        self._enemies = game.enemy_hexes(side)
        self._friends = unit_hexes(game, side)
        self._open = game.charts.mobility.passable - game.occupied()
        self._engaged = touching_enemy(game, side)
        self._plans: dict[tuple[Any, ...], Plan] = {}
        self._scores: dict[Piece, dict[Hex, float]] = {}

    def _goals(self, unit: Piece) -> list[tuple[HexSet, int]]:
        """Each objective that a unit could help to score, with the units that it needs."""
        game, regions, numbers = self.game, self.game.board.regions, self.game.charts.numbers
        if self.side != CRUSADER:
            goals = {BREACHING: (regions["march"], numbers.breaching_units)}
        else:
            goals = {BLOCKADE: (regions["blockade"], numbers.blockade_units)}
            if is_mounted(unit):
                goals[WATERING] = (regions["objectives"] - self._engaged, numbers.watering_units)
        return [goal for name, goal in goals.items() if name not in game[OBJECTIVES.of(self.side)]]

    def scores(self, piece: Piece, hexes: HexSet) -> dict[Hex, float]:
        """How good each of these hexes is to stand in."""
        game, danger, distance = self.game, self.front.danger, self.front.distance
        if is_leader(piece):
            return {hex: self._post(hex) - CAUTION * danger[hex] for hex in hexes}
        troop, blocks, rings = piece.troop, game.steps(piece), self._rings
        fear = CAUTION * FRAGILITY[min(blocks, 4)] * (0.7 if troop.symbol == LIGHT else 1)
        pull = PULL * min(1, (blocks - 1) / 2)
        near = fire_range(game, piece) if troop.melee < 3 and is_missile(piece) else 2
        friends = self._friends.bits & ~(1 << game.hex(piece) if game.on_map(piece) else 0)
        scores = {
            hex: SUPPORT[(rings[hex] & friends).bit_count()]
            - fear * danger[hex]
            - (pull * (distance[hex] - near) if distance[hex] > near else 0)
            for hex in hexes
        }
        extras = [
            (self.odds.inspired[self.side], NEAR_LEADER),
            (game.charts.seats[self.side].baseline, -BASELINE),
        ]
        for goal, needed in self._goals(piece):
            missing = needed - 1 - (goal.bits & friends).bit_count()
            extras.append((goal, GOAL[min(missing, 3)] if missing >= 0 else 0))
        for where, extra in extras:
            if where.bits & hexes.bits:
                for hex in where & hexes:
                    scores[hex] += extra
        return scores

    def _post(self, hex: Hex) -> float:
        """A leader belongs with a strong unit."""
        if hex not in self._friends:
            return -0.3
        unit = defender_in(self.game, hex)
        return 0.02 * (self.game.steps(unit) + unit.troop.melee)

    def plan(self, piece: Piece, orders: Manoeuvre, *, may_move: bool = True) -> Plan:
        key = (piece, may_move, *orders[1:])
        if key not in self._plans:
            move, and_fight = allowance(orders, piece) if may_move else (0, 0)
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
        # Leaving a unit takes an order that would be better spent on the unit.
        gain = scores[best] - scores[start] - 0.1 * (start in self._friends)
        return Plan(gain, best, gain, best)

    def _units_plan(self, unit: Piece, orders: Manoeuvre, move: int, and_fight: int) -> Plan:
        game, start = self.game, self.game.hex(unit)
        stops = stopping_terrain(game, unit)
        reach = game.charts.mobility.reach(start, move, self._open, stops=stops)
        scores = self._scores.setdefault(unit, {})
        if new := reach.hexes - game.board.set(scores) if scores else reach.hexes:
            scores.update(self.scores(unit, new))
        ranked = sorted(reach.hexes, key=scores.__getitem__, reverse=True)
        fighting = reach.hexes if and_fight >= move else reach.within(and_fight)
        quiet = max((scores[start], start), (scores[ranked[0]] - 1e-6, ranked[0]))
        if orders.shots and is_missile(unit):
            quiet = max([quiet, *self._shots(unit, orders, ranked, fighting)])
        best = quiet
        if orders.melee and fighting & self._engaged:
            bonus = orders.melee_dice * (orders.effect != "mounted_charge" or unit.troop.charges)
            for hex in game.board.within(fighting, 1) & self._enemies:
                spot = max((h for h in hex.neighbours if h in fighting), key=scores.__getitem__)
                worth = self.odds.melee(unit, spot, defender_in(game, hex), bonus)
                best = max(best, (scores[spot] + worth, spot))
        return Plan(best[0] - scores[start], best[1], quiet[0] - scores[start], quiet[1])

    def _shots(
        self, unit: Piece, orders: Manoeuvre, ranked: list[Hex], fighting: HexSet
    ) -> list[tuple[float, Hex]]:
        game, start, hexes = self.game, self.game.hex(unit), fire_range(self.game, unit)
        spots = (fighting & game.board.within(self._enemies, hexes)) - self._engaged
        if not spots:
            return []
        found, bits, scores = [], spots.bits, self._scores[unit]
        best = [hex for hex in ranked if bits >> hex & 1 and hex != start][:_FIRING_SPOTS]
        for spot in [start, *best] if start in spots else best:
            dice = 1 + (spot == start and not game.has(unit, MOVED)) + orders.fire_dice
            seen = in_sight(game, spot, game.board.within(spot, hexes) & self._enemies)
            if seen:
                worth = max(self.odds.fire(defender_in(game, hex), dice) for hex in seen)
                found.append((scores[spot] + worth, spot))
                if spot != start:
                    break
        return found

"""Where each unit wants to be this turn."""

from typing import NamedTuple

from hexwar_core.api import Hex, HexSet, ThreatMap, narrow

from ..components import Game
from ..counters import BRITISH, DISARMED, SQUAD, TANK, Piece
from ..gunnery import able_to_fire
from ..legs import hexes_left, open_hexes, points_left
from ..sight import enemies, in_sight
from ..sightings import LAST_SEEN
from ..storm import clock
from ..transport import cargo
from ..victory import TAKEN, can_hold, last_contact_turn
from .aiming import best_order, can_hurt

_GOOD_SHOT = 0.12
"""A unit stays put for a shot that is worth this much."""
_CLOSE, _REACH_OF_A_HUNT = 5, 12
_PICKET = 3
_LAST_TURNS = 4


class Plan(NamedTuple):
    """Go to a hex, or as near as may be; then unload, or face a threat."""

    goal: Hex
    threat: Hex | None = None
    unload: bool = False


def centre(game: Game) -> Hex:
    town = game.charts.town
    return min(town, key=lambda hex: sum(map(hex.distance, town)))


class Situation:
    """What a side knows as its next unit is about to move."""

    def __init__(self, game: Game, side: str, middle: Hex, claimed: HexSet) -> None:
        self.game, self.side, self.middle = game, side, middle
        board, town = game.board, game.charts.town
        self.foes = enemies(game, side)
        british = game.marked(TAKEN.of(side))
        self.lost = town - british if side == BRITISH else british
        self.behind = 2 * len(self.lost) > len(town)
        self.free = town - game.enemy_hexes(side) - claimed
        self.late = last_contact_turn(game) - clock(game) < _LAST_TURNS
        self.squads = board.within(game.hexes_of(self.foes & game.such_that(_is_squad)), 1)
        self.ready = able_to_fire(game, game.units(side))

    def plan(self, unit: Piece) -> Plan | None:
        if load := cargo(self.game, unit):
            return self._deliver(unit, load)
        if unit.weapon is None:
            return self._scout(unit)
        return self._on_foot(unit) if unit.kind == SQUAD else self._mounted(unit)

    def _has_good_shot(self, unit: Piece) -> bool:
        order = unit in self.ready and self.foes and best_order(self.game, unit, self.foes, {})
        return bool(order and order.worth >= _GOOD_SHOT)

    def _nearest(self, unit: Piece, hexes: HexSet) -> Hex:
        return min(hexes, key=self.game.hex(unit).distance)

    def _threat(self, hex: Hex) -> Hex | None:
        armed = [self.game.hex(foe) for foe in self.foes if foe.weapon and foe.kind != SQUAD]
        return min(armed, key=hex.distance, default=None)

    def _deliver(self, truck: Piece, load: Piece) -> Plan:
        game, hex = self.game, self.game.hex(truck)
        stand_off = _CLOSE + 2 if self.behind else 2
        danger = min((hex.distance(game.hex(f)) for f in self.foes if f.weapon), default=99)
        if hex.distance(self.middle) <= stand_off or danger <= _CLOSE + 1:
            return Plan(hex, unload=True)
        ring = open_hexes(game, truck, game.board.ring(self.middle, stand_off)) - game.occupied()
        return Plan(self._nearest(truck, ring) if ring else self.middle, unload=True)

    def _scout(self, unit: Piece) -> Plan | None:
        far = self.game.hex(unit).distance(self.middle) > _CLOSE
        return Plan(self.middle) if far and not unit.carrier and not self.foes else None

    def _on_foot(self, unit: Piece) -> Plan | None:
        game, hex = self.game, self.game.hex(unit)
        wanted = self.free & self.lost
        if hex in game.charts.town:
            alone = sum(map(can_hold, game.stack(hex))) == 1
            return (
                Plan(self._nearest(unit, wanted)) if wanted and (self.late or not alone) else None
            )
        if self._has_good_shot(unit) and not self.late:
            return None
        places = narrow(game.charts.town, self.free, self.free - game.occupied(), wanted)
        return Plan(self._nearest(unit, places))

    def _mounted(self, unit: Piece) -> Plan | None:
        game, hex = self.game, self.game.hex(unit)
        wanted = self.free & self.lost if unit.kind == TANK else game.board.none
        rushes = wanted and self.late and self.behind
        if self._has_good_shot(unit) and not rushes:
            return None
        if not rushes and (prey := self._prey(unit)) and (plan := self._stalk(unit, prey)):
            return plan
        if wanted and (self.behind or self.late):
            return Plan(goal := self._nearest(unit, wanted), self._threat(goal))
        if hex in game.charts.town:
            return None
        posts = open_hexes(game, unit, self.free if unit.kind == TANK else game.board.none)
        if not posts and hex.distance(self.middle) <= _PICKET:
            return None
        posts = posts or open_hexes(game, unit, game.board.ring(self.middle, _PICKET))
        if not posts:
            return None
        goal = self._nearest(unit, self._exposure(unit, posts).lowest(posts))
        return Plan(goal, self._threat(goal))

    def _prey(self, unit: Piece) -> Hex | None:
        game, hex = self.game, self.game.hex(unit)
        known = [(foe, game.hex(foe)) for foe in self.foes]
        known += [(u, at) for u, at, turn in game[LAST_SEEN.of(self.side)] if turn >= game.turn - 1]
        near = [
            at
            for foe, at in known
            if foe.weapon and can_hurt(unit, foe) and at.distance(self.middle) <= _REACH_OF_A_HUNT
        ]
        return min(near, key=lambda at: hex.distance(at) + at.distance(self.middle), default=None)

    def _exposure(self, unit: Piece, hexes: HexSet) -> ThreatMap:
        """How many known enemies that can hurt a unit would see it in each hex."""
        game = self.game
        dangers = [f for f in self.foes if can_hurt(f, unit) and not game.has(f, DISARMED)]
        return ThreatMap(game.board, [(in_sight(game, game.hex(f), hexes), 1) for f in dangers])

    def _stalk(self, unit: Piece, prey: Hex) -> Plan | None:
        """Make for a close shot that few enemies cover, hull down if it can be.

        A side that holds the town has no need to take risks.
        """
        game, hex, circle = self.game, self.game.hex(unit), self.game.charts.survey.circle
        posts = open_hexes(game, unit, in_sight(game, prey, circle(prey, _CLOSE)))
        stride = min(points_left(game, unit), hexes_left(game, unit))
        posts = narrow(posts, posts - self.squads, circle(hex, max(1, stride - 2)))
        exposure = self._exposure(unit, posts)
        if not self.behind:
            posts &= exposure.at_most(1) & circle(self.middle, _PICKET)
        if not posts:
            return None
        posts = narrow(exposure.lowest(posts), game.charts.hull_down, game.charts.town)
        return Plan(self._nearest(unit, posts), prey)


def _is_squad(unit: Piece) -> bool:
    return unit.kind == SQUAD

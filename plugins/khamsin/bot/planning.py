"""Where each unit wants to be this turn."""

from typing import NamedTuple

from hexwar_core.api import Hex, HexSet, narrow
from khamsin.bot.aiming import best_order, can_hurt
from khamsin.components import Game
from khamsin.counters import BRITISH, GUN, SQUAD, TANK, Piece
from khamsin.ground import entry, left
from khamsin.gunnery import able_to_fire
from khamsin.sight import enemies, in_sight
from khamsin.sightings import LAST_SEEN
from khamsin.storm import clock, storm
from khamsin.transport import cargo
from khamsin.victory import TAKEN, can_hold, last_contact_turn

_GOOD_SHOT = 0.12
"""A unit stays put for a shot that is worth this much."""
_CLOSE, _REACH_OF_A_HUNT = 5, 12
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
        board, town, self.game, self.side, self.middle = (
            game.board,
            game.charts.town,
            game,
            side,
            middle,
        )
        self.foes = enemies(game, side)
        british = game.marked(TAKEN.of(side))
        self.lost = town - british if side == BRITISH else british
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
        contested = self.side == BRITISH or bool(self.lost)
        stand_off = _CLOSE + 2 if contested else 2 if load.kind == GUN else 1
        danger = min((hex.distance(game.hex(f)) for f in self.foes if f.weapon), default=99)
        if hex.distance(self.middle) <= stand_off or danger <= _CLOSE + 1:
            return Plan(hex, unload=True)
        ring = entry(game, truck, game.board.ring(self.middle, stand_off)) - game.occupied()
        return Plan(self._nearest(truck, ring) if ring else hex, unload=True)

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
        behind = 2 * len(self.lost) > len(game.charts.town)
        if wanted and self.late and (behind or not self._has_good_shot(unit)):
            return Plan(goal := self._nearest(unit, wanted), self._threat(goal))
        if self._has_good_shot(unit):
            return None
        if prey := self._prey(unit):
            return self._stalk(unit, prey)
        if wanted:
            return Plan(goal := self._nearest(unit, wanted), self._threat(goal))
        if hex in game.charts.town and unit.kind == TANK:
            return None
        posts = game.charts.town if unit.kind == TANK else game.board.ring(self.middle, 3)
        posts = (posts & self.free if unit.kind == TANK else posts) - game.occupied()
        if not posts and hex.distance(self.middle) > 3:
            posts = game.board.ring(self.middle, 3) - game.occupied()
        if not posts or (hex.distance(self.middle) <= 3 and unit.kind != TANK):
            return None
        return Plan(goal := self._nearest(unit, posts), self._threat(goal))

    def _prey(self, unit: Piece) -> Hex | None:
        game, hex = self.game, self.game.hex(unit)
        known = [(foe, game.hex(foe)) for foe in self.foes]
        known += [
            (foe, at) for foe, at, turn in game[LAST_SEEN.of(self.side)] if turn >= game.turn - 1
        ]
        near = [
            at
            for foe, at in known
            if foe.weapon and can_hurt(unit, foe) and at.distance(self.middle) <= _REACH_OF_A_HUNT
        ]
        return min(near, key=lambda at: hex.distance(at) + at.distance(self.middle), default=None)

    def _stalk(self, unit: Piece, prey: Hex) -> Plan | None:
        """Make for a hex with a close shot, hull down if it can be, and clear of enemy squads."""
        game, hex, circle = self.game, self.game.hex(unit), self.game.charts.survey.circle
        reach = min(_CLOSE, storm(game).visibility)
        posts = entry(game, unit, in_sight(game, prey, circle(prey, reach))) - game.enemy_hexes(
            self.side
        )
        if not posts:
            return None
        posts = narrow(
            posts,
            posts - self.squads,
            circle(hex, max(1, min(left(game, unit)) - 2)),
            game.charts.hull_down,
        )
        return Plan(self._nearest(unit, posts), prey)


def _is_squad(unit: Piece) -> bool:
    return unit.kind == SQUAD

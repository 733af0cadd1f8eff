"""The enemies that a side knows of, and what fire between them and its own units would do."""

from functools import lru_cache
from math import prod
from typing import Any

from hexwar_core.api import Hex, HexSet, Values, Verb

from .. import artillery, fire, gunnery, sight, sightings, transport
from ..components import Game, taking_part
from ..counters import DIRECTIONS, DISARMED, FACING, FIRE_USED, MOVED, Piece, is_armed, is_crew
from .shots import Ways, ways

Stance = tuple[Piece, Hex, int | None, bool]
"""A unit's model, hex and facing, and whether it has moved. With no facing, it faces its enemy."""


@lru_cache(8)
def _models(table: Game) -> dict[Piece, Piece]:
    first = {(unit.side, unit.model): unit for unit in table.counters}
    return {unit: first[unit.side, unit.model] for unit in table.counters}


class Field:
    """`foes` has the enemies on the table, and those that were in sight a turn ago."""

    def __init__(self, values: Values, game: Game) -> None:
        self._values, self._game, self._side = values, game, values.side
        facts = values.facts if values.side == game.sides[0] else values.enemy_facts
        self._table, self._models = facts.sandbox.table, _models(facts.sandbox.table)
        self.foes = {unit: self._stance(unit) for unit in sight.enemies(game, self._side)}
        for unit, hex, turn in game[sightings.LAST_SEEN.of(self._side)]:
            if unit.weapon and turn >= game.turn - 1:
                self.foes[unit] = self._models[unit], hex, None, False
        self.armed = [stance[1] for unit, stance in self.foes.items() if unit.weapon]

    def _stance(self, unit: Piece) -> Stance:
        game = self._game
        return self._models[unit], game.hex(unit), FACING.of(game, unit), game.has(unit, MOVED)

    def _ways(self, ours: Stance, theirs: Stance) -> Ways:
        """Shots are staged at every fifth range, and for a squad next to its target."""
        (firer, start, _, moved), (target, end, facing, target_moved) = ours, theirs
        far, turn = start.distance(end) or 1, 0
        if target.armour and facing is not None and start != end:
            turn = (0, 0, 2, 3, 2, 0)[self._game.charts.survey.bearing(end, start) - facing]
        far += 0 if far == 1 and is_crew(firer) else -far % 5
        return ways(self._table, firer, moved, target, (far, end.terrain, turn, target_moved))

    def _worth(self, foe: Piece) -> float:
        """What it is worth to destroy an enemy, with its load and its place in a prize."""
        game, values, hex = self._game, self._values, self.foes[foe][1]
        worth = values.worth(self._table, foe) / (1 + game.has(foe, DISARMED))
        worth += values.weights.near * float(values.prize_at[hex])
        worth += foe.carrier and any(map(is_crew, game.stack(hex)))
        return worth * (hex.label not in values.plan.spare)

    def _readiness(self, unit: Piece) -> float:
        can_fire = is_armed(unit) and not self._game.has(unit, DISARMED)
        return can_fire * (0.4 if self._game.has(unit, FIRE_USED) else 1)

    def front(self, hex: Hex) -> Hex:
        """The nearest armed enemy, or else where the enemy starts."""
        zones = (z[len(z) // 2] for u, z in taking_part(self._game).items() if u.side != self._side)
        return min(self.armed, key=hex.distance) if self.armed else next(zones, hex)

    def facing(self, hex: Hex, turn: int = 0) -> str:
        """The direction of the front, or one that is some hexsides off it."""
        front, compass = self.front(hex), self._game.charts.compass
        return DIRECTIONS[(compass.sextant(hex, front) + turn) % 6 if front != hex else 0]

    def merits(self, unit: Piece, hexes: HexSet) -> dict[Hex, float]:
        """A unit's best shot from each hex, less its share of the fire of all that see it there."""
        game, values, now = self._game, self._values, self._stance(unit)
        gain, safe = dict.fromkeys(hexes, 0.0), dict.fromkeys(hexes, 1.0)
        others = (game.units(unit.side) & game.such_that(is_armed)) - game.group([unit])
        posts, ready = game.hexes_of(others), self._readiness(unit)
        for foe, there in self.foes.items():
            if seen := sight.in_sight(game, there[1], hexes):
                chance = 1 if game.on_map(foe) else 0.5
                prize = chance * self._worth(foe) * ready * values.weights.daring
                targets = len(sight.in_sight(game, there[1], posts))
                share = chance * self._readiness(foe) / (1 + values.weights.focus * targets)
                for hex in seen:
                    here = now if hex == now[1] else (now[0], hex, None, True)
                    gain[hex] = max(gain[hex], prize and prize * self._ways(here, there)[0][0])
                    safe[hex] *= 1 - (share and share * self._ways(there, here)[0][0])
        worth = sum([values.worth(game, each) for each in transport.party(game, unit)])
        return {hex: gain[hex] - (1 - safe[hex]) * worth * values.weights.risk for hex in gain}

    def orders(self, unit: Piece) -> list[tuple[float, Verb, Any]]:
        """A unit's useful attacks, the best first, given the fire that each enemy is under."""
        game, found = self._game, list[tuple[float, Verb, Any]]()
        foes, own = sight.enemies(game, self._side), game.units(self._side)
        for foe in sight.seen_by(game, unit, foes):
            there, orders = self.foes[foe], game[fire.ORDERS.of(self._side)]
            fired = (self._ways(self._stance(u), there)[0][0] for u, _, at in orders if at is foe)
            worth = self._worth(foe) * prod(1 - harm for harm in fired)
            if not gunnery.lacks_rounds(game, unit, foe):
                found += [(worth * p, way, foe) for p, way in self._ways(self._stance(unit), there)]
        for foe in foes if artillery.is_in_action(game, unit) else ():
            hex, worth = game.hex(foe), self._worth(foe) * (not foe.armour)
            if all(each.armour for each in own & game.units_in(game.board.within(hex, 1))):
                if hex in artillery.beaten_zone(game, unit):
                    found.append((0.15 * worth, gunnery.BOMBARD, hex))
                elif sight.is_seen(game, foe, own):
                    found.append((0.03 * worth, gunnery.REGISTER, hex))
        return sorted([each for each in found if each[0] > 0.01], key=lambda each: -each[0])

"""The player of a game in which each unit attacks by itself, so that no odds describe a fight."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np

from hexwar_core.bots.player.allotment import raiders
from hexwar_core.bots.player.maps import Numbers, distances, filled, gaps, hex_at, indices
from hexwar_core.bots.player.odds import Toll, toll
from hexwar_core.bots.player.player import Player
from hexwar_core.bots.player.sandbox import copy_of
from hexwar_core.engine.pieces import U
from hexwar_core.engine.situation import Charts, Opts
from hexwar_core.grid.board import Hex, HexSet
from hexwar_core.rules.attacks import combat_for, may_attack
from hexwar_core.rules.battle import Combat
from hexwar_core.rules.combat import forecast
from hexwar_core.rules.movement import allowance, destinations
from hexwar_core.rules.parts import Game

Fact = TypeVar("Fact")

_STAYING, _RUSH, _VARIATION = 0.004, 1.0, 0.03
_TRIED, _CONFIRMED = 8, 2
"""The likeliest attacks are put to the rules until so many have been tried, or so many allowed."""


class Post(NamedTuple):
    """A hex for a unit, and its merit. That includes `attack`, the worth of attacking `target`."""

    merit: float
    hex: Hex
    target: Any = None
    attack: float = 0


class Duelist(Player[U, Opts, Charts]):
    """A hex's merit is the best attack from it, less the danger there, plus progress to prizes.

    Its hints come first. `attack` and `price` are also asked on staged tables, and the answers are
    kept with the loaded game, so they may read nothing but the game that they are given.
    """

    _front: tuple[object, Sequence[Any], Any, dict[Hashable, Numbers]] = (None, (), None, {})

    def kind(self, game: Game, unit: Any) -> Any:
        """The counter that stands for all those that fight as this one does."""
        return unit

    def duel(self, game: Game, unit: Any, target: Any) -> Any:
        """A key that holds all that decides an attack. The fewer keys, the fewer forecasts."""
        return self.kind(game, unit), game.hex(unit), self.kind(game, target), game.hex(target)

    def stage(self, table: Game, duel: Any) -> Combat[Any]:
        """Lay out the attack of a key on an empty table."""
        unit, origin, target, hex = duel
        table.put(unit, origin)
        table.put(target, hex)
        combat: Combat[Any] = combat_for(table, [hex], [unit])
        return combat

    def place(self, game: Game, unit: Any, hex: Hex, moved: bool) -> None:
        """Put a unit in a hex of a private copy, with any marker or facing that it would have."""
        game.put(unit, hex)

    def ranges(self, game: Game, unit: Any) -> range:
        """The distances at which a unit of either side can attack."""
        return range(1, 2)

    def enemy_moves(self, game: Game, unit: Any) -> HexSet:
        return destinations(game, unit)

    def price(self, game: Game, unit: Any, lost: Toll) -> float:
        """What a toll on a unit is worth, where a typical unit's strength is worth 1."""
        facts, steps = self.values.facts, game.steps(unit)
        strength, extra = unit.strength(steps), facts.extra[unit]
        harm = strength * lost.steps / steps + extra * lost.destroyed
        return float((harm + (strength + extra) * lost.shaken) / facts.sandbox.typical)

    def attack(self, game: Game, unit: Any, target: Any) -> tuple[float, float]:
        """What an attack is expected to cost its target, and the attacker."""
        theirs, ours = self.tolls(game, self.duel(game, unit, target), unit, target)
        return self.price(game, target, theirs), self.price(game, unit, ours)

    def lures(self, game: Game, unit: Any) -> Iterable[tuple[HexSet, float]]:
        """The places that draw a unit, each with what it is worth to stand there."""
        taken = game.hexes_of(game.units(unit.side) - game.group([unit]))
        return [(prize.hexes - taken, prize.worth) for prize in self.values.prizes]

    # What it works out

    def learn(self, key: Hashable, find: Callable[[Game], Fact]) -> Fact:
        """What `find` finds on an empty table. It is kept with the loaded game, under the key."""
        facts = self.values.facts
        if key not in facts.learnt:
            facts.learnt[key] = find(copy_of(facts.sandbox.table))
        found: Fact = facts.learnt[key]
        return found

    def tolls(self, game: Game, duel: Any, unit: Any, target: Any) -> tuple[Toll, Toll]:
        """What the attack of a key does to its target and to the attacker, by its forecast."""
        ours, theirs = game.steps(unit), game.steps(target)

        def find(_: Game) -> tuple[Toll, Toll]:
            odds = self.learn((duel,), lambda table: forecast(table, self.stage(table, duel)))
            fates = [(each.defender, each.attacker, float(odds[each])) for each in odds]
            return (
                toll([(fate, chance) for fate, _, chance in fates], theirs),
                toll([(fate, chance) for _, fate, chance in fates], ours),
            )

        return self.learn((duel, ours, theirs), find)

    def attack_worth(self, game: Game, unit: Any, target: Any) -> float:
        """What one of its own units gains by attacking from where it stands."""
        gain, cost = self.attack(game, unit, target)
        return gain * self.memory.plan.daring - cost * self.weights.losses

    def _by_range(self, game: Game, pairs: Iterable[tuple[Any, Any]], far: int) -> Numbers:
        """Attacks in the open, by pair of units, by whether the attacker moved, and by distance."""
        learnt, found = self.values.facts.learnt, []
        for unit, target in pairs:
            kinds = self.kind(game, unit), self.kind(game, target)
            key = *kinds, game.steps(unit), game.steps(target), far
            found.append(learnt[key] if key in learnt else self._in_the_open(*key))
        return np.array(found)

    def _in_the_open(self, unit: Any, target: Any, ours: int, theirs: int, far: int) -> Numbers:
        def find(table: Game) -> Numbers:
            worths, hex = np.zeros((2, far + 2)), self.values.facts.open_ground
            table._position.side = unit.side
            table.put(target, hex, theirs)
            for distance in self.ranges(table, unit):
                ring = table.board.ring(hex, distance)
                for origin in list(ring & table.board.terrain(hex.terrain) or ring)[:1]:
                    table.put(unit, origin, ours)
                    for moved in (False, True):
                        self.place(game := copy_of(table), unit, origin, moved)
                        gain, cost = self.attack(game, unit, target)
                        worths[int(moved), distance] = gain - cost
            return worths

        return self.learn((unit, target, ours, theirs, far), find)

    def _farthest(self) -> int:
        return self.learn("far", lambda t: max(self.ranges(t, u).stop - 1 for u in t.counters))

    def _enemies(self, game: Game) -> tuple[Sequence[Any], Any]:
        """The enemies, and how far each is from each hex: now, and after its best move."""
        enemies = list(game.units() - game.friends(self.side))
        key = self.memory.turn, self.side, [(game.where(u), game.steps(u)) for u in enemies]
        if key != self._front[0]:
            apart, far = gaps(game.board), self._farthest() + 1
            enemies = [unit for unit in enemies if self.ranges(game, unit)]
            now = apart[[game.hex(unit) for unit in enemies]]
            moved = [apart[indices(self.enemy_moves(game, u))].min(0, initial=far) for u in enemies]
            later = np.maximum(1, moved).reshape(now.shape).astype(np.intp)
            self._front = key, enemies, (np.minimum(now, far), later), {}
        return self._front[1:3]

    def danger(self, game: Game, unit: Any) -> Numbers:
        """What the enemy could gain on a unit in each hex. A lesser threat counts for less."""
        enemies, (now, later) = self._enemies(game)
        if not enemies or self.values.last_word:
            return filled(game.board)
        if (key := (self.kind(game, unit), game.steps(unit))) not in self._front[3]:
            worths = self._by_range(game, [(each, unit) for each in enemies], self._farthest())
            rows = np.arange(len(enemies))[:, None]
            or_farther = np.maximum.accumulate(worths[:, 1, ::-1], 1)[:, ::-1]
            threats = np.maximum(worths[rows, 0, now], or_farther[rows, later])
            shares = self.weights.focus ** rows[::-1]
            danger = (np.sort(threats, 0) * shares).sum(0)
            self._front = *self._front[:3], {**self._front[3], key: danger}
        return self._front[3][key]

    def standing(self, game: Game, unit: Any) -> Numbers:
        """Each hex's merit to one of its own units, without an attack."""
        plan, way, speed = self.memory.plan, self.marching(game, unit), allowance(game, unit)
        troops = list(game.units(self.side)) if plan.rush else []
        if troops and (goal := raiders(self.values, game, troops).get(unit)):
            return distances(way, goal) * -_RUSH
        merits, decay = filled(game.board), self.weights.decay ** (1 / max(1, float(speed)))
        for hexes, worth in self.lures(game, unit):
            if hexes:
                merits = np.maximum(merits, worth * decay ** distances(way, hexes))
        if plan.variation:
            rng = np.random.default_rng(int(self.values.whim(unit) * 2**32))
            merits += rng.random(len(merits)) * _VARIATION
        return merits - self.danger(game, unit) * (self.weights.risk / plan.daring)

    def posts(self, game: Game, unit: Any, hexes: HexSet, fighting: HexSet) -> list[Post]:
        """The best of some hexes with no attack, and then the likeliest attacks from `fighting`."""
        board, start, merits = game.board, game.where(unit), self.standing(game, unit)
        at = indices(hexes)
        best = hex_at(board, at[(merits[at] + (at == start) * _STAYING).round(9).argmax()])
        posts, ranges = [Post(float(merits[best]), best)], self.ranges(game, unit)
        near = game.units_in(board.within(fighting, ranges.stop - 1)) - game.friends(unit.side)
        targets = [each for each in near if game.hex(each).label not in self.memory.plan.spare]
        if not (targets and ranges):
            return posts
        at, far = indices(fighting), self._farthest()
        apart = np.minimum(gaps(board)[[game.hex(each) for each in targets]][:, at], far + 1)
        worths = self._by_range(game, [(unit, each) for each in targets], far)
        rough = worths[np.arange(len(targets))[:, None], (at != start) * 1, apart] + merits[at]
        rough[(apart < ranges.start) | (apart >= ranges.stop)] = -np.inf
        for pair in np.argsort(-rough.round(9), None, kind="stable")[:_TRIED].tolist():
            if rough.flat[pair] == -np.inf or len(posts) > _CONFIRMED:
                break
            target, hex = targets[pair // len(at)], hex_at(board, at[pair % len(at)])
            self.place(trial := copy_of(game), unit, hex, hex != start)
            if may_attack(trial, unit, game.hex(target)):
                worth = self.attack_worth(trial, unit, target)
                posts.append(Post(float(merits[hex]) + worth, hex, target, worth))
        return posts

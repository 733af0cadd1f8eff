"""The player of a game in which each unit attacks by itself, so that no odds describe a fight."""

from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from hexwar_core.bots.player.allotment import raiders
from hexwar_core.bots.player.facts import facts_of
from hexwar_core.bots.player.maps import Indices, Numbers, distances, filled, gaps, hex_at, indices
from hexwar_core.bots.player.odds import Toll, toll
from hexwar_core.bots.player.player import Fact, Player
from hexwar_core.bots.player.sandbox import copy_of
from hexwar_core.engine.pieces import U
from hexwar_core.engine.situation import Charts, Opts
from hexwar_core.engine.state import View
from hexwar_core.grid.board import Hex, HexSet
from hexwar_core.grid.mobility import Mobility
from hexwar_core.rules.attacks import combat_for, may_attack
from hexwar_core.rules.battle import Combat
from hexwar_core.rules.combat import forecast
from hexwar_core.rules.movement import allowance, destinations
from hexwar_core.rules.parts import Game

Sort: TypeAlias = tuple[Any, int, Any]
"""A unit's kind, its steps and its companion."""

_STAYING, _HOPELESS, _RUSH, _VARIATION = 0.004, 0.08, 1.0, 0.03
_WAYS = _STILL, _MOVED, _OR_FARTHER = range(3)
"""An attack from each distance: with no move, after one, or after one from there or farther."""
_TRIED = 6
"""At most so many of a unit's likeliest attacks are put to the rules."""


class Post(NamedTuple):
    """A hex for a unit, and its merit. That includes any attack on a `target`, so far off."""

    merit: float
    hex: Hex
    target: Any = None
    distance: int = 0


class Duelist(Player[U, Opts, Charts]):
    """A hex's merit is the best attack from it, less the danger there, plus progress to prizes.

    Its hints come first. `attack` and `price` are also asked on staged tables, and the answers are
    kept with the loaded game, so they may read nothing but the game that they are given.
    """

    def kind(self, game: Game, unit: Any) -> Any:
        """The counter that stands for all those that fight as this one does."""
        return unit

    def companion(self, game: Game, unit: Any) -> Any:
        """The kind of any counter, such as a leader, that helps a unit where it now stands."""
        return None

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

    def can_attack(self, game: Game, unit: Any, target: Any) -> bool:
        """Whether one of its own units, just placed, could make an attack."""
        return may_attack(game, unit, game.hex(target))

    def enemy_moves(self, game: Game, unit: Any) -> HexSet:
        return destinations(game, unit)

    def price(self, game: Game, unit: Any, lost: Toll) -> float:
        """What a toll on a unit is worth, where a typical unit's strength is worth 1."""
        facts, steps = self._facts, game.steps(unit)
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

    def look_at(self, view: View) -> None:
        super().look_at(view)
        self._facts = facts_of(view.game, self, view.game.sides[0])

    def learn(self, key: Hashable, find: Callable[[Game], Fact]) -> Fact:
        """What `find` finds on an empty table. It is kept with the loaded game, under the key."""
        facts = self._facts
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
        (gain, cost), values = self.attack(game, unit, target), self.values
        return gain * values.weights.daring - cost * values.weights.losses * values._caution

    def _sort(self, game: Game, unit: Any) -> Sort:
        return self.kind(game, unit), game.steps(unit), self.companion(game, unit)

    def _in_the_open(self, pairs: Iterable[tuple[Sort, Sort]]) -> Numbers:
        """The worth of each pair's attack on open ground, in a row for each of `_WAYS`."""
        learnt = self._facts.learnt
        for pair in (pairs := list(pairs)):
            if pair not in learnt:
                learnt[pair] = self._by_distance(copy_of(self._facts.sandbox.table), *pair)
        return np.array([learnt[pair] for pair in pairs])

    def _by_distance(self, table: Game, attacker: Sort, defender: Sort) -> Numbers:
        worths, hex = np.zeros((3, self._farthest() + 2)), self._facts.open_ground
        unit, table._position.side = attacker[0], attacker[0].side
        _put(table, defender, hex)
        for distance in self.ranges(table, unit):
            ring = table.board.ring(hex, distance)
            for origin in list(ring & table.board.terrain(hex.terrain) or ring)[:1]:
                _put(table, attacker, origin)
                for way in (_STILL, _MOVED):
                    self.place(game := copy_of(table), unit, origin, way == _MOVED)
                    gain, cost = self.attack(game, unit, defender[0])
                    worths[way, distance] = gain - cost
        worths[_OR_FARTHER] = np.maximum.accumulate(worths[_MOVED, ::-1])[::-1]
        return worths

    def _farthest(self) -> int:
        return self.learn("far", lambda t: max(self.ranges(t, u).stop - 1 for u in t.counters))

    def _front(self, game: Game) -> tuple[dict[Any, Sort], Indices]:
        """Each enemy's sort, and where its attacks on each hex are found in `_in_the_open`."""
        enemies, apart = list(game.units() - game.friends(self.side)), gaps(game.board)
        far, rows = self._farthest() + 1, 3 * np.arange(len(enemies))[:, None]
        now = np.minimum(far, apart[[game.hex(unit) for unit in enemies]])
        later = [apart[indices(self.enemy_moves(game, u))].min(0, initial=far) for u in enemies]
        starts = np.array([rows + _STILL, rows + _OR_FARTHER]) * (far + 1)
        places = starts + np.array([now, np.reshape(later, now.shape)], np.intp)
        return {unit: self._sort(game, unit) for unit in enemies}, places

    def danger(self, game: Game, unit: Any) -> Numbers:
        """What the enemy could gain on a unit in each hex. A lesser threat counts for less."""
        state, sort = _state(game, self.side), self._sort(game, unit)

        def find() -> Numbers:
            sorts, places = self.note(state, lambda: self._front(game))
            worths = self._in_the_open((each, sort) for each in sorts.values())
            threats = np.maximum(0, worths - self.values.weights.use).take(places)
            shares = self.values.weights.focus ** np.arange(len(sorts))[::-1]
            danger: Numbers = shares.dot(np.sort(np.maximum(*threats), 0))
            return danger * (0 if self.values.last_word else self.values._caution)

        return self.note((sort, state), find)

    def standing(self, game: Game, unit: Any) -> Numbers:
        """Each hex's merit to one of its own units, without an attack."""
        plan, weights, way = self.memory.plan, self.values.weights, self.marching(game, unit)
        if plan.rush and (
            goal := raiders(self.values, game, list(game.units(self.side))).get(unit)
        ):
            return distances(way, goal) * -_RUSH
        merits = filled(game.board)
        decay = weights.decay ** (1 / max(1, float(allowance(game, unit))))
        for hexes, worth in self.lures(game, unit):
            if hexes:
                merits = np.maximum(merits, worth * _nearness(way, hexes, decay))
        if plan.variation:
            rng = np.random.default_rng(int(self.values.whim(unit) * 2**32))
            merits += rng.random(len(merits)) * _VARIATION
        return merits - self.danger(game, unit) * weights.risk

    def posts(self, game: Game, unit: Any, hexes: HexSet, fighting: HexSet) -> list[Post]:
        """The best of some hexes with no attack, and then the best, near and far, of `fighting`."""
        board, start, merits = game.board, game.hex(unit), self.standing(game, unit)
        bounds = self.bounds(game, unit)
        at, fighting = indices(hexes & bounds or hexes), fighting & bounds
        best = hex_at(board, at[(merits[at] + (at == start) * _STAYING).round(9).argmax()])
        posts, ranges = [Post(float(merits[best]), best)], self.ranges(game, unit)
        near = game.units_in(board.within(fighting, ranges.stop - 1) & game.enemy_hexes(unit.side))
        targets = [each for each in near if game.hex(each).label not in self.memory.plan.spare]
        if not (targets and ranges):
            return posts
        sorts = self.note(_state(game, self.side), lambda: self._front(game))[0]
        at, sort = indices(fighting), self._sort(game, unit)
        apart = gaps(board).take([game.hex(each) for each in targets], 0).take(at, 1)
        rows, columns = ((apart >= ranges.start) & (apart < ranges.stop)).nonzero()
        apart, at = apart[rows, columns], at[columns]
        worths = self._in_the_open((sort, sorts[each]) for each in targets)
        rough = (worths[rows, (at != start) * _MOVED, apart] + merits[at]).round(9)
        # Fire is tried even if it is worse than a close attack, which a rule may rule out later.
        floors, tried = [posts[0].merit - _HOPELESS] * 2, 0
        for n in np.argsort(-rough, kind="stable").tolist():
            if tried == _TRIED or rough[n] < floors[0]:
                break
            if (is_close := int(apart[n]) == 1) and rough[n] < floors[1]:
                continue
            target, hex, tried = targets[rows[n]], hex_at(board, at[n]), tried + 1
            self.place(trial := copy_of(game), unit, hex, hex != start)
            if self.can_attack(trial, unit, target):
                merit = float(merits[hex]) + self.attack_worth(trial, unit, target)
                posts.append(Post(merit, hex, target, int(apart[n])))
                floors[is_close] = max(floors[is_close], merit + _STAYING)
        return posts


@lru_cache(128)
def _nearness(way: Mobility, hexes: HexSet, decay: float) -> Numbers:
    return decay ** distances(way, hexes)


def _put(table: Game, sort: Sort, hex: Hex) -> None:
    unit, steps, companion = sort
    table.put(unit, hex, steps)
    if companion:
        table.put(companion, hex)


def _state(game: Game, side: str) -> Hashable:
    """It changes when an enemy moves, or any unit is hurt."""
    return game.enemy_hexes(side).bits, *game._position.steps

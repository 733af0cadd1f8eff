"""Losses as a percentage of the firer's strength, and the largest total that fits under it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from hexwar_core.engine.pieces import U, Unit
from hexwar_core.engine.play import Play
from hexwar_core.engine.verbs import LOSE, SELECT


def _totals(sizes: Sequence[int], cap: int) -> int:
    """A mask with a bit for each total up to `cap` that some of `sizes` make."""
    totals, within = 1, (2 << cap) - 1
    for size in sizes:
        totals |= totals << size & within
    return totals


def largest_total(sizes: Sequence[int], cap: int) -> int:
    """The highest sum of some of `sizes` that does not exceed `cap`."""
    return _totals(sizes, max(0, min(cap, sum(sizes)))).bit_length() - 1


def _usable(sizes: list[int], total: int) -> set[int]:
    """The sizes that are part of some group that makes exactly `total`."""
    found = set()
    for size in set(sizes):
        others = sizes.copy()
        others.remove(size)
        if size <= total and _totals(others, total - size) >> total - size:
            found.add(size)
    return found


@dataclass(frozen=True)
class PercentageLosses:
    """Fire that costs the target a share of the firer's strength, a step for each point.

    Attributes:
        strength: The points that a unit has now; 0 if it takes no losses.
        rule: The rule to cite.
    """

    strength: Callable[[Any, Any], int]
    rule: str

    @staticmethod
    def due(percent: int, firer: int) -> int:
        """That percentage of the firer's strength, rounded up."""
        return max(0, -(-percent * firer // 100))

    async def take(self, game: Play[U], units: Sequence[U], points: int) -> int:
        """Have the owner spread a loss over units on the map, and return how much they bore."""
        for taken in range(points):
            able = [unit for unit in units if game.on_map(unit) and self.strength(game, unit)]
            if not able:
                return taken
            victim = able[0]
            if points - taken < sum([self.strength(game, unit) for unit in able]):
                victim = await self._victim(game, able, points - taken)
            game.lose_step(victim, self.rule)
        return points

    async def _victim(self, game: Play[Any], able: Sequence[Unit], owed: int) -> Any:
        side = able[0].side
        choice = await game.choose(
            side, "loss", lambda: [LOSE.among(able)], rule=self.rule, owed=owed
        )
        return choice.argument

    async def largest_group(
        self, game: Play[U], units: Sequence[U], cap: int, kind: str, rule: str
    ) -> list[U]:
        """The units with the largest total strength that does not exceed `cap`.

        Where several groups tie, the owner picks one, a unit at a time, in decisions of this
        `kind`. Units of no strength are left out.
        """
        left = {unit: size for unit in units if (size := self.strength(game, unit))}
        owed, group = largest_total(list(left.values()), cap), []
        while owed:
            usable = _usable(list(left.values()), owed)
            able = [unit for unit, size in left.items() if size in usable]
            unit = able[0]
            if sum([left[each] for each in able]) > owed:
                unit = await _member(game, able, owed, kind, rule)
            group.append(unit)
            owed -= left.pop(unit)
        return group


async def _member(game: Play[Any], able: Sequence[Unit], owed: int, kind: str, rule: str) -> Any:
    side = able[0].side
    choice = await game.choose(side, kind, lambda: [SELECT.among(able)], rule=rule, owed=owed)
    return choice.argument

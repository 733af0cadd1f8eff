"""Dice pools: several dice with symbols on them, rolled as one chance node."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement
from math import factorial, prod
from typing import Any

from hexwar_core.engine.chance import Dice, keyed
from hexwar_core.engine.pieces import Unit
from hexwar_core.engine.play import Play
from hexwar_core.errors import HexwarError, unknown
from hexwar_core.grid.board import Hex


class DicePool:
    """Any number of dice that are all alike. Only how many show each face matters.

    Four dice with six faces therefore have 126 outcomes, not 1,296. An outcome is text, the faces
    in the die's own order: `"heavy flag flag"`.
    """

    def __init__(self, sides: Sequence[str]) -> None:
        """`sides` lists the die's sides, each one word. A face may be on several."""
        if not sides or any(side.split() != [side] for side in sides):
            raise HexwarError("A die needs at least one side, and each side must be one word.")
        self._die = Dice(Counter(sides))
        self._rank = {face: rank for rank, face in enumerate(self._die.faces)}
        self._handfuls: dict[int, Dice[str]] = {}

    def of(self, count: int) -> Dice[str]:
        """The outcomes of `count` dice, with their exact weights."""
        if count < 1:
            raise HexwarError(f"A pool needs at least 1 die, not {count}.")
        if count not in self._handfuls:
            self._handfuls[count] = Handful(self, count)
        return self._handfuls[count]

    def outcome(self, faces: Iterable[str]) -> str:
        """The outcome in which these faces show, given in any order, as for a staged roll."""
        try:
            return " ".join(sorted(faces, key=self._rank.__getitem__))
        except KeyError as error:
            raise HexwarError(unknown("face", error.args[0], self._rank)) from None

    async def roll(
        self, game: Play[Any], count: int, purpose: str, *ids: Unit | Hex | str | int
    ) -> tuple[str, ...]:
        """Roll `count` dice as `Play.roll` does, and return their faces. No dice make no roll.

        On one seed, a roll of one more die shows the same faces and another.
        """
        if count < 1:
            return ()
        return tuple((await game.roll(self.of(count), purpose, *ids)).split())


class Handful(Dice[str]):
    """A pool of one size. Seeded play rolls it die by die, and never lists its outcomes."""

    __slots__ = ("_odds", "_pool", "count", "die")

    def __init__(self, pool: DicePool, count: int) -> None:
        self._pool, self.die, self.count = pool, pool._die, count
        self._odds: dict[str, Fraction] = {}

    def __getattr__(self, name: str) -> Any:
        if name not in Dice.__slots__:
            raise AttributeError(name)
        die = self.die
        sides = dict(zip(die.faces, die.weights, strict=True))
        ways = {}
        for faces in combinations_with_replacement(sides, self.count):
            orders = factorial(self.count) // prod(map(factorial, Counter(faces).values()))
            ways[" ".join(faces)] = orders * prod(sides[face] for face in faces)
        super().__init__(ways)
        return getattr(self, name)

    def odds(self) -> dict[str, Fraction]:
        self._odds = self._odds or super().odds()
        return self._odds.copy()

    def pick(self, number: int) -> str:
        die = self.die
        return self._pool.outcome([die.pick(keyed(number, n)) for n in range(self.count)])

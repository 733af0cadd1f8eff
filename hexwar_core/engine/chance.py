"""Dice with exact weights, and the keyed hash that rolls them in a seeded game."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Mapping
from fractions import Fraction
from hashlib import blake2b
from itertools import accumulate
from typing import Generic, TypeVar

from hexwar_core.errors import HexwarError

CHANCE = "chance"
"""Who is to act when a game with `chance="manual"` waits for a die."""

Face = TypeVar("Face", int, str)

_HASHER = blake2b(digest_size=8)


class Dice(Generic[Face]):
    """Outcomes with whole-number weights: one die, a sum of dice, a cup of chits."""

    __slots__ = ("_limits", "faces", "weights")

    def __init__(self, weights: Mapping[Face, int]) -> None:
        if not weights or not all(isinstance(n, int) and n > 0 for n in weights.values()):
            raise HexwarError("Dice need at least one outcome, each with a whole weight above 0.")
        self.faces: tuple[Face, ...] = tuple(weights)
        self.weights = tuple(weights.values())
        self._limits = tuple(accumulate(self.weights))

    def odds(self) -> dict[Face, Fraction]:
        """Each outcome's exact probability."""
        total = self._limits[-1]
        return {face: Fraction(n, total) for face, n in zip(self.faces, self.weights, strict=True)}

    def pick(self, number: int) -> Face:
        """The outcome for a uniform 64-bit number. A higher number never gives an earlier face."""
        return self.faces[bisect_right(self._limits, number * self._limits[-1] >> 64)]


def dice(count: int, sides: int) -> Dice[int]:
    """The sum of `count` dice numbered from 1 to `sides`."""
    ways = Counter({0: 1})
    for _ in range(count):
        ways, before = Counter(), ways
        for total, n in before.items():
            ways.update(dict.fromkeys(range(total + 1, total + sides + 1), n))
    return Dice(dict(sorted(ways.items())))


D6 = dice(1, 6)
TWO_D6 = dice(2, 6)


def keyed_after(*head: str | int) -> Callable[[str, int], int]:
    """`keyed` for many keys that start alike and end in a word and a number."""
    start = _HASHER.copy()
    start.update("".join([f"{part}\x1f" for part in head]).encode())

    def finish(word: str, number: int) -> int:
        hasher = start.copy()
        hasher.update(f"{word}\x1f{number}".encode())
        return int.from_bytes(hasher.digest(), "big")

    return finish


def keyed(*key: str | int) -> int:
    """A uniform 64-bit number that depends on the key alone, on any machine."""
    hasher = _HASHER.copy()
    hasher.update((("%s\x1f" * len(key))[:-1] % key).encode())
    return int.from_bytes(hasher.digest(), "big")

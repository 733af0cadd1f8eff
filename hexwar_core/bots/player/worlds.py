"""Imagined games, each with a guess at the secrets and dice of its own."""

from __future__ import annotations

from collections.abc import Callable
from random import Random
from typing import Any

from hexwar_core.engine.actions import Action
from hexwar_core.engine.chance import Dice, keyed
from hexwar_core.engine.requests import Decision, Roll
from hexwar_core.engine.runner import Runner
from hexwar_core.engine.state import View

_WHOLE = 1 << 64

_LONGEST = 20_000
"""An imagined game that has not stopped after this many decisions is judged where it stands."""


class World(Runner):
    """An imagined game. The worlds share their random numbers, each adding its own offset.

    This is stratified sampling. Any one world has fair dice, and the mean of several is far nearer
    the exact odds than that of as many independent games.
    """

    __slots__ = ("offset", "spread")
    offset: int
    spread: float
    """The share of each roll's range, around its middle, in which numbered dice fall."""

    @classmethod
    def like(cls, runner: Runner, seed: int | None, offset: int, spread: float) -> World:
        world = cls(runner.game._ruleset, runner.game.scenario, runner.checkpoint, seed)
        world.offset, world.spread = offset, spread
        world.replay(runner.answers)
        world.legal = runner.legal
        return world

    def copy(self) -> World:
        return World.like(self, self.seed, self.offset, self.spread)

    def play(self, choose: Callable[[View], Action | None]) -> None:
        """Put each decision to `choose`, until it gives `None` or the game ends."""
        for count in range(_LONGEST):
            if not isinstance(self.request, Decision):
                return
            if (action := choose(View(self, self.request.side, count))) is None:
                return
            self.run(action)

    def _roll(self, roll: Roll) -> Any:
        assert self.seed is not None
        if type(roll) is not Roll:
            return roll.outcome(self.seed ^ self.offset)
        number = (keyed(self.seed, *roll.key) + self.offset) % _WHOLE
        # Pools, symbols and chits have no middle.
        if type(roll.dice) is Dice and isinstance(roll.dice.faces[0], int):
            number += int((_WHOLE // 2 - number) * (1 - self.spread))
        return roll.dice.pick(number)


class Worlds:
    """The worlds that fit one view. Each is made when it is first asked for."""

    def __init__(self, view: View, seed: int, spread: float = 1) -> None:
        self._view, self._rng = view, Random(keyed(seed, "worlds", view.decisions))
        self._dice, self._made = self._rng.getrandbits(64), list[World]()
        self._spread = spread

    def exist(self) -> bool:
        """Whether any can be made. A game need not be able to guess its secrets."""
        try:
            self._original(0)
        except NotImplementedError:
            return False
        return True

    def __getitem__(self, number: int) -> World:
        """A fresh copy of one. The first 2, 4, 8... spread every roll evenly over its range."""
        return self._original(number).copy()

    def _original(self, number: int) -> World:
        while len(self._made) <= number:
            offset = int(f"{len(self._made):064b}"[::-1], 2)
            runner = self._view.sample(self._rng)._runner
            self._made.append(World.like(runner, self._dice, offset, self._spread))
        return self._made[number]

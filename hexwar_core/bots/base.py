"""What a bot is, and the random one."""

from collections.abc import Sequence
from typing import Protocol

from hexwar_core.engine.actions import Action
from hexwar_core.engine.chance import keyed
from hexwar_core.engine.view import View


class Bot(Protocol):
    """A player. Each game makes a new one for each side, with no arguments.

    If it has a method `begin(side, seed)`, that is called first. The seed is the bot's own, and
    tells nothing about the dice.
    """

    def choose(self, view: View, actions: Sequence[Action]) -> Action | str:
        """Return one of `actions`, or its text."""


class RandomBot:
    """Takes each legal action with equal probability."""

    seed = 0

    def begin(self, side: str, seed: int) -> None:
        self.seed = seed

    def choose(self, view: View, actions: Sequence[Action]) -> Action:
        return actions[keyed(self.seed, view.decisions) * len(actions) >> 64]

"""What a bot is, and the random one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from hexwar_core.engine.actions import Action
from hexwar_core.engine.chance import keyed
from hexwar_core.engine.state import View


@dataclass(frozen=True)
class Delegate:
    """What a bot's `choose` returns to hand the decision to another bot.

    Attributes:
        bot: The other: a name or a class, as for `play`. One is made for the whole game.
        always: Hand over every later decision of this kind too, without being asked.
    """

    bot: Any = "heuristic"
    always: bool = False


class Bot(Protocol):
    """A player. Each game makes a new one for each side, with no arguments.

    If it has a method `begin(side, seed)`, that is called first. The seed is the bot's own, and
    reveals nothing about the dice.
    """

    def choose(self, view: View, actions: Sequence[Action]) -> Action | str | Delegate:
        """Return one of `actions`, its text, or a `Delegate`."""


class RandomBot:
    """Takes each legal action with equal probability."""

    seed = 0

    def begin(self, side: str, seed: int) -> None:
        self.seed = seed

    def choose(self, view: View, actions: Sequence[Action]) -> Action:
        return self.pick(view.decisions, actions)

    def pick(self, decisions: int, actions: Sequence[Action]) -> Action:
        """The action after so many decisions of its own. It needs no view."""
        return actions[keyed(self.seed, decisions) * len(actions) >> 64]

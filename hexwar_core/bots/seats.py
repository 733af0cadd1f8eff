"""A bot at the table: on the clock, with the helpers to whom it hands decisions."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from typing import Any

from hexwar_core.bots.base import Bot, Delegate
from hexwar_core.bots.external.program import Program
from hexwar_core.bots.forfeits import Forfeit, too_slow
from hexwar_core.engine import watchdog
from hexwar_core.engine.actions import Action
from hexwar_core.engine.state import State
from hexwar_core.engine.view import View

thinking: list[Callable[[str, float], None]] = []
"""In a worker, is told whose bot is called and its time limit, then no side once it is back."""


def timed(side: str, timeout: float | None, function: Callable[..., Any], *arguments: Any) -> Any:
    """Run some of a bot's own code."""
    if timeout is None:
        return function(*arguments)
    try:
        for tell in thinking:
            tell(side, timeout)
        return watchdog.within(timeout, function, *arguments)
    except watchdog.Overdue:
        raise too_slow(timeout) from None
    finally:
        for tell in thinking:
            tell("", timeout)


class Seat:
    """Answers for a bot, and so is one itself.

    Attributes:
        bot: Who sits in it.
    """

    def __init__(self, bot: Any, timeout: float | None, hire: Callable[[Any], Bot]) -> None:
        self.bot, self._hire = bot, hire
        self._timeout = None if isinstance(bot, Program) else timeout
        self._helpers: list[tuple[object, Bot]] = []
        self._handed_over: dict[str | None, Bot] = {}

    @property
    def remembers(self) -> bool:
        return bool(getattr(self.bot, "remembers", False))

    @property
    def seconds(self) -> float:
        """The CPU time that was spent in other processes, once they have ended."""
        own = self.bot.seconds if isinstance(self.bot, Program) else 0
        return own + sum(bot.seconds for _, bot in self._helpers if isinstance(bot, Seat))

    def choose(self, view: View, actions: Sequence[Action]) -> Any:
        if self._handed_over and view.decision in self._handed_over:
            return self._handed_over[view.decision].choose(view, actions)
        choice = timed(view.side, self._timeout, self.bot.choose, view, actions)
        if not isinstance(choice, Delegate):
            return choice
        helper = self._helper(choice.bot)
        if choice.always:
            self._handed_over[view.decision] = helper
        return helper.choose(view, actions)

    def _helper(self, spec: object) -> Bot:
        if spec == "human":
            raise Forfeit("it cannot delegate to a person.")
        for known, helper in self._helpers:
            if known == spec:
                return helper
        self._helpers.append((spec, self._hire(spec)))
        return self._helpers[-1][1]

    def leave(self, view: View | None) -> None:
        if isinstance(self.bot, Program):
            self.bot.leave(view)
        for _, helper in self._helpers:
            if isinstance(helper, Seat):
                helper.leave(view)


def unseat(players: Mapping[str, Bot], state: State | None = None) -> None:
    """End any outside programs. Those of a finished game are told its result."""
    with ExitStack() as stack:
        for side, player in players.items():
            if isinstance(player, Seat):
                stack.callback(player.leave, state.view(side) if state and state.result else None)

"""A bot in a game, with its time limit and the helper bots to which it delegates."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from time import process_time
from typing import Any

from hexwar_core.bots.base import Bot, Delegate
from hexwar_core.bots.deadlines import Deadlines, open_deadlines, run_bot
from hexwar_core.bots.external.program import Program
from hexwar_core.bots.forfeits import Forfeit
from hexwar_core.engine.actions import Action
from hexwar_core.engine.state import State, View


class Seat:
    """Wraps a bot, and is called like one.

    Attributes:
        bot: The bot that it wraps.
    """

    def __init__(self, bot: Any, timeout: float | None, make_helper: Callable[[Any], Bot]) -> None:
        self.bot, self._make_helper = bot, make_helper
        self._timeout = None if isinstance(bot, Program) else timeout
        self._deadlines: Deadlines | None = None
        self._helpers: list[tuple[object, Bot]] = []
        self._delegated: dict[str | None, Bot] = {}

    @property
    def remembers(self) -> bool:
        return bool(getattr(self.bot, "remembers", False))

    @property
    def seconds(self) -> float:
        """The CPU time that was spent in other processes, once they have ended."""
        own = self.bot.seconds if isinstance(self.bot, Program) else 0
        return own + sum(bot.seconds for _, bot in self._helpers if isinstance(bot, Seat))

    def choose(self, view: View, actions: Sequence[Action]) -> Any:
        if self._delegated and view.decision in self._delegated:
            return self._delegated[view.decision].choose(view, actions)
        if self._timeout is not None and open_deadlines() is None:
            self._deadlines = Deadlines(step_limit=None)  # one for the game, not for each decision
        choice = run_bot(view.side, self._timeout, self.bot.choose, view, actions)
        if not isinstance(choice, Delegate):
            return choice
        helper = self._helper(choice.bot)
        if choice.always:
            self._delegated[view.decision] = helper
        return helper.choose(view, actions)

    def _helper(self, spec: object) -> Bot:
        if spec == "human":
            raise Forfeit("it cannot delegate to a person.")
        for known, helper in self._helpers:
            if known == spec:
                return helper
        self._helpers.append((spec, self._make_helper(spec)))
        return self._helpers[-1][1]

    def leave(self, view: View | None) -> None:
        if self._deadlines is not None:
            self._deadlines.close()
            self._deadlines = None
        if isinstance(self.bot, Program):
            self.bot.leave(view)
        for _, helper in self._helpers:
            if isinstance(helper, Seat):
                helper.leave(view)


class Timed:
    """Wraps a bot, and adds up the CPU time of its decisions."""

    def __init__(self, bot: Bot, spent: float) -> None:
        self.bot, self._spent = bot, spent

    @property
    def seconds(self) -> float:
        """An outside program's time is known only once it has ended."""
        return self._spent + (self.bot.seconds if isinstance(self.bot, Seat) else 0)

    def choose(self, view: View, actions: Sequence[Action]) -> Any:
        start = process_time()
        try:
            return self.bot.choose(view, actions)
        finally:
            self._spent += process_time() - start


def unseat(players: Mapping[str, Bot], state: State | None = None) -> None:
    """End any time limits and outside programs. A finished game's programs get its result."""
    with ExitStack() as stack:
        for side, player in players.items():
            if isinstance(player, Seat):
                stack.callback(player.leave, state.view(side) if state and state.result else None)

"""How much CPU time a bot takes."""

from collections.abc import Sequence
from time import process_time
from typing import Any

from hexwar_core.bots.base import Bot
from hexwar_core.bots.seats import Seat
from hexwar_core.engine.actions import Action
from hexwar_core.engine.state import View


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

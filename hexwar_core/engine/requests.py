"""What a step awaits: a player's decision or a roll."""

from collections.abc import Callable, Generator
from typing import Any

from hexwar_core.engine.actions import Action, Offers
from hexwar_core.engine.chance import Dice


class Decision:
    """A question for one side. `offers` is called only in live play, never in a replay."""

    __slots__ = ("always_ask", "context", "kind", "offers", "rule", "side")

    def __init__(
        self,
        side: str,
        kind: str,
        offers: Callable[[], Offers],
        rule: str | None,
        always_ask: bool,
        context: dict[str, Any],
    ) -> None:
        self.side, self.kind, self.offers = side, kind, offers
        self.rule, self.always_ask, self.context = rule, always_ask, context

    def __await__(self) -> Generator["Decision", Action, Action]:
        return (yield self)


class Roll:
    """A chance node. With the seed, `key` fixes its outcome."""

    __slots__ = ("dice", "key", "purpose")

    def __init__(self, dice: Dice[Any], purpose: str, key: tuple[str | int, ...]) -> None:
        self.dice, self.purpose, self.key = dice, purpose, key

    def __await__(self) -> Generator["Roll", Any, Any]:
        return (yield self)


class GameOver(BaseException):
    """Unwinds the step that ended the game. No `except Exception` in a rule can swallow it."""

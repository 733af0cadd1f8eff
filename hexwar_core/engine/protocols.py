"""The part of `Play` that the sequence of play and `Secrets` rely on.

`Play` holds both of those, so they depend on this protocol and not on the class.
"""

from collections.abc import Iterable
from typing import Any, Protocol

from hexwar_core.engine.events import EventType
from hexwar_core.engine.pieces import Scenario, UnitSet
from hexwar_core.engine.position import Position


class GameInPlay(Protocol):
    """See `Play` for what each member does."""

    _position: Position
    sides: tuple[str, ...]
    scenario: Scenario

    def group(self, units: Iterable[Any]) -> UnitSet[Any]: ...

    def listening(self, type: EventType) -> bool: ...

    def emit(self, type: EventType, rule: str | None, /, **facts: Any) -> None: ...

"""Records the path searches that a game's rules make, so that a move can be explained."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TypeAlias

from hexwar_core.grid.board import Hex, HexSet
from hexwar_core.grid.mobility import SEARCHES, Points, Search

Paths: TypeAlias = Callable[[Hex], tuple[Points, Sequence[tuple[Hex, Points, str]]] | None]
"""Given a destination, returns the unit's points and each step's hex, cost and reason."""


@dataclass
class Trace:
    """The searches in order, the rule behind each zone of control, and each verb's own paths."""

    searches: list[Search] = field(default_factory=list)
    zones: dict[HexSet, str] = field(default_factory=dict)
    paths: dict[object, Paths] = field(default_factory=dict)


TRACE: ContextVar[Trace | None] = ContextVar("trace", default=None)


@contextmanager
def tracing() -> Iterator[Trace]:
    """Collect what the rules search for inside the block."""
    trace = Trace()
    trace_token, searches_token = TRACE.set(trace), SEARCHES.set(trace.searches)
    try:
        yield trace
    finally:
        TRACE.reset(trace_token)
        SEARCHES.reset(searches_token)

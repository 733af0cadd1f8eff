"""Lets an explanation see which searches a game's own rules made, at no cost to play."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

if TYPE_CHECKING:
    from hexwar_core.grid.board import Hex, HexSet
    from hexwar_core.grid.mobility import Mobility, Reach


Paths: TypeAlias = (
    "Callable[[Hex], tuple[int | Fraction, Sequence[tuple[Hex, int | Fraction, str]]] | None]"
)


class Search(NamedTuple):
    """The arguments of one call of `Mobility.reach`."""

    mobility: Mobility
    start: Hex | HexSet
    points: int | Fraction
    through: HexSet | None
    tolled: HexSet | None
    toll: int | Fraction
    stops: HexSet | None

    def run(self) -> Reach:
        return self.mobility.reach(
            self.start,
            self.points,
            self.through,
            tolled=self.tolled,
            toll=self.toll,
            stops=self.stops,
        )


@dataclass
class Watch:
    """The searches in order, the rule behind each zone of control, and each verb's own paths."""

    searches: list[Search] = field(default_factory=list)
    zones: dict[HexSet, str] = field(default_factory=dict)
    paths: dict[object, Paths] = field(default_factory=dict)


WATCH: ContextVar[Watch | None] = ContextVar("watch", default=None)


@contextmanager
def watching() -> Iterator[Watch]:
    token = WATCH.set(watch := Watch())
    try:
        yield watch
    finally:
        WATCH.reset(token)

"""The nouns that a game declares: units, markers, variables, scenarios and results."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Generic, Literal, Self, TypeAlias

from typing_extensions import TypeVar

from hexwar_core.grid.bitset import BitSet

OUT = "out"
"""The box of units that are not in play."""

DESTROYED = "destroyed"
"""The box of destroyed units."""

HIDDEN = "hidden"
"""In a view, the box of units whose place the side does not know."""


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Unit:
    """A counter as printed. What changes in play is asked of the game: `game.hex(unit)`.

    A game subclasses it to add its own values.

    Attributes:
        id: What a person types. Unique in its game, with no spaces.
        name: What the log prints.
        side: Its owner.
        steps: The steps that it has at full strength.
        type: Infantry, armour and so on; chooses its symbol on a map.
        nation: Chooses its colour on a map.
        formation: The division or brigade that it belongs to.
    """

    id: str
    name: str
    side: str
    steps: int = 1
    type: str = ""
    nation: str = ""
    formation: str = ""
    index: int = field(default=-1, init=False)

    def strength(self, steps: int) -> float:
        """Its worth with this many steps left, for the share of strength that a side lost."""
        return steps

    def face(self, steps: int, markers: Collection[str]) -> str:
        """The values that it shows with this many steps and these markers, such as `8-5-14`."""
        return str(steps)

    def __repr__(self) -> str:
        return self.id


U = TypeVar("U", bound=Unit, default=Unit)
V = TypeVar("V")
UnitSet: TypeAlias = BitSet[U]
Until: TypeAlias = Literal["phase", "turn", "game"]


class _Slot:
    """A name in the state. Its lifetime is part of its key, so a record describes itself."""

    __slots__ = ("key", "name", "until")

    def __init__(self, name: str, until: Until = "game") -> None:
        self.name, self.until = name, until
        self.key = name if until == "game" else f"{until}:{name}"

    def __repr__(self) -> str:
        return self.name


class Marker(_Slot):
    """A flag on units, such as disorganized. It can lapse at the end of the phase or turn."""

    __slots__ = ()


class HexMarker(_Slot):
    """A flag on hexes, such as attacked or held. It can lapse at the end of the phase or turn."""

    __slots__ = ()

    def of(self, owner: str) -> HexMarker:
        """One side's own copy of this marker."""
        return HexMarker(f"{self.name}.{owner}", self.until)


class Var(_Slot, Generic[V]):
    """A value in the state, read and written as `game[var]`.

    It holds something immutable: `None`, a number, text, a hex, a unit, or a tuple of those.
    """

    __slots__ = ("default",)

    def __init__(self, name: str, default: V, until: Until = "game") -> None:
        super().__init__(name, until)
        self.default = default

    def of(self, owner: str | Unit) -> Self:
        """One side's or one unit's own copy of this variable."""
        return type(self)(f"{self.name}.{owner}", self.default, self.until)


@dataclass(frozen=True, kw_only=True)
class Scenario:
    """When a scenario starts and ends.

    Attributes:
        name: What a person types.
        title: What a person reads.
        first_turn: The number of its first turn.
        last_turn: The number of its last turn.
    """

    name: str
    title: str = ""
    first_turn: int = 1
    last_turn: int


@dataclass(frozen=True)
class Result:
    """How a game ended.

    Attributes:
        winner: A side, or `None` for a draw.
        level: The rulebook's words for it.
        scores: Each side's points.
    """

    winner: str | None
    level: str
    scores: Mapping[str, float]

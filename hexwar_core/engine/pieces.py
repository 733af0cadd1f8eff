"""The things that a game declares: units, markers, variables, scenarios and results."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from copy import copy
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Generic, Literal, Self, TypeAlias

from typing_extensions import TypeVar

from hexwar_core.errors import RuleError
from hexwar_core.grid.bitset import BitSet
from hexwar_core.grid.board import Hex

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

    def __init_subclass__(cls) -> None:
        # A unit is known by its identity and shown by its id. `@dataclass` will keep these.
        for name in ("__eq__", "__hash__", "__repr__"):
            setattr(cls, name, getattr(cls, name))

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
    """A marker or a variable. Its key holds its lifetime and who sees it, so records need no code.

    A `secret` one is known to the referee alone, and its copy `of` a side or a unit to that side.
    """

    __slots__ = ("_copies", "key", "name", "secret", "until")

    def __init__(self, name: str, until: Until = "game", *, secret: bool = False) -> None:
        self.name, self.until, self.secret = name, until, secret
        self.key = (name if until == "game" else f"{until}:{name}") + ("@" if secret else "")
        self._copies: dict[str | tuple[str, str], Self] = {}

    def of(self, owner: str | Unit) -> Self:
        """One side's or one unit's own copy."""
        lookup = owner if isinstance(owner, str) else (owner.id, owner.side)
        try:
            return self._copies[lookup]
        except KeyError:
            name, side = (lookup, lookup) if isinstance(lookup, str) else lookup
        own = copy(self)
        own.name, own._copies = f"{self.name}.{name}", {}
        own.key = f"{self.key.removesuffix('@')}.{name}" + (f"@{side}" if self.secret else "")
        if not self.secret or name == side:  # a unit and its id then share one copy
            own = self._copies.setdefault(name, own)
        return self._copies.setdefault(lookup, own)

    def __repr__(self) -> str:
        return self.name


def known_to(key: str, side: str) -> bool:
    """Whether a side may see the marker or variable that is stored under this key."""
    _, secret, audience = key.rpartition("@")
    return not secret or audience == side


class Marker(_Slot):
    """A flag on units, such as disorganized.

    It can lapse `until` the end of the phase or turn, be `secret`, and have a copy `of` a side.
    """

    __slots__ = ()


class HexMarker(_Slot):
    """A flag on hexes, such as attacked or held.

    It can lapse `until` the end of the phase or turn, be `secret`, and have a copy `of` a side.
    """

    __slots__ = ()


class Var(_Slot, Generic[V]):
    """A value in the state, read and written as `game[var]` or `game[var.of(side)]`.

    It holds something immutable: `None`, a number, text, a hex, a unit, or a tuple of those.
    Any other value is refused when it is assigned. A `secret` one is in no view, and its copy of
    a side or a unit is in that side's alone.
    """

    __slots__ = ("default",)

    def __init__(
        self, name: str, default: V, until: Until = "game", *, secret: bool = False
    ) -> None:
        super().__init__(name, until, secret=secret)
        self.check(default)
        self.default = default

    def check(self, value: object) -> None:
        """Refuse a value that copies of a game could not share, or that a record could not hold."""
        if not _are_storable(value if type(value) is tuple else (value,)):
            raise RuleError(
                f'The Var "{self.name}" cannot hold {value!r:.80}. It may hold only None, '
                "a number, text, a hex, a unit or a plain tuple of those."
            )


SIMPLE_TYPES = frozenset({type(None), bool, int, str, Fraction, Hex})
"""Any value of exactly these types may be put in a `Var`, which gives a fast path."""


def _are_storable(values: tuple[object, ...]) -> bool:
    for value in values:
        if type(value) in SIMPLE_TYPES or isinstance(value, Unit):
            continue
        if type(value) is tuple:
            if not _are_storable(value):
                return False
        # NaN equals nothing, so a record that held it could not be verified.
        elif not isinstance(value, int | float | str | Fraction) or value != value:
            return False
    return True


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

    @property
    def base(self) -> str:
        """The name under which the game has its data: its own, unless it comes from a file."""
        return self.name

    @property
    def is_from_file(self) -> bool:
        """Whether it is a scenario file, which has its own forces, length and objectives."""
        return self.name != self.base

    @property
    def victory_hexes(self) -> Collection[Hex]:
        """Those that it names itself, in place of the game's."""
        return ()


@dataclass(frozen=True)
class Result:
    """How a game ended.

    Attributes:
        winner: A side, whose allies win with it, or `None` for a draw.
        level: The rulebook's words for it.
        scores: Each side's points.
    """

    winner: str | None
    level: str
    scores: Mapping[str, float]

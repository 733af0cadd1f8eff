"""Immutable sets of hexes or units, one bit a member, that record why a member was left out."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import compress
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

_FEW, _SPARSE = 5, 24
_DIGITS_TO_FLAGS = bytes.maketrans(b"01", b"\0\1")


class Indexed(Protocol):
    """Something that owns one bit of a set."""

    @property
    def index(self) -> int: ...


T = TypeVar("T", bound=Indexed)
Item = TypeVar("Item")


class Refusal(NamedTuple):
    """Why something is not allowed: a rule's id, and the rest of a sentence about the thing."""

    rule: str | None
    reason: str


def bits_of(items: Iterable[Indexed]) -> int:
    bits = 0
    for item in items:
        bits |= 1 << item.index
    return bits


def members(bits: int, table: Sequence[Item]) -> Iterator[Item]:
    """The items at the places of these bits, in order."""
    # Reading off all the digits costs more the longer the mask is.
    if (count := bits.bit_count()) > _FEW and (count > _SPARSE or bits.bit_length() < 16 * count):
        low = (bits & -bits).bit_length() - 1
        flags = bin(bits >> low)[:1:-1].encode().translate(_DIGITS_TO_FLAGS)
        return compress(table[low : low + len(flags)], flags)
    found = []
    while bits:
        top = bits.bit_length() - 1
        found.append(table[top])
        bits ^= 1 << top
    return reversed(found)


class BitSet(Generic[T]):
    """An immutable set of hexes or of units, with `&`, `|`, `-`, `in`, `len` and indexing.

    `only` and `unless` narrow a set by a rule and record the rule, so the code that lists the legal
    choices also explains each illegal one.
    """

    __slots__ = ("_filters", "_table", "bits")

    def __init__(self, bits: int, table: Sequence[T], filters: Any = None) -> None:
        self.bits = bits
        self._table = table
        self._filters = filters

    def only(self, kept: BitSet[T], rule: str | None, reason: str) -> BitSet[T]:
        """The members that are also in `kept`. `reason` says what is wrong with the others."""
        made = _blank()
        made.bits, made._table = self.bits & kept.bits, self._table
        made._filters = (self._filters, kept.bits, 0, rule, reason)
        return made

    def unless(self, barred: BitSet[T], rule: str | None, reason: str) -> BitSet[T]:
        """The members that are not in `barred`. `reason` says what is wrong with those."""
        if not barred.bits:
            return self
        made = _blank()
        made.bits, made._table = self.bits ^ (self.bits & barred.bits), self._table
        made._filters = (self._filters, barred.bits, 1, rule, reason)
        return made

    def why_not(self, item: T) -> Refusal | None:
        """The first `only` or `unless` that `item` fails."""
        refusal, filters = None, self._filters
        while filters is not None:
            filters, bits, failing, rule, reason = filters
            if bits >> item.index & 1 == failing:
                refusal = Refusal(rule, reason)
        return refusal

    def __and__(self, other: BitSet[T]) -> BitSet[T]:
        if (bits := self.bits & other.bits) == self.bits:
            return self
        made = _blank()
        made.bits, made._table, made._filters = bits, self._table, self._filters
        return made

    def __sub__(self, other: BitSet[T]) -> BitSet[T]:
        if not (shared := self.bits & other.bits):
            return self
        made = _blank()
        made.bits, made._table, made._filters = self.bits ^ shared, self._table, self._filters
        return made

    def __or__(self, other: BitSet[T]) -> BitSet[T]:
        if not other.bits and self._filters is None:
            return self
        made = _blank()
        made.bits, made._table, made._filters = self.bits | other.bits, self._table, None
        return made

    def __le__(self, other: BitSet[T]) -> bool:
        return self.bits & other.bits == self.bits

    def __contains__(self, item: T) -> bool:
        return self.bits >> item.index & 1 == 1

    def __bool__(self) -> bool:
        return self.bits != 0

    def __len__(self) -> int:
        return self.bits.bit_count()

    def __iter__(self) -> Iterator[T]:
        return members(self.bits, self._table)

    def __reversed__(self) -> Iterator[T]:
        bits = self.bits
        while bits:
            top = bits.bit_length() - 1
            yield self._table[top]
            bits ^= 1 << top

    def __getitem__(self, position: int) -> T:
        bits, base = self.bits, 0
        count = bits.bit_count()
        if not 0 <= position < count:
            raise IndexError(position)
        above = count - 1 - position
        while above > 3:
            half = bits.bit_length() >> 1
            top = bits >> half
            count = top.bit_count()
            if count > above:
                bits, base = top, base + half
            else:
                bits, above = bits ^ top << half, above - count
        for _ in range(above):
            bits ^= 1 << bits.bit_length() - 1
        return self._table[base + bits.bit_length() - 1]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, BitSet) and self.bits == other.bits

    def __hash__(self) -> int:
        return hash(self.bits)

    def __repr__(self) -> str:
        return "{" + ", ".join(map(str, self)) + "}"


_blank: Callable[[], BitSet[Any]] = partial(object.__new__, BitSet)
"""The commonest operations fill in an empty instance, which is quicker than calling the class."""


def bitset(bits: int, table: Sequence[T]) -> BitSet[T]:
    """The same as `BitSet(bits, table)`, but quicker."""
    made = _blank()
    made.bits, made._table, made._filters = bits, table, None
    return made

"""The map: hexes with their terrain, hexside features, routes and named regions."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce
from itertools import count, pairwise
from operator import or_
from typing import TypeAlias, cast

from hexwar_core.errors import HexwarError, unknown
from hexwar_core.grid.bitset import BitSet, bitset
from hexwar_core.grid.layout import Layout

DIRECTIONS = ((0, 1), (1, 0), (1, -1), (0, -1), (-1, 0), (-1, 1))
"""Axial differences to the six neighbours, in order around a hex."""

_CACHED_CIRCLES = 256
_GREAT = 8192
"""With more bits than this, a mask is too long to copy for each hex that is added to it."""


class Hex(int):
    """One hex of a board. It prints as its label.

    Attributes:
        label: As printed on the map.
        name: The place in it, or an empty string.
        terrain: The terrain's name.
        column: Its printed column.
        row: Its printed row.
        neighbours: The hexes that touch it.
    """

    index: int
    label: str
    name: str
    terrain: str
    column: int
    row: int
    axial: tuple[int, int]
    neighbours: tuple[Hex, ...]

    def distance(self, other: Hex) -> int:
        """The number of hexes from this one to `other`, whatever lies between."""
        (line, place), (other_line, other_place) = self.axial, other.axial
        lines, places = line - other_line, place - other_place
        if lines < 0:
            lines, places = -lines, -places
        if places >= 0:
            return lines + places
        return lines if lines > -places else -places

    def __deepcopy__(self, memo: object) -> Hex:
        return self

    def __repr__(self) -> str:
        return self.label

    def __format__(self, spec: str) -> str:
        return format(self.label, spec)


HexSet: TypeAlias = BitSet[Hex]


@dataclass(frozen=True)
class Route:
    """A road, track, railway or other line through a chain of hexes."""

    kind: str
    name: str
    hexes: tuple[Hex, ...]


def _stride(cells: Collection[tuple[int, int]]) -> int:
    """The fewest bits a line such that no hex's neighbour falls on another hex's bit."""
    first_line, first_place = (min(numbers) - 1 for numbers in zip(*cells, strict=True))
    real, near = defaultdict[int, int](int), defaultdict[int, int](int)
    for line, place in cells:
        real[line - first_line] |= 1 << place - first_place
    for line, bits in real.items():
        near[line - 1] |= bits | bits << 1
        near[line] |= bits << 1 | bits >> 1
        near[line + 1] |= bits | bits >> 1
    rim = {line: bits & ~real.get(line, 0) for line, bits in near.items()}
    for stride in count(max(bits.bit_count() for bits in real.values()) + 2):
        taken = reduce(or_, (bits << line * stride for line, bits in real.items()))
        overlaps = (bits << line * stride & taken for line, bits in rim.items())
        if taken.bit_count() == len(cells) and not any(overlaps):
            return stride
    raise AssertionError("unreachable")


class Board:
    """A hex map. Each hex owns one bit, laid out so that a step in any direction is a shift.

    Attributes:
        layout: The printed grid.
        all: Every hex.
        none: No hex.
        routes: Roads and other lines.
        regions: Named sets of hexes.
        maps: The separate maps by title, if the board has several.
    """

    def __init__(self, layout: Layout, terrain: Mapping[tuple[int, int], str]) -> None:
        """Make a board from the terrain of each (column, row) that exists."""
        if not terrain:
            raise HexwarError("A map needs at least one hex.")
        self.layout = layout
        axial = [layout.axial(column, row) for column, row in terrain]
        self.stride = stride = _stride(axial)
        self.shifts = tuple(line * stride + place for line, place in DIRECTIONS)
        numbers = [line * stride + place for line, place in axial]
        # Bit 0 stays unused, so that no hex is false.
        first = min(numbers) - 1
        self._table = table = cast("list[Hex]", [None] * (max(numbers) - first + 1))
        by_terrain = defaultdict[str, list[Hex]](list)
        for ((column, row), name), cell, number in zip(
            terrain.items(), axial, numbers, strict=True
        ):
            hex = table[number - first] = Hex(number - first)
            hex.index, hex.column, hex.row, hex.axial = number - first, column, row, cell
            hex.label, hex.name, hex.terrain = layout.name(column, row), "", name
            by_terrain[name].append(hex)
        padded = [*[None] * stride, *table, *[None] * stride]
        for each, *around in zip(table, *(padded[stride + s :] for s in self.shifts), strict=False):
            if each:
                each.neighbours = tuple(filter(None, around))
        self._by_label = {hex.label.casefold(): hex for hex in filter(None, table)}
        if len(self._by_label) < len(terrain):
            raise HexwarError(f'The label format "{layout.label}" gives two hexes one label.')
        self._by_name: dict[str, Hex] = {}
        self.all = self.set(filter(None, table))
        self.none = self.from_bits(0)
        self._circles = lru_cache(_CACHED_CIRCLES, typed=True)(self._spread)
        self.routes: list[Route] = []
        self.regions: dict[str, HexSet] = {}
        self.maps: dict[str, HexSet] = {}
        self.hexsides: dict[tuple[Hex, Hex], str] = {}
        self._links: dict[tuple[Hex, Hex], tuple[str, ...]] = {}
        self._terrain = {name: self.set(by_terrain[name]) for name in sorted(by_terrain)}

    def add_place(self, hex: Hex, name: str) -> None:
        """Name a hex."""
        hex.name = name
        self._by_name.setdefault(name.casefold(), hex)

    def add_map(self, title: str, hexes: HexSet) -> None:
        """Make some hexes a map of their own. They may touch no other hex."""
        if not hexes or title in self.maps:
            raise HexwarError(f'The map "{title}" needs some hexes, and a title of its own.')
        for other, taken in self.maps.items():
            if shared := hexes & taken:
                raise HexwarError(f'{shared[0]} is already on the map "{other}".')
        if outside := self.ring(hexes, 1):
            raise HexwarError(f'{outside[0]} touches the map "{title}", but is not on it.')
        self.maps[title] = hexes

    def map_of(self, hex: Hex) -> HexSet:
        """The hexes on the same map as this one. Distances mean nothing between maps."""
        return next((hexes for hexes in self.maps.values() if hex in hexes), self.all)

    def add_hexside(self, upper: Hex, lower: Hex, feature: str) -> None:
        """Put a feature between two hexes. `upper` is the side from which it is drawn."""
        self._require_adjacent(upper, lower)
        if self.hexside(upper, lower):
            raise HexwarError(f"The hexside between {upper} and {lower} is listed twice.")
        self.hexsides[upper, lower] = feature

    def add_route(self, kind: str, name: str, hexes: Sequence[Hex]) -> None:
        """Lay a route through a chain of adjacent hexes."""
        for a, b in pairwise(hexes):
            self._require_adjacent(a, b)
            self._links[a, b] = self._links[b, a] = (*self.links(a, b), kind)
        self.routes.append(Route(kind, name, tuple(hexes)))

    @staticmethod
    def _require_adjacent(a: Hex, b: Hex) -> None:
        if b not in a.neighbours:
            around = ", ".join(map(str, a.neighbours))
            raise HexwarError(f"{a} and {b} do not touch. The neighbours of {a} are {around}.")

    def find(self, text: str) -> Hex | None:
        """The hex with this label or place name, if there is one."""
        key = text.strip().casefold()
        return self._by_label.get(key) or self._by_name.get(key)

    def __getitem__(self, text: str) -> Hex:
        """The hex with this label or place name."""
        hex = self.find(text)
        if hex is None:
            names = [name for hex in self.all for name in (hex.label, hex.name) if name]
            raise HexwarError(unknown("hex", text, names))
        return hex

    def hexside(self, a: Hex, b: Hex) -> str | None:
        """The feature between two adjacent hexes, if any."""
        return self.hexsides.get((a, b)) or self.hexsides.get((b, a))

    def links(self, a: Hex, b: Hex) -> tuple[str, ...]:
        """The kinds of route that lead from one hex straight into the other."""
        return self._links.get((a, b), ())

    def terrain(self, name: str) -> HexSet:
        """The hexes of one terrain."""
        return self._terrain.get(name, self.none)

    @property
    def terrains(self) -> tuple[str, ...]:
        """The names of the terrains on this map."""
        return tuple(self._terrain)

    def along(self, *kinds: str) -> HexSet:
        """The hexes on routes of these kinds."""
        return self.set(hex for route in self.routes if route.kind in kinds for hex in route.hexes)

    def set(self, hexes: Iterable[Hex]) -> HexSet:
        """These hexes as a set."""
        if len(self._table) > _GREAT and not (type(hexes) is list and len(hexes) < 2):
            packed = bytearray(len(self._table) // 8 + 1)
            for hex in hexes:
                packed[hex >> 3] |= 1 << (hex & 7)
            return bitset(int.from_bytes(packed, "little"), self._table)
        bits = 0
        for hex in hexes:
            bits |= 1 << hex
        return bitset(bits, self._table)

    def from_bits(self, bits: int) -> HexSet:
        return bitset(bits, self._table)

    def within(self, centre: Hex | HexSet, radius: int) -> HexSet:
        """The hexes up to `radius` steps over the map from `centre`, whatever the terrain."""
        return self._circles(centre if isinstance(centre, Hex) else centre.bits, radius)

    def _spread(self, centre: Hex | int, radius: int) -> HexSet:
        bits = 1 << centre if isinstance(centre, Hex) else centre
        stride, everywhere = self.stride, self.all.bits
        for _ in range(radius):
            pair = bits | bits << 1
            grown = (pair | bits >> 1 | pair << (stride - 1) | pair >> stride) & everywhere
            if grown == bits:
                break
            bits = grown
        return bitset(bits, self._table)

    def ring(self, centre: Hex | HexSet, radius: int) -> HexSet:
        """The hexes exactly `radius` steps from `centre`."""
        inner = self.within(centre, radius - 1) if radius else self.none
        return self.within(centre, radius) - inner

"""Line of sight from centre to centre, in whole numbers: no tie is broken by a nudge."""

from __future__ import annotations

from functools import cache
from math import prod
from typing import Literal, TypeAlias

from hexwar_core.errors import HexwarError, unknown
from hexwar_core.grid.board import DIRECTIONS, Board, Hex, HexSet

Offset: TypeAlias = tuple[int, int]

_POLICIES = ("either", "both")


def _slabs(line: int, place: int) -> tuple[int, int, int]:
    """Three measures of a point. A hex is where each is within 1 of its value at the centre."""
    return line - place, line + 2 * place, 2 * line + place


@cache
def crossings(lines: int, places: int) -> tuple[tuple[Offset, ...], ...]:
    """What lies between the hex at (0, 0) and the one at this axial offset, nearest first.

    Each entry is one hex that the line passes through, or the two on either side of a hexside that
    it runs along. A hex that it touches only at a corner is not crossed.
    """
    slopes = _slabs(lines, places)
    whole = prod(abs(slope) for slope in slopes if slope)
    stretches: dict[tuple[int, int], list[Offset]] = {}
    pending, seen = [(0, 0)], {(0, 0), (lines, places)}
    while pending:
        line, place = pending.pop()
        for cell in [(line + a, place + b) for a, b in DIRECTIONS]:
            if cell not in seen:
                seen.add(cell)
                if stretch := _stretch(slopes, _slabs(*cell), whole):
                    stretches.setdefault(stretch, []).append(cell)
                    pending.append(cell)
    return tuple(tuple(sorted(cells)) for _, cells in sorted(stretches.items()))


def _stretch(
    slopes: tuple[int, int, int], centre: tuple[int, int, int], whole: int
) -> tuple[int, int] | None:
    """Where the line enters and leaves a hex, on a scale from 0 to `whole`."""
    enters, leaves = 0, whole
    for slope, middle in zip(slopes, centre, strict=True):
        if slope:
            low, high = sorted(((middle - 1) * whole // slope, (middle + 1) * whole // slope))
            enters, leaves = max(enters, low), min(leaves, high)
        elif abs(middle) > 1:
            return None
    return (enters, leaves) if enters < leaves else None


class Sight:
    """Lines of sight on one board. The hexes at the two ends never obstruct.

    Attributes:
        hexside: A line along a hexside is blocked if `either` hex obstructs, or only if `both` do.
        off_map_obstructs: Whether a hex beyond the map's edge counts as an obstacle.
    """

    def __init__(
        self,
        board: Board,
        *,
        hexside: Literal["either", "both"] = "both",
        off_map_obstructs: bool = False,
    ) -> None:
        if hexside not in _POLICIES:
            raise HexwarError(unknown("hexside policy", hexside, _POLICIES))
        self._board, self.hexside, self.off_map_obstructs = board, hexside, off_map_obstructs
        self._at = {hex.axial: hex for hex in board.all}
        self._masks: dict[Offset, tuple[int, int, int, int, int]] = {}

    def between(self, start: Hex, end: Hex) -> tuple[tuple[Hex | None, ...], ...]:
        """The hexes that the line crosses, nearest first: one at a time, or two along a hexside.

        `None` stands for a hex beyond the map's edge.
        """
        (line, place), at = start.axial, self._at.get
        return tuple(
            tuple([at((line + a, place + b)) for a, b in cells])
            for cells in crossings(end.axial[0] - line, end.axial[1] - place)
        )

    def clear(self, start: Hex, end: Hex, obstacles: HexSet) -> bool:
        """Whether nothing in `obstacles` blocks the line between two hexes."""
        offset = (end.axial[0] - start.axial[0], end.axial[1] - start.axial[1])
        low, touched, alone, paired, gap = self._masks.get(offset) or self._compile(offset)
        shift = start + low
        # The first hex off the map has a bit of its own, but those beyond it may not.
        if shift < 0 or self._board.all.bits >> shift & touched != touched:
            return self.obstruction(start, end, obstacles) is None
        near = obstacles.bits >> shift
        return not (near & alone or near & paired & near >> gap)

    def obstruction(self, start: Hex, end: Hex, obstacles: HexSet) -> tuple[Hex | None, ...] | None:
        """The first entry of `between` that blocks the line, or `None` if it is clear."""
        blocks = any if self.hexside == "either" else all
        for hexes in self.between(start, end):
            if blocks(self.off_map_obstructs if h is None else h in obstacles for h in hexes):
                return hexes
        return None

    def visible(self, start: Hex, hexes: HexSet, obstacles: HexSet) -> HexSet:
        """Those of `hexes` to which the line from `start` is clear."""
        return self._board.set([hex for hex in hexes if self.clear(start, hex, obstacles)])

    def straight(self, start: Hex, through: Hex) -> tuple[Hex, ...]:
        """The row of hexes that leads from `start`, which is left out, through `through`.

        It ends at the map's edge, and is empty if the two hexes are not in one row.
        """
        (line, place), distance = start.axial, start.distance(through)
        offset = (through.axial[0] - line, through.axial[1] - place)
        hexes: list[Hex] = []
        for a, b in DIRECTIONS:
            if distance and (a * distance, b * distance) == offset:
                while hex := self._at.get((line := line + a, place := place + b)):
                    hexes.append(hex)
        return tuple(hexes)

    def _compile(self, offset: Offset) -> tuple[int, int, int, int, int]:
        """A line as masks that start `low` bits from its first hex. A pair is `gap` bits apart."""
        stride = self._board.stride
        entries = [sorted(a * stride + b for a, b in cells) for cells in crossings(*offset)]
        low = min((bits[0] for bits in entries), default=0)
        touched = alone = paired = gap = 0
        for bits in entries:
            mask = 1 << bits[0] - low | 1 << bits[-1] - low
            touched |= mask
            if len(bits) == 1 or self.hexside == "either":
                alone |= mask
            else:
                paired, gap = paired | 1 << bits[0] - low, bits[1] - bits[0]
        masks = self._masks[offset] = (low, touched, alone, paired, gap)
        return masks

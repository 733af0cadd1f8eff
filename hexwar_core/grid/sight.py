"""Line of sight from centre to centre, in whole numbers: no tie is broken by a nudge."""

from __future__ import annotations

from functools import cache, cached_property, lru_cache
from typing import Literal, TypeAlias

from hexwar_core.errors import HexwarError, unknown
from hexwar_core.grid.board import DIRECTIONS, Board, Hex, HexSet

Offset: TypeAlias = tuple[int, int]

_POLICIES = ("either", "both")
_CORNERS = ((1, 1), (2, -1), (1, -2), (-1, -1), (-2, 1), (-1, 2))
"""A hex's corners, in thirds of a step from its centre. They are also the six diagonals."""
_HEXES_PER_SHADOW = 12
"""Casting one obstacle's shadow costs about as much as tracing this many lines."""
_CACHED_SHADOW_BITS = 2**26


@cache
def crossings(lines: int, places: int) -> tuple[tuple[Offset, ...], ...]:
    """What lies between the hex at (0, 0) and the one at this axial offset, nearest first.

    Each entry is one hex that the line passes through, or the two on either side of a hexside that
    it runs along. A hex that it touches only at a corner is not crossed.
    """
    if abs(places) > abs(lines):
        mirrored = crossings(places, lines)
        return tuple(tuple(sorted((b, a) for a, b in cells)) for cells in mirrored)
    # How far to one side of the line each corner of a hex is, beyond that hex's centre.
    widths = [lines * b - places * a for a, b in _CORNERS]
    widest = max(widths)
    limit = widest if widths.count(widest) > 1 else widest - 1
    along_line, along_place = 2 * lines + places, lines + 2 * places
    end = along_line * lines + along_place * places
    found: dict[int, list[Offset]] = {}
    for line in range(min(0, lines), max(0, lines) + 1) if lines else ():
        middle = line * places // lines
        for place in range(middle - 1, middle + 3):
            along = along_line * line + along_place * place
            if 3 * abs(lines * place - places * line) <= limit and 0 < along < end:
                found.setdefault(along, []).append((line, place))
    return tuple(tuple(found[along]) for along in sorted(found))


@cache
def _silhouette(lines: int, places: int) -> tuple[Offset, Offset]:
    """The two outermost corners of the hex at this offset, as seen from (0, 0), in thirds."""
    first = last = (3 * lines, 3 * places)
    for a, b in [(3 * lines + a, 3 * places + b) for a, b in _CORNERS]:
        if first[0] * b < first[1] * a:
            first = (a, b)
        if last[0] * b > last[1] * a:
            last = (a, b)
    return first, last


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
        # A shadow is drawn on a frame that holds every offset, so it serves from any hex.
        lines, places = zip(*self._at, strict=True)
        self._radii = max(lines) - min(lines), max(places) - min(places)
        frame = (2 * self._radii[0] + 1) * (2 * self._radii[1] + 1)
        self._wedges = lru_cache(_CACHED_SHADOW_BITS // frame)(self._wedge)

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
        board = self._board
        if self._casts_shadows and len(hexes) > _HEXES_PER_SHADOW * len(obstacles):
            return board.from_bits(hexes.bits & ~self._shadows(start, obstacles))
        return board.set([hex for hex in hexes if self.clear(start, hex, obstacles)])

    @cached_property
    def _lines(self) -> list[tuple[int, int, int]]:
        """Each line of hexes, with its first and last place."""
        places: dict[int, list[int]] = {}
        for line, place in self._at:
            places.setdefault(line, []).append(place)
        return [(line, min(each), max(each)) for line, each in sorted(places.items())]

    @cached_property
    def _casts_shadows(self) -> bool:
        """Not if the edge obstructs, nor if a line has a gap: another hex may own that bit."""
        whole = sum(high - low + 1 for _, low, high in self._lines) == len(self._at)
        return whole and not self.off_map_obstructs

    def _shadows(self, start: Hex, obstacles: HexSet) -> int:
        """All that obstacles hide: each, the wedge between its outermost corners, from it on."""
        (x, y), (lines, places), cast = start.axial, self._radii, 0
        for hex in obstacles:
            if hex != start:
                cast |= self._wedges(hex.axial[0] - x, hex.axial[1] - y)
        stride, width = self._board.stride, 2 * places + 1
        hidden = self._behind_hexsides(start, obstacles)
        for line, low, high in self._lines:
            rest = cast >> (line - x + lines) * width + low - y + places
            if part := rest & (2 << high - low) - 1:
                hidden |= part << start + (line - x) * stride + low - y
        return hidden

    def _wedge(self, x: int, y: int) -> int:
        """The shadow of an obstacle at this offset, on the frame."""
        (ax, ay), (bx, by) = _silhouette(x, y)
        (lines, places), bits = self._radii, 0
        across, along = 2 * x + y, x + 2 * y
        beyond = across * x + along * y
        for line in range(x if x > 0 else -lines, (x if x < 0 else lines) + 1):
            low, high = -places, places
            # The wedge's two sides and the obstacle each require that slope * place > bound.
            limits = (ax, ay * line), (-bx, -by * line), (along, beyond - across * line)
            for slope, bound in limits:
                if slope > 0:
                    low = max(low, bound // slope + 1)
                elif slope < 0:
                    high = min(high, (bound + 1) // slope)
                elif bound >= 0:
                    high = low - 1
            if low <= high:
                bits |= (2 << high - low) - 1 << (line + lines) * (2 * places + 1) + low + places
        return bits

    def _behind_hexsides(self, start: Hex, obstacles: HexSet) -> int:
        """What is hidden along the diagonals, where lines run between pairs of hexes."""
        blocking, hidden = {hex.axial for hex in obstacles}, 0
        enough = 1 if self.hexside == "either" else 2
        first, last = self._lines[0][0], self._lines[-1][0]
        for a, b in _CORNERS:
            (line, place), blocked = start.axial, False
            (((c, d), (e, f)),) = crossings(a, b)
            while first <= line + a <= last:
                count = ((line + c, place + d) in blocking) + ((line + e, place + f) in blocking)
                blocked, line, place = blocked or count >= enough, line + a, place + b
                if blocked and (hex := self._at.get((line, place))):
                    hidden |= 1 << hex
        return hidden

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

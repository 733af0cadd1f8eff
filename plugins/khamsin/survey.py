"""The table's geometry, worked out as it is asked for and then remembered."""

from collections.abc import Mapping
from functools import cache

from hexwar_core.api import Board, Compass, Hex, HexSet, Sight

from .charts import WADI, Terrain

_LONG = 15


class Survey:
    """Rows of hexes, circles and lines of sight on one board.

    Attributes:
        circle: The hexes within a radius of a hex.
        rows: The six straight rows that lead from a hex to the table's edge.
        star: Those rows as a set.
    """

    def __init__(self, board: Board, terrain: Mapping[str, Terrain]) -> None:
        self.compass, self._board, self._sight = Compass(board), board, Sight(board, hexside="both")
        self._obstacles = board.set(hex for hex in board.all if terrain[hex.terrain].blocks_sight)
        self._blocks = [(hex, hex.axial) for hex in self._obstacles]
        self._banks = board.all - board.terrain(WADI)
        self._traced: dict[Hex, tuple[int, int]] = {}
        self.circle = cache(board.within)
        self.rows = cache(self._rows)
        self.star = cache(self._star)

    def _rows(self, start: Hex) -> tuple[tuple[Hex, ...], ...]:
        firsts = (self.compass.ahead(start, direction) for direction in range(6))
        return tuple(self._sight.straight(start, hex) if hex else () for hex in firsts)

    def _star(self, start: Hex) -> HexSet:
        return self._board.set(hex for row in self.rows(start) for hex in row)

    def _is_clear(self, start: Hex, end: Hex) -> bool:
        if start.distance(end) <= 1:
            return True
        sunk = (start.terrain == WADI) + (end.terrain == WADI)
        if sunk:
            return sunk == 2 and self._sight.clear(start, end, self._banks)
        if start.distance(end) > _LONG and not self._passes_an_obstacle(start, end):
            return True
        return self._sight.clear(start, end, self._obstacles)

    def _passes_an_obstacle(self, start: Hex, end: Hex) -> bool:
        """Spares tracing most long lines: a hex's corners are 2/3 of a step from its centre."""
        (x, y), length = start.axial, start.distance(end)
        dx, dy = end.axial[0] - x, end.axial[1] - y
        return any(
            3 * abs(dx * (oy - y) - dy * (ox - x)) <= 2 * length
            and start.distance(hex) + hex.distance(end) <= length + 1
            for hex, (ox, oy) in self._blocks
        )

    def in_line(self, start: Hex, hexes: HexSet) -> HexSet:
        """Those of `hexes` that terrain does not hide from `start`."""
        traced, clear = self._traced.get(start, (0, 0))
        if new := hexes.bits & ~traced:
            for hex in self._board.from_bits(new):
                clear |= self._is_clear(start, hex) << hex
            self._traced[start] = (traced | new, clear)
        return self._board.from_bits(hexes.bits & clear)

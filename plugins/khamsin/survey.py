"""The table's geometry, worked out as it is asked for and then remembered."""

from collections.abc import Mapping
from functools import cache

from hexwar_core.api import Board, Compass, Hex, HexSet, Sight
from khamsin.charts import WADI, Terrain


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
        self.wadi = board.terrain(WADI)
        self._banks = board.all - self.wadi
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
        return sunk != 1 and self._sight.clear(start, end, self._banks if sunk else self._obstacles)

    def in_line(self, start: Hex, hexes: HexSet) -> HexSet:
        """Those of `hexes` that terrain does not hide from `start`."""
        traced, clear = self._traced.get(start, (0, 0))
        if new := hexes.bits & ~traced:
            for hex in self._board.from_bits(new):
                clear |= self._is_clear(start, hex) << hex
            self._traced[start] = (traced | new, clear)
        return self._board.from_bits(hexes.bits & clear)

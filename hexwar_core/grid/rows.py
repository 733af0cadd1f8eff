"""The straight rows that lead from a hex, and how far some points take a unit along them."""

from collections.abc import Sequence
from functools import cache, lru_cache

from hexwar_core.grid.board import Board, Hex, HexSet
from hexwar_core.grid.facing import Compass
from hexwar_core.grid.mobility import Mobility, Points


def _easy_going(mobility: Mobility) -> tuple[Points, int]:
    """The least that a step costs, and the bits of the hexes that cost that from every side."""
    board = mobility.board
    costs = {hex: {mobility.cost(each, hex) for each in hex.neighbours} for hex in board.all}
    least = min((cost for each in costs.values() for cost in each if cost), default=1)
    return least, board.set(hex for hex in costs if costs[hex] == {least}).bits


class Rows:
    """The six rows from each hex of a board, numbered as its `Compass` numbers the directions.

    Attributes:
        of: A hex's rows. Each leaves that hex out, and ends at the map's edge.
        star: All six as one set.
    """

    def __init__(self, board: Board) -> None:
        self._board, self._compass = board, Compass(board)
        self._circle, self._easy_going = cache(board.within), lru_cache(16)(_easy_going)
        self.of = cache(lambda start: tuple(self._row(start, way) for way in range(6)))
        self._rays = cache(lambda start: [board.set(row).bits for row in self.of(start)])
        self.star = cache(lambda start: board.from_bits(sum(self._rays(start))))

    def _row(self, start: Hex, direction: int) -> tuple[Hex, ...]:
        hexes = [start]
        while hex := self._compass.ahead(hexes[-1], direction):
            hexes.append(hex)
        return tuple(hexes[1:])

    def reach(
        self,
        mobility: Mobility,
        start: Hex,
        points: Sequence[Points],
        through: HexSet,
        *,
        tolled: HexSet | None = None,
        toll: Points = 0,
    ) -> HexSet:
        """Where a unit that keeps to one row can get to, given the points for each row.

        The other arguments are as for `Mobility.reach`.
        """
        (rate, easy), dear, bits = self._easy_going(mobility), tolled.bits if tolled else 0, 0
        easy &= ~dear
        for row, ray, left in zip(self.of(start), self._rays(start), points, strict=True):
            if left <= 0:
                continue
            # Most rows are open, and the same all the way, so they need not be walked.
            stretch = ray & self._circle(start, left // rate).bits
            if stretch & easy & through.bits == stretch and toll >= 0:
                bits |= stretch
                continue
            origin = start
            for hex in row:
                bit = 1 << hex
                cost = rate if easy & bit else mobility.cost(origin, hex)
                if cost is None or not through.bits & bit:
                    break
                left -= cost + toll if dear & bit else cost
                if left < 0:
                    break
                origin, bits = hex, bits | bit
        return self._board.from_bits(bits)

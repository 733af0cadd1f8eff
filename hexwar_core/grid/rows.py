"""The straight rows that lead from a hex, and how far some points take a unit along them."""

from collections.abc import Sequence
from functools import cache
from itertools import takewhile

from hexwar_core.grid.board import Board, Hex, HexSet
from hexwar_core.grid.facing import Compass
from hexwar_core.grid.mobility import Mobility, Points


class Rows:
    """The six rows from each hex of a board, numbered as its `Compass` numbers the directions.

    Attributes:
        of: A hex's rows. Each leaves that hex out, and ends at the map's edge.
        star: All six as one set.
    """

    def __init__(self, board: Board) -> None:
        self._board, self._shifts = board, Compass(board)._shifts
        self._runs = cache(lambda gap, count: sum(1 << gap * number for number in range(count)))
        self.of = cache(lambda start: tuple(self._row(start, shift) for shift in self._shifts))
        self.star = cache(
            lambda start: board.from_bits(sum(self._first(row, len(row)) for row in self.of(start)))
        )

    def _row(self, start: Hex, shift: int) -> tuple[Hex, ...]:
        return tuple(takewhile(bool, self._board._table[start::shift]))[1:]

    def _first(self, row: Sequence[Hex], count: int) -> int:
        """The bits of the first hexes of a row."""
        if count > len(row):
            count = len(row)
        if count < 2:
            return count and 1 << row[0]
        gap = row[1] - row[0]
        return self._runs(abs(gap), count) << row[0 if gap > 0 else count - 1]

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
        (rate, easy), dear, bits = mobility._easy_going, tolled.bits if toll and tolled else 0, 0
        easy &= through.bits ^ (through.bits & dear)
        for row, shift, left in zip(self.of(start), self._shifts, points, strict=True):
            if left <= 0:
                continue
            # Most hexes are open and cost the least, so only the others are priced one by one.
            stretch = self._first(row, left // rate if toll >= 0 else len(row))
            if not (others := stretch ^ (stretch & easy)) and toll >= 0:
                bits |= stretch
                continue
            while others:
                bit = (others & -others if shift > 0 else others).bit_length() - 1
                before, others = (bit - start) // shift - 1, others ^ 1 << bit
                cost = mobility.cost(row[before - 1] if before else start, row[before])
                price = None if cost is None else cost + toll * (dear >> bit & 1)
                if (
                    price is None
                    or not through.bits >> bit & 1
                    or max(price, 0) > left - before * rate
                ):
                    left = min(left, before * rate)
                    break
                left -= price - rate
            bits |= self._first(row, left // rate)
        return self._board.from_bits(bits)

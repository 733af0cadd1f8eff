"""Directions, arcs and sextants, in whole numbers: a hex on an arc's edge is exactly on it."""

from functools import cache
from math import atan2, degrees

from hexwar_core.errors import HexwarError, unknown
from hexwar_core.grid.board import DIRECTIONS, Board, Hex

NAMES = {
    "flat": ("N", "NE", "SE", "S", "SW", "NW"),
    "pointy": ("NE", "E", "SE", "SW", "W", "NW"),
}
_NOTCHES, _NOTCH = 24, 15


@cache
def _notch(lines: int, places: int) -> int:
    """A bearing from the first of `DIRECTIONS`, from 0 to 23.

    An even one is exactly that many times 15 degrees. An odd one is anywhere between those two.
    """
    for sixth, (a, b) in enumerate(DIRECTIONS):
        c, d = DIRECTIONS[(sixth + 1) % 6]
        first, second = c * places - d * lines, b * lines - a * places
        if first > 0 and second >= 0:
            return 4 * sixth + (second > 0) + (second >= first) + (second > first)
    raise HexwarError("A hex has no bearing from itself.")


class Compass:
    """The six directions of one board, numbered from 0 clockwise from the top of the page.

    Attributes:
        names: `N`, `NE`, `SE`, `S`, `SW`, `NW` for flat-topped hexes; `NE`, `E`, `SE`, `SW`, `W`,
            `NW` for pointy-topped ones.
    """

    def __init__(self, board: Board) -> None:
        self.names = NAMES[board.layout.orientation]
        points = [board.layout.point(*offset) for offset in DIRECTIONS]
        angles = [round(degrees(atan2(x, -y))) % 360 for x, y in points]
        order = sorted(range(6), key=angles.__getitem__)
        self._angles = [angles[number] for number in order]
        self._zero, self._sense = 4 * order[0], 1 if order[1] == (order[0] + 1) % 6 else -1
        self._table, self._shifts = board._table, [board.shifts[number] for number in order]

    def direction(self, name: str) -> int:
        """The direction with this name."""
        if name.upper() not in self.names:
            raise HexwarError(unknown("direction", name, self.names))
        return self.names.index(name.upper())

    def angle(self, direction: int) -> int:
        """A direction in degrees, clockwise from the top of the page."""
        return self._angles[direction]

    @staticmethod
    def turn(start: int, end: int) -> int:
        """The fewest hexsides, from 0 to 3, by which one direction turns into another."""
        return min((end - start) % 6, (start - end) % 6)

    def ahead(self, hex: Hex, direction: int) -> Hex | None:
        """The next hex in a direction, or `None` at the map's edge."""
        bit = hex + self._shifts[direction]
        return self._table[bit] if 0 <= bit < len(self._table) else None

    def _bearing(self, origin: Hex, hex: Hex) -> int:
        (line, place), (to_line, to_place) = origin.axial, hex.axial
        return (_notch(to_line - line, to_place - place) - self._zero) * self._sense % _NOTCHES

    def sextant(self, origin: Hex, hex: Hex) -> int:
        """The direction whose 60-degree wedge holds another hex; between two, the clockwise one."""
        return (self._bearing(origin, hex) + 2) // 4 % 6

    def in_arc(self, origin: Hex, direction: int, hex: Hex, spread: int) -> bool:
        """Whether another hex lies within `spread` degrees of a direction, the edge included.

        `spread` is a multiple of 30: 30 for a sextant, 60 for the usual front, 90 for a half.
        """
        if spread % (2 * _NOTCH):
            raise HexwarError(f"An arc spreads by a multiple of 30 degrees, not by {spread}.")
        off = (self._bearing(origin, hex) - 4 * direction) % _NOTCHES
        return min(off, _NOTCHES - off) * _NOTCH <= spread

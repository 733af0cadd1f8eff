"""The table's geometry, worked out as it is asked for and then cached."""

from functools import cache

from hexwar_core.api import Board, Compass, Hex, HexSet, Sight

from .charts import WADI


class Survey:
    """Circles, bearings and lines of sight on one board.

    Attributes:
        circle: The hexes within a radius of a hex.
        bearing: The direction of a step from one hex to the next.
        panorama: The hexes that wadis and some obstacles do not hide from a hex.
    """

    def __init__(self, board: Board, compass: Compass) -> None:
        self._board, self._sight = board, Sight(board, hexside="both")
        self.circle, self.bearing = cache(board.within), cache(compass.sextant)
        self.panorama = cache(self._panorama)

    def _panorama(self, start: Hex, obstacles: HexSet) -> HexSet:
        wadis = self._board.terrain(WADI)
        banks = self._board.all - wadis
        hexes, obstacles = (banks, obstacles) if start in banks else (wadis, banks)
        return self._sight.visible(start, hexes, obstacles) | self.circle(start, 1)

"""Which way units face. It is held in markers, so views, records and maps all show it."""

from collections.abc import Sequence
from typing import Any

from hexwar_core.engine.pieces import Marker, Unit
from hexwar_core.engine.play import Play

PREFIX = "facing-"


class Facing:
    """The hexside that each unit faces, as a direction of a `Compass`.

    A game declares one at the top level of a module. Its markers are then named like `facing-NE`,
    which is how a staged position gives a facing.
    """

    def __init__(self, names: Sequence[str]) -> None:
        """`names` are those of the board's `Compass`."""
        self.markers = tuple(Marker(PREFIX + name) for name in names)

    def of(self, game: Play[Any], unit: Unit) -> int:
        """The direction that a unit faces; 0 if it has never been turned."""
        marks, bit = game._position.marks, 1 << unit.index
        for direction, marker in enumerate(self.markers):
            if marks.get(marker.key, 0) & bit:
                return direction
        return 0

    def turn(self, game: Play[Any], unit: Unit, direction: int | None) -> None:
        """Face a unit in a direction or, with `None`, in none."""
        game.mark(unit, self.markers[self.of(game, unit)], False)
        if direction is not None:
            game.mark(unit, self.markers[direction])

"""Who holds the hexes that matter."""

from collections.abc import Iterable
from typing import Any

from hexwar_core.engine.events import EventType
from hexwar_core.engine.pieces import HexMarker
from hexwar_core.engine.play import Play
from hexwar_core.grid.board import Hex, HexSet

CAPTURED = EventType("captured", "{hex} passes to the {side:title} side", 2)

HELD = HexMarker("held")
"""`HELD.of(side)` is on each hex that the side holds. Maps show it as a flag."""


def held_by(game: Play[Any], side: str) -> HexSet:
    """The hexes that a side holds."""
    return game.marked(HELD.of(side))


def give(game: Play[Any], side: str, hexes: Iterable[Hex]) -> None:
    """Make a side the holder of hexes, with no event."""
    given = game.board.set(hexes)
    for other in game.sides:
        game.mark(given, HELD.of(other), other == side)


def capture(game: Play[Any], side: str, hexes: HexSet, rule: str) -> None:
    """Have a side take hexes, and tell of each that it did not hold."""
    for hex in hexes - held_by(game, side):
        give(game, side, [hex])
        game.emit(CAPTURED, rule, side=side, hex=hex)

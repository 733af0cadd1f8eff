"""Zones of control."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from hexwar_core.engine.pieces import UnitSet
from hexwar_core.engine.play import Play
from hexwar_core.grid.board import HexSet
from hexwar_core.grid.mobility import Mobility, Points

ZoneKind: TypeAlias = Literal["none", "fluid", "rigid", "locking"]


@dataclass(frozen=True)
class ZonesOfControl:
    """The hexes around units that hinder the enemy.

    A `fluid` zone costs extra to enter, a `rigid` one stops a unit that enters, and a `locking`
    one also holds a unit that starts in it.

    Attributes:
        exerted_by: The units that have a zone now.
        kind: Which kind the zones are.
        cost: The extra cost of a fluid zone.
        across: A zone reaches only where this mobility could step.
        rule: The rule to cite.
    """

    exerted_by: Callable[[Any], UnitSet[Any]]
    kind: Callable[[Any], ZoneKind]
    cost: Callable[[Any], Points]
    across: Callable[[Any], Mobility]
    rule: str

    def against(self, game: Play[Any], side: str) -> HexSet:
        """The hexes in a zone of `side`'s enemies."""
        if self.kind(game) == "none":
            return game.board.none
        return self.across(game).beside(game.hexes_of(self.exerted_by(game) - game.friends(side)))

    def unopposed(self, game: Play[Any], side: str) -> HexSet:
        """Those of them that no friendly unit negates by standing there."""
        return self.against(game, side) - game.friendly_hexes(side)

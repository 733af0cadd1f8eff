"""Where a staged unit may stand, and which hexes it takes."""

from collections.abc import Iterable

from hexwar_core.api import Hex, StagingRules, stock

from .components import Game
from .counters import ABOARD, BRITISH, Piece
from .victory import TAKEN, occupy


def _may_stand(game: Game, unit: Piece, hex: Hex) -> bool:
    return game.has(unit, ABOARD) or hex in stock.mobility(game, unit).passable


def _give(game: Game, side: str, hexes: Iterable[Hex]) -> None:
    """Both sides know of it."""
    given = game.board.set(hexes)
    for marker in (TAKEN, *map(TAKEN.of, game.sides)):
        game.mark(given, marker, side == BRITISH)


STAGING = StagingRules(may_stand=_may_stand, occupy=occupy, give=_give)

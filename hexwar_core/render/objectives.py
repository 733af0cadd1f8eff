"""Which hexes are drawn as objectives."""

from hexwar_core.engine.ruleset import Ruleset
from hexwar_core.grid.board import HexSet
from hexwar_core.render.painter import OBJECTIVES


def objectives(game: Ruleset, scenario: str) -> HexSet:
    """The board's region of that name, less the hexes that count only in other scenarios."""
    if own := game.scenario(scenario).victory_hexes:
        return game.board.set(own)
    marked = game.board.regions.get(OBJECTIVES, game.board.none)
    return marked and marked - game._other_objectives(scenario)

"""Where a staged unit may stand, and which hexes it takes."""

from hexwar_core.api import Hex, StagingRules, give

from .components import Game, opening
from .counters import Counter, is_line
from .setup import could_be_in


def _may_stand(game: Game, unit: Counter, hex: Hex) -> bool:
    return hex in opening(game).hexes and could_be_in(game, unit, hex)


def _occupy(game: Game, unit: Counter) -> None:
    """National Will stays as the scenario sets it."""
    if is_line(unit) and game.hex(unit) in game.charts.map.towns:
        give(game, unit.side, [game.hex(unit)])


STAGING = StagingRules(may_stand=_may_stand, occupy=_occupy)

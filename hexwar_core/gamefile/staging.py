"""Where a staged unit may stand, and which hexes it takes."""

from hexwar_core.gamefile.components import Counter, Game
from hexwar_core.gamefile.ground import take_hexes
from hexwar_core.grid.board import Hex
from hexwar_core.plugin.staging import StagingRules


def _may_stand(game: Game, unit: Counter, hex: Hex) -> bool:
    return hex in game.charts.mobility[unit.type, ()].passable


def _occupy(game: Game, unit: Counter) -> None:
    take_hexes(game, [unit], [game.hex(unit)])


STAGING = StagingRules(may_stand=_may_stand, occupy=_occupy)

"""Where a staged unit may stand, and which hexes it takes."""

from hexwar_core.api import StagingRules, stock

STAGING = StagingRules(
    may_stand=lambda game, unit, hex: hex in game.charts.mobility.passable,
    occupy=lambda game, unit: stock.take_hexes(game, [unit], [game.hex(unit)]),
)

"""Where a staged unit may stand, and which hexes it takes."""

from hexwar_core.api import StagingRules

from .ground import take_hexes

STAGING = StagingRules(
    may_stand=lambda game, unit, hex: hex in game.charts.mobility.passable,
    occupy=lambda game, unit: take_hexes(game, [unit], [game.hex(unit)]),
)

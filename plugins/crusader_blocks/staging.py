"""Where a staged piece may stand."""

from hexwar_core.api import StagingRules

STAGING = StagingRules(may_stand=lambda game, piece, hex: hex in game.charts.mobility.passable)

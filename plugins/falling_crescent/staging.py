"""Where a staged unit may stand, and which hexes it takes."""

from hexwar_core.api import Hex, StagingRules

from .components import Game
from .counters import Counter, is_air, is_arab, is_leader, is_ship
from .places import prizes, take


def _may_stand(game: Game, unit: Counter, hex: Hex) -> bool:
    if is_ship(unit):
        return hex in game.charts.land.sailing.passable
    return is_air(unit) or hex in game.charts.land.dry


def _occupy(game: Game, unit: Counter) -> None:
    """An Arab unit takes a hex only if its player claims it, which `holders` can state."""
    if not (is_ship(unit) or is_air(unit) or is_arab(unit)):
        hexes = game.board.set([game.hex(unit)]) & prizes(game, unit)
        take(game, unit.army, hexes, airfields=not is_leader(unit))


STAGING = StagingRules(may_stand=_may_stand, occupy=_occupy)

"""What units have plotted, and the 25-pounders' rounds and registrations."""

from hexwar_core.api import Hex, UnitSet, Var, Verb

from .components import Game
from .counters import DIRECTIONS, Piece

WATCH = Verb("watch", DIRECTIONS)
REGISTER = Verb("register", "hex")
BOMBARD = Verb("bombard", "hex")

WATCHES: Var[tuple[tuple[Piece, str], ...]] = Var("watches", (), until="turn", secret=True)
"""A side's plots of opportunity fire: each unit and its sextant."""
MISSIONS: Var[tuple[tuple[Piece, str, Hex], ...]] = Var("missions", (), until="turn", secret=True)
"""A side's artillery plots: each gun, the name of its verb, and the hex."""
REGISTERED: Var[Hex | None] = Var("registered", None, secret=True)
ROUNDS = Var("rounds", 0, secret=True)


def plotters(game: Game, side: str) -> UnitSet[Piece]:
    watching = [unit for unit, _ in game[WATCHES.of(side)]]
    return game.group(watching + [gun for gun, _, _ in game[MISSIONS.of(side)]])


def cancel_plot(game: Game, unit: Piece) -> None:
    watches, missions = WATCHES.of(unit.side), MISSIONS.of(unit.side)
    if unit in dict(game[watches]):
        game[watches] = tuple([plot for plot in game[watches] if plot[0] is not unit])
    if plots := game[missions]:
        game[missions] = tuple([plot for plot in plots if plot[0] is not unit])

"""What lasts for one player turn: who is ordered, under which card, and what each has done."""

from hexwar_core.api import Hex, Marker, UnitSet, Var

from .charts import Manoeuvre
from .components import Game
from .pieces import Piece

ORDERED = Marker("ordered", "turn")
MANOEUVRING = Marker("manoeuvring", "turn")
"""The card's or the army action's own effect applies to this unit."""
MOVED = Marker("moved", "turn")
SPENT = Marker("spent", "turn")
"""It has fought, or has moved too far to."""

EFFECT = Var("effect", "", "turn")
ARMY_ACTION = Var("army_action", False, "turn")
RESTRICTED = Var("restricted", False, "turn")
ATTACKERS: Var[tuple[Piece, ...]] = Var("attackers", (), "turn")
"""The units that have begun a melee."""
QUARRIES: Var[tuple[tuple[Piece, Piece, Hex], ...]] = Var("quarries", (), "turn")
"""Under Fire and Close: each unit that fired, with its target and where that stood."""

PLAIN = Manoeuvre()


def manoeuvre(game: Game, unit: Piece) -> Manoeuvre:
    if game.has(unit, MANOEUVRING):
        return game.charts.manoeuvres.get(game[EFFECT], PLAIN)
    return PLAIN


def ordered(game: Game) -> UnitSet[Piece]:
    return game.marked(ORDERED) & game.units(game.side)


def clear_orders(game: Game) -> None:
    """The core drops these after a whole game turn, which holds a turn for each player."""
    for marker in (ORDERED, MANOEUVRING, MOVED, SPENT):
        game.mark(game.counters, marker, on=False)
    game[EFFECT], game[ATTACKERS], game[QUARRIES] = "", (), ()
    game[ARMY_ACTION] = game[RESTRICTED] = False

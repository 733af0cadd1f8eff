"""Until first contact, the Germans drive in convoy."""

from hexwar_core.api import HexSet, Marker, rule, stock

from .components import Game
from .counters import Piece
from .legs import can_move
from .plots import plotters
from .storm import clock

FINISHED = Marker("finished", until="phase", secret=True)


@rule(
    "B13",
    "Until first contact, each German vehicle ends its move within 2 of another of its group",
    ruling=(
        "The first of a group to move leads. The rest must close to within 2 of one that has "
        "moved, or get as near as they can."
    ),
)
def stations(game: Game, unit: Piece) -> HexSet | None:
    """The hexes of those that a unit must follow; `None` if it is free."""
    if not unit.convoy or clock(game):
        return None
    ahead = [u for u in game.marked(FINISHED.of(unit.side)) if u.convoy == unit.convoy]
    return game.board.set(map(game.hex, ahead)) or None


def is_straggling(game: Game, unit: Piece) -> bool:
    ahead, gap = stations(game, unit), game.charts.numbers.convoy_gap
    return ahead is not None and game.hex(unit) not in game.board.within(ahead, gap)


def following(game: Game, unit: Piece, hexes: HexSet) -> HexSet:
    """Those of `hexes` that are in station, or nearer to it than the unit is."""
    if not (ahead := stations(game, unit)):
        return hexes
    gap = min(map(game.hex(unit).distance, ahead))
    allowed = game.board.within(ahead, max(game.charts.numbers.convoy_gap, gap - 1))
    return hexes.only(allowed, "B13", "does not keep up with the convoy")


def has_stragglers(game: Game) -> bool:
    """Whether a unit that may still drive must close up."""
    units = () if clock(game) else stock.movers(game) - plotters(game, game.side)
    return any(is_straggling(game, unit) and can_move(game, unit) for unit in units)

"""Until first contact, the Germans drive in convoy."""

from hexwar_core.api import HexSet, Marker, UnitSet, rule

from .components import Game
from .counters import Piece
from .ground import able_to_move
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


def is_in_station(game: Game, unit: Piece, ahead: HexSet) -> bool:
    return game.hex(unit) in game.board.within(ahead, game.charts.numbers.convoy_gap)


def following(game: Game, unit: Piece, ahead: HexSet, hexes: HexSet) -> HexSet:
    """Those of `hexes` that are in station, or nearer to it than the unit is."""
    gap = min(map(game.hex(unit).distance, ahead))
    allowed = game.board.within(ahead, max(game.charts.numbers.convoy_gap, gap - 1))
    return hexes.only(allowed, "B13", "does not keep up with the convoy")


def has_stragglers(game: Game, side: str) -> bool:
    if clock(game):
        return False
    waiting: UnitSet[Piece] = game.units(side) - game.marked(FINISHED.of(side))
    return any(
        (ahead := stations(game, unit)) and not is_in_station(game, unit, ahead)
        for unit in able_to_move(game, waiting, side) - plotters(game, side)
    )

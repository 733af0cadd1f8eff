"""Where a unit may be: terrain, known enemies and stacking."""

from collections.abc import Sequence

from hexwar_core.api import Hex, HexSet, Mobility, Part, override, rule, stock

from .components import Game
from .counters import ABOARD, FOOT, Piece
from .sightings import on_table


@override(stock.stacking_limit)
@rule(
    "K2",
    "Convoys may drive two abreast",
    provenance="rulebook",
    ruling="A hex never holds more than two friendly units, passengers aside, even in passing.",
)
def stacking_limit(game: Game) -> int:
    return game.charts.numbers.stacking_limit + stock.stacking_delta(game)


STACKING = Part(
    "stacking",
    stacking_limit,
    not_lent="it counts single vehicles and squads, not formations",
    not_borrowed="its units are single vehicles and squads, not formations",
)


@override(stock.takes_room)
def takes_room(game: Game, unit: Piece) -> bool:
    return not game.has(unit, ABOARD)


@override(stock.has_room)
def has_room(game: Game, units: Sequence[Piece], hex: Hex) -> bool:
    """A passenger that is getting off needs room like any other unit."""
    load = 0
    for unit in {*units, *game.stack(hex)}:
        if stock.takes_room(game, unit) or (unit in units and game.has(unit, ABOARD)):
            load += stock.stack_size(game, unit)
    return load <= stock.limit_for(game, units[0])


@override(stock.mobility)
def mobility(game: Game, unit: Piece) -> Mobility:
    """A gun may be wherever its crew can walk."""
    return game.charts.mobility[unit.drive or FOOT]


@override(stock.entry)
def entry(game: Game, unit: Piece) -> HexSet:
    """The hexes that a unit may be ordered into, as far as its side knows."""
    hexes = game.board.all.only(stock.mobility(game, unit).passable, "B2", "is prohibited terrain")
    return hexes.unless(game.hexes_of(on_table(game, unit.side)), "B2", "holds an enemy unit")


def open_hexes(game: Game, unit: Piece, hexes: HexSet) -> HexSet:
    """Those of `hexes` that a unit may enter, and that have room for it."""
    hexes &= stock.entry(game, unit)
    return stock.with_room(game, [unit], hexes) if hexes & game.occupied(unit.side) else hexes

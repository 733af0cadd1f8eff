"""What a host says about its map: where a unit may be and step, and what happens as it goes."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from hexwar_core.engine.events import MOVED, EventType
from hexwar_core.engine.rules import rule
from hexwar_core.grid.board import Board, Hex, HexSet
from hexwar_core.grid.mobility import Costs, Mobility
from hexwar_core.rules.control import capture, held_by
from hexwar_core.rules.parts import Game, cite

Path = tuple[Hex, ...]


@lru_cache(4)
def _plain(board: Board) -> Mobility:
    return Mobility(board, Costs(dict.fromkeys(board.terrains, 1)))


@rule("terrain", "A unit pays its type's cost for each hex and hexside, or the route's rate")
def mobility(game: Game, unit: Any) -> Mobility:
    """How a unit crosses the map now. With no terrain chart, each hex costs a point."""
    return _plain(game.board)


@rule("terrain.entry", "No unit enters prohibited terrain, or a hex that holds an enemy")
def entry(game: Game, unit: Any) -> HexSet:
    """The hexes that a unit may move, retreat, advance or be placed into, stacking aside."""
    cited = cite(game, mobility)
    hexes = game.board.all.only(mobility(game, unit).passable, cited, "is prohibited terrain")
    return hexes.unless(game.enemy_hexes(unit.side), cited, "holds an enemy unit")


@rule("terrain.steps", "A unit steps only where it could move, whatever the cost")
def steps(game: Game, unit: Any, path: Path) -> HexSet:
    """The hexes that terrain lets a unit step to, after a path that starts in its own hex."""
    return mobility(game, unit).beside(path[-1])


def next_hexes(game: Game, units: Sequence[Any], path: Path, cited: str) -> HexSet:
    """The hexes that all of some units may enter next, after a path from their hex."""
    hexes = game.board.all
    for unit in units:
        hexes = (entry(game, unit) & hexes).only(
            steps(game, unit, path), cited, "is not a step away"
        )
    return hexes


@rule("move.go", "Units that go along a path pass through each of its hexes")
def go(game: Game, units: Sequence[Any], path: Path, cited: str, event: EventType = MOVED) -> None:
    """Move units along a path that starts in their hex, in a move, a retreat or an advance."""
    game.move(units, path[-1], cited, path=path, event=event)
    take_hexes(game, units, path[1:])


@rule("victory.hexes", "A hex is held by the last side to enter it")
def take_hexes(game: Game, units: Sequence[Any], hexes: Sequence[Hex]) -> None:
    """Is told of every path that units take. By default, contested hexes change hands."""
    capture(game, units[0].side, game.board.set(hexes) & contested(game), cite(game, take_hexes))


def contested(game: Game) -> HexSet:
    """The map's region `objectives`, and any other hex that has a holder."""
    hexes = game.board.regions.get("objectives", game.board.none)
    for side in game.sides:
        hexes |= held_by(game, side)
    return hexes


@rule("terrain.rear", "Each side has a rear")
def rear(game: Game, side: str) -> HexSet:
    """Where a side's rear is: its bases, or its own edge of the map."""
    return game.board.none


@rule("terrain.roads", "Some hexes have roads")
def roads(game: Game) -> HexSet:
    """The hexes that have a road."""
    return game.board.along("road")

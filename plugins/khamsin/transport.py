"""Passengers, towing and emplacement."""

from math import ceil

from hexwar_core.api import EventType, Hex, HexSet, UnitSet, Var, Verb, rule, stock

from .components import Game
from .counters import (
    ABOARD,
    EMPLACED,
    FACING,
    FIRE_USED,
    GUN,
    MOVED,
    PINNED,
    TURN_USED,
    Piece,
    is_crew,
)
from .gunnery import REGISTERED, plotters
from .legs import points_left, spend
from .sightings import keep_located, witnesses

LOAD = Verb("load", "unit")
UNLOAD = Verb("unload", "hex")

CARGO: Var[Piece | None] = Var("cargo", None, secret=True)

LOADED = EventType("loaded", "{truck} {verb} {unit} at {hex}")


def cargo(game: Game, unit: Piece) -> Piece | None:
    return game[CARGO.of(unit)] if unit.carrier else None


def party(game: Game, unit: Piece) -> tuple[Piece, ...]:
    """A unit and its load."""
    load = cargo(game, unit)
    return (unit,) if load is None else (unit, load)


def stow(game: Game, truck: Piece, unit: Piece) -> None:
    game.put(unit, game.hex(truck))
    game[CARGO.of(truck)] = unit
    game.mark(unit, ABOARD)
    game.mark(unit, EMPLACED, False)
    FACING.turn(game, unit, None)
    game[REGISTERED.of(unit)] = None


@rule(
    "B3",
    "Loading or unloading costs a truck half its points, and the passenger its turn",
    ruling="It is done in the truck's hex or, where a hex holds only one unit, next to it.",
)
def handling_cost(game: Game, truck: Piece) -> int:
    return ceil(stock.allowance(game, truck) * game.charts.base.handling_percent / 100)


def _tailgate(game: Game, truck: Piece) -> HexSet:
    return game.charts.survey.circle(game.hex(truck), 0 if stock.limit_for(game, truck) > 1 else 1)


def _has_time(game: Game, truck: Piece) -> bool:
    return points_left(game, truck) >= handling_cost(game, truck)


def boarders(game: Game, truck: Piece) -> UnitSet[Piece]:
    own, everyone = game.units(truck.side), game.counters
    in_time = everyone if _has_time(game, truck) else game.group(())
    busy = game.marked(MOVED) | game.marked(FIRE_USED) | game.marked(TURN_USED)
    return (
        everyone.only(own & game.such_that(is_crew), "B3", "is not a friendly squad or gun in play")
        .only(game.units_in(_tailgate(game, truck)), "B3", "is not with the truck")
        .unless(game.marked(ABOARD), "B3", "is aboard already")
        .unless(game.marked(PINNED), "B11", "is pinned")
        .unless(busy | plotters(game, truck.side), "B3", "has used its turn")
        .only(in_time, "B3", "takes half a move to load")
    )


def drop_zones(game: Game, truck: Piece, unit: Piece) -> HexSet:
    board = game.board
    ready = _has_time(game, truck) and not game.has(unit, TURN_USED)
    hexes = stock.entry(game, unit).only(_tailgate(game, truck), "B3", "is not where the truck is")
    return stock.with_room(game, [unit], hexes).only(
        board.all if ready else board.none, "B3", "is no use: there is no time to unload"
    )


def load(game: Game, truck: Piece, unit: Piece) -> None:
    spend(game, truck, handling_cost(game, truck))
    keep_located(game, unit)
    stow(game, truck, unit)
    game.mark(unit, TURN_USED)
    _tell(game, truck, unit, "limbers" if unit.kind == GUN else "loads")


def alight(game: Game, truck: Piece, unit: Piece) -> None:
    game[CARGO.of(truck)] = None
    game.mark(unit, ABOARD, False)
    game.mark(unit, TURN_USED)


def unload(game: Game, truck: Piece, unit: Piece, hex: Hex, facing: int | None) -> None:
    spend(game, truck, handling_cost(game, truck))
    alight(game, truck, unit)
    game.put(unit, hex)
    FACING.turn(game, unit, facing)
    _tell(game, truck, unit, "unlimbers" if unit.kind == GUN else "unloads")


def _tell(game: Game, truck: Piece, unit: Piece, verb: str) -> None:
    audience, hex = witnesses(game, truck, unit), game.hex(unit)
    game.emit(LOADED, "B3", seen_by=audience, truck=truck, verb=verb, unit=unit, hex=hex)


@rule("B3", "A squad or unlimbered gun that stays still for a whole turn is emplaced")
def dig_in(game: Game) -> None:
    restless = game.marked(ABOARD) | game.marked(MOVED) | game.marked(TURN_USED)
    game.mark((game.units() & game.such_that(is_crew)) - restless, EMPLACED)

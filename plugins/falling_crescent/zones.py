"""Zones of control, and paths traced past them. Each is a set of hexes for each bank."""

from collections.abc import Sequence
from typing import TypeAlias

from hexwar_core.api import HexSet, cached, override, rule, stock

from .components import Game, Units
from .counters import (
    BRITISH,
    EAST_BANK,
    TURKISH,
    Counter,
    is_ground,
    is_ship,
)
from .land import BANKS, EAST, WEST
from .units import bank, enemy, ground_hexes

Places: TypeAlias = dict[str, HexSet]


def is_in(game: Game, unit: Counter, places: Places) -> bool:
    return game.hex(unit) in places[bank(game, unit)]


def _by_bank(game: Game, units: Units) -> tuple[HexSet, HexSet, HexSet]:
    """The units' hexes: those with one place, then the Jordan's by bank."""
    hexes, split = game.hexes_of(units), game.charts.land.split
    if not hexes & split:
        return hexes, game.board.none, game.board.none
    east = game.marked(EAST_BANK)
    return hexes - split, game.hexes_of(units - east) & split, game.hexes_of(units & east) & split


def places_of(game: Game, units: Units) -> Places:
    hexes, west, east = _by_bank(game, units)
    return {WEST: hexes | west, EAST: hexes | east}


@rule(
    "4.5",
    "The Jordan is crossed, by moves, zones and attacks, only at its bridges and fords",
    ruling=(
        "A unit in a Jordan hex is on one bank, and keeps to it unless the hex is a crossing. "
        "Terrain belongs to the whole hex, and so does a trench. See `bridges_only`."
    ),
)
def beside(game: Game, units: Units) -> Places:
    """The places that touch any of these units."""
    return game.charts.land.zones(*_by_bank(game, units))


def touches(game: Game, unit: Counter, others: Sequence[Counter]) -> bool:
    return is_in(game, unit, beside(game, game.group(others)))


@cached
@rule("6.1.1", "Every zone holds infantry, which is all but British cavalry and armoured cars")
def zones_against(game: Game, army: str) -> Places:
    return beside(game, stock.exerting_against(game, army))


@rule("6.1.3", "Ships and aircraft pay no heed to ground units")
def ignores_ground_units(game: Game, unit: Counter) -> bool:
    return is_ship(unit)


def zones_for(game: Game, unit: Counter) -> Places:
    if ignores_ground_units(game, unit):
        return dict.fromkeys(BANKS, game.board.none)
    return beside(game, stock.hindering(game, unit))


@override(stock.may_exert)
def may_exert(game: Game) -> Units:
    return game.such_that(is_ground)


@override(stock.zone_of)
def zone_of(game: Game, units: Units) -> HexSet:
    return either_bank(beside(game, units))


def either_bank(places: Places) -> HexSet:
    return places[WEST] | places[EAST]


@cached
def hostile_zones(game: Game, army: str) -> HexSet:
    """The hexes that an enemy zone reaches, on either bank."""
    return either_bank(zones_against(game, army))


def british_zones(game: Game) -> HexSet:
    return hostile_zones(game, TURKISH)


def zones_negated(game: Game, army: str) -> HexSet:
    return hostile_zones(game, army) & ground_hexes(game, army)


@rule("6.3", "A traced path avoids enemy units, and enemy zones where no friend stands")
def open_to_paths(game: Game, army: str) -> Places:
    free, own = game.board.all - ground_hexes(game, enemy(army)), zones_negated(game, army)
    zones = zones_against(game, army)
    return {side: free - (zones[side] - own) for side in BANKS}


def trace(game: Game, army: str, sources: Places, steps: int | None) -> Places:
    """The places that have a path of at most `steps` hexes, or of any length, to a source."""
    open_ = open_to_paths(game, army)
    west, east = sources[WEST] & open_[WEST], sources[EAST] & open_[EAST]
    return game.charts.land.spread(west, east, open_[WEST], open_[EAST], steps)


@rule("6.4", "Paths of command and recovery are traced as those of supply are")
def in_reach_of(game: Game, headquarters: Units, steps: int) -> Places:
    return trace(game, TURKISH, places_of(game, headquarters), steps)


def is_cut_off_from_north(game: Game, unit: Counter) -> bool:
    edge, free = game.charts.land.north_edge, game.board.all - ground_hexes(game, BRITISH)
    zones = zones_against(game, TURKISH)
    here = places_of(game, game.group([unit]))
    west, east = (free - zones[side] for side in BANKS)
    return not either_bank(game.charts.land.spread(here[WEST], here[EAST], west, east, None)) & edge

"""Chapter 6: zones of control, and paths traced past them, as a set of hexes for each bank."""

from collections.abc import Sequence
from functools import partial
from typing import Any, TypeAlias

from hexwar_core.api import (
    AnyGame,
    HexSet,
    OptionGroup,
    Part,
    UnitSet,
    ZocOptions,
    cached,
    cached_briefly,
    numbered,
    override,
    read_number,
    rule,
    stock,
)

from .components import Game, Units
from .counters import BRITISH, EAST_BANK, TURKISH, Counter
from .land import BANKS, EAST, WEST
from .units import bank, enemy, ground_hexes

Places: TypeAlias = dict[str, HexSet]


@override(stock.exerting_zones)
@rule(
    "6.1",
    "Ground units in good order have a zone of control",
    ruling="So do leaders, dummies and guards.",
)
def exerting_zones(game: AnyGame) -> UnitSet[Any]:
    return stock.may_exert(game) - stock.with_trait(game, "disordered")


@rule(
    "6.1.2",
    "Only machine guns, cavalry, and infantry with a leader or HQ hold cavalry and armoured cars",
)
def _holding_cavalry(game: AnyGame, unit: Any, enemies: UnitSet[Any]) -> UnitSet[Any]:
    staff = stock.with_trait(game, "leaders")
    led = game.hexes_of(enemies - staff) & game.hexes_of(staff - game.friends(unit.side))
    strong = stock.with_trait(game, "machine guns") | stock.with_trait(game, "cavalry")
    return enemies & (strong | game.units_in(led))


@override(stock.hindering)
@rule("6.1.1", "Every zone holds infantry, which is all but British cavalry and armoured cars")
def hindering(game: AnyGame, unit: Any) -> UnitSet[Any]:
    enemies = stock.exerting_against(game, unit.side)
    is_fast = unit in stock.with_trait(game, "fast")
    return _holding_cavalry(game, unit, enemies) if is_fast else enemies


class ZoneOptions(OptionGroup):
    zoc: ZocOptions = ZocOptions(kind="rigid")


ZONES = Part(
    "zones",
    exerting_zones,
    load=partial(read_number, name="fluid_zone_cost"),
    options=ZoneOptions,
    traits={
        "disordered": "no unit loses its zone through disorder",
        "fast": "no unit rides through the zones of infantry (6.1.2)",
        "leaders": "infantry never holds cavalry (6.1.2)",
    },
)


@override(stock.zone_cost)
def zone_cost(game: AnyGame) -> int:
    return ZONES.data(game)


past_zones = numbered(
    stock.past_zones,
    "6.2",
    "A unit stops on entering an enemy zone, but may start in one and enter another",
)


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


def either_bank(places: Places) -> HexSet:
    return places[WEST] | places[EAST]


def on_each_bank(hexes: HexSet, places: Places) -> Places:
    """A shared rule's hexes, each on both banks unless `places` has it on only one."""
    west, east = places[WEST], places[EAST]
    return {WEST: hexes - (east - west), EAST: hexes - (west - east)}


@override(stock.may_exert)
def may_exert(game: Game) -> Units:
    return game.such_that(Counter.is_ground)


@override(stock.zone_of)
def zone_of(game: Game, units: Units) -> HexSet:
    return either_bank(beside(game, units))


@cached
def zones_of(game: Game, units: Units) -> Places:
    return on_each_bank(stock.zone_of(game, units), beside(game, units))


@cached
def zones_against(game: Game, army: str) -> Places:
    return zones_of(game, stock.exerting_against(game, army))


def british_zones(game: Game) -> HexSet:
    return either_bank(zones_against(game, TURKISH))


@cached_briefly
@rule("6.1.3", "Ships and aircraft pay no heed to ground units")
def zones_for(game: Game, unit: Counter) -> Places:
    if unit.is_ship():
        return dict.fromkeys(BANKS, game.board.none)
    return zones_of(game, stock.hindering(game, unit))


@cached
@rule("6.3", "A traced path avoids enemy units, and enemy zones where no friend stands")
def open_to_paths(game: Game, army: str) -> Places:
    free, friends = game.board.all - ground_hexes(game, enemy(army)), ground_hexes(game, army)
    return {side: free - (zones - friends) for side, zones in zones_against(game, army).items()}


def trace(game: Game, sources: Places, open_: Places, steps: int | None) -> Places:
    """The places that have a path of at most `steps` hexes, or of any length, to a source."""
    west, east = sources[WEST] & open_[WEST], sources[EAST] & open_[EAST]
    return game.charts.land.spread(west, east, open_[WEST], open_[EAST], steps)


@rule("6.4", "Paths of command and recovery avoid what a supply line does")
def in_reach_of(game: Game, headquarters: Units, steps: int) -> Places:
    return trace(game, places_of(game, headquarters), open_to_paths(game, TURKISH), steps)


def is_cut_off_from_north(game: Game, unit: Counter) -> bool:
    here, free = places_of(game, game.group([unit])), game.board.all - ground_hexes(game, BRITISH)
    open_ = {side: (free - z) | here[side] for side, z in zones_against(game, TURKISH).items()}
    return not either_bank(trace(game, here, open_, None)) & game.charts.land.north_edge

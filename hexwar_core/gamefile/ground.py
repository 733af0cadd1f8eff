"""Terrain, zones of control and stacking, and who holds a hex."""

from collections.abc import Sequence

from hexwar_core.engine.pieces import UnitSet
from hexwar_core.engine.rules import rule
from hexwar_core.gamefile.components import Counter, Game, plan, this_phase
from hexwar_core.grid.board import Hex, HexSet
from hexwar_core.grid.mobility import Mobility
from hexwar_core.mechanics.movement import Movement
from hexwar_core.mechanics.stacking import Stacking
from hexwar_core.mechanics.zones import ZonesOfControl
from hexwar_core.rules.control import capture


@rule("terrain", "A unit pays its type's cost for each hex and hexside, or the route's rate")
def mobility(game: Game, unit: Counter) -> Mobility:
    """How a unit crosses the map in this phase."""
    return game.charts.mobility[unit.type, tuple(this_phase(game).along)]


def _has_zone(unit: Counter) -> bool:
    return unit.zoc


@rule("zoc", "A unit controls the hexes beside it, unless terrain is in the way")
def exerting_zones(game: Game) -> UnitSet[Counter]:
    """The units that have a zone of control."""
    return game.such_that(_has_zone)


@rule("stacking", "A hex holds no more than the stacking limit at the end of any move")
def stacking_limit(game: Game) -> int:
    """The most that a hex may hold."""
    return max(1, game.charts.settings.stacking.limit + int(game.options.stacking.delta))


def _size(game: Game, unit: Counter) -> int:
    steps = game.steps(unit) if game.charts.settings.stacking.by == "steps" else 1
    size = unit.stacking * steps
    # A unit alone always fits, however far a variant lowers the limit.
    return size if size < 2 else min(size, stacking_limit(game))


@rule("victory.hexes", "A hex is held by the last side to enter it")
def take_hexes(game: Game, units: Sequence[Counter], hexes: Sequence[Hex]) -> None:
    """Is told of every path that units take."""
    capture(game, units[0].side, game.board.set(hexes) & plan(game).contested, "victory.hexes")


ZONES = ZonesOfControl(
    exerted_by=exerting_zones,
    kind=lambda game: game.options.zoc.kind,
    cost=lambda game: game.charts.settings.zoc.cost,
    across=lambda game: game.charts.zoc_reach,
    rule="zoc",
)
STACKING = Stacking(stacking_limit, "stacking", _size)
MOVEMENT = Movement(mobility, ZONES, STACKING, "terrain", take_hexes)


def blocking_zones(game: Game, side: str) -> HexSet:
    """The enemy zones that hinder a side's retreats and supply."""
    zones = ZONES.unopposed if game.charts.settings.zoc.negated else ZONES.against
    return zones(game, side)


def own_units(game: Game, cited: str) -> UnitSet[Counter]:
    """The phasing side's units on the map that may act in this phase."""
    units = game.counters.only(game.units(), cited, "is not on the map")
    units = units.only(game.units(game.side), cited, "is not yours")
    if types := this_phase(game).types:
        allowed = game.group(unit for unit in units if unit.type in types)
        units = units.only(allowed, cited, f"is not {' or '.join(types)}")
    return units

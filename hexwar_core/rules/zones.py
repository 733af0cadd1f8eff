"""The slot `zones`: who has a zone of control, whom it hinders, and what it does to a move."""

from typing import Any, Literal, TypeAlias

from hexwar_core.engine.caching import cached
from hexwar_core.engine.pieces import UnitSet
from hexwar_core.engine.rules import rule
from hexwar_core.grid.board import Hex, HexSet
from hexwar_core.grid.mobility import Mobility, Points, Reach
from hexwar_core.grid.search_trace import TRACE
from hexwar_core.rules.ground import Path, mobility
from hexwar_core.rules.parts import Game, cite

ZoneKind: TypeAlias = Literal["none", "fluid", "rigid", "locking"]
"""A `fluid` zone costs extra to enter, a `rigid` one stops a unit that enters, and a `locking` one
also holds a unit that starts in it."""


def zone_kind(game: Game) -> ZoneKind:
    """The option `zoc.kind`."""
    kind: ZoneKind = game.options.zoc.kind
    return kind


@rule("zoc.able", "Every counter is of a kind that can have a zone of control")
def may_exert(game: Game) -> UnitSet[Any]:
    """The counters that could have a zone under any rules, which leaves out ships and markers."""
    return game.counters


@rule("zoc", "A unit controls the hexes beside it, unless terrain is in the way", slot="zones")
def exerting_zones(game: Game) -> UnitSet[Any]:
    """The units that have a zone of control."""
    return may_exert(game)


@cached
def exerting_against(game: Game, side: str) -> UnitSet[Any]:
    """The enemies of a side that have a zone, unless zones are switched off."""
    if zone_kind(game) == "none":
        return game.group(())
    return exerting_zones(game) - game.friends(side)


@rule("zoc.against", "Every enemy zone hinders every unit", slot="zones")
def hindering(game: Game, unit: Any) -> UnitSet[Any]:
    """The enemies whose zones hinder this unit."""
    return exerting_against(game, unit.side)


@rule("zoc.cost", "A fluid zone costs one more point to enter", slot="zones")
def zone_cost(game: Game) -> Points:
    """The extra cost of a fluid zone."""
    return 1


@rule("zoc.reach", "A zone reaches the hexes that its unit could step into")
def zone_of(game: Game, units: UnitSet[Any]) -> HexSet:
    """The hexes that the zones of these units reach."""
    hexes = game.board.none
    for unit in units & game.units():
        hexes |= mobility(game, unit).beside(game.hex(unit))
    return hexes


def zones_against(game: Game, side: str) -> HexSet:
    """The hexes in any zone of a side's enemies."""
    return zone_of(game, exerting_against(game, side))


def unopposed_zones(game: Game, side: str) -> HexSet:
    """Those of them that no friendly unit negates by standing there."""
    return zones_against(game, side) - game.friendly_hexes(side)


def zones_for(game: Game, unit: Any) -> HexSet:
    """The hexes in the enemy zones that hinder one unit."""
    return zone_of(game, hindering(game, unit))


@rule("zoc.inside", "A unit is in a zone if its hex is")
def is_in_zone(game: Game, unit: Any, path: Path) -> bool:
    """Whether a zone would hinder a unit at the end of a path that starts in its hex."""
    return path[-1] in zones_for(game, unit)


def locks_units(game: Game) -> bool:
    """Whether a unit that starts in a zone may not move."""
    return zone_kind(game) == "locking"


def is_locked(game: Game, unit: Any) -> bool:
    """Whether a locking zone holds a unit where it is."""
    return locks_units(game) and is_in_zone(game, unit, (game.hex(unit),))


def stops_moves(game: Game) -> bool:
    """Whether a unit that enters a zone goes no farther."""
    return zone_kind(game) != "fluid"


@rule("move.halts", "Nothing but a zone of control ends a move early")
def halting_hexes(game: Game, start: Hex) -> HexSet:
    """The hexes that end a move from `start` under any kind of zone, such as those overrun."""
    return game.board.none


@rule("zoc.move", "A fluid zone costs more to enter, and any other ends the move")
def past_zones(
    game: Game, costs: Mobility, start: Hex, points: Points, through: HexSet, zones: HexSet
) -> Reach:
    """Where some points lead from a hex, through some hexes, past these enemy zones."""
    if (trace := TRACE.get()) is not None:
        trace.zones[zones] = cite(game, exerting_zones)
    halts = halting_hexes(game, start) & through
    if stops_moves(game):
        return costs.reach(start, points, through, stops=zones | halts)
    return costs.reach(start, points, through, tolled=zones, toll=zone_cost(game), stops=halts)

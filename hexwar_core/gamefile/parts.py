"""The stock parts for zones, stacking, supply, losses and advance, set by a game file's keys.

Like the parts for combat and retreat, they read nothing of the host but the shared rules, so they
can be lent to any game.
"""

from collections.abc import Sequence
from functools import lru_cache
from math import ceil
from typing import Any

from hexwar_core.engine.caching import cached
from hexwar_core.gamefile.settings import Settings
from hexwar_core.grid.board import Board, HexSet
from hexwar_core.grid.mobility import Costs, Mobility, Points
from hexwar_core.rules import advance, ground, losses, stacking, supply, zones
from hexwar_core.rules.battle import Combat
from hexwar_core.rules.parts import AnyGame, Part, is_borrowed, override
from hexwar_core.rules.units import owner

ZONES = Part[Settings, Any]("zones", zones.exerting_zones)
STACKING = Part[Settings]("stacking", stacking.stacking_limit)
LOSSES = Part[Settings]("losses", losses.lose_steps)
ADVANCE = Part[Settings]("advance", advance.advance_length)
SUPPLY = Part[Settings](
    "supply", supply.in_supply, needs={supply.supply_sources: "sources of supply"}
)


@override(zones.zone_cost)
def zone_cost(game: AnyGame) -> Points:
    cost = ZONES.data(game).zoc.cost
    # Another game's terrain chart may not have the same fractions of a point.
    return ceil(cost) if is_borrowed(game, "zones") else cost


def blocking_zones(game: AnyGame, side: str, settings: Settings) -> HexSet:
    """The enemy zones that hinder a side's retreats and supply."""
    return (zones.unopposed_zones if settings.zoc.negated else zones.zones_against)(game, side)


@override(stacking.stacking_limit)
def stacking_limit(game: AnyGame) -> int:
    return max(1, STACKING.data(game).stacking.limit + stacking.stacking_delta(game))


@override(stacking.stack_size)
def stack_size(game: AnyGame, unit: Any) -> int:
    steps = game.steps(unit) if STACKING.data(game).stacking.by == "steps" else 1
    size: int = getattr(unit, "stacking", 1) * steps
    # A unit alone always fits, however far a variant lowers the limit.
    return size if size < 2 else min(size, stacking.stacking_limit(game))


@override(supply.open_to_supply)
@cached
def open_to_supply(game: AnyGame, side: str) -> HexSet:
    return game.board.all - game.enemy_hexes(side) - blocking_zones(game, side, SUPPLY.data(game))


@lru_cache(8)
def network(board: Board, routes: tuple[str, ...]) -> Mobility:
    return Mobility(board, Costs(dict.fromkeys(board.terrains), {}, dict.fromkeys(routes, 1)))


@override(supply.trace_supply)
def trace_supply(game: AnyGame, unit: Any) -> HexSet:
    line, sources = SUPPLY.data(game).supply, supply.supply_sources(game, unit.side)
    if line is None or sources is None:
        return game.board.all
    clear = supply.open_to_supply(game, unit.side) | game.hexes_of(game.group([unit]))
    heads = sources & clear
    if line.along:
        heads = network(game.board, tuple(line.along)).flood(heads, clear)
    return ground.mobility(game, unit).flood(heads, clear, line.range)


def chosen_by(game: AnyGame, units: Sequence[Any], who: str) -> str:
    """The `owner` of some units, or their enemy."""
    side = owner(game, units)
    return side if who == "owner" else game.opponent(side)


@override(losses.loss_chooser)
def loss_chooser(game: AnyGame, units: Sequence[Any]) -> str:
    return chosen_by(game, units, LOSSES.data(game).combat.loss_chooser)


@override(advance.advance_length)
def advance_length(game: AnyGame, unit: Any, combat: Combat[Any]) -> int:
    return ADVANCE.data(game).combat.advance

"""The slot `supply`: how a line of supply is traced. What its lack does is the host's affair."""

from typing import Any

from hexwar_core.engine.events import EventType
from hexwar_core.engine.pieces import Marker
from hexwar_core.engine.rules import rule
from hexwar_core.grid.board import HexSet
from hexwar_core.rules.ground import mobility
from hexwar_core.rules.parts import Game, cite
from hexwar_core.rules.zones import unopposed_zones

UNSUPPLIED = Marker("unsupplied")
"""Is on each unit that was out of supply at the last check."""

CUT_OFF = EventType("cut_off", "{units} {units:is|are} out of supply")
RESUPPLIED = EventType("resupplied", "{units} {units:is|are} back in supply")


@rule("supply.sources", "Each side has its sources of supply")
def supply_sources(game: Game, side: str) -> HexSet | None:
    """The hexes from which a side draws supply now; `None` if it needs no supply."""
    return None


@rule("supply.open", "A line avoids enemy units, and zones where no friend stands", slot="supply")
def open_to_supply(game: Game, side: str) -> HexSet:
    """The hexes that a side's supply may pass through."""
    return game.board.all - game.enemy_hexes(side) - unopposed_zones(game, side)


@rule("supply.line", "A line of any length runs from a unit to a source", slot="supply")
def trace_supply(game: Game, unit: Any) -> HexSet:
    """The hexes that supply reaches, for a unit like this one."""
    if (sources := supply_sources(game, unit.side)) is None:
        return game.board.all
    clear = open_to_supply(game, unit.side)
    return mobility(game, unit).flood(sources & clear, clear)


@rule("supply.needed", "Every unit needs supply", idle=True)
def needs_supply(game: Game, unit: Any) -> bool:
    """Whether a unit has to trace supply now."""
    return True


def supplied_hexes(game: Game, unit: Any) -> HexSet:
    """The hexes in which a unit would be in supply now."""
    traces = game.options.supply.enabled and needs_supply(game, unit)
    return trace_supply(game, unit) if traces else game.board.all


@rule(
    "supply.trace",
    "A unit traces supply to a source, clear of enemy units and their zones",
    idle=True,
    slot="supply",
)
def in_supply(game: Game, unit: Any) -> bool:
    """Whether a unit can trace supply now."""
    return game.hex(unit) in supplied_hexes(game, unit)


@rule("supply.sides", "A check of supply covers every side")
def checked_sides(game: Game) -> tuple[str, ...]:
    """The sides whose units `check_supply` marks."""
    return game.sides


@rule(
    "supply",
    "Units out of supply are marked, and are weaker and slower until the next check",
    slot="supply",
)
def check_supply(game: Game) -> None:
    """A step."""
    units = game.group(unit for side in checked_sides(game) for unit in game.units(side))
    before = game.marked(UNSUPPLIED) & units
    cut_off = game.group([unit for unit in units if not in_supply(game, unit)])
    game.mark(before, UNSUPPLIED, on=False)
    game.mark(cut_off, UNSUPPLIED)
    for event, changed in ((CUT_OFF, cut_off - before), (RESUPPLIED, before - cut_off)):
        if changed:
            game.emit(event, cite(game, check_supply), units=tuple(changed))

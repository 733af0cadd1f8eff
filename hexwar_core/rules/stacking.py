"""The slot `stacking`: how much a hex holds, and what overstacking costs."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from hexwar_core.engine.actions import Offers
from hexwar_core.engine.events import EventType
from hexwar_core.engine.rules import rule
from hexwar_core.engine.sequence import step_id
from hexwar_core.engine.verbs import LOSE
from hexwar_core.grid.board import Hex, HexSet
from hexwar_core.rules.parts import Game, cite
from hexwar_core.rules.units import owner

OVERSTACKED = EventType("overstacked", "{hex} is overstacked")


def stacking_delta(game: Game) -> int:
    """The option `stacking.delta`."""
    return int(game.options.stacking.delta)


@rule("stacking", "A hex holds no more than the stacking limit", slot="stacking")
def stacking_limit(game: Game) -> int:
    """The most that a hex may hold, with the option `stacking.delta`."""
    return max(1, 1 + stacking_delta(game))


@rule("stacking.side", "Every side has the same limit", slot="stacking")
def limit_for(game: Game, unit: Any) -> int:
    """The limit for a stack of units like this one."""
    return stacking_limit(game)


@rule("stacking.counts", "Every unit takes room", idle=True)
def takes_room(game: Game, unit: Any) -> bool:
    """Whether a unit counts in a stack under any rules, as leaders and markers may not."""
    return True


@rule("stacking.size", "Each unit counts as one", idle=1, slot="stacking")
def stack_size(game: Game, unit: Any) -> int:
    """What a unit that takes room counts for."""
    return 1


def load(game: Game, units: Iterable[Any]) -> int:
    """What some units count for together."""
    total = 0
    for unit in units:
        if takes_room(game, unit):
            total += stack_size(game, unit)
    return total


@rule("stacking.room", "Units fit in a hex if the stack is then within the limit", idle=True)
def has_room(game: Game, units: Sequence[Any], hex: Hex) -> bool:
    """Whether some units may be in a hex together with those that are there."""
    together = {*units, *game.stack(hex)}
    return load(game, together) <= limit_for(game, units[0]) or not load(game, units)


def with_room(game: Game, units: Sequence[Any], hexes: HexSet) -> HexSet:
    """Those of `hexes` in which some units have room."""
    full = game.board.all
    if load(game, units) <= limit_for(game, units[0]):
        shared = hexes & game.friendly_hexes(units[0].side)
        full = shared and game.board.set([h for h in shared if not has_room(game, units, h)])
    return hexes.unless(full, cite(game, stacking_limit), "would be overstacked")


def room(game: Game, unit: Any, hex: Hex) -> int:
    """How much more a hex can take, of units like this one."""
    return limit_for(game, unit) - load(game, game.stack(hex))


def overstacked(game: Game) -> list[Hex]:
    """The hexes that are over the limit. A unit that is alone always fits."""
    stacks = game._position.stacks.items()
    return sorted(hex for hex, units in stacks if len(units) > 1 and room(game, units[0], hex) < 0)


@rule("stacking.checked", "A check of stacking covers the whole map")
def overstacks_to_settle(game: Game) -> Sequence[Hex]:
    """The hexes from which `enforce_stacking` removes units."""
    return overstacked(game)


@rule("stacking.victims", "An overstacked hex may lose any unit that takes room")
def excess_units(game: Game, hex: Hex) -> Sequence[Any]:
    """The units of which one must go; none if the hex is legal."""
    units = game.stack(hex)
    is_over = len(units) > 1 and room(game, units[0], hex) < 0
    return [unit for unit in units if load(game, [unit])] if is_over else []


@rule("stacking.removal", "A unit that is over the limit is destroyed")
async def remove_excess(game: Game, unit: Any) -> None:
    """Take one unit out of an overstacked hex."""
    game.destroy(unit, cite(game, enforce_stacking))


def _victims(units: Sequence[Any]) -> Offers:
    return [LOSE.among(units)]


@step_id("enforce_stacking")
@rule("stacking.excess", "The owner of an overstacked hex destroys units until it is legal")
async def enforce_stacking(game: Game) -> None:
    """A step, for a game in which a move may end over the limit."""
    cited = cite(game, stacking_limit)
    for hex in overstacks_to_settle(game):
        game.emit(OVERSTACKED, cited, hex=hex)
        while units := excess_units(game, hex):
            offers = partial(_victims, units)
            choice = await game.choose(owner(game, units), "overstack", offers, rule=cited, hex=hex)
            await remove_excess(game, choice.argument)

"""4.3 and 5.3: the stacking limit, and what overstacking costs after movement."""

from typing import Any, NamedTuple

from hexwar_core.api import (
    AnyGame,
    DataFolder,
    EventType,
    Hex,
    HexMarker,
    InOrder,
    Part,
    When,
    numbered,
    override,
    read_number,
    rule,
    stock,
)

from .casualties import OVERSTACKED, leave_prisoners, liberate, remove_dummy, replace_arab, to_pile
from .components import Game
from .counters import FACE_UP, TURKISH, Counter
from .fog import show, turn_down
from .ground import feuds_with
from .scenarios import frozen
from .units import ground_hexes

ENTERED = HexMarker("entered", "phase")
REMOVED = EventType("removed", "{unit} is removed", 2)


class Limits(NamedTuple):
    british: int
    turkish: int


@override(stock.stacking_limit)
@rule("4.3", "A hex holds three British units or two Turkish, besides leaders, HQs and wagons")
def stacking_limit(game: AnyGame) -> int:
    return max(1, STACKING.data(game).british + stock.stacking_delta(game))


@override(stock.limit_for)
def limit_for(game: AnyGame, unit: Any) -> int:
    limits = STACKING.data(game)
    fewer = limits.british - limits.turkish if unit.side == TURKISH else 0
    return max(1, stock.stacking_limit(game) - fewer)


@override(stock.takes_room)
def takes_room(game: Game, unit: Counter) -> bool:
    return not unit.stacks_free()


def _read_limits(data: DataFolder) -> Limits:
    return Limits(read_number(data, "british_stacking"), read_number(data, "turkish_stacking"))


STACKING: Part[Limits] = Part("stacking", stacking_limit, load=_read_limits)


enforce_stacking = numbered(
    stock.enforce_stacking,
    "4.3",
    "After its movement, a side removes the units that are over the limit",
    ruling="An overstacked hex is shown. Tribes that may no longer stack count as overstacked.",
)


@override(stock.overstacks_to_settle)
@rule(
    "5.3",
    "Stacking is also checked after the Cavalry Movement phase",
    ruling="But only where a unit ended a move, or a guard came back.",
)
def overstacks_to_settle(game: Game) -> list[Hex]:
    is_cavalry = game.phase == "Cavalry movement"
    hexes = game.marked(ENTERED) if is_cavalry else ground_hexes(game, game.side)
    if stock.stacking_limit(game) < game.charts.numbers.british_stacking:
        # Under a lower limit than the printed one, a set-up stands until its units may move.
        hexes -= game.hexes_of(frozen(game, game.side)[0])
    return [hex for hex in hexes if len(game.stack(hex)) > 1 and stock.excess_units(game, hex)]


@override(stock.excess_units)
def excess_units(game: Game, hex: Hex) -> list[Counter]:
    units = [unit for unit in game.stack(hex) if stock.takes_room(game, unit)]
    if len(units) > 1 and stock.room(game, units[0], hex) < 0:
        return units
    return [unit for unit in units if feuds_with(game, unit, units)]


def show_overstacks(game: Game) -> None:
    """A step of its own, so that the choice of what to remove rests on nothing hidden."""
    for hex in stock.overstacks_to_settle(game):
        show(game, stock.excess_units(game, hex))


@override(stock.remove_excess)
async def remove_excess(game: Game, unit: Counter) -> None:
    unguarded = leave_prisoners(game, unit)
    game.emit(REMOVED, "5.3" if game.phase == "Cavalry movement" else "4.3", unit=unit)
    if unit.is_dummy():
        remove_dummy(game, unit)
    elif unit.army == TURKISH:
        to_pile(game, unit, "4.3")
    else:
        game.forfeit(unit, OVERSTACKED)
        await liberate(game, *unguarded)
        replace_arab(game, unit)


def _any_are_shown(game: Game) -> bool:
    return bool(game.marked(FACE_UP))


CHECK_STACKING = InOrder(show_overstacks, When(_any_are_shown, stock.enforce_stacking, turn_down))

"""What overstacking costs at the end of a movement phase (4.3, 5.3)."""

from hexwar_core.api import LOSE, EventType, Hex, HexMarker, HexSet, rule, step_id, stock

from .casualties import (
    OVERSTACKED,
    leave_prisoners,
    liberate,
    remove_dummy,
    replace_arab,
    to_pile,
)
from .components import Game
from .counters import FACE_UP, TURKISH, Counter, is_dummy, stacks_free
from .fog import show, turn_down
from .ground import feuds_with, frozen, lawrence_is_dead
from .units import ground_hexes, owner_of, pick, troops

ENTERED = HexMarker("entered", "phase")
REMOVED = EventType("overstacked", "{unit} is removed from the overstacked {hex}")


def _excess(game: Game, hex: Hex) -> list[Counter]:
    """The units from which one must go."""
    units = [unit for unit in troops(game, hex) if not stacks_free(unit)]
    if units and stock.room(game, units[0], hex) < 0:
        return units
    return [unit for unit in units if feuds_with(game, unit, units)]


def _remove(game: Game, unit: Counter, cited: str) -> None:
    unguarded = leave_prisoners(game, unit)
    game.emit(REMOVED, cited, unit=unit, hex=game.hex(unit))
    if is_dummy(unit):
        remove_dummy(game, unit)
    elif unit.army == TURKISH:
        to_pile(game, unit, cited)
    else:
        game.forfeit(unit, OVERSTACKED)
        liberate(game, *unguarded)
        replace_arab(game, unit)


async def _enforce(game: Game, hexes: HexSet, cited: str) -> bool:
    if not lawrence_is_dead(game):
        hexes &= game.board.set(stock.overstacked(game)) & ground_hexes(game, game.side)
    for hex in hexes - game.hexes_of(frozen(game, game.side)[0]) if _waiting(game) else hexes:
        if units := _excess(game, hex):
            if game.group(units) <= game.marked(FACE_UP):
                side = owner_of(game, units)
                _remove(game, await pick(game, side, "overstack", units, cited, LOSE), cited)
            else:
                show(game, units)
            return True
    turn_down(game)
    return False


def _waiting(game: Game) -> bool:
    """Under a lower limit than the printed one, a set-up stands until its units may move."""
    return game.options.stacking.delta < 0


@step_id("enforce_stacking")
@rule(
    "4.3",
    "A hex ends movement with three British or two Turkish units, besides leaders, HQs and wagons",
    ruling="An overstacked hex is shown. Tribes that may no longer stack count as overstacked.",
)
async def enforce_stacking(game: Game) -> bool:
    return await _enforce(game, ground_hexes(game, game.side), "4.3")


@step_id("enforce_cavalry_stacking")
@rule(
    "5.3",
    "Cavalry obeys the same limit",
    ruling=(
        "After the Cavalry phase, a hex is checked only if a unit ended a move into it, or a guard "
        "came back there."
    ),
)
async def enforce_cavalry_stacking(game: Game) -> bool:
    return await _enforce(game, game.marked(ENTERED), "5.3")

"""What overstacking costs at the end of a movement phase (4.3, 5.3)."""

from hexwar_core.api import EventType, Hex, HexMarker, HexSet, numbered, override, rule, stock

from .casualties import OVERSTACKED, leave_prisoners, liberate, remove_dummy, replace_arab, to_pile
from .components import Game
from .counters import FACE_UP, TURKISH, Counter, is_dummy
from .fog import show
from .ground import feuds_with, frozen
from .units import ground_hexes

ENTERED = HexMarker("entered", "phase")
REMOVED = EventType("removed", "{unit} is removed", 2)

enforce_stacking = numbered(
    stock.enforce_stacking,
    "4.3",
    "After its movement, a side removes the units that are over the limit",
    ruling="An overstacked hex is shown. Tribes that may no longer stack count as overstacked.",
)


@rule(
    "5.3",
    "Stacking is also checked after the Cavalry Movement phase",
    ruling="But only where a unit ended a move, or a guard came back.",
)
def _checked_for_cavalry(game: Game) -> HexSet:
    return game.marked(ENTERED)


@override(stock.overstacks_to_settle)
def overstacks_to_settle(game: Game) -> list[Hex]:
    is_cavalry = game.phase == "Cavalry movement"
    hexes = _checked_for_cavalry(game) if is_cavalry else ground_hexes(game, game.side)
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


def any_are_shown(game: Game) -> bool:
    return bool(game.marked(FACE_UP))


@override(stock.remove_excess)
async def remove_excess(game: Game, unit: Counter) -> None:
    unguarded = leave_prisoners(game, unit)
    game.emit(REMOVED, "5.3" if game.phase == "Cavalry movement" else "4.3", unit=unit)
    if is_dummy(unit):
        remove_dummy(game, unit)
    elif unit.army == TURKISH:
        to_pile(game, unit, "4.3")
    else:
        game.forfeit(unit, OVERSTACKED)
        await liberate(game, *unguarded)
        replace_arab(game, unit)

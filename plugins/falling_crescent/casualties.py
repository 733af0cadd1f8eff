"""Units leaving the map: losses, the piles, and the prisoners of 7.5.4."""

from collections.abc import Sequence

from hexwar_core.api import (
    EventType,
    Hex,
    HexSet,
    Marker,
    Part,
    Var,
    numbered,
    override,
    rule,
    stock,
)

from .cards import in_effect
from .components import Game
from .counters import GUARD, RETURNING, STRIPPED, TURKISH, WAITING, Counter
from .fog import ARABS
from .scenarios import special_rules
from .units import bank, in_good_order, nearest, set_bank, troops

CAPTIVE, SURRENDERED, OVERSTACKED, EXITED = "prisoners", "surrendered", "overstacked", "exited"
ESCORTING = "escorting"
"""The box of guards who have left the map with their prisoners."""

PILED = EventType("surrendered", "{unit} goes to the surrendered pile", 2)
TAKEN = EventType("taken", "{unit} surrenders to {guard}", 2)
HANDED = EventType("handed", "{guard} takes over {units}", 2)
DUMMY_SHOWN = EventType("dummy", "{unit} proves to be a dummy, and is removed", 2)

_PRISONERS: Var[tuple[tuple[Counter, Counter], ...]] = Var("prisoners", ())
LIBERATED = Var("liberated", 0)
JUST_LOST = Marker("just_lost", "turn")
SUBSTITUTES_DUE = Var("substitutes_due", 0)
TOOK_PRISONERS = Marker("took_prisoners", "phase")


def prisoners_of(game: Game, guard: Counter) -> list[Counter]:
    return [prisoner for prisoner, keeper in game[_PRISONERS] if keeper is guard]


def prisoners_in(game: Game, hex: Hex) -> list[Counter]:
    return [prisoner for prisoner, keeper in game[_PRISONERS] if game.where(keeper) == hex]


def assign(game: Game, prisoners: Sequence[Counter], guard: Counter | None) -> None:
    """Put prisoners in a guard's charge, or in nobody's."""
    kept = [pair for pair in game[_PRISONERS] if pair[0] not in prisoners]
    game[_PRISONERS] = (*kept, *((prisoner, guard) for prisoner in prisoners if guard))
    game.mark(game.marked(GUARD), GUARD, False)
    game.mark([keeper for _, keeper in game[_PRISONERS]], GUARD)


def spare_hands(game: Game, guard: Counter) -> int:
    return game.charts.numbers.prisoners_per_guard - len(prisoners_of(game, guard))


def camp_room(game: Game, hex: Hex) -> int:
    return game.charts.numbers.prisoners_per_hex - len(prisoners_in(game, hex))


def crowded_camps(game: Game, unit: Counter) -> HexSet:
    """The other hexes that have no room for a unit's prisoners."""
    if not game.has(unit, GUARD):
        return game.board.none
    camps, count = game.hexes_of(game.marked(GUARD)), len(prisoners_of(game, unit))
    return game.board.set(h for h in camps if h != game.hex(unit) and camp_room(game, h) < count)


def can_escort(unit: Counter) -> bool:
    return unit.is_regular() and not unit.is_gun()


def can_move_prisoners(game: Game, guard: Counter) -> bool:
    return can_escort(guard) and in_good_order(game, guard)


def hand_over(game: Game, old: Counter, new: Counter) -> None:
    units = prisoners_of(game, old)[: spare_hands(game, new)]
    assign(game, units, new)
    game.emit(HANDED, "7.5.4", guard=new, units=tuple(units))


def _note_loss(game: Game, unit: Counter) -> None:
    if unit.is_leader() and unit.army == TURKISH and in_effect(game, "Yilderim Officers"):
        game[SUBSTITUTES_DUE] += 1


def to_pile(game: Game, unit: Counter, cited: str) -> None:
    if game.on_map(unit):
        _note_loss(game, unit)
        game.forfeit(unit, SURRENDERED)
    game.put(unit, SURRENDERED)
    game.emit(PILED, cited, unit=unit)


def take_prisoner(game: Game, unit: Counter, guard: Counter) -> None:
    game.emit(TAKEN, "7.5.4", unit=unit, guard=guard)
    if game.options.auto_prisoners:
        to_pile(game, unit, "7.5.4")
        return
    _note_loss(game, unit)
    game.forfeit(unit, CAPTIVE)
    game.mark(unit, STRIPPED, unit.type == "artillery")
    assign(game, [unit], guard)


async def liberate(game: Game, prisoners: Sequence[Counter], hex: Hex, side: str) -> None:
    """Set prisoners free in a hex or, if the British are still there, as near to it as may be."""
    assign(game, prisoners, None)
    for unit in prisoners:
        game[LIBERATED] += 1
        free = nearest(game, hex, stock.entry(game, unit))
        await stock.place(game, unit, free[0], "7.5.4", "is set free")
        set_bank(game, unit, side)


@rule("7.5.6", "A dummy that is shown is removed, and may rejoin any Arabs next turn")
def remove_dummy(game: Game, unit: Counter) -> None:
    game.emit(DUMMY_SHOWN, "7.5.6", unit=unit)
    game.forfeit(unit, WAITING)
    _returns_next_turn(game, unit)


def leave_prisoners(game: Game, unit: Counter) -> tuple[list[Counter], Hex, str]:
    """A guard that is about to be lost hands over what it can. Returns the rest, and where."""
    hex = game.hex(unit)
    for other in troops(game, hex):
        able = other is not unit and other.is_regular() and spare_hands(game, other)
        if able and game.has(unit, GUARD):
            hand_over(game, unit, other)
    return prisoners_of(game, unit), hex, bank(game, unit)


@override(stock.eliminate)
async def eliminate(game: Game, unit: Counter, cited: str) -> None:
    unguarded = leave_prisoners(game, unit)
    _note_loss(game, unit)
    game.destroy(unit, cited)
    await liberate(game, *unguarded)
    replace_arab(game, unit)


def _returns_next_turn(game: Game, unit: Counter) -> None:
    game.mark(unit, RETURNING)
    game.mark(unit, JUST_LOST, game.side != TURKISH)
    ARABS.issue(game)


def replace_arab(game: Game, unit: Counter) -> None:
    """In scenario 3 a lost Arab other than a leader comes back next turn (12.3.3)."""
    if unit.is_arab() and not unit.is_leader() and special_rules(game) == "lawrence_alone":
        game.put(unit, WAITING, unit.steps)
        _returns_next_turn(game, unit)
    elif unit.is_arab():
        ARABS.issue(game)


lose_step = numbered(stock.lose_step, "7.5.7", "A unit with a reduced side takes a loss by turning")
lose_steps = numbered(stock.lose_steps, "7.5.7", "The owner chooses the unit that takes a loss")

LOSSES = Part("losses", lose_steps)

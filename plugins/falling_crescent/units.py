"""What is asked about a unit or an army in play, and the changes of state that many rules cause."""

from collections.abc import Callable, Iterable, Sequence

from hexwar_core.api import (
    DESTROYED,
    SELECT,
    EventType,
    Hex,
    HexSet,
    Marker,
    Verb,
    override,
    rule,
    stock,
)

from .components import Game, Units
from .counters import (
    BRITISH,
    DISRUPTED,
    EAST_BANK,
    ENTRAINED,
    MOVED,
    PANICKED,
    REPAIRING,
    STRIPPED,
    TURKISH,
    Counter,
)
from .land import EAST, WEST

DISORDERED = EventType("disrupted", "{units} {units:is|are} disrupted", 2)
PANIC = EventType("panicked", "{unit} panics", 2)
GUNS_LOST = EventType("guns_lost", "{unit} loses its guns for good", 2)


def enemy(army: str) -> str:
    return BRITISH if army == TURKISH else TURKISH


def lawrence_is_dead(game: Game) -> bool:
    return game.where(game.unit("Lawrence")) == DESTROYED


def forces(game: Game, army: str) -> Units:
    """An army's ground units on the map."""
    return game.units() & game.such_that(
        Counter.is_turkish if army == TURKISH else Counter.is_allied
    )


def ground_hexes(game: Game, army: str) -> HexSet:
    return (
        game.occupied(TURKISH)
        if army == TURKISH
        else game.hexes_of(game.such_that(Counter.is_allied))
    )


def troops(game: Game, hex: Hex) -> list[Counter]:
    """The ground units in a hex."""
    return [unit for unit in game.stack(hex) if not unit.is_ship()]


def disordered(game: Game) -> Units:
    return game.marked(DISRUPTED) | game.marked(PANICKED)


def have_moved(game: Game) -> Units:
    """Those that have moved in this turn, or have stayed put in this phase."""
    return game.marked(MOVED) | game.marked(stock.SELECTED)


def regular_hexes(game: Game) -> HexSet:
    return game.hexes_of(game.such_that(Counter.is_regular))


def in_good_order(game: Game, unit: Counter) -> bool:
    return not game.has(unit, DISRUPTED) and not game.has(unit, PANICKED)


def guns(game: Game) -> Units:
    return game.such_that(Counter.is_gun) - game.marked(STRIPPED)


def has_guns(game: Game, unit: Counter) -> bool:
    return unit.is_gun() and not game.has(unit, STRIPPED)


def face_value(game: Game, unit: Counter) -> int:
    if game.has(unit, STRIPPED):
        return game.charts.numbers.stripped_strength
    return unit.values[game.steps(unit)]


def bank(game: Game, unit: Counter) -> str:
    """Which side of the Jordan a unit is on, or of the line that continues it."""
    inland = game.charts.land.banks.get(game.hex(unit))
    return inland or (EAST if game.has(unit, EAST_BANK) else WEST)


def on_west_bank(game: Game) -> Units:
    land = game.charts.land
    return game.units_in(land.west | land.jordan) - game.marked(EAST_BANK)


def set_bank(game: Game, unit: Counter, side: str) -> None:
    game.mark(unit, EAST_BANK, side == EAST and game.hex(unit) in game.charts.land.jordan)


def nearest(game: Game, origin: Hex | HexSet, hexes: HexSet) -> HexSet:
    near = game.board.within(origin, 0)
    while hexes and not near & hexes:
        near = game.board.within(near, 1)
    return near & hexes


def halved(strength: int) -> int:
    return (strength + 1) // 2


def disrupt(game: Game, units: Iterable[Counter], cited: str) -> None:
    """Von Sanders is above disruption and panic (12.1.3)."""
    hit = tuple(u for u in units if not u.is_von_sanders() and not game.has(u, DISRUPTED))
    if hit:
        game.mark(hit, DISRUPTED)
        game.mark(hit, REPAIRING, False)
        game.emit(DISORDERED, cited, units=hit)


def panic(game: Game, unit: Counter, cited: str) -> None:
    if unit.is_von_sanders() or game.has(unit, PANICKED):
        return
    game.mark(unit, PANICKED)
    game.mark(unit, REPAIRING, False)
    game.mark(unit, ENTRAINED, False)
    game.emit(PANIC, cited, unit=unit)
    strip_guns(game, unit)


@rule(
    "7.4.3",
    "Units in panic defend at half strength with no modifier; only Germans attack",
    ruling=(
        "They lose the help of the ground and of cards on the roll. A steady leader or supporting "
        "guns still earn their own."
    ),
)
def cannot_attack_in_panic(game: Game, unit: Counter) -> bool:
    return game.has(unit, PANICKED) and not unit.is_german()


@rule(
    "7.5.5",
    "Turkish artillery that panics, breaks out or surrenders is infantry from then on",
    ruling="The railway gun has no infantry side: it stays a gun, and flees along the rails.",
)
def strip_guns(game: Game, unit: Counter) -> None:
    if unit.type == "artillery" and not game.has(unit, STRIPPED):
        game.mark(unit, STRIPPED)
        game.emit(GUNS_LOST, "7.5.5", unit=unit)


async def pick(
    game: Game, side: str, kind: str, units: Sequence[Counter], cited: str, verb: Verb = SELECT
) -> Counter:
    choice = await game.choose(side, kind, lambda: [verb.among(game.group(units))], rule=cited)
    unit: Counter = choice.argument
    return unit


def clear(game: Game, marker: Marker) -> None:
    game.mark(game.marked(marker), marker, False)


@override(stock.printed_attack)
def printed_attack(game: Game, unit: Counter) -> int:
    return face_value(game, unit)


@override(stock.printed_defence)
def printed_defence(game: Game, unit: Counter) -> int:
    return face_value(game, unit)


def _fights(unit: Counter) -> bool:
    """Every Arab counter counts, since a face-down one might be anything."""
    return unit.is_arab() or not (unit.is_staff() or unit.is_wagon())


def _is_of_the_line(unit: Counter) -> bool:
    return unit.is_arab() or unit.type in ("infantry", "cavalry", "armoured_car", "engineer")


@override(stock.combat_units)
def combat_units(game: Game) -> Units:
    return game.such_that(_fights)


TRAITS: dict[str, Callable[[Game], Units]] = {
    "cavalry": lambda game: game.such_that(Counter.is_mounted),
    "disordered": disordered,
    "fast": lambda game: game.such_that(Counter.is_swift),
    "guns": guns,
    "irregulars": lambda game: game.such_that(Counter.is_arab),
    "leaders": lambda game: game.such_that(Counter.is_staff),
    "line": lambda game: game.such_that(_is_of_the_line),
    "machine guns": lambda game: game.such_that(Counter.is_machine_gun),
    "ships": lambda game: game.such_that(Counter.is_ship),
}

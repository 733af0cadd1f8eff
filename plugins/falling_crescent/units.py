"""What is asked about a unit or an army in play, and the changes of state that many rules cause."""

from collections.abc import Callable, Iterable, Sequence

from hexwar_core.api import SELECT, EventType, Hex, HexSet, Marker, Verb, override, rule, stock

from .components import Game, Units
from .counters import (
    ARAB,
    BRITISH,
    DISRUPTED,
    EAST_BANK,
    ENTRAINED,
    PANICKED,
    REPAIRING,
    STRIPPED,
    TURKISH,
    Counter,
    is_allied,
    is_arab,
    is_german,
    is_gun,
    is_machine_gun,
    is_mounted,
    is_regular,
    is_ship,
    is_staff,
    is_swift,
    is_turkish,
    is_von_sanders,
    is_wagon,
)
from .land import EAST, WEST

DISORDERED = EventType("disrupted", "{units} {units:is|are} disrupted", 2)
PANIC = EventType("panicked", "{unit} panics", 2)
GUNS_LOST = EventType("guns_lost", "{unit} loses its guns for good", 2)


def enemy(army: str) -> str:
    return BRITISH if army == TURKISH else TURKISH


def arab_side(game: Game) -> str:
    return ARAB if game.options.players == 3 else BRITISH


def special_rules(game: Game) -> str:
    return game.charts.rules[game.scenario.name]


def set_up_kind(game: Game) -> str:
    return game.charts.setups[game.scenario.name]


def is_dash(game: Game) -> bool:
    """Whether the special rules of scenario 1 hold."""
    return special_rules(game) in ("samakh", "without_lawrence")


def is_preliminary(game: Game) -> bool:
    return game.turn <= game.charts.numbers.preliminary_turns


def forces(game: Game, army: str) -> Units:
    """An army's ground units on the map."""
    return game.units() & game.such_that(is_turkish if army == TURKISH else is_allied)


def ground_hexes(game: Game, army: str) -> HexSet:
    return game.occupied(TURKISH) if army == TURKISH else game.hexes_of(game.such_that(is_allied))


def troops(game: Game, hex: Hex) -> list[Counter]:
    """The ground units in a hex."""
    return [unit for unit in game.stack(hex) if not is_ship(unit)]


def disordered(game: Game) -> Units:
    return game.marked(DISRUPTED) | game.marked(PANICKED)


def regular_hexes(game: Game) -> HexSet:
    return game.hexes_of(game.such_that(is_regular))


def in_good_order(game: Game, unit: Counter) -> bool:
    return not game.has(unit, DISRUPTED) and not game.has(unit, PANICKED)


def guns(game: Game) -> Units:
    return game.such_that(is_gun) - game.marked(STRIPPED)


def has_guns(game: Game, unit: Counter) -> bool:
    return is_gun(unit) and not game.has(unit, STRIPPED)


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


def halved(strength: int) -> int:
    return (strength + 1) // 2


def disrupt(game: Game, units: Iterable[Counter], cited: str) -> None:
    """Von Sanders is above disruption and panic (12.1.3)."""
    hit = tuple(u for u in units if not is_von_sanders(u) and not game.has(u, DISRUPTED))
    if hit:
        game.mark(hit, DISRUPTED)
        game.mark(hit, REPAIRING, False)
        game.emit(DISORDERED, cited, units=hit)


def panic(game: Game, unit: Counter, cited: str) -> None:
    if is_von_sanders(unit) or game.has(unit, PANICKED):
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
    return game.has(unit, PANICKED) and not is_german(unit)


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
    return is_arab(unit) or not (is_staff(unit) or is_wagon(unit))


def _is_of_the_line(unit: Counter) -> bool:
    return is_arab(unit) or unit.type in ("infantry", "cavalry", "armoured_car", "engineer")


@override(stock.combat_units)
def combat_units(game: Game) -> Units:
    return game.such_that(_fights)


TRAITS: dict[str, Callable[[Game], Units]] = {
    "cavalry": lambda game: game.such_that(is_mounted),
    "disordered": disordered,
    "fast": lambda game: game.such_that(is_swift),
    "guns": guns,
    "irregulars": lambda game: game.such_that(is_arab),
    "leaders": lambda game: game.such_that(is_staff),
    "line": lambda game: game.such_that(_is_of_the_line),
    "machine guns": lambda game: game.such_that(is_machine_gun),
    "ships": lambda game: game.such_that(is_ship),
}

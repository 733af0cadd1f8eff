"""Hammada: finding it, breaking down in it, and repairs (K4 to K8)."""

from collections.abc import Iterable

from hexwar_core.api import (
    D100,
    Dice,
    EventType,
    Hex,
    HexMarker,
    HexSet,
    Marker,
    RollUnder,
    Var,
    rule,
    step_id,
    stock,
)

from .charts import HAMMADA
from .components import Game
from .counters import BROKEN_DOWN, CAR, REFEREE, TRACKED, Piece, is_vehicle
from .sightings import witnesses
from .storm import has_cleared

ROCKS = HexMarker(HAMMADA, secret=True)
"""The hammada; `ROCKS.of(side)` is the part that a side has found."""
CROSSED = HexMarker("crossed", secret=True)
"""`CROSSED.of(side)`: where a side has been, and so knows whether there is hammada."""
HAS_ROLLED = Marker("breakdown_rolled", until="turn", secret=True)
JUST_BROKEN = Marker("just_broken", until="turn")
JOLTED: Var[Piece | None] = Var("jolted", None, secret=True)
"""A side's vehicle that owes a breakdown roll."""

FOUND = EventType("hammada", "{unit} is in hammada at {hex}", 2)
REVEALED = EventType("hammada_shown", "The dust has settled, and all the hammada can be seen")
HELD = EventType("no_breakdown", "breakdown roll {roll}, under {limit}: {unit} drives on", 2)
BROKE = EventType("breakdown", "breakdown roll {roll}: {unit} breaks down", 2)
REPAIR = EventType("repair", "{unit} needs {test} for repairs, and rolls {roll}: {outcome}")


def patch(game: Game, centre: Hex, radius: int) -> HexSet:
    """Other terrain takes precedence."""
    return game.charts.survey.circle(centre, radius) & game.charts.hard_pan


def lay(game: Game, centres: Iterable[Hex]) -> None:
    game.mark(game.board.all, ROCKS, False)
    for centre, (_, radius) in zip(centres, game.charts.patches, strict=True):
        game.mark(patch(game, centre, radius), ROCKS)
    for side in () if game.options.fog.enabled else game.sides:
        _show_all(game, side)


def _show_all(game: Game, side: str) -> None:
    game.mark(game.board.all, ROCKS.of(side), False)
    game.mark(game.marked(ROCKS), ROCKS.of(side))
    game.mark(game.board.all, CROSSED.of(side), False)


@step_id("shift_hammada")
async def shift_hammada(game: Game) -> None:
    centres, shift = [], game.charts.numbers.hammada_shift
    for centre, _ in game.charts.patches if game.options.shift_hammada else ():
        places = Dice({hex.label: 1 for hex in game.charts.survey.circle(centre, shift)})
        centres.append(game.board[await game.roll(places, "hammada", centre, seen_by=REFEREE)])
    if centres:
        lay(game, centres)


def is_public(game: Game) -> bool:
    return has_cleared(game) or not game.options.fog.enabled


def show_hammada(game: Game) -> None:
    if is_public(game) and any(found(game, side) != game.marked(ROCKS) for side in game.sides):
        for side in game.sides:
            _show_all(game, side)
        game.emit(REVEALED, "K8")


def found(game: Game, side: str) -> HexSet:
    return game.marked(ROCKS.of(side))


@rule(
    "K8",
    "Hammada cannot be seen in the storm; a unit that enters it is told",
    provenance="rulebook",
    ruling=(
        "Only that hex is learnt, and the unit stops for new orders. It enters even if it lacks "
        "the second point. All hammada is shown once visibility is unlimited."
    ),
)
def discovers(game: Game, unit: Piece, hex: Hex) -> bool:
    if not is_public(game):
        game.mark(hex, CROSSED.of(unit.side))
    if hex not in game.marked(ROCKS) or hex in found(game, unit.side):
        return False
    game.mark(hex, ROCKS.of(unit.side))
    return True


@rule(
    "K7",
    "Movement through hammada is halved",
    provenance="rulebook",
    ruling="Each hex counts double, in points and against the storm's limit.",
)
def hammada_cost(game: Game, unit: Piece) -> int:
    return int(stock.mobility(game, unit).costs.terrain[HAMMADA] or 0)


@rule(
    "K6",
    "Each further advance through hammada needs another roll",
    provenance="rulebook",
    ruling="An advance is a turn's move: roll in its first hammada hex. See `breakdown_per_hex`.",
)
def must_roll(game: Game, unit: Piece) -> bool:
    if game.hex(unit) not in game.marked(ROCKS) or not is_vehicle(unit):
        return False
    return game.options.breakdown_per_hex or not game.has(unit, HAS_ROLLED.of(unit.side))


def _rolls_as_armour(game: Game, unit: Piece) -> bool:
    return unit.drive == TRACKED or (unit.kind == CAR and game.options.cars_as_armour)


@rule(
    "K4",
    "In hammada, armour breaks down on 80 or more and wheels on 70 or more",
    provenance="rulebook",
    ruling="Armoured cars roll as wheels (see `cars_as_armour`). A broken-down vehicle can fire.",
)
async def roll_for_breakdown(game: Game, side: str) -> None:
    unit, numbers = game[JOLTED.of(side)], game.charts.numbers
    assert unit is not None
    roll = await game.roll(D100, "breakdown", unit, seen_by=REFEREE)
    game[JOLTED.of(side)] = None
    game.mark(unit, HAS_ROLLED.of(side))
    armour = _rolls_as_armour(game, unit)
    limit = numbers.armour_breaks_from if armour else numbers.wheels_break_from
    if roll < limit:
        game.emit(HELD, "K4", seen_by=[side], unit=unit, roll=roll, limit=limit)
        return
    game.mark(unit, BROKEN_DOWN)
    game.mark(unit, JUST_BROKEN)
    game.emit(BROKE, "K4", seen_by=witnesses(game, unit), unit=unit, roll=roll)


@rule(
    "K6",
    "A whole turn must pass before a repair roll",
    provenance="rulebook",
    ruling="The first roll comes at the end of the turn after the breakdown.",
)
def awaiting_repair(game: Game) -> list[Piece]:
    return list(game.marked(BROKEN_DOWN) - game.marked(JUST_BROKEN))


@step_id("repair")
@rule("K5", "Armour is repaired on 20 or less, and wheels on 40 or less", provenance="rulebook")
async def repair(game: Game) -> None:
    numbers, rolls = game.charts.numbers, []
    for unit in awaiting_repair(game):
        armour = _rolls_as_armour(game, unit)
        test = RollUnder(numbers.armour_repair if armour else numbers.wheels_repair)
        rolls.append((unit, test, *await test.roll(game, "repair", unit, seen_by=REFEREE)))
    for unit, test, mended, roll in rolls:
        game.mark(unit, BROKEN_DOWN, not mended)
        outcome, audience = "repaired" if mended else "still broken down", witnesses(game, unit)
        game.emit(
            REPAIR, "K5", seen_by=audience, unit=unit, test=str(test), roll=roll, outcome=outcome
        )

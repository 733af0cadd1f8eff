"""Barrages (1.10, 1.11b) and the disorganization that they cause (1.9)."""

from collections.abc import Sequence
from math import floor

from hexwar_core.api import (
    END,
    JOIN,
    RESOLVE,
    TARGET,
    Action,
    EventType,
    Hex,
    HexSet,
    Modifier,
    Offers,
    Points,
    UnitSet,
    override,
    rule,
    step_id,
    stock,
)

from . import rommel
from .air import AIR_POINTS, commit_air
from .components import BarrageResult, Game, in_words
from .counters import DG, MOVING_MODE, REVEALED, UNSUPPLIED, Counter, is_artillery
from .ground import troops
from .odds import FACTOR, cover
from .units import HALF, disorganization_factor

SHIFT = EventType("shift", "{amount:+} {reason}", 2)
BARRAGED = EventType("barraged", "Barrage on {hex} by {firers}: {points} {points:point|points}")
BARRAGE_RESULT = EventType("barrage_result", "roll {roll} on column {column}: {result}", 2)
DISORGANIZED = EventType("disorganized", "{units} {units:is|are} DG", 2)
EMPTIED = EventType("emptied", "{hex} is empty, and no unit may advance into it", 2)
RECOVERED = EventType("recovered", "{units} {units:recovers|recover} from DG")


@rule("1.10c", "A gun fires once a phase, undivided, and a hex is barraged once a phase")
def ready_guns(game: Game) -> UnitSet[Counter]:
    return (
        game.counters.only(game.units(game.side), "1.10b", "is not one of your units in play")
        .only(game.such_that(is_artillery), "1.10b", "is not artillery")
        .unless(game.marked(UNSUPPLIED), "1.8g", "is out of supply")
        .unless(game.marked(stock.COMMITTED), "1.10c", "has already fired in this phase")
    )


@rule("1.10b", "Artillery reaches four hexes, needs no line of sight, and never adds to an attack")
def barrage_range(game: Game, hexes: Hex | HexSet) -> HexSet:
    return game.board.within(hexes, game.charts.numbers.barrage_range)


@rule(
    "1.11b",
    "Each air point adds five to a barrage, with artillery or alone",
    ruling="Air alone reaches any hex, and takes the shift for having no spotter.",
)
def air_barrage_points(game: Game, air: int) -> int:
    return air * game.charts.numbers.air_barrage_points


def barrage_targets(game: Game) -> HexSet:
    hexes = game.board.all.only(game.enemy_hexes(game.side), "1.10d", "holds no enemy unit")
    hexes = hexes.unless(
        game.marked(stock.ATTACKED), "1.10c", "has already been barraged in this phase"
    )
    if game[AIR_POINTS.of(game.side)]:
        return hexes
    in_range = barrage_range(game, game.hexes_of(ready_guns(game)))
    return hexes.only(in_range, "1.10b", "is beyond every gun that can still fire")


def barrage_points(game: Game, guns: Sequence[Counter], air: int) -> int:
    total: Points = air_barrage_points(game, air)
    for gun in guns:
        printed = gun.moving_barrage if game.has(gun, MOVING_MODE) else gun.barrage
        total += printed * disorganization_factor(game, gun)
    return floor(total + HALF)


@rule(
    "chart.barrage",
    "The target's terrain and the lack of an adjacent spotter shift the barrage column",
    provenance="public",
    ruling="Bardia's trenches shift as ordinary ones.",
)
def barrage_shifts(game: Game, target: Hex, side: str) -> list[Modifier]:
    terrain = cover(game, target, game.opponent(side))
    spotted = game.board.within(target, 1) & game.occupied(side)
    cited = "chart.barrage"
    shifts = [
        Modifier(terrain.barrage, in_words(terrain.name), cited),
        Modifier(0 if spotted else game.charts.numbers.unspotted_shift, "no spotter", cited),
    ]
    return [shift for shift in shifts if shift.amount]


@step_id("barrage")
async def barrage(game: Game) -> bool:
    def offers() -> Offers:
        return [TARGET.among(barrage_targets(game)), END]

    side = game.side
    choice = await game.choose(side, "barrage", offers, rule="1.10b", always_ask=True)
    if choice.verb is END:
        return False
    target = choice.hex
    guns: tuple[Counter, ...] = ()
    while (choice := await _next_gun(game, target, guns)).verb is JOIN:
        guns += (choice.argument,)
        game.mark(guns, stock.COMMITTED)
    least = 0 if guns else 1
    air = await commit_air(game, side, "barrage air", "1.11b", least, target=target, guns=guns)
    game.mark(target, stock.ATTACKED)
    await suffer(game, target, await fire(game, target, guns, air))
    return True


async def _next_gun(game: Game, target: Hex, guns: tuple[Counter, ...]) -> Action:
    def offers() -> Offers:
        in_range = game.units_in(barrage_range(game, target))
        able = ready_guns(game).only(in_range, "1.10b", "is out of range")
        air = game[AIR_POINTS.of(game.side)]
        return [JOIN.among(able), RESOLVE if guns or air else None]

    return await game.choose(game.side, "guns", offers, rule="1.10b", target=target, guns=guns)


@rule("1.10d", "Two dice on the Barrage Table give no result, DG, or steps lost and DG")
async def fire(game: Game, target: Hex, guns: Sequence[Counter], air: int) -> BarrageResult:
    table, points = game.charts.barrage, barrage_points(game, guns, air)
    firers = (*guns, f"{air} air point{'s' * (air > 1)}") if air else tuple(guns)
    game.emit(BARRAGED, "1.10b" if guns else "1.11b", hex=target, firers=firers, points=points)
    for gun in guns:
        if (factor := disorganization_factor(game, gun)) != 1:
            game.emit(FACTOR, "1.9a", units=(gun,), factor=factor, reason="DG")
    shifts = barrage_shifts(game, target, game.side)
    for amount, reason, cited in shifts:
        game.emit(SHIFT, cited, amount=amount, reason=reason)
    column = table.clamp(table.column_for(points))
    roll = await table.resolve(game, column, "barrage", target, shifts=shifts)
    game.emit(BARRAGE_RESULT, "1.10d", roll=roll.roll, column=roll.column, result=str(roll.result))
    return roll.result


@rule("1.10e", "A barrage takes effect at once, and nobody advances into a hex that it empties")
async def suffer(game: Game, target: Hex, result: BarrageResult) -> None:
    stack = game.stack(target)
    if result.steps:
        await barrage_losses(game, troops(game, target), result.steps)
    if not troops(game, target):
        await rommel.follow(game, stack)
        game.emit(EMPTIED, "1.10e", hex=target)
    elif result.disorganizes:
        stock.disorder(game, troops(game, target), "disrupted", "1.9")


@rule("1.10f", "The owner takes a barrage's step losses from whichever units he likes")
async def barrage_losses(game: Game, units: Sequence[Counter], steps: int) -> None:
    game.mark(units, REVEALED)
    # Each step is a loss of its own, so that it may fall on any unit.
    for loss in [steps] if steps >= sum(map(game.steps, units)) else [1] * steps:
        await stock.pay_steps(game, units, loss, "1.10f")


@override(stock.disorder)
@rule("1.9", "A barrage that takes effect disorganizes every unit in the hex")
def disorganize(game: Game, units: Sequence[Counter], kind: str, cited: str) -> None:
    game.mark(units, DG)
    game.emit(DISORGANIZED, cited, units=tuple(units))


@rule("1.9b", "A side's units recover at the end of its own player turn, supplied or not")
def remove_disorganization(game: Game) -> None:
    if units := game.marked(DG) & game.units(game.side):
        game.mark(units, DG, on=False)
        game.emit(RECOVERED, "1.9b", units=tuple(units))

"""Morale, the town, and the end of the game."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from hexwar_core.api import (
    DESTROYED,
    EventType,
    Hex,
    HexMarker,
    Part,
    Result,
    RollUnder,
    Var,
    override,
    rule,
    step_id,
    stock,
)

from .casualties import JUST_PINNED
from .components import Game, taking_part
from .counters import (
    ABOARD,
    BRITISH,
    EMPLACED,
    ITALIAN,
    PINNED,
    REFEREE,
    SQUAD,
    TANK,
    Piece,
    is_armed,
)
from .sightings import witnesses
from .storm import clock

TAKEN = HexMarker("british_town", secret=True)
"""The town hexes that the British hold; `TAKEN.of(side)` is what a side believes of that."""
VIEWER: Var[str | None] = Var("viewer", None, secret=True)
"""`VIEWER.of(side)` is set in that side's view."""

RALLY = EventType("rally", "{unit} needs {test} to rally, and rolls {roll}: {outcome}")
CAPTURED = EventType("captured", "{unit} holds the town hex {hex} for the {side:title} side")
LOSS_SEEN = EventType("loss_seen", "The {side:title} side sees that {unit} holds {hex}")
WITHDREW = EventType("withdrew", "The {side:title} side has lost too much, and withdraws")


@step_id("rally")
@rule(
    "B11",
    "From the next turn, a pinned unit rallies on 60 or less (Italians 45), 15 more if emplaced",
    ruling="A pinned unit cannot move or assault. A new pin puts off its roll again.",
)
async def rally(game: Game) -> None:
    numbers, rolls = game.charts.numbers, []
    for unit in game.marked(PINNED) - game.marked(JUST_PINNED):
        number = numbers.rally_italian if unit.nation == ITALIAN else numbers.rally
        test = RollUnder(number + numbers.rally_emplaced_bonus * game.has(unit, EMPLACED))
        rolls.append((unit, test, *await test.roll(game, "rally", unit, seen_by=REFEREE)))
    for unit, test, rallied, roll in rolls:
        game.mark(unit, PINNED, not rallied)
        outcome, audience = "rallied" if rallied else "still pinned", witnesses(game, unit)
        game.emit(
            RALLY, "B11", seen_by=audience, unit=unit, test=str(test), roll=roll, outcome=outcome
        )


def can_hold(unit: Piece) -> bool:
    return unit.kind in (SQUAD, TANK)


@override(stock.take_hexes)
@rule(
    "B12",
    "A town hex belongs to the last side with a squad or tank in it; all start Axis",
    ruling="A passenger holds nothing. A side learns of a loss only if it sees the unit there.",
)
def take_hexes(game: Game, units: Sequence[Piece], hexes: Sequence[Hex]) -> None:
    for unit, hex in () if game.scenario.is_from_file else product(units, hexes):
        if hex not in game.charts.town or not can_hold(unit) or game.has(unit, ABOARD):
            continue
        british = unit.side == BRITISH
        game.mark(hex, TAKEN, british)
        told = [s for s in witnesses(game, unit) if (hex in game.marked(TAKEN.of(s))) != british]
        for side in told:
            game.mark(hex, TAKEN.of(side), british)
        if unit.side in told:
            game.emit(CAPTURED, "B12", seen_by=told, unit=unit, hex=hex, side=unit.side)
        elif told:
            game.emit(LOSS_SEEN, "B12", seen_by=told, unit=unit, hex=hex, side=told[0])


def occupy(game: Game, unit: Piece) -> None:
    stock.take_hexes(game, [unit], [game.hex(unit)])


def viewer(game: Game) -> str | None:
    """Whose view this is; `None` on the referee's table."""
    return next((side for side in game.sides if game[VIEWER.of(side)]), None)


@override(stock.score)
def score(game: Game, side: str) -> int:
    """The town hexes that a side holds, as far as the viewer knows."""
    british = len(game.marked(TAKEN.of(own) if (own := viewer(game)) else TAKEN))
    return british if side == BRITISH else len(game.charts.town) - british


@rule("B11", "With `withdrawal`, a side that has lost 70% of its armed units withdraws and loses")
def withdraws(game: Game, side: str) -> bool:
    if not game.options.withdrawal:
        return False
    armed = [unit for unit in taking_part(game) if unit.side == side and is_armed(unit)]
    lost = sum(game.where(unit) == DESTROYED for unit in armed)
    return lost > 0 and 100 * lost >= game.charts.numbers.withdraw_percent * len(armed)


@override(stock.outright_winner)
def outright_winner(game: Game, when: str) -> str | None:
    staying = [side for side in game.sides if when != "turn" or not withdraws(game, side)]
    return staying[0] if len(staying) == 1 else None


@override(stock.outright_result)
def outright_result(game: Game, when: str) -> Result | None:
    if winner := stock.outright_winner(game, when):
        return stock.result_for(game, winner, f"{winner.title()} victory: the enemy withdraws")
    if when == "turn" and all(withdraws(game, side) for side in game.sides):
        return stock.result_for(game, None, "Draw: both sides withdraw")
    return None


@override(stock.final_result)
def final_result(game: Game) -> Result:
    result = stock.by_lead(game, {"victory: the town is held": 0})
    return result if result.winner else replace(result, level="Draw: the town is divided")


def last_contact_turn(game: Game) -> int:
    start = (
        game.scenario.first_turn
        if game.scenario.is_from_file
        else game.charts.numbers.clock_starts_by
    )
    return game.scenario.last_turn - start + 1


@rule(
    "B12",
    "After contact turn 18, the side that holds most of the town wins",
    ruling="However late the contact, play ends after turn 23. See `clock_starts_anyway`.",
)
def check_victory(game: Game) -> None:
    for unit in game.units_in(game.charts.town):
        occupy(game, unit)
    if result := stock.outright_result(game, "turn"):
        for side in game.sides:
            if side != result.winner:
                game.emit(WITHDREW, "B11", side=side)
        game.finish(result, "B11")
    timed_out = not game.scenario.is_from_file and clock(game) >= max(1, last_contact_turn(game))
    if timed_out or game.turn >= game.scenario.last_turn:
        stock.judge(game)


VICTORY = Part(
    "victory",
    check_victory,
    about="The side that holds most of the town at the end wins (B12)",
    not_lent="its objective is the town on its own table",
    not_borrowed="another game's objectives are not on its table",
)

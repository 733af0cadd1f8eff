"""The movement phase: a side's orders, and all that interrupts them.

Each step asks at most one side, and asks before it changes anything. What carries over is in
secret variables, so a side's view can be completed into a whole game at any moment.
"""

from collections.abc import Awaitable, Callable

from hexwar_core.api import (
    DONE,
    END,
    MOVE,
    SELECT,
    EventType,
    Hex,
    Offers,
    UnitSet,
    Var,
    rule,
    step_id,
)

from .components import Game
from .contact import after_step, encounter, is_under_way
from .convoy import FINISHED, following, has_stragglers, is_in_station, stations
from .counters import DIRECTIONS, FACE, FACING, MOVED, Piece, is_carrier, is_vehicle
from .driving import (
    UNDER_WAY,
    blunder,
    drive_on,
    leg_of,
    order_leg,
    runs_into_enemy,
    tell_of_hammada,
)
from .ground import able_to_move, can_move, left, legs, spend, turning_cost, turning_costs
from .hammada import JOLTED, discovers, roll_for_breakdown
from .plots import plotters
from .plotting import own_units
from .react import (
    OWED,
    REVERSE,
    choose_reaction,
    exchange_fire,
    leg_offers,
    make_owed_move,
    undecided,
)
from .setup import arrive, choose_facing, next_arrival
from .sightings import look_around, witnesses
from .transport import LOAD, UNLOAD, boarders, cargo, drop_zones, load, unload
from .victory import occupy

DICE = "dice"

ACTIVE: Var[Piece | None] = Var("active", None, until="phase", secret=True)

TURNED = EventType("turned", "{unit} turns to face {direction}")

Business = Callable[[Game, str], Awaitable[None]]


def interruption(game: Game) -> tuple[Business, str, str] | None:
    """What must come before the next order: its procedure, whose it is, and who is asked."""
    order = (phasing := game.side, game.opponent(phasing))
    for side in order:
        if game[JOLTED.of(side)]:
            return roll_for_breakdown, side, DICE
    if is_under_way(game):
        for side in order:
            if undecided(game, side):
                return choose_reaction, side, side
        return exchange_fire, phasing, DICE
    for side in order:
        if game[UNDER_WAY.of(side)]:
            return _drive, side, DICE
    for side in order:
        if game[OWED.of(side)]:
            return make_owed_move, side, side
    return None


async def _drive(game: Game, side: str) -> None:
    if leg := leg_of(game, side):
        drive_on(game, leg)


@step_id("move")
@rule(
    "B2",
    "A side moves its units one at a time, hex by hex",
    ruling="An order names the end of a straight leg. The unit stops early if it meets anything.",
)
async def move(game: Game) -> bool:
    side = game.side
    if pending := interruption(game):
        await pending[0](game, pending[1])
    elif unit := game[ACTIVE.of(side)]:
        await _give_orders(game, unit)
    elif unit := next_arrival(game, side):
        await arrive(game, unit)
    else:
        choice = await game.choose(
            side, "movement", lambda: _menu(game, side), rule="B2", secret=True
        )
        game[ACTIVE.of(side)] = choice.argument
        return choice.verb is not END
    return True


def _menu(game: Game, side: str) -> Offers:
    waiting = own_units(game, side).unless(game.marked(FINISHED.of(side)), "B2", "has moved")
    # A truck that cannot drive can still be unloaded.
    laden = game.group([unit for unit in waiting & game.such_that(is_carrier) if cargo(game, unit)])
    able = able_to_move(game, waiting, side).unless(plotters(game, side), "K11", "has plotted")
    units: UnitSet[Piece] = able
    if not laden <= able:
        units = waiting.only(able | laden, "B2", "cannot move")
    return [None if has_stragglers(game, side) else END, SELECT.among(units)]


def _turns(game: Game, unit: Piece) -> list[str]:
    if not is_vehicle(unit) or not can_move(game, unit):
        return []
    facing, points = FACING.of(game, unit), left(game, unit)[0]
    costs = turning_costs(game, unit, facing)
    return [name for way, name in enumerate(DIRECTIONS) if way != facing and costs[way] <= points]


def _orders(game: Game, unit: Piece) -> Offers:
    forwards, backwards = legs(game, unit)
    if ahead := stations(game, unit):
        forwards, backwards = (following(game, unit, ahead, each) for each in (forwards, backwards))
        if (forwards or backwards) and not is_in_station(game, unit, ahead):
            return leg_offers(game, unit, forwards, backwards)
    offers: Offers = [
        DONE,
        *leg_offers(game, unit, forwards, backwards),
        FACE.among(_turns(game, unit)),
    ]
    if passenger := cargo(game, unit):
        return [*offers, UNLOAD.among(drop_zones(game, unit, passenger))]
    return [*offers, LOAD.among(boarders(game, unit)) if unit.carrier else None]


async def _give_orders(game: Game, unit: Piece) -> None:
    side = unit.side
    if not game.on_map(unit) or not (can_move(game, unit) or cargo(game, unit)):
        return _finish(game, unit)
    choice = await game.choose(
        side, "orders", lambda: _orders(game, unit), rule="B2", secret=True, unit=unit
    )
    if choice.verb is LOAD:
        load(game, unit, choice.argument)
        look_around(game)
    elif choice.verb is UNLOAD:
        await _unload(game, unit, choice.hex)
    elif choice.verb in (MOVE, REVERSE):
        order_leg(game, unit, choice.hex, choice.verb is REVERSE)
    else:
        _finish(game, unit)
        if choice.verb is FACE:
            _turn(game, unit, choice.argument)
    return None


def _finish(game: Game, unit: Piece) -> None:
    game[ACTIVE.of(unit.side)] = None
    game.mark(unit, FINISHED.of(unit.side), game.on_map(unit))


def _turn(game: Game, unit: Piece, name: str) -> None:
    direction, before = DIRECTIONS.index(name), encounter(game, unit)
    spend(game, unit, turning_cost(game, unit, FACING.of(game, unit), direction))
    game.mark(unit, MOVED)
    FACING.turn(game, unit, direction)
    game.emit(TURNED, "B2", seen_by=witnesses(game, unit), unit=unit, direction=name)
    after_step(game, unit, before, encounter(game, unit))


async def _unload(game: Game, truck: Piece, hex: Hex) -> None:
    unit = cargo(game, truck)
    assert unit is not None
    if runs_into_enemy(game, unit, hex):
        return blunder(game, truck, hex)
    unload(game, truck, unit, hex, await choose_facing(game, unit, hex))
    game.reveal()
    if discovers(game, unit, hex):
        tell_of_hammada(game, unit)
    look_around(game)
    return occupy(game, unit)

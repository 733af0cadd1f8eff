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
    Action,
    EventType,
    Hex,
    HexSet,
    Marker,
    Offers,
    Part,
    UnitSet,
    Var,
    numbered,
    override,
    rule,
    stock,
)

from .components import Game
from .contact import after_step, encounter, is_under_way
from .counters import DIRECTIONS, FACE, FACING, MOVED, Piece, is_carrier, is_vehicle
from .driving import UNDER_WAY, blunder, drive_on, get_away, order_leg, runs_into_enemy, settle
from .gunnery import plotters
from .hammada import JOLTED, roll_for_breakdown
from .legs import (
    REVERSE,
    able_to_move,
    after_turning,
    can_move,
    leg_ends,
    leg_offers,
    spend,
    turning_cost,
)
from .plotting import own_units
from .react import OWED, choose_reaction, exchange_fire, make_owed_move, undecided
from .setup import choose_facing
from .sightings import look_around, lose_sight, witnesses
from .storm import clock
from .transport import LOAD, UNLOAD, boarders, cargo, drop_zones, load, unload
from .victory import occupy

FINISHED = Marker("finished", until="phase", secret=True)


@rule(
    "K2",
    "Convoys may drive two abreast",
    provenance="rulebook",
    ruling="The first of a group to move leads. The rest may keep station beside it or behind.",
)
def stations(game: Game, unit: Piece) -> HexSet | None:
    """The hexes of those that a unit must follow; `None` if it is free."""
    if not unit.convoy or clock(game):
        return None
    ahead = [u for u in game.marked(FINISHED.of(unit.side)) if u.convoy == unit.convoy]
    return game.board.set(map(game.hex, ahead)) or None


@rule(
    "B13",
    "Until first contact, each German vehicle ends its move within 2 of another of its group",
    ruling="It must close on one that has moved, or get as near as it can.",
)
def is_straggling(game: Game, unit: Piece) -> bool:
    ahead, gap = stations(game, unit), game.charts.numbers.convoy_gap
    return ahead is not None and game.hex(unit) not in game.board.within(ahead, gap)


def following(game: Game, unit: Piece, hexes: HexSet) -> HexSet:
    """Those of `hexes` that are in station, or nearer to it than the unit is."""
    if not (ahead := stations(game, unit)):
        return hexes
    gap = min(map(game.hex(unit).distance, ahead))
    allowed = game.board.within(ahead, max(game.charts.numbers.convoy_gap, gap - 1))
    return hexes.only(allowed, "B13", "does not keep up with the convoy")


def has_stragglers(game: Game) -> bool:
    """Whether a unit that may still drive must close up."""
    units = () if clock(game) else stock.movers(game) - plotters(game, game.side)
    return any(is_straggling(game, unit) and can_move(game, unit) for unit in units)


DICE = "dice"

ACTIVE: Var[Piece | None] = Var("active", None, until="phase", secret=True)

TURNED = EventType("turned", "{unit} turns to face {direction}")

Business = Callable[[Game, str], Awaitable[None]]

move = numbered(
    stock.move,
    "B2",
    "A side moves its units one at a time, hex by hex",
    ruling="An order names the end of a straight leg. The unit stops early if it meets anything.",
)

MOVEMENT = Part(
    "movement",
    move,
    about="Secret orders move a unit in straight legs, until a sighting or a shot stops it (B2)",
    not_lent="it needs facing, and a referee who interrupts each move",
    not_borrowed="its referee must follow each hex of a move, for sightings, REACT and hammada",
)


def pending(game: Game) -> tuple[Business, str, str] | None:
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
            return drive_on, side, DICE
    for side in order:
        if game[OWED.of(side)]:
            return make_owed_move, side, side
    return None


@override(stock.interruption)
async def interruption(game: Game) -> bool:
    """A unit's move goes on, an order at a time, with whatever each order has led to between."""
    if business := pending(game):
        await business[0](game, business[1])
    elif unit := game[ACTIVE.of(game.side)]:
        able = game.on_map(unit) and (can_move(game, unit) or cargo(game, unit))
        if not (able and await stock.move_unit(game, unit)):
            _finish(game, unit)
    else:
        return await stock.arrive(game)
    return True


@override(stock.moves_in_secret)
def moves_in_secret(game: Game) -> bool:
    return True


@override(stock.movers)
def movers(game: Game) -> UnitSet[Piece]:
    side = game.side
    waiting = own_units(game, side).unless(game.marked(FINISHED.of(side)), "B2", "has moved")
    able = able_to_move(game, waiting, side).unless(plotters(game, side), "K11", "has plotted")
    # A truck that cannot drive can still be unloaded.
    laden = game.group([u for u in waiting & game.such_that(is_carrier) if cargo(game, u)])
    return able if laden <= able else waiting.only(able | laden, "B2", "cannot move")


@override(stock.mover_offers)
def mover_offers(game: Game) -> Offers:
    return [None if has_stragglers(game) else END, SELECT.among(stock.movers(game))]


@override(stock.give_order)
async def give_order(game: Game, choice: Action) -> bool:
    game[ACTIVE.of(game.side)] = choice.argument
    if choice.verb is END:
        lose_sight(game, game.side)
    return choice.verb is not END


@override(stock.destinations)
def destinations(game: Game, unit: Piece) -> HexSet:
    """Where a unit's next leg may end, forwards or in reverse, as far as its side knows."""
    return following(game, unit, leg_ends(game, unit))


@override(stock.destination_offers)
def destination_offers(game: Game, unit: Piece) -> Offers:
    ends, points = stock.destinations(game, unit), after_turning(game, unit)
    legs, facing = leg_offers(game, unit, ends), FACING.of(game, unit)
    if ends and is_straggling(game, unit):
        return legs
    turns = [name for way, name in enumerate(DIRECTIONS) if way != facing and points[way] >= 0]
    may_turn = is_vehicle(unit) and (ends or can_move(game, unit))
    offers: Offers = [DONE, *legs, FACE.among(turns if may_turn else [])]
    if passenger := cargo(game, unit):
        return [*offers, UNLOAD.among(drop_zones(game, unit, passenger))]
    return [*offers, LOAD.among(boarders(game, unit)) if unit.carrier else None]


@override(stock.travel)
async def travel(game: Game, unit: Piece, choice: Action) -> None:
    if choice.verb in (MOVE, REVERSE):
        order_leg(game, unit, choice.hex, choice.verb is REVERSE)
    elif choice.verb is LOAD:
        get_away(game, [choice.argument], game.hex(unit))
        load(game, unit, choice.argument)
        look_around(game)
    elif choice.verb is UNLOAD:
        await _unload(game, unit, choice.hex)
    else:
        _finish(game, unit)
        _turn(game, unit, choice.argument)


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
    lose_sight(game, unit.side)


async def _unload(game: Game, truck: Piece, hex: Hex) -> None:
    unit = cargo(game, truck)
    assert unit is not None
    if runs_into_enemy(game, unit, hex):
        return blunder(game, truck, hex)
    facing = await choose_facing(game, unit, hex)
    get_away(game, [unit], hex)
    unload(game, truck, unit, hex, facing)
    game.reveal()
    settle(game, unit)
    look_around(game)
    return occupy(game, unit)

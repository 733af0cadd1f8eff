"""The slot `movement`: who may move, how far, and the phase in which they do."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from hexwar_core.engine.actions import Action, Offers
from hexwar_core.engine.caching import cached
from hexwar_core.engine.pieces import Marker, UnitSet
from hexwar_core.engine.rules import rule
from hexwar_core.engine.sequence import step_id
from hexwar_core.engine.verbs import DONE, END, MOVE, SELECT
from hexwar_core.grid.board import Hex, HexSet
from hexwar_core.grid.mobility import Points, Reach
from hexwar_core.rules.ground import entry, go, mobility, steps
from hexwar_core.rules.parts import Game, cite
from hexwar_core.rules.stacking import with_room
from hexwar_core.rules.zones import is_locked, past_zones, stops_moves, zones_for

SELECTED = Marker("selected", until="phase")
"""Is on each unit that has had its move in this phase."""


@rule("move.allowance", "A unit has its printed allowance, less for weather and lack of supply")
def allowance(game: Game, unit: Any) -> Points:
    """A unit's movement points in this phase. By default, its attribute `move`."""
    points: Points = unit.move
    return points


@cached
def without_points(game: Game, side: str) -> UnitSet[Any]:
    """A side's counters that have no movement points now."""
    return game.group([u for u in game.units(side) if not allowance(game, u)])


@rule("move.units", "Each unit that the phase allows may move once")
def movers(game: Game) -> UnitSet[Any]:
    """The units that may still move. Narrow it with `unless`, and the refusal cites your rule."""
    cited, side = cite(game, movers), game.side
    return (
        game.counters.only(game.units(side), cited, "is not one of your units on the map")
        .unless(game.marked(SELECTED), cited, "has already moved")
        .unless(without_points(game, side), cite(game, allowance), "has no movement points")
    )


@rule("move.reach", "Points lead through terrain, and past zones of control", slot="movement")
def reach(game: Game, unit: Any, points: Points, *, under_way: bool = False) -> Reach:
    """Where some points take a unit, through terrain and zones of control.

    `under_way` says that it entered its hex in this move, so that a zone there may have stopped it.
    """
    start, zones = game.hex(unit), zones_for(game, unit)
    halted = is_locked(game, unit) or (under_way and stops_moves(game) and start in zones)
    through = game.board.none if halted else entry(game, unit)
    return past_zones(game, mobility(game, unit), start, points, through, zones)


@rule("move.minimum", "A unit that can move at all can always move one hex", slot="movement")
def minimum_move(game: Game, unit: Any) -> HexSet:
    """The hexes that a unit may move to as its whole move, whatever they cost."""
    return game.board.none if is_locked(game, unit) else steps(game, unit, (game.hex(unit),))


@rule("move.hexes", "A unit may end its move in any hex in reach that has room", slot="movement")
def destinations(game: Game, unit: Any) -> HexSet:
    """Where a unit may move to. Narrow it with `unless`, and the refusal cites your rule."""
    cited, here = cite(game, destinations), game.board.set([game.hex(unit)])
    near = reach(game, unit, allowance(game, unit)).hexes | minimum_move(game, unit)
    hexes = entry(game, unit).unless(here, cited, "is where it stands")
    return with_room(game, [unit], hexes.only(near, cited, "is out of reach"))


@rule("move.path", "A move takes the cheapest path to its hex", slot="movement")
def paths(game: Game, unit: Any) -> Callable[[Hex], Sequence[Hex]]:
    """For any destination, the path from where the unit stands now, with both its ends."""
    start, found = game.hex(unit), reach(game, unit, allowance(game, unit))
    return lambda hex: found.path(hex) if hex in found.hexes else (start, hex)


@rule("move.choices", "A unit moves to one of its destinations, or stays")
def destination_offers(game: Game, unit: Any) -> Offers:
    """The actions of the decision `destination`."""
    return [MOVE.among(destinations(game, unit)), DONE]


@rule("move.travel", "A unit goes by its path to the hex chosen")
async def travel(game: Game, unit: Any, choice: Action) -> None:
    """Carry out any answer to `destination` but `done`."""
    path = tuple(paths(game, unit)(choice.hex)) if choice.hex != game.hex(unit) else ()
    if len(path) > 1:
        go(game, [unit], path, cite(game, move_unit))


@rule("move.unit", "A unit moves by the cheapest path to the hex chosen, or stays", slot="movement")
async def move_unit(game: Game, unit: Any) -> bool:
    """One unit's move. It returns whether the unit moved."""
    offers = partial(destination_offers, game, unit)
    choice = await game.choose(
        unit.side, "destination", offers,
        rule=cite(game, move), secret=moves_in_secret(game), unit=unit,
    )  # fmt: skip
    if choice.verb is not DONE:
        await travel(game, unit, choice)
    return choice.verb is not DONE


@rule("move.interruption", "Nothing comes between two moves")
async def interruption(game: Game) -> bool:
    """Settle one thing that must come before the next move, and say whether there was one."""
    return False


@rule("move.side", "The phasing side moves")
def moving_side(game: Game) -> str | None:
    """The side that chooses the next mover; `None` ends the phase."""
    return game.side


@rule("move.secret", "Everybody hears the orders to move")
def moves_in_secret(game: Game) -> bool:
    """Whether the decisions `mover` and `destination` are kept from the other sides."""
    return False


@rule("move.orders", "The side selects a unit, or ends the phase")
def mover_offers(game: Game) -> Offers:
    """The actions of the decision `mover`."""
    return [SELECT.among(movers(game)), END]


@rule("move.order", "The unit that is selected has its move")
async def give_order(game: Game, choice: Action) -> bool:
    """Carry out an answer to `mover`, and say whether the phase goes on."""
    if choice.verb is SELECT:
        game.mark(choice.argument, SELECTED)
        await move_unit(game, choice.argument)
    return choice.verb is not END


@step_id("move")
@rule("move", "The phasing side moves its units, one at a time", slot="movement")
async def move(game: Game) -> bool:
    """A step to `Repeat`."""
    if await interruption(game):
        return True
    if (side := moving_side(game)) is None:
        return False
    choice = await game.choose(
        side, "mover", partial(mover_offers, game),
        rule=cite(game, move), always_ask=True, secret=moves_in_secret(game),
    )  # fmt: skip
    return await give_order(game, choice)

"""The Movement and Exploitation Phases."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from hexwar_core.api import (
    DONE,
    JOIN,
    MOVE,
    Action,
    EventType,
    HexSet,
    Marker,
    Offers,
    Part,
    Points,
    Reach,
    UnitSet,
    Verb,
    cached_briefly,
    held_by,
    local_rule,
    numbered,
    override,
    rule,
    stock,
)

from . import rommel
from .components import Game
from .counters import DG, MOVING_MODE, UNSUPPLIED, Counter, has_two_modes, is_mobile, is_rommel
from .fog import in_confidence
from .ground import victory_hexes
from .overrun import OVERRUN, PINNED, overrun, overrun_targets
from .units import can_attack, exploit_capable

FLIP = Verb("flip", "unit")
VIA = Verb("via", "hex")

FLIPPED = Marker("flipped", until="phase")
INSPIRED = Marker("inspired", until="phase")
"""On units that began the phase stacked with Rommel."""

CHANGED_MODE = EventType("changed_mode", "{unit} turns to its {mode} side")


def note_starting_places(game: Game) -> None:
    inspired = rommel.with_rommel(game) & game.units(game.side)
    in_zones = game.units_in(stock.zones_against(game, game.side)) & game.units(game.side)
    game.mark(inspired, INSPIRED)
    game.mark(in_zones - inspired, PINNED)


def _unmoved(game: Game) -> UnitSet[Counter]:
    return (
        game.counters.only(game.units(game.side), "scs.move", "is not one of your units in play")
        .only(game.such_that(is_mobile), "1.4e", "has no movement allowance")
        .unless(game.marked(stock.SELECTED), "scs.move", "has already moved in this phase")
    )


@rule(
    "3.0d",
    "Rommel and all who start the Exploitation Phase with him may use it, even beside the enemy",
    ruling="A DG unit still may not. See `rommel_exploits_dg`.",
)
def inspired_to_exploit(game: Game) -> UnitSet[Counter]:
    inspired = game.marked(INSPIRED)
    return inspired if game.options.rommel_exploits_dg else inspired - game.marked(DG)


@rule(
    "scs.exploit",
    "Exploit-capable units that start outside enemy zones move and overrun a second time",
    provenance="reconstructed",
)
def may_exploit(game: Game) -> UnitSet[Counter]:
    inspired, units = inspired_to_exploit(game), _unmoved(game)
    if not game.options.unsupplied_exploit:
        units = units.unless(game.marked(UNSUPPLIED) - inspired, "1.8g", "is out of supply")
    return (
        units.unless(game.marked(DG) - inspired, "1.9a", "is DG")
        .only(exploit_capable(game) | inspired, "1.4a", "is not exploit-capable")
        .unless(game.marked(PINNED), "scs.exploit", "began the phase in an enemy zone")
    )


def may_flip(game: Game) -> UnitSet[Counter]:
    if game.phase == "Exploitation":
        return game.counters.unless(game.counters, "1.10a", "changes mode only in Movement")
    return (
        game.counters.only(game.units(game.side), "1.10a", "is not one of your units in play")
        .only(game.such_that(has_two_modes), "1.10a", "has only one mode")
        .unless(game.marked(stock.SELECTED), "1.10a", "has already moved in this phase")
        .unless(game.marked(FLIPPED), "1.10a", "has already changed mode in this phase")
    )


@rule("1.10a", "Artillery may turn to its firing or its moving side before it moves")
def change_mode(game: Game, unit: Counter) -> None:
    moving = not game.has(unit, MOVING_MODE)
    game.mark(unit, MOVING_MODE, moving)
    game.mark(unit, FLIPPED)
    mode = "moving" if moving else "firing"
    game.emit(CHANGED_MODE, "1.10a", seen_by=in_confidence(game, unit.side), unit=unit, mode=mode)


move = numbered(
    stock.move,
    "scs.move",
    "Units move singly or stacked, paying for hexes, hexsides and zones, or at a road's rate",
    provenance="reconstructed",
    ruling="A move takes a cheapest path. `via` routes it through a victory hex.",
)

MOVEMENT = Part(
    "movement",
    move,
    not_lent="its overruns need its own terrain chart",
    not_borrowed="overruns and Rommel's flights are part of its moves",
)


@override(stock.movers)
def movers(game: Game) -> UnitSet[Counter]:
    return may_exploit(game) if game.phase == "Exploitation" else _unmoved(game)


@local_rule(stock.mover_offers)
def with_flips(inner: Callable[[Game], Offers], game: Game) -> Offers:
    *moves, end = inner(game)
    return [*moves, FLIP.among(may_flip(game)), end]


@local_rule(stock.give_order)
async def or_flip(inner: Callable[..., Awaitable[bool]], game: Game, choice: Action) -> bool:
    if choice.verb is FLIP:
        change_mode(game, choice.argument)
    return await inner(game, choice)


minimum_move = numbered(
    stock.minimum_move,
    "scs.minimum_move",
    "A unit that can move at all can always move one hex as its whole move",
    provenance="reconstructed",
)


def stack_allowance(game: Game, stack: Sequence[Counter]) -> Points:
    return min([stock.allowance(game, unit) for unit in stack if not is_rommel(unit)])


@cached_briefly
def _reach(game: Game, unit: Counter, points: Points, under_way: bool) -> Reach:
    """One search serves a leg's destinations, its overruns and the move itself."""
    return stock.reach(game, unit, points, under_way=under_way)


@override(stock.destinations)
def destinations(game: Game, unit: Counter) -> HexSet:
    """A move may end in a hex that is overstacked."""
    points = stock.allowance(game, unit)
    hexes = _reach(game, unit, points, False).hexes
    hexes |= stock.minimum_move(game, unit) if points else game.board.none
    return (
        stock.entry(game, unit)
        .unless(game.board.set([game.hex(unit)]), "scs.move", "is where the stack already is")
        .only(hexes, *_why_out_of_reach(game, unit))
    )


def _why_out_of_reach(game: Game, unit: Counter) -> tuple[str, str]:
    if game.options.zoc.kind in ("fluid", "none"):
        return "scs.move", "costs more movement points than the stack has"
    if stock.is_locked(game, unit):
        return "scs.zoc", "is out of reach while an enemy zone holds the stack"
    return "scs.move", "is too far, or an enemy zone stops the stack first"


@override(stock.move_unit)
async def move_stack(game: Game, unit: Counter) -> bool:
    start = game.where(unit)
    await (rommel.fly(game, unit) if is_rommel(unit) else _march(game, unit))
    return game.where(unit) != start


async def _march(game: Game, first: Counter) -> None:
    """Gather a stack, and move it leg by leg until it stops or overruns."""
    stack, cited = [first], "scs.move"
    if game.phase == "Exploitation":
        cited = "3.0d" if game.has(first, INSPIRED) else "scs.exploit"
    spent: Points = 0
    while True:
        points = stack_allowance(game, stack) - spent
        choice = await game.choose(
            game.side,
            "destination",
            partial(_leg_offers, game, tuple(stack), points, bool(spent)),
            rule="scs.move",
            always_ask=True,
            secret=game.options.fog.enabled,  # its points would give a covered unit away
            unit=first,
            units=tuple(stack),
            points=points,
        )
        if choice.verb is DONE:
            return
        if choice.verb is JOIN:
            stack.append(choice.argument)
            game.mark(stack[-1], stock.SELECTED)
            continue
        reach = _reach(game, first, points, bool(spent))
        if choice.verb is OVERRUN:
            await overrun(game, stack, choice.hex, reach, points, cited)
            return
        if choice.hex in reach.hexes:
            stock.go(game, stack, reach.path(choice.hex), cited)
        else:
            stock.go(game, stack, (game.hex(first), choice.hex), "scs.minimum_move")
        if choice.verb is MOVE:
            return
        spent += reach.cost(choice.hex)


def _leg_offers(game: Game, stack: Sequence[Counter], points: Points, under_way: bool) -> Offers:
    first, nowhere = stack[0], game.board.none
    hexes, reach = stock.destinations(game, first), _reach(game, first, points, under_way)
    if points != stock.allowance(game, first):
        near = stock.minimum_move(game, first) if points and not under_way else nowhere
        hexes = hexes.only(reach.hexes | near, *_why_out_of_reach(game, first))
    prizes = victory_hexes(game) - held_by(game, game.side) if can_attack(game, stack) else nowhere
    waypoints = (hexes & reach.hexes).only(prizes, "2.0a", "would not be captured on the way")
    here = game.group(game.stack(game.hex(first)))
    mates = stock.movers(game).only(here, "scs.move", "did not begin the phase in this stack")
    return [
        MOVE.among(hexes),
        VIA.among(waypoints),
        OVERRUN.among(overrun_targets(game, stack, reach, points)),
        None if under_way else JOIN.among(mates),
        DONE,
    ]

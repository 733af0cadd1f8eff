"""The Movement and Exploitation Phases."""

from collections.abc import Callable, Sequence

from hexwar_core.api import (
    DONE,
    END,
    JOIN,
    MOVE,
    SELECT,
    Action,
    EventType,
    HexSet,
    Marker,
    Offers,
    Points,
    Reach,
    UnitSet,
    Verb,
    held_by,
    rule,
    step_id,
)

from . import rommel
from .components import Game, key_hexes
from .counters import (
    ACTED,
    DG,
    MOVING_MODE,
    UNSUPPLIED,
    Counter,
    has_two_modes,
    is_mobile,
    is_rommel,
)
from .fog import in_confidence
from .ground import MOVEMENT, ZONES, notable_hexes
from .overrun import OVERRUN, PINNED, overrun, overrun_targets
from .units import allowance, can_attack, exploit_capable

FLIP = Verb("flip", "unit")
VIA = Verb("via", "hex")

FLIPPED = Marker("flipped", until="phase")
INSPIRED = Marker("inspired", until="phase")
"""On units that began the phase stacked with Rommel."""

CHANGED_MODE = EventType("changed_mode", "{unit} turns to its {mode} side")

Eligible = Callable[[Game], UnitSet[Counter]]


def note_starting_places(game: Game) -> None:
    inspired = rommel.with_rommel(game) & game.units(game.side)
    in_zones = game.units_in(ZONES.against(game, game.side)) & game.units(game.side)
    game.mark(inspired, INSPIRED)
    game.mark(in_zones - inspired, PINNED)


def may_move(game: Game) -> UnitSet[Counter]:
    return (
        game.counters.only(game.units(game.side), "scs.move", "is not one of your units in play")
        .only(game.such_that(is_mobile), "1.4e", "has no movement allowance")
        .unless(game.marked(ACTED), "scs.move", "has already moved in this phase")
    )


@rule(
    "3.0d",
    "Rommel and all who start the Exploitation Phase with him may use it, even beside the enemy",
    ruling="A DG unit still may not. See `rommel_exploits_dg`.",
)
def inspired_to_exploit(game: Game) -> UnitSet[Counter]:
    inspired = game.marked(INSPIRED)
    return inspired if game.options.rommel_exploits_dg else inspired - game.marked(DG)


def may_exploit(game: Game) -> UnitSet[Counter]:
    inspired, units = inspired_to_exploit(game), may_move(game)
    if not game.options.unsupplied_exploit:
        units = units.unless(game.marked(UNSUPPLIED) - inspired, "1.8g", "is out of supply")
    return (
        units.unless(game.marked(DG) - inspired, "1.9a", "is DG")
        .only(exploit_capable(game) | inspired, "1.4a", "is not exploit-capable")
        .unless(game.marked(PINNED), "scs.exploit", "began the phase in an enemy zone")
    )


def may_flip(game: Game) -> UnitSet[Counter]:
    return (
        game.counters.only(game.units(game.side), "1.10a", "is not one of your units in play")
        .only(game.such_that(has_two_modes), "1.10a", "has only one mode")
        .unless(game.marked(ACTED), "1.10a", "has already moved in this phase")
        .unless(game.marked(FLIPPED), "1.10a", "has already changed mode in this phase")
    )


@rule("1.10a", "Artillery may turn to its firing or its moving side before it moves")
def change_mode(game: Game, unit: Counter) -> None:
    moving = not game.has(unit, MOVING_MODE)
    game.mark(unit, MOVING_MODE, moving)
    game.mark(unit, FLIPPED)
    mode = "moving" if moving else "firing"
    game.emit(CHANGED_MODE, "1.10a", seen_by=in_confidence(game, unit.side), unit=unit, mode=mode)


@step_id("move_or_overrun")
@rule(
    "scs.move",
    "Units move singly or stacked, paying for hexes, hexsides and zones, or at a road's rate",
    provenance="reconstructed",
    ruling="A move takes a cheapest path. `via` routes it through a hex to be captured.",
)
async def move_or_overrun(game: Game) -> bool:
    choice = await game.choose(
        game.side,
        "activation",
        lambda: [SELECT.among(may_move(game)), FLIP.among(may_flip(game)), END],
        rule="scs.move",
        always_ask=True,
    )
    if choice.verb is FLIP:
        change_mode(game, choice.argument)
    elif choice.verb is SELECT:
        await _activate(game, choice.argument, may_move, "scs.move")
    return choice.verb is not END


@step_id("exploit")
@rule(
    "scs.exploit",
    "Exploit-capable units that start outside enemy zones move and overrun a second time",
    provenance="reconstructed",
)
async def exploit(game: Game) -> bool:
    def offers() -> Offers:
        nobody = game.counters.unless(game.counters, "1.10a", "changes mode only in Movement")
        return [SELECT.among(may_exploit(game)), FLIP.among(nobody), END]

    choice = await game.choose(
        game.side,
        "exploitation",
        offers,
        rule="scs.exploit",
        always_ask=True,
    )
    if choice.verb is SELECT:
        cited = "3.0d" if game.has(choice.argument, INSPIRED) else "scs.exploit"
        await _activate(game, choice.argument, may_exploit, cited)
    return choice.verb is not END


@rule(
    "scs.minimum_move",
    "A unit that can move at all can always move one hex as its whole move",
    provenance="reconstructed",
)
def minimum_move(game: Game, unit: Counter) -> HexSet:
    if MOVEMENT.is_locked(game, unit):
        return game.board.none
    return game.charts.mobility.beside(game.hex(unit))


def stack_allowance(game: Game, stack: Sequence[Counter]) -> Points:
    return min([allowance(game, unit) for unit in stack if not is_rommel(unit)])


def destinations(game: Game, unit: Counter, reach: Reach, whole_move: bool = True) -> HexSet:
    hexes = reach.hexes | minimum_move(game, unit) if whole_move else reach.hexes
    return (
        MOVEMENT.entry(game, unit)
        .unless(game.board.set([game.hex(unit)]), "scs.move", "is where the stack already is")
        .only(hexes, *_why_out_of_reach(game, unit))
    )


def _why_out_of_reach(game: Game, unit: Counter) -> tuple[str, str]:
    if game.options.zoc.kind in ("fluid", "none"):
        return "scs.move", "costs more movement points than the stack has"
    if MOVEMENT.is_locked(game, unit):
        return "scs.zoc", "is out of reach while an enemy zone holds the stack"
    return "scs.move", "is too far, or an enemy zone stops the stack first"


async def _activate(game: Game, first: Counter, eligible: Eligible, cited: str) -> None:
    stack = [first]
    spent: Points = 0
    game.mark(first, ACTED)
    if is_rommel(first):
        await rommel.fly(game, first)
        return
    while True:
        points = stack_allowance(game, stack) - spent
        choice, searched = await _next_leg(game, tuple(stack), points, bool(spent), eligible)
        if choice.verb is DONE:
            return
        if choice.verb is JOIN:
            stack.append(choice.argument)
            game.mark(stack[-1], ACTED)
            continue
        reach = searched or MOVEMENT.reach(game, first, points, halted=bool(spent))
        if choice.verb is OVERRUN:
            await overrun(game, stack, choice.hex, reach, points, cited)
            return
        if choice.hex in reach.hexes:
            MOVEMENT.go_to(game, stack, choice.hex, reach, cited, notable_hexes(game, first.side))
        else:
            MOVEMENT.go(game, stack, (game.hex(first), choice.hex), "scs.minimum_move")
        if choice.verb is MOVE:
            return
        spent += reach.cost(choice.hex)


async def _next_leg(
    game: Game, stack: tuple[Counter, ...], points: Points, under_way: bool, eligible: Eligible
) -> tuple[Action, Reach | None]:
    """The choice, and the search behind the offer, unless this is a replay that lists none."""
    reach: Reach | None = None

    def offers() -> Offers:
        nonlocal reach
        first = stack[0]
        reach = MOVEMENT.reach(game, first, points, halted=under_way)
        hexes = destinations(game, first, reach, whole_move=points > 0 and not under_way)
        prizes = key_hexes(game) - held_by(game, game.side)
        if not can_attack(game, stack):
            prizes = game.board.none
        waypoints = (hexes & reach.hexes).only(prizes, "2.0a", "would not be captured on the way")
        return [
            MOVE.among(hexes),
            VIA.among(waypoints),
            OVERRUN.among(overrun_targets(game, stack, reach, points)),
            None if under_way else JOIN.among(_stackmates(game, first, eligible)),
            DONE,
        ]

    choice = await game.choose(
        game.side,
        "move",
        offers,
        rule="scs.move",
        always_ask=True,
        secret=game.options.fog.enabled,  # its points would give a covered unit away
        units=stack,
        points=points,
    )
    return choice, reach


def _stackmates(game: Game, first: Counter, eligible: Eligible) -> UnitSet[Counter]:
    here = game.group(game.stack(game.hex(first)))
    return eligible(game).only(here, "scs.move", "did not begin the phase in this stack")

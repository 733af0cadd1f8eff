"""Setting a scenario up, and the sequence of play (1.0)."""

from collections.abc import Sequence

from hexwar_core.api import (
    Deployment,
    EventType,
    Hex,
    InOrder,
    Phase,
    PlayerTurns,
    Repeat,
    Turns,
    cite,
    give,
    numbered,
    override,
    rule,
    stock,
)

from .air import roll_air_points
from .barrage import barrage, remove_disorganization
from .combat import attack
from .components import Game, opening
from .counters import ALLIED, AXIS, UNSUPPLIED, Counter
from .ground import enforce_stacking
from .movement import move, note_starting_places
from .reinforcements import arrive, call_emergency, roll_for_the_dead, schedule_reinforcements
from .rommel import rejoin

SKIPPED = EventType("skipped", "The Axis opens, so turn {turn} has no Allied player turn")


def prepare(game: Game) -> None:
    """Hand the victory hexes and supply sources to their first holders."""
    give(game, ALLIED, [game.charts.tobruk])
    for source in game.charts.sources:
        give(game, source.side, source.hexes)
    for hex, side in opening(game).holders.items():
        give(game, side, [hex])


@rule("1.0d", "Air points are rolled, then the Allies and then the Axis play their six phases")
def player_order(game: Game) -> list[str]:
    return [side for side in (ALLIED, AXIS) if not skips_turn(game, side)]


@rule(
    "1.0a",
    "Every rule holds in every scenario; one that the Axis opens skips the first Allied turn",
    ruling="Both sides roll for air, and Allied units due on that turn come on the next.",
)
def skips_turn(game: Game, side: str) -> bool:
    opens = game.turn == game.scenario.first_turn
    return opens and side == ALLIED and opening(game).first_side == AXIS


def announce_opening(game: Game) -> None:
    if skips_turn(game, ALLIED):
        game.emit(SKIPPED, "1.0a", turn=game.turn)


@override(stock.set_up_order)
def set_up_order(game: Game) -> tuple[str, ...]:
    first = opening(game).sets_up_first
    return first, game.opponent(first)


set_up = numbered(
    stock.set_up,
    "1.0b",
    "A set-up line places only the units that it names, in its hex or zone",
    ruling=(
        "A zone never includes an enemy hex, nor the siege lines the fortress. "
        "A unit that sets up in a victory hex holds it. Lists that break off are completed in the "
        "set-up files, and a unit that is neither listed nor due is dead. In scenarios 3 and 4 "
        "Bologna sets up east of column 23, since no hex of its zone lies west of it."
    ),
)


@override(stock.deployments)
def deployments(game: Game, side: str) -> Sequence[Deployment[Counter]]:
    return opening(game).set_up[side]


@override(stock.place)
async def place(game: Game, unit: Counter, hex: Hex, cited: str, verb: str) -> None:
    game.enter(unit, hex, cited, verb)
    if cited != cite(game, set_up):
        stock.take_hexes(game, [unit], [hex])
        return
    start = opening(game)
    game.mark(unit, UNSUPPLIED, unit in start.unsupplied and game.options.supply.enabled)
    if hex in start.objectives and stock.printed_attack(game, unit):
        give(game, unit.side, [hex])


TIDY_UP = InOrder(enforce_stacking, rejoin)

SEQUENCE = InOrder(
    PlayerTurns(Phase("Set-up", Repeat(set_up), rejoin), order=set_up_order),
    Phase("Turn track", announce_opening, schedule_reinforcements, roll_for_the_dead),
    Turns(
        Phase("Air points", roll_air_points, rule="1.0d"),
        PlayerTurns(
            Phase("Emergency", Repeat(call_emergency)),
            Phase("Movement", Repeat(arrive), note_starting_places, Repeat(move), TIDY_UP),
            Phase("Barrage", Repeat(barrage)),
            Phase("Combat", Repeat(attack), TIDY_UP),
            Phase("Supply", stock.check_supply),
            Phase("Exploitation", note_starting_places, Repeat(move), TIDY_UP),
            Phase("Recovery", remove_disorganization),
            order=player_order,
        ),
    ),
    Phase("Victory", stock.judge),
)

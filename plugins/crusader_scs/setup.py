"""Setting a scenario up."""

from collections.abc import Callable, Sequence

from hexwar_core.api import (
    Deployment,
    EventType,
    Hex,
    HexSet,
    cite,
    give,
    local_rule,
    numbered,
    override,
    rule,
    stock,
)

from .components import Game, opening
from .counters import ALLIED, AXIS, UNSUPPLIED, Counter
from .rommel import in_company

SKIPPED = EventType("skipped", "The Axis opens, so turn {turn} has no Allied player turn")


def prepare(game: Game) -> None:
    """Hand the victory hexes and supply sources to their first holders."""
    give(game, ALLIED, [game.charts.tobruk])
    for source in game.charts.sources:
        give(game, source.side, source.hexes)
    for hex, objective in opening(game).objectives.items():
        give(game, objective.first_holder, [hex])


@rule("1.0d", "Air points are rolled, then the Allies and then the Axis play their six phases")
def turn_order(game: Game) -> tuple[str, ...]:
    return ALLIED, AXIS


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


def player_order(game: Game) -> list[str]:
    return [side for side in turn_order(game) if not skips_turn(game, side)]


@override(stock.set_up_order)
def set_up_order(game: Game) -> tuple[str, ...]:
    return opening(game).set_up_order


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
    return opening(game).set_up.get(side, ())


@local_rule(stock.set_up_hexes)
def with_company(
    inner: Callable[..., HexSet], game: Game, deployment: Deployment[Counter]
) -> HexSet:
    return in_company(game, deployment.unit, inner(game, deployment))


@override(stock.place)
async def place(game: Game, unit: Counter, hex: Hex, cited: str, verb: str) -> None:
    game.enter(unit, hex, cited, verb)
    if cited != cite(game, set_up):
        return stock.take_hexes(game, [unit], [hex])
    start = opening(game)
    game.mark(unit, UNSUPPLIED, unit in start.unsupplied and game.options.supply.enabled)
    if hex in start.objectives and stock.printed_attack(game, unit):
        give(game, unit.side, [hex])
    return None

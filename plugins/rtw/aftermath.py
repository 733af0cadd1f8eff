"""The parts for retreat and advance, and the game's own rules that hold in any."""

from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from typing import Any

from hexwar_core.api import (
    AnyGame,
    EventType,
    HexSet,
    Part,
    cite,
    local_rule,
    numbered,
    override,
    rule,
    stock,
)

from .components import Game
from .counters import Counter, is_fleet, is_riverine
from .ground import barred_crossings, clear_harbour, over_the_danube
from .sieges import by_element, walls

KEPT_BACK = EventType("kept_back", "an enemy riverine keeps {unit} from crossing", 2)


@override(stock.retreat_hexes)
@rule(
    "17.3",
    "The loser of a battle retreats",
    provenance="rulebook",
    ruling=(
        "It goes as one force, each hex farther from the enemy, or else surrenders. "
        "A garrison that is beaten inside its fortress stays, since the errata make its retreat "
        "the special effect of an H (20.3c). For the distance, see base.levels."
    ),
)
def away_from_the_enemy(game: AnyGame, order: stock.Retreat, way: stock.Path) -> HexSet:
    hexes = stock.with_room(game, order.units, stock.open_hexes(game, order, way))
    enemy = game.board.set(order.enemy or [order.origin])
    near = game.board.within(enemy, min(map(way[-1].distance, enemy)))
    return hexes.unless(near, cite(game, away_from_the_enemy), "does not lead away from the enemy")


@override(stock.retreat_groups)
def by_stacks(game: AnyGame, units: Sequence[Any], hexes: int) -> Iterable[Sequence[Any]]:
    return stock.stacks(game, units)


RETREAT = Part("retreat", away_from_the_enemy)


@local_rule(stock.retreat_hexes)
def short_of_the_danube(
    inner: Callable[..., HexSet], game: Game, order: stock.Retreat, way: stock.Path
) -> HexSet:
    across = over_the_danube(game, way[-1])
    return inner(game, order, way).unless(across, "base.danube", "lies over the Danube")


@local_rule(stock.retreat_groups)
def riverines_apart(
    inner: Callable[..., Iterable[Sequence[Counter]]],
    game: Game,
    units: Sequence[Counter],
    hexes: int,
) -> Iterator[Sequence[Counter]]:
    for group in inner(game, units, hexes):
        yield from by_element(group)


advance_length = numbered(
    stock.advance_length,
    "17.7",
    "After all retreats and surrenders, attackers that are still adjacent may enter a vacated hex",
    provenance="rulebook",
)

ADVANCE = Part("advance", advance_length)


@override(stock.emptied)
def emptied(game: Game, side: str, hexes: HexSet) -> HexSet:
    """A fleet does not hold its port, but a fortress holds its hex."""
    troops = game.hexes_of(game.units(game.opponent(side)) - game.such_that(is_fleet))
    return game.board.set(hex for hex in hexes - troops if not walls(game, hex))


@local_rule(stock.advance_hexes)
def into_harbours(
    inner: Callable[..., HexSet], game: Game, unit: Counter, path: stock.Path
) -> HexSet:
    """An advance may begin in a port that holds only a fleet."""
    hexes = inner(game, unit, path)
    fleets = game.units(game.opponent(unit.side)) & game.such_that(is_fleet)
    if len(path) > 1 or not (ports := game.hexes_of(fleets) & game.board.within(path[0], 1)):
        return hexes
    ports = stock.emptied(game, unit.side, ports & stock.steps(game, unit, path))
    return hexes | (ports & game.charts.map.banks if is_riverine(unit) else ports)


@local_rule(stock.make_advance)
async def past_patrols(
    inner: Callable[..., Awaitable[None]], game: Game, unit: Counter, path: stock.Path
) -> None:
    if barred_crossings(game, unit.side, path):
        game.emit(KEPT_BACK, "base.danube", unit=unit)
        return
    if path[1] in game.enemy_hexes(unit.side):
        clear_harbour(game, path[1])
    await inner(game, unit, path)

"""7.5.2: the retreat part, and the game's own rules that hold in any retreat."""

from collections.abc import Awaitable, Callable, Iterator, Sequence
from typing import Any

from hexwar_core.api import (
    DONE,
    RETREAT,
    AnyGame,
    EventType,
    HexSet,
    Part,
    cite,
    local_rule,
    override,
    rule,
    stock,
)

from .casualties import assign, can_escort, crowded_camps, leave_prisoners, liberate
from .components import Game
from .counters import ENTRAINED, GUARD, Counter, is_british_mounted
from .ground import bank_after, feuding_hexes, kept_apart, voluntary_entry
from .places import go
from .units import in_good_order

Ways = Sequence[stock.Path]


class Breakthrough(stock.Retreat):
    """The retreat of cavalry that has paid to pass through enemy zones."""


@rule("6.5", "A retreat enters an enemy zone only where a friend stands")
def bars_retreat(game: AnyGame, unit: Any, path: stock.Path) -> bool:
    has_friend = game.units_in(game.board.set(path[-1:])) & stock.may_exert(game)
    return not has_friend and stock.is_in_zone(game, unit, path)


@override(stock.retreat_hexes)
@rule("7.5.2", "A unit retreats by itself, never into an enemy zone unless it is an Arab")
def retreat_hexes(game: AnyGame, order: stock.Retreat, way: stock.Path) -> HexSet:
    cited, unit = cite(game, retreat_hexes), order.units[0]
    hexes = stock.open_hexes(game, order, way).unless(game.board.set(way), cited, "has been passed")
    if isinstance(order, Breakthrough) or unit in stock.with_trait(game, "irregulars"):
        return hexes
    zones = game.board.set(h for h in hexes if bars_retreat(game, unit, (*order.ahead(way), h)))
    return hexes.unless(zones, cite(game, bars_retreat), "is in an enemy zone of control")


@override(stock.may_stop)
@rule("7.5.2", "It retreats its whole distance, or is eliminated")
def has_gone_the_distance(game: AnyGame, order: stock.Retreat, way: stock.Path) -> bool:
    return len(way) > order.hexes


@override(stock.best_ways)
@rule(
    "7.5.2",
    "Guns keep to roads if they can",
    ruling=(
        "Where it has the choice, a unit keeps to its own side of the Jordan, ends its full "
        "distance from where it stood, and avoids overstacking. A guard with no way to a hex that "
        "has room for its prisoners leaves them."
    ),
)
def best_ways(game: AnyGame, order: stock.Retreat, ways: Ways) -> Ways:
    if order.units[0] in stock.with_trait(game, "guns"):
        roads = stock.roads(game)
        ways = stock.preferring(ways, (way for way in ways if game.board.set(way[1:]) <= roads))
    straight = (way for way in ways if way[-1].distance(order.origin) == order.hexes)
    ways = stock.preferring(ways, straight)
    return stock.preferring(ways, (w for w in ways if stock.has_room(game, order.units, w[-1])))


@override(stock.retreat_groups)
def one_by_one(game: AnyGame, units: Sequence[Any], hexes: int) -> Iterator[Sequence[Any]]:
    """Those whose only way lies through a comrade's hex go while he still holds it open.

    The trapped come last, by hexes, and the cavalry among them apart.
    """
    held = game.board.set(map(game.hex, units))

    def has_own_way(unit: Any) -> bool:
        ways = stock.retreat_ways(game, stock.retreat_of(game, [unit], hexes))
        return any(way[1] not in held for way in ways)

    trapped = []
    for unit in sorted(units, key=has_own_way) if len(held) > 1 else units:
        if game.on_map(unit) and stock.has_way(game, stock.retreat_of(game, [unit], hexes)):
            yield [unit]
        else:
            trapped.append(unit)
    trapped = stock.survivors(game, trapped)
    riders = [unit for unit in trapped if can_cut_a_way_out(game, unit, hexes)]
    yield from stock.stacks(game, [unit for unit in trapped if unit not in riders])
    yield from stock.stacks(game, riders)


def _breakthrough(game: AnyGame, unit: Any, hexes: int) -> Breakthrough:
    return Breakthrough((unit,), hexes, (game.hex(unit),))


@rule(
    "8.4",
    "Cavalry whose retreat is cut off by zones pays a step or a unit for each hex",
    ruling="The British units of a hex pay between them, and those that are left make the retreat.",
)
def can_cut_a_way_out(game: AnyGame, unit: Any, hexes: int) -> bool:
    is_cavalry = unit in stock.with_trait(game, "cavalry")
    return is_cavalry and stock.has_way(game, _breakthrough(game, unit, hexes))


@override(stock.cornered)
async def cornered(game: AnyGame, order: stock.Retreat) -> None:
    hexes = order.left
    if isinstance(order, Breakthrough) or not all(
        can_cut_a_way_out(game, u, hexes) for u in order.units
    ):
        await stock.pay_penalty(game, order)
        return
    await stock.pay_steps(game, order.units, hexes, cite(game, can_cut_a_way_out))
    for unit in stock.survivors(game, order.units):
        await stock.fall_back(game, _breakthrough(game, unit, hexes))


RETREAT_PART = Part(
    "retreat",
    retreat_hexes,
    traits={
        "cavalry": "no trapped unit cuts its way out (8.4)",
        "guns": "no unit keeps to roads (7.5.2)",
        "irregulars": "no unit retreats through enemy zones, as Arabs do (7.5.2)",
    },
)


@local_rule(can_cut_a_way_out)
def only_the_british(inner: Callable[..., bool], game: Game, unit: Counter, hexes: int) -> bool:
    return is_british_mounted(unit) and inner(game, unit, hexes)


@local_rule(stock.best_ways)
def with_local_wishes(
    inner: Callable[..., Ways], game: Game, order: stock.Retreat, ways: Ways
) -> Ways:
    """Room for prisoners and a unit's own bank come before the part's wishes, and feuds after."""
    for unit in order.units:
        camps, own_bank = crowded_camps(game, unit), voluntary_entry(game, unit)
        ways = stock.preferring(ways, (way for way in ways if way[-1] not in camps))
        ways = stock.preferring(ways, (way for way in ways if game.board.set(way[1:]) <= own_bank))
        ways = stock.preferring(
            ways, (way for way in ways if way[-1] not in kept_apart(game, unit))
        )
    ways = inner(game, order, ways)
    for unit in order.units:
        ways = stock.preferring(ways, (w for w in ways if w[-1] not in feuding_hexes(game, unit)))
    return ways


@local_rule(stock.fall_back)
async def leaving_prisoners(
    inner: Callable[..., Awaitable[None]], game: Game, order: stock.Retreat
) -> None:
    """A guard that cannot move its prisoners, or has no room for them, leaves them behind."""
    guards, left = [unit for unit in order.units if game.has(unit, GUARD)], []
    ways = stock.retreat_ways(game, order) if guards else ()
    for guard in guards if ways else ():
        is_fit = can_escort(guard) and in_good_order(game, guard)
        if not is_fit or ways[0][-1] in crowded_camps(game, guard):
            left.append(leave_prisoners(game, guard))
            assign(game, left[-1][0], None)
    await inner(game, order)
    for unguarded in left:
        liberate(game, *unguarded)


@override(stock.go)
def leave_the_train(
    game: Game,
    units: Sequence[Counter],
    path: stock.Path,
    cited: str,
    event: EventType = stock.MOVED,
) -> None:
    for unit in units:
        game.mark(unit, ENTRAINED, False)
        go(game, unit, path, bank_after(game, unit, path), cited, event)


async def slip_away(game: Game, unit: Counter) -> None:
    """An Arab who has fought, and then stood his ground, may fall back a hex."""
    here, willing = game.hex(unit), voluntary_entry(game, unit) - kept_apart(game, unit)
    ways = stock.retreat_ways(game, stock.retreat_of(game, [unit], 1))
    if not (hexes := game.board.set(way[1] for way in ways) & willing):
        return
    choice = await game.choose(
        unit.side, "retreat", lambda: [DONE, RETREAT.among(hexes)],
        rule="7.5.2", units=(unit,), origin=here, hexes=1,
    )  # fmt: skip
    if choice.verb is not DONE:
        stock.go(game, [unit], (here, choice.hex), "7.5.2", stock.RETREATED)

"""7.5.2 and 7.5.3: the parts for retreat and advance, each followed by its local rules.

A comment gives the number of each clause of 7.5.2.
"""

from collections.abc import Awaitable, Callable, Iterator, Sequence
from typing import Any

from hexwar_core.api import (
    DONE,
    RETREAT,
    AnyGame,
    Hex,
    HexSet,
    Part,
    cite,
    is_borrowed,
    local_rule,
    override,
    rule,
    stock,
)

from .casualties import (
    TOOK_PRISONERS,
    assign,
    can_move_prisoners,
    crowded_camps,
    leave_prisoners,
    liberate,
)
from .components import Game
from .counters import GUARD, TURKISH, Counter
from .ground import bank_after, banks_for, feuding_hexes, kept_apart, voluntary_entry
from .odds import Battle
from .restraints import holds_the_line
from .units import enemy, ground_hexes

Ways = Sequence[stock.Path]


class Breakthrough(stock.Retreat):
    """The retreat of cavalry that has paid to pass through enemy zones."""


@rule("7.5.2", "Guns keep to roads and tracks if they can")  # 1
def keep_to_roads(game: AnyGame, order: stock.Retreat, ways: Ways) -> Ways:
    if order.units[0] not in stock.with_trait(game, "guns"):
        return ways
    roads = stock.roads(game)
    return stock.preferring(ways, (way for way in ways if game.board.set(way[1:]) <= roads))


@rule(
    "7.5.2",
    "A retreat may end overstacked, until its side's next movement is over",
    ruling="It does so only if it must, and ends its full distance from where it began if it can.",
)
def avoid_overstacking(game: AnyGame, order: stock.Retreat, ways: Ways) -> Ways:  # 2
    ways = stock.preferring(ways, (w for w in ways if w[-1].distance(order.origin) == order.hexes))
    return stock.preferring(ways, (w for w in ways if stock.has_room(game, order.units, w[-1])))


@rule("7.5.2", "It enters no hex twice")  # 3
def unless_passed(game: AnyGame, way: stock.Path, hexes: HexSet) -> HexSet:
    return hexes.unless(game.board.set(way), cite(game, unless_passed), "has been passed")


@override(stock.may_stop)
@rule("7.5.2", "It goes its whole distance, or the unit is eliminated")  # 4
def has_gone_the_distance(game: AnyGame, order: stock.Retreat, way: stock.Path) -> bool:
    return len(way) > order.hexes


@rule("7.5.2", "Arabs ignore enemy zones as they retreat")  # 5
def ignores_zones(game: AnyGame, unit: Any) -> bool:
    return unit in stock.with_trait(game, "irregulars")


@rule("7.5.2", "After any combat, an Arab who has stood his ground may retreat a hex")  # 5
async def slip_away(game: Game, unit: Counter) -> None:
    here, willing = game.hex(unit), voluntary_entry(game, unit) - kept_apart(game, unit)
    ways = stock.retreat_ways(game, stock.retreat_of(game, [unit], 1))
    hexes = game.board.set(way[1] for way in ways) & willing
    choice = await game.choose(
        unit.side, "retreat", lambda: [DONE, RETREAT.among(hexes)],
        rule="7.5.2", units=(unit,), origin=here, hexes=1,
    )  # fmt: skip
    if choice.verb is not DONE:
        stock.go(game, [unit], (here, choice.hex), "7.5.2", stock.RETREATED)


@rule("7.5.2", "A retreat costs no movement points")  # 6
def free_steps(game: AnyGame, order: stock.Retreat, way: stock.Path) -> HexSet:
    return stock.open_hexes(game, order, way)


@rule("6.5", "A retreat enters an enemy zone only where a friend stands")  # 7
def bars_retreat(game: AnyGame, unit: Any, path: stock.Path) -> bool:
    has_friend = game.group(game.stack(path[-1])) & stock.may_exert(game)
    return not has_friend and stock.is_in_zone(game, unit, path)


@override(stock.retreat_hexes)
@rule("7.5.2", "Each unit retreats by itself, and keeps out of enemy zones")
def retreat_hexes(game: AnyGame, order: stock.Retreat, way: stock.Path) -> HexSet:
    unit, hexes = order.units[0], unless_passed(game, way, free_steps(game, order, way))
    if isinstance(order, Breakthrough) or ignores_zones(game, unit):
        return hexes
    zones = game.board.set(h for h in hexes if bars_retreat(game, unit, (*order.ahead(way), h)))
    return hexes.unless(zones, cite(game, bars_retreat), "is in an enemy zone of control")


@override(stock.best_ways)
def best_ways(game: AnyGame, order: stock.Retreat, ways: Ways) -> Ways:
    return avoid_overstacking(game, order, keep_to_roads(game, order, ways))


@override(stock.retreat_groups)
@rule("7.5.2", "The owner retreats his units so that they survive if they can")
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
    able = (can_cut_a_way_out(game, unit, hexes) for unit in order.units)
    if isinstance(order, Breakthrough) or not all(able):
        await stock.pay_penalty(game, order)
        return
    await stock.pay_steps(game, order.units, hexes, cite(game, can_cut_a_way_out))
    for unit in stock.survivors(game, order.units):
        await stock.fall_back(game, _breakthrough(game, unit, hexes))


RETREAT_PART = Part(
    "retreat",
    retreat_hexes,
    about="Each unit goes the whole way, clear of enemy zones, or is lost; cavalry pays to get out",
    traits={
        "cavalry": "no trapped unit cuts its way out (8.4)",
        "guns": "no unit keeps to roads (7.5.2)",
        "irregulars": "no unit retreats through enemy zones, as Arabs do (7.5.2)",
    },
)


@local_rule(can_cut_a_way_out)
def only_the_british(inner: Callable[..., bool], game: Game, unit: Counter, hexes: int) -> bool:
    return unit.is_british_mounted() and inner(game, unit, hexes)


def _ending_outside(ways: Ways, hexes: HexSet) -> Ways:
    return stock.preferring(ways, (way for way in ways if way[-1] not in hexes))


@local_rule(stock.best_ways)
def with_local_wishes(
    inner: Callable[..., Ways], game: Game, order: stock.Retreat, ways: Ways
) -> Ways:
    """In this order: room for prisoners, roads, its own bank, no Arab with a prisoner, no feud."""
    for unit in order.units:
        ways = _ending_outside(ways, crowded_camps(game, unit))
        if not is_borrowed(game, "retreat"):
            ways = keep_to_roads(game, order, ways)
        own_bank = voluntary_entry(game, unit)
        ways = stock.preferring(ways, (way for way in ways if game.board.set(way[1:]) <= own_bank))
        ways = _ending_outside(ways, kept_apart(game, unit))
    ways = inner(game, order, ways)
    for unit in order.units:
        ways = _ending_outside(ways, feuding_hexes(game, unit))
    return ways


@local_rule(stock.fall_back)
async def leaving_prisoners(
    inner: Callable[..., Awaitable[None]], game: Game, order: stock.Retreat
) -> None:
    """A guard that cannot move its prisoners, or has no room for them, leaves them behind."""
    guards, left = [unit for unit in order.units if game.has(unit, GUARD)], []
    ways = stock.retreat_ways(game, order) if guards else ()
    for guard in guards if ways else ():
        if not can_move_prisoners(game, guard) or ways[0][-1] in crowded_camps(game, guard):
            left.append(leave_prisoners(game, guard))
            assign(game, left[-1][0], None)
    await inner(game, order)
    for unguarded in left:
        await liberate(game, *unguarded)


@override(stock.advance_length)
@rule(
    "7.5.3",
    "Winners may advance two hexes, the first of them one that was vacated, ignoring zones",
    ruling="Defenders advance when an attacking hex is emptied. Supporting guns do not advance.",
)
def two_hexes(game: AnyGame, unit: Any, combat: stock.Combat[Any]) -> int:
    return 2


@override(stock.advance_hexes)
def never_back(game: AnyGame, unit: Any, path: stock.Path) -> HexSet:
    cited = cite(game, two_hexes)
    hexes = stock.next_hexes(game, [unit], path, cited)
    return hexes.unless(game.board.set(path), cited, "has been passed")


@override(stock.advance_after)
async def either_side_advances(
    game: AnyGame, combat: stock.Combat[Any], firm: Sequence[Any]
) -> None:
    for force, hexes in ((combat.attackers, combat.targets), (combat.defenders, combat.origins)):
        if units := [unit for unit in firm if unit in force]:
            vacated = stock.emptied(game, units[0].side, game.board.set(hexes))
            await stock.advance_into(game, combat, units, vacated)


ADVANCE = Part("advance", two_hexes)


@override(stock.emptied)
def emptied(game: Game, side: str, hexes: HexSet) -> HexSet:
    """Ships do not hold a hex."""
    return hexes - ground_hexes(game, enemy(side))


@local_rule(stock.advance_length)
def unless_tied(inner: Callable[..., int], game: Game, unit: Counter, battle: Battle) -> int:
    """Guards that cannot move their prisoners stay, as do the front's garrisons in scenario 3."""
    tied = game.has(unit, GUARD) and not can_move_prisoners(game, unit)
    if tied or holds_the_line(game, unit):
        return 0
    if battle.after_breakout:
        return min(1, inner(game, unit, battle))
    return 0 if game.has(unit, TOOK_PRISONERS) else inner(game, unit, battle)


@local_rule(stock.advance_hexes)
def on_its_own_bank(
    inner: Callable[..., HexSet], game: Game, unit: Counter, path: stock.Path
) -> HexSet:
    hexes, banks = voluntary_entry(game, unit) & inner(game, unit, path), banks_for(game, unit)
    river = hexes & game.charts.land.split
    far_bank = game.board.set(h for h in river if bank_after(game, unit, (*path, h)) not in banks)
    return hexes.unless(far_bank, "4.5", "would be on the west bank")


@local_rule(stock.may_halt)
def among_friends(inner: Callable[..., bool], game: Game, unit: Counter, path: stock.Path) -> bool:
    barred = feuding_hexes(game, unit) | crowded_camps(game, unit) | kept_apart(game, unit)
    return path[-1] not in barred and inner(game, unit, path)


@local_rule(stock.advance_after)
async def then_break_off(
    inner: Callable[..., Awaitable[None]], game: Game, battle: Battle, firm: Sequence[Counter]
) -> None:
    stood = {unit: game.hex(unit) for unit in firm}
    await inner(game, battle, firm)
    await break_off(game, battle, stood)


async def break_off(game: Game, battle: Battle, stood: dict[Counter, Hex]) -> None:
    """Arabs who stood their ground may yet fall back, and Turks who stood theirs may follow."""
    standing = [unit for unit, hex in stood.items() if game.where(unit) == hex]
    arabs = list(filter(Counter.is_arab, standing))
    for unit in arabs:
        await slip_away(game, unit)
    vacated = stock.emptied(game, TURKISH, game.board.set(stood[unit] for unit in arabs))
    await stock.advance_into(game, battle, [u for u in standing if u.army == TURKISH], vacated)

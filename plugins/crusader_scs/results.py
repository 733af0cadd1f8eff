"""The parts for what follows a combat roll: step losses, retreat and advance."""

from collections.abc import Iterable, Sequence
from typing import Any

from hexwar_core.api import TRADE, AnyGame, EventType, Part, cite, override, rule, stock

TRADED = EventType(
    "traded",
    "{hexes} {hexes:hex|hexes} of retreat {hexes:is|are} traded for {hexes:a step|steps}",
    2,
)


@override(stock.exposed)
@rule(
    "scs.losses",
    "The strongest unit loses the first step, and no unit loses a second until all have lost one",
    provenance="reconstructed",
    ruling="Steps paid during a retreat are spread afresh, and need not start with the strongest.",
)
def exposed(game: AnyGame, loss: stock.Loss) -> Sequence[Any]:
    if loss.in_combat and not loss.hit:
        most = max(stock.printed_strength(game, unit) for unit in loss.units)
        return [unit for unit in loss.units if stock.printed_strength(game, unit) == most]
    fewest = min(map(loss.hit.count, loss.units))
    return [unit for unit in loss.units if loss.hit.count(unit) == fewest]


LOSSES = Part("losses", exposed)


@override(stock.retreat_length)
@rule(
    "scs.retreat",
    "A force retreats by stacks towards its rear, and pays a step for each hex not retreated and "
    "each enemy zone entered",
    provenance="reconstructed",
    ruling=(
        "The rear is the side's nearest supply source. A stack need not head there through an "
        "enemy zone. With no room at the end, it retreats further."
    ),
    idle=0,
)
async def trade_hexes(game: AnyGame, units: Sequence[Any], hexes: int) -> int:
    def is_possible(length: int) -> bool:
        leads = (stack[:1] for stack in stock.stacks(game, units))
        return all(stock.has_way(game, stock.retreat_of(game, lead, length)) for lead in leads)

    trades = [traded for traded in range(hexes) if is_possible(hexes - traded)]
    if not trades:
        await stock.cornered(game, stock.retreat_of(game, units, hexes))
        return 0
    cited = cite(game, trade_hexes)
    choice = await game.choose(
        stock.retreat_chooser(game, units), "retreat length",
        lambda: [TRADE.among([*trades, hexes])],
        rule=cited, units=tuple(units), hexes=hexes,
    )  # fmt: skip
    traded: int = choice.argument
    if traded:
        game.emit(TRADED, cited, hexes=traded)
        await stock.pay_steps(game, units, traded, cited)
    return hexes - traded


@override(stock.retreat_groups)
def by_stacks(game: AnyGame, units: Sequence[Any], hexes: int) -> Iterable[Sequence[Any]]:
    return stock.stacks(game, units)


@override(stock.may_split)
def may_split(game: AnyGame, order: stock.Retreat) -> bool:
    return True


@override(stock.best_ways)
def rearward(
    game: AnyGame, order: stock.Retreat, ways: Sequence[stock.Path]
) -> Sequence[stock.Path]:
    """The next hex is nearer the rear, if any such hex lies outside enemy zones."""
    unit, here, place = order.units[0], order.path[-1], len(order.path)
    rear = list(stock.rear(game, unit.side))
    far = {hex: min(map(hex.distance, rear), default=0) for hex in (here, *here.neighbours)}
    nearer = {way[place] for way in ways if far[way[place]] < far[here]}
    if all(stock.is_in_zone(game, unit, (here, hex)) for hex in nearer):
        return ways
    return [way for way in ways if way[place] in nearer]


@override(stock.on_entering)
async def pay_for_zones(game: AnyGame, order: stock.Retreat) -> None:
    if stock.is_in_zone(game, order.units[0], order.path[-1:]):
        await stock.pay_steps(game, order.units, 1, cite(game, trade_hexes))


@override(stock.penalty)
def penalty(game: AnyGame, order: stock.Retreat) -> int:
    return max(1, order.left)


RETREAT = Part(
    "retreat", trade_hexes, needs={stock.rear: "a rear for each side to retreat towards"}
)


@override(stock.advance_length)
@rule(
    "scs.advance",
    "Attackers may enter an emptied hex, and exploit-capable ones go on as far as the retreat",
    provenance="reconstructed",
)
def advance_length(game: AnyGame, unit: Any, combat: stock.Combat[Any]) -> int:
    is_fast = unit in stock.with_trait(game, "fast")
    return max(1, stock.ground_given(game, combat)) if is_fast else 1


ADVANCE = Part("advance", advance_length, traits={"fast": "nobody advances more than one hex"})

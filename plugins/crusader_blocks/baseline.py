"""The retreat part: straight back towards the baseline. It is lent, so it imports no verbs."""

from dataclasses import replace
from functools import lru_cache

from hexwar_core.api import AnyGame, Board, Hex, HexSet, Part, cite, override, rule, stock


@lru_cache(512)
def _distance(board: Board, hex: Hex, hexes: HexSet) -> int:
    return min(map(hex.distance, hexes), default=0)


def to_the_rear(game: AnyGame, side: str, hex: Hex) -> int:
    return _distance(game.board, hex, stock.rear(game, side))


@override(stock.retreat_hexes)
@rule(
    "base.flags",
    "Each hex of a retreat is nearer the baseline; full hexes, enemies, rivers and edges block it",
    ruling="A unit that has a leader is blocked by another.",
)
def towards_the_baseline(game: AnyGame, order: stock.Retreat, way: stock.Path) -> HexSet:
    side = order.units[0].side
    rear, left = stock.rear(game, side), to_the_rear(game, side, way[-1])
    nearer = game.board.within(rear, left - 1) if left else game.board.none
    cited = cite(game, towards_the_baseline)
    hexes = stock.open_hexes(game, order, way).only(nearer, cited, "is no nearer the baseline")
    return stock.with_room(game, order.units, hexes)


@override(stock.may_stop)
@rule("base.flags", "A retreat goes its full length, unless a lone friendly leader ends it")
def has_rallied_or_run(game: AnyGame, order: stock.Retreat, way: stock.Path) -> bool:
    met = game.group(game.stack(way[-1]))
    return len(way) > order.hexes or (bool(met) and met <= stock.with_trait(game, "leaders"))


@override(stock.goes_at_once)
def goes_at_once(game: AnyGame, order: stock.Retreat) -> bool:
    return True


def hexes_open(game: AnyGame, order: stock.Retreat) -> int:
    """How far units can go, if they cannot finish their retreat."""
    most = min(order.left - 1, to_the_rear(game, order.units[0].side, order.origin))
    return next((n for n in range(most, 0, -1) if stock.has_way(game, replace(order, hexes=n))), 0)


@override(stock.cornered)
async def as_far_as_it_can(game: AnyGame, order: stock.Retreat) -> None:
    if hexes := hexes_open(game, order):
        await stock.fall_back(game, replace(order, hexes=hexes))
    if units := stock.survivors(game, order.units):
        await stock.pay_penalty(game, stock.retreat_of(game, units, order.left - hexes))


@override(stock.penalty)
@rule(
    "base.flags",
    "A blocked unit goes as far as it can, and loses a block for each hex that it falls short",
)
def a_block_a_hex(game: AnyGame, order: stock.Retreat) -> int:
    return order.left


RETREAT = Part(
    "retreat",
    towards_the_baseline,
    needs={stock.rear: "a rear for each side to retreat towards"},
    traits={"leaders": "no lone leader ends a retreat"},
)

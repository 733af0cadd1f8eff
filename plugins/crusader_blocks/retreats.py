"""The game's own rules that hold in any retreat: ignoring flags, evading and leaving the map."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from math import ceil

from hexwar_core.api import EventType, Hex, HexSet, Modifier, is_borrowed, local_rule, rule, stock

from .baseline import to_the_rear
from .components import Game
from .ground import leader_in, lone_leader_hexes, party_of, shelter
from .hands import has_token, spend_token
from .offmap import leave_for_the_box
from .pieces import Piece
from .verbs import EXIT, IGNORE, PASS

_LONGEST_BORROWED = 12
"""Another game's retreat need not head for the baseline, so it is cut to the board's width."""

BOLSTERED = EventType("bolstered", "{unit} ignores {flags} {flags:flag|flags}: {reasons}", 2)
EVADED = EventType("evaded", "{units} {units:evades|evade} to {hex}", 2)


@local_rule(stock.retreat_hexes)
def never_back_or_through(
    inner: Callable[..., HexSet], game: Game, order: stock.Retreat, way: stock.Path
) -> HexSet:
    """Two units never share a hex, even in passing, and a long retreat does not ride in circles."""
    behind = game.board.within(order.origin, len(way) - 1)
    hexes = inner(game, order, way).unless(behind, "base.move", "is no farther away")
    return stock.with_room(game, order.units, hexes)


def may_exit(game: Game, order: stock.Retreat) -> bool:
    """Whether a retreat can reach the baseline with a hex to spare, and a box lies behind that."""
    side = order.units[0].side
    if not game.charts.armies[side].has_box:
        return False
    if (rows := to_the_rear(game, side, order.origin)) >= order.hexes:
        return False
    edge = stock.rear(game, side) - lone_leader_hexes(game, side)
    return not rows or any(w[-1] in edge for w in stock.every_way(game, replace(order, hexes=rows)))


@local_rule(stock.fall_back)
async def or_off_the_map(
    inner: Callable[..., Awaitable[None]], game: Game, order: stock.Retreat
) -> None:
    if order.units and may_exit(game, order):
        unit = order.units[0]
        choice = await game.choose(
            unit.side, "exit", lambda: [PASS if stock.has_way(game, order) else None, EXIT],
            rule="shaizar.box", unit=unit,
        )  # fmt: skip
        if choice.verb is EXIT:
            evading = order.event is EVADED
            return await leave_for_the_box(game, party_of(game, unit), evading=evading)
    return await inner(game, order)


def evasion(game: Game, unit: Piece) -> stock.Retreat | None:
    """The longest evasion that a unit can finish, if there is one."""
    for hexes in range(game.charts.numbers.evade_hexes, 0, -1):
        order = stock.Retreat((unit,), hexes, (game.hex(unit),), event=EVADED, cited="base.evade")
        if stock.has_way(game, order) or may_exit(game, order):
            return order
    return None


@rule(
    "base.bolster",
    "A unit may ignore a flag for each of: its leader, two friends beside it, its own rating and "
    "shelter",
)
def steadiness(game: Game, unit: Piece, attacked_from: Hex) -> list[Modifier]:
    hex, bonuses = game.hex(unit), game.charts.bonuses
    friends = len(game.board.ring(hex, 1) & game.occupied(unit.side))
    is_supported = friends >= game.charts.numbers.supporting_friends
    cover = shelter(game, unit, attacked_from)
    reasons = [
        Modifier(unit.troop.ignore_flags, "its own steadiness", None),
        Modifier(bonuses.leader_flags if leader_in(game, hex) else 0, "its leader", None),
        Modifier(bonuses.support_flags if is_supported else 0, "support", None),
        Modifier(bonuses.shelter_flags if cover else 0, f"the {cover}", None),
    ]
    return [reason for reason in reasons if reason.amount]


@rule("base.bravery", "For a token, a unit ignores one more flag", ruling="Once for each roll.")
async def flags_heeded(game: Game, unit: Piece, flags: int, attacked_from: Hex) -> int:
    side, reasons = unit.side, steadiness(game, unit, attacked_from)
    free = sum(reason.amount for reason in reasons)
    most = min(flags, free + game.charts.bonuses.bravery_flags * has_token(game, side))
    choice = await game.choose(
        side, "flags", lambda: [IGNORE.among(range(most + 1))],
        rule="base.bolster", unit=unit, flags=flags, free=free,
    )  # fmt: skip
    ignored: int = choice.argument
    why = [reason.reason for reason in reasons for _ in range(reason.amount)][:ignored]
    if ignored > free:
        spend_token(game, side, "Bravery", "base.bravery")
        why.append("Bravery")
    if ignored:
        reasons_given = tuple(dict.fromkeys(why))
        game.emit(BOLSTERED, "base.bolster", unit=unit, flags=ignored, reasons=reasons_given)
    return flags - ignored


@local_rule(stock.retreat_length)
async def less_flags_ignored(
    inner: Callable[..., Awaitable[int]], game: Game, units: Sequence[Piece], hexes: int
) -> int:
    unit = units[0]
    if enemy := stock.retreat_of(game, units, hexes).enemy:
        flags = ceil(hexes / unit.troop.retreat)
        hexes -= unit.troop.retreat * (flags - await flags_heeded(game, unit, flags, enemy[0]))
    if is_borrowed(game, "retreat"):
        hexes = min(hexes, _LONGEST_BORROWED)
    return await inner(game, units, hexes) if hexes > 0 else 0

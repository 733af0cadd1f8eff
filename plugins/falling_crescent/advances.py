"""7.5.3: the advance part, and the game's own rules that hold in any advance."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from hexwar_core.api import AnyGame, Hex, HexSet, Part, cite, local_rule, override, rule, stock

from .casualties import can_move_prisoners, crowded_camps
from .components import Game
from .counters import GUARD, TURKISH, Counter, is_arab
from .ground import bank_after, banks_for, feuding_hexes, kept_apart, voluntary_entry
from .odds import Battle
from .restraints import holds_the_line
from .results import TOOK_PRISONERS
from .retreats import slip_away
from .units import enemy, ground_hexes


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
    arabs = list(filter(is_arab, standing))
    for unit in arabs:
        await slip_away(game, unit)
    vacated = stock.emptied(game, TURKISH, game.board.set(stood[unit] for unit in arabs))
    await stock.advance_into(game, battle, [u for u in standing if u.army == TURKISH], vacated)

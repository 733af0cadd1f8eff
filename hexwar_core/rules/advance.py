"""The slot `advance`: who may enter a hex that the enemy has left, and how far they go on."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from hexwar_core.engine.actions import Offers
from hexwar_core.engine.events import ADVANCED
from hexwar_core.engine.rules import rule
from hexwar_core.engine.verbs import DONE, MOVE, SELECT
from hexwar_core.grid.board import HexSet
from hexwar_core.rules.battle import Combat
from hexwar_core.rules.ground import Path, go, next_hexes
from hexwar_core.rules.parts import Game, cite
from hexwar_core.rules.retreat import GROUND_GIVEN
from hexwar_core.rules.stacking import has_room
from hexwar_core.rules.units import owner


@rule("advance", "Attackers that stood their ground may enter an emptied hex", slot="advance")
def advance_length(game: Game, unit: Any, combat: Any) -> int:
    """How many hexes a unit may advance."""
    return 1


def ground_given(game: Game, combat: Combat[Any]) -> int:
    """How far the defenders retreated, or would have if they had survived."""
    return game[GROUND_GIVEN.of(combat.defenders[0].side)] if combat.defenders else 0


@rule("advance.hexes", "An advance pays no movement cost, and ignores zones", slot="advance")
def advance_hexes(game: Game, unit: Any, path: Path) -> HexSet:
    """The hexes by which an advance may go on, after a path from the unit's hex."""
    return next_hexes(game, [unit], path, cite(game, advance_length))


@rule("advance.stop", "An advance ends in a hex that has room", idle=True)
def may_halt(game: Game, unit: Any, path: Path) -> bool:
    """Whether an advance may end at the end of this path."""
    return has_room(game, [unit], path[-1])


@rule("advance.compulsory", "No unit has to advance")
def must_advance(game: Game, combat: Any) -> bool:
    """Whether every unit that can advance after this combat must."""
    return False


def _can_finish(game: Game, unit: Any, path: Path, length: int) -> bool:
    if may_halt(game, unit, path):
        return True
    hexes = advance_hexes(game, unit, path) if len(path) <= length else ()
    return any(_can_finish(game, unit, (*path, hex), length) for hex in hexes)


def _onward(game: Game, unit: Any, path: Path, length: int, vacated: HexSet) -> HexSet:
    hexes, cited = advance_hexes(game, unit, path), cite(game, advance_length)
    if len(path) == 1:
        hexes = hexes.only(vacated, cited, "was not vacated")
    fine = game.board.set(hex for hex in hexes if _can_finish(game, unit, (*path, hex), length))
    return hexes.only(fine, cited, "leaves no room to stop")


def _hex_offers(game: Game, unit: Any, path: Path, length: int, vacated: HexSet) -> Offers:
    done = DONE if len(path) > 1 and may_halt(game, unit, path) else None
    return [MOVE.among(_onward(game, unit, path, length, vacated)), done]


async def _advance_unit(game: Game, unit: Any, length: int, vacated: HexSet) -> None:
    cited, path = cite(game, advance_length), tuple([game.hex(unit)])  # noqa: C409
    if len(vacated) == 1:
        path += (vacated[0],)
    while len(path) <= length:
        choice = await game.choose(
            unit.side, "advance further", partial(_hex_offers, game, unit, path, length, vacated),
            rule=cited, unit=unit, hex=path[-1], hexes=length + 1 - len(path),
        )  # fmt: skip
        if choice.verb is DONE:
            break
        path += (choice.hex,)
    await make_advance(game, unit, path)


@rule("advance.unit", "A unit advances along the path that it chose")
async def make_advance(game: Game, unit: Any, path: Path) -> None:
    """Move one unit that advances."""
    go(game, [unit], path, cite(game, advance_length), ADVANCED)


def _unit_offers(game: Game, waiting: Mapping[Any, int], able: Sequence[Any], must: bool) -> Offers:
    cited = cite(game, advance_length)
    units = game.counters.only(game.group(waiting), cited, "may not advance")
    units = units.only(game.group(able), cited, "has no hex with room to advance to")
    return [SELECT.among(units), None if must else DONE]


async def advance_into(
    game: Game, combat: Combat[Any], units: Sequence[Any], vacated: HexSet
) -> None:
    """Let units advance one at a time, each through one of some hexes. Allies take turns."""
    for side in game.team(owner(game, units)) if units and vacated else ():
        lengths = ((u, advance_length(game, u, combat)) for u in units if u.side == side)
        waiting = {unit: length for unit, length in lengths if length}
        while able := [
            u for u, n in waiting.items() if _onward(game, u, (game.hex(u),), n, vacated)
        ]:
            offers = partial(_unit_offers, game, waiting, able, must_advance(game, combat))
            cited = cite(game, advance_length)
            choice = await game.choose(side, "advance", offers, rule=cited, target=vacated[0])
            if choice.verb is DONE:
                break
            await _advance_unit(game, choice.argument, waiting.pop(choice.argument), vacated)


@rule("advance.emptied", "A hex is emptied when no enemy unit is left in it")
def emptied(game: Game, side: str, hexes: HexSet) -> HexSet:
    """Those of some hexes that the enemies of a side have given up."""
    return hexes - game.enemy_hexes(side)


@rule("advance.winners", "The attackers advance into each emptied hex in turn", slot="advance")
async def advance_after(game: Game, combat: Any, firm: Sequence[Any]) -> None:
    """The advances that follow a combat. `firm` is the units of both sides that did not move."""
    stood = {unit: game.hex(unit) for unit in firm if unit in combat.attackers}
    for target in combat.targets:
        units = [unit for unit, hex in stood.items() if game.where(unit) == hex]
        await advance_into(
            game, combat, units, emptied(game, combat.side, game.board.set([target]))
        )

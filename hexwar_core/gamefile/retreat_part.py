"""The stock part for retreats, set by a game file's `[retreat]`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from hexwar_core.engine.events import EventType
from hexwar_core.engine.verbs import RETREAT as RETREAT_TO
from hexwar_core.engine.verbs import SELECT
from hexwar_core.gamefile.parts import chosen_by
from hexwar_core.gamefile.settings import Settings
from hexwar_core.grid.board import Hex, HexSet
from hexwar_core.rules import retreat, stacking, zones
from hexwar_core.rules.ground import Path, go, next_hexes
from hexwar_core.rules.losses import pay_steps
from hexwar_core.rules.parts import AnyGame, Part, cite, override
from hexwar_core.rules.retreat import Retreat
from hexwar_core.rules.units import survivors

RETREAT = Part[Settings]("retreat", retreat.retreat)

DISPLACED = EventType("displaced", "{units} {units:is|are} displaced to {hex}", 2)
SHORT = EventType("short", "{units} {units:falls|fall} {hexes} {hexes:hex|hexes} short", 2)

_LONGEST_CHAIN = 3


def _is_blocked(game: AnyGame, unit: Any, path: Path) -> bool:
    """Whether an enemy zone hinders a retreat at the end of a path."""
    friends = [each for each in game.stack(path[-1]) if each is not unit]
    negated = friends and RETREAT.data(game).zoc.negated
    return not negated and zones.is_in_zone(game, unit, path)


def _unbarred(game: AnyGame, unit: Any, path: Path, hexes: HexSet) -> HexSet:
    if RETREAT.data(game).retreat.zoc != "barred":
        return hexes
    barred = game.board.set(hex for hex in hexes if _is_blocked(game, unit, (*path, hex)))
    return hexes.unless(barred, cite(game, retreat.retreat), "is closed by the enemy")


@override(retreat.retreat_hexes)
def retreat_hexes(game: AnyGame, order: Retreat, way: Path) -> HexSet:
    if len(way) > order.hexes and RETREAT.data(game).retreat.displace:
        return game.board.none
    return _unbarred(
        game, order.units[0], order.ahead(way), retreat.farther_hexes(game, order, way)
    )


@override(retreat.may_stop)
def may_stop(game: AnyGame, order: Retreat, way: Path) -> bool:
    if len(way) <= order.hexes:
        return False
    return stacking.has_room(game, order.units, way[-1]) or bool(
        RETREAT.data(game).retreat.displace
        and _displacements(game, way[-1], order.units, way[:1], _LONGEST_CHAIN)
    )


@override(retreat.best_ways)
def best_ways(game: AnyGame, order: Retreat, ways: Sequence[Path]) -> Sequence[Path]:
    """A unit pushes friends aside only if it has no hex with room."""
    roomy = (way for way in ways if stacking.has_room(game, order.units, way[-1]))
    return retreat.preferring(ways, roomy)


@override(retreat.retreat_chooser)
def retreat_chooser(game: AnyGame, units: Sequence[Any]) -> str:
    return chosen_by(game, units, RETREAT.data(game).retreat.chooser)


@override(retreat.on_entering)
async def on_entering(game: AnyGame, order: Retreat) -> None:
    settings = RETREAT.data(game).retreat
    if settings.zoc == "step" and _is_blocked(game, order.units[0], order.path[-1:]):
        await pay_steps(game, order.units, 1, cite(game, zones.exerting_zones))
    if settings.displace and not order.left and (units := survivors(game, order.units)):
        await _make_room(game, units, order.path[:1], _LONGEST_CHAIN)


@override(retreat.penalty)
def penalty(game: AnyGame, order: Retreat) -> int:
    pays = RETREAT.data(game).retreat.blocked == "steps"
    return max(1, order.left) if pays else sum(map(game.steps, order.units))


@override(retreat.cornered)
async def cornered(game: AnyGame, order: Retreat) -> None:
    """Where a blocked unit pays in steps, it goes as far as it can, and pays only for the rest."""
    if RETREAT.data(game).retreat.blocked == "steps":
        for short in range(1, order.left):
            shorter = replace(order, hexes=order.hexes - short)
            if retreat.has_way(game, shorter):
                cited = cite(game, retreat.retreat)
                game.emit(SHORT, cited, units=order.units, hexes=short)
                await pay_steps(game, order.units, short, cited)
                left = tuple(survivors(game, order.units))
                return await retreat.fall_back(game, replace(shorter, units=left))
    return await retreat.pay_penalty(game, order)


def _displacements(
    game: AnyGame, hex: Hex, comers: Sequence[Any], closed: Path, chain: int
) -> dict[Any, HexSet]:
    """Each unit that could make room in a hex for `comers`, and where it could go."""
    residents = [unit for unit in game.stack(hex) if unit not in comers]
    excess = stacking.load(game, [*residents, *comers]) - stacking.limit_for(game, comers[0])
    found, cited = {}, cite(game, retreat.retreat)
    for unit in residents if chain else ():
        if stacking.load(game, [unit]) >= excess:
            beside = next_hexes(game, [unit], (hex,), cited) - game.board.set(closed)
            beside = _unbarred(game, unit, (hex,), beside)
            hexes = stacking.with_room(game, [unit], beside) or game.board.set(
                each
                for each in beside
                if _displacements(game, each, [unit], (*closed, hex), chain - 1)
            )
            if hexes:
                found[unit] = hexes
    return found


async def _make_room(game: AnyGame, comers: Sequence[Any], closed: Path, chain: int) -> None:
    """One unit steps aside from each full hex, in a chain that never turns back on itself."""
    hex, cited = game.hex(comers[0]), cite(game, retreat.retreat)
    if stacking.has_room(game, comers, hex):
        return
    if not (ways := _displacements(game, hex, comers, closed, chain)):
        return
    side = retreat.retreat_chooser(game, comers)
    choice = await game.choose(
        side, "displaced unit", lambda: [SELECT.among(list(ways))], rule=cited, hex=hex
    )
    unit = choice.argument
    choice = await game.choose(
        side, "displacement", lambda: [RETREAT_TO.among(ways[unit])], rule=cited, units=(unit,)
    )
    go(game, [unit], (hex, choice.hex), cited, DISPLACED)
    await _make_room(game, survivors(game, [unit]) or comers, (*closed, hex), chain - 1)

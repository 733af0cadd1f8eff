"""7.4: a declared attack, stage by stage.

Each stage is a step of its own, and shows face-down units only as it ends. So whatever a stage
depends on was in plain sight when it began.
"""

from collections.abc import Sequence
from dataclasses import replace
from enum import IntEnum
from typing import Any

from hexwar_core.api import (
    FOUGHT,
    EventType,
    Modifier,
    Points,
    Resolution,
    ResultsTable,
    Var,
    cite,
    is_borrowed,
    override,
    rule,
    stock,
)

from .advances import break_off
from .artillery import commit_guns
from .cards import offer_title, roll_with_cards
from .casualties import remove_dummy
from .components import Game
from .counters import BRITISH, ENTRAINED, PANICKED, Counter, is_dummy
from .fog import turn_down
from .leaders import eliminate_if_alone
from .odds import DEFENDED, Battle
from .openings import MELT_AWAY, open_with_cards
from .tables import CAVALRY, INFANTRY

ODDS = EventType("odds", "{attack} to {defence}{column}{table}", 2)
CALLED_OFF = EventType("called_off", "{why}, and there is no battle", 2)

_BATTLE: Var[tuple[Any, ...]] = Var("battle", (), "phase")
STAGE = Var("stage", 0, "phase")
"""The `Stage` that comes next, or 0 between battles."""


class Stage(IntEnum):
    """Stored records hold these numbers."""

    UNMASK = 1
    CARDS = 2
    ATTACKING_GUNS = 3
    DEFENDING_GUNS = 4
    ROLL = 5


def current(game: Game) -> Battle:
    targets, attackers, defenders, barrage, support, titles, table = game[_BATTLE]
    return Battle(targets, attackers, defenders, barrage + support, titles, table)


def _keep(game: Game, battle: Battle) -> None:
    forces = battle.attackers, battle.defenders, battle.barrage, battle.support
    game[_BATTLE] = (battle.targets, *forces, battle.titles, battle.table)


def begin(game: Game, battle: Battle) -> None:
    _keep(game, battle)
    game[STAGE] = Stage.UNMASK.value


def _finish(game: Game) -> None:
    battle = current(game)
    game.mark(stock.survivors(game, battle.defenders), DEFENDED)
    game[_BATTLE], game[STAGE] = (), 0
    turn_down(game)


async def _walk_over(game: Game, why: str, cited: str) -> None:
    battle = current(game)
    game.emit(CALLED_OFF, cited, why=why)
    game.emit(FOUGHT, cited, side=battle.side, hex=battle.target, success=True)
    empty = stock.emptied(game, battle.side, game.board.set(battle.targets))
    stood = {unit: game.hex(unit) for unit in battle.attackers}
    await stock.advance_into(game, battle, battle.attackers, empty)
    await break_off(game, battle, stood)
    _finish(game)


async def _unmask(game: Game) -> None:
    """Remove the dummies that have been shown, and leaders who were caught alone."""
    battle = current(game)
    hexes = game.board.set([*battle.targets, *map(game.hex, battle.attackers)])
    for unit in filter(is_dummy, game.units_in(hexes)):
        remove_dummy(game, unit)
    for hex in battle.targets:
        await eliminate_if_alone(game, hex)
    _keep(game, replace(battle, defenders=tuple(stock.survivors(game, battle.defenders))))
    if not current(game).defenders:
        await _walk_over(game, "nobody is left to defend", "7.4")


async def _open(game: Game) -> None:
    _keep(game, await open_with_cards(game, current(game)))
    if MELT_AWAY in current(game).titles:
        await _walk_over(game, "the Arabs melt away", "10.3.1")


@rule("7.4.5", "Entrained units detrain to defend, and so are disrupted by any adverse result")
def _detrain(game: Game, battle: Battle) -> list[Counter]:
    units = [unit for unit in battle.defenders if game.has(unit, ENTRAINED)]
    game.mark(units, ENTRAINED, False)
    return units


@override(stock.commit_support)
async def play_table_cards(game: Game, combat: Battle) -> Battle:
    """Once the table is chosen, the British may add a card, and the defenders detrain."""
    _keep(game, combat := replace(combat, table=game[stock.TABLE] or INFANTRY))
    able = {
        "Hurricane Barrage": any(gun.nation == BRITISH for gun in combat.barrage),
        "Drawn Swords": combat.table == CAVALRY
        and any(unit.nation == BRITISH for unit in combat.attackers),
    }
    for title in [title for title, can in able.items() if can]:
        if await offer_title(game, BRITISH, [title], "battle card"):
            _keep(game, combat := replace(combat, titles=(*combat.titles, title)))
    return replace(combat, detrained=tuple(_detrain(game, combat)), is_fought=True)


@override(stock.announce)
def announce(game: Game, combat: Battle, attack: Points, defence: Points, odds: str) -> None:
    """The two forces were named when the attack was declared."""
    table = "" if is_borrowed(game, "combat") else f" on the {combat.table} table"
    cited = "8.3" if combat.table == CAVALRY else cite(game, stock.column)
    game.emit(ODDS, cited, attack=attack, defence=defence, column=odds and f": {odds}", table=table)


@override(stock.roll_dice)
async def roll_dice(
    game: Game,
    table: ResultsTable[stock.Outcome],
    column: int,
    shifts: Sequence[Modifier],
    modifiers: Sequence[Modifier],
    combat: Battle | None,
) -> Resolution[stock.Outcome]:
    """Cards may be played on the roll, which a forecast leaves out."""
    if combat is None or not combat.is_fought:
        return await table.resolve(game, column, INFANTRY, shifts=shifts, modifiers=modifiers)
    served = [u for u in (*combat.attackers, *combat.barrage) if not game.has(u, PANICKED)]
    name, hex = combat.table, combat.target
    return await roll_with_cards(game, name, table, hex, served, column, shifts, modifiers)


async def fight(game: Game) -> None:
    await stock.fight(game, current(game))
    _finish(game)


async def next_stage(game: Game) -> None:
    stage = Stage(game[STAGE])
    game[STAGE] += 1
    match stage:
        case Stage.UNMASK:
            await _unmask(game)
        case Stage.CARDS:
            await _open(game)
        case Stage.ATTACKING_GUNS:
            _keep(game, await commit_guns(game, current(game), attacking=True))
        case Stage.DEFENDING_GUNS:
            _keep(game, await commit_guns(game, current(game), attacking=False))
        case Stage.ROLL:
            await fight(game)

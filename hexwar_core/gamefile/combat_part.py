"""The stock part for combat: a game file's results table, and what its results do."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from hexwar_core.engine.rules import rule
from hexwar_core.engine.verbs import LOSE
from hexwar_core.gamefile.settings import CombatSettings
from hexwar_core.grid.mobility import Points
from hexwar_core.rules import battle
from hexwar_core.rules import combat as shared
from hexwar_core.rules.dice.tables import Modifier, Resolution, ResultsTable
from hexwar_core.rules.losses import loss_chooser
from hexwar_core.rules.outcomes import Fate, Outcome
from hexwar_core.rules.parts import AnyGame, Game, Part, cite, is_borrowed, override
from hexwar_core.rules.units import (
    eliminate,
    lose_step,
    printed_strength,
    survivors,
    takes_losses,
)


class Table(NamedTuple):
    """A game file's `[combat]`, with its table."""

    settings: CombatSettings
    cells: ResultsTable[Outcome]

    def column(self, game: Game, attack: Points, defence: Points) -> int:
        if self.settings.by != "odds":
            total = attack - defence if self.settings.by == "difference" else attack
            return self.cells.clamp(self.cells.column_for(total))
        return self.cells.clamp(
            self.cells.column_for_odds(attack, defence, game.options.odds.rounding)
        )

    def codes(self) -> set[str]:
        columns, faces = range(len(self.cells.headings)), self.cells.dice.faces
        return {self.cells.cell(column, roll).code for column in columns for roll in faces}

    @property
    def direction(self) -> int:
        """1 if a high roll favours the attacker, and -1 if a low one does."""
        faces, columns = self.cells.dice.faces, range(len(self.cells.headings))
        low, high = (sum(_merit(self.cells.cell(c, faces[n])) for c in columns) for n in (0, -1))
        return 1 if high >= low else -1


def _merit(outcome: Outcome) -> int:
    harm, cost = (
        3 * f.destroyed + f.steps + bool(f.retreat) for f in (outcome.defender, outcome.attacker)
    )
    return harm - cost


COMBAT = Part[Table, Any]("combat", shared.roll_result)


def table_in_use(game: Game) -> Table:
    """The part's own table, unless a mechanism of the host has chosen one of its others."""
    table: Table = game.charts.tables[name] if (name := game[battle.TABLE]) else COMBAT.data(game)
    return table


@override(shared.results_table)
def results_table(game: AnyGame) -> ResultsTable[Outcome]:
    return table_in_use(game).cells


@override(shared.column)
def column(game: AnyGame, attack: Points, defence: Points) -> int:
    return table_in_use(game).column(game, attack, defence)


def turned(modifiers: Sequence[Modifier], direction: int) -> list[Modifier]:
    """Die modifiers as they read on a table that runs in this direction."""
    return [each._replace(amount=each.amount * direction) for each in modifiers]


@override(shared.consult_table)
async def consult_table(
    game: AnyGame,
    column: int,
    shifts: Sequence[Modifier],
    modifiers: Sequence[Modifier],
    combat: battle.Combat[Any] | None,
) -> Resolution[Outcome]:
    """Another game's modifiers are positive for the attacker, whichever way this table runs."""
    if is_borrowed(game, "combat"):
        modifiers = turned(modifiers, COMBAT.data(game).direction)
    return await shared.read_roll(game, column, shifts, modifiers, combat)


def _printed(game: AnyGame, units: Sequence[Any]) -> Points:
    return sum(printed_strength(game, unit) for unit in survivors(game, units))


def _payers(game: AnyGame, units: Sequence[Any]) -> list[Any]:
    return [unit for unit in survivors(game, units) if takes_losses(game, unit)]


@rule(
    "combat.exchange",
    "One force is destroyed, and the other loses at least as much printed strength",
)
async def exchange(game: AnyGame, combat: battle.Combat[Any], share: Points) -> None:
    """An exchange, in which the survivor pays this share of the loser's strength."""
    losers, payers, cited = combat.defenders, combat.attackers, cite(game, exchange)
    by_weaker = COMBAT.data(game).settings.exchange == "weaker"
    if by_weaker and _printed(game, payers) < _printed(game, losers):
        losers, payers = payers, losers
    left = _printed(game, payers) - _printed(game, losers) * share
    for unit in survivors(game, losers):
        await eliminate(game, unit, cited)
    while (able := _payers(game, payers)) and (owed := _printed(game, payers) - left) > 0:
        choice = await game.choose(
            loss_chooser(game, able), "exchange", lambda: [LOSE.among(game.group(able))],
            rule=cited, strength=owed,
        )  # fmt: skip
        await lose_step(game, choice.argument, cited)


@override(shared.apply_result)
async def apply_result(game: AnyGame, combat: battle.Combat[Any], outcome: Outcome) -> None:
    """Losses come first, and then retreats, the defender's first."""
    fates = ((combat.defenders, outcome.defender), (combat.attackers, outcome.attacker))
    if outcome.exchange:
        await exchange(game, combat, outcome.exchange)
    for force, fate in fates:
        await shared.suffer(game, combat, force, replace(fate, retreat=0, disorder=""))
    for force, fate in fates:
        await shared.suffer(game, combat, force, Fate(retreat=fate.retreat, disorder=fate.disorder))

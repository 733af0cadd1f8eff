"""The slot `combat`: how an attack is resolved. Who may attack is the host's affair."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from hexwar_core.engine.events import FOUGHT, EventType
from hexwar_core.engine.odds import outcomes, sampled_outcomes
from hexwar_core.engine.rules import rule
from hexwar_core.errors import RuleError
from hexwar_core.grid.mobility import Points
from hexwar_core.rules.advance import advance_after
from hexwar_core.rules.battle import (
    TABLE,
    Combat,
    after_combat,
    all_shifts,
    announce,
    attack_total,
    commit_support,
    defence_total,
    modifiers,
    roll_dice,
    standard_shift,
    standing,
)
from hexwar_core.rules.dice.tables import Modifier, Resolution, ResultsTable
from hexwar_core.rules.losses import lose_steps
from hexwar_core.rules.outcomes import Fate, Outcome
from hexwar_core.rules.parts import Game, cite
from hexwar_core.rules.retreat import GROUND_GIVEN, retreat_force
from hexwar_core.rules.units import disorder, eliminate, lose_step, survivors, takes_losses

SHIFTED = EventType("shifted", "{shifts}: {column}", 2)
RESULT = EventType("result", "roll {roll}{modifiers} at {column}: {result}", 2)


@rule("combat.choice", "There is one table, so there is nothing to choose", slot="combat")
async def choose_table(game: Game, combat: Combat[Any]) -> str:
    """The name of the table for this attack, which rules then read as `game[stock.TABLE]`."""
    return ""


@rule("combat.table", "Attacks are resolved on a results table", slot="combat")
def results_table(game: Game) -> ResultsTable[Outcome]:
    """The table in use."""
    raise RuleError("The combat part has no table: override results_table, or else roll_result.")


@rule("combat.odds", "The two totals choose a column", idle=-1, slot="combat")
def column(game: Game, attack: Points, defence: Points) -> int:
    """The column before shifts, counted from 0."""
    table = results_table(game)
    return table.clamp(table.column_for_odds(attack, defence, game.options.odds.rounding))


@rule("combat.minimum", "An attack may be made at any odds", idle=True, slot="combat")
def is_allowed(game: Game, attack: Points, defence: Points) -> bool:
    """Whether these totals may be declared, in a host that checks its attacks beforehand."""
    return True


@rule("combat.read", "The roll is read in the shifted column", slot="combat")
async def consult_table(
    game: Game,
    column: int,
    shifts: Sequence[Modifier],
    modifiers: Sequence[Modifier],
    combat: Combat[Any] | None,
) -> Resolution[Outcome]:
    """Roll on the table. `combat` is `None` in a question about bare strengths."""
    return await read_roll(game, column, shifts, modifiers, combat)


async def read_roll(
    game: Game,
    column: int,
    shifts: Sequence[Modifier],
    modifiers: Sequence[Modifier],
    combat: Combat[Any] | None,
) -> Resolution[Outcome]:
    """Have the host roll on the table, and log how it came out."""
    table, counted = results_table(game), [each for each in shifts if each.amount]
    if counted and game.listening(SHIFTED):
        heading = table.headings[table.clamp(column + sum(each.amount for each in counted))]
        words, rules = ", ".join(map(str, counted)), tuple(each.rule for each in counted)
        game.emit(SHIFTED, None, shifts=words, column=heading, rules=rules)
    how = await roll_dice(game, table, column, shifts, modifiers, combat)
    if game.listening(RESULT):
        game.emit(
            RESULT, cite(game, roll_result), roll=how.roll, column=how.column,
            modifiers="".join(f", {each}" for each in how.modifiers), result=how.result.code,
        )  # fmt: skip
    return how


@rule("combat.roll", "The dice and the column give the result", slot="combat")
async def roll_result(game: Game, combat: Any) -> Outcome:
    """Work out the odds, roll, and return the result that is still to be applied."""
    attack, defence = attack_total(game, combat), defence_total(game, combat)
    base, table = column(game, attack, defence), results_table(game)
    announce(game, combat, attack, defence, table.headings[table.clamp(base)])
    how = await consult_table(game, base, all_shifts(game, combat), modifiers(game, combat), combat)
    return how.result


@rule("combat.bare", "Two bare strengths meet in the open", slot="combat")
async def bare_odds(game: Game, attack: Points, defence: Points, shift: int) -> tuple[str, Outcome]:
    """The column and the result of one attack with no units, for `hexwar odds`."""
    if not is_allowed(game, attack, defence):
        return "none", Outcome("no attack")
    shifts = [Modifier(shift, "shift", None), standard_shift(game)]
    how = await consult_table(game, column(game, attack, defence), shifts, [], None)
    return how.column, how.result


def with_origins(game: Game, combat: Combat[Any]) -> Any:
    """A combat with the hexes that its attackers stand in."""
    return replace(combat, origins=tuple(dict.fromkeys(map(game.hex, combat.attackers))))


async def _trial(game: Game, combat: Combat[Any]) -> Outcome:
    """An attack's result, with any steps that the roll itself took added to its fates."""
    forces = combat.attackers, combat.defenders
    before = [sum(map(game.steps, force)) for force in forces]
    outcome = await roll_result(game, with_origins(game, combat))
    ours, theirs = (
        replace(fate, steps=fate.steps + steps - sum(map(game.steps, force)))
        for fate, steps, force in zip(
            (outcome.attacker, outcome.defender), before, forces, strict=True
        )
    )
    return replace(outcome, attacker=ours, defender=theirs)


@rule("combat.forecast", "A forecast walks every roll of the table", slot="combat")
def forecast(game: Game, combat: Combat[Any]) -> dict[Outcome, Fraction]:
    """The chance of each result, by the code that plays. No retreat or advance is played."""
    return outcomes(game, lambda copy: _trial(copy, combat))


def sampled_forecast(game: Game, combat: Combat[Any], samples: int) -> dict[Outcome, Fraction]:
    """A forecast that is estimated, for a part whose attack can go too many ways to walk."""
    return sampled_outcomes(game, lambda copy: _trial(copy, combat), samples)


@rule("combat.fate", "A force takes its losses, retreats, and then falls into disorder")
async def suffer(game: Game, combat: Any, force: Sequence[Any], fate: Fate) -> None:
    """Carry out one side's part of a result. `force` is the combat's attackers or defenders."""
    cited = cite(game, apply_result)
    for unit in survivors(game, force):
        if fate.destroyed:
            await eliminate(game, unit, cited)
        for _ in range(fate.steps_each if takes_losses(game, unit) else 0):
            if game.on_map(unit):
                await lose_step(game, unit, cited)
    if fate.steps and (units := survivors(game, force)):
        await lose_steps(game, units, fate.steps)
    if fate.retreat:
        is_attacking = bool(force) and force[0].side in game.team(combat.side)
        enemy = combat.targets if is_attacking else combat.origins
        await retreat_force(game, force, fate.retreat, enemy)
    if fate.disorder and (units := survivors(game, force)):
        disorder(game, units, fate.disorder, cited)


@rule(
    "combat.result",
    "The defenders suffer their result, and then the attackers",
    slot="combat",
    idle=False,
)
async def apply_result(game: Game, combat: Any, outcome: Outcome) -> None:
    """Carry out a result, up to the advance."""
    await suffer(game, combat, combat.defenders, outcome.defender)
    await suffer(game, combat, combat.attackers, outcome.attacker)


@rule(
    "combat.fight", "A combat is supported, rolled and applied, and the winners advance", idle=False
)
async def fight(game: Game, combat: Combat[Any]) -> None:
    """One whole combat. Wrap it to do something before or after."""
    if not combat.attackers or not combat.targets:
        raise RuleError(
            "A combat needs a target hex and at least one attacker. For guns that fire alone, "
            "give them as its attackers."
        )
    stood = {unit: game.hex(unit) for unit in (*combat.attackers, *combat.defenders)}
    combat = with_origins(game, combat)
    before = standing(game, combat)
    game[TABLE] = await choose_table(game, combat)
    combat = await commit_support(game, combat)
    outcome = await roll_result(game, combat)
    game[TABLE] = ""
    await apply_result(game, combat, outcome)
    await after_combat(game, combat, outcome)
    success = standing(game, combat) != before
    game.emit(FOUGHT, None, side=combat.side, hex=combat.targets[0], success=success)
    if not outcome.stalemate:
        firm = [unit for unit, hex in stood.items() if game.where(unit) == hex]
        await advance_after(game, combat, firm)
    forget_retreats(game)


def forget_retreats(game: Game) -> None:
    """Clear `ground_given`. A game that applies a result outside `fight` calls this afterwards."""
    for side in game.sides:
        game[GROUND_GIVEN.of(side)] = 0

"""The part for combat: the infantry and cavalry tables (7.4.1, 7.5, 8.3)."""

from typing import Any

from hexwar_core.api import (
    D6,
    TWO_D6,
    AnyGame,
    DataFolder,
    HexwarError,
    OddsOptions,
    OptionGroup,
    Part,
    Points,
    ResultsTable,
    Verb,
    cite,
    override,
    read_table,
    rule,
    stock,
)

INFANTRY, CAVALRY = "infantry", "cavalry"

TABLE = Verb("table", (INFANTRY, CAVALRY))

_NOTHING, _BACK, _STEP = stock.NO_EFFECT, stock.Fate(retreat=1), stock.Fate(steps=1)
_REPULSED, _CRUSHED = stock.Fate(steps=1, retreat=1), stock.Fate(steps_each=1, retreat=2)
_SHAKEN, _ROUTED = (stock.Fate(retreat=2, disorder=kind) for kind in ("disrupted", "panic"))

RESULTS = {
    outcome.code: outcome
    for outcome in (
        stock.Outcome("AE", _CRUSHED, _NOTHING),
        stock.Outcome("1A", _REPULSED, _NOTHING),
        stock.Outcome("AR2", _SHAKEN, _NOTHING),
        stock.Outcome("AR", _BACK, _NOTHING),
        stock.Outcome("EX", _STEP, _STEP),
        stock.Outcome("BR", _BACK, _BACK),
        stock.Outcome("DR", _NOTHING, _BACK),
        stock.Outcome("DR2", _NOTHING, _SHAKEN),
        stock.Outcome("1DE", _NOTHING, _REPULSED),
        stock.Outcome("DP", _NOTHING, _ROUTED),
        stock.Outcome("DE", _NOTHING, _CRUSHED),
    )
}
"""Each result's effect on the attackers and on the defenders."""


def combat_result(text: str) -> stock.Outcome:
    if text.upper() not in RESULTS:
        raise HexwarError(f'"{text}" is not a result. The results are {", ".join(RESULTS)}.')
    return RESULTS[text.upper()]


def read_tables(data: DataFolder) -> dict[str, ResultsTable[stock.Outcome]]:
    return {
        INFANTRY: read_table(data, "infantry_combat.csv", D6, "odds", combat_result),
        CAVALRY: read_table(data, "cavalry_combat.csv", TWO_D6, "odds", combat_result),
    }


class TableOptions(OptionGroup):
    odds: OddsOptions = OddsOptions()


@override(stock.apply_result)
@rule(
    "7.5",
    "One die on the infantry table gives retreats, losses, disruption or panic, at once",
    provenance="reconstructed",
    ruling="What each result means is ours, as the table is. In an exchange the attacker is first.",
)
async def apply_result(game: AnyGame, combat: stock.Combat[Any], outcome: stock.Outcome) -> None:
    fates = [(combat.defenders, outcome.defender), (combat.attackers, outcome.attacker)]
    for force, fate in reversed(fates) if outcome.code == "EX" else fates:
        await stock.suffer(game, combat, force, fate)


COMBAT = Part(
    "combat",
    apply_result,
    load=read_tables,
    options=TableOptions,
    traits={
        "cavalry": "the cavalry table is never used (8.3)",
        "disordered": "AR2, DR2 and DP only drive a force back",
    },
)


@override(stock.results_table)
def results_table(game: AnyGame) -> ResultsTable[stock.Outcome]:
    return COMBAT.data(game)[game[stock.TABLE] or INFANTRY]


@rule("7.4.1", "The odds are rounded in the defender's favour", idle=-1)
def odds_column(game: AnyGame, table: str, attack: Points, defence: Points) -> int:
    """Below 0 if the odds are too poor for the table."""
    chart = COMBAT.data(game)[table]
    column = chart.column_for_odds(attack, defence, COMBAT.settings(game).odds.rounding)
    return min(column, len(chart.headings) - 1)


@override(stock.column)
def column(game: AnyGame, attack: Points, defence: Points) -> int:
    return max(0, odds_column(game, game[stock.TABLE] or INFANTRY, attack, defence))


@override(stock.is_allowed)
def is_on_table(game: AnyGame, attack: Points, defence: Points) -> bool:
    return odds_column(game, INFANTRY, attack, defence) >= 0


@rule(
    "8.3",
    "Cavalry-type units that attack by themselves may use the cavalry table, with two dice",
    ruling="Arab riders may too, but not with regulars or a leader. Field guns and ships bar it.",
)
def may_use_cavalry_table(game: AnyGame, combat: stock.Combat[Any]) -> bool:
    guns = [unit for unit in combat.supporters if unit.side in game.team(combat.side)]
    return game.group([*combat.attackers, *guns]) <= stock.with_trait(game, "cavalry")


@override(stock.choose_table)
async def choose_table(game: AnyGame, combat: stock.Combat[Any]) -> str:
    if not may_use_cavalry_table(game, combat):
        return INFANTRY
    totals = stock.attack_total(game, combat), stock.defence_total(game, combat)
    if odds_column(game, CAVALRY, *totals) < 0:
        return INFANTRY
    choice = await game.choose(
        stock.owner(game, combat.attackers), "table", lambda: [TABLE.among((INFANTRY, CAVALRY))],
        rule=cite(game, may_use_cavalry_table),
    )  # fmt: skip
    return str(choice.argument)

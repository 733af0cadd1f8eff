"""The part for combat: the odds table of the series."""

import re

from pydantic import Field

from hexwar_core.api import (
    TWO_D6,
    AnyGame,
    DataFolder,
    EventType,
    HexwarError,
    OddsOptions,
    OptionGroup,
    Part,
    Points,
    ResultsTable,
    numbered,
    override,
    read_table,
    rule,
    stock,
)

_RESULT = re.compile(r"(?:A(\d)?(?:r(\d))?)?(?:D(\d)?(?:r(\d))?)?", re.IGNORECASE)

OFF_TABLE = EventType("off_table", "the odds are off the table, and shifts count from {start}", 2)


class TableOptions(OptionGroup):
    shift_from_true_odds: bool = Field(
        False, description="Shifts count from odds beyond the table, not from its last column"
    )
    odds: OddsOptions = OddsOptions(rounding="nearest")


def combat_result(text: str) -> stock.Outcome:
    """A cell such as `A1D2r1`: each force's steps lost, then `r` and the hexes that it retreats."""
    match = _RESULT.fullmatch("" if text == "-" else text.replace(" ", ""))
    if match is None or not text:
        raise HexwarError(f'"{text}" is not a result like A1, D2r1, A1D2r1 or "-".')
    a, a_retreat, d, d_retreat = (int(part or 0) for part in match.groups())
    code = "".join(
        f"{letter}{steps or ''}{f'r{hexes}' if hexes else ''}"
        for letter, steps, hexes in (("A", a, a_retreat), ("D", d, d_retreat))
        if steps or hexes
    )
    return stock.Outcome(
        code or "-", stock.Fate(steps=a, retreat=a_retreat), stock.Fate(steps=d, retreat=d_retreat)
    )


def read_combat_table(data: DataFolder) -> ResultsTable[stock.Outcome]:
    return read_table(data, "combat.csv", TWO_D6, "odds", combat_result)


consult_table = numbered(
    stock.consult_table,
    "scs.table",
    "Two dice on the shifted column give steps lost and retreats",
    provenance="public",
)

COMBAT = Part("combat", consult_table, load=read_combat_table, options=TableOptions)


@override(stock.results_table)
def results_table(game: AnyGame) -> ResultsTable[stock.Outcome]:
    return COMBAT.data(game)


@override(stock.column)
@rule(
    "scs.odds",
    "The larger total is divided by the smaller, and a half rounds up",
    provenance="public",
    ruling="Odds off the table count as its end column before shifts. See `shift_from_true_odds`.",
)
def odds_column(game: AnyGame, attack: Points, defence: Points) -> int:
    table, settings = COMBAT.data(game), COMBAT.settings(game)
    column = table.column_for_odds(attack, defence, settings.odds.rounding)
    return column if settings.shift_from_true_odds else table.clamp(column)


def log_odds_off_the_table(game: AnyGame, attack: Points, defence: Points, end: str) -> None:
    table, settings = COMBAT.data(game), COMBAT.settings(game)
    column = table.column_for_odds(attack, defence, settings.odds.rounding)
    if column != table.clamp(column):
        start = "the true odds" if settings.shift_from_true_odds else end
        game.emit(OFF_TABLE, "scs.odds", start=start)

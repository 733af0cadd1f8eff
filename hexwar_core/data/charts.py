"""Results tables and scenario lists from sheets that look like the printed ones."""

import re
from collections.abc import Callable
from fractions import Fraction
from typing import Literal, TypeVar

from hexwar_core.data.folder import DataFolder
from hexwar_core.data.sheets import heading_key, parse_number
from hexwar_core.engine.chance import Dice
from hexwar_core.engine.pieces import Scenario
from hexwar_core.errors import DataError, HexwarError
from hexwar_core.grid.mobility import Points
from hexwar_core.mechanics.tables import ResultsTable

Cell = TypeVar("Cell")

_AMOUNT = r"\d+(?:[.,]\d+)?"
# A spreadsheet reads 3:1 as a time, and saves it as 03:01, 3:01:00 or 3:01:00 AM.
_ODDS = re.compile(rf"({_AMOUNT}) ?(?:[:\-/\u2013]|to) ?({_AMOUNT})(?::00)?(?: [ap]m)?\+?", re.I)
_TOTALS = re.compile(rf"([+-]?{_AMOUNT})(?:\+|(?: ?(?:[-\u2013]|to) ?)([+-]?{_AMOUNT}))?", re.I)


def _odds(heading: str) -> tuple[str, Points] | None:
    match = _ODDS.fullmatch(heading)
    if match is None:
        return None
    attack, defence = parse_number(match[1]), parse_number(match[2])
    if not attack or not defence:
        return None
    return f"{float(attack):g}:{float(defence):g}", Fraction(attack, defence)


def _totals(heading: str) -> tuple[str, Points] | None:
    match = _TOTALS.fullmatch(heading)
    return match and (heading, parse_number(match[1]))


def _misfit(before: tuple[str, Points], column: tuple[str, Points], columns: str) -> str | None:
    if column[1] <= before[1]:
        return f'follows "{before[0]}", and the columns must rise from left to right.'
    span = _TOTALS.fullmatch(before[0]) if columns == "totals" else None
    if span and span[2] and not 0 < column[1] - parse_number(span[2]) <= 1:
        return f'does not start where "{before[0]}" ends.'
    return None


def read_table(
    data: DataFolder,
    name: str,
    dice: Dice[int],
    columns: Literal["odds", "totals"],
    cell: Callable[[str], Cell],
) -> ResultsTable[Cell]:
    """A table with a `roll` column, then columns headed by odds (`3:1`) or totals (`4-5`, `24+`).

    `cell` reads one cell, and raises `HexwarError` to refuse it.
    """
    sheet = data.sheet(name, "roll")
    written = sheet.headings_beside("roll")
    read: list[tuple[str, Points]] = []
    for heading in written:
        column = (_odds if columns == "odds" else _totals)(heading)
        if column is None:
            example = "3:1" if columns == "odds" else "4-5"
            raise DataError(
                f'{sheet.name}: the heading "{heading}" is not like "{example}". If a spreadsheet '
                "turned it into a date, format the heading row as text and type it again."
            )
        if read and (problem := _misfit(read[-1], column, columns)):
            raise DataError(f'{sheet.name}: the heading "{heading}" {problem}')
        read.append(column)
    rows = {
        roll: [row.parse(heading, cell) for heading in written]
        for roll, row in sheet.numbered("roll").items()
    }
    if not rows or not read:
        raise DataError(f"{sheet.name} holds no results.")
    try:
        return ResultsTable([label for label, _ in read], [value for _, value in read], rows, dice)
    except HexwarError as error:
        raise DataError(f"{sheet.name}: {error}") from None


def read_scenarios(data: DataFolder) -> list[Scenario]:
    """`scenarios.csv`: `name`, `last_turn`, and perhaps `title` and `first_turn`."""
    sheet = data.sheet("scenarios.csv", "name", "last_turn")
    if not sheet.rows:
        raise DataError(f"{sheet.name} lists no scenario.")
    return [
        Scenario(
            name=heading_key(name),
            title=row["title"],
            first_turn=(first := row.integer("first_turn", 1, least=0)),
            last_turn=row.integer("last_turn", least=first),
        )
        for name, row in sheet.keyed("name").items()
    ]

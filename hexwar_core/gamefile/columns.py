"""What the counter sheet, set-up sheets and terrain chart have in common."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from hexwar_core.data.sheets import Row, Sheet
from hexwar_core.errors import DataError
from hexwar_core.grid.mobility import Points

_SPELLINGS = {
    "defence": "defense",
    "reduced_defence": "reduced_defense",
    "move": "movement",
    "where": "hex",
}


def knowing(sheet: Sheet, columns: Sequence[str]) -> Sheet:
    """The sheet with its other usual spellings understood.

    A sheet may have columns of its own, so a misspelt optional one would be silently left out.
    """
    for ours, theirs in _SPELLINGS.items():
        if ours in columns and ours not in sheet.columns and theirs in sheet.columns:
            sheet.columns[ours] = sheet.columns[theirs]
    used = {sheet.columns[column] for column in columns if column in sheet.columns}
    for heading, number in sheet.columns.items():
        for column in columns if number not in used else ():
            if column not in sheet.columns and _is_slip(heading, column):
                raise DataError(
                    f'{sheet.name}: the column "{sheet.headings[number]}" would be ignored. Did '
                    f'you mean "{column}"? If not, give it a name less like that one.'
                )
    return sheet


def _is_slip(heading: str, column: str) -> bool:
    shuffled = sorted(heading) == sorted(column) and heading[0] == column[0]
    return shuffled or SequenceMatcher(None, heading, column).ratio() > 0.87


def amount(row: Row, column: str, blank: Points | None = None) -> Points:
    """A number that is 0 or more."""
    if (value := row.number(column, blank)) < 0:
        raise row.error(column, f'"{row[column]}" is below 0.')
    return value

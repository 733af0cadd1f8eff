"""Results tables and scenario lists from sheets that look like the printed ones."""

import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from itertools import pairwise
from math import gcd
from typing import Literal, TypeVar

from hexwar_core.data.autoformat import as_date, cause
from hexwar_core.data.cells import filled
from hexwar_core.data.folder import DataFolder
from hexwar_core.data.sheets import Row, Sheet, _lacks, heading_key, parse_number, read_each
from hexwar_core.engine.chance import Dice
from hexwar_core.engine.pieces import Scenario
from hexwar_core.errors import DataError, HexwarError, located
from hexwar_core.grid.mobility import Points
from hexwar_core.rules.dice.tables import ResultsTable

Cell = TypeVar("Cell")

_AMOUNT = r"\d+(?:[.,]\d+)?"
# A spreadsheet reads 3:1 as a time, and saves it as 03:01, 3:01:00 or 3:01:00 AM.
_ODDS = re.compile(rf"({_AMOUNT}) ?(?:[:\-/\u2013]|to) ?({_AMOUNT})(?::00)?(?: [ap]m)?\+?", re.I)
_TOTALS = re.compile(rf"([+-]?{_AMOUNT})(?:\+|(?: ?(?:[-\u2013]|to) ?)([+-]?{_AMOUNT}))?", re.I)
_AND_BELOW = re.compile(r"^(?:<=|\u2264) ?| ?(?:or|and) (?:less|fewer|lower|below|under)$", re.I)
_AND_ABOVE = re.compile(r"^(?:>=|\u2265) ?| ?(?:or|and) (?:more|higher|above|over|up)$", re.I)
_OPEN_END = re.compile(rf"{_AND_BELOW.pattern}|{_AND_ABOVE.pattern}| ?or (?:worse|better)$", re.I)
_ROLLS = re.compile(r"([+-]?\d{1,3}) ?(?:[-\u2013]|to) ?([+-]?\d{1,3})", re.I)
_GROUP = re.compile(r"([\d.]+[:-][\d.]+)(?: ?(?:[,/&\u2013 -]|to|or) ?([\d.]+[:-][\d.]+))+", re.I)
_DIE = re.compile(r"(?:\W*+(?:modified|die|dice|rolls?|dr|\d?d\d+)\b)*\W*", re.I)


def _odds(heading: str) -> tuple[str, Points] | None:
    if (group := _GROUP.fullmatch(heading)) and (a := _odds(group[1])) and (b := _odds(group[2])):
        return f"{a[0]}-{b[0]}", min(a[1], b[1])
    match = _ODDS.fullmatch(_OPEN_END.sub("", heading))
    if match is None:
        return None
    attack, defence = parse_number(match[1]), parse_number(match[2])
    if not attack or not defence:
        return None
    return f"{float(attack):g}:{float(defence):g}", Fraction(attack, defence)


def _totals(heading: str) -> tuple[str, Points] | None:
    match = _TOTALS.fullmatch(_OPEN_END.sub("", heading))
    return match and (heading, parse_number(match[1]))


def _misfit(before: tuple[str, Points], column: tuple[str, Points], columns: str) -> str | None:
    if column[1] <= before[1]:
        return f'follows "{before[0]}", and the columns must rise from left to right.'
    span = _TOTALS.fullmatch(before[0]) if columns == "totals" else None
    if span and span[2] and not 0 < column[1] - parse_number(span[2]) <= 1:
        return f'does not start where "{before[0]}" ends.'
    return None


def _undated(headings: Sequence[str], columns: str) -> Sequence[str]:
    """Headings with each date turned back into `2-1`, if only one reading makes them rise."""
    dates, read = [as_date(heading) for heading in headings], set()
    for step in (1, -1):
        texts = tuple(
            heading if date is None else "{}-{}".format(*date[:2][::step])
            for heading, date in zip(headings, dates, strict=True)
        )
        found = list(filter(None, map(_odds if columns == "odds" else _totals, texts)))
        spans = [_TOTALS.fullmatch(text) for text in texts if columns == "totals"]
        backward = any(s and s[2] and parse_number(s[2]) < parse_number(s[1]) for s in spans)
        # Printed odds have no common factor: 2-12 is a date misread.
        pairs = [date[:2] for date in dates if date and columns == "odds"]
        backward = backward or any(gcd(*pair) > 1 for pair in pairs)
        if not backward and not any(_misfit(*pair, columns) for pair in pairwise(found)):
            read.add(texts)
    return read.pop() if len(read) == 1 else headings


def _rolls(text: str) -> range:
    """The rolls of a row: `3`, `2-3`, `7+` or `0 or less`."""
    if date := as_date(text):
        return range(min(date[:2]), max(date[:2]) + 1)
    if (span := _ROLLS.fullmatch(text)) and int(span[1]) < int(span[2]):
        return range(int(span[1]), int(span[2]) + 1)
    roll = parse_number(_OPEN_END.sub("", text).removesuffix("+"))
    if not isinstance(roll, int) or abs(roll) > 999:
        raise HexwarError(f'"{text}" is not a roll of the dice.')
    return range(roll, roll + 1)


def _by_roll(sheet: Sheet, dice: Dice[int]) -> tuple[dict[int, Row], Dice[int]]:
    """Each roll's row, and the dice as the table numbers them. `5+` covers every higher roll."""
    rows: dict[int, Row] = {}
    for row in sheet:
        for roll in row.parse("roll", _rolls):
            row._claim(rows, roll, "roll")
    low, high = min(rows), max(rows)
    first, last = rows[low]["roll"], rows[high]["roll"]
    if dice.faces == tuple(range(1, 11)) and low <= 0 and high == 9:
        if not last[-1].isdecimal() or list(rows)[-2:] == [9, 0]:
            raise rows[0].error("roll", 'Give a row for 10, or for 0 to 9 set dice = "1d10-1".')
        dice = Dice(dict.fromkeys(range(10), 1))
    if _OPEN_END.search(first) and not _AND_ABOVE.search(first):
        rows |= dict.fromkeys(range(min(dice.faces), low), rows[low])
    if last.endswith("+") or (_OPEN_END.search(last) and not _AND_BELOW.search(last)):
        rows |= dict.fromkeys(range(high, max(dice.faces) + 1), rows[high])
    return rows, dice


def table_sheet(
    data: DataFolder, name: str, columns: str, roll: str, prefix: str
) -> tuple[Sheet, dict[str, str], bool]:
    """A table's sheet, its headings with and without `prefix`, and whether the best is first."""
    reader = _odds if columns == "odds" else _totals
    bare = partial(re.compile(rf"(?i)^{re.escape(prefix)} ?").sub, "")

    def meaning(heading: str) -> str | None:
        return "roll" if _DIE.fullmatch(heading) else reader(bare(heading)) and heading_key(heading)

    parse = partial(Sheet, required=["roll"], columns={"roll": roll}, meaning=meaning)
    if "roll" not in (sheet := data._sheet(name, parse)).columns:
        advice = 'The rolls go down the side. Give their heading in [combat]: roll = "..."'
        raise DataError(f"{_lacks(sheet.name, 'roll', sheet.headings)} {advice}")
    headings, rows = {each: bare(each) for each in sheet.headings_beside("roll")}, sheet.rows
    # A legend may have each code beside its meaning.
    while rows and len(filled(rows[-1].cells)) < 3 and not re.match(r"\W*\d", rows[-1]["roll"]):
        sheet._unused.insert(0, rows.pop().place)
    if not rows or not headings:
        raise DataError(f"{sheet.name} holds no results.")
    values = [column[1] for column in map(reader, headings.values()) if column]
    return sheet, headings, 1 < len(values) == len(headings) and values == sorted(values)[::-1]


def read_table(
    data: DataFolder,
    name: str,
    dice: Dice[int],
    columns: Literal["odds", "totals"],
    cell: Callable[[str], Cell],
    *,
    roll: str = "roll",
    prefix: str = "",
) -> ResultsTable[Cell]:
    """A table with a `roll` column, then columns headed by odds (`3:1`) or totals (`4-5`, `24+`).

    Args:
        data: The game's folder.
        name: The file.
        dice: What is rolled on the table.
        columns: What the headings are.
        cell: Reads one cell, and raises `HexwarError` to refuse it.
        roll: The heading of the column of rolls.
        prefix: Text to drop from the start of the other headings, as the `p` of `p1:4`.
    """
    sheet, headings, falls = table_sheet(data, name, columns, roll, prefix)
    written = list(headings)[:: -1 if falls else 1]
    bare, reader = [headings[each] for each in written], _odds if columns == "odds" else _totals
    read: list[tuple[str, Points]] = []
    for heading, text in zip(written, _undated(bare, columns), strict=True):
        column = reader(text)
        if column is None:
            example = prefix + ("3:1" if columns == "odds" else "4-5")
            advice = cause(text) or " Write the lowest that the column covers."
            raise DataError(
                f'{sheet.name}: the heading "{heading}" is not like "{example}".{advice}'
            )
        if read and (problem := _misfit(read[-1], column, columns)):
            raise DataError(f'{sheet.name}: the heading "{heading}" {problem}')
        read.append(column)
    by_roll, dice = _by_roll(sheet, dice)
    cells = read_each(by_roll.values(), lambda row: [row.parse(each, cell) for each in written])
    rows = dict(zip(by_roll, cells, strict=True))
    with located(sheet.name, DataError):
        table = ResultsTable([label for label, _ in read], [value for _, value in read], rows, dice)
    table.name, data.tables[name] = name, table
    return table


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

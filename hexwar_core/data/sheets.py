"""Sheets whose every error names the file, row and column."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import chain, islice, zip_longest
from textwrap import shorten
from typing import TypeVar, overload

from hexwar_core.data.autoformat import cause
from hexwar_core.data.cells import DASHES, Line, Merged, Source, filled, readings
from hexwar_core.errors import DataError, HexwarError, unknown
from hexwar_core.grid.mobility import Points

T = TypeVar("T")
Item = TypeVar("Item")
Meaning = Callable[[str], str | None]

HEADER_SEARCH = 20
SHOWN = 10
"""How many of a sheet's errors are reported together."""
_REPEATING = 8
REMARKS = ("", "note", "notes", "comment", "comments", "remarks", "source", "provenance")
_TOTALS = ("total", "totals", "sum", "grand_total")
_FLAGS = {
    **dict.fromkeys(("yes", "y", "true", "1", "x"), True),
    **dict.fromkeys(("no", "n", "false", "0", ""), False),
}
_DECIMAL = re.compile(r"[+-]?(\d{1,9}([.,]\d{1,15})?|[.,]\d{1,15})([eE][+-]?0?\d)?")
_FRACTION = re.compile(r"([+-]?)(?:(\d{1,9}) )?(\d{1,9}/[1-9]\d{0,8})")
_VULGAR = re.compile("(?<=\\d)(?=[\u00bc-\u00be\u2150-\u215e])")
_SIGNS = str.maketrans(dict.fromkeys(DASHES, "-") | {"\u2044": "/"})
_BROKEN_FORMULA = re.compile(r"#(N/A|NAME\?|(REF|VALUE|NUM|NULL|DIV/0|SPILL|ERROR)!)|Err:\d{3}")
_REMARK = re.compile(
    r"[*†‡¹²³].* .* |\S+\s?=|\D\S*: |\D[^ \t]* [^ \t]+ [^\t]+$|(?i:key|legend|notes):?$"
)
_LOOKALIKES = str.maketrans("OoIl", "0011")


@lru_cache(maxsize=4096)
def heading_key(text: str) -> str:
    """A column's name, with letter case, spaces and leading zeros set aside."""
    text = unicodedata.normalize("NFKC", text)
    return text.lstrip("0") or "0" if text.isdecimal() else re.sub(r"\s+", "_", text.casefold())


@lru_cache(maxsize=4096)
def parse_number(text: str) -> Points:
    """`3`, `+1`, `0.5`, `0,5`, `1/3` or `1 1/2`, exactly."""
    plain = unicodedata.normalize("NFKC", _VULGAR.sub(" ", text)).translate(_SIGNS)
    if match := _FRACTION.fullmatch(plain):
        value = (int(match[2] or 0) + Fraction(match[3])) * (-1 if match[1] == "-" else 1)
    elif _DECIMAL.fullmatch(plain) and text[-1] not in "¹²³⁴":  # 2¹ has a footnote, and is not 21
        value = _unrounded(plain.replace(",", "."))
    else:
        mended = plain.translate(_LOOKALIKES)
        hint = f" Did you mean {mended}?" if _DECIMAL.fullmatch(mended) else ""
        raise HexwarError(f'"{text}" is not a number.{hint}' if text else "A number is needed.")
    return int(value) if value.denominator == 1 else value


def _unrounded(decimal: str) -> Fraction:
    """A spreadsheet saves a third as 0.333333333, and three of those fall short of 1."""
    value, places = Fraction(decimal), decimal.partition(".")[2]
    if len(places) < _REPEATING or not places.isdecimal():
        return value
    simple = value.limit_denominator(100)
    return simple if abs(simple - value) * 10 ** len(places) < 1 else value


def read_each(items: Iterable[Item], read: Callable[[Item], T]) -> list[T]:
    """Read each row or cell of a sheet, and report the errors of up to `SHOWN` together."""
    results: list[T] = []
    errors: list[str] = []
    for item in items:
        try:
            results.append(read(item))
        except DataError as error:
            if len(errors) == SHOWN:
                errors.append("There are more errors after these.")
                break
            if str(error) not in errors:
                errors.append(str(error))
    if errors:
        raise DataError("\n".join(errors))
    return results


@dataclass
class Row:
    """One row of a sheet, read by column name."""

    sheet: Sheet
    place: str
    cells: list[str]

    def __getitem__(self, column: str) -> str:
        """A cell's text; empty if the sheet has no such column."""
        number = self.sheet.columns.get(key := heading_key(column))
        self.sheet._asked.add(key)
        return "" if number is None else self.cells[number]

    @contextmanager
    def blaming(self, column: str) -> Iterator[str]:
        """Yield a cell's text, and put its address before any hexwar error raised meanwhile."""
        try:
            yield self[column]
        except DataError:
            raise
        except HexwarError as error:
            raise self.error(column, f"{error}{cause(self[column])}") from None

    def error(self, column: str, problem: str) -> DataError:
        """An error about one cell."""
        sheet, number = self.sheet, self.sheet.columns.get(heading_key(column))
        heading = column if number is None else sheet.headings[number]
        return DataError(f'{sheet.name}, {self.place}, column "{heading}": {problem}')

    def parse(self, column: str, parser: Callable[[str], T]) -> T:
        """A cell read by `parser`, which raises `HexwarError` to refuse it."""
        with self.blaming(column) as text:
            return parser(text)

    def text(self, column: str) -> str:
        """A cell that may not be blank."""
        if not self[column]:
            raise self.error(column, "This cell may not be blank.")
        return self[column]

    def number(self, column: str, blank: Points | None = None) -> Points:
        """An exact number; `blank` if the cell is empty and that is given."""
        return blank if blank is not None and not self[column] else self.parse(column, parse_number)

    @overload
    def integer(self, column: str, *, least: int | None = ...) -> int: ...
    @overload
    def integer(self, column: str, blank: T, *, least: int | None = ...) -> int | T: ...
    def integer(self, column: str, blank: object = ..., *, least: int | None = None) -> object:
        """A whole number; `blank` if the cell is empty and that is given."""
        if blank is not ... and not self[column]:
            return blank
        value = self.number(column)
        if not isinstance(value, int):
            raise self.error(column, f'"{self[column]}" is not a whole number.')
        if least is not None and value < least:
            raise self.error(column, f"{value} is too low: the least is {least}.")
        return value

    def flag(self, column: str) -> bool:
        """Yes or no. A blank is no."""
        if self[column].casefold() not in _FLAGS:
            raise self.error(column, f'"{self[column]}" is neither yes nor no.')
        return _FLAGS[self[column].casefold()]

    def word(self, column: str, choices: Collection[str]) -> str:
        """One of `choices`, in any letter case."""
        return self._choice(column, self[column], choices)

    def words(self, column: str, choices: Collection[str]) -> list[str]:
        """Any number of `choices`, separated by spaces."""
        return [self._choice(column, word, choices) for word in self[column].split()]

    def _claim(self, rows: dict[T, Row], key: T, column: str) -> None:
        """Enter this row under a key that its cell gives, unless another row has that key."""
        if (first := rows.setdefault(key, self)) is not self:
            raise self.error(column, f'"{self[column]}" is already in {first.place}.')

    def _choice(self, column: str, text: str, choices: Collection[str]) -> str:
        if text in choices:
            return text
        for choice in choices:
            if heading_key(choice) == heading_key(text):
                return choice
        raise self.error(column, unknown("value", text, filter(None, choices)) + cause(text))


class Sheet:
    """A table with a row of headings. Iterating gives its rows.

    Attributes:
        name: The file, as errors name it.
        headings: The headings as written.
    """

    def __init__(
        self,
        name: str,
        text: Source,
        required: Sequence[str],
        columns: Mapping[str, str] | None = None,
        meaning: Meaning | None = None,
    ) -> None:
        """Read CSV text. The headings are the first row that names every `required` column.

        `columns` gives the file's own heading for any column that it calls something else.
        `meaning` gives the column that any other heading stands for. With it, there may be two
        rows of headings and a legend, and it is for the caller to refuse a missing column.
        """
        self.name = name
        renamed = {
            heading_key(ours): theirs
            for ours, theirs in (columns or {}).items()
            if theirs and heading_key(ours) != heading_key(theirs)
        }
        needed = [column for column in required if heading_key(column) not in renamed]
        line, cells, rest, title = _split(name, text, [*needed, *renamed.values()], meaning)
        self.headings = ["" if isinstance(h, Merged) else h for h in cells]
        self._line, self._asked = line, set[str]()
        self._unused = [f'worksheet "{t}"' for t in (text if title else ()) if t != title]
        while self.headings and not self.headings[-1]:
            self.headings.pop()
        self.columns: dict[str, int] = {}
        for number, heading in enumerate(self.headings):
            if heading and self.columns.setdefault(heading_key(heading), number) != number:
                raise DataError(f'{name}, row {line}: two columns are called "{heading}".')
        for theirs in renamed.values():
            if heading_key(theirs) not in self.columns:
                raise DataError(_lacks(name, theirs, self.headings))
        self.columns |= {key: self.columns[heading_key(theirs)] for key, theirs in renamed.items()}
        self._meant: set[str] = set()
        if meaning:
            self._understand(meaning)
        width = len(self.headings)
        self.rows: list[Row] = []
        faults: list[str] = []
        for line, cells in rest:
            if len(faults) >= SHOWN:
                break
            if not filled(cells):
                continue
            if filled(cells[width:]) and not (meaning and _is_remark(cells)):
                faults.append(
                    f"{name}, row {line}: it has more cells than the {width} headings. "
                    "Put a cell that holds the separator in double quotes."
                )
            cells = (cells + [""] * width)[:width]
            for heading, cell in zip(self.headings, cells, strict=True):
                if cell and _BROKEN_FORMULA.fullmatch(cell):
                    faults.append(
                        f'{name}, row {line}, column "{heading}": "{cell}" is a spreadsheet\'s '
                        "error. Type the value in its place."
                    )
            if any(cells) and cells != self.headings and not cells[0].startswith("#"):
                self.rows.append(Row(self, f"row {line}", cells))
        if faults:
            raise DataError("\n".join(faults[:SHOWN]))
        while meaning and self.rows and _is_remark(self.rows[-1].cells):
            self._unused.insert(0, self.rows.pop().place)
        if len(self.rows) > 2 and _adds_up([row.cells for row in self.rows]):
            self._unused.insert(0, self.rows.pop().place)

    def _understand(self, meaning: Meaning) -> None:
        """Let each heading with no other name yet stand for the column that it means."""
        names = Counter(self.columns.values())
        for number, heading in enumerate(self.headings):
            if names[number] == 1 and (column := meaning(heading)) and column not in self.columns:
                self.columns[column] = number
                self._meant.add(column)

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)

    def rename(self, number: int, heading: str) -> None:
        del self.columns[heading_key(self.headings[number])]
        self.headings[number], self.columns[heading_key(heading)] = heading, number

    def headings_beside(self, column: str) -> list[str]:
        """The headings of a grid of cells: all but `column` and any column of remarks."""
        others = (self.columns[heading_key(column)], *map(self.columns.get, REMARKS))
        return [heading for n, heading in enumerate(self.headings) if heading and n not in others]

    def keyed(self, column: str) -> dict[str, Row]:
        """The rows by a column whose cells must be filled in and all different."""
        rows: dict[str, Row] = {}
        for row in self.rows:
            row._claim(rows, row.text(column).casefold(), column)
        return {row[column]: row for row in rows.values()}

    def numbered(self, column: str, *, least: int | None = None) -> dict[int, Row]:
        """The rows by a column of whole numbers that must all be different."""
        rows: dict[int, Row] = {}
        for row in self.rows:
            row._claim(rows, row.integer(column, least=least), column)
        return rows


def _adds_up(rows: Sequence[Sequence[str]]) -> bool:
    """Whether the last row is a spreadsheet's total of the others."""
    if heading_key(next(filter(None, rows[-1]))).rstrip(":") not in _TOTALS:
        return False
    for *cells, last in zip(*rows, strict=True):
        with suppress(HexwarError):
            if parse_number(last) == sum(parse_number(cell) for cell in cells if cell):
                return True
    return False


def _is_remark(cells: Sequence[str]) -> bool:
    """Whether a row is a line of a legend, a footnote or a sentence, with no number of its own."""
    texts = filled(cells)
    return bool(_REMARK.match("\t".join(texts))) and not any(map(_DECIMAL.fullmatch, texts))


def _split(
    name: str, text: Source, required: Sequence[str], meaning: Meaning | None
) -> tuple[int, list[str], Iterable[Line], str]:
    """The number and cells of the heading row, the rows below, and their worksheet's title."""
    wanted = set(map(heading_key, required))

    def known(cells: Iterable[str]) -> set[str]:
        meant = (meaning(h) for h in cells if meaning and h and heading_key(h) not in wanted)
        return wanted.intersection(map(heading_key, cells)).union(filter(None, meant))

    found = []
    for title, rows in readings(name, text):
        top = [line for line in islice(rows, HEADER_SEARCH) if line[1]]
        for n, (_, single) in enumerate(top):
            options = [(n, single), *(_layouts(top, n, known, meaning("")) if meaning else ())]
            last, cells = max(options, key=lambda option: len(known(option[1])))
            found.append((top[last][0], cells, chain(top[last + 1 :], rows), title))
            if wanted <= set(map(heading_key, cells)) and len(filled(cells)) > 1:
                return found[-1]
            if wanted <= known(cells) and len(known(cells)) > 1:
                break  # another worksheet may have the very words
    found.sort(key=lambda each: (-len(known(each[1])), -len(filled(each[1]))))
    if found and meaning:
        return found[0]
    if found and (missing := [c for c in required if heading_key(c) not in known(found[0][1])]):
        raise DataError(_lacks(name, missing[0], found[0][1]))
    raise DataError(f"{name} has no row of headings. It needs: {', '.join(required)}.")


def _lacks(name: str, column: str, headings: Iterable[str]) -> str:
    have = shorten(", ".join(filled(headings)), 200)
    return f'{name} has no column "{column}". Its headings are: {have}.'


def _layouts(
    top: list[Line], n: int, known: Callable[[list[str]], set[str]], corner: str | None
) -> Iterator[Line]:
    """A row's headings with a blank corner filled, or joined to those of the row above or below."""
    cells = top[n][1]
    margin = cells.index(next(filter(None, cells)))
    if corner and margin and len(known(cells)) > 1:
        yield n, [*cells[: margin - 1], corner, *cells[margin:]]
    if n and known(joined := _joined(top[n - 1][1], cells, known)) >= known(cells):
        yield n, joined
    if n + 1 < len(top) and known(cells) and len(filled(cells)) > 1:
        yield n + 1, _joined(cells, top[n + 1][1], known)


def _joined(
    upper: list[str], lower: list[str], known: Callable[[list[str]], set[str]]
) -> list[str]:
    """Two rows of headings as one. `Back` spans the headings below it, up to the next."""
    group, joined = "", list[str]()
    for above, below in zip_longest(upper, lower, fillvalue=""):
        group = above or group
        if below not in ("", group) and (known([f"{group} {below}"]) or below in joined):
            joined.append(f"{group} {below}".strip())
        else:
            joined.append(below if filled([below]) else above)
    return joined

"""A terrain sheet in any of its three forms: a headed matrix, a bare matrix or a list of hexes."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import dropwhile, islice, pairwise, product
from string import Formatter

from hexwar_core.data import limits
from hexwar_core.data.cells import Line, Source, filled, readings
from hexwar_core.data.folder import DataFolder
from hexwar_core.data.sheets import HEADER_SEARCH, REMARKS, Row, Sheet, heading_key, parse_number
from hexwar_core.errors import DataError, HexwarError
from hexwar_core.grid.layout import Layout

Cell = tuple[int, int]

_LONGEST_LABEL = 500
_PLACE = r"(\d{3,}|\d+[.,]\d+|[A-Z]{1,2}\d+),[^\W\d]+(,|$| )"
_LISTS = (("hex", "terrain"), ("column", "row", "terrain"))


def read_terrain(
    data: DataFolder, name: str, layout: Layout, columns: Mapping[str, str], origin: Cell
) -> dict[Cell, tuple[Row, str]]:
    """For the column and row of each hex, where in the sheet its terrain is written."""
    data.allow_new_headings(name)
    sheet = data._sheet(name, lambda shown, source: _parse(shown, source, columns, origin))
    cells: dict[Cell, tuple[Row, str]] = {}
    if "terrain" in sheet.columns:
        by_label = "hex" in sheet.columns
        for row in sheet:
            if by_label:
                cell = row.parse("hex", lambda text: _labelled(layout, text))
            else:
                cell = _number(row, "column", layout), _number(row, "row", layout)
            first, _ = cells.setdefault(cell, (row, "terrain"))
            if first is not row:
                problem = f"{layout.name(*cell)} is already in {first.place}."
                raise row.error("hex" if by_label else "row", problem)
        return cells
    numbers: dict[int, str] = {}
    for heading in sheet.headings_beside("row"):
        try:
            if numbers.setdefault(_ordinal(heading, layout, "column"), heading) != heading:
                raise HexwarError(heading)
        except HexwarError:
            problem = f'the heading "{heading}" is not a column number'
            raise DataError(f"{sheet.name}: {problem} of its own.") from None
    seen: dict[int, Row] = {}
    for row in sheet:
        row._claim(seen, number := _number(row, "row", layout), "row")
        cells |= {(column, number): (row, h) for column, h in numbers.items() if row[h]}
    return cells


def _parse(name: str, source: Source, columns: Mapping[str, str], origin: Cell) -> Sheet:
    for _, lines in readings(name, source):
        for _, cells in islice(lines, HEADER_SEARCH):
            keys = set(map(heading_key, cells))
            for required in _LISTS:
                if all(heading_key(columns.get(column, column)) in keys for column in required):
                    return Sheet(name, source, required, columns)
            if "row" in keys and len(filled(cells)) > 1 and "terrain" not in keys:
                return Sheet(name, source, ["row"])
            if keys & {"hex", "terrain"} and len(filled(cells)) > 1:
                return Sheet(name, source, _LISTS[0], columns)
    if columns:
        return Sheet(name, source, _LISTS["column" in columns], columns)
    title, lines = next(readings(name, source), ("", iter(())))
    body, book = _body(lines), {} if isinstance(source, str) else source
    if not body:
        raise DataError(f"{name} holds no terrain.")
    (line, top), rest = body[0], body[1:]
    if _is_headed(top, [cells[0] for _, cells in rest]):
        return Sheet(name, book | {title: [(line, ["row", *top[1:]]), *rest]}, ["row"])
    places = [re.match(_PLACE, ",".join(cells)) for _, cells in rest]
    if len(rest) > 1 and len({place[1] for place in places if place}) == len(rest):
        raise DataError(
            f'{name}, row {line}: a list needs the headings "hex" (or "column" and "row") and '
            '"terrain". Or give its own in [map]: columns = { hex = "...", terrain = "..." }'
        )
    width = max(len(cells) for _, cells in body)
    headings = ["row", *(str(origin[0] + n) for n in range(width))]
    numbered = [(line, [str(origin[1] + n), *cells]) for n, (line, cells) in enumerate(body)]
    return Sheet(name, book | {title: [(0, headings), *numbered]}, ["row"])


def _body(lines: Iterable[Line]) -> list[Line]:
    """A matrix without the blank rows, comments, titles and margin around it."""
    body = [(n, cells) for n, cells in lines if any(cells) and not cells[0].startswith("# ")]
    uses = Counter(cell.casefold() for _, cells in body for cell in filled(cells))

    def is_title(cells: list[str]) -> bool:
        texts = filled(cells)
        return len(texts) == 1 and uses[texts[0].casefold()] == 1 and len(texts[0]) > 3

    if any(sum(map(bool, cells)) > 2 for _, cells in body):
        body = list(dropwhile(lambda line: is_title(line[1]), body))
    used = [n for _, cells in body for n, cell in enumerate(cells) if cell]
    left, right = min(used, default=0), max(used, default=0)
    return [(n, (cells + [""] * right)[left : right + 1]) for n, cells in body]


def _is_headed(top: Sequence[str], side: Sequence[str]) -> bool:
    """Whether the first row and the first column count up or down, as no terrain does."""

    def counts(texts: Sequence[str]) -> bool:
        places = [int(t) if t.isdecimal() and len(t) < 10 else _letters(t, "AB") for t in texts]
        steps = [b - a for a, b in pairwise(places)]
        return len(texts) > 1 and sum(abs(step) == 1 for step in steps) > 0.9 * len(steps)

    headings = [cell for cell in top[1:] if heading_key(cell) not in REMARKS]
    numbered = all(cell.isdecimal() for cell in side) and len(set(side)) == len(side)
    return not top[0].isdecimal() and counts(headings) and (numbered or counts(side))


def _letters(text: str, spec: str) -> int:
    """The number that counts as `text` in the label format `A` or `AB`; 0 if none does."""
    if not re.fullmatch("[A-Za-z]+" if spec == "A" else "[A-Za-z]{1,3}", text):
        return 0
    places = [ord(letter) - ord("A") + 1 for letter in text.upper()]
    if spec == "A":
        return places[0] + 26 * (len(places) - 1) if len(set(places)) == 1 else 0
    return sum(place * 26**power for power, place in enumerate(reversed(places)))


def _ordinal(text: str, layout: Layout, axis: str) -> int:
    spec = "A" if f"{{{axis}:A}}" in layout.label else "AB"
    lettered = f"{{{axis}:A" in layout.label or axis == "column"
    number = (lettered and _letters(text, spec)) or parse_number(text)
    if not isinstance(number, int) or not 0 <= number <= limits.FARTHEST:
        raise HexwarError(f'"{text}" is not a {axis} number from 0 to {limits.FARTHEST}.')
    return number


def _number(row: Row, axis: str, layout: Layout) -> int:
    return row.parse(axis, lambda text: _ordinal(text, layout, axis))


def _labelled(layout: Layout, text: str) -> Cell:
    """The column and row of a label, which may have lost zeros to a spreadsheet."""
    pattern = ""
    for literal, axis, spec, _ in Formatter().parse(layout.label):
        least = int(spec) if spec and spec.isdecimal() else 1
        digits = rf"\d{{{least},{max(least, 4)}}}?"
        shape = "[a-z]+" if spec in ("A", "AB") else digits
        group = shape if f"(?P<{axis}>" in pattern else f"(?P<{axis}>{shape})"
        pattern += re.escape(literal) + (group if axis else "")
    spellings = [text]
    if re.fullmatch(r"\d+([.,]\d+)?", text):
        plain = text.replace(",", ".")
        tails = ("", "0", "00") if "." in plain else ("", ".00")
        spellings += ["0" * zeros + plain + tail for tail, zeros in product(tails, range(4))]
    for spelling in spellings if len(text) < _LONGEST_LABEL else ():
        if match := re.fullmatch(pattern, spelling, re.IGNORECASE):
            with suppress(HexwarError):
                column, row = (_ordinal(match[axis], layout, axis) for axis in ("column", "row"))
                if layout.name(column, row).casefold() == spelling.casefold():
                    return column, row
    raise HexwarError(f'"{text}" is not a label like {layout.name(3, 12)} (column 3, row 12).')

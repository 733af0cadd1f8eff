"""The bare cells of a CSV, TSV or .xlsx file, before anything is made of them."""

import csv
import re
import unicodedata
import warnings
from collections.abc import Iterable, Iterator
from datetime import date, time, timedelta
from io import BytesIO, StringIO
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias
from zipfile import ZipFile

from hexwar_core.data import limits
from hexwar_core.data.autoformat import value_of
from hexwar_core.data.paths import is_sheet
from hexwar_core.data.text import decode, encode_sheet, read_bytes
from hexwar_core.errors import DataError, unknown

Line: TypeAlias = tuple[int, list[str]]
"""A row's number in its file, and its cells."""
Source: TypeAlias = str | dict[str, list[Line]]
"""Separated text, or the worksheets of a workbook by their titles."""

DASHES = ("\u2013", "\u2014", "\u2212")

_DELIMITERS = ",;\t|"
_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f\u00ad\u200b\u200e\u200f\ufeff]")
_END = "\uffff"
_OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"
_ZIP = b"PK\x03\x04"
_LAST_ROW = 1_048_576
_PADDED = re.compile(r"(0+)(?:\.(0+))?")
_MERGE = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)""")


class Merged(str):
    """A merged cell's text, in a place that it covers other than its first."""


def filled(cells: Iterable[str]) -> list[str]:
    """The texts in a row, with that of a merged cell only once."""
    return [cell for cell in cells if cell and not isinstance(cell, Merged)]


def read_source(path: Path, name: str, encoding: str, worksheet: str = "") -> Source:
    """A file's content, by what it holds and not by what it is called. Errors call it `name`."""
    raw = read_bytes(path)
    is_xls = path.suffix.lower() == ".xls" and not re.match(rb"PK|[^<]*[,;\t|]", raw)
    if raw.startswith(_OLD_WORKBOOK) or is_xls:
        raise DataError(f"{name} is an .xls or password-protected workbook. Save it as .xlsx.")
    if raw.startswith(_ZIP):
        return _worksheets(raw, name, worksheet)
    return decode(raw, name, encoding)


def as_utf8(path: Path, encoding: str) -> bytes:
    """A data file's bytes, with any text converted so that it needs no stated encoding."""
    raw = read_bytes(path)
    if raw.isascii() or raw.startswith((_ZIP, _OLD_WORKBOOK)):
        return raw
    text = decode(raw, path, encoding)
    return encode_sheet(text) if is_sheet(path) else text.encode()


def readings(name: str, source: Source) -> Iterator[tuple[str, Iterator[Line]]]:
    """Each way to take the source for a table, the likeliest first, with its worksheet's title."""
    if isinstance(source, str):
        for delimiter in sorted(_DELIMITERS, key=source.count, reverse=True):
            yield "", _bounded(name, _separated(name, source, delimiter))
    else:
        for title, lines in source.items():
            yield title, _bounded(name, ((number, list(cells)) for number, cells in lines))


def _bounded(name: str, lines: Iterable[Line]) -> Iterator[Line]:
    """Every row will be filled out to the widest, so that is how its cells are counted."""
    rows = width = 0
    for number, cells in lines:
        if cells:
            rows, width = rows + 1, max(width, len(cells))
            limits.require(name, rows * width, limits.CELLS, "cells")
        yield number, cells


def _separated(name: str, text: str, delimiter: str) -> Iterator[Line]:
    # The csv module lets an unclosed quote swallow the rest of a file, and so this last line too.
    lines = (match[0] for match in re.finditer(r".*\n|.+", f"{text}\n{_END}"))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        for number, cells in enumerate(reader, 1):
            if cells == [_END]:
                return
            if cells and cells[-1].endswith(_END):
                raise DataError(f"{name}, row {number}: a double quote opens and never closes.")
            yield number, _cleaned(cells)
    except csv.Error as error:
        raise DataError(f"{name}, line {reader.line_num}: {error}.") from None


def _cleaned(cells: list[str]) -> list[str]:
    """A row up to its last filled cell."""
    texts = [cell and _clean(cell) for cell in cells] if any(cells) else []
    while texts and not texts[-1]:
        texts.pop()
    return texts


def _clean(cell: str) -> str:
    if cell.isascii() and cell.isalnum():
        return cell
    text = " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", cell)).split())
    if text in DASHES:
        return "-"
    # Spreadsheet users keep a cell as text by writing ="0101" or '0101.
    if text.startswith('="') and text.endswith('"'):
        return text[2:-1]
    bare = text.removeprefix("'")
    # A word needs no such guard, so its apostrophe is part of it, as in 't Zand.
    return text if bare != text and bare[:1].isalpha() and value_of(bare) == bare else bare


def _worksheets(raw: bytes, name: str, wanted: str) -> dict[str, list[Line]]:
    from openpyxl import load_workbook

    try:
        with ZipFile(BytesIO(raw)) as archive:
            if "mimetype" in archive.namelist():
                raise DataError(f"{name} is an OpenDocument file. Save it as .xlsx or CSV.")
            size = sum(part.file_size for part in archive.infolist())
            limits.require_size(f"{name}, unpacked,", size)
            if b"purl.oclc.org/ooxml" in archive.read("_rels/.rels"):
                raise DataError(f'{name} is Strict Open XML. Save it as an "Excel Workbook".')
        # openpyxl warns of each feature that it would not write back.
        with warnings.catch_warnings(action="ignore"):
            values, formulas = (
                load_workbook(BytesIO(raw), read_only=True, data_only=only)
                for only in (True, False)
            )
            titles = [sheet.title for sheet in values if sheet.sheet_state == "visible"]
            named = (wanted or Path(name).stem).casefold()
            chosen = [title for title in titles if title.strip().casefold() == named]
            if wanted and not chosen:
                raise DataError(f"{name}: {unknown('worksheet', wanted, titles)}")
            return {t: _lines(name, values[t], formulas[t]) for t in chosen or titles}
    except DataError:
        raise
    except Exception as error:  # damage surfaces as an error of zipfile, zlib, XML or openpyxl
        cause = error.__cause__ or error
        raise DataError(f"{name} is damaged, or is not an .xlsx workbook: {cause}") from None


def _lines(name: str, values: Any, formulas: Any) -> list[Line]:
    from openpyxl.utils.escape import unescape

    # The size that a file states is often wrong.
    values.reset_dimensions()
    formulas.reset_dimensions()
    lines = {}
    for number, (cells, typed) in enumerate(zip(values.rows, formulas.rows, strict=True), 1):
        if number > _LAST_ROW:
            raise ValueError("it has more rows than a worksheet can")
        if not cells:
            continue
        for cell, source in zip(cells, typed, strict=True):
            if source.data_type == "f" and cell.value is None and cell.data_type == "n":
                raise DataError(
                    f"{name}, cell {source.coordinate}: its formula has never been worked out. "
                    "Open the file in a spreadsheet program, and save it again."
                )
        shown = ["" if c.value is None else _shown(c.value, c.number_format) for c in cells]
        if texts := _cleaned(list(map(unescape, shown))):
            lines[number] = texts
    # openpyxl lists merged cells only if it builds every cell of every worksheet.
    with values._get_source() as xml:
        _spread(name, lines, _MERGE.findall(xml.read()))
    return sorted(lines.items())


def _spread(name: str, lines: dict[int, list[str]], ranges: list[bytes]) -> None:
    """Give each merged cell's text to all the places that it covers."""
    from openpyxl.worksheet.cell_range import CellRange

    covered = 0
    for area in (CellRange(each.decode()) for each in ranges):
        if text := "".join(lines.get(area.min_row, [])[area.min_col - 1 : area.min_col]):
            covered += area.size["rows"] * area.max_col
            limits.require(name, covered, limits.CELLS, "cells")
            for row, column in islice(area.cells, 1, None):
                cells = lines.setdefault(row, [])
                cells += [""] * (column - len(cells))
                cells[column - 1] = Merged(text)


def _shown(value: object, number_format: str | None) -> str:
    """A cell as text, with the zeros that its format shows and no digit that it hides."""
    match value:
        case bool():
            return str(value).upper()
        case date():
            return f"{value:%Y-%m-%d}"
        case time():
            return f"{value.hour}:{value:%M:%S}"
        case timedelta():
            minutes, seconds = divmod(round(value.total_seconds()), 60)
            return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
        case int() | float() if (number_format or "").endswith("%"):
            return f"{value * 100:.13g}%"
        case int() | float():
            whole, _, part = f"{value:.15g}".partition(".")
            if padded := _PADDED.fullmatch(number_format or ""):
                whole = whole.zfill(len(padded[1]))
                part = part.ljust(len(padded[2] or ""), "0")
            return f"{whole}.{part}" if part else whole
    return str(value)


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    text = StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()

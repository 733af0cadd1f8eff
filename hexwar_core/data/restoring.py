"""Undoes what a spreadsheet did to an exported sheet, by comparing it with the game's own."""

from collections.abc import Sequence
from itertools import product

from hexwar_core.data.autoformat import (
    as_date,
    cause,
    date_order,
    date_separator,
    is_same_day,
    value_of,
)
from hexwar_core.data.sheets import Row, Sheet, heading_key


def restore(sheet: Sheet, original: Sheet) -> None:
    """Put back each heading and cell that differs only by a spreadsheet's guess at its type."""
    for number, heading in enumerate(sheet.headings):
        if heading and heading_key(heading) not in original.columns:
            typed = [h for h in original.headings if _same(h, heading)]
            if len(typed) > 1 and len(sheet.headings) == len(original.headings):
                typed = [h for h in original.headings[number : number + 1] if h in typed]
            if len(typed) == 1 and heading_key(typed[0]) not in sheet.columns:
                sheet.rename(number, typed[0])
    shared = [key for key in original.columns if key in sheet.columns]
    pairs = _pair_rows(sheet, original, shared)
    orders = {False, True}
    for (row, was), key in product(pairs, shared):
        if was and row[key] != was[key] and (fits := date_order(was[key], row[key])):
            orders &= fits
            if not orders:
                raise row.error(key, f'"{row[key]}" has two meanings.{cause(row[key])}')
    for key in shared:
        spellings: dict[object, set[str]] = {}
        for text in {row[key] for row in original}:
            spellings.setdefault(value_of(text), set()).add(text)
        for row, was in pairs:
            same = was is not None and _same(was[key], row[key])
            text = was[key] if was and same else _retyped(row, key, spellings, orders)
            row.cells[sheet.columns[key]] = text


def _same(typed: str, saved: str) -> bool:
    if typed == saved or value_of(typed) == value_of(saved):
        return True
    return bool(date_order(typed, saved)) or is_same_day(typed, saved)


def _pair_rows(sheet: Sheet, original: Sheet, keys: Sequence[str]) -> list[tuple[Row, Row | None]]:
    """Each row with the one that it was: the same throughout, or else alone in its first cell."""
    left = [(was, [was[key] for key in keys]) for was in original]
    found: dict[int, Row] = {}
    for width in (len(keys), 1):
        for row in sheet:
            if id(row) in found:
                continue
            cells = [row[key] for key in keys[:width]]
            like = (n for n, (_, was) in enumerate(left) if all(map(_same, was, cells)))
            first = next(like, None)
            if first is not None and (width > 1 or next(like, None) is None):
                found[id(row)] = left.pop(first)[0]
    return [(row, found.get(id(row))) for row in sheet]


def _retyped(row: Row, key: str, spellings: dict[object, set[str]], orders: set[bool]) -> str:
    """A cell that the user changed or added, spelt as the rest of its column is."""
    text = row[key]
    known = spellings.get(value_of(text), set())
    if known:
        return next(iter(known)) if len(known) == 1 else text
    date = as_date(text)
    if date is None:
        return text
    column = {text for texts in spellings.values() for text in texts}
    marks = {mark for mark in map(date_separator, column) if mark}
    if not marks:
        return text
    meanings = {date[:2][:: -1 if swapped else 1] for swapped in orders}
    if len(meanings) > 1 or marks not in ({"-"}, {"/"}):
        raise row.error(key, f'"{text}" has two meanings.{cause(text)}')
    return marks.pop().join(map(str, meanings.pop()))

"""What a spreadsheet makes of a cell that it takes for a number, a date or a time."""

import re
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

_MONTHS = (
    "jan ene gen", "feb fev fév", "mar mär mrz maa mrt", "apr abr avr", "may mai mag mei maj",
    "jun juin giu", "jul juil lug", "aug ago aoû", "sep set", "oct okt ott out", "nov",
    "dec dez déc dic",
)  # fmt: skip
_IN_FULL = (
    "january", "february", "march", "april", "may", "june", "july", "august", "september",
    "october", "november", "december",
)  # fmt: skip
_ISO = re.compile(r"(\d{4})[-/](\d\d?)[-/](\d\d?)(?:[ T]00:00(?::00)?)?")
_NUMERIC = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d\d|\d{4})(?: 0?0:00(?::00)?)?")
_NAMED = re.compile(
    r"(?:(\d\d?)[-/. ]+([^\W\d]{3,9})|([^\W\d]{3,9})[-/. ]+(\d\d?))\.?(?:[-/, ]+(\d\d|\d{4}))?"
)
_TYPED = re.compile(r"(\d\d?)([-/.])(\d\d?)(?:\2(\d\d?))?")
_TIME = re.compile(r"(\d{1,3}):(\d\d?)(?::00)?(?: ?([ap])m)?", re.I)
_NUMBER = re.compile(
    r"([+-]?(?:\d{1,15}(?:[.,]\d{1,15})?|[.,]\d{1,15})(?:E[+-]?\d\d?)?) ?(%?)", re.I
)


class Date(NamedTuple):
    """A date's month and day. In `1/2/2026` either may come first, so they stay as written."""

    first: int
    second: int
    year: int | None


@lru_cache(maxsize=4096)
def as_date(text: str) -> Date | None:
    """The date in a cell such as `2-Jan`, `Jan-02`, `2026-01-02` or `01/02/26`."""
    if match := _ISO.fullmatch(text):
        return Date(int(match[2]), int(match[3]), int(match[1]) % 100)
    if match := _NUMERIC.fullmatch(text):
        return Date(int(match[1]), int(match[3]), int(match[4]) % 100)
    if match := _NAMED.fullmatch(text):
        word = (match[2] or match[3]).casefold()
        for month, names in enumerate(_MONTHS, 1):
            short = word.startswith(tuple(names.split())) and len(word) <= 4
            if short or word == _IN_FULL[month - 1]:
                year = int(match[5]) % 100 if match[5] else None
                return Date(month, int(match[1] or match[4]), year)
    return None


def date_separator(typed: str) -> str | None:
    """The mark between the two numbers of a text that a spreadsheet may take for a date."""
    match = _TYPED.fullmatch(typed)
    return match[2] if match and not match[4] else None


def date_order(typed: str, saved: str) -> set[bool]:
    """If `saved` is the date made of `typed`: whether its two numbers can have changed places."""
    match, date = _TYPED.fullmatch(typed), as_date(saved)
    if match is None or date is None or (match[4] and int(match[4]) != date.year):
        return set()
    numbers = int(match[1]), int(match[3])
    return {swapped for swapped in (False, True) if numbers[:: -1 if swapped else 1] == date[:2]}


def is_same_day(typed: str, saved: str) -> bool:
    """Whether `saved` is a date such as `16 September` written another way, or given a year."""
    was, now = as_date(typed) if _NAMED.fullmatch(typed) else None, as_date(saved)
    if was is None or now is None or was.year not in (None, now.year):
        return False
    return now[:2] == was[:2] or (now[1::-1] == was[:2] and bool(_NUMERIC.fullmatch(saved)))


@lru_cache(maxsize=4096)
def value_of(text: str) -> object:
    """What a spreadsheet holds for a cell. It may save two texts of equal value alike."""
    # Accountants write a sign last, and a loss in brackets.
    signed = re.sub(r"^\(([\d.,]+)\)$", r"-\1", re.sub(r"^([\d.,]+)([+-])$", r"\2\1", text))
    if match := _NUMBER.fullmatch(signed):
        return Fraction(match[1].replace(",", ".")) / (100 if match[2] else 1)
    if match := _TIME.fullmatch(text):
        hours, half = int(match[1]), (match[3] or "").lower()
        return (hours % 12 + 12 * (half == "p") if half else hours), int(match[2])
    if text.casefold() in ("true", "false"):
        return text.casefold()
    date = None if _TYPED.fullmatch(text) else as_date(text)
    return text if date is None else date


def cause(text: str) -> str:
    """A sentence to add to an error about a cell, if a spreadsheet is to blame."""
    time = _TIME.fullmatch(text) and text.count(":") == 2
    if not time and as_date(text) is None:
        return ""
    return (
        f" A spreadsheet seems to have turned it into a {'time' if time else 'date'}: "
        "format the cells as text, and type it again."
    )

"""How printed columns and rows become labels, axial coordinates and points on a page."""

import re
from dataclasses import dataclass
from math import sqrt
from string import Formatter
from typing import Literal

from hexwar_core.errors import HexwarError

ROW_PITCH = sqrt(3) / 2

_LONGEST_LABEL = 100
_LAST_LETTERED = 9999
_SPEC = re.compile(r"[^{}\d]*(?:0?\d{1,2})?[^{}\d]*|\d[<>^=]\d{1,2}d?")


class _BadLabel(HexwarError, ValueError):
    """It is a `ValueError` so that pydantic says where in a file the label stands."""


class _Ordinal(int):
    """A column or row number that formats as `A`..`Z`, then `AA`, `BB` or `AA`, `AB`."""

    def __format__(self, spec: str) -> str:
        if spec in ("A", "AB") and not (spec == "AB") <= self <= _LAST_LETTERED:
            raise _BadLabel(f"The number {int(self)} has no letters: A is 1.")
        if spec == "A":
            times, letter = divmod(self - 1, 26)
            return chr(ord("A") + letter) * (times + 1)
        if spec == "AB":
            rest, letter = divmod(self - 1, 26)
            return (format(_Ordinal(rest), spec) if rest else "") + chr(ord("A") + letter)
        return format(int(self), spec)


@dataclass(frozen=True)
class Layout:
    """The printed grid. Flat-topped hexes line up in columns, pointy-topped ones in rows.

    Attributes:
        orientation: `flat` or `pointy`.
        shifted: Which of those lines sit half a hex further along, towards the higher numbers:
            the `odd` or the `even` ones. With `forward` or `backward`, each line sits half a hex
            beyond or short of the one before, so the numbering slants.
        rows_from: The edge where the row numbers start.
        columns_from: The edge where the column numbers start.
        label: A format for `column` and `row`. `{row:02}` pads with zeros; `{row:A}` counts
            A to Z, AA, BB; `{row:AB}` counts A to Z, AA, AB.
    """

    orientation: Literal["flat", "pointy"] = "flat"
    shifted: Literal["odd", "even", "forward", "backward"] = "even"
    rows_from: Literal["top", "bottom"] = "top"
    columns_from: Literal["left", "right"] = "left"
    label: str = "{column:02}{row:02}"

    def __post_init__(self) -> None:
        try:
            fields = [part[1:3] for part in Formatter().parse(self.label) if part[1] is not None]
            plain = all(n in ("column", "row") and _SPEC.fullmatch(s or "") for n, s in fields)
            if plain and len(self.label) <= _LONGEST_LABEL:
                self.name(1, 1)
                return
        except ValueError:
            pass
        raise _BadLabel(
            f'The label "{self.label[:_LONGEST_LABEL]}" should be a format such as '
            '"{column:02}{row:02}" or "{row:A}{column}"'
        )

    def name(self, column: int, row: int) -> str:
        """The label printed in a hex."""
        if ":A" not in self.label:
            return self.label.format(column=column, row=row)
        return self.label.format(column=_Ordinal(column), row=_Ordinal(row))

    def axial(self, column: int, row: int) -> tuple[int, int]:
        """(line, place along it), such that the six neighbours lie at fixed differences."""
        line, place = (column, row) if self.orientation == "flat" else (row, column)
        lag = {"odd": line // 2, "even": (line + 1) // 2, "forward": 0, "backward": line}
        return line, place - lag[self.shifted]

    def point(self, line: int, place: int) -> tuple[float, float]:
        """The centre on a page, x to the right and y downward, with neighbours 1 apart."""
        across, along = line * ROW_PITCH, place + line / 2
        x, y = (across, along) if self.orientation == "flat" else (along, across)
        return (x if self.columns_from == "left" else -x, y if self.rows_from == "top" else -y)

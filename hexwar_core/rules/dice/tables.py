"""Results tables: choosing a column, shifting it, rolling and reading the cell."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, floor
from typing import Any, Generic, Literal, NamedTuple, TypeAlias, TypeVar

from hexwar_core.engine.chance import Dice
from hexwar_core.engine.pieces import Unit
from hexwar_core.engine.play import Play
from hexwar_core.errors import HexwarError
from hexwar_core.grid.board import Hex
from hexwar_core.grid.mobility import Points

Cell = TypeVar("Cell")
Rounding: TypeAlias = Literal["down", "nearest", "up"]

_OVERWHELMING = 1000
"""The odds against a strength of 0."""

ON_READ: ContextVar[Callable[[Any, int], None] | None] = ContextVar("on_read", default=None)
"""The lab sets this, to be given each table that is read, with the column."""


class Modifier(NamedTuple):
    """A column shift or a die modifier, with its reason and rule."""

    amount: int
    reason: str
    rule: str | None

    def __str__(self) -> str:
        return f"{self.amount:+} {self.reason}" + (f" ({self.rule})" if self.rule else "")


def total(modifiers: Iterable[Modifier]) -> int:
    """What some modifiers come to."""
    return sum(modifier.amount for modifier in modifiers)


@dataclass(frozen=True)
class Resolution(Generic[Cell]):
    """How one roll on a table came out.

    Attributes:
        base: The heading of the column before shifts.
        shifts: The column shifts that applied.
        column: The heading of the column used.
        modifiers: The die modifiers that applied.
        roll: The dice, before modifiers.
        result: The cell.
    """

    base: str
    shifts: tuple[Modifier, ...]
    column: str
    modifiers: tuple[Modifier, ...]
    roll: int
    result: Cell


def lean(ratio: Fraction) -> Fraction:
    """Odds on an even scale: 1:3, 1:2, 1:1, 2:1 and 3:1 are -2, -1, 0, 1 and 2."""
    return ratio - 1 if ratio >= 1 else 1 - 1 / ratio


class ResultsTable(Generic[Cell]):
    """A printed table. Columns are numbered from 0, left to right.

    Attributes:
        headings: The columns' headings.
        dice: What is rolled on it.
        name: The file that it was read from, or else words for it.
    """

    def __init__(
        self,
        headings: Sequence[str],
        thresholds: Sequence[Points],
        rows: Mapping[int, Sequence[Cell]],
        dice: Dice[int],
    ) -> None:
        """`thresholds` holds each column's ratio, or the lowest total that it covers."""
        if list(thresholds) != sorted(set(thresholds)):
            raise HexwarError("The columns must rise from left to right.")
        span = range(min(*rows, *dice.faces), max(*rows, *dice.faces) + 1)
        if missing := [roll for roll in span if roll not in rows]:
            raise HexwarError(f"There is no row for a roll of {missing[0]}.")
        self.headings, self.dice = tuple(headings), dice
        self.name = f"the table headed {', '.join(headings)}"
        self._thresholds, self._rows, self._span = tuple(thresholds), dict(rows), span
        self._columns: dict[tuple[Points, Points, Rounding], int] = {}

    def column_for(self, strength: Points) -> int:
        """The column that covers a strength or a differential; -1 if it is below the first."""
        return bisect_right(self._thresholds, strength) - 1

    def column_for_odds(self, attack: Points, defence: Points, rounding: Rounding) -> int:
        """The column for these strengths, counting whole odds on past either end of the table.

        `down` favours the defender and `up` the attacker. `nearest` divides the larger strength
        by the smaller and rounds a half up, so 15:6 is 3:1 and 4:6 is 1:2.
        """
        key = (attack, defence, rounding)
        if key not in self._columns:
            self._columns[key] = self._work_out_column(*key)
        return self._columns[key]

    def _work_out_column(self, attack: Points, defence: Points, rounding: Rounding) -> int:
        if attack > 0 and defence > 0:
            place = lean(Fraction(attack, defence))
        else:
            place = Fraction(_OVERWHELMING if attack > 0 else -_OVERWHELMING)
        marks = [lean(Fraction(threshold)) for threshold in self._thresholds]
        last = len(marks) - 1
        if place < marks[0]:
            below = floor(place - marks[0])
            low, high = marks[0] + below, marks[0] + below + 1
        elif place >= marks[last]:
            below = last + floor(place - marks[last])
            low, high = marks[last] + below - last, marks[last] + below - last + 1
        else:
            below = bisect_right(marks, place) - 1
            low, high = marks[below], marks[below + 1]
        part = (place - low) / (high - low)
        if rounding == "nearest":
            return below + (part > Fraction(1, 2) or (part == Fraction(1, 2) and place > 0))
        return below + (ceil(part) if rounding == "up" else 0)

    def clamp(self, column: int) -> int:
        """The nearest column that is on the table."""
        return min(max(column, 0), len(self.headings) - 1)

    def cell(self, column: int, roll: int) -> Cell:
        """What a column gives for a roll. Either is first brought on to the table."""
        return self._rows[min(max(roll, self._span[0]), self._span[-1])][self.clamp(column)]

    def mean(self, column: int, value: Callable[[Cell], float]) -> float:
        """The expected `value` of a column's cells."""
        chances = self.dice.odds().items()
        return sum(float(chance) * value(self.cell(column, roll)) for roll, chance in chances)

    async def resolve(
        self,
        game: Play[Any],
        column: int,
        purpose: str,
        *ids: Unit | Hex | str | int,
        shifts: Sequence[Modifier] = (),
        modifiers: Sequence[Modifier] = (),
    ) -> Resolution[Cell]:
        """Shift the column, roll, and read the cell. `purpose` and `ids` name the roll."""
        return self.read(column, await game.roll(self.dice, purpose, *ids), shifts, modifiers)

    def read(
        self, column: int, roll: int, shifts: Sequence[Modifier], modifiers: Sequence[Modifier]
    ) -> Resolution[Cell]:
        """Shift the column, and read the cell for a roll that has been made."""
        final = self.clamp(column + total(shifts))
        if (watcher := ON_READ.get()) is not None:
            watcher(self, final)
        return Resolution(
            base=self.headings[self.clamp(column)],
            shifts=tuple(shift for shift in shifts if shift.amount),
            column=self.headings[final],
            modifiers=tuple(modifier for modifier in modifiers if modifier.amount),
            roll=roll,
            result=self.cell(final, roll + total(modifiers)),
        )

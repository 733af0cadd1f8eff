"""Closed forms and break-even points. A form is claimed only where it equals the exact odds."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import groupby
from typing import Any

_SHORTEST_CURVE = 3
"""Fewer values than this read better as constants."""


@dataclass(frozen=True)
class Piece:
    """A sympy expression that is exact for each whole number from `first` to `last`.

    Attributes:
        first: The least value of the first free number.
        last: Its greatest.
        expression: The chance.
        condition: With two free numbers, what else must hold, as a sympy condition.
    """

    first: int
    last: int
    expression: Any
    condition: Any = True


@dataclass(frozen=True)
class BreakEven:
    """Where a chance is reached.

    Attributes:
        chance: The chance wanted.
        at: The whole number nearest the unfavourable end that gives it. It is `None` if none in
            the range does, or if the unfavourable end gives it already.
        root: Where the curve equals it exactly, if one piece spans the crossing.
        at_edge: Whether both ends of the range give it, so that the point may lie outside.
    """

    chance: Fraction
    at: int | None = None
    root: Any = None
    at_edge: bool = False


@dataclass(frozen=True)
class ClosedForm:
    """A chance as a function of one or two free whole numbers.

    Attributes:
        pieces: The ranges, each with its sympy expression.
        formula: The same as one sympy `Piecewise`. It is `nan` wherever it is not valid.
        break_even: With one free number, where the chance wanted is reached.
        valid: The least and the greatest value of each free number.
    """

    pieces: list[Piece]
    formula: Any
    break_even: BreakEven | None
    valid: dict[str, tuple[int, int]]


def symbol(name: str) -> Any:
    import sympy

    return sympy.Symbol(name)


def pieces_of(
    chances: Mapping[int, Fraction], name: str, derive: Callable[[int], Any] = lambda value: None
) -> list[Piece]:
    """The chances at consecutive whole numbers, in pieces.

    `derive` gives the expression that holds around a value, or `None`. Each is kept for as long as
    it is exact.
    """
    import sympy

    values, found, x = list(chances), [], symbol(name)

    def reach(expression: Any) -> int:
        wrong = (n for n, at in enumerate(values) if expression.subs(x, at) != chances[at])
        return next(wrong, len(values))

    while values:
        expression = sympy.Rational(chances[values[0]])
        length, derived = reach(expression), derive(values[0])
        if derived is not None and reach(derived) >= max(length + 1, _SHORTEST_CURVE):
            length, expression = reach(derived), derived
        found.append(Piece(values[0], values[length - 1], expression))
        values = values[length:]
    return found


def stacked(rows: Mapping[int, list[Piece]], name: str) -> list[Piece]:
    """The pieces for each value of a second free number, with equal neighbours joined."""
    y, found = symbol(name), []
    for pieces, values in groupby(rows, rows.__getitem__):
        first, *rest = values
        condition = (y >= first) & (y <= (rest or [first])[-1])
        found += [replace(piece, condition=condition) for piece in pieces]
    return found


def closed_form(
    pieces: list[Piece], valid: dict[str, tuple[int, int]], even: BreakEven | None = None
) -> ClosedForm:
    import sympy

    x, ends = symbol(next(iter(valid))), {symbol(name): span for name, span in valid.items()}
    outside = [(sympy.nan, (y > sympy.floor(y)) | (y < a) | (y > b)) for y, (a, b) in ends.items()]
    parts = [(p.expression, (x >= p.first) & (x <= p.last) & p.condition) for p in pieces]
    return ClosedForm(pieces, sympy.Piecewise(*outside, *parts, evaluate=False), even, valid)


def break_even(
    chances: Mapping[int, Fraction], found: Sequence[Piece], name: str, wanted: Fraction
) -> BreakEven:
    import sympy

    values = list(chances.values())
    if min(values[0], values[-1]) >= wanted:
        return BreakEven(wanted, at_edge=True)
    step = 1 if values[-1] >= values[0] else -1
    at = next((n for n in list(chances)[::step] if chances[n] >= wanted), None)
    if at is None or chances[at] == wanted:
        return BreakEven(wanted, at, None if at is None else sympy.Integer(at))
    low, high = sorted((at, at - step))
    piece = next(piece for piece in found if high <= piece.last)
    # A strength can be a fraction, and the game does not follow the curve between whole ones.
    if low < piece.first or name in ("attack", "defend"):
        return BreakEven(wanted, at)
    x, equation = symbol(name), piece.expression - sympy.Rational(wanted)
    if equation.is_polynomial(x):
        roots = [root for root in sympy.real_roots(equation, x) if low <= root <= high]
        return BreakEven(wanted, at, roots[0])
    return BreakEven(wanted, at, sympy.nsolve(equation, x, (low, high), solver="bisect"))

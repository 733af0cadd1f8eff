"""Closed forms, break-even points and Markov chains, from exact probabilities."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Any

_HIGHEST_DEGREE = 3
_HIGHEST_ORDER = 9
_SHOWN_ATTEMPTS = 8


@dataclass(frozen=True)
class Piece:
    """A sympy expression that is exact for each whole number from `first` to `last`."""

    first: int
    last: int
    expression: Any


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
    """A chance as a function of one free whole number.

    Attributes:
        pieces: The ranges, each with its sympy expression.
        formula: The same as one sympy `Piecewise`. It is `nan` at any value that was not walked.
        break_even: Where the chance wanted is reached.
    """

    pieces: list[Piece]
    formula: Any
    break_even: BreakEven


@dataclass(frozen=True)
class Attempts:
    """One attempt after another, until the goal is reached or the attempt cannot be made.

    Attributes:
        ever: The chance of reaching the goal at all.
        expected: The mean number of attempts, given that it is reached.
        within: The chance of reaching it within 1, 2, 3... attempts.
        states: The size of the Markov chain.
    """

    ever: Fraction
    expected: Fraction | None
    within: list[Fraction]
    states: int


def symbol(name: str) -> Any:
    import sympy

    return sympy.Symbol(name)


def closed_form(chances: Mapping[int, Fraction], name: str, wanted: Fraction) -> ClosedForm:
    found = _pieces(chances, name)
    return ClosedForm(found, _piecewise(found, name), _break_even(chances, found, name, wanted))


def _pieces(chances: Mapping[int, Fraction], name: str) -> list[Piece]:
    """The chances at consecutive whole numbers as a few polynomials and exponentials.

    A form is used only for more points than it needs to fix it.
    """
    points, found, x = list(chances.items()), [], symbol(name)
    while points:
        length, expression = max(
            _polynomial(points, x), _exponential(points, x), key=lambda f: f[0]
        )
        found.append(Piece(points[0][0], points[length - 1][0], expression))
        points = points[length:]
    return found


def _polynomial(points: Sequence[tuple[int, Fraction]], x: Any) -> tuple[int, Any]:
    import sympy

    changes, length, fitted = [chance for _, chance in points], 1, 0
    for degree in range(_HIGHEST_DEGREE + 1):
        steady = next((n for n, c in enumerate(changes) if c != changes[0]), len(changes))
        if steady >= (2 if degree < 2 else 3) and steady + degree > length:
            length, fitted = steady + degree, degree
        changes = [b - a for a, b in pairwise(changes)]
    known = [(at, sympy.Rational(chance)) for at, chance in points[: fitted + 1]]
    return length, sympy.factor(sympy.interpolate(known, x))


def _recurrence(values: Sequence[Fraction]) -> tuple[int, list[Any]]:
    """How many of the first values follow one linear recurrence, and its characteristic polynomial.

    Two more values than fix a recurrence must confirm it.
    """
    import sympy

    terms = list(map(sympy.Rational, values))
    for order in range(1, min(_HIGHEST_ORDER, len(terms) // 2 - 1) + 1):
        length = 2 * order + 2
        if any(terms[:length]) and len(set(terms[length - 3 : length])) == 1:
            break  # the chance has levelled off, as no sum of powers does
        weights = sympy.SeqPer(tuple(terms[:length])).find_linear_recurrence(length, order)
        if weights:
            while length < len(terms) and terms[length] == sum(
                weight * terms[length - back] for back, weight in enumerate(weights, 1)
            ):
                length += 1
            return length, [1, *(-weight for weight in weights)]
    return 0, [1]


def _exponential(points: Sequence[tuple[int, Fraction]], x: Any) -> tuple[int, Any]:
    """Sums of powers times polynomials, which is what more and more dice give."""
    import sympy

    length, recurrence = _recurrence([chance for _, chance in points])
    roots = sympy.Poly(recurrence, x).ground_roots()
    terms = [x**power * root**x for root, times in roots.items() for power in range(times) if root]
    if not terms or len(terms) != len(recurrence) - 1:
        return 0, None
    known = points[: len(terms)]
    system = sympy.Matrix([[term.subs(x, at) for term in terms] for at, _ in known])
    weights = system.solve(sympy.Matrix([sympy.Rational(chance) for _, chance in known]))
    return length, sum(weight * term for weight, term in zip(weights, terms, strict=True))


def _piecewise(found: Sequence[Piece], name: str) -> Any:
    import sympy

    x = symbol(name)
    parts = [(piece.expression, (x >= piece.first) & (x <= piece.last)) for piece in found]
    return sympy.Piecewise((sympy.nan, x > sympy.floor(x)), *parts)


def _break_even(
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
    if low < piece.first or name == "attack":
        return BreakEven(wanted, at)
    x, equation = symbol(name), piece.expression - sympy.Rational(wanted)
    if equation.is_polynomial(x):
        roots = [root for root in sympy.real_roots(equation, x) if low <= root <= high]
        return BreakEven(wanted, at, roots[0])
    return BreakEven(wanted, at, sympy.nsolve(equation, x, (low, high), solver="bisect"))


def attempts(
    moves: Mapping[Hashable, Mapping[Hashable, Fraction]], start: Hashable, goal: Hashable
) -> Attempts:
    """An absorbing Markov chain. `moves` gives each state's chances of each next one."""
    from sympy import QQ
    from sympy.polys.matrices import DomainMatrix

    # States that cannot reach the goal are dropped, since they would make the system singular.
    live = {goal}
    while more := {s for s, row in moves.items() if s not in live and live & row.keys()}:
        live |= more
    if start not in live:
        return Attempts(Fraction(0), None, [Fraction(0)] * _SHOWN_ATTEMPTS, len(moves))
    place = {state: n for n, state in enumerate(s for s in moves if s in live)}
    size = len(place)
    rows = {}
    for state, n in place.items():
        row = {place[to]: -chance for to, chance in moves[state].items() if to in place}
        row |= {n: 1 + row.get(n, Fraction(0))}
        rows[n] = {m: QQ(value.numerator, value.denominator) for m, value in row.items() if value}

    def solve(right: Sequence[Fraction]) -> list[Fraction]:
        extra = [{size: QQ(value.numerator, value.denominator)} if value else {} for value in right]
        system = DomainMatrix({n: row | extra[n] for n, row in rows.items()}, (size, size + 1), QQ)
        column = system.rref(method="GJ")[0][:, size].to_list()
        return [Fraction(int(value.numerator), int(value.denominator)) for (value,) in column]

    ever = solve([moves[state].get(goal, Fraction(0)) for state in place])
    weighted = solve(ever)
    now, within = {start: Fraction(1)}, []
    for _ in range(_SHOWN_ATTEMPTS):
        before, now = now, {goal: now.get(goal, Fraction(0))}
        for state, share in before.items():
            for to, chance in moves.get(state, {}).items():
                now[to] = now.get(to, Fraction(0)) + share * chance
        within.append(now[goal])
    first = place[start]
    return Attempts(ever[first], weighted[first] / ever[first], within, len(moves))

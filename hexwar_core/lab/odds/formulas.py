"""Closed forms, break-even points and Markov chains, from exact probabilities."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Any

_HIGHEST_DEGREE = 3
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
        at: The whole number nearest the unfavourable end that gives it; `None` if none does.
        root: Where the closed form equals it exactly, if one piece spans the crossing.
    """

    chance: Fraction
    at: int | None
    root: Any = None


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


def pieces(chances: Mapping[int, Fraction], name: str) -> list[Piece]:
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


def _recurrence(values: Sequence[Fraction]) -> tuple[int, list[Fraction]]:
    """Berlekamp and Massey: the longest start that a confirmed linear recurrence gives."""
    current, earlier = [Fraction(1)], [Fraction(1)]
    order, gap, last, best = 0, 1, Fraction(1), (0, current)
    for n in range(len(values)):
        miss = sum((c * values[n - i] for i, c in enumerate(current) if i <= n), Fraction(0))
        if miss:
            mended = current + [Fraction(0)] * (len(earlier) + gap - len(current))
            for i, c in enumerate(earlier):
                mended[i + gap] -= miss / last * c
            if 2 * order <= n:
                order, earlier, last, gap = n + 1 - order, current, miss, 0
            current = mended
        gap += 1
        if n >= 2 * order + 1:
            best = n + 1, [*current, *[Fraction(0)] * order][: order + 1]
    return best


def _exponential(points: Sequence[tuple[int, Fraction]], x: Any) -> tuple[int, Any]:
    """Sums of powers times polynomials, which is what more and more dice give."""
    import sympy

    length, recurrence = _recurrence([chance for _, chance in points])
    roots = sympy.Poly([sympy.Rational(c) for c in recurrence], x).ground_roots()
    terms = [x**power * root**x for root, times in roots.items() for power in range(times) if root]
    if not terms or len(terms) != len(recurrence) - 1:
        return 0, None
    known = points[: len(terms)]
    system = sympy.Matrix([[term.subs(x, at) for term in terms] for at, _ in known])
    weights = system.solve(sympy.Matrix([sympy.Rational(chance) for _, chance in known]))
    return length, sum(weight * term for weight, term in zip(weights, terms, strict=True))


def piecewise(found: Sequence[Piece], name: str) -> Any:
    import sympy

    *others, last = found
    parts = [(piece.expression, symbol(name) <= piece.last) for piece in others]
    return sympy.Piecewise(*parts, (last.expression, True))


def break_even(chances: Mapping[int, Fraction], name: str, wanted: Fraction) -> BreakEven:
    import sympy

    values = list(chances.values())
    step = 1 if values[-1] >= values[0] else -1
    at = next((n for n in list(chances)[::step] if chances[n] >= wanted), None)
    if at is None or chances[at] == wanted:
        return BreakEven(wanted, at, None if at is None else sympy.Integer(at))
    low, high = sorted((at, at - step))
    for piece in pieces(chances, name):
        if piece.first <= low and high <= piece.last:
            x, equation = symbol(name), piece.expression - sympy.Rational(wanted)
            if equation.is_polynomial(x):
                roots = [root for root in sympy.real_roots(equation, x) if low <= root <= high]
                return BreakEven(wanted, at, roots[0])
            return BreakEven(wanted, at, sympy.nsolve(equation, x, (low, high), solver="bisect"))
    return BreakEven(wanted, at)


def attempts(
    moves: Mapping[Hashable, Mapping[Hashable, Fraction]], start: Hashable, goal: Hashable
) -> Attempts:
    """An absorbing Markov chain. `moves` gives each state's chances of each next one."""
    from sympy import QQ
    from sympy.polys.matrices import DomainMatrix

    # States that cannot reach the goal are dropped, since they would make the system singular.
    hopeful = {goal}
    while more := {s for s, row in moves.items() if s not in hopeful and hopeful & row.keys()}:
        hopeful |= more
    if start not in hopeful:
        return Attempts(Fraction(0), None, [Fraction(0)] * _SHOWN_ATTEMPTS, len(moves))
    place = {state: n for n, state in enumerate(s for s in moves if s in hopeful)}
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

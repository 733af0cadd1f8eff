"""One attempt after another, as an absorbing Markov chain."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

from hexwar_core.lab.odds.formulas import symbol

Moves: TypeAlias = Mapping[Hashable, Mapping[Hashable, Fraction]]
"""Each state's chances of each next one."""

_SHOWN_ATTEMPTS = 8
_MOST_SYMBOLIC = 60
"""The states beyond which a formula would be too long to work out, or to read."""


@dataclass(frozen=True)
class Attempts:
    """One attempt after another, until the goal is reached or the attempt cannot be made.

    Attributes:
        ever: The chance of reaching the goal at all.
        expected: The mean number of attempts, given that it is reached.
        within: The chance of reaching it within 1, 2, 3... attempts.
        states: The size of the Markov chain.
        formula: That chance within `n` attempts, as a sympy expression, if it has a short one.
        valid_from: The least `n` for which the formula holds. It holds for every greater one.
    """

    ever: Fraction
    expected: Fraction | None
    within: list[Fraction]
    states: int
    formula: Any = None
    valid_from: int = 1


def attempts(moves: Moves, start: Hashable, goal: Hashable) -> Attempts:
    import sympy

    # States that cannot reach the goal are dropped, since they would make the system singular.
    live = {goal}
    while more := {s for s, row in moves.items() if s not in live and live & row.keys()}:
        live |= more
    if start not in live:
        return Attempts(
            Fraction(0), None, [Fraction(0)] * _SHOWN_ATTEMPTS, len(moves), sympy.S.Zero
        )
    states = [start, *(state for state in moves if state in live and state != start)]
    at_once = [sympy.Rational(moves[state].get(goal, 0)) for state in states]
    ever = _solve(moves, states, at_once, sympy.QQ, 1)
    weighted = _solve(moves, states, ever, sympy.QQ, 1)
    form: tuple[Any, int] = None, 1
    if len(states) <= _MOST_SYMBOLIC:
        z = symbol("z")
        first_success = z * _solve(moves, states, at_once, sympy.QQ.frac_field(z), z)[0]
        form = _coefficient(first_success / (1 - z), z)
    expected = Fraction(str(weighted[0] / ever[0]))
    return Attempts(
        Fraction(str(ever[0])), expected, _within(moves, start, goal), len(moves), *form
    )


def _solve(
    moves: Moves, states: Sequence[Hashable], right: Sequence[Any], field: Any, z: Any
) -> list[Any]:
    """The `x` for which `x = right + z * moves * x`."""
    import sympy
    from sympy.polys.matrices import DomainMatrix

    place, size, rows = {state: n for n, state in enumerate(states)}, len(states), {}
    for state, n in place.items():
        row = {place[to]: -z * sympy.Rational(p) for to, p in moves[state].items() if to in place}
        row |= {n: sympy.S.One + row.get(n, 0), size: right[n]}
        rows[n] = {m: field.from_sympy(value) for m, value in row.items() if value != 0}
    column = DomainMatrix(rows, (size, size + 1), field).rref(method="GJ")[0][:, size]
    return [field.to_sympy(value) for (value,) in column.to_list()]


def _coefficient(function: Any, z: Any) -> tuple[Any, int]:
    """The coefficient of `z**n` in a rational function, by partial fractions, and its least `n`."""
    import sympy

    n, total, least = symbol("n"), sympy.S.Zero, 1
    for term in sympy.Add.make_args(sympy.apart(sympy.cancel(function), z)):
        top, bottom = sympy.fraction(term)
        roots, power = sympy.Poly(bottom, z).ground_roots(), sympy.degree(bottom, z)
        if not power:
            least = max(least, int(sympy.degree(top, z)) + 1)
        elif sum(roots.values()) < power:
            return None, 1  # the chain has a cycle, and the rates are irrational
        else:
            ways = sympy.rf(n + 1, power - 1) / sympy.factorial(power - 1)
            total += term.subs(z, 0) * ways * (1 / next(iter(roots))) ** n
    return total, least


def _within(moves: Moves, start: Hashable, goal: Hashable) -> list[Fraction]:
    now, within = {start: Fraction(1)}, []
    for _ in range(_SHOWN_ATTEMPTS):
        before, now = now, {goal: now.get(goal, Fraction(0))}
        for state, share in before.items():
            for to, chance in moves.get(state, {}).items():
                now[to] = now.get(to, Fraction(0)) + share * chance
        within.append(now[goal])
    return within

"""A goal's chance as a sympy expression, from the dice and from what each of their faces does."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import pairwise, product
from math import comb, factorial, prod
from typing import Any, NamedTuple, TypeAlias

from hexwar_core.engine.chance import Dice, dice
from hexwar_core.lab.odds.formulas import symbol
from hexwar_core.rules.dice.tables import ResultsTable, lean

Faces: TypeAlias = Mapping[Dice[Any], Mapping[Any, Fraction]]
"""For each face of the first dice that an attack rolls, the goal's chance once they show it."""

_BEYOND = 12
"""How many whole odds past either end of a table a game may still tell apart."""


def _at_most(rolled: Dice[int], limit: Any, value: int) -> Any:
    """The chance of rolling no more than `limit`, an expression that is now `value`.

    For a sum of n dice with s sides, it counts the ways by inclusion and exclusion.
    """
    import sympy

    least, span = min(rolled.faces), max(rolled.faces) - min(rolled.faces)
    for n in range(1, span + 1) if least <= value < least + span else ():
        sides = span // n + 1
        if span % n == 0 and [*dice(n, sides).odds().values()] == [*rolled.odds().values()]:
            terms = (
                (-1) ** k * comb(n, k) * sympy.rf(limit - least - k * sides + 1, n)
                for k in range((value - least) // sides + 1)
            )
            return sum(terms) / sympy.Integer(factorial(n) * sides**n)
    return sympy.Rational(sum(p for face, p in rolled.odds().items() if face <= value))


def _steps(chances: Mapping[int, Fraction]) -> list[tuple[int, Fraction]]:
    """Each face above which the goal's chance changes, with how much it falls there."""
    pairs = pairwise(sorted(chances.items()))
    return [(face, here - above) for (face, here), (_, above) in pairs if here != above]


def with_modifier(faces: Faces, unrolled: Fraction, value: int) -> Any:
    """The chance with `roll` added to the dice, around one value of it.

    `unrolled` is the chance of reaching the goal with no such roll.
    """
    import sympy

    x, total = symbol("roll"), sympy.Rational(unrolled)
    for rolled, chances in faces.items():
        total += chances[max(chances)]
        total += sum(fall * _at_most(rolled, f - x, f - value) for f, fall in _steps(chances))
    return sympy.factor(total)


def with_moving_threshold(here: Faces, above: Faces, name: str, value: int) -> Any:
    """The chance around a value, if one more only moves the numbers that the dice must beat."""
    import sympy

    if len(here) != 1 or here.keys() != above.keys():
        return None
    ((rolled, chances),) = here.items()
    now, later = _steps(chances), _steps(above[rolled])
    if [fall for _, fall in now] != [fall for _, fall in later]:
        return None
    moved = symbol(name) - value
    terms = (
        fall * _at_most(rolled, face + (to - face) * moved, face)
        for (face, fall), (to, _) in zip(now, later, strict=True)
    )
    return sympy.factor(sympy.Rational(chances[max(chances)]) + sum(terms))


def with_more_dice(
    chances: Mapping[str, Fraction], kinds: Mapping[str, int], die: Dice[str], count: Any
) -> Any:
    """The chance with a pool of `count` dice, from the multinomial law.

    `chances` has the goal's chance for handfuls of several sizes, and `kinds` numbers the faces so
    that those which act alike share a number.
    """
    import sympy

    odds = [Fraction(0)] * (max(kinds.values()) + 1)
    for face, chance in die.odds().items():
        odds[kinds[face]] += chance
    counts = ((Counter(map(kinds.get, faces.split())), p) for faces, p in chances.items())
    table = {tuple(each[kind] for kind in range(len(odds))): p for each, p in counts}
    caps = _caps(table)
    terms: dict[tuple[int, Fraction], Fraction] = defaultdict(Fraction)
    for shown, chance in {tuple(map(min, key, caps)): p for key, p in table.items() if p}.items():
        for choice in product(*map(_series, odds, shown, caps)):
            weights, powers, rates = zip(*choice, strict=True)
            terms[sum(powers), Fraction(sum(rates))] += chance * prod(weights)
    return (
        sum(
            sympy.factor(
                sum(w * sympy.ff(count, j) / rate**j for (j, q), w in terms.items() if q == rate)
            )
            * sympy.Rational(rate) ** count
            for rate in {rate for _, rate in terms if rate}
        )
        or None
    )


def _caps(table: Mapping[tuple[int, ...], Fraction]) -> list[int]:
    """For each kind of face, the number of them beyond which more make no difference."""
    caps = [max(column) for column in zip(*table, strict=True)]
    for kind in range(len(caps)):
        for cap in range(caps[kind]):
            trial, seen = [*caps[:kind], cap, *caps[kind + 1 :]], dict[object, Fraction]()
            if all(seen.setdefault(tuple(map(min, k, trial)), p) == p for k, p in table.items()):
                caps = trial
                break
    return caps


def _series(chance: Fraction, shown: int, cap: int) -> list[tuple[Fraction, int, Fraction]]:
    """The exponential generating function for so many of a face, or at its cap for at least that.

    A term `(w, j, q)` is `w * t**j * exp(q * t)`.
    """
    exact = [(chance**j / factorial(j), j, Fraction(0)) for j in range(shown + 1)]
    if shown < cap:
        return exact[-1:]
    return [(Fraction(1), 0, chance), *((-w, j, q) for w, j, q in exact[:-1])]


class Band(NamedTuple):
    """Strengths that a table cannot tell apart: two such, and the conditions at either end."""

    attack: Fraction
    defend: Fraction
    above: Any
    below: Any


def bands_of(table: ResultsTable[Any]) -> Iterator[Band]:
    """Each point at which any rounding may change the column, and each stretch between two."""
    import sympy

    attack, defend, cuts = symbol("attack"), symbol("defend"), table._thresholds
    by_odds = any(":" in heading for heading in table.headings)
    measure = attack / defend if by_odds else attack - defend
    points = _odds_cuts(cuts) if by_odds else list(map(Fraction, cuts))

    def band(at: Fraction, above: Any, below: Any) -> Band:
        base = Fraction(at.denominator if by_odds else abs(at) + 1)
        return Band(at * base if by_odds else at + base, base, above, below)

    yield band(points[0] / 2 if by_odds else points[0] - 1, sympy.true, measure < points[0])
    for cut, following in zip(points, [*points[1:], None], strict=True):
        yield band(cut, measure >= cut, measure <= cut)
        inside = cut + 1 if following is None else (cut + following) / 2
        yield band(inside, measure > cut, sympy.true if following is None else measure < following)


def _odds_cuts(thresholds: Sequence[Any]) -> list[Fraction]:
    marks = [lean(Fraction(each)) for each in thresholds]
    marks += [end for n in range(1, _BEYOND) for end in (marks[0] - n, marks[-1] + n)]
    marks += [(a + b) / 2 for a, b in pairwise(sorted(marks))]
    return [each + 1 if each >= 0 else 1 / (1 - each) for each in sorted(marks)]

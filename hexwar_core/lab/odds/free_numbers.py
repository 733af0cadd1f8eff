"""The odds with one or two numbers left open: walking their values, and choosing a derivation."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, cached_property, partial
from itertools import groupby
from typing import Any, TypeAlias

from hexwar_core.errors import HexwarError
from hexwar_core.lab.odds import derivations
from hexwar_core.lab.odds.formulas import (
    ClosedForm,
    Piece,
    break_even,
    closed_form,
    pieces_of,
    stacked,
    symbol,
)
from hexwar_core.lab.odds.goals import Consequence
from hexwar_core.lab.odds.questions import Answer, BareAttack, Question, along
from hexwar_core.rules.dice.pools import Handful

Counts: TypeAlias = Callable[[Consequence], bool]


@dataclass(frozen=True)
class Line:
    """The odds at each value of one free number."""

    question: Question
    name: str
    values: range

    @cached_property
    def answers(self) -> dict[int, Answer]:
        """A modifier needs only one walk, since that shows what each face does."""
        if self.name == "roll":
            natural = replace(self.question, roll=0, notes="numbered").answer
            if natural.can_be_modified:
                return {value: natural.modified(value) for value in (0, *self.values)}
        is_bare = isinstance(self.question, BareAttack) and self.name != "roll"
        noted = replace(self.question, notes="any" if is_bare else "")
        return dict(along(noted, self.name, self.values))

    def chances(self, counts: Counts) -> dict[int, Fraction]:
        return {n: self.answers[n].chance(counts) for n in self.values if n in self.answers}

    def pieces(self, counts: Counts) -> list[Piece]:
        return pieces_of(self.chances(counts), self.name, self._derivation(counts))

    def _derivation(self, counts: Counts) -> Callable[[int], Any]:
        if self.name == "roll":
            natural = self.answers.get(0)
            if natural is None or not natural.can_be_modified:
                return lambda value: None
            unrolled = sum(
                (w.chance for w in natural.ways if not w.dice and counts(w.result)), Fraction(0)
            )
            return partial(derivations.with_modifier, natural.faces(counts), unrolled)
        faces = {value: answer.faces(counts) for value, answer in self.answers.items()}
        pools = {n: dice for n, each in faces.items() for dice in each if isinstance(dice, Handful)}

        @cache
        def of_pool(extra: int) -> Any:
            largest = max(pools, key=lambda n: pools[n].count)
            ways = (
                way for way in self.answers[largest].ways if len(set(str(way.face).split())) == 1
            )
            alone = {str(way.face).split()[0]: way.result for way in ways}
            kinds = {face: list(dict.fromkeys(alone.values())).index(alone[face]) for face in alone}
            chances = {k: p for n, dice in pools.items() for k, p in faces[n][dice].items()}
            count = symbol(self.name) + extra
            return derivations.with_more_dice(chances, kinds, pools[largest].die, count)

        def derive(value: int) -> Any:
            if value in pools:
                return of_pool(pools[value].count - value) if self.name != "defend" else None
            if self.answers[value].table:
                return None  # a column has one chance, and nothing lies between two columns
            above = faces.get(value + 1, {})
            return derivations.with_moving_threshold(faces[value], above, self.name, value)

        return derive


@dataclass(frozen=True)
class FreeNumbers:
    """The numbers that closed forms leave open, with their values, and the chance to reach."""

    question: Question
    ranges: Mapping[str, range]
    wanted: Fraction

    @cached_property
    def lines(self) -> dict[tuple[int, ...], Line]:
        """A line of the first number for each value of the second, if there is one."""
        (name, values), *more = self.ranges.items()
        if not more:
            return {(): Line(self.question, name, values)}
        changes: dict[int, dict[str, Any]] = {value: {more[0][0]: value} for value in more[0][1]}
        return {(n,): Line(replace(self.question, **c), name, values) for n, c in changes.items()}

    def results(self) -> Iterable[Consequence]:
        answers = (answer for line in self.lines.values() for answer in line.answers.values())
        return (result for answer in answers for result in answer.results)

    def curve(self, counts: Counts) -> dict[tuple[int, ...], Fraction]:
        """The chance at every point of the range."""
        lines = self.lines.items()
        return {(n, *rest): p for rest, line in lines for n, p in line.chances(counts).items()}

    def form(self, counts: Counts) -> ClosedForm:
        names, curve = list(self.ranges), self.curve(counts)
        columns = zip(names, zip(*curve, strict=True), strict=True)
        valid = {name: (min(values), max(values)) for name, values in columns}
        if len(names) == 1:
            line, pieces = self.lines[()], self.lines[()].pieces(counts)
            even = break_even(line.chances(counts), pieces, names[0], self.wanted)
            return closed_form(pieces, valid, even)
        pieces = self._by_column(counts, curve, valid[names[0]]) or stacked(
            {value: line.pieces(counts) for (value,), line in self.lines.items()}, names[1]
        )
        return closed_form(pieces, valid)

    @cached_property
    def _bands(self) -> list[tuple[derivations.Band, Answer]]:
        """The odds in each band of the results table, if free strengths are read on one."""
        question = self.question
        if self.ranges.keys() != {"attack", "defend"} or not isinstance(question, BareAttack):
            return []
        tables = [a.table for line in self.lines.values() for a in line.answers.values() if a.table]
        bands = derivations.bands_of(tables[0]) if tables else ()
        with suppress(HexwarError):
            return [
                (b, replace(question, attack=_whole(b.attack), defend=_whole(b.defend)).answer)
                for b in bands
            ]
        return []

    def _by_column(
        self, counts: Counts, curve: Mapping[tuple[int, ...], Fraction], ends: tuple[int, int]
    ) -> list[Piece]:
        """A piece for each run of columns with one chance; none unless they fit every point."""
        import sympy

        pieces = []
        for chance, group in groupby(self._bands, lambda each: each[1].chance(counts)):
            bands = [band for band, _ in group]
            pieces.append(Piece(*ends, sympy.Rational(chance), bands[0].above & bands[-1].below))
        symbols = list(map(symbol, self.ranges))
        for point, chance in curve.items() if pieces else ():
            values = dict(zip(symbols, map(sympy.Integer, point), strict=True))
            if not any(p.condition.xreplace(values) for p in pieces if p.expression == chance):
                return []
        return pieces


def _whole(strength: Fraction) -> int | Fraction:
    return int(strength) if strength.denominator == 1 else strength

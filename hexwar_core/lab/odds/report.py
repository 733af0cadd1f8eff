"""The sentences and tables in which exact odds are shown, on the terminal and on a page."""

import re
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from math import ceil, inf
from typing import Any

from hexwar_core.lab.odds.formulas import ClosedForm, Piece
from hexwar_core.lab.odds.goals import COLUMNS, Outcomes, is_condition, quoted
from hexwar_core.lab.odds.repeats import Attempts
from hexwar_core.lab.reports.wording import listed
from hexwar_core.render import charts
from hexwar_core.render.report import Block, Figure, Table

_COLUMNS_ACROSS, _MOST_PLOTTED, _MOST_CURVES = 8, 8, 7
_LONGEST_FRACTION = 24


def with_changes(game: str, changes: Sequence[str]) -> str:
    return f"{game} with {listed(changes)}" if changes else game


def _exact_and_rounded(chance: Fraction) -> list[str]:
    exact = f"{chance.numerator}/{chance.denominator}"
    return [exact if len(exact) <= _LONGEST_FRACTION else "(see --json)", f"{float(chance):.1%}"]


def goal(texts: Sequence[str], chance: Fraction, counted: Sequence[str]) -> str:
    wanted = " or ".join(f'"{text}"' for text in texts)
    matched = f"It counts {quoted(counted)}." if counted else "No result here matches it."
    sentence = f"The chance of {wanted} is {chance} ({float(chance):.1%})."
    return sentence if all(map(is_condition, texts)) else f"{sentence} {matched}"


def results(
    outcomes: Outcomes, rows: Sequence[Mapping[str, Any]], expected: Mapping[str, Fraction]
) -> Iterator[Block]:
    likeliest = sorted(outcomes, key=lambda result: -outcomes[result])[:_MOST_PLOTTED]
    points = [
        charts.Point(k, float(100 * outcomes[k]), 0, float(100 * outcomes[k])) for k in likeliest
    ]
    columns = COLUMNS if rows else ()
    lines = [
        [row["result"], *_exact_and_rounded(row["chance"]), *(_cell(row[c]) for c in columns)]
        for row in rows or [{"result": result, "chance": p} for result, p in outcomes.items()]
    ]
    if rows:
        means = (f"{float(expected[c]):.2f}" if c in expected else "" for c in columns)
        lines.append(["On average", "", "", *means])
    names = (f">{name.replace('_', ' ').capitalize()}" for name in columns)
    yield Table(["Result", ">Exactly", ">About", *names], lines)
    yield Figure(partial(charts.intervals, points, "Chance, %", None), "The likeliest results.")


def _cell(value: object) -> object:
    return "all" if value == inf else "yes" if value is True else value or "-"


def columns(table: Mapping[str, Outcomes]) -> Iterator[Table]:
    names = list(table)
    for start in range(0, len(names), _COLUMNS_ACROSS):
        part = {name: table[name] for name in names[start : start + _COLUMNS_ACROSS]}
        found = dict.fromkeys(result for outcomes in part.values() for result in outcomes)
        rows = [[result, *(each.get(result, "") for each in part.values())] for result in found]
        yield Table(["Result", *(f">{name}" for name in part)], rows)


def assumptions(kinds: Sequence[str]) -> Iterator[str]:
    if kinds:
        named = listed([f'"{kind}"' for kind in kinds])
        yield f"The first legal action was taken for {named}. Set others under [answers]."


def closed_forms(
    forms: Mapping[str, ClosedForm], curve: Sequence[Mapping[str, Any]], of_goal: bool
) -> Iterator[Block]:
    if not forms:
        return
    valid = next(iter(forms.values())).valid
    first, *second = valid
    series: dict[str, list[charts.Point]] = {}
    for row in curve:
        name = ", ".join([row["result"]] * (not of_goal) + [f"{k} {row[k]}" for k in second])
        series.setdefault(name, []).append(charts.Point(row[first], float(100 * row["chance"])))
    shown = dict(list(series.items())[:: ceil(len(series) / _MOST_CURVES)])
    yield Figure(partial(charts.curves, shown, first, "Chance, %"), "The exact chances.")
    rows = [
        [
            result if piece is form.pieces[0] else "",
            _where(piece, first, valid[first]),
            piece.expression,
        ]
        for result, form in forms.items()
        for piece in form.pieces
    ]
    yield Table(["Result", "Where", "Chance"], rows)
    ranges = listed([f"{name} from {low} to {high}" for name, (low, high) in valid.items()])
    yield f"The forms hold for whole numbers, with {ranges}."
    if of_goal and not second:
        yield from (_break_even(form, first) for form in forms.values())


def _where(piece: Piece, name: str, ends: tuple[int, int]) -> str:
    span = f"{name} {piece.first}" + f" to {piece.last}" * (piece.last != piece.first)
    if piece.condition is True:
        return span
    condition = str(piece.condition).replace(") & (", " and ").strip("()")
    condition = re.sub(r"(\w+) >= (-?\d+) and \1 <= \2\b", r"\1 \2", condition)
    return condition if (piece.first, piece.last) == ends else f"{span}, {condition}"


def _break_even(form: ClosedForm, name: str) -> str:
    even, span = form.break_even, f"{form.pieces[0].first} to {form.pieces[-1].last}"
    assert even is not None
    if even.at_edge:
        return (
            f"The chance is at least {even.chance} at both ends of {span}, so no break-even "
            "point is given."
        )
    if even.at is None:
        return f"The chance does not reach {even.chance} with {name} from {span}."
    text = f"The chance first reaches {even.chance} with {name} at {even.at}"
    if even.root is None or even.root == even.at:
        return f"{text}."
    exact = "" if even.root.is_Float else f"{even.root}, "
    return f"{text}. The curve crosses it at {exact}about {float(even.root):.2f}."


def attempts(chain: Attempts | None) -> Iterator[Block]:
    if chain is None:
        return
    if chain.expected is None:
        yield "Repeating the attempt never reaches the goal."
        return
    exact = f" ({chain.expected})" if len(str(chain.expected)) <= _LONGEST_FRACTION else ""
    yield (
        f"Repeated for as long as it can be, it succeeds {float(chain.ever):.1%} of the time, "
        f"and then takes {float(chain.expected):.2f} attempts on average{exact}."
    )
    if chain.formula is not None:
        yield f"The chance within n attempts, for n from {chain.valid_from} up, is {chain.formula}."
    points = [charts.Point(n, float(100 * chance)) for n, chance in enumerate(chain.within, 1)]
    title = "Chance of having succeeded, %"
    yield Figure(partial(charts.curves, {"": points}, "Attempts", title), "The exact chances.")
    rows = [[n, *_exact_and_rounded(chance)] for n, chance in enumerate(chain.within, 1)]
    yield Table([">Within", ">Exactly", ">About"], rows)

"""The sentences and tables in which exact odds are shown, on the terminal and on a page."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from hexwar_core.lab.odds.formulas import Attempts, ClosedForm
from hexwar_core.lab.odds.goals import Outcomes, quoted
from hexwar_core.lab.reports.wording import listed
from hexwar_core.render.report import Block, Table

_COLUMNS_ACROSS = 8
_LONGEST_FRACTION = 24


def with_changes(game: str, changes: Sequence[str]) -> str:
    return f"{game} with {listed(changes)}" if changes else game


def _exact_and_rounded(chance: Fraction) -> list[str]:
    exact = f"{chance.numerator}/{chance.denominator}"
    return [exact if len(exact) <= _LONGEST_FRACTION else "(see --json)", f"{float(chance):.1%}"]


def goal(texts: Sequence[str], chance: Fraction, counted: Sequence[str]) -> str:
    wanted = " or ".join(f'"{text}"' for text in texts)
    matched = f"It counts {quoted(counted)}." if counted else "No result here matches it."
    return f"The chance of {wanted} is {chance} ({float(chance):.1%}). {matched}"


def results(outcomes: Outcomes) -> Table:
    rows = [[result, *_exact_and_rounded(chance)] for result, chance in outcomes.items()]
    return Table(["Result", ">Exactly", ">About"], rows)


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


def closed_forms(forms: Mapping[str, ClosedForm], free: str, of_goal: bool) -> Iterator[Block]:
    if not forms:
        return
    rows = [
        [
            result if piece is form.pieces[0] else "",
            piece.first if piece.first == piece.last else f"{piece.first} to {piece.last}",
            piece.expression,
        ]
        for result, form in forms.items()
        for piece in form.pieces
    ]
    yield Table(["Result", f">{free}", "Chance"], rows)
    yield "Each form holds only for the whole numbers beside it."
    if of_goal:
        yield from (_break_even(form, free) for form in forms.values())


def _break_even(form: ClosedForm, name: str) -> str:
    even, span = form.break_even, f"{form.pieces[0].first} to {form.pieces[-1].last}"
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
    rows = [[n, *_exact_and_rounded(chance)] for n, chance in enumerate(chain.within, 1)]
    yield Table([">Within", ">Exactly", ">About"], rows)

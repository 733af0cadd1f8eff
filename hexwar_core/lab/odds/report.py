"""What `odds` says, on the terminal and on a page."""

from collections.abc import Iterator
from fractions import Fraction

from hexwar_core.lab.odds.attack import Odds
from hexwar_core.lab.odds.formulas import Attempts, BreakEven
from hexwar_core.lab.reports.wording import listed
from hexwar_core.render.report import Block, Code, Document, Section, Table

_COLUMNS_ACROSS = 8
_LONGEST_FRACTION = 24


def _both(chance: Fraction) -> list[str]:
    exact = f"{chance.numerator}/{chance.denominator}"
    return [exact if len(exact) <= _LONGEST_FRACTION else "(see --json)", f"{float(chance):.1%}"]


def of_odds(found: Odds) -> Document:
    title = f"{found.question} is resolved at {found.column}." if found.column else found.question
    blocks: list[Block] = [Code("\n".join(found.log))] if found.log else []
    if found.table:
        title = f"Every column that shifts can reach from {found.question}."
        blocks += _table(found)
    else:
        rows = [[result, *_both(chance)] for result, chance in found.outcomes.items()]
        blocks.append(Table(["Result", ">Exactly", ">About"], rows))
    if found.assumed:
        kinds = listed([f'"{kind}"' for kind in found.assumed])
        blocks.append(f"The first legal action was taken for {kinds}. Set others under [answers].")
    goal, finding = " or ".join(f'"{goal}"' for goal in found.goal), ""
    if found.chance is not None:
        finding = f"The chance of {goal} is {found.chance} ({float(found.chance):.1%})."
    sections = [
        Section("Outcomes", blocks),
        Section("Closed forms", list(_forms(found))),
        Section("Repeated attempts", list(_attempts(found.attempts)) if found.attempts else []),
    ]
    return Document(title, finding, [found.warning], sections)


def _table(found: Odds) -> Iterator[Table]:
    columns = list(found.table)
    for start in range(0, len(columns), _COLUMNS_ACROSS):
        part = {name: found.table[name] for name in columns[start : start + _COLUMNS_ACROSS]}
        results = dict.fromkeys(result for outcomes in part.values() for result in outcomes)
        rows = [[result, *(each.get(result, "") for each in part.values())] for result in results]
        yield Table(["Result", *(f">{name}" for name in part)], rows)


def _forms(found: Odds) -> Iterator[Block]:
    rows = [
        [
            result if piece is form.pieces[0] else "",
            piece.first if piece.first == piece.last else f"{piece.first} to {piece.last}",
            piece.expression,
        ]
        for result, form in found.closed_forms.items()
        for piece in form.pieces
    ]
    if rows:
        yield Table(["Result", f">{found.free}", "Chance"], rows)
    if found.goal:
        yield from (_even(form.break_even, str(found.free)) for form in found.closed_forms.values())


def _even(even: BreakEven, name: str) -> str:
    if even.at is None:
        return f"The chance never reaches {even.chance} at these values."
    text = f"The chance first reaches {even.chance} with {name} at {even.at}"
    if even.root is None or even.root == even.at:
        return f"{text}."
    exact = "" if even.root.is_Float else f"{even.root}, "
    return f"{text}. The formula crosses it at {exact}about {float(even.root):.2f}."


def _attempts(chain: Attempts) -> Iterator[Block]:
    if chain.expected is None:
        yield "Repeating the attempt never reaches the goal."
        return
    exact = f" ({chain.expected})" if len(str(chain.expected)) <= _LONGEST_FRACTION else ""
    yield (
        f"Repeated for as long as it can be, it succeeds {float(chain.ever):.1%} of the time, "
        f"and then takes {float(chain.expected):.2f} attempts on average{exact}."
    )
    rows = [[n, *_both(chance)] for n, chance in enumerate(chain.within, 1)]
    yield Table([">Within", ">Exactly", ">About"], rows)

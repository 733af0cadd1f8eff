"""Each formula equals the odds that are enumerated one point at a time, all over its range."""

from collections import Counter
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

import hexwar_core as hexwar
from hexwar_core.api import ResultsTable, dice, replace_rule, stock
from hexwar_core.lab.odds.repeats import attempts
from hexwar_core.rules.outcomes import read_outcome

HOST = Path(__file__).parents[1] / "gamefile" / "version_1"
CODES = ["AE", "A1", "AR", "-", "DR", "D1R2", "DE"]
GOALS = {
    "hex_taken": {"DR", "D1R2", "DE"},
    "defender_loss >= 1": {"D1R2", "DE"},
    "attacker_loss = 0 and not attacker_retreat": {"-", "DR", "D1R2", "DE"},
    "defender_loss == all or defender_retreat > 1": {"DE", "D1R2"},
}
ODDS = [Fraction(1, 3), Fraction(1, 2), Fraction(1), Fraction(3, 2), Fraction(2), Fraction(4)]
TABLES = []


@replace_rule(stock.bare_odds)
async def on_the_drawn_table(game, attack, defence, shift):
    table, rounding = TABLES[-1]
    column = table.column_for_odds(attack, defence, rounding) + shift
    how = await table.resolve(game, column, "combat")
    return how.column, how.result


@st.composite
def tables(draw):
    rolled = dice(draw(st.integers(1, 3)), draw(st.sampled_from([2, 4, 6])))
    odds = sorted(draw(st.sets(st.sampled_from(ODDS), min_size=2, max_size=4)))
    cells = st.lists(st.sampled_from(CODES), min_size=len(odds), max_size=len(odds))
    rows = {face: list(map(read_outcome, draw(cells))) for face in rolled.faces}
    headings = [f"{each.numerator}:{each.denominator}" for each in odds]
    return ResultsTable(headings, odds, rows, rolled), draw(
        st.sampled_from(["down", "nearest", "up"])
    )


@pytest.fixture(scope="module")
def host():
    game = hexwar.load(HOST)
    game._rulebook.table[stock.bare_odds.rule.function] = on_the_drawn_table
    return game


def by_hand(goal, attack=3, defend=2, shift=0, roll=0):
    table, rounding = TABLES[-1]
    column, faces = table.column_for_odds(attack, defend, rounding) + shift, table.dice.faces
    return sum(
        chance
        for face, chance in table.dice.odds().items()
        if table.cell(column, min(max(face + roll, faces[0]), faces[-1])).code in GOALS[goal]
    )


def value(form, point):
    return form.formula.xreplace({sympy.Symbol(k): sympy.Integer(v) for k, v in point.items()})


def points(form):
    ranges = [range(low, high + 1) for low, high in form.valid.values()]
    return [dict(zip(form.valid, each, strict=True)) for each in product(*ranges)]


@pytest.mark.parametrize(
    ("free", "over", "examples"),
    [("roll", range(-7, 8), 12), ("shift", range(-3, 4), 4), ("attack,defend", range(1, 6), 4)],
)
def test_a_formula_equals_the_odds_on_any_table(host, free, over, examples):
    @settings(max_examples=examples)
    @given(tables(), st.sampled_from(list(GOALS)))
    def holds(table, goal):
        TABLES.append(table)
        form = hexwar.odds(host, 3, 2, goal=goal, free=free, over=over).closed_forms[goal]
        assert len(points(form)) == len(over) ** len(form.valid)
        assert all(value(form, point) == by_hand(goal, **point) for point in points(form))
        assert value(form, dict.fromkeys(form.valid, over.stop)) is sympy.nan
        if "," in free:  # it is written in the ratio, and not listed point by point
            assert len(form.pieces) <= len(table[0].headings)

    holds()


def test_a_pool_of_dice_has_the_binomial_formula():
    goal, n = "defender_loss >= 2", sympy.Symbol("attack")
    found = hexwar.odds("crusader_blocks", defend=4, goal=goal, free="attack", over=range(1, 7))
    (piece,) = found.closed_forms[goal].pieces
    # Two faces of six hit, so take away the chances of no hit and of one.
    miss = sympy.Rational(2, 3)
    assert sympy.simplify(piece.expression - (1 - miss**n - n * miss ** (n - 1) / 3)) == 0
    assert found.to_dataframe().attack.tolist() == [1, 2, 3, 4, 5, 6]


@pytest.mark.parametrize(
    ("name", "free", "over"),
    [("crusader_blocks", "attack,defend", range(1, 5)), ("rtw", "shift", range(2))],
)
def test_systems_with_no_table_have_exact_forms_too(name, free, over):
    game = hexwar.load(name)
    found = hexwar.odds(game, 2, 2, goal=lambda each: each.hex_taken, free=free, over=over)
    (form,) = found.closed_forms.values()
    for point in points(form):
        asked = {"attack": 2, "defend": 2} | point
        assert value(form, point) == hexwar.odds(game, goal="hex_taken", **asked).chance


@settings(max_examples=10)
@given(st.lists(st.lists(st.integers(0, 4), min_size=4, max_size=4), min_size=3, max_size=3))
def test_the_formula_for_repeats_equals_the_chain_played_out(draws):
    """From each of three states, four equal chances lead on, to the goal (3) or to a dead end."""
    counts = (Counter(max(state, to) for to in row) for state, row in enumerate(draws))
    moves = {n: {to: Fraction(k, 4) for to, k in row.items()} for n, row in enumerate(counts)}
    chain, now, won = attempts(moves | {4: {}}, 0, 3), {0: 1}, 0
    for n in range(1, 13):
        before, now = now, Counter()
        for state, share in before.items():
            now.update({to: share * p for to, p in moves.get(state, {}).items()})
        won += now[3]
        assert n < chain.valid_from or chain.formula.subs("n", n) == won
    assert chain.valid_from <= 4


def test_an_outcome_has_columns_and_they_have_means(host):
    rows = {face: [read_outcome(code)] for face, code in enumerate(["A1R", "D2R3"], 1)}
    TABLES.append((ResultsTable(["1:1"], [1], rows, dice(1, 2)), "down"))
    found = hexwar.odds(host, 1, 1)
    assert [list(row.values())[1:-1] for row in found.rows] == [
        [1, 0, 1, 0, False],
        [0, 2, 0, 3, True],
    ]
    assert list(found.expected.values()) == [0.5, 1, 0.5, 1.5, 0.5]


@pytest.mark.parametrize("goal", ["defender_los > 1", "hex_taken and", "len(hex_taken) > 0"])
def test_a_condition_that_cannot_be_read_is_refused(host, goal):
    TABLES.append((stock.results_table(host.start(seed=1).game), "down"))
    with pytest.raises(hexwar.HexwarError, match="goal"):
        hexwar.odds(host, 1, 1, goal=goal)

from fractions import Fraction

import pytest

import hexwar_core as hexwar
from hexwar_core.api import D6, InOrder, Modifier, ResultsTable
from toys import SKIRMISH, race, race_with

HEADINGS = ["1:3", "1:2", "1:1", "3:2", "2:1", "4:1"]
ROWS = {roll: [f"{heading}/{roll}" for heading in HEADINGS] for roll in range(8)}
TABLE = ResultsTable(HEADINGS, [Fraction(h.replace(":", "/")) for h in HEADINGS], ROWS, D6)


@pytest.mark.parametrize(
    ("attack", "defence", "columns"),
    [
        (6, 6, "1:1 1:1 1:1"),
        (7, 6, "1:1 1:1 3:2"),
        (8, 6, "1:1 3:2 3:2"),
        (5, 4, "1:1 3:2 3:2"),
        (11, 4, "2:1 2:1 4:1"),
        (12, 4, "2:1 4:1 4:1"),
        (5, 6, "1:2 1:1 1:1"),
        (4, 6, "1:2 1:2 1:1"),
        (5, 11, "1:3 1:2 1:2"),
        (Fraction(3, 2), 1, "3:2 3:2 3:2"),
    ],
)
def test_odds_round_down_to_the_nearest_or_up(attack, defence, columns):
    found = [TABLE.column_for_odds(attack, defence, way) for way in ("down", "nearest", "up")]
    assert " ".join(HEADINGS[column] for column in found) == columns


@pytest.mark.parametrize(
    ("attack", "defence", "column"), [(5, 1, 6), (13, 2, 7), (1, 4, -1), (2, 7, -1), (2, 11, -3)]
)
def test_odds_beyond_the_table_count_on_in_whole_columns(attack, defence, column):
    assert TABLE.column_for_odds(attack, defence, "down") == column


def test_no_strength_gives_an_end_of_the_table():
    assert TABLE.clamp(TABLE.column_for_odds(1, 0, "down")) == 5
    assert TABLE.clamp(TABLE.column_for_odds(0, 1, "up")) == 0


def test_a_total_finds_the_column_that_covers_it():
    table = ResultsTable(["1", "2-3", "4+"], [1, 2, 4], {n: [0, 1, n] for n in range(1, 7)}, D6)
    assert [table.column_for(total) for total in (0, 1, 2, 3, 4, 99)] == [-1, 0, 1, 1, 2, 2]
    assert table.mean(2, float) == pytest.approx(3.5)


@pytest.mark.parametrize(
    ("shift", "modifier", "cell"),
    [(0, 0, "1:1/4"), (2, -1, "2:1/3"), (9, 9, "4:1/7"), (-9, -9, "1:3/0")],
)
def test_shifts_and_modifiers_stop_at_the_edges_and_are_listed(shift, modifier, cell):
    found, shifts, modifiers = [], [Modifier(shift, "air", "1")], [Modifier(modifier, "mud", "2")]

    async def resolve(game):
        found.append(await TABLE.resolve(game, 2, "test", shifts=shifts, modifiers=modifiers))

    state = race_with(sequence=InOrder(race.line_up, resolve, race.judge)).start(chance="manual")
    state.apply("roll 4")
    [how] = found
    assert (how.base, how.column, how.roll, how.result) == ("1:1", cell[:3], 4, cell)
    assert list(map(str, how.shifts)) == ([f"{shift:+} air (1)"] if shift else [])
    assert list(how.modifiers) == (modifiers if modifier else [])


def test_a_table_with_a_gap_or_columns_out_of_order_is_refused():
    with pytest.raises(hexwar.HexwarError, match="no row for a roll of 2"):
        ResultsTable(["1"], [1], {1: ["x"]}, D6)
    with pytest.raises(hexwar.HexwarError, match="must rise"):
        ResultsTable(["2", "1"], [2, 1], ROWS, D6)


def test_exact_odds_are_those_of_the_printed_column(skirmish):
    sixth = Fraction(1, 6)
    assert skirmish.odds(5, 2) == ("2:1", {"A": sixth, "-": sixth, "D": 4 * sixth})
    assert skirmish.odds(5, 2, shift=-1)[0] == "1:1"
    assert hexwar.load(SKIRMISH, ["odds.rounding=up"]).odds(5, 2)[0] == "3:1"

"""The bad cells of one sheet are reported together."""

import pytest

import hexwar_core as hexwar
from gamefile.kit import COUNTERS, TABLE, TERRAIN, write


def faults(*arguments, **options):
    with pytest.raises(hexwar.HexwarError) as caught:
        hexwar.load(*arguments, **options)
    return [line.partition(": ")[0].partition(", ")[2] for line in str(caught.value).splitlines()]


@pytest.mark.parametrize(
    ("changes", "places"),
    [
        (
            {"counters": COUNTERS.replace("6,3,4", "6,3,x").replace("b2,blue", "b2,green")},
            ['row 6, column "move"', 'row 9, column "side"'],
        ),
        (
            {"counters": COUNTERS.replace("0102", "4242").replace("0903", "4343")},
            ['row 3, column "where"', 'row 10, column "where"'],
        ),
        (
            {"terrain": TERRAIN.replace("2,no", "2,nope").replace("lake,hex", "lake,wet")},
            ['row 3, column "move armour"', 'row 5, column "kind"'],
        ),
        (
            {"table": TABLE.replace("2,DR", "2,D?").replace("HX\n", "H\n")},
            ['row 3, column "1:2"', 'row 11, column "4:1"'],
        ),
        ({"ground": {"swamp": "0202 0507"}}, ['row 3, column "2"', 'row 8, column "5"']),
        (
            {"counters": COUNTERS.replace("6,3,4", "#REF!,3,4").replace("0905,", "0905,,x")},
            ['row 6, column "attack"', "row 12"],
        ),
        ({"counters": COUNTERS.replace("6,3,4", "6,3,x")}, ['row 6, column "move"']),
    ],
)
def test_the_bad_cells_of_a_sheet_are_reported_together(tmp_path, changes, places):
    assert faults(write(tmp_path, **changes)) == places


def test_at_most_ten_are_reported(tmp_path):
    rows = "".join(f"u{n},red,strong,1,0101\n" for n in range(30))
    game = write(tmp_path, counters=f"id,side,strength,move,hex\n{rows}")
    assert faults(game) == [*(f'row {n}, column "strength"' for n in range(2, 12)), ""]

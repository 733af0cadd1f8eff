"""Data files as people really save them."""

from fractions import Fraction
from pathlib import Path

import pytest

import hexwar_core as hexwar
from hexwar_core import HexwarError
from hexwar_core.api import D6, DataFolder, Sheet, read_table
from hexwar_core.data.sheets import parse_number
from toys import SKIRMISH

COUNTERS, COMBAT, MAP = (
    Path(SKIRMISH, "data", f"{name}.csv").read_text() for name in ("counters", "combat", "map")
)


@pytest.fixture
def load_with(tmp_path):
    def load(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return hexwar.load(SKIRMISH, data=tmp_path)

    return load


def each_line(text, change):
    return "".join(change(line) + "\n" for line in text.splitlines())


SAVED = {
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "old mac": lambda text: text.replace("\n", "\r"),
    "unicode text": lambda text: text.replace(",", "\t").encode("utf-16"),
    "semicolons": lambda text: "sep=;\n" + text.replace(",", ";"),
    "title and gaps": lambda text: "My sheet,,\n\n" + text.replace("\n", "\n,,,\n"),
    "padded": lambda text: text.replace(",", "\u00a0, ").rstrip(),
    "quoted": lambda text: each_line(text, lambda line: '"' + line.replace(",", '","') + '"'),
    "spare columns": lambda text: each_line(text, lambda line: line + ",,"),
    "comment": lambda text: text + "# checked against the box\n",
}


@pytest.mark.parametrize("how", SAVED)
def test_a_file_saved_another_way_has_the_same_fingerprint(skirmish, load_with, how):
    for name, text in {"counters.csv": COUNTERS, "combat.csv": COMBAT, "map.csv": MAP}.items():
        game = load_with(name, SAVED[how](text))
    assert game.fingerprint == skirmish.fingerprint


@pytest.mark.parametrize(
    "text",
    [
        COMBAT.replace("1:2,1:1,2:1,3:1", "01:02,1:01:00 AM,2-1,3 to 1"),
        COMBAT.replace("-", "\u2013").lower(),
        each_line(COMBAT, lambda line: line + (",Notes" if "roll" in line else ",as printed")),
    ],
)
def test_a_combat_table_survives_a_spreadsheet(skirmish, load_with, text):
    game = load_with("combat.csv", text)
    for odds in ((1, 2), (1, 1), (2, 1), (3, 1)):
        assert game.odds(*odds) == skirmish.odds(*odds)


@pytest.mark.parametrize(
    "name", ["Légion".encode(), "Légion".encode("cp1252"), "Le\u0301gion\0".encode()]
)
def test_accents_and_dropped_zeros_read_as_they_were_meant(load_with, name):
    content = COUNTERS.replace("0202", "202").encode().replace(b"The Guard", name)
    guard = load_with("counters.csv", content).unit("Guard")
    assert (guard.name, guard.start.label) == ("Légion", "0202")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("3.0", 3),
        ("+1", 1),
        ("\u22122", -2),
        ("\u20132", -2),
        ("0,5", Fraction(1, 2)),
        ("1/3", Fraction(1, 3)),
        ("¼", Fraction(1, 4)),
        ("1½", Fraction(3, 2)),
        ("-1 1/2", Fraction(-3, 2)),
        ("1.40E+01", 14),
    ],
)
def test_numbers_are_read_exactly(text, value):
    [row] = Sheet("costs.csv", f"name;cost\nroad;{text}", ["cost"])
    assert row.number("cost") == value


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("counters", "4,2,2", "4,2,1O", 'row 2, column "move": "1O" is not a.* Did you mean 10'),
        ("counters", "4,2,2", "4,2,2.5", "not a whole number"),
        ("counters", "4,2,2", "4,2,NaN", "not a number"),
        ("counters", "4,2,2", "4,2,", "A number is needed"),
        ("counters", "blue,3", "bleu,3", 'row 5, column "side".*Did you mean "blue"'),
        ("counters", "Guns,Guns", "guard,Guns", "already in row 2"),
        ("counters", "Guns,Guns", "#REF!,Guns", 'row 5, column "id".*spreadsheet'),
        ("counters", "The Guard", "Guard, The", "more cells than"),
        ("counters", "The Guard", '"The Guard', "row 2: a double quote opens and never closes"),
        ("counters", "steps", "stpes", 'Did you mean "steps"'),
        ("counters", "strength", "power", 'no column "strength"'),
        ("counters", "0202", "0909", 'column "hex": Unknown hex'),
        ("counters", COUNTERS, "", "no row of headings"),
        ("combat", "3,A,-,D,D\n", "", "no row for a roll of 3"),
        ("combat", "6,D,D,D,D", "6,D,D,D,D\n06,A,A,A,A", "already in row 7"),
        ("combat", "1:2", "02-Dec", "format the cells as text"),
        ("combat", "1:2,1:1", "1:1,1:2", '"1:2" follows "1:1"'),
        ("combat", COMBAT, "roll,1:1", "holds no results"),
        ("map", "lake", "laek", 'row 5, column "3".*Did you mean "lake"'),
        ("map", "\n4,", "\n03,", "already in row 4"),
    ],
    ids=lambda value: value[:16],
)  # fmt: skip
def test_a_faulty_sheet_is_refused_with_its_place_and_cause(load_with, name, old, new, message):
    text = {"counters": COUNTERS, "combat": COMBAT, "map": MAP}[name].replace(old, new)
    with pytest.raises(HexwarError, match=f"{name}.csv.*{message}"):
        load_with(f"{name}.csv", text)


@pytest.mark.parametrize(
    ("written", "read"),
    [("'t Zand", "'t Zand"), ("'Aqaba", "'Aqaba"), ("'0101", "0101"), ("'Jan-2", "Jan-2")],
)
def test_an_apostrophe_is_dropped_only_where_it_guards_a_value(written, read):
    [row] = Sheet("places.csv", f"hex,name\n1,{written}", ["name"])
    assert row["name"] == read


def test_a_column_of_totals_that_was_left_out_is_noticed(tmp_path):
    rows = "".join(f"{roll},-,-,-\n" for roll in range(1, 7))
    (tmp_path / "fire.csv").write_text("roll,1,2-3,6+\n" + rows)
    with pytest.raises(HexwarError, match='does not start where "2-3" ends'):
        read_table(DataFolder(tmp_path), "fire.csv", D6, "totals", str)


def test_a_folder_that_the_game_would_ignore_is_refused(tmp_path, load_with):
    with pytest.raises(HexwarError, match="does not exist"):
        hexwar.load(SKIRMISH, data=tmp_path / "missing")
    with pytest.raises(HexwarError, match="holds none of this game's data files"):
        hexwar.load(SKIRMISH, data=tmp_path)
    with pytest.raises(HexwarError, match=r'Did you mean "counters\.csv"'):
        load_with("counter.csv", COUNTERS)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0.333333333333333", Fraction(1, 3)),
        ("1,666666667", Fraction(5, 3)),
        ("0.333", Fraction(333, 1000)),
        ("0.33333334567", Fraction(33333334567, 10**11)),
    ],
)
def test_a_spreadsheets_third_is_a_third(text, value):
    assert parse_number(text) == value

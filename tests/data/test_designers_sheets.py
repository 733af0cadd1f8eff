"""A game file's sheets as designers lay them out, and what `hexwar info` says of them."""

from fractions import Fraction
from pathlib import Path
from zipfile import ZipFile

import pytest
from openpyxl import Workbook

import hexwar_core as hexwar
from gamefile.kit import COUNTERS, HEAD, TABLE, TERRAIN, write
from hexwar_core import HexwarError
from hexwar_core.gamefile.columns import warn

FOE = "Foe,blue,0909"


@pytest.fixture
def load(tmp_path):
    warn.cache_clear()
    return lambda toml="", **changes: hexwar.load(write(tmp_path, toml, **changes))


def chart(game):
    return game.start(seed=1).game.charts.terrain


def arrivals(game):
    plan = game.start(seed=1).game.charts.plans["standard"]
    return {each.unit.id: each.turn for each in plan.arrivals}


def workbook(path, rows, *merged):
    path.with_suffix(".csv").unlink()
    book = Workbook()
    for row in rows:
        book.active.append(row)
    for area in merged:
        book.active.merge_cells(area)
    book.save(path)


@pytest.mark.parametrize(
    ("headings", "cells", "attack", "defence", "move"),
    [
        ("strength", "4-3-6", (4,), (3,), 6),
        ("CF", "4 \u2013 6", (4,), (4,), 6),
        ("strength", "4-3-6/2-1-6", (2, 4), (1, 3), 6),
        ("Front,Back", "4-3-6,3-1-6", (3, 4), (1, 3), 6),
        ("strength,move", "6/3,4", (3, 6), (3, 6), 4),
        ("Att,Def,MA", "5/2,4/3,4", (2, 5), (3, 4), 4),
        ("strength,move", "1/2,4", (Fraction(1, 2),), (Fraction(1, 2),), 4),
        ("strength,move", "(3),-", (0,), (3,), 0),
        ("CF,Movement Allowance,CF (back)", "4,5,1", (1, 4), (1, 4), 5),
        ("strength,move,reduced strength,steps,range,zoc", "4,5,-,--,n/a,-", (4,), (4,), 5),
        ("strength,move,reduced", "4,5,yes", (4,), (4,), 5),
    ],
)
def test_a_counter_is_read_as_printed(load, headings, cells, attack, defence, move):
    unit = load(counters=f"Unit,Side,Hex,{headings}\nPikes,red,0101,{cells}").unit("Pikes")
    assert (unit.attack, unit.defence, unit.move) == (attack, defence, move)


@pytest.mark.parametrize(("attack", "support"), [("(3),", 3), ("-,3", 3), (",3", 3)])
def test_a_gun_may_have_no_attack_of_its_own(load, attack, support):
    sheet = f"id,side,hex,attack,support,defence,move,Rng\ngun,red,0101,{attack},1,2,4"
    gun = load(counters=sheet).unit("gun")
    assert (gun.attack, gun.support, gun.range) == ((0,), support, 4)


@pytest.mark.parametrize(
    ("headings", "cells", "column"),
    [
        ("strength", "4-3-2-6", "strength"),
        ("strength,move", "4-3-2,6", "strength"),
        ("strength,move", "2/4,6", "strength"),
        ("strength,move", "2006-04-03,6", "strength"),
        ("strength,move", "2¹,6", "strength"),
        ("attack,defence,move", ",1,6", "attack"),
        ("strength,qty", "1-1,many 2", "qty"),
    ],
)
def test_a_counter_that_is_in_doubt_is_refused(load, headings, cells, column):
    with pytest.raises(HexwarError, match=f'row 2, column "{column}"'):
        load(counters=f"id,side,hex,{headings}\na,red,0101,{cells}")


def test_a_dash_among_yeses_is_not_taken_for_a_yes(load):
    with pytest.raises(HexwarError, match='row 3, column "zoc"'):
        load(counters=f"id,side,hex,strength,zoc\na,red,0101,1-1,yes\n{FOE},1-1,-")


def test_copies_are_numbered(load):
    sheet = f"name,side,hex,strength,copies\nPikes,red,0101-0109,4-4,3\n{FOE},1-1,\nX,red,,1-1,0"
    assert [unit.id for unit in load(counters=sheet).units] == [
        *("Pikes-1", "Pikes-2", "Pikes-3", "Foe")
    ]
    with pytest.raises(HexwarError, match=r"row 3.*Pikes-2.*row 2"):
        load(counters=sheet.replace("Foe", "Pikes 2"))


@pytest.mark.parametrize(
    ("heading", "turn"), [("Arrives", "3+"), ("Entry Turn", "GT3"), ("Turn of entry", "Turn 3")]
)
def test_a_turn_is_read_as_printed(load, heading, turn):
    sheet = f"id,side,hex,strength,{heading}\na,red,0101,1-1,{turn}\n{FOE},1-1,At start"
    assert arrivals(load(counters=sheet)) == {"a": 3}


def test_the_line_that_a_refusal_prints_loads_the_sheet(load):
    sheet = "Order of battle\nLabel,Army,Hex,CF,Speed,VP,Morale\nPikes,red,0101,4,3,7,B"
    with pytest.raises(HexwarError) as caught:
        load(counters=sheet)
    line = str(caught.value).partition("[counters]: ")[2]
    unit = load(f"[counters]\n{line}", counters=sheet).unit("Pikes")
    assert (unit.side, unit.move, unit.points, unit.row["morale"]) == ("red", 3, 7, "B")


@pytest.mark.parametrize(("toml", "warned"), [("", True), ('counters.columns.points = ""', False)])
def test_a_likely_column_is_pointed_out_and_not_guessed(load, caplog, toml, warned):
    game = load(toml, counters="id,side,hex,strength,VP,Morale\na,red,0101,1-1,7,B")
    assert game.unit("a").points == 1 and "Morale" not in caplog.text
    assert ('points = "VP"' in caplog.text) == warned


@pytest.mark.parametrize(
    "headings",
    [
        "Name,Side,Front,,,Back,,Hex\n,,Att,Def,Move,Att,Def,",
        ",,Full,,,Reduced,,\nName,Side,Attack,Defense,Move,Attack,Defense,Hex",
    ],
)
def test_headings_may_take_two_rows(load, headings):
    unit = load(counters=f"{headings}\nPikes,red,6,5,4,3,2,0101").unit("Pikes")
    assert (unit.attack, unit.defence, unit.move) == ((3, 6), (2, 5), 4)


@pytest.mark.parametrize(
    "table",
    [
        "Die,1:1,2:1\n1-4,AR,\n5+,DR,DE",
        "Die Roll,1:1,2:1\n4 or less,AR,--\n5-6,DR,DE",
        "1d6,1:1,2:1\n\u22644,AR,No effect\n5 or more,DR,DE",
        ",,1:1,2:1\n,1-4,AR,-\n,5-6,DR,DE",
        "Die,Combat odds,\nroll,1:1,2:1\n1-4,AR,-\n5-6,DR,DE",
        "Roll,Odds,\n,1:1,2:1\n1-4,AR,-\n5-6,DR,DE",
        'roll,1-1,"2-1, 3-1",4-1\n1-4,AR,-,DE\n5-6,DR,DE,DE',
        "roll,1:1,2:1\n1-4,AR,-\n5-6,DR,DE\n\nKey\nDE,Destroyed\nAR = retreat, one, or, two",
    ],
)
def test_a_table_is_read_as_printed(tmp_path, table):
    (write(tmp_path, table=table) / "game.toml").write_text(HEAD)
    game = hexwar.load(tmp_path)
    assert game.odds(1, 1)[1] == pytest.approx({"AR": 2 / 3, "DR": 1 / 3})
    assert game.odds(3, 1)[1] == pytest.approx({"-": 2 / 3, "DE": 1 / 3})


@pytest.mark.parametrize(
    ("dice", "rows", "chance"),
    [
        ("1d10", "0,AE\n1-9,DE", 0.1),
        ("1d10-1", "-1-1,AE\n2-12,DE", 0.2),
        ("1d10", "0-1,AE\n2-10,DE", 0.1),
    ],
)
def test_a_d10_may_be_numbered_from_0(tmp_path, dice, rows, chance):
    write(tmp_path, table=f"roll,1:1\n{rows}")
    (tmp_path / "game.toml").write_text(f'{HEAD}combat.dice = "{dice}"')
    assert hexwar.load(tmp_path).odds(1, 1)[1]["AE"] == pytest.approx(chance)


@pytest.mark.parametrize(
    ("table", "combat", "message"),
    [
        ("roll,1:1\n1-9,AE\n0,DE", "", "row 3.*1d10-1"),
        ("roll,1:1\n0-8,AE\n9+,DE", "", "1d10-1"),
        ("2d6,1:1\n1-12,AE", "", "2d6"),
        ("roll,1:1,2:1\n1-5,-,DE\n6-10,AE", "", 'row 3, column "2:1"'),
        ("roll,1:1\n2+,AE", "", "no row for a roll of 1"),
        ("roll,1:1,2:1-3:1\n1-10,AE,DE", 'rounding = "up"', "rounding"),
        ("Odds,1,2\n1:1,AE,DE", "", 'roll = "'),
    ],
)
def test_a_table_that_is_in_doubt_is_refused(load, table, combat, message):
    with pytest.raises(HexwarError, match=rf"combat\.csv.*{message}"):
        load(table=table, combat=combat)


@pytest.mark.parametrize(("odds", "left"), [("1:1,2:1", -1), ("2:1,1:1", 1)])
def test_a_terrain_chart_is_read_as_printed(load, odds, left):
    sheet = """Terrain Type,MP Cost,MP armour,Attack,Defense,Column Shift,DRM
        Clear,1,-,NE,No effect,-,N/A
        Woods*,2¹,NA,,x2 (a),L1,-1†
        Plain,1,,,,2 right,
        Lake,NA,,NA,NA,NA,

        * Only in summer.
        NA = not allowed"""
    read = chart(load(terrain=sheet, table=f"roll,{odds}\n1-10,DE,DE"))
    woods = read["woods"]
    assert list(read) == ["clear", "woods", "plain", "lake"]
    assert (woods.move, woods.move_for, woods.defence, woods.modifier) == (
        2,
        {"armour": None},
        2,
        -1,
    )
    assert (woods.shift, read["plain"].shift) == (left, -2 * left)
    assert (read["lake"].move, read["clear"].move_for, read["clear"].attack) == (None, {}, 1)


@pytest.mark.parametrize("title", ["Movement chart", ",Movement chart"])
def test_a_title_is_not_a_first_row_of_headings(load, title):
    clear = chart(load(terrain=f"{title}\nterrain,move,colour,pattern\nclear,2,green,dots"))[
        "clear"
    ]
    assert (clear.move, clear.move_for) == (2, {})


def test_a_number_for_a_side_needs_its_meaning(load):
    with pytest.raises(HexwarError, match=r'row 2, column "side".*sides = \{ 0 ='):
        load(counters="id,side,hex,strength\na,0,0101,1-1")


def test_a_chart_may_have_its_own_headings(load):
    sheet = "Ground,Foot,Tracks\nclear,1,2"
    toml = 'map.chart_columns = { terrain = "Ground", move = "Foot", move_armour = "Tracks" }'
    clear = chart(load(toml, terrain=sheet))["clear"]
    assert (clear.move, clear.move_for) == (1, {"armour": 2})


@pytest.mark.parametrize("row", ["0{}01,clear", "{},1,clear"])
def test_a_list_of_hexes_with_no_headings_is_not_a_matrix(load, row):
    with pytest.raises(HexwarError, match=r'map\.csv, row 1.*"hex"'):
        load(map="\n".join(map(row.format, range(1, 5))))


def test_a_merged_cell_counts_wherever_it_reaches(tmp_path):
    write(tmp_path)
    rows = [
        ["Order of battle"],
        ["Name", "Side", "Strength", None, "Hex", "Turn"],
        [None, None, "Front", "Back"],
        ["Old_x000D_\nGuard", "red", "4-4", "1-4", "0101", 3],
        ["Guns", None, "2-3", None, "0102"],
        ["Both enter by the road."],
    ]
    areas = "A1:H1 A2:A3 B2:B3 C2:D2 E2:E3 F2:F3 B4:B5 F4:F5 A6:H6"
    workbook(tmp_path / "counters.xlsx", rows, *areas.split())
    ground = [["The valley"], ["clear", "woods", "clear"], ["clear", None, "lake"]]
    workbook(tmp_path / "map.xlsx", ground, "A1:C1", "B2:B3")
    game = hexwar.load(tmp_path)
    assert arrivals(game) == {"Old-Guard": 3, "Guns": 3}
    assert (game.unit("Old-Guard").attack, game.unit("Guns").side) == ((1, 4), "red")
    assert (len(game.board.all), game.board["0202"].terrain) == (6, "woods")


def test_a_strict_workbook_is_named_as_such(tmp_path):
    (write(tmp_path) / "counters.csv").unlink()
    with ZipFile(tmp_path / "counters.xlsx", "w") as archive:
        kind = "http://purl.oclc.org/ooxml/officeDocument/relationships/officeDocument"
        archive.writestr(
            "_rels/.rels", f'<Relationships><Relationship Type="{kind}"/></Relationships>'
        )
    with pytest.raises(HexwarError, match="Strict Open XML"):
        hexwar.load(tmp_path)


def test_info_shows_how_each_sheet_was_read(cli):
    sheet = "Armies\nUnit,Side,CF,Hex,Morale\na,red,1-1,0101,B\nMorale is not used yet."
    write(Path("game"), counters=sheet, ideas="a,b")
    facts = cli("info", "game", "--json").json
    assert facts["unused_files"] == [str(Path("game/ideas.csv").resolve())]
    assert {each["file"]: each for each in facts["sheets"]}["counters.csv"] == {
        "file": "counters.csv",
        "heading_row": 2,
        "rows": 1,
        "columns": {"Unit": "name", "Side": "side", "CF": "strength", "Hex": "where"},
        "unused_columns": ["Morale"],
        "unused_parts": ["row 4"],
    }
    assert all(
        word in cli("info", "game").out for word in ("CF as strength", "Morale", "ideas.csv")
    )


SHEETS = {
    "counters": COUNTERS,
    "terrain": TERRAIN,
    "table": TABLE,
    "map": "row,1,2,3,4,5,6,7,8,9\n" + "".join(f"{n}{',clear' * 8},fort\n" for n in range(1, 7)),
    "hexsides": "hex,neighbour,feature\n0504,s,river\n",
    "routes": "kind,hexes\nroad,0504 0505\n",
    "places": "hex,name\n0303,203\n",
    "regions": "region,where\nwest,0101-0103\n",
    "setup": "id,where,turn\nr1,west,2\nb1,0901,\n",
}
SAVED = {
    "semicolons": lambda text: text.replace(",", ";"),
    "tabs": lambda text: text.replace(",", "\t"),
    "bars": lambda text: text.replace(",", "|"),
    "capitals": str.upper,
    "windows": lambda text: text.replace("\n", "\r\n"),
    "old mac": lambda text: text.replace("\n", "\r"),
    "empty rows": lambda text: "\n" + text.replace("\n", "\n\n,,\n"),
    "title": lambda text: f"The Sandbox War,,\nsecond draft\n\n{text}",
}


def understood(folder, save):
    write(folder, '[[scenario]]\nname = "standard"\nsetup = "setup.csv"', **SHEETS)
    for name, text in SHEETS.items():
        (folder / f"{name.replace('table', 'combat')}.csv").write_bytes(save(text).encode())
    game = hexwar.load(folder)
    board = game.board
    return (
        [(u.id.lower(), u.side, u.type, u.attack, u.defence, u.move, u.range) for u in game.units],
        {id.lower(): turn for id, turn in arrivals(game).items()},
        chart(game),
        [game.odds(attack, 2) for attack in range(1, 9)],
        [(hex.label, hex.terrain, hex.name, hex in board.regions["west"]) for hex in board.all],
        [board.hexside(board["0504"], board["0505"]), *board.links(board["0504"], board["0505"])],
    )


@pytest.mark.parametrize("how", SAVED)
def test_each_sheet_reads_the_same_however_it_is_saved(tmp_path, how):
    assert understood(tmp_path / "saved", SAVED[how]) == understood(tmp_path / "plain", str)

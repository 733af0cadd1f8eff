"""Designers' own files: workbooks, their headings, terrain in any form, spreadsheet damage."""

import csv
import shutil
from datetime import datetime, time
from pathlib import Path
from zipfile import ZipFile

import pytest
from openpyxl import Workbook

import hexwar_core as hexwar
from hexwar_core import HexwarError
from hexwar_core.api import D6, DataFolder, Layout, read_board, read_table
from hexwar_core.data.cells import csv_text
from toys import SKIRMISH

DATA = Path(SKIRMISH, "data")


def workbook(path, **sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)


def typed_in(name):
    """A sheet's cells as a spreadsheet holds them once they are typed in."""
    rows = csv.reader((DATA / name).read_text().splitlines())
    return [[int(cell) if cell.isdecimal() else cell for cell in row] for row in rows]


@pytest.fixture
def folder(tmp_path):
    def make(**files):
        for name, text in files.items():
            (tmp_path / f"{name}.csv").write_text(text)
        return DataFolder(tmp_path)

    return make


def test_workbooks_stand_in_for_the_exported_files_beside_them(skirmish, tmp_path):
    skirmish._data.export(tmp_path)
    workbook(tmp_path / "counters.xlsx", Notes=[["Read me"]], Units=typed_in("counters.csv"))
    table = typed_in("combat.csv")
    table[0] = ["roll", time(1, 2), time(1, 1), time(2, 1), time(3, 1)]
    workbook(tmp_path / "combat.xlsx", Sheet1=[["Results"], [], *table])
    game = hexwar.load(SKIRMISH, data=tmp_path)
    assert game._data.paths["counters.csv"].name == "counters.xlsx"
    assert game.fingerprint == skirmish.fingerprint


def test_one_changed_counter_changes_the_fingerprint(skirmish, tmp_path):
    rows = typed_in("counters.csv")
    rows[1][3] = 5
    workbook(tmp_path / "Counters.XLSX", Units=rows)
    game = hexwar.load(SKIRMISH, data=tmp_path)
    assert (game.unit("Guard").power, game.unit("Guard").start.label) == (5, "0202")
    assert game.fingerprint != skirmish.fingerprint


def test_two_edited_files_for_one_sheet_are_refused(tmp_path):
    workbook(tmp_path / "counters.xlsx", Units=typed_in("counters.csv"))
    (tmp_path / "counters.csv").write_text((DATA / "counters.csv").read_text().replace("4", "5"))
    with pytest.raises(HexwarError, match=r"both stand for counters\.csv"):
        hexwar.load(SKIRMISH, data=tmp_path)


def test_a_worksheet_is_named_after_its_workbook(tmp_path):
    workbook(tmp_path / "game.xlsx", Red=[["id", "n"], ["a", 0.1]], Blue=[["id", "n"], ["b", True]])
    data = DataFolder(tmp_path)
    assert [row.cells for row in data.sheet("game.xlsx#blue", "id")] == [["b", "TRUE"]]
    assert [row.cells for row in data.sheet("game.xlsx", "id")] == [["a", "0.1"]]
    with pytest.raises(HexwarError, match='Did you mean "Blue"'):
        data.sheet("game.xlsx#Bleu", "id")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ([["id", "n"], ["a", "=1+1"]], "cell B2: its formula has never been worked out"),
        ([["id", "n"], ["a", datetime(2026, 2, 1)]], "turned it into a date"),
        (b"PK\x03\x04 cut off", "is damaged"),
        (b"\xd0\xcf\x11\xe0", r"Save it as \.xlsx"),
    ],
)
def test_a_workbook_that_cannot_be_read_names_the_cause(tmp_path, content, message):
    path = tmp_path / "units.xlsx"
    path.write_bytes(content) if isinstance(content, bytes) else workbook(path, Units=content)
    with pytest.raises(HexwarError, match=rf"units\.xlsx.*{message}"):
        DataFolder(tmp_path).sheet("units.xlsx", "id").rows[0].number("n")


def test_a_designers_own_headings_are_read_and_blamed(tmp_path):
    (tmp_path / "ob.tsv").write_text("Unit\tname\tCF\nGuard\tmiscellany\t1O\n")
    data, columns = DataFolder(tmp_path), {"name": "unit", "attack": "CF"}
    [row] = data.sheet("ob.tsv", "name", "attack", columns=columns)
    assert row["name"] == "Guard"
    with pytest.raises(HexwarError, match='row 2, column "CF"'):
        row.number("attack")
    with pytest.raises(HexwarError, match='no column "MA"'):
        data.sheet("ob.tsv", "name", columns=columns | {"move": "MA"})


@pytest.mark.parametrize(
    ("headings", "columns", "expected"),
    [
        ("p1:2,p1:1,p1.5:1,P2:1", "odds", ("1:2", "1:1", "1.5:1", "2:1")),
        ("2-Jan,1-Jan,1-Feb,1-Mar", "odds", ("1:2", "1:1", "2:1", "3:1")),
        ("01-Feb,01-Jan,02-Jan,03-Jan", "odds", ("1:2", "1:1", "2:1", "3:1")),
        ("2026-01-02,2026-01-01,2026-03-02,2026-02-01", "odds", ("1:2", "1:1", "3:2", "2:1")),
        ("1,02/03/26,04/05/26,6+", "totals", ("1", "2-3", "4-5", "6+")),
        ("1,02. Mrz,04. Mai,6+", "totals", ("1", "2-3", "4-5", "6+")),
    ],
)
def test_a_printed_table_is_read_under_its_own_headings(folder, headings, columns, expected):
    data = folder(crt=f"DICE,{headings}\n1 or less,a,b,c,d\n3-Feb,e,f,g,h\n4-5,i,j,k,l\n6+,m,n,o,p")
    table = read_table(data, "crt.csv", D6, columns, str, roll="dice", prefix="p")
    assert table.headings == expected
    assert "".join(table.cell(1, roll) for roll in range(8)) == "bbffjjnn"


def test_a_table_may_print_its_best_column_first(folder):
    table = read_table(folder(crt="3:1,2:1,1:1,roll\na,b,c,1-6"), "crt.csv", D6, "odds", str)
    assert (table.headings, table.cell(0, 1)) == (("1:1", "2:1", "3:1"), "c")


@pytest.mark.parametrize(("total", "ids"), [(5, ["a", "b"]), (9, ["a", "b", "Total"])])
def test_a_last_row_is_a_total_only_if_it_adds_up(folder, total, ids):
    sheet = folder(units=f"id,attack\na,2\nb,3\nTotal,{total}").sheet("units.csv", "id")
    assert [row["id"] for row in sheet] == ids


def test_a_date_that_reads_both_ways_is_refused(folder):
    with pytest.raises(HexwarError, match="format the cells as text"):
        read_table(folder(crt="roll,1-Feb,3:1\n1-6,a,b"), "crt.csv", D6, "odds", str)


OWN = "id,hex,hits,cost,bonus\n1-8,57.10,2-3,1/2,+1\nb,01.05,1-2,1,50%\nc,0101,2-1,2,true\n"


def laid_over(tmp_path, saved, own=OWN):
    for name, text in {"own": own, "theirs": saved}.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "units.csv").write_text(text)
    sheet = DataFolder(tmp_path / "own", tmp_path / "theirs").sheet("units.csv", "id")
    return csv_text([sheet.headings, *(row.cells for row in sheet)])


@pytest.mark.parametrize(
    "rows",
    [
        "8-Jan,57.1,3-Feb,2-Jan,1\nb,1.05,2-Jan,1,50.00%\nc,101,1-Feb,2,TRUE",
        "01-Aug,57.1,02-Mar,01-Feb,1\nb,1.05,01-Feb,1,0.5\nc,101,02-Jan,2,TRUE",
        "01/08/26,57.1,02/03/26,01/02/26,1\nb,1.05,01/02/26,1,50%\nc,101,02/01/26,2,TRUE",
        '01. Aug,"57,1",02. Mrz,01. Feb,1\nb,"1,05",01. Feb,1,50%\nc,101,02. Jan,2,TRUE',
    ],
)
def test_what_a_spreadsheet_did_to_an_exported_file_is_undone(tmp_path, rows):
    assert laid_over(tmp_path, f"id,hex,hits,cost,bonus\n{rows}") == OWN


def test_signs_and_brackets_are_put_back(tmp_path):
    own = "id,24+\na,(3)\nb,2-\n"
    assert laid_over(tmp_path, "id,24\na,-3\nb,-2", own) == own


def test_a_day_that_was_given_a_year_is_put_back(tmp_path):
    own = "id,day\n1,16 September\n2,17 September\n3,18 September\n"
    assert laid_over(tmp_path, "id,day\n1,09/16/26\n2,17.09.2026\n3,18-Sep", own) == own


def test_a_newly_typed_date_is_read_in_the_order_that_the_others_show(tmp_path):
    saved = OWN.replace("2-3", "02-Mar").replace("b,01.05,1-2", "b,57.1,04-May")
    assert laid_over(tmp_path, saved) == OWN.replace("b,01.05,1-2", "b,57.10,4-5")


@pytest.mark.parametrize(
    "saved", [OWN.replace("2-3", "04-May"), OWN.replace("2-3", "3-Feb").replace("1-2", "1-Feb")]
)
def test_a_date_whose_order_is_in_doubt_is_refused(tmp_path, saved):
    with pytest.raises(HexwarError, match=r'column "hits".*two meanings.*format the cells as text'):
        laid_over(tmp_path, saved)


def test_a_text_that_only_looks_like_a_date_stays(tmp_path):
    own = "id,hits\n1-Mar,2-3\n2-Mar,1-2\n4-5,2-1\n"
    assert laid_over(tmp_path, own.replace("1-Mar", "01-Mar"), own) == own


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("row,1,2,3\n1,clear,woods,\n2,lake,clear,clear", {}),
        ("Terrain\n\n,,01,02,03\n,02,lake,clear,clear\n,01,Clear,WOODS,", {}),
        (";A;B;C\n1;clear;woods;\n2;lake;clear;clear", {}),
        ("clear,woods\nlake,clear,clear", {}),
        ("Valley map,,\n\nclear,woods,\nlake,clear,clear\n,,", {}),
        ("0,1,\n2,0,0", {"legend": {"0": "clear", "1": "woods", "2": "lake"}}),
        ("hex,terrain\n101,clear\n0201,woods\n102,lake\n202,clear\n302,clear", {}),
        (
            "x,y,type\n1,1,clear\n2,1,woods\n1,2,lake\n2,2,clear\n3,2,clear",
            {"columns": {"column": "x", "row": "y", "terrain": "type"}},
        ),
    ],
)
def test_terrain_reads_the_same_in_every_form(folder, text, options):
    board = read_board(folder(ground=text), layout=Layout(), terrain="ground.csv", **options)
    expected = {"0101": "clear", "0201": "woods", "0102": "lake", "0202": "clear", "0302": "clear"}
    assert {hex.label: hex.terrain for hex in board.all} == expected


@pytest.mark.parametrize(
    ("label", "written", "cell"),
    [
        ("{column:02}.{row:02}", "57.1", (57, 10)),
        ("{column:02}.{row:02}", "1.05", (1, 5)),
        ("{row:A}{column}", "bb12", (12, 28)),
        ("{column:AB}{row}", "AB3", (28, 3)),
    ],
)
def test_a_list_of_hexes_follows_the_label_format(folder, label, written, cell):
    [hex] = read_board(folder(map=f"hex,terrain\n{written},clear"), layout=Layout(label=label)).all
    assert (hex.column, hex.row) == cell


def test_a_bare_matrix_counts_from_its_origin(folder):
    board = read_board(folder(map="a,b\nc,d"), layout=Layout(), origin=(0, 10))
    assert {h.label: h.terrain for h in board.all} == dict(
        zip(["0010", "0110", "0011", "0111"], "abcd", strict=True)
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("hex,terrain\n0101,clear\n101,woods", "row 3.*0101 is already in row 2"),
        ("hex,terrain\nA1,clear", "row 2.*not a label like 0312"),
        ("hex,kind\n0101,clear", 'no column "terrain"'),
        ("clear,clear\nclear,wods", 'row 2, column "2".*Did you mean "woods"'),
        ("", "holds no terrain"),
    ],
)
def test_a_faulty_terrain_sheet_is_refused(folder, text, message):
    with pytest.raises(HexwarError, match=rf"map\.csv.*{message}"):
        read_board(folder(map=text), {"hex": ["clear", "woods"]}, layout=Layout())


def test_a_workbook_of_another_program_is_not_silently_ignored(tmp_path):
    shutil.copy(DATA / "counters.csv", tmp_path)
    with ZipFile(tmp_path / "counters.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
    with pytest.raises(HexwarError, match=r"counters\.ods.*OpenDocument"):
        hexwar.load(SKIRMISH, data=tmp_path)

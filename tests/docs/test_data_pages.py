"""The examples in the pages on data, maps and debugging do what they say."""

import re
from pathlib import Path

import pytest
from openpyxl import Workbook

import hexwar_core as hexwar
from hexwar_core.api import D6, DataFolder, read_board, read_table

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page, language):
    text = (DOCS / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("form", range(3))
def test_the_three_terrain_sheets_are_one_map(tmp_path, form):
    (tmp_path / "map.toml").write_text(blocks("data.md", "toml")[1])
    (tmp_path / "map.csv").write_text(blocks("data.md", "csv")[form])
    board = read_board(DataFolder(tmp_path))
    assert (len(board.all), board["0201"].terrain, board["0102"].terrain) == (5, "woods", "lake")


def test_the_encoding_key_is_read(tmp_path):
    (tmp_path / "sources.toml").write_text(blocks("data.md", "toml")[0])
    (tmp_path / "places.csv").write_text("hex,name\n0101,Łódź", encoding="cp1250")
    assert DataFolder(tmp_path).sheet("places.csv", "name").rows[0]["name"] == "Łódź"


def test_the_table_and_the_workbook_are_read(tmp_path):
    (tmp_path / "crt.csv").write_text(blocks("data.md", "text")[2])
    names = {"data": DataFolder(tmp_path)}
    assert read_table(names["data"], "crt.csv", D6, "odds", str).cell(2, 3) == "EX"
    book = Workbook()
    book.active.append(["Unit", "CF"])
    book.active.append(["Guard", 4])
    book.save(tmp_path / "units.xlsx")
    exec(blocks("data.md", "python")[0], names)
    assert names["strengths"] == {"Guard": 4}


def test_the_explanation_is_the_one_shown(capsys):
    exec(blocks("debugging.md", "python")[3], names := {})
    assert capsys.readouterr().out == blocks("debugging.md", "text")[0]
    exec(blocks("debugging.md", "python")[4], names)


def test_the_positions_are_staged():
    exec("".join(blocks("debugging.md", "python")[:2]), {})


def test_the_example_tests_pass():
    exec(blocks("debugging.md", "python")[2], names := {})
    names["test_the_roll_is_read_in_the_odds_column"](hexwar.load("crusader_scs").position)
    locking = names["test_a_locking_zone_holds_a_unit"]
    locking(hexwar.load("crusader_scs", **locking.pytestmark[0].kwargs).position)
    with pytest.raises(AssertionError):
        locking(hexwar.load("crusader_scs").position)

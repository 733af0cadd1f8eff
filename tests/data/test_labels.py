"""Hex labels and zones."""

import pytest

import hexwar_core as hexwar
from gamefile.kit import write
from hexwar_core.api import DataFolder, Layout, read_board
from hexwar_core.data.maps import parse_zone


@pytest.mark.parametrize(
    ("label", "written", "cell"),
    [("{column:05}{row:05}", "0000300012", (3, 12)), ("{row:A}{column}", "BBBB7", (7, 80))],
)
def test_long_labels_are_read(tmp_path, label, written, cell):
    (tmp_path / "map.csv").write_text(f"hex,terrain\n{written},clear")
    [hex] = read_board(DataFolder(tmp_path), layout=Layout(label=label)).all
    assert (hex.column, hex.row) == cell


def test_a_column_0_has_no_letters_and_distances_add_up(tmp_path):
    with pytest.raises(hexwar.HexwarError, match="0 has no letters"):
        Layout(label="{column:AB}{row}").name(0, 1)
    board = hexwar.load(write(tmp_path)).board
    assert len(parse_zone(board, "within 1 of within 1 of 0505")) == 19
    assert len(parse_zone(board, "within 1 of " * 2000 + "0505")) == 81

"""The cup of chits and the board of several maps, which this game takes from the core."""

from fractions import Fraction

import pytest

from hexwar_core.api import (
    Board,
    ChitCup,
    DataFolder,
    HexwarError,
    Layout,
    read_board,
)
from hexwar_core.data.maps import board_from_dict, board_to_dict
from hexwar_core.engine.odds import outcomes
from hexwar_core.render.terrain import PITCH, Page


def test_a_chit_goes_back_into_the_cup(skirmish):
    cup = ChitCup([0, 10, 10])

    async def twice(game):
        return await cup.draw(game, "fire") + await cup.draw(game, "fire")

    table = skirmish.start(seed=1).game
    assert outcomes(table, twice) == {0: Fraction(1, 9), 10: Fraction(4, 9), 20: Fraction(4, 9)}
    assert cup.mean(float) == 20 / 3


@pytest.mark.parametrize(("chits", "problem"), [([], "at least one"), ([1, "1"], "both read")])
def test_a_bad_cup_is_refused(chits, problem):
    with pytest.raises(HexwarError, match=problem):
        ChitCup(chits)


def two_maps(folder, maps="West,0101-0202\nEast,2001-2102\n"):
    (folder / "map.csv").write_text("row,1,2,20,21\n1,open,open,open,open\n2,open,open,open,open\n")
    (folder / "maps.csv").write_text(f"map,where\n{maps}")
    return read_board(DataFolder(folder), layout=Layout())


def test_several_maps_are_read_recorded_and_drawn_side_by_side(tmp_path):
    board = board_from_dict(board_to_dict(two_maps(tmp_path)))
    assert board.map_of(board["2102"]) == board.maps["East"]
    assert board.within(board["0101"], 50) == board.maps["West"]
    page = Page(board)
    assert page.centres[board["2001"]][0] - page.centres[board["0201"]][0] == pytest.approx(
        2 * PITCH
    )


def test_a_plain_board_is_one_map():
    board = Board(Layout(), {(1, 1): "open", (1, 2): "open"})
    assert board.map_of(board["0101"]) == board.all


@pytest.mark.parametrize(
    ("maps", "problem"),
    [
        ("West,0101-0202\n", "is on none of the maps"),
        ("West,0101-0102\n", "row 2.*touches the map"),
        ("West,0101-0202\nAll,0101-2102\n", "row 3.*already on the map"),
    ],
)
def test_maps_must_divide_the_board(tmp_path, maps, problem):
    with pytest.raises(HexwarError, match=problem):
        two_maps(tmp_path, maps)

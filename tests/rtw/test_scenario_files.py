"""A scenario from a file."""

import pytest

import hexwar_core
from rtw.inspection import status
from rtw.politics import CUPS

from .helpers import look

RAID = """game = "rtw"
based_on = "{base}"
first_turn = 5
last_turn = 6

[setup]
8-Corps = "Giurgevo"
Nizam-1 = "Shumla"

[[victory.objective]]
where = "Shumla"
points = 3
held_by = "turkey"
"""


@pytest.fixture(params=["small", "campaign"])
def raid(request, tmp_path):
    file = tmp_path / "raid.toml"
    file.write_text(RAID.format(base=request.param), encoding="utf-8")
    return hexwar_core.load("rtw", [str(file)]).start("raid", 1)


def test_it_has_the_whole_map_and_only_its_own_units(raid):
    assert look(raid, "8-Corps Nizam-1") == "2512 5, 2915 4"
    assert len(raid.game.counters - raid.game.in_box("out")) == 2
    assert "rumania" not in CUPS["russia"].pile(raid.game)


@pytest.mark.rule("base.fog")
def test_its_units_start_face_down(raid):
    assert [unit["id"] for unit in raid.view("russia").to_dict()["units"]] == ["8-Corps"]


def test_its_score_is_shown_without_the_levels_of_its_base(raid):
    assert status(raid.game)["Score"] == "-3"

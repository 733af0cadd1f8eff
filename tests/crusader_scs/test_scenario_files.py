"""A scenario file takes its base's order of play, and none of its units or points."""

import pytest

import hexwar_core as hexwar
from hexwar_core.api import held_by
from staging import markers, offered, play, where

from .helpers import facts, pass_until

RAID = """game = "crusader_scs"
based_on = "{}"
first_turn = 3
last_turn = 9

[setup]
7-Hus = "50.12"
15-Inf = "10.30"

[[victory.objective]]
where = "48.12"
"""


@pytest.fixture
def start(tmp_path):
    def start(base):
        path = tmp_path / "raid.toml"
        path.write_text(RAID.format(base), encoding="utf-8")
        return hexwar.load("crusader_scs", [str(path)]).start("raid", seed=1)

    return start


def test_the_bases_dead_list_and_supply_markers_stay_out(start):
    """Scenario 2 has 7 Hus dead and 15 Inf out of supply, and the Axis opens it."""
    state = start("nov23")
    assert (state.to_act, markers(state, "15-Inf")) == ("axis", [])
    assert where(pass_until(state, None), "7-Hus") == "50.12"
    assert not facts(state, "listed_dead")


def test_there_is_no_emergency_group_to_call(start):
    assert start("campaign").decision == "mover"


@pytest.mark.parametrize("base", ["small", "campaign"])
def test_only_the_files_hexes_are_captured_on_the_way(start, base):
    state = play(start(base), "select 7-Hus")
    assert offered(state, "via") == {"48.12"}
    game = play(state, "via 48.12", "move 50.13").game
    assert game.board["48.12"] in held_by(game, "allied")
    assert game.board["50.13"] not in held_by(game, "allied")

"""A scenario file is played for its own hexes, with none of the battle's banners."""

import pytest

import hexwar_core as hexwar
from crusader_blocks.hands import DECK
from crusader_blocks.hints import BlockPlayer
from crusader_blocks.inspection import invariants
from crusader_blocks.pieces import DICE
from hexwar_core.api import stock
from staging import play, where

from .helpers import banners, cited

RAID = """
game = "crusader_blocks"
last_turn = 2

[setup]
MI-1 = "E6"
LC-1 = "A1"

[[victory.objective]]
where = "K6"
points = 3
held_by = "crusader"
"""


@pytest.fixture
def raid(tmp_path):
    (tmp_path / "raid.toml").write_text(RAID)
    game = hexwar.load("crusader_blocks", [str(tmp_path / "raid.toml")])
    return lambda units, **more: game.position(units, scenario="raid", **more)


def test_the_sheets_objectives_are_not_scored(raid):
    state = raid({"LC-1": "A1", "LC-2": "A3", "MBC-1": "A5"}, phase="Opening", side="seljuk")
    assert banners(state) == (0, 0)
    assert "shaizar.breaching" not in cited(state)


def test_a_kill_is_no_banner(raid):
    def weaken(table):
        table.put(table.unit("MBC-1"), table.board["F6"], 1)

    dice = [DICE.outcome(["sword"] * 3)]
    state = raid({"MI-1": "E6 ordered"}, phase="Combat", side="crusader", dice=dice, prepare=weaken)
    play(state, "select MI-1; stand; strike")
    assert (where(state, "MBC-1"), banners(state)) == ("destroyed", (0, 0))
    assert not list(invariants(state.game))


def test_a_unit_that_comes_back_takes_the_hex(raid):
    def box(table):
        table.put(table.unit("LC-1"), "off-map")
        DECK.give(table, "seljuk", "Scout Centre")

    state = raid({"MI-1": "E6"}, phase="Command", side="seljuk", prepare=box)
    play(state, "play Scout Centre; order LC-1; place K6")
    assert [stock.score(state.game, side) for side in state.game.sides] == [0, 3]


def test_the_default_player_goes_for_the_files_objective(raid):
    def deal(table):
        DECK.give(table, "seljuk", "Order Light Troops")

    state = raid({"MI-1": "E6", "LC-1": "H6"}, phase="Command", side="seljuk", prepare=deal)
    player = BlockPlayer()
    while state.phase in ("Command", "Movement"):
        state.apply(player.choose(state.view("seljuk"), state.legal_actions()))
    assert where(state, "LC-1") == "K6"

"""The scenario `small`."""

import json
from pathlib import Path

import pytest

import hexwar_core as hexwar
from hexwar_core.api import Edit, give


def test_it_has_twelve_units_and_nobody_else_comes(game):
    state, kinds, seen = game.start("small", seed=1), set(), set()
    while state.result is None:
        kinds.add(state.decision)
        seen.update(state.game.units())
        state.apply(state.legal_actions()[0])
    assert (len(seen), state.turn) == (12, 4)
    assert not kinds & {"emergency", "arrival"}


def test_only_its_three_hexes_score(game):
    def prepare(table):
        give(table, "allied", [table.board["50.13"], table.board["51.14"], table.board["57.12"]])
        give(table, "axis", [table.board["Tobruk"]])

    state = game.position(units={}, phase="Victory", scenario="small", turn=4, prepare=prepare)
    assert (state.result.level, state.result.scores) == (
        "Allied minor victory",
        {"allied": 4, "axis": 2},
    )


def test_a_fault_in_its_files_is_refused():
    edit = Edit(file="setup_small.csv", row="52.16", set={"units": "156-Arty"})
    with pytest.raises(hexwar.HexwarError, match=r'setup_small.csv.*Did you mean "155-Arty"'):
        hexwar.load("crusader_scs", [hexwar.Variant("bad", edits=[edit])])


def test_counters_that_it_does_not_fit_load_without_it():
    edit = Edit(file="counters.csv", row="2-RHA", set={"id": "2nd-RHA"})
    game = hexwar.load("crusader_scs", [hexwar.Variant("renamed", edits=[edit])])
    assert game.scenarios == ("campaign", "nov23", "nov25", "nov29")


@pytest.mark.parametrize(("scenario", "count"), [("small", 3), ("nov29", 9)])
def test_maps_and_records_ring_only_the_hexes_that_score(cli, scenario, count):
    cli("play", "crusader_scs", "--scenario", scenario, "--bot", "human", "--record", "r.jsonl")
    header = json.loads(Path("r.jsonl").read_text().partition("\n")[0])
    assert len(header["display"]["regions"]["objectives"]) == count
    cli("map", "--record", "r.jsonl", "--out", "map.svg")
    board = Path("map.svg").read_text(encoding="utf-8")
    in_the_key = board.count(">objective")
    assert board.count('stroke="#f0c22e"') - in_the_key == count

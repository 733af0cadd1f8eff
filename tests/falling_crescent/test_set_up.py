"""Setting up, and what each scenario starts with."""

import pytest

from hexwar_core.api import stock
from staging import markers, offered, play, refusal, where

from .helpers import (
    crescent,
    front,
    hex_marks,
    stage,
    until,
)


def deploying(scenario, id):
    state = crescent().start(scenario, seed=1)
    while str(state.view(state.to_act).context.get("unit")) != id:
        state.apply(state.legal_actions()[0])
    return state


@pytest.mark.rule("4.5", "11.3")
def test_a_unit_that_sets_up_in_a_jordan_hex_declares_its_bank():
    state = deploying("campaign_alternate", "Kemal")
    assert offered(play(state, "place 1738"), "bank") == {"west", "east"}
    assert markers(play(state, "bank east"), "Kemal") == ["east_bank"]
    assert play(deploying("campaign_free", "19-Bde"), "place 1747").decision == "set-up"


@pytest.mark.rule("11.3")
def test_only_the_free_set_up_keeps_the_british_west_of_the_jordan():
    state = deploying("campaign_alternate", "19-Bde")
    assert {"1946", "2050", "1646"} <= offered(state, "place")
    assert refusal(state, "place 1945") == "11.3"
    assert refusal(deploying("campaign_free", "19-Bde"), "place 2050") == "11.3"


@pytest.mark.rule("12.3.3")
def test_the_turks_must_refill_an_emptied_trench():
    def gap(reserves):
        return stage(f"{front('0440')}, {reserves}", "Movement", scenario="lawrence_alone")

    state = gap("Depot-1 0436, Depot-2 0437, Depot-3 0527")
    assert list(map(str, state.legal_actions())) == ["select Depot-1", "select Depot-2"]
    assert list(map(str, play(state, "select Depot-1").legal_actions())) == ["move 0440"]
    state = until(gap("Depot-2 0431, Depot-3 0527"), "mover")
    assert state.game.board[where(state, "Depot-2")].distance(state.game.board["0440"]) < 5
    assert where(state, "Depot-3") == "0527"


@pytest.mark.rule("12.4.1")
def test_scenario_4_starts_with_the_south_in_british_hands():
    state = crescent().start("damascus", seed=1)
    names = {state.game.board[hex].name for hex in hex_marks(state, "held.british")}
    assert names == {"Ramle", "Azrak", "Jenin", "El Affule", "Haifa", "Amman"}
    assert state.view("british").to_dict()["status"]["Railhead"] == "0540"


@pytest.mark.rule("12.4.3")
def test_the_opening_cuts_may_go_anywhere_between_amman_deraa_and_kesweh():
    state = until(crescent().start("damascus", seed=1), "opening cut")
    board, line = state.game.board, state.game.charts.land.railway
    for start, end in (("Amman", "Deraa"), ("Deraa", "Kesweh")):
        between = line.reach(board[start], 50).path(board[end])[1:-1]
        assert offered(state, "heavy") == set(map(str, between))
        play(state, *(f"heavy {hex}" for hex in between[:3] if start == "Amman"))


def test_no_unit_starts_where_it_could_not_go():
    game = until(crescent().start("campaign", seed=1), "mover").game
    assert [u for u in game.units() if game.hex(u) not in stock.mobility(game, u).passable] == []


@pytest.mark.rule("11.3")
def test_any_two_units_man_a_trench_hex_in_the_free_set_up():
    """The Turks keep out of the trenches while they may, so the last counters must go there."""
    state = crescent().start("campaign_free", seed=1)
    front_line = state.game.board.regions["front_line"]
    trenches = {f"place {hex}" for hex in front_line}
    while state.to_act == "turkish":
        legal = state.legal_actions()
        state.apply(next((action for action in legal if action.text not in trenches), legal[0]))
    assert all(len(state.game.stack(hex)) == 2 for hex in front_line)
    assert {where(state, "TArt-1"), where(state, "HQ-II")} <= set(map(str, front_line))

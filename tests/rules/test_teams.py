"""Teams and face-down units, on the bundled game that has both."""

from random import Random

import pytest

import hexwar_core as hexwar
from hexwar_core.lab.metrics import measure


@pytest.fixture(scope="module")
def trio():
    return hexwar.load("falling_crescent", options={"players": 3})


def test_allies_are_not_enemies(trio):
    units = {"19-Bde": "3229", "Sherifian": "3229", "T7-1": "3226"}
    game = trio.position(units, phase="Infantry movement", turn=4).game
    assert trio.sides == ("british", "arab", "turkish")
    assert list(map(str, game.enemy_hexes("arab"))) == ["3226"]
    assert [game.opponent(side) for side in trio.sides] == ["turkish", "turkish", "british"]


def test_allies_win_together(trio):
    units = {"19-Bde": "Haifa", "21-Bde": "Amman"}
    state = trio.position(units, phase="Victory", scenario="samakh", turn=9)
    assert [measure(state)[f"win_rate.{side}"] for side in trio.sides] == [1, 1, 0]


def token_in(state, label):
    game = state.view("turkish").game
    return [unit.id for unit in game.stack(game.board[label])]


def test_a_token_follows_a_lone_unit_and_a_sample_may_swap_the_units(trio):
    units = {"Sherifian": "3340", "Dummy-1": "3444"}
    state = trio.position(units, phase="Infantry movement", turn=4)
    for action in ("end", "select Dummy-1", "move 3443"):
        state.apply(action)
    token = token_in(state, "3340")
    state.apply("select Sherifian")
    state.apply("move 3545")
    assert token_in(state, "3545") == token != token_in(state, "3443")
    assert "Sherifian" in str(state.view("british").to_dict())
    guesses = [state.view("turkish").sample(Random(seed)).game for seed in range(12)]
    assert {str(game.hex(game.unit("Dummy-1"))) for game in guesses} == {"3443", "3545"}

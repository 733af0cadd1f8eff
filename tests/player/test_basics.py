import pytest

import hexwar_core as hexwar
from hexwar_core.api import stock
from staging import where

ODDS = """roll,1:2,1:1,2:1,3:1
1-5,AE,AE,DR,DE
6-10,AE,AR,DE,DE
"""


def red_turn(state):
    bot = stock.ClassicBot()
    while state.result is None and state.game.side == "red":
        state.apply(bot.choose(state.view(state.to_act), state.legal_actions()))
    return state


def test_it_takes_an_objective(sandbox):
    game = sandbox('[[victory.objective]]\nwhere = "0303"')
    assert where(red_turn(game.position({"r1": "0505", "b1": "0909"})), "r1") == "0303"


def test_it_leaves_by_an_exit_that_scores(sandbox):
    game = sandbox('[[exit]]\nside = "red"\nwhere = "0101"')
    assert where(red_turn(game.position({"r1": "0103", "b1": "0909"})), "r1") == "exited"


def test_it_does_not_march_out_of_supply_to_starve(sandbox):
    game = sandbox('[supply]\nsources = { red = "0501" }\nrange = 2\nattrition = true')
    state = red_turn(game.position({"r1": "0501", "b1": "0509"}))
    assert where(state, "r1") in ("0501", "0502", "0503")


@pytest.mark.parametrize("mode", ["optional", "compulsory"])
def test_it_gathers_for_good_odds_and_shuns_bad_ones(sandbox, mode):
    game = sandbox(table=ODDS, options={"combat.mode": mode})
    state = red_turn(game.position({"r1": "0502", "r2": "0302", "tank": "0702", "b1": "0505"}))
    assert where(state, "b1") == "destroyed"
    state = red_turn(game.position({"r3": "0502", "b1": "0505"}))
    assert not any(event.kind == "fought" for event in state.events)


@pytest.mark.parametrize("side", ["red", "blue"])
def test_it_beats_random_play(sandbox, side):
    game = sandbox('[[victory.objective]]\nwhere = "0503 0505 0507"\npoints = 3', table=ODDS)
    bots = dict.fromkeys(game.sides, "random") | {side: "heuristic"}
    assert [hexwar.play(game, seed=n, bots=bots).winner for n in range(5)] == [side] * 5

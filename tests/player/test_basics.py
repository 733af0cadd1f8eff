import pytest

import hexwar_core as hexwar
from hexwar_core.api import MOVE, SELECT, Player, stock
from staging import play, where

ODDS = """roll,1:2,1:1,2:1,3:1
1-5,AE,AE,DR,DE
6-10,AE,AR,DE,DE
"""


def red_turn(state):
    bot = stock.ClassicBot()
    while state.result is None and state.game.side == "red":
        state.apply(bot.choose(state.view(state.to_act), state.legal_actions()))
    return state


def after_a_victory(game):
    units = {"r1": "0504", "tank": "0504", "b1": "0505", "b2": "0909"}
    state = game.position(units, phase="Combat", dice=[9])
    return play(state, "target 0505; join r1; join tank")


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


@pytest.mark.parametrize(
    ("ready", "answer"), [(Player.accept, "select r1"), (Player.decline, "done")]
)
def test_a_ready_answer_serves_for_a_decision(sandbox, ready, answer):
    state = after_a_victory(sandbox(table=ODDS))
    bot = type("Ready", (stock.ClassicBot,), {"on_advance": ready})()
    assert str(bot.choose(state.view("red"), state.legal_actions())) == answer


def test_the_first_of_some_arguments_is_the_first_that_is_legal(sandbox):
    state = after_a_victory(sandbox(table=ODDS))
    actions, (absent, r1, tank) = state.legal_actions(), map(state.game.unit, ("r2", "r1", "tank"))
    assert str(actions.first(SELECT, [absent, tank, r1])) == "select tank"
    assert str(actions.first(SELECT)) == "select r1"
    assert actions.first(SELECT, [absent]) is actions.first(MOVE) is None


@pytest.mark.parametrize(("barred", "answer"), [([], "move 0506"), (["0506"], "done")])
def test_an_advance_goes_on_into_a_prize_only_within_its_bounds(sandbox, barred, answer):
    class Bound(stock.ClassicBot):
        def bounds(self, game, unit):
            return game.board.all - game.board.set(game.board[hex] for hex in barred)

    game = sandbox('[[victory.objective]]\nwhere = "0506"', table=ODDS, combat="advance = 2")
    state = after_a_victory(game)
    state.apply("select tank")
    assert str(Bound().choose(state.view("red"), state.legal_actions())) == answer

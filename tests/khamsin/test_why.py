"""The costs that `hexwar why` gives for a move. Hard pan costs 1 and hammada 2."""

from random import Random

from khamsin.hammada import ROCKS
from khamsin.legs import points_left
from staging import play

from .helpers import stage

FAR = {"M13-1": "4001"}


def costs(state, actions):
    told = state.explain(actions)
    return told.legal, [(step.hex.label, step.cost) for step in told.path]


def test_a_leg_pays_for_its_turn_and_reversing_is_doubled():
    state = play(stage({"Matilda": "0630 facing-N", **FAR}), "select Matilda")
    assert costs(state, "move 0628") == (True, [("0629", 1), ("0628", 1)])
    assert costs(state, "move 0632") == (True, [("0631", 3), ("0632", 1)])
    assert costs(state, "reverse 0632") == (True, [("0631", 2), ("0632", 2)])
    assert "hard pan, +2 to turn (B2)" in state.explain("move 0632").reason
    assert "costs 7, and the unit has 6" in state.explain("move 0623").reason
    assert costs(state, "move 0827") == (False, [])


def test_hammada_is_billed_only_once_it_is_found():
    def find(game):
        game.mark(game.board["1521"], ROCKS.of("british"))

    units = {"Matilda": "1519 facing-S", **FAR}
    unaware, aware = stage(units), stage(units, prepare=find)
    assert costs(unaware, "select Matilda; move 1521")[1] == [("1520", 1), ("1521", 1)]
    assert costs(aware, "select Matilda; move 1521")[1] == [("1520", 1), ("1521", 2)]


def test_in_whole_games_every_legal_move_has_a_path_that_the_unit_can_pay_for(game):
    kinds = set()
    for seed in range(4):
        state, rng = game.start("small", seed), Random(seed)
        while state.result is None:
            action = rng.choice(state.legal_actions())
            if action.verb.name in ("move", "reverse"):
                unit, path = (
                    state.view(state.to_act).context["unit"],
                    state.explain(str(action)).path,
                )
                assert path[-1].hex == action.hex
                assert sum(step.cost for step in path) <= points_left(state.game, unit)
                kinds.add(state.decision)
            state.apply(action)
    assert kinds == {"destination", "flight", "dash"}

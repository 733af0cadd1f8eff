import pickle
from copy import copy, deepcopy
from random import Random

import pytest

import hexwar_core
from rtw.bot import WarBot

from .helpers import FIELD, PLAIN, facts, look, stage


def seat(side):
    bot = WarBot()
    bot.begin(side, 1)
    return bot


def choice(bot, state):
    view = state.view(state.to_act)
    return bot.choose(view, view.legal_actions())


def play_segment(state):
    """Let bots play the staged segment, and return what the phasing side chose."""
    start, chosen = (state.turn, state.phase), []
    side, bots = state.to_act, {side: seat(side) for side in state.game.sides}
    while state.result is None and (state.turn, state.phase) == start:
        action = choice(bots[state.to_act], state)
        chosen += [str(action)] * (state.to_act == side)
        state.apply(action)
    return chosen


@pytest.mark.parametrize(
    ("scenario", "options"),
    [("small", {}), ("plevna", {}), ("caucasus", {"stacking_limit": 3, "fog.enabled": False})],
)
def test_it_copes_when_others_choose_in_its_place(scenario, options):
    game = hexwar_core.load("rtw", options=options)
    state, rng = game.start(scenario, 1, events=()), Random(1)
    bots = {side: seat(side) for side in state.game.sides}
    while state.result is None:
        legal = state.legal_actions()
        action = choice(bots[state.to_act], state) if rng.random() < 0.9 else legal[0]
        assert action in legal
        state.apply(action if rng.random() < 0.7 else rng.choice(legal))


@pytest.mark.parametrize("duplicate", [copy, deepcopy, lambda bot: pickle.loads(pickle.dumps(bot))])
def test_a_copy_plays_alike_and_leaves_the_original_alone(game, duplicate):
    state, bots = game.start("small", 1), {side: seat(side) for side in game.sides}
    while state.turn < 9 or state.view("russia").decision != "destination":
        state.apply(choice(bots[state.to_act], state))
    digests = []
    for players in ({side: duplicate(bot) for side, bot in bots.items()}, bots):
        future = state.clone()
        while future.result is None:
            future.apply(choice(players[future.to_act], future))
        digests.append(future.digest())
    assert digests[0] == digests[1]


def test_an_hq_in_the_rear_spies_before_an_attack():
    units = {PLAIN: "8-Corps 9-Corps", FIELD: "Redif-1"}
    state = stage(units, "Combat", boxes={"holding": "Czar"}, hidden="Redif-1")
    assert play_segment(state)[:3] == [f"spy {FIELD}", f"stack {PLAIN}", f"battle {FIELD}"]


def test_it_ships_troops_to_a_port_in_danger():
    units = {"3523": "Guard Nizam-1 Nizam-2", "5507": "8-Corps"}
    state = stage(units, "Movement", "turkey", dice=[10] * 5)
    assert "sail 5705" in play_segment(state)


def test_weak_attacks_one_after_another_reduce_an_empty_fortress():
    state = stage({"2914": "2-Div 3-Div 8-Corps"}, "Combat", dice=["0"] * 3)
    play_segment(state)
    assert len(facts(state, "battle", "hex")) == 3
    assert look(state, "8-Corps") == "2915 4"

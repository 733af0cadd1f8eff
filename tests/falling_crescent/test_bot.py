"""The heuristic bot: its doctrine from staged positions, and its notes when they go stale."""

import copy
import pickle
from random import Random

import pytest

import hexwar_core
from falling_crescent.bot import CrescentBot, judgement
from falling_crescent.casualties import CAPTIVE, SURRENDERED, prisoners_of
from falling_crescent.odds import Battle
from falling_crescent.places import REGULARS_IN_DAMASCUS
from falling_crescent.railways import HEAVY_CUT, cuts
from hexwar_core.api import DESTROYED
from staging import where

from .helpers import BRITISH_FIGHT, BRITISH_MOVE, crescent, facts, guarding, stage

GARRISON = "Res-2 3012, Res-3 3013"


def seated(state):
    bots = {side: CrescentBot() for side in state.game.sides}
    for side, bot in bots.items():
        bot.begin(side, 1)
    return bots


def choice(bot, state):
    view = state.view(state.to_act)
    return bot.choose(view, view.legal_actions())


def run(state, phases=1):
    """The bots play out this many phases."""
    bots, seen = seated(state), set()
    while state.to_act:
        seen.add((state.turn, state.game.side, state.phase))
        if len(seen) > phases:
            break
        state.apply(choice(bots[state.to_act], state))
    return state


def trapped(units, attackers, target):
    game = stage(units, BRITISH_FIGHT).game
    hex = game.board[target]
    battle = Battle((hex,), tuple(map(game.unit, attackers)), game.stack(hex))
    return judgement.stakes(game, battle).trapped


def test_it_knows_a_ring_when_it_sees_one():
    assert trapped("T7-1 3229, 19-Bde 3228", ["19-Bde"], "3229") == ()
    assert trapped("T7-1 3229, 19-Bde 3228, 21-Bde 3230", ["19-Bde"], "3229") == (1, 2)


def test_a_friend_inside_the_ring_is_a_way_out_of_one_hex_only():
    pocket = "T7-1 3229, T7-2 3230, 19-Bde 3228, 21-Bde 3231, 28-Bde 3330, 7-Bde 3130"
    assert trapped(pocket, ["19-Bde"], "3229") == (2,)


def test_two_brigades_ring_a_regiment_and_take_it_prisoner():
    units = "T7-2 3229, 19-Bde 3232, 21-Bde 3331"
    state = run(stage(units, BRITISH_MOVE, dice=[4]), phases=2)
    assert where(state, "T7-2") == CAPTIVE


def test_no_attack_is_made_at_hopeless_odds():
    state = run(stage("146-Regt 3229, 13-Cav 3230 disrupted", BRITISH_FIGHT))
    assert not facts(state, "attacked")


@pytest.mark.parametrize(("turn", "attacks"), [(8, 0), (14, 1)])
def test_cavalry_gambles_on_damascus_only_when_time_runs_out(turn, attacks):
    units = "146-Regt 3013, 701-Bn 3013, Wagon-4 3013, 13-Cav 3014, 14-Cav 3014"
    assert len(facts(run(stage(units, BRITISH_FIGHT, turn=turn)), "attacked")) == attacks


def test_infantry_takes_prisoners_off_the_hands_of_a_stronger_guard():
    state = run(stage("232-Bde 1139, Jewish 1138", BRITISH_MOVE, then=guarding))
    assert [str(u) for u in prisoners_of(state.game, state.game.unit("Jewish"))] == ["T7-1"]
    assert state.game.hex(state.game.unit("Jewish")).column < 10


def test_a_guard_brings_its_prisoners_off_the_map():
    state = run(stage("232-Bde 1151", BRITISH_MOVE, then=guarding))
    assert where(state, "T7-1") == SURRENDERED


@pytest.mark.parametrize("players", [2, 3])
def test_arabs_cut_the_line_to_damascus_first(players):
    units = "Howeitat-1 3327, Hauran-1 Deraa, Hauran-2 2628, Amman-3 Nassib"
    state = run(stage(units, BRITISH_MOVE, options={"players": players}, dice=[6]))
    assert [hex.row < 29 and hex.column > 28 for hex in cuts(state.game)] == [True]


def test_arabs_wait_outside_an_empty_damascus_for_the_regulars():
    state = run(stage("Howeitat-1 3015, Lawrence 3015", BRITISH_MOVE, turn=12))
    assert not state.game[REGULARS_IN_DAMASCUS]
    assert not {"3012", "3013"} & {str(h) for move in facts(state, "moved") for h in move["path"]}


def test_turks_take_the_train_as_far_as_the_line_is_whole():
    def cut(game):
        game.mark(game.board["3119"], HEAVY_CUT)

    whole = run(stage("146-Regt Mafrak", "Movement"))
    assert where(whole, "146-Regt") in ("3013", "3014", "3015")
    broken = run(stage("146-Regt Mafrak", "Movement", then=cut))
    assert [ride["hex"] for ride in facts(broken, "railed")] == ["3120"]


def test_a_rear_guard_stays_and_a_machine_gun_goes_to_the_bridge():
    state = run(stage("Hauran-1 Deraa, GMG-2 1823, 146-Regt Deraa", "Movement"))
    assert (where(state, "Hauran-1"), where(state, "GMG-2")) == ("2830", "1723")
    assert state.game.hex(state.game.unit("146-Regt")).row < 25


def test_a_strong_regiment_takes_the_place_of_a_weak_one_in_damascus():
    units = f"{GARRISON}, Depot-1 3012, T1-1 3013, 146-Regt 3015"
    state = run(stage(units, "Movement", turn=8))
    assert where(state, "146-Regt") == "3012"
    assert state.game.hex(state.game.unit("Depot-1")).distance(state.game.board["3012"]) == 1
    assert not facts(state, "overstacked")


def test_the_turks_retake_damascus_without_emptying_its_other_hex():
    units = "Res-2 3012, Wagon-4 3012, HQ-II 3012, 146-Regt 3113, 13-Cav 3013"
    state = run(stage(units, "Combat", turn=14, dice=[5]))
    assert (where(state, "Res-2"), where(state, "146-Regt")) == ("3012", "3013")


def test_the_turks_leave_the_map_once_damascus_is_lost():
    state = run(stage("19-Bde 3012, 21-Bde 3013, Caucasus Reyak", "Movement", turn=13))
    assert where(state, "Caucasus") == "exited"


@pytest.mark.parametrize(
    ("scenario", "players", "seed"),
    [("small", 2, 1), ("small", 3, 2), ("lawrence_alone", 2, 1), ("damascus", 3, 1)],
)
def test_it_carries_on_when_its_choices_are_overruled(scenario, players, seed):
    state, rng = crescent({"players": players}).start(scenario, seed=seed), Random(seed)
    bots = seated(state)
    while state.to_act:
        legal, chosen = state.legal_actions(), choice(bots[state.to_act], state)
        assert chosen in legal
        state.apply(rng.choice(legal) if rng.random() < 0.3 else chosen)


def test_a_copy_is_small_and_plays_on_alike_without_disturbing_the_original():
    state = crescent().start("small", seed=3)
    bots = seated(state)
    while state.decision != "attackers":
        state.apply(choice(bots[state.to_act], state))
    assert all(len(pickle.dumps(bot)) < 1000 for bot in bots.values())
    ends = []
    for players in ({side: copy.copy(bot) for side, bot in bots.items()}, bots):
        twin = state.clone()
        while twin.to_act:
            twin.apply(choice(players[twin.to_act], twin))
        ends.append(twin.digest())
    assert ends[0] == ends[1]


def test_three_bots_fight_the_campaign_as_it_was_fought():
    game = hexwar_core.play(crescent({"players": 3}), seed=1).state.game
    turks = game.friends("turkish")
    assert len(game.in_box(CAPTIVE) | game.in_box(SURRENDERED)) >= 20
    assert len(game.in_box(DESTROYED) - turks) < 10
    assert cuts(game)

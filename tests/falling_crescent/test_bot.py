"""The default player's conduct, from staged positions."""

from random import Random

import pytest

import hexwar_core
from falling_crescent.casualties import CAPTIVE, SURRENDERED
from falling_crescent.hints import CrescentPlayer
from falling_crescent.places import REGULARS_IN_DAMASCUS, UPRISING
from falling_crescent.railways import HEAVY_CUT, cuts, railhead
from falling_crescent.victory import AGREE
from hexwar_core.api import DESTROYED
from staging import play, where

from .helpers import BRITISH_FIGHT, BRITISH_MOVE, crescent, declare, facts, front, guarding, stage

GARRISON = "Res-2 3012, Res-3 3013"


def seated(state):
    bots = {side: CrescentPlayer() for side in state.game.sides}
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


def test_two_brigades_ring_a_regiment_and_take_it_prisoner():
    units = "T7-2 3229, 19-Bde 3232, 21-Bde 3331"
    state = run(stage(units, BRITISH_MOVE, dice=[4]), phases=2)
    assert where(state, "T7-2") == CAPTIVE


def test_a_stack_keeps_its_cover_when_the_enemy_is_out_of_command():
    state = stage("T7-2 3229, 19-Bde 3232", BRITISH_MOVE)
    bot = seated(state)["british"]
    bot.look_at(view := state.view("british"))
    assert bot.threats().shelter(view.game, view.game.board["3232"]) >= 1


def test_it_can_try_out_a_choice_that_comes_between_player_turns():
    class Curious(CrescentPlayer):
        known_verbs = tuple(verb for verb in CrescentPlayer.known_verbs if verb is not AGREE)

    bots = {"british": "random", "turkish": Curious}
    assert hexwar_core.play(crescent({"agreed_end": True}), "small", seed=0, bots=bots).level


def test_no_attack_is_made_at_hopeless_odds():
    state = run(stage("146-Regt 3229, 13-Cav 3230 disrupted", BRITISH_FIGHT))
    assert not facts(state, "attacked")


@pytest.mark.parametrize(("turn", "attacks"), [(8, 0), (14, 1)])
def test_cavalry_gambles_on_damascus_only_when_time_runs_out(turn, attacks):
    units = "146-Regt 3013, 701-Bn 3013, Wagon-4 3013, 13-Cav 3014, 14-Cav 3014"
    assert len(facts(run(stage(units, BRITISH_FIGHT, turn=turn)), "attacked")) == attacks


def test_cavalry_that_attacks_by_itself_takes_the_better_table():
    """A charge from the rear shifts two columns on the cavalry table, and none on the other."""
    state = run(stage("T7-2 3229, HQ-II 3232, 13-Cav 3228", BRITISH_FIGHT, dice=[4, 4]))
    assert "cavalry" in facts(state, "odds")[0]["table"]


@pytest.mark.parametrize(("roll", "spends"), [(1, True), (5, False)])
def test_a_card_is_spent_on_a_roll_only_to_mend_it(roll, spends):
    units = "T7-1 3229, HQ-II 3232, 19-Bde 3230"
    state = declare(stage(units, BRITISH_FIGHT, cards=["Drawn Swords"], dice=[roll]), "3229")
    while state.decision != "after roll":
        play(state, "done")
    assert (str(choice(seated(state)["british"], state)) != "done") == spends


def test_engineers_push_the_railhead_on():
    state = run(stage("Eng-1 0445, Eng-2 0445", BRITISH_MOVE))
    assert railhead(state.game).distance(state.game.board["0445"]) == 2


def test_a_guard_brings_its_prisoners_off_the_map():
    state = run(stage("232-Bde 1151", BRITISH_MOVE, then=guarding))
    assert where(state, "T7-1") == SURRENDERED


@pytest.mark.parametrize("players", [2, 3])
def test_arabs_cut_the_line_to_damascus_first(players):
    units = "Howeitat-2 3327, Hauran-1 Deraa, Hauran-2 2628, Amman-3 Nassib"
    state = run(stage(units, BRITISH_MOVE, options={"players": players}, dice=[6]))
    assert [hex.row < 30 and hex.column > 28 for hex in cuts(state.game)] == [True]


def test_arabs_wait_outside_an_empty_damascus_for_the_regulars():
    state = run(stage("Howeitat-1 3015, Lawrence 3015", BRITISH_MOVE, turn=12))
    assert not state.game[REGULARS_IN_DAMASCUS]
    assert not {"3012", "3013"} & {str(h) for move in facts(state, "moved") for h in move["path"]}


def test_regulars_make_for_an_empty_damascus_though_arabs_are_nearer():
    arabs = "Sherifian 3018, Arab-Inf-2 3018, Howeitat-1 3018, Rualla-1 3118, Egyptian 3118"

    def raised(game):
        game[UPRISING] = game.board["Nassib"]

    state = run(stage(f"{arabs}, 13-Cav 2928", BRITISH_MOVE, turn=8, then=raised))
    assert state.game.hex(state.game.unit("13-Cav")).row < 22


def test_turks_take_the_train_as_far_as_the_line_is_whole():
    def cut(game):
        game.mark(game.board["3119"], HEAVY_CUT)

    whole = run(stage("146-Regt Mafrak", "Movement"))
    assert where(whole, "146-Regt") in ("3013", "3014", "3015")
    broken = run(stage("146-Regt Mafrak", "Movement", then=cut))
    assert [ride["hex"] for ride in facts(broken, "railed")] == ["3120"]


def test_the_turkish_front_stands_and_the_rear_makes_for_damascus():
    state = run(stage("T7-1 0742, T48-1 1627, 13-Cav 0346", "Movement"))
    assert where(state, "T7-1") == "0742" and where(state, "T48-1") != "1627"


@pytest.mark.parametrize("scenario", ["campaign", "samakh"])
def test_the_east_bank_front_stands_while_the_regulars_wait(scenario):
    units = "T48-1 1946, T48-2 1946, Composite-2 1845, 20-Indian 1746, 1-LH 1646"
    state = run(stage(units, "Movement", turn=1, scenario=scenario))
    posts = [where(state, id) for id in ("T48-1", "T48-2", "Composite-2")]
    assert posts == ["1946", "1946", "1845"]


def test_a_strong_regiment_takes_the_place_of_a_weak_one_in_damascus():
    units = f"{GARRISON}, Depot-1 3012, T1-1 3013, 146-Regt 3015"
    state = run(stage(units, "Movement", turn=8))
    assert where(state, "146-Regt") in ("3012", "3013")
    assert where(state, "Depot-1") not in ("3012", "3013")
    assert not facts(state, "overstacked")


def test_the_garrison_of_damascus_makes_no_sally():
    units = "Res-2 3012, T1-1 3013, Res-3 3013, HQ-II 3013, 13-Cav 3014"
    assert not facts(run(stage(units, "Combat", turn=12)), "attacked")


def test_a_beaten_turk_falls_back_towards_damascus():
    units = f"{GARRISON}, T1-1 3012, T7-1 3016, HQ-II 3013, 19-Bde 3017"
    state = run(declare(stage(units, BRITISH_FIGHT, turn=13, dice=[3]), "3016"))
    assert [move["hex"] for move in facts(state, "retreated")] == ["3015"]


def test_the_turks_give_up_a_city_that_cannot_stand_for_the_turns_that_are_left():
    units = f"{GARRISON}, 19-Bde 3020, 21-Bde 3020, 13-Cav 3021"
    early, late = (run(stage(units, "Movement", turn=turn)) for turn in (9, 14))
    assert early.game.hex(early.game.unit("Res-2")).row < 12
    assert {where(late, "Res-2"), where(late, "Res-3")} == {"3012", "3013"}


def test_the_turks_hunt_the_arabs_when_lawrence_is_alone():
    guards = f"{front()}, {GARRISON}, 701-Bn Deraa, 702-Bn Deraa, Kemal Deraa"
    units = f"{guards}, 146-Regt 3423, HQ-II 3423, Lawrence 3426, Egyptian 3426"
    state = run(stage(units, "Movement", scenario="lawrence_alone", turn=8), phases=2)
    assert len(facts(state, "attacked")) == 1


def test_the_turks_retake_damascus_without_emptying_its_other_hex():
    units = "Res-2 3012, Wagon-4 3012, HQ-II 3012, 146-Regt 3113, 13-Cav 3013"
    state = run(stage(units, "Combat", turn=14, dice=[5]))
    assert state.game.board.regions["damascus"] <= state.game.occupied("turkish")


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


def test_a_fork_plays_on_alike_without_disturbing_the_original():
    state = crescent().start("small", seed=3)
    bots = seated(state)
    while state.decision != "attackers":
        state.apply(choice(bots[state.to_act], state))
    ends = []
    for players in ({side: bot.fork() for side, bot in bots.items()}, bots):
        twin = state.clone()
        while twin.to_act:
            twin.apply(choice(players[twin.to_act], twin))
        ends.append(twin.digest())
    assert ends[0] == ends[1]


def test_three_bots_fight_the_campaign_as_it_was_fought():
    game = hexwar_core.play(crescent({"players": 3}), seed=1).state.game
    turks = game.friends("turkish")
    assert len(game.in_box(CAPTIVE) | game.in_box(SURRENDERED)) >= 10
    assert len(game.in_box(DESTROYED) - turks) < 10
    assert cuts(game)

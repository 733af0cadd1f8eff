"""Chapters 7 to 9 and 14, beyond the worked examples."""

import pytest

from staging import markers, offered, play, refusal, where

from .helpers import (
    BRITISH_FIGHT,
    BRITISH_MOVE,
    crescent,
    declare,
    fight,
    guarding,
    odds,
    reach,
    result,
    stage,
    steps,
    until,
)

RING = "19-Bde 3230, 21-Bde 3228, HQ-II 3229"


@pytest.mark.rule("7.1")
def test_a_unit_attacks_once_and_may_attack_two_hexes_together():
    state = play(
        stage("19-Bde 3230, 21-Bde 3430, T46-2 3229, T7-2 3330", BRITISH_FIGHT, dice=[1]),
        "target 3229",
    )
    until(play(state, "target 3330"), "target")
    assert odds(state) == (7, 3, "2:1")
    assert not offered(state, "target")


@pytest.mark.rule("7.4.4", "8.2")
def test_disrupted_and_cut_off_units_are_halved():
    assert odds(fight(stage("19-Bde 3230 disrupted, T7-1 3229", BRITISH_FIGHT), "3229"))[0] == 4
    assert odds(fight(stage("13-Cav 3229, T7-1 3228, T7-2 3230", BRITISH_FIGHT), "3228"))[0] == 2


@pytest.mark.rule("7.4.5", "7.4.6")
def test_trains_and_bracketed_units_do_not_attack():
    assert not offered(
        stage("T7-1 3122 train, TMG-1 3122, HQ-II 3122, 232-Bde 3121", "Combat"), "target"
    )
    state = fight(
        stage("T7-1 3126 train, HQ-II 3124, 19-Bde 3127", BRITISH_FIGHT, dice=[3]), "3126"
    )
    assert (result(state)[1], markers(state, "T7-1")) == ("DR", ["disrupted"])


@pytest.mark.rule("7.5.2", "6.5", "7.5.7", "8.4")
def test_with_no_retreat_infantry_is_lost_and_cavalry_pays_a_step():
    turks = "TMG-1 3228, Caucasus 3230, Mule-Regt 3230, T7-1 3230, Kemal 3230"
    for id, left in (("232-Bde", 0), ("13-Cav", 1)):
        state = fight(
            stage(f"{id} 3229, {turks}", "Combat", dice=[3]), "3229", "Caucasus", "Mule-Regt"
        )
        assert (result(state)[1], steps(state, id)) == ("DR", left)
    state = fight(stage("19-Bde 3230, T7-1 3229, HQ-II 3226", BRITISH_FIGHT, dice=[1]), "3229")
    assert (result(state)[1], steps(state, "19-Bde"), where(state, "T7-1")) == (
        "EX",
        1,
        "destroyed",
    )


@pytest.mark.rule("7.5.3")
def test_a_winner_advances_two_hexes_through_the_vacated_one():
    state = declare(stage("19-Bde 3230, T46-2 3229", BRITISH_FIGHT, dice=[6]), "3229")
    assert where(play(state, "select 19-Bde; move 3228"), "19-Bde") == "3228"


@pytest.mark.rule("7.5.4")
def test_surrounded_turks_surrender_are_escorted_and_can_be_freed():
    state = fight(stage(f"{RING}, T46-2 3229", BRITISH_FIGHT, dice=[3]), "3229", "19-Bde")
    assert [where(state, id) for id in ("T46-2", "HQ-II", "19-Bde")] == [
        "prisoners",
        "prisoners",
        "3229",
    ]
    state = play(stage("232-Bde 0146", BRITISH_MOVE, then=guarding), "select 232-Bde; exit 0146")
    assert where(state, "T7-1") == "surrendered"
    play(until(state, "arrival"), "place 0146")
    assert where(state, "232-Bde") == "0146"
    assert not reach(stage("232-Bde 3229 disrupted", BRITISH_MOVE, then=guarding), "232-Bde")
    state = play(
        stage("232-Bde 2831, 13-Cav 2831", BRITISH_MOVE, then=guarding),
        "select 13-Cav; take 232-Bde",
    )
    assert state.view("british").context["points"] == 6
    state = stage("232-Bde 3229, T1-1 3228, Kemal 3228", "Combat", then=guarding, dice=[2])
    fight(state, "3229", "T1-1", "Kemal")
    assert where(state, "T7-1") == where(state, "T1-1") == "3229"
    assert state.view("british").to_dict()["status"]["Points"].endswith("Turkish 5")


@pytest.mark.rule("7.4.8")
def test_breakouts_succeed_fail_and_are_barred_by_cavalry():
    state = play(stage(f"{RING}, TArt-1 3229", BRITISH_MOVE, dice=[3, 6]), "end; break 3229")
    until(state, "target")
    assert (markers(state, "TArt-1"), where(state, "HQ-II")) == (["without_guns"], "prisoners")
    assert (
        play(stage("19-Bde 3230, 14-Cav 3228, T7-1 3229", BRITISH_MOVE), "end").decision == "target"
    )


@pytest.mark.rule("7.5.6")
def test_a_shown_dummy_rejoins_the_arabs():
    state = fight(
        stage("Dummy-1 3229, Sherifian 3335, T1-1 3228, Kemal 3228", "Combat"), "3229", "T1-1"
    )
    play(until(state, "arrivals"), "select Dummy-1; place 3335")
    assert where(state, "Dummy-1") == "3335"


@pytest.mark.rule("9.1")
def test_british_units_recover_by_themselves():
    assert markers(stage("19-Bde 3229 disrupted", "Recovery"), "19-Bde") == []


@pytest.mark.rule("14.0")
def test_without_lawrence_the_tribes_fall_out():
    def kill(game):
        game.put(game.unit("Lawrence"), "destroyed", 0)

    units = "Howeitat-1 3230, Rualla-1 3330, T46-2 3229"
    state = stage(units, BRITISH_MOVE, then=kill, dice=[4])
    assert refusal(play(state.clone(), "select Rualla-1"), "move 3230") == "14.0"
    assert refusal(play(state, "end; target 3229; join Rualla-1"), "join Howeitat-1") == "14.0"
    assert not offered(play(stage(units, BRITISH_MOVE, then=kill, dice=[5]), "end"), "target")


def test_the_standard_shift_moves_the_column(game):
    assert game.odds(7, 3)[0] == "2:1"
    assert crescent({"combat.shift": 1}).odds(7, 3)[0] == "3:1"

"""Losses, retreats and advances after combat."""

import pytest

from staging import markers, offered, play, where

from .helpers import (
    BRITISH_FIGHT,
    FED,
    declare,
    fight,
    result,
    stage,
    steps,
    until,
)

POCKET = "T46-2 3229, T7-2 3228, 19-Bde 3329, 232-Bde 3129, 233-Bde 3230"
"""Two Turkish hexes, with no way out but 3227."""


@pytest.mark.rule("7.5.3", "7.5.2")
def test_turks_may_follow_arabs_who_fall_back_by_choice():
    units = "T1-1 3228, T46-2 3228, HQ-II 3227, Sherifian 3229, Arab-Inf-2 3229"
    state = declare(stage(units, "Combat", dice=[3]), "3229", "T1-1", "T46-2")
    play(state, "lose T46-2; lose Arab-Inf-2; retreat 3230")
    assert result(state)[1] == "EX"
    assert where(play(state, "select T1-1; done"), "T1-1") == "3229"


@pytest.mark.rule("8.4")
@pytest.mark.parametrize(
    ("other", "roll", "losses", "outcome", "left"),
    [
        ("14-Cav", 3, "lose 14-Cav", "DR", (2, 1)),
        ("14-Cav", 4, "lose 14-Cav; lose 13-Cav", "DR2", (1, 1)),
        ("14-Cav", 4, "lose 14-Cav; lose 14-Cav", "DR2", (2, 0)),
        ("AC-1", 2, "lose AC-1", "DR", (2, 0)),
    ],
)
def test_trapped_cavalry_pays_a_step_or_a_unit_for_each_hex(other, roll, losses, outcome, left):
    units = f"13-Cav 3229, {other} 3229, TMG-1 3228, 146-Regt 3230, T1-1 3230, Kemal 3230"
    state = stage(units, "Combat", dice=[roll], options=FED)
    declare(state, "3229", "146-Regt", "T1-1", "Kemal")
    until(play(state, losses), "target")
    assert (result(state)[1], (steps(state, "13-Cav"), steps(state, other))) == (outcome, left)
    assert "3229" not in (where(state, "13-Cav"), where(state, other))


@pytest.mark.rule("7.5.2")
def test_the_inner_hex_retreats_while_the_outer_holds_the_way_open():
    state = stage(POCKET, BRITISH_FIGHT, dice=[2], options=FED)
    until(play(state, "target 3228; join 19-Bde; target 3229; resolve"), "target")
    assert (result(state)[1], where(state, "T46-2"), where(state, "T7-2")) == ("DR", "3228", "3227")


@pytest.mark.rule("4.8.3")
def test_the_railway_gun_is_lost_and_not_taken_when_only_the_track_is_closed():
    state = stage(
        "Railway-Gun 3122, 19-Bde 3121, 21-Bde 3123", BRITISH_FIGHT, dice=[2], options=FED
    )
    assert where(fight(state, "3122", "19-Bde"), "Railway-Gun") == "prisoners"
    state = stage(
        "Railway-Gun 3122, 19-Bde 3121, 21-Bde 3124", BRITISH_FIGHT, dice=[2], options=FED
    )
    assert where(fight(state, "3122", "19-Bde"), "Railway-Gun") == "destroyed"


@pytest.mark.rule("7.5.3")
def test_turkish_guns_that_beat_off_an_attack_may_advance():
    state = stage("232-Bde 3230 disrupted, TArt-1 3229", BRITISH_FIGHT, dice=[2], options=FED)
    play(until(declare(state, "3229"), "advance"), "select TArt-1; done")
    assert (result(state)[1], where(state, "TArt-1")) == ("AR", "3230")


@pytest.mark.rule("7.5.2")
def test_arabs_advance_or_slip_away_but_not_both():
    state = stage("Sherifian 3230, T46-2 3229", BRITISH_FIGHT, dice=[2])
    until(declare(state, "3229", "Sherifian"), "advance")
    assert play(state.clone(), "done").decision == "retreat"
    assert play(state, "select Sherifian; done").decision == "target"


@pytest.mark.rule("7.5.2", "7.4.2")
def test_arabs_may_fall_back_after_catching_a_leader_alone():
    state = declare(stage("Sherifian 3230, Jemal 3229", BRITISH_FIGHT), "3229", "Sherifian")
    play(until(state, "advance"), "done; retreat 3231")
    assert (where(state, "Jemal"), where(state, "Sherifian")) == ("destroyed", "3231")


@pytest.mark.rule("7.5.8")
@pytest.mark.parametrize(
    ("units", "phase", "attack", "roll"),
    [
        ("19-Bde 3230, T7-1 3229, Jemal 3229", BRITISH_FIGHT, ("3229", "19-Bde"), 4),
        ("232-Bde 3230, T7-1 3229, Jemal 3229", "Combat", ("3230", "T7-1", "Jemal"), 1),
    ],
)
def test_a_leader_may_be_the_loss_in_an_exchange(units, phase, attack, roll):
    state = declare(stage(units, phase, dice=[roll], options=FED), *attack)
    assert (result(state)[1], offered(state, "lose")) == ("EX", {"T7-1", "Jemal"})
    play(state, "lose Jemal")
    assert (where(state, "Jemal"), where(state, "T7-1")) == ("destroyed", "3229")


@pytest.mark.rule("12.1.3", "4.8.3")
def test_von_sanders_leaves_his_train_to_share_a_retreat():
    units = "Von-Sanders 1131 train, T7-1 1131, 19-Bde 1132"
    state = fight(stage(units, "Combat", scenario="samakh", dice=[4], options=FED), "1132", "T7-1")
    assert result(state)[1] == "AR"
    assert where(state, "Von-Sanders") != "1131"
    assert "train" not in markers(state, "Von-Sanders")

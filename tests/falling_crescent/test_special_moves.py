"""Water, leaders, Arabs and stacking in a move."""

import pytest

from staging import markers, offered, play, refusal, where

from .helpers import (
    BRITISH_MOVE,
    FED,
    facts,
    fight,
    front,
    points,
    reach,
    stage,
    until,
)


@pytest.mark.rule("5.1.1")
def test_a_source_that_friends_hold_waters_cavalry_in_spite_of_a_zone():
    for garrison, rolls in (("", 1), ("232-Bde 3125,", 0)):
        state = stage(f"{garrison}13-Cav 3225, TMG-1 3024", BRITISH_MOVE)
        assert len(facts(play(state, "select 13-Cav"), "foraged")) == rolls


@pytest.mark.rule("5.1.2")
def test_a_stack_cannot_roll_for_water_one_unit_at_a_time():
    state = stage("13-Cav 3422, 14-Cav 3422", BRITISH_MOVE, dice=[1])
    play(state, "select 13-Cav; resolve; move 3421")
    assert refusal(state, "select 14-Cav") == "5.1.2"
    until(state, "mover", phase="Cavalry movement")
    assert offered(state, "select") == {"14-Cav"}


@pytest.mark.rule("6.1", "6.1.1", "6.1.2")
def test_a_lone_leader_has_a_zone_against_infantry_but_not_against_cavalry():
    leaders = "Jemal 3228, Kemal 3230"
    assert points(stage(f"19-Bde 3229, {leaders}", BRITISH_MOVE), "19-Bde") == 3
    for unit, gets_out in (("19-Bde", False), ("13-Cav", True)):
        state = stage(f"{unit} 3229, {leaders}", BRITISH_MOVE, options=FED)
        assert ("3429" in reach(state, unit)) == gets_out


@pytest.mark.rule("5.3", "7.5.2")
def test_cavalry_that_stays_put_leaves_an_overstack_for_the_infantry_phase():
    units = "13-Cav 3229, 14-Cav 3229, 19-Bde 3229, 21-Bde 3229"
    state = play(stage(units, "Cavalry movement", options=FED), "select 13-Cav; done; end")
    assert state.phase == "Cavalry combat"
    assert (until(state, "overstack").phase, state.turn) == (BRITISH_MOVE, 5)


@pytest.mark.rule("5.1.2")
def test_cavalry_that_is_penalized_at_all_must_move():
    state = play(stage("13-Cav 3422", BRITISH_MOVE, dice=[5]), "select 13-Cav")
    assert facts(state, "foraged")[-1]["result"] == "no reconnaissance"
    assert "done" not in state.legal_actions()


@pytest.mark.rule("7.5.8")
def test_a_generic_leader_who_is_lost_is_replaced_in_his_turn():
    units = "Pasha 3229, Oberst 2830, 19-Bde 3230"
    state = stage(units, "Draw cards", side="turkish", cards=["Yilderim Officers"], turn=3)
    until(play(until(state, "cards"), "play Yilderim Officers"), "target", turn=4)
    assert where(fight(state, "3229"), "Pasha") in ("3012", "3013")


@pytest.mark.rule("12.3.3", "4.5")
def test_a_spent_quota_closes_only_its_own_bank_of_the_jordan():
    east = {"Kemal": 3229, "Jevad": 3228, "Von-Oppen": 3227, "Bedouin-1": 3226}
    units = ", ".join([front(), "Jemal 1640", *(f"{id} {hex}" for id, hex in east.items())])
    state = stage(units, "Movement", scenario="lawrence_alone", options=FED)
    for id in east:
        play(state, f"select {id}; move 3330")
    assert refusal(play(state, "select Jemal"), "move 1842") == "12.3.3"
    for hex in ("1740", "1742"):
        moved = play(state.clone(), f"move {hex}")
        assert (where(moved, "Jemal"), markers(moved, "Jemal")) == (hex, [])


@pytest.mark.rule("4.2", "12.1.3")
def test_cavalry_can_be_steered_round_von_sanders():
    state = stage("13-Cav 0829, Von-Sanders 1129", BRITISH_MOVE, scenario="samakh", options=FED)
    play(state, "select 13-Cav; recon")
    assert facts(play(state.clone(), "move 1133"), "alarm")
    play(state, "via 0830; via 0931; via 1032; move 1133")
    assert (where(state, "13-Cav"), facts(state, "alarm")) == ("1133", [])


@pytest.mark.rule("4.2", "11.1.1")
def test_arabs_can_be_steered_round_an_uprising_town():
    state = play(stage("Sherifian 3132", BRITISH_MOVE), "select Sherifian")
    assert play(state.clone(), "move 2931").decision == "claim"
    assert play(state, "via 3032; via 2932; move 2931").decision == "mover"


@pytest.mark.rule("12.3.3", "4.3")
def test_an_overstacked_arab_returns_in_scenario_3():
    units = "Sherifian 3335, Egyptian 3335, Rualla-1 3335, Rualla-2 3335"
    state = play(stage(units, BRITISH_MOVE, scenario="lawrence_alone"), "end; lose Rualla-2")
    until(state, "arrivals")
    assert state.turn == 5
    assert where(play(state, "select Rualla-2; place 2833"), "Rualla-2") == "2833"


@pytest.mark.rule("2.2", "5.4.1")
def test_cavalry_that_stays_put_may_move_in_the_later_phase():
    state = play(stage("13-Cav 2831, 19-Bde 3229", BRITISH_MOVE), "select 13-Cav; done")
    assert offered(state, "select") == {"19-Bde"}
    play(until(state, "mover", phase="Cavalry movement"), "select 13-Cav; move 2832")
    assert where(state, "13-Cav") == "2832"


@pytest.mark.rule("4.2")
def test_wheels_leave_a_mountain_only_by_the_road_that_led_in():
    """The road from Jerusalem runs north through the mountain at 1145."""
    assert reach(stage("XX-Art-1 1145", BRITISH_MOVE, options=FED), "XX-Art-1") & {
        "1044", "1045", "1144", "1146", "1244", "1245",
    } == {"1144", "1146"}  # fmt: skip
    assert "1045" in reach(stage("19-Bde 1145", BRITISH_MOVE), "19-Bde")

"""Aircraft and airfields."""

import pytest

from staging import offered, play, where

from .helpers import (
    BRITISH_MOVE,
    FED,
    facts,
    hex_marks,
    stage,
    until,
)


@pytest.mark.rule("7.4.8", "3.1")
def test_a_breakout_past_a_british_garrison_does_not_take_its_airfield():
    state = stage("19-Bde 2829, 21-Bde 2832, T7-1 2831", BRITISH_MOVE, dice=[1], options=FED)
    until(play(state, "select 19-Bde; move Deraa"), "breakout")
    play(state, "break 2831; move 2830; move 2829")
    assert where(state, "T7-1") == "2829"
    assert "2830" in hex_marks(state, "held.british")


@pytest.mark.rule("3.3")
def test_an_aircraft_that_transfers_does_not_intercept_in_that_turn():
    state = stage("19-Bde 1135", "Air missions", scenario="campaign_free")
    until(play(state, "select X-Flight; transfer Ramle; end"), "air mission")
    play(state, "select Jenin-Flight; target 1135; end")
    assert "14-Sqn" in offered(state, "select")
    assert "X-Flight" not in offered(state, "select")


@pytest.mark.rule("13.1", "3.1")
def test_a_leader_takes_a_town_but_not_its_airfield():
    def british_towns(state):
        return facts(until(state, "none"), "verdict")[-1]["text"]

    state = stage("Lawrence 2831, T7-1 2826", BRITISH_MOVE, turn=14)
    play(state, "select Lawrence; via Deraa; move 3230")
    assert where(state, "Deraa-Flight") == "Deraa"
    assert "2830" in british_towns(state.clone())
    play(until(state, "mover", phase="Movement"), "select T7-1; via Deraa; move 2829")
    assert "2830" not in british_towns(state)


@pytest.mark.rule("3.1", "13.1")
@pytest.mark.parametrize(("arab", "flight"), [("Sherifian", "destroyed"), ("Dummy-1", "Deraa")])
def test_arab_troops_take_an_airfield_by_entering_it(arab, flight):
    state = play(stage(f"{arab} 2931", BRITISH_MOVE), f"select {arab}; move 2830")
    assert (state.decision, where(state, "Deraa-Flight")) == ("mover", flight)
    assert ("2830" in hex_marks(state, "held.british")) == (arab == "Sherifian")


@pytest.mark.rule("3.6", "11.3")
@pytest.mark.parametrize(
    ("scenario", "turn", "flies"),
    [("campaign", 2, True), ("campaign", 3, False), ("campaign_free", 3, True)],
)
def test_after_turn_2_turkish_aircraft_fly_intercepts_only(scenario, turn, flies):
    state = stage("Sherifian 3229", "Air missions", side="turkish", turn=turn, scenario=scenario)
    assert (state.decision == "air mission") == flies

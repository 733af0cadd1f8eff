"""Panic, rallying and rear guards."""

import pytest

from falling_crescent.hints import CrescentPlayer
from staging import markers, offered, play, refusal, where

from .helpers import (
    BRITISH_FIGHT,
    FED,
    declare,
    die,
    facts,
    fight,
    log,
    reach,
    result,
    stage,
    until,
)


@pytest.mark.rule("7.4.3")
@pytest.mark.parametrize(("marker", "helps"), [("", True), ("panicked", False)])
def test_no_card_shifts_or_modifies_a_roll_for_germans_in_panic(marker, helps):
    state = stage(f"19-Bde 3230, 702-Bn 3229 {marker}", BRITISH_FIGHT, cards=["Rearguard"])
    assert ("play Rearguard" in declare(state, "3229").legal_actions()) == helps
    units = f"146-Regt 3228 {marker}, HQ-II 3227, 232-Bde 3229"
    state = declare(stage(units, "Combat", cards=["Lorries"]), "3229")
    assert (until(state, "before roll", "target").decision == "before roll") == helps


@pytest.mark.rule("9.2.1")
def test_an_hq_that_a_card_rallies_starts_a_chain():
    units = "HQ-II 3229 panicked, T7-1 3226 panicked"
    state = stage(units, "Recovery", side="turkish", cards=["Rally"])
    assert markers(play(state, "play Rally; target 3229"), "T7-1") == []


@pytest.mark.rule("12.1.3")
def test_a_ship_is_a_british_unit_for_a_german_rear_guard():
    units = "701-Bn 0434, Forester 0234, 19-Bde 0446"
    state = play(stage(units, "Movement", scenario="samakh"), "select 701-Bn")
    assert "0433" in offered(state, "move")
    assert refusal(state, "move 0429") == "12.1.3"


@pytest.mark.rule("7.4.3")
def test_a_turk_in_panic_shares_the_result_of_each_attack_from_his_hex():
    units = "T1-1 3228, T7-1 3228, Wagon-1 3228 panicked, HQ-II 3128, Arab-MG-1 3227, 232-Bde 3229"
    state = fight(stage(units, "Combat", dice=[3, 3], options=FED), "3227", "T1-1")
    assert (result(state)[1], where(state, "Wagon-1")) == ("1DE", "3228")
    assert result(fight(state, "3229", "T7-1"))[1] == "AR"
    assert where(state, "T1-1") == "3228"
    assert "3228" not in (where(state, "T7-1"), where(state, "Wagon-1"))


@pytest.mark.rule("7.4.3")
def test_a_steady_leader_and_guns_earn_their_modifiers_for_units_in_panic():
    state = stage("19-Bde 3230, T7-1 3229 panicked, Kemal 3229, TArt-1 3227", BRITISH_FIGHT)
    play(until(declare(state, "3229"), "support"), "join TArt-1")
    assert die(until(state, "target")) == -1 - 2 + 1


@pytest.mark.rule("12.1.3")
def test_von_sanders_is_never_in_panic_and_only_regulars_take_him():
    state = stage("19-Bde 1130, Von-Sanders 1129", BRITISH_FIGHT, scenario="samakh")
    assert die(fight(state, "1129")) == -1
    state = stage("19-Bde 3230, Mtn-Bty 3231, Von-Sanders 3229", BRITISH_FIGHT, scenario="samakh")
    assert not offered(until(declare(state, "3229", "19-Bde"), "support"), "join")
    planes = ("1-AFC", "144-Sqn", "14-Sqn")
    state = stage("Von-Sanders 0434", "Air missions", scenario="samakh", dice=[1])
    until(play(state, "; ".join(f"select {plane}; target 0434" for plane in planes)), "mover")
    assert facts(state, "strike")[-1]["result"] == "a unit is destroyed"
    assert where(state, "Von-Sanders") == "0434"


@pytest.mark.rule("12.1.3", "10.3.2")
@pytest.mark.parametrize(
    ("answers", "panics"),
    [("done; done", True), ("lower Lorries", False), ("done; lower Lorries", False)],
)
def test_a_german_card_modifies_a_rear_guards_panic_roll(answers, panics):
    units = "701-Bn 3229, 19-Bde 3228"
    state = stage(units, "Movement", scenario="samakh", cards=["Lorries", "Rally"], dice=[6])
    assert offered(state, "lower") == {"Lorries"}
    assert ("panicked" in markers(play(state, answers), "701-Bn")) == panics
    assert "only a 6 fails (12.1.3)" in log(state)


@pytest.mark.parametrize(("roll", "answer"), [(5, "done"), (6, "lower Lorries")])
def test_the_bot_spends_a_card_on_a_rear_guard_only_to_undo_a_six(roll, answer):
    units = "701-Bn 3229, 19-Bde 3228"
    state = stage(units, "Movement", scenario="samakh", cards=["Lorries"], dice=[roll])
    bot, view = CrescentPlayer(), play(state, "done").view("turkish")
    bot.begin("turkish", 1)
    assert str(bot.choose(view, view.legal_actions())) == answer


@pytest.mark.rule("12.2.3", "12.1.3")
def test_a_german_who_is_ordered_east_keeps_within_three_hexes_of_the_british():
    units = "701-Bn 0637, T7-1 0538, T7-2 0538, 19-Bde 0639"
    state = stage(units, "Movement", scenario="without_lawrence", options=FED)
    ends = reach(until(play(state, "select 701-Bn; select T7-1"), "mover"), "701-Bn")
    board = state.game.board
    assert {board[hex].distance(board["0639"]) for hex in ends} == {3}


@pytest.mark.rule("4.6", "4.7.3")
@pytest.mark.parametrize("ship", ["", ", Forester 0526"])
def test_a_ship_does_not_drive_a_unit_in_panic_south(ship):
    state = stage(f"Railway-Gun 0527 panicked{ship}", "Movement", options=FED)
    assert where(play(state, "select Railway-Gun"), "Railway-Gun") == "0527"


@pytest.mark.rule("4.7")
@pytest.mark.parametrize("arab", ["Sherifian", "Dummy-1"])
def test_arabs_in_the_rear_are_british_units_that_cause_a_test(arab):
    state = stage(f"T7-1 3229, {arab} 3228", "Movement", dice=[6])
    assert markers(state, "T7-1") == ["panicked"]


@pytest.mark.rule("12.1.3", "7.4.8")
def test_arabs_do_not_take_von_sanders_when_he_fails_to_break_out():
    units = "Sherifian 3230, Rualla-1 3228, Von-Sanders 3229"
    state = play(stage(units, "Infantry movement", scenario="samakh", dice=[6]), "end; break 3229")
    assert facts(state, "breakout")[0]["result"] == "it fails"
    assert where(state, "Von-Sanders") == "3229"

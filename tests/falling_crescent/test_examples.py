"""The rulebook's worked examples, each played from a staged position."""

import pytest

from falling_crescent import cards
from staging import markers, offered, play, refusal, where

from .helpers import (
    BRITISH_FIGHT,
    BRITISH_MOVE,
    declare,
    die,
    facts,
    fight,
    log,
    odds,
    result,
    stage,
    until,
)


@pytest.mark.rule("4.7", "4.7.1", "4.7.2")
@pytest.mark.parametrize(
    ("hex", "tests"), [("1228", 1), ("1328", 1), ("1428", 1), ("1229", 0), ("1330", 0), ("1429", 0)]
)
def test_a_unit_in_1329_tests_only_for_british_to_its_north(hex, tests):
    state = stage(f"T46-1 1329, 19-Bde {hex}", "Movement", dice=[4] * tests)
    assert len(facts(state, "panic_test")) == tests
    assert markers(state, "T46-1") == ["panicked"] * tests


@pytest.mark.rule("7.2.2", "4.5", "7.5.1")
def test_combined_arms_over_a_bridge_against_a_unit_out_of_command():
    state = stage("19-Bde 1733, 13-Cav 1733, T1-1 1833", BRITISH_FIGHT)
    fight(state, "1833", "19-Bde", "13-Cav")
    assert die(state) == 1
    assert all(part in log(state) for part in ("-1 crossing", "+1 combined", "+1 defender out"))


@pytest.mark.rule("7.3", "7.3.2", "7.4.3")
def test_a_five_out_of_supply_is_three_and_in_panic_two():
    for marker, left in (("", 3), ("panicked", 2)):
        state = stage(f"19-Bde 3820, 146-Regt 3819 {marker}", BRITISH_FIGHT)
        assert odds(fight(state, "3819", "19-Bde"))[1] == left


@pytest.mark.rule("7.3.3")
def test_a_leader_adds_only_what_an_unsupplied_unit_has_left():
    state = stage("Kemal 3819, T1-1 3819, 232-Bde 3820", "Combat")
    assert odds(fight(state, "3820", "T1-1", "Kemal"))[0] == 4


@pytest.mark.rule("7.3.1", "4.1.2", "4.1.3")
def test_a_wagon_brought_within_six_hexes_restores_full_strength():
    for move, total in (("done", 4), ("move 3813", 8)):
        state = stage("Kemal 3819, T1-1 3819, Wagon-1 3811, 232-Bde 3820", "Movement")
        play(state, f"select Wagon-1; {move}; end")
        assert odds(fight(state, "3820", "T1-1", "Kemal"))[0] == total


ATATURK = "Kemal 3228, T1-1 3228, T7-1 3129, T20-1 3329, HQ-II 3218, 232-Bde 3229"


@pytest.mark.rule("7.2", "7.2.1", "7.2.2")
def test_kemal_commands_only_his_own_hex():
    state = play(stage(ATATURK, "Combat"), "target 3229")
    assert refusal(state, "join T7-1") == "7.2"
    assert odds(until(play(state, "join Kemal"), "target")) == (8, 4, "2:1")


@pytest.mark.rule("7.3.3", "10.3.1")
def test_the_ataturk_card_allows_a_mass_attack_or_one_on_each_flank():
    state = play(stage(ATATURK, "Combat", cards=["Ataturk Combat"]), "play Ataturk Combat")
    assert odds(fight(state, "3229", "T1-1", "T7-1", "T20-1")) == (20, 4, "5:1")
    flanks = f"{ATATURK}, 233-Bde 3429, 179-Bde 3029"
    state = play(stage(flanks, "Combat", cards=["Ataturk Combat"]), "play Ataturk Combat")
    assert odds(fight(state, "3429", "T20-1")) == (6, 4, "1.5:1")
    assert odds(fight(state, "3029", "T7-1")) == (6, 5, "1:1")


LAWRENCE = (
    "Lawrence 3230, Arab-MG-1 3230, Arab-MG-2 3230, Sherifian 3230, Arab-Inf-2 3330, Jemal 3229,"
    "T7-1 3229, TArt-1 3129, Nuri 3029, Egyptian 3029, Arab-Inf-1 3029, Dummy-1 3029"
)


@pytest.mark.rule("7.4", "4.4.1")
def test_lawrence_attacks_jemal_with_the_machine_guns_that_fired():
    state = stage(LAWRENCE, BRITISH_FIGHT, cards=["Roof Overhead"], dice=[1, 4])
    declare(state, "3229", "Sherifian", "Arab-MG-1", "Arab-MG-2", "Arab-Inf-2", "Lawrence")
    until(play(state, "play Roof Overhead"), "target")
    assert facts(state, "suppression")[0]["units"] == ["Arab-MG-1", "Arab-MG-2"]
    assert odds(state) == (9, 6, "1.5:1")


@pytest.mark.rule("7.4.7", "7.5.6")
def test_nuri_keeps_the_guns_from_supporting_jemal():
    free = declare(stage(LAWRENCE, BRITISH_FIGHT), "3229", "Sherifian")
    while free.to_act == "british":
        free.apply("done")
    assert offered(free, "join") == {"TArt-1"}
    state = play(stage(LAWRENCE, BRITISH_FIGHT, dice=[5, 5]), "threaten 3129; join Egyptian")
    assert "end" not in state.legal_actions()
    declare(state, "3229", "Sherifian", "Arab-Inf-2", "Lawrence")
    while state.decision != "target":
        assert "join TArt-1" not in state.legal_actions()
        state.apply(state.legal_actions()[0])
    assert odds(fight(state, "3129", "Egyptian", "Arab-Inf-1", "Nuri"))[0] == 4
    assert where(state, "Dummy-1") == "waiting"


@pytest.mark.rule("7.4.1")
def test_27_to_10_is_two_to_one():
    units = "19-Bde 3230, 21-Bde 3230, 28-Bde 3230, 7-Bde 3330, 146-Regt 3229, T7-1 3229, T7-2 3229"
    state = fight(stage(units, BRITISH_FIGHT), "3229", "19-Bde", "21-Bde", "28-Bde", "7-Bde")
    assert odds(state) == (27, 10, "2:1")


@pytest.mark.rule("7.4.2")
def test_a_leader_of_four_adds_three_to_a_one_and_a_two():
    state = stage("Kemal 3228, T46-1 3228, T46-2 3228, 232-Bde 3229", "Combat")
    assert odds(fight(state, "3229", "T46-1", "T46-2", "Kemal"))[0] == 6


DUEL = (
    "T1-1 0434, 702-Bn 0434, HQ-Asia 0433, TArt-1 0432, TArt-2 0432, TArt-3 0533, 19-Bde 0435,"
    "XX-Art-1 0438, Forester 0237"
)


@pytest.mark.rule("7.4.7")
def test_range_three_needs_the_card():
    state = fight(stage(DUEL, "Combat"), "0435", "T1-1", "702-Bn")
    assert odds(state) == (7, 7, "1:1")
    state = declare(stage(DUEL, "Combat", cards=["Some Fire Control"]), "0435", "T1-1", "702-Bn")
    play(until(state, "support"), "play Some Fire Control; join TArt-1; join TArt-2; join TArt-3")
    assert odds(until(state, "target")) == (14, 7, "2:1")


@pytest.mark.rule("7.4.7", "4.6", "6.1.3")
def test_the_defender_answers_with_guns_and_a_ship():
    hand = ["Some Fire Control", "Fire Control", "Naval Support"]
    state = declare(stage(DUEL, "Combat", cards=hand), "0435", "T1-1", "702-Bn")
    play(
        until(state, "support"),
        "play Some Fire Control; join TArt-1; join TArt-2; join TArt-3; done",
    )
    play(state, "play Fire Control; play Naval Support; join XX-Art-1; join Forester")
    assert odds(until(state, "target")) == (14, 14, "1:1")
    state = play(stage("Forester 0139, T7-1 0240", BRITISH_MOVE), "select Forester; move 0240")
    assert where(state, "Forester") == where(state, "T7-1")


@pytest.mark.rule("7.4.8")
def test_a_unit_ringed_at_a_distance_may_break_out():
    state = play(stage("19-Bde 3121, 21-Bde 3321, 28-Bde 3223, T46-1 3222", BRITISH_MOVE), "end")
    until(state, "breakout")
    assert offered(state, "break") == {"3222"}
    fight(play(state, "end"), "3222")
    assert facts(state, "attacked")[0]["units"] == ["28-Bde"]


@pytest.mark.rule("7.5.1")
def test_leaders_cancel_and_defending_guns_take_two():
    units = "Lawrence 3230, Sherifian 3230, Jemal 3229, T46-2 3229, TArt-1 3227"
    state = declare(stage(units, BRITISH_FIGHT, dice=[1]), "3229", "Sherifian", "Lawrence")
    until(play(state, "join TArt-1"), "target")
    assert die(state) == -2
    assert result(state) == ("1:1", "1A")  # 1 less 2 is read as 0


@pytest.mark.rule("8.3", "8.4")
def test_cavalry_shifts_add_up():
    state = declare(stage("13-Cav 3223, T46-1 3224", "Cavalry combat"), "3224", "13-Cav")
    until(play(state, "table cavalry"), "target")
    assert (odds(state)[2], result(state)[0]) == ("2:1", "2.5:1")
    assert "+1 charge (8.4), +1 from the rear (8.4), -1 rough (charts)" in log(state)


@pytest.mark.rule("10.3.2", "10.3.3", "7.5")
@pytest.mark.parametrize(("use", "outcome"), [("raise", ("2:1", "1DE")), ("right", ("3:1", "DR2"))])
def test_a_card_after_a_roll_of_three(use, outcome):
    state = stage(
        "19-Bde 3230, T7-1 3229, HQ-II 3226", BRITISH_FIGHT, cards=["Cover Fire"], dice=[3]
    )
    play(until(declare(state, "3229"), "after roll"), f"{use} Cover Fire")
    assert result(state) == outcome


@pytest.mark.rule("10.3.3", "10.3.4")
@pytest.mark.parametrize(("use", "outcome"), [("done", "BR"), ("right Forced March", "DR")])
def test_a_shift_saves_a_roll_of_two(use, outcome):
    units = "232-Bde 3230, XX-Art-1 3231, T7-1 3229, HQ-II 3226"
    state = declare(stage(units, BRITISH_FIGHT, cards=["Forced March"], dice=[2]), "3229")
    play(until(play(state, "join XX-Art-1"), "after roll"), use)
    assert (odds(state), result(state)[1]) == ((8, 3, "2:1"), outcome)
    assert cards.DECKS["british"].discards(state.game) == ["Forced March"] * (outcome == "DR")


def recovered(units):
    state = stage(units, "Recovery", side="turkish")
    return {
        id for each in facts(state, "recovered") if each["state"] == "panic" for id in each["units"]
    }


@pytest.mark.rule("9.2", "9.2.1")
def test_a_disrupted_hq_recovers_and_then_rallies():
    assert recovered(
        "HQ-II 3229 disrupted, T7-1 3226 panicked, T7-2 3230 panicked, T20-1 3225 panicked"
    ) == {"T7-1", "T7-2"}


@pytest.mark.rule("9.2.1")
def test_von_oppen_rallies_only_his_own_hex():
    assert recovered("Von-Oppen 3229 disrupted, Wagon-1 3229 panicked, T7-1 3228 panicked") == {
        "Wagon-1"
    }


@pytest.mark.rule("9.2.1", "6.4")
def test_the_jordan_and_zones_cut_a_recovery_path():
    assert not recovered("HQ-II 1944, T7-1 1644 panicked")
    assert not recovered("HQ-II 3229, T7-1 3226 panicked, 19-Bde 3328")
    assert recovered("HQ-II 1833, T7-1 1533 panicked") == {"T7-1"}
    assert not recovered("HQ-II 1833, T7-1 1533 panicked, 232-Bde 1633")


@pytest.mark.rule("11.1.1")
def test_nassib_falls_and_irregulars_appear_five_hexes_south():
    state = play(
        stage("Sherifian 3032", BRITISH_MOVE, dice=[4, 5]), "select Sherifian; move Nassib"
    )
    play(state, "claim; select Irregulars-1")
    assert where(state, "Irregulars-1") == "3036"
    seen = state.view("turkish").game
    assert [unit.type for unit in seen.stack(seen.board["3036"])] == ["unknown"]
    play(until(state, "uprising"), "select Irregulars-1; move 3035")
    assert where(state, "Irregulars-1") == "3035"

"""Surrender, prisoners, their guards and breakouts."""

import pytest

from falling_crescent import casualties
from falling_crescent.march import LEFT_FROM
from staging import markers, offered, play, refusal, where

from .helpers import (
    BRITISH_FIGHT,
    BRITISH_MOVE,
    FED,
    declare,
    fight,
    guarding,
    odds,
    reach,
    result,
    stage,
    until,
)

RING = "19-Bde 3230, 21-Bde 3228"

POCKET = "T46-2 3229, T7-2 3228, 19-Bde 3329, 232-Bde 3129, 233-Bde 3230"
"""Two Turkish hexes, with no way out but 3227."""


def attack_both(units, roll):
    state = stage(units, BRITISH_FIGHT, dice=[roll], options=FED)
    play(state, "target 3229; join 19-Bde; target 3228; resolve")
    return until(state, "target")


STRONG = "146-Regt 3229, T11-1 3229"
"""A defence of 9, so that the table starts at an attack of 3."""


def camps(**counts):
    def prepare(game):
        turks = (unit for unit in game.counters if unit.id[:2] in ("T2", "T4", "T5"))
        for guard, count in counts.items():
            prisoners = [next(turks) for _ in range(count)]
            for unit in prisoners:
                game.put(unit, "prisoners")
            casualties.assign(game, prisoners, game.unit(f"{guard[1:]}-Bde"))

    return prepare


FULL = "232-Bde {0}, 233-Bde {0}, 19-Bde 3230"

TWELVE_AND_ONE = camps(_232=6, _233=6, _19=1)


@pytest.mark.rule("4.3")
def test_arabs_and_prisoners_do_not_end_a_move_together():
    state = stage("232-Bde 3229, Sherifian 3230, 19-Bde 3230", BRITISH_MOVE, then=guarding)
    assert "3229" in reach(state, "19-Bde")
    assert refusal(play(state.clone(), "select Sherifian"), "move 3229") == "4.3"
    assert refusal(play(state, "select 232-Bde"), "move 3230") == "4.3"


@pytest.mark.rule("4.3", "7.5.3")
def test_arabs_advance_through_new_prisoners_and_do_not_stop_with_them():
    state = stage(f"{RING}, Sherifian 3330, T46-2 3229", BRITISH_FIGHT, dice=[3])
    play(until(declare(state, "3229", "19-Bde", "Sherifian"), "advance"), "select Sherifian")
    assert where(state, "T46-2") == "prisoners"
    assert "done" not in state.legal_actions()
    assert where(play(state, "move 3129"), "Sherifian") == "3129"


@pytest.mark.rule("7.4.8", "7.4.2")
def test_a_leader_who_has_broken_out_adds_nothing_to_those_he_joins():
    state = stage(f"{RING}, Jemal 3229, T1-1 3227", BRITISH_MOVE, dice=[1], options=FED)
    play(state, "end; break 3229; move 3228; move 3227")
    assert odds(fight(until(state, "target"), "3227", "21-Bde"))[1] == 4


@pytest.mark.rule("7.4.8")
def test_more_than_the_guard_may_enter_the_hex_of_a_failed_breakout():
    state = play(stage(f"{RING}, T7-1 3229", BRITISH_MOVE, dice=[6]), "end; break 3229")
    play(state, "select 19-Bde; select 21-Bde")
    assert [where(state, id) for id in ("T7-1", "19-Bde", "21-Bde")] == [
        "prisoners",
        "3229",
        "3229",
    ]


@pytest.mark.rule("7.5.4")
def test_guns_that_hold_prisoners_do_not_advance_with_them():
    def prepare(game):
        game.put(game.unit("T7-1"), "prisoners")
        casualties.assign(game, [game.unit("T7-1")], game.unit("XX-Art-1"))

    units = "XX-Art-1 3229, 232-Bde 3229, T1-1 3228, HQ-II 3226"
    state = until(declare(stage(units, "Combat", then=prepare, dice=[3]), "3229"), "advance")
    assert (result(state)[1], offered(state, "select")) == ("AR", {"232-Bde"})


@pytest.mark.rule("7.5.4")
def test_cavalry_that_takes_over_prisoners_after_six_points_has_none_left():
    state = stage("13-Cav 3236, 232-Bde 3229", BRITISH_MOVE, options=FED, then=guarding)
    play(state, "select 13-Cav; recon; via 3229; take 232-Bde")
    assert (state.view("british").context["points"], offered(state, "move")) == (0, set())


@pytest.mark.rule("5.3", "7.5.4")
def test_a_guard_that_leaves_by_an_overstacked_hex_costs_it_nothing():
    def mounted_guard(game):
        guarding(game)
        casualties.assign(game, [game.unit("T7-1")], game.unit("13-Cav"))

    units = "13-Cav 1151, 14-Cav 1152, 19-Bde 1152, 21-Bde 1152, 232-Bde 1152"
    state = stage(units, "Cavalry movement", options=FED, then=mounted_guard)
    assert play(state, "select 13-Cav; exit 1152; end").phase == "Cavalry combat"


@pytest.mark.rule("5.3", "7.5.4")
def test_a_guard_that_comes_back_in_the_cavalry_phase_obeys_the_stacking_limit():
    def away(game):
        game.put(game.unit("13-Cav"), "escorting")
        game[LEFT_FROM.of(game.unit("13-Cav"))] = game.board["1152"]

    state = stage("14-Cav 1152, 19-Bde 1152, 21-Bde 1152", "Cavalry movement", then=away)
    play(state, "place 1152; end")
    assert offered(state, "lose") == {"13-Cav", "14-Cav", "19-Bde", "21-Bde"}


@pytest.mark.rule("7.5.4")
def test_two_hexes_in_one_ring_surrender_together():
    state = attack_both(f"{POCKET}, 234-Bde 3227", 2)
    assert result(state)[1] == "DR"
    assert where(state, "T46-2") == where(state, "T7-2") == "prisoners"


@pytest.mark.rule("7.5.4", "7.5.2")
def test_a_friend_in_the_ring_serves_for_a_retreat_of_one_hex_but_not_of_two():
    for attacker, roll, outcome in (
        ("232-Bde", 1, ("DR2", "prisoners")),
        ("19-Bde", 2, ("DP", "prisoners")),
    ):
        state = stage(f"{POCKET}, 234-Bde 3227", BRITISH_FIGHT, dice=[roll], options=FED)
        fight(state, "3229", attacker)
        assert (result(state)[1], where(state, "T46-2")) == outcome
    state = stage(f"{POCKET}, 234-Bde 3227", BRITISH_FIGHT, dice=[2], options=FED)
    fight(state, "3228", "234-Bde")
    assert (result(state)[1], where(state, "T7-2")) == ("DR", "3229")


@pytest.mark.rule("7.5.4")
def test_an_exchange_takes_a_prisoner_though_its_loss_opens_the_ring():
    units = "T1-1 3229, HQ-II 3229, 232-Bde 3228, 233-Bde 3230"
    state = declare(
        stage(units, BRITISH_FIGHT, dice=[2], options=FED), "3229", "232-Bde", "233-Bde"
    )
    play(until(state, "loss"), "lose 232-Bde")
    assert result(state)[1] == "EX"
    play(state, "lose T1-1")
    assert where(state, "T1-1") == "prisoners"


@pytest.mark.rule("7.5.4")
def test_a_guard_comes_back_only_in_its_own_next_movement_phase():
    state = play(stage("232-Bde 0146", BRITISH_MOVE, then=guarding), "select 232-Bde; exit 0146")
    until(state, "arrival")
    assert (state.turn, state.phase) == (5, BRITISH_MOVE)


@pytest.mark.rule("4.2", "13.1.1")
def test_arabs_can_ride_past_damascus_without_entering_it():
    state = stage("Sherifian 3014", BRITISH_MOVE)
    play(state, "select Sherifian; via 3114; via 3113; via 3112; move 3011")
    assert (state.decision, where(state, "Sherifian")) == ("mover", "3011")
    assert state.view("british").to_dict()["status"]["Points"].startswith("British 0")


@pytest.mark.rule("7.4.1", "7.4.7")
def test_guns_that_bring_an_attack_on_to_the_table_must_fire():
    state = stage(f"Jewish 3230, XX-Art-1 3231, {STRONG}", BRITISH_FIGHT)
    play(state, "target 3229")
    assert list(map(str, state.legal_actions())) == ["join XX-Art-1"]
    assert odds(until(state, "target")) == (6, 9, "1:2")


@pytest.mark.rule("7.5.4", "7.5.3")
def test_a_guard_does_not_advance_into_a_hex_with_twelve_prisoners():
    units = f"{FULL.format(3228)}, Jemal 3229"
    state = stage(units, BRITISH_FIGHT, then=TWELVE_AND_ONE, options=FED)
    declare(state, "3229", "19-Bde")
    assert offered(play(state, "select 19-Bde"), "move") == {"3129", "3130", "3329", "3330"}


@pytest.mark.rule("7.5.4", "7.5.2")
def test_a_guard_does_not_retreat_with_prisoners_into_a_hex_with_twelve():
    units = f"{FULL.format(3231)}, {STRONG}"
    state = stage(units, BRITISH_FIGHT, then=TWELVE_AND_ONE, dice=[2], options=FED)
    assert offered(declare(state, "3229", "19-Bde"), "retreat") == {"3131", "3331"}
    units += ", T7-1 3031, T7-2 3431"
    state = stage(units, BRITISH_FIGHT, then=TWELVE_AND_ONE, dice=[2], options=FED)
    fight(state, "3229", "19-Bde")
    assert (where(state, "19-Bde"), markers(state, "19-Bde")) == ("3231", [])
    assert len(state.game.in_box("prisoners")) == 12


@pytest.mark.rule("5.4.3")
@pytest.mark.parametrize(("roll", "may_leave"), [(1, True), (6, False)])
def test_a_guard_that_must_make_for_water_does_not_leave_the_map_instead(roll, may_leave):
    def escort(game):
        game.put(game.unit("T7-1"), "prisoners")
        casualties.assign(game, [game.unit("T7-1")], game.unit("13-Cav"))

    state = play(stage("13-Cav 2452", BRITISH_MOVE, then=escort, dice=[roll]), "select 13-Cav")
    assert bool(offered(state, "exit")) == may_leave

"""Chapters 3 to 6: air, movement, railways, cavalry and zones."""

import pytest

from falling_crescent import railways
from falling_crescent.zones import zones_for
from staging import markers, offered, play, refusal, where

from .helpers import BRITISH_FIGHT, BRITISH_MOVE, facts, hex_marks, points, reach, stage, until


def raid(units, target, dice, **rest):
    return play(
        stage(units, "Air missions", dice=dice, **rest), f"select 1-AFC; target {target}; end"
    )


@pytest.mark.rule("3.1")
def test_a_captured_airfield_loses_its_aircraft_but_not_to_a_leader():
    state = play(stage("19-Bde 1235", BRITISH_MOVE), "select 19-Bde; move Jenin")
    assert where(state, "Jenin-Flight") == "destroyed"
    state = play(stage("Kemal 0447", "Movement"), "select Kemal; move Ramle")
    assert where(state, "1-AFC") == "Ramle"


@pytest.mark.rule("3.2", "3.3")
def test_range_is_thirty_but_a_transfer_has_none_and_azrak_holds_two():
    state = play(stage("T7-1 1020, T7-2 3012", "Air missions"), "select 1-AFC")
    assert "1020" in offered(state, "target")
    assert refusal(state, "target 3012") == "3.2"
    play(state, "transfer Azrak; select 14-Sqn")
    assert (where(state, "1-AFC"), offered(state, "transfer")) == ("Azrak", set())


@pytest.mark.rule("3.4")
def test_an_interception_turns_a_raid_back():
    state = play(raid("T7-1 0434", "0434", [5]), "select Jenin-Flight; end")
    assert facts(state, "interception") and not facts(state, "strike")


@pytest.mark.rule("3.5", "4.7.4", "4.8.4")
def test_a_strike_panics_even_an_hq_and_interdicts_the_line():
    state = play(raid("HQ-II 0638", "0638", [1]), "end")
    assert markers(state, "HQ-II") == ["panicked"]
    assert hex_marks(play(raid("", "0830", [2]), "end"), "interdicted") == ["0830"]


@pytest.mark.rule("3.6", "3.7")
def test_before_turn_three_only_the_turks_strike_and_only_azrak_intercepts():
    assert stage("T7-1 0434", "Air missions", turn=2).phase != "Air missions"
    state = stage("Sherifian 3229, 19-Bde 1646", "Air missions", side="turkish", turn=2, dice=[1])
    play(state, "select Deraa-Flight")
    assert offered(state, "target") == {"3229"}
    play(state, "target 3229; end")
    assert offered(state, "select") == {"X-Flight"}
    assert markers(play(state, "end"), "Sherifian") == ["disrupted"]


@pytest.mark.rule("4.1", "4.1.1", "4.1.5", "4.9")
def test_lack_of_supply_or_disruption_halves_a_move_once():
    state = stage("T7-1 3819, T7-2 3819 disrupted, HQ-II 3819, T20-1 3229 disrupted", "Movement")
    assert [points(state, id) for id in ("T7-1", "T7-2", "HQ-II", "T20-1")] == [3, 3, 8, 3]
    assert points(stage("T7-1 3819", "Movement", turn=1), "T7-1") == 6
    assert points(stage("T7-1 3819", "Movement", options={"supply.enabled": False}), "T7-1") == 6


@pytest.mark.rule("4.1.4", "6.3")
def test_zones_cut_a_british_path_unless_a_friend_stands_in_them():
    ring = "19-Bde 3229, T7-1 3228, T7-2 3230"
    assert points(stage(ring, BRITISH_MOVE), "19-Bde") == 3
    assert points(stage(f"{ring}, 21-Bde 3330", BRITISH_MOVE), "19-Bde") == 6


@pytest.mark.rule("4.2", "5.2")
def test_terrain_costs_and_the_minimum_move():
    assert "3224" in reach(stage("19-Bde 3227", BRITISH_MOVE), "19-Bde")
    assert "3223" not in reach(stage("19-Bde 3227", BRITISH_MOVE), "19-Bde")
    assert reach(stage("XX-Art-1 3224 disrupted", BRITISH_MOVE), "XX-Art-1") >= {"3223", "3225"}
    state = stage("13-Cav 0441", BRITISH_MOVE)
    walk = state.game.charts.land.mobility("horse", "west")
    assert walk.cost(state.game.board["0441"], state.game.board["0440"]) == 2


@pytest.mark.rule("4.3", "5.3", "13.1.1")
def test_the_excess_of_a_stack_is_lost():
    state = play(stage("T7-1 3229, T7-2 3229, T20-1 3229, HQ-II 3229", "Movement"), "end")
    assert offered(state, "lose") == {"T7-1", "T7-2", "T20-1"}
    assert where(play(state, "lose T7-2"), "T7-2") == "surrendered"
    state = stage("19-Bde 3229, 21-Bde 3229, 28-Bde 3229, 13-Cav 3028", "Cavalry movement")
    play(state, "select 13-Cav; move 3229; end; lose 19-Bde")
    assert state.view("british").to_dict()["status"]["Points"] == "British 0, Turkish 10"


@pytest.mark.rule("4.4.2", "4.5")
def test_the_jordan_is_crossed_only_at_a_crossing_and_never_by_arabs():
    assert (
        refusal(play(stage("Sherifian 1833", BRITISH_MOVE), "select Sherifian"), "move 1633")
        == "4.4.2"
    )
    assert "1844" not in reach(stage("XX-Art-1 1744", BRITISH_MOVE), "XX-Art-1")
    state = play(stage("19-Bde 1633", BRITISH_MOVE), "select 19-Bde; move 1733; bank east")
    assert markers(state, "19-Bde") == ["east_bank"]
    assert not offered(stage("19-Bde 1744, T7-1 1844", BRITISH_FIGHT), "target")


@pytest.mark.rule("4.7.3")
def test_a_panicked_unit_must_flee_north_and_surrenders_off_the_map():
    state = stage("T7-1 2926 panicked", "Movement")
    assert "end" not in state.legal_actions()
    assert where(until(play(state, "select T7-1"), "mover"), "T7-1")[2:] == "20"
    state = until(play(stage("T7-1 2802 panicked", "Movement"), "select T7-1"), "mover")
    assert where(state, "T7-1") == "surrendered"
    state = play(stage("T7-1 3229 panicked, 19-Bde 3227, 21-Bde 3028", "Movement"), "select T7-1")
    assert facts(until(state, "mover"), "fled")[0]["path"][1] == "3329"


@pytest.mark.rule("4.7.5", "7.5.5")
def test_abandoned_guns_are_lost_and_the_crew_cannot_rally_that_turn():
    state = play(stage("TArt-3 3229, 19-Bde 3231, HQ-II 3223", "Movement"), "abandon TArt-3")
    until(state, phase="Air missions")
    assert markers(state, "TArt-3") == ["panicked", "without_guns"]


@pytest.mark.rule("4.8", "4.8.1", "4.8.3")
def test_a_train_covers_five_hexes_a_point():
    state = stage("T7-1 2830, Caucasus 2830", "Movement")
    assert "entrain" not in play(state.clone(), "select Caucasus").legal_actions()
    play(state, "select T7-1; entrain; via 3119; detrain")
    assert float(state.view("turkish").context["points"]) == pytest.approx(6 - 2 - 13 / 5)
    state = play(stage("19-Bde 0446", BRITISH_MOVE), "select 19-Bde; entrain")
    assert refusal(state, "move 0444") == "4.8.1"


@pytest.mark.rule("4.8.4")
def test_a_train_unloads_before_a_cut():
    state = stage(
        "T7-1 2830", "Movement", then=lambda g: g.mark(g.board["3122"], railways.LIGHT_CUT)
    )
    assert refusal(play(state, "select T7-1; entrain"), "move 3122") == "4.8.4"
    assert markers(play(state, "move 3123"), "T7-1") == []


@pytest.mark.rule("4.8.5")
@pytest.mark.parametrize("card", [False, True])
def test_six_ride_and_railway_troops_add_seats_for_germans(card):
    riders = ", ".join(
        f"{id} 312{n} train"
        for n, id in enumerate(["T7-1", "T7-2", "T20-1", "T20-2", "T1-1", "T1-2"])
    )
    state = stage(
        f"{riders}, T1-3 2830, 701-Bn 2830, HQ-II 2830", "Movement", cards=["Railway Troops"]
    )
    if card:
        state.apply("play Railway Troops")
    assert "entrain" in play(state.clone(), "select HQ-II").legal_actions()
    assert "entrain" not in play(state.clone(), "select T1-3").legal_actions()
    assert ("entrain" in play(state, "select 701-Bn").legal_actions()) == card


@pytest.mark.rule("4.8.2")
def test_engineers_convert_two_hexes_together_and_one_alone():
    for units, done in (
        ("Eng-1 0443, Eng-2 0443", ["0443", "0444"]),
        ("Eng-1 0443", []),
        ("Eng-1 0444", ["0444"]),
    ):
        assert hex_marks(play(stage(units, BRITISH_MOVE), "end"), "converted") == done


@pytest.mark.rule("4.8.6", "9.2.2")
def test_a_cut_is_tried_once_a_phase_and_mended_by_a_turn_of_work():
    state = play(stage("Sherifian 3122", BRITISH_MOVE, dice=[3]), "end; cut 3122")
    assert (hex_marks(state, "light_cut"), state.phase) == (["3122"], BRITISH_FIGHT)
    for units, left in (("T7-1 3122", ["3122"]), ("T7-1 3122, T7-2 3122", [])):
        state = stage(
            units,
            "Draw cards",
            side="turkish",
            then=lambda g: g.mark(g.board["3122"], railways.HEAVY_CUT),
        )
        until(state, turn=5)
        assert (hex_marks(state, "heavy_cut"), hex_marks(state, "light_cut")) == ([], left)


@pytest.mark.rule("5.1", "5.1.1", "5.1.2", "5.1.3", "5.4.3")
def test_cavalry_away_from_water_rolls_by_the_stack():
    state = play(
        stage("13-Cav 3327, 14-Cav 3327", BRITISH_MOVE, dice=[6]), "select 13-Cav; join 14-Cav"
    )
    assert state.view("british").context["points"] == 4
    assert offered(state, "move") <= set(map(str, state.game.charts.land.water))
    assert "end" not in play(state, "move Ezra").legal_actions()
    assert not facts(play(stage("13-Cav 2831", BRITISH_MOVE), "select 13-Cav"), "foraged")
    first = stage("13-Cav 3327", BRITISH_MOVE, turn=1, scenario="without_lawrence")
    assert not facts(play(first, "select 13-Cav"), "foraged")
    assert (
        "recon"
        not in play(stage("13-Cav 2831 disrupted", BRITISH_MOVE), "select 13-Cav").legal_actions()
    )


@pytest.mark.rule("5.4", "5.4.1", "5.4.2", "8.1")
def test_reconnaissance_is_eleven_points_and_no_attack_and_cavalry_moves_once():
    state = play(stage("13-Cav 2831, 19-Bde 2831, T7-1 3229", BRITISH_MOVE), "select 13-Cav; recon")
    assert state.view("british").context["points"] == 11
    play(state, "move 3230; end")
    assert not offered(state, "target")
    play(state, "end")
    assert (refusal(state, "select 13-Cav"), refusal(state, "select 19-Bde")) == ("5.4.1", "5.4")


@pytest.mark.rule("6.1", "6.1.1", "6.1.2", "6.2")
@pytest.mark.parametrize(
    ("turks", "foot", "horse"),
    [
        ("T7-1 3229", 1, 0),
        ("T7-1 3229 disrupted", 0, 0),
        ("TMG-1 3229", 1, 1),
        ("Caucasus 3229", 1, 1),
        ("T7-1 3229, Jemal 3229", 1, 1),
        ("HQ-II 3229", 1, 0),
    ],
)
def test_which_zones_stop_whom(turks, foot, horse):
    state = stage(f"{turks}, XX-Art-1 3131, AC-1 3031", BRITISH_MOVE)
    assert ("3329" not in reach(state, "XX-Art-1")) == bool(foot)
    assert (
        state.game.board["3230"] in zones_for(state.game, state.game.unit("AC-1"))["east"]
    ) == bool(horse)


@pytest.mark.rule("4.8.4")
def test_a_unit_entrains_beside_an_enemy_on_the_line_and_rides_away():
    state = play(stage("T7-1 3122, 19-Bde 3123", "Movement"), "select T7-1; entrain")
    assert refusal(state, "move 3124") == "4.8.4"
    assert where(play(state, "move 3012"), "T7-1") == "3012"
    state = stage(
        "T7-1 3122", "Movement", then=lambda g: g.mark(g.board["3122"], railways.LIGHT_CUT)
    )
    assert "entrain" not in offered(play(state, "select T7-1"))


@pytest.mark.rule("5.2", "4.4.1")
@pytest.mark.parametrize("id", ["Sherifian", "Dummy-1"])
def test_arab_cavalry_pays_for_a_trench_and_so_does_a_dummy(id):
    """With five points, over clear ground. 1132 is a trench, and 1131 is as far off."""
    for start, reached in (("1532", {"1131", "1132"}), ("1632", {"1131"})):
        state = stage(f"{id} {start} disrupted", BRITISH_MOVE, scenario="lawrence_alone")
        assert reach(state, id) & {"1131", "1132"} == reached


@pytest.mark.rule("5.1")
def test_water_is_checked_when_the_move_begins_whatever_an_earlier_phase_found():
    state = play(stage("13-Cav 3327", BRITISH_MOVE, dice=[1, 6]), "select 13-Cav; done")
    play(until(state, "mover", phase="Cavalry movement"), "select 13-Cav")
    assert [found["roll"] for found in facts(state, "foraged")] == ["roll 1", "roll 6"]

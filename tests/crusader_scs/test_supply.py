"""Supply (1.8)."""

import pytest

import hexwar_core as hexwar
from hexwar_core.api import Edit, give, held_by
from staging import markers, play

from .helpers import cited, pass_until, stage, steps


def supplied(id, units, side="axis", **rest):
    return "unsupplied" not in markers(stage(units, "Supply", side, **rest), id)


@pytest.mark.rule("1.8a")
def test_with_no_enemy_in_the_way_an_hq_must_trace_by_road():
    state = stage({"DAK-HQ": "10.08", "19-Inf": "10.03"}, "Supply", "axis")
    assert markers(state, "DAK-HQ") == markers(state, "19-Inf") == ["unsupplied"]
    assert "1.8a" in cited(state)
    # The Trigh el Abd runs through 10.16.
    assert supplied("19-Inf", {"DAK-HQ": "10.16", "19-Inf": "10.03"})
    assert not supplied("19-Inf", {"DAK-HQ": "10.15", "19-Inf": "10.03"})


COAST_ROAD = "29.28 30.27 31.27 32.27 33.27 34.26 35.27 36.26 37.26 38.26 39.26"


@pytest.mark.rule("1.8a", "scs.supply")
@pytest.mark.parametrize(("blocked", "traces"), [(10, True), (11, False)])
def test_case_12_an_hq_goes_round_the_enemy_by_ten_hexes_but_not_eleven(game, blocked, traces):
    """Guns, which have no zones, stand on the only road. Passing each takes a hex off it."""
    guns = [unit.id for unit in game.units if unit.side == "allied" and unit.barrage]
    units = dict(zip(guns, COAST_ROAD.split()[:blocked], strict=False)) | {"21-HQ": "40.25"}
    assert supplied("21-HQ", units, options={"tracks_carry_supply": False}) == traces


@pytest.mark.rule("1.8a")
def test_option_hq_off_road():
    # The nearest road or track is the Trigh el Abd, at 05.17.
    anywhere = {"hq_off_road": True}
    assert supplied("19-Inf", {"21-HQ": "05.07", "19-Inf": "05.05"}, options=anywhere)
    assert not supplied("19-Inf", {"21-HQ": "05.06", "19-Inf": "05.05"}, options=anywhere)


@pytest.mark.rule("1.8a")
def test_option_tracks_carry_supply():
    units = {"21-HQ": "20.14"}  # on two tracks, and on no road
    assert supplied("21-HQ", units)
    assert not supplied("21-HQ", units, options={"tracks_carry_supply": False})


@pytest.mark.rule("1.8b")
def test_case_13_a_range_of_16_supplies_the_seventeenth_hex():
    # The track ends at 01.18, and no other way south is cheaper than the open desert.
    units = {"21-HQ": "01.18", "19-Inf": "01.01"}
    assert supplied("19-Inf", units)
    shorter = Edit(file="counters.csv", row="21-HQ", set={"supply_range": "15"})
    game = hexwar.load("crusader_scs", [hexwar.Variant("shorter", edits=[shorter])])
    assert markers(game.position(units, phase="Supply", side="axis"), "19-Inf") == ["unsupplied"]


@pytest.mark.rule("1.8b", "1.9a")
def test_a_dg_hq_supplies_any_nation_at_full_range():
    state = stage({"21-HQ": "01.18 DG", "2-MG": "01.01 unsupplied"}, "Supply", "axis")
    assert markers(state, "2-MG") == []
    assert "1.8" in cited(state)


@pytest.mark.rule("scs.supply", "1.8b")
def test_an_enemy_zone_blocks_supply_unless_a_friend_stands_in_it():
    # The corner's only neighbours are 61.01, 61.02 and 62.02. Area D supplies through the last.
    units = {"2-BW": "62.01", "3-Recon": "61.02"}
    assert not supplied("2-BW", units, "allied")
    assert supplied("2-BW", units | {"2-Kng": "62.02"}, "allied")
    assert supplied("2-BW", units | {"3-Recon": "61.02 DG"}, "allied")


@pytest.mark.rule("1.8e")
def test_a_source_supplies_units_within_its_own_range():
    # Area B, with a range of 10, begins at 22.01.
    state = stage({"2-BW": "11.01 unsupplied", "2-Kng": "10.01"}, "Supply")
    assert [markers(state, id) for id in ("2-BW", "2-Kng")] == [[], ["unsupplied"]]
    assert "1.8" in cited(state)


@pytest.mark.rule("1.8e", "1.8a")
def test_bardia_supplies_an_hq_as_a_unit_but_does_not_feed_it():
    def lose_area_a(game):
        give(game, "allied", game.board.regions["area_a"])

    units = {"21-HQ": "55.20", "19-Inf": "39.17"}
    assert supplied("19-Inf", units)
    assert supplied("21-HQ", units, prepare=lose_area_a)
    assert not supplied("19-Inf", units, prepare=lose_area_a)


@pytest.mark.rule("1.8f")
def test_a_captured_source_serves_nobody_until_it_is_retaken():
    state = stage({"3-Recon": "19.30", "2-BW": "16.31"}, "Movement", "axis")
    play(state, "select 3-Recon", "move 19.32")
    play(pass_until(state, "Exploitation", "axis"), "select 3-Recon", "move 24.27")
    assert markers(pass_until(state, "Exploitation", "allied"), "2-BW") == ["unsupplied"]
    assert markers(state, "3-Recon") == ["unsupplied"]
    play(pass_until(state, "Movement", "allied"), "select 2-BW", "move 19.32")
    assert markers(pass_until(state, "Exploitation", "allied"), "2-BW") == []


@pytest.mark.rule("1.8f")
def test_a_raider_captures_only_the_source_hex_in_which_it_stops():
    state = play(stage({"KDG": "01.24"}, "Movement"), "select KDG", "move 01.34")
    taken = held_by(state.game, "allied") & state.game.board.regions["area_a"]
    assert [hex.label for hex in taken] == ["01.34"]


@pytest.mark.rule("1.8e")
def test_cut_off_from_the_army_the_frontier_posts_are_supplied_as_scenario_2_has_them():
    """It marks only 48.08 out of supply. Here the New Zealanders close the way from Bardia."""
    posts = {"16-Inf": "54.10", "155-MG": "56.11", "1-104-Inf": "57.12", "Sollum-Det": "57.14"}
    cordon = {"21-NZ": "53.15", "22-NZ": "56.17", "23-NZ": "54.17"}
    state = stage(posts | cordon | {"15-Inf": "48.08"}, "Supply", "axis")
    assert [id for id in (*posts, "15-Inf") if markers(state, id)] == ["15-Inf"]


@pytest.mark.rule("1.8")
def test_supply_is_checked_only_in_the_owners_phase_and_kills_nobody():
    state = stage({"2-BW": "05.05", "19-Inf": "05.10"}, "Supply")
    assert [markers(state, id) for id in ("2-BW", "19-Inf")] == [["unsupplied"], []]
    assert steps(pass_until(state, "Movement", turn=4), "2-BW", "19-Inf") == [2, 2]


@pytest.mark.rule("1.8")
def test_option_supply_enabled():
    assert supplied("19-Inf", {"19-Inf": "05.05"}, options={"supply.enabled": False})

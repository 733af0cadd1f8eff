"""Supply (1.8)."""

import pytest

from hexwar_core.api import give
from staging import markers, play

from .helpers import cited, pass_until, stage, steps


def supplied(id, units, side="axis", **rest):
    return "unsupplied" not in markers(stage(units, "Supply", side, **rest), id)


@pytest.mark.rule("1.8a")
def test_case_12_an_hq_may_be_ten_hexes_off_the_roads():
    # The nearest road or track is the Trigh el Abd, at 05.17.
    assert supplied("19-Inf", {"21-HQ": "05.07", "19-Inf": "05.05"})
    state = stage({"21-HQ": "05.06", "19-Inf": "05.05"}, "Supply", "axis")
    assert markers(state, "21-HQ") == markers(state, "19-Inf") == ["unsupplied"]
    assert "1.8a" in cited(state)


@pytest.mark.rule("1.8a", "scs.supply")
def test_going_round_a_block_uses_up_the_same_ten_hexes():
    block = {"KDG": "05.17"}
    assert supplied("21-HQ", block | {"21-HQ": "05.12"})
    assert not supplied("21-HQ", block | {"21-HQ": "05.07"})


@pytest.mark.rule("1.8a")
def test_option_tracks_carry_supply():
    units = {"21-HQ": "20.14"}  # on two tracks, and 11 hexes from a road
    assert supplied("21-HQ", units)
    assert not supplied("21-HQ", units, options={"tracks_carry_supply": False})


@pytest.mark.rule("1.8b")
def test_case_13_a_range_of_16_supplies_the_seventeenth_hex():
    assert supplied("19-Inf", {"21-HQ": "05.18", "19-Inf": "05.01"})
    assert not supplied("19-Inf", {"21-HQ": "05.19", "19-Inf": "05.01"})


@pytest.mark.rule("1.8b", "1.9a")
def test_a_dg_hq_supplies_any_nation_at_full_range():
    state = stage({"21-HQ": "05.18 DG", "2-MG": "05.01 unsupplied"}, "Supply", "axis")
    assert markers(state, "2-MG") == []
    assert "1.8" in cited(state)


@pytest.mark.rule("scs.supply", "1.8b")
def test_an_enemy_zone_blocks_supply_unless_a_friend_stands_in_it():
    units = {"21-HQ": "05.10", "19-Inf": "01.01", "KDG": "02.02"}
    assert not supplied("19-Inf", units)
    assert supplied("19-Inf", units | {"20-Inf": "02.01"})
    assert supplied("19-Inf", units | {"KDG": "02.02 DG"})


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
    play(state, "select 3-Recon", "via 19.32", "move 24.27")
    assert markers(pass_until(state, "Exploitation", "allied"), "2-BW") == ["unsupplied"]
    assert markers(state, "3-Recon") == ["unsupplied"]
    play(pass_until(state, "Movement", "allied"), "select 2-BW", "move 19.32")
    assert markers(pass_until(state, "Exploitation", "allied"), "2-BW") == []


@pytest.mark.rule("1.8")
def test_supply_is_checked_only_in_the_owners_phase_and_kills_nobody():
    state = stage({"2-BW": "05.05", "19-Inf": "05.10"}, "Supply")
    assert [markers(state, id) for id in ("2-BW", "19-Inf")] == [["unsupplied"], []]
    assert steps(pass_until(state, "Movement", turn=4), "2-BW", "19-Inf") == [2, 2]


@pytest.mark.rule("1.8")
def test_option_supply_enabled():
    assert supplied("19-Inf", {"19-Inf": "05.05"}, options={"supply.enabled": False})

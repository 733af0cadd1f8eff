"""Air points, barrages and disorganization."""

import pytest

from staging import markers, offered, play, refusal, where

from .helpers import attack, cited, column, facts, pass_until, stage, steps

SPOTTED = {"KDG": "10.07", "19-Inf": "10.08"}


def air_points(dice, **rest):
    state = stage({}, "Air points", None, dice=dice, **rest)
    return state.view("allied").to_dict()["status"]["Air points"]


@pytest.mark.rule("1.11", "chart.air")
def test_each_side_rolls_for_air_with_the_turns_modifier():
    assert air_points([6, 6]) == "Allied 5, Axis 3"
    assert air_points([4, 6], turn=3) == "Allied 3, Axis 4"


@pytest.mark.rule("1.11")
def test_option_minimum_air():
    assert air_points([1, 2]) == "Allied 1, Axis 1"
    assert air_points([1, 2], options={"minimum_air": 0}) == "Allied 0, Axis 0"


@pytest.mark.rule("1.12b")
def test_option_extra_air():
    options = {"extra_air.allied": 1, "extra_air.axis": 2}
    assert air_points([6, 1], options=options) == "Allied 6, Axis 3"


@pytest.mark.rule("1.11")
def test_air_is_not_saved():
    state = pass_until(stage({}, "Air points", None, dice=[6, 6, 3, 5]), "Movement", turn=2)
    assert state.view("axis").to_dict()["status"]["Air points"] == "Allied 2, Axis 2"


@pytest.mark.rule("1.10b", "1.11b", "1.10d", "1.9")
@pytest.mark.parametrize(("gun", "total"), [("10.04", 17), ("10.03", 10)])
def test_case_15_a_gun_reaches_four_hexes_and_air_adds_five_each(gun, total):
    state = stage(SPOTTED | {"7-Med-Arty": gun}, "Barrage", air=(2, 0), dice=[9])
    play(attack(state, "10.08", "7-Med-Arty"), "air 2")
    assert facts(state, "barraged")[0]["points"] == total
    assert (steps(state, "19-Inf"), markers(state, "19-Inf")) == (1, ["DG"])


@pytest.mark.rule("1.13", "1.10d", "chart.barrage")
@pytest.mark.parametrize(
    ("side", "gun", "target", "hex", "end", "left"),
    [
        ("axis", "33-Arty", "2-BW", "20.28", "2-3", 2),
        ("allied", "7-Med-Arty", "19-Inf", "20.28", "13-17", 1),
        ("allied", "7-Med-Arty", "19-Inf", "55.19", "6-8", 2),
        ("axis", "33-Arty", "2-BW", "55.19", "13-17", 1),
        ("axis", "33-Arty", "2-BW", "48.08", "6-8", 2),
        ("axis", "33-Arty", "2-BW", "19.32", "9-12", 1),
        ("axis", "33-Arty", "2-BW", "61.11", "9-12", 1),
    ],
)
def test_case_16_terrain_shifts_17_points(side, gun, target, hex, end, left):
    south = f"{hex[:3]}{int(hex[3:]) - 1:02}"
    state = stage({gun: south, target: hex}, "Barrage", side, air=(2, 2), dice=[9])
    play(attack(state, hex, gun), "air 2")
    assert (column(state), steps(state, target)) == (end, left)
    assert markers(state, target) == ([] if end == "2-3" else ["DG"])


@pytest.mark.rule("1.10d", "1.9a")
def test_case_17_a_shift_off_the_table_stops_at_the_first_column():
    state = stage({"4-RHA": "10.05 moving DG", "19-Inf": "10.08"}, "Barrage", dice=[11])
    attack(state, "10.08")
    assert (facts(state, "barraged")[0]["points"], column(state)) == (1, "1")
    assert markers(state, "19-Inf") == ["DG"]
    assert "1.9a" in cited(state)


@pytest.mark.rule("1.11b", "1.10d")
def test_air_alone_reaches_anywhere_and_a_spotter_sees_over_an_escarpment():
    units = {"19-Inf": "27.23"}
    assert column(play(stage(units, "Barrage", air=(2, 0)), "target 27.23", "air 2")) == "4-5"
    state = stage(units | {"KDG": "28.23"}, "Barrage", air=(2, 0))
    assert column(play(state, "target 27.23", "air 2")) == "9-12"


@pytest.mark.rule("1.10c", "1.10b", "1.8g")
def test_a_gun_fires_once_in_supply_and_in_range_and_a_hex_is_hit_once():
    guns = dict.fromkeys(["4-RHA", "60-Fld", "2-RHA"], "10.06")
    guns |= {"1-RHA": "10.05 unsupplied", "104-RHA": "10.01"}
    state = stage(SPOTTED | guns | {"20-Inf": "10.09", "27-Inf": "10.20"}, "Barrage", dice=[2])
    attack(state, "10.08", "4-RHA")
    assert [refusal(state, f"target {hex}") for hex in ("10.08", "10.20")] == ["1.10c", "1.10b"]
    play(state, "target 10.09")
    rules = [refusal(state, f"join {id}") for id in ("4-RHA", "1-RHA", "104-RHA", "KDG")]
    assert rules == ["1.10c", "1.8g", "1.10b", "1.10b"]


@pytest.mark.rule("1.10f", "1.9")
def test_the_owner_may_put_both_steps_on_the_weakest_unit():
    state = stage(SPOTTED | {"1-Lt": "10.08"}, "Barrage", air=(3, 0), dice=[12])
    play(state, "target 10.08", "air 3", "lose 1-Lt", "lose 1-Lt")
    assert (steps(state, "19-Inf"), markers(state, "19-Inf")) == (2, ["DG"])
    assert [roll["purpose"] for roll in facts(state, "rolled")] == ["barrage", "reconstitution"]


@pytest.mark.rule("1.10e")
def test_nobody_advances_into_a_hex_that_a_barrage_emptied():
    state = stage({"KDG": "10.07", "27-MG": "10.08"}, "Barrage", air=(1, 0), dice=[12])
    play(state, "target 10.08", "end")
    assert (steps(state, "27-MG"), where(state, "KDG")) == (0, "10.07")
    assert not offered(state, "target")
    assert "1.10e" in cited(state)


@pytest.mark.rule("1.9b", "1.9")
def test_units_recover_at_the_end_of_their_own_turn_even_out_of_supply():
    state = stage({"19-Inf": "10.08 DG", "20-Inf": "10.07", "2-BW": "05.02 DG"}, "Exploitation")
    play(pass_until(state, "Movement", "axis"), "select 20-Inf", "move 10.08")
    assert [markers(state, id) for id in ("2-BW", "19-Inf", "20-Inf")] == [[], ["DG"], []]
    assert markers(pass_until(state, "Movement", "allied"), "19-Inf") == ["unsupplied"]

"""Retreats and advances, the awkward ones above all."""

import pytest

from staging import offered, play, refusal, where

from .helpers import attack, cited, facts, stage, steps

TANKS = dict.fromkeys(["7-Hus", "2-RTR", "2-BW"], "10.07")  # 13 points
PAIR = {"19-Inf": "10.08", "20-Inf": "10.08"}  # 8 points, so 2:1
CORNERED = dict.fromkeys(["7-Hus", "2-RTR", "2-BW"], "01.02") | dict.fromkeys(PAIR, "01.01")
D2R1, D2R2 = 8, 10


def beaten(units, roll, target="10.08", **rest):
    """TANKS attack, and the defender takes the table's losses in the order listed."""
    state = attack(stage(units, "Combat", dice=[roll], **rest), target, *TANKS)
    while state.decision == "loss":
        state.apply(state.legal_actions()[0])
    return state


@pytest.mark.rule("scs.retreat")
def test_a_retreat_goes_ever_farther_and_towards_the_rear():
    state = play(beaten(TANKS | PAIR, D2R2), "trade 0")
    assert offered(state, "retreat") == {"10.09", "09.09"}
    assert refusal(state, "retreat 11.09") == "scs.retreat"
    assert refusal(play(state, "retreat 10.09"), "retreat 09.09") == "scs.retreat"
    play(state, "retreat 10.10")
    assert [where(state, id) for id in PAIR] == ["10.10", "10.10"]
    assert steps(state, *PAIR) == [1, 1]


@pytest.mark.rule("scs.retreat")
def test_each_hex_may_be_traded_for_one_step_of_the_force():
    state = beaten(TANKS | PAIR, D2R2)
    assert offered(state, "trade") == {"0", "1", "2"}
    play(state, "trade 1", "lose 19-Inf")
    play(state, "retreat 10.09")
    assert (steps(state, *PAIR), where(state, "20-Inf")) == ([0, 1], "10.09")


@pytest.mark.rule("scs.retreat", "scs.zoc")
@pytest.mark.parametrize(
    "way", [["trade 2"], ["trade 0", "retreat 10.09", "lose 19-Inf", "retreat 10.10"]]
)
def test_case_22_two_hexes_in_zones_kill_as_surely_as_standing_fast(way):
    state = beaten(TANKS | PAIR | {"KDG": "11.10", "11-Hus": "08.09"}, D2R2)
    assert steps(state, *PAIR) == [1, 1]
    play(state, *way)
    assert [gone["unit"] for gone in facts(state, "eliminated")] == list(PAIR)


@pytest.mark.rule("scs.retreat")
def test_a_friend_in_the_zone_does_not_save_the_step():
    units = TANKS | PAIR | {"KDG": "09.10", "27-MG": "10.09"}
    state = play(beaten(units, D2R1), "trade 0", "retreat 10.09")
    assert offered(state, "lose") == set(PAIR)


@pytest.mark.rule("scs.retreat")
def test_a_stack_may_split():
    state = beaten(TANKS | PAIR, D2R1)
    play(state, "trade 0", "leave 20-Inf", "retreat 10.09", "retreat 09.09")
    assert [where(state, id) for id in PAIR] == ["10.09", "09.09"]


@pytest.mark.rule("scs.retreat")
def test_a_blocked_retreat_must_be_paid_in_steps():
    state = attack(stage(CORNERED | {"13-HQ": "02.01"}, "Combat", dice=[D2R1]), "01.01", *TANKS)
    play(state, "lose 19-Inf", "lose 20-Inf")
    assert (steps(state, *PAIR), where(state, "19-Inf")) == ([1, 0], "01.01")
    assert state.decision == "target"


@pytest.mark.rule("scs.retreat", "1.2")
def test_with_no_room_a_retreat_goes_on():
    full = dict.fromkeys(["27-MG", "Aosta-MG", "17-WPN"], "10.09")
    state = play(beaten(TANKS | PAIR | full, D2R1), "trade 0", "retreat 10.09")
    assert state.decision == "retreat"
    assert where(play(state, "retreat 10.10"), "19-Inf") == "10.10"
    assert state.decision == "advance"


@pytest.mark.rule("scs.retreat", "1.2")
def test_units_for_which_a_pocket_has_no_room_pay_once_between_them():
    units = dict.fromkeys(["7-Hus", "2-RTR", "2-BW"], "01.02")
    units = {id: f"{hex} DG" for id, hex in units.items()}  # no zones; 6.5 points
    units |= dict.fromkeys(["1-Lt", "2-Lt", "5-Lt"], "01.01") | {
        "27-MG": "02.01",
        "17-WPN": "02.01",
    }
    units |= {"13-HQ": "02.02", "30-HQ": "03.02", "4-RHA": "03.01"}
    state = attack(stage(units, "Combat", dice=[D2R1]), "01.01", *TANKS)
    play(state, "lose 1-Lt", "lose 2-Lt", "trade 0", "leave 1-Lt", "leave 2-Lt", "lose 1-Lt")
    assert [where(state, id) for id in ("5-Lt", "2-Lt")] == ["02.01", "01.01"]
    assert state.decision == "target"


@pytest.mark.rule("1.4e")
def test_a_unit_with_no_allowance_dies_if_its_stack_gives_ground():
    state = attack(stage(TANKS | PAIR | {"340-GAF": "10.08"}, "Combat", dice=[8]), "10.08", *TANKS)
    play(state, "lose 19-Inf", "lose 20-Inf")  # 13 to 9, A1D2r1
    held = play(state.clone(), "trade 1", "lose 19-Inf")
    assert where(held, "340-GAF") == "10.08"
    assert where(play(state, "trade 0"), "340-GAF") == "destroyed"
    assert "1.4e" in cited(state)


@pytest.mark.rule("scs.retreat")
def test_attackers_in_two_hexes_each_fall_back():
    units = {"Duke": "10.07", "1-TS": "11.08"} | PAIR
    state = attack(stage(units, "Combat", dice=[2]), "10.08", "Duke", "1-TS")  # 1:2, A2r1
    play(state, "lose Duke", "trade 0", "retreat 12.07")
    assert [where(state, id) for id in ("Duke", "1-TS")] == ["11.07", "12.07"]


@pytest.mark.rule("scs.combat")
def test_a_unit_that_retreated_defends_again_in_its_new_hex():
    units = TANKS | PAIR | {"27-MG": "10.09", "8-RTR": "10.10"}
    state = play(beaten(units, D2R1), "trade 0", "retreat 10.09", "lose 19-Inf", "done")
    assert facts(attack(state, "10.09"), "attacked")[-1]["defence"] == 2 + 2


@pytest.mark.rule("scs.advance")
def test_only_exploit_capable_units_follow_the_whole_retreat_and_zones_do_not_hinder():
    state = play(beaten(TANKS | PAIR, D2R2), "trade 0", "retreat 10.09", "retreat 10.10")
    play(state, "select 2-BW", "select 7-Hus", "move 10.09", "select 2-RTR", "done")
    assert [where(state, id) for id in TANKS] == ["10.09", "10.08", "10.08"]
    assert (steps(state, *TANKS), state.decision) == ([2, 2, 2], "target")


@pytest.mark.rule("scs.advance")
def test_a_traded_hex_shortens_the_advance():
    state = play(beaten(TANKS | PAIR, D2R2), "trade 1", "lose 19-Inf", "retreat 10.09")
    assert play(state, "select 7-Hus").decision == "advance"


@pytest.mark.rule("scs.advance", "1.9a")
def test_the_printed_retreat_counts_if_the_defender_dies_but_not_for_dg_units():
    state = beaten(TANKS | {"2-RTR": "10.07 DG", "27-MG": "10.08"}, 9)  # 5:1, D3r3
    play(state, "select 7-Hus", "move 10.09", "move 11.10", "select 2-RTR", "done")
    assert [where(state, id) for id in TANKS] == ["11.10", "10.08", "10.07"]


@pytest.mark.rule("scs.advance", "1.2")
def test_an_advance_keeps_to_the_stacking_limit():
    state = stage(TANKS | {"8-RTR": "11.08", "27-MG": "10.08"}, "Combat", dice=[4])  # D1
    play(attack(state, "10.08", *TANKS, "8-RTR"), *(f"select {id}" for id in TANKS))
    assert (where(state, "8-RTR"), state.decision) == ("11.08", "target")


@pytest.mark.rule("scs.advance")
def test_a_defender_never_advances():
    state = attack(stage({"RNF": "10.07"} | PAIR, "Combat", dice=[7]), "10.08")
    assert (steps(state, "RNF"), state.decision) == (0, "target")

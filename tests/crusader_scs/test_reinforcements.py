"""Reinforcements, emergency groups and reconstitution."""

import pytest

from hexwar_core.api import stock
from staging import markers, offered, play, refusal, where

from .helpers import attack, cited, crusader, facts, pass_until, points, stage, steps

KILLERS = {"allied": ["8-RTR", "42-RTR", "44-RTR"], "axis": ["1-8-Pz", "2-8-Pz", "1-5-Pz"]}


def killed(id, roll, hex="10.08", south="10.07", turn=3, others=None, **rest):
    """The unit is wiped out in combat, and the game stands at the winner's advance."""
    side = "allied" if crusader().unit(id).side == "axis" else "axis"
    units = {id: hex} | dict.fromkeys(KILLERS[side], south) | (others or {})
    state = stage(units, "Combat", side, turn=turn, dice=[12, *filter(None, [roll])], **rest)
    return attack(state, hex, *KILLERS[side])


def due(state):
    return {unit.id: turn for unit, (turn, _) in stock.turn_track(state.game).items()}


def scheduled(units=None, **rest):
    return stage(units or {}, "Turn track", None, **rest)


@pytest.mark.rule("1.4d")
@pytest.mark.parametrize(
    ("turn", "roll", "back"), [(3, 1, None), (3, 4, 7), (8, 4, None), (8, 3, 11)]
)
def test_case_5_the_roll_gives_the_turn_of_return(turn, roll, back):
    assert due(killed("19-Inf", roll, turn=turn)).get("19-Inf") == back


@pytest.mark.rule("1.4d")
@pytest.mark.parametrize(
    ("id", "setting", "back"),
    [
        ("1-8-Pz", {}, 2),
        ("7-Med", {}, 1),
        ("1-8-Pz", {"options": {"german_full_strength": False}}, 1),
        ("1-8-Pz", {"variants": ["no_german_edge"]}, 1),
        ("DAK-HQ", {}, 1),
    ],
)
def test_case_6_only_germans_return_at_full_strength(id, setting, back):
    state = pass_until(killed(id, 2, **setting), "Movement", "axis", turn=5)
    assert offered(state, "place") == {f"01.{row}" for row in range(25, 35)}
    assert steps(play(state, "place 01.33"), id) == back


@pytest.mark.rule("1.4d")
@pytest.mark.parametrize(
    ("id", "setting"),
    [
        ("33-Arty", {}),
        ("33-PJ", {}),
        ("Sollum-Det", {}),
        ("DAK-HQ", {"options": {"hq_reconstitutes": False}}),
        ("1-8-Pz", {"variants": ["no_reconstitution"]}),
    ],
)
def test_case_6_who_never_returns(id, setting):
    state = killed(id, 2, **setting)
    assert where(state, id) == "destroyed"
    assert [roll["purpose"] for roll in facts(state, "rolled")] == ["combat"]


@pytest.mark.rule("1.4d")
def test_case_6_a_unit_lost_on_the_ring_returns_in_tobruk_and_others_by_any_area():
    state = pass_until(killed("2-BW", 2, "20.28", "20.29"), "Movement", "allied", turn=5)
    assert (where(state, "2-BW"), steps(state, "2-BW")) == ("19.32", 1)
    state = pass_until(killed("2-BW", 2, "20.27", "20.26"), "Movement", "allied", turn=5)
    assert {"22.01", "44.01", "62.02", "62.10"} <= offered(state, "place")
    assert refusal(state, "place 19.32") == refusal(state, "place 01.33") == "scs.reinforcements"


@pytest.mark.rule("errata.tobruk")
def test_any_axis_unit_in_tobruk_ends_its_returns_pending_and_future():
    others = {"707-IG": "19.31", "2-Kng": "21.29"}
    state = killed("2-BW", 6, "20.28", "20.29", others=others)
    assert due(state) == {"2-BW": 9}
    play(pass_until(state, "Exploitation"), "select 707-IG", "move 19.32")
    assert (due(state), where(state, "2-BW")) == ({}, "destroyed")
    pass_until(state, "Combat", "axis", turn=4)
    play(attack(state, "21.29", *KILLERS["axis"]), "air 0", "air 0")
    pass_until(state, "Exploitation")
    assert [lost["unit"] for lost in facts(state, "lost_with_tobruk")] == ["2-BW", "2-Kng"]


@pytest.mark.rule("1.4d")
def test_case_3_a_scenarios_dead_count_from_the_turn_before_it():
    track = due(scheduled(scenario="nov25", dice=[1, 6]))
    assert (track["1-Lt"], track["7-Med"]) == (4, 9)


@pytest.mark.rule("scs.reinforcements")
def test_the_turn_track_of_the_campaign():
    track = due(scheduled())
    turns = sorted(track.values())
    assert {turn: turns.count(turn) for turn in turns} == {1: 31, 3: 5, 4: 4, 5: 1, 9: 7}
    assert [track[id] for id in ("9-Brs", "1-Buffs", "3-Lt", "Rand", "9-RB")] == [3, 4, 5, 9, 9]


def one_due(game):
    stock.schedule(game, game.unit("Rand"), 1, "area_e")


@pytest.mark.rule("scs.reinforcements")
def test_a_unit_arrives_in_a_zone_but_not_on_the_enemy_and_moves_in_full():
    state = stage({"3-Recon": "62.09"}, "Movement", prepare=one_due)
    assert (where(state, "Rand"), markers(state, "Rand")) == ("62.10", [])
    assert points(play(state, "select Rand")) == 10


@pytest.mark.rule("scs.reinforcements")
def test_a_unit_whose_area_is_closed_waits_a_turn():
    state = stage({"3-Recon": "62.09", "33-Recon": "62.10"}, "Movement", prepare=one_due)
    assert due(state) == {"Rand": 2}
    play(pass_until(state, "Movement", "axis"), "select 3-Recon", "move 62.10")
    assert where(pass_until(state, "Movement", "allied"), "Rand") == "62.09"


@pytest.mark.rule("1.12a", "2.0b")
def test_case_19_two_groups_arrive_next_turn_and_cost_two_points():
    state = play(stage({}, "Emergency", turn=2), "call allied-2", "call allied-3")
    assert offered(state, "call") == {"allied-1"}
    second = [
        "1-Pol",
        "2-Pol",
        "2-TS",
        "5-SA-Fld",
        "ILH",
        "Rand",
        "1-RDI",
        "1-SA-Fld",
        "68-Med-Arty",
    ]
    assert due(state) == dict.fromkeys([*second, "6-SA-AC", "1-Wor", "1-5-Mh", "3-2-Pjb"], 3)
    pass_until(state, "Barrage", "allied", turn=3)
    assert len(facts(state, "entered")) == 13
    assert pass_until(state, None).result.scores["allied"] == 1 - 2


@pytest.mark.rule("1.12a")
def test_the_axis_has_one_group_and_a_side_may_call_on_any_turn():
    state = play(stage({}, "Emergency", "axis"), "call axis-1")
    assert (due(state), state.phase) == (
        dict.fromkeys(["52-Med", "Gessi-MG", "PAI", "1-Cara"], 2),
        "Movement",
    )
    assert offered(stage({}, "Emergency", "axis", turn=11), "call") == {"axis-1"}


@pytest.mark.rule("1.12a")
def test_the_turn_9_brigade_comes_early_once_only():
    state = play(scheduled(), "call allied-1")
    assert due(state)["Rand"] == 2
    play(pass_until(state, "Emergency", "allied", turn=3), "call allied-2")
    assert "Rand" not in due(state)


@pytest.mark.rule("1.0a")
def test_case_4_scenario_2_skips_the_first_allied_turn():
    state = pass_until(
        scheduled(scenario="nov23", dice=[6] * 4 + [1] * 4), "Barrage", "axis", turn=4
    )
    turns = [(at["side"], at["turn"]) for at in facts(state, "phase") if at["phase"] == "Movement"]
    assert turns == [("axis", 3), ("allied", 4), ("axis", 4)]
    assert "1.0a" in cited(state)
    assert {"unit": "7-Hus", "hex": "22.01", "verb": "arrives"} in facts(state, "entered")


@pytest.mark.rule("1.0d")
def test_the_sequence_of_play():
    state = pass_until(stage({}, "Air points", None), "Emergency", turn=2)
    phases = ["Emergency", "Movement", "Barrage", "Combat", "Supply", "Exploitation", "Recovery"]
    assert [(at["side"], at["phase"]) for at in facts(state, "phase")] == [
        (None, "Air points"),
        *((side, phase) for side in ("allied", "axis") for phase in phases),
        (None, "Air points"),
        ("allied", "Emergency"),
    ]

"""Fire, sight and flags."""

import pytest

from staging import offered, play, refusal, where

from .helpers import MISS, banners, blocks, cited, dice_due, facts, legal, stage, tokens


def can_fire(pieces, **more):
    return pieces.split()[0] in offered(stage(pieces, **more), "select")


@pytest.mark.rule("base.fire", "base.combat")
def test_only_the_class_symbol_hits_and_a_unit_fires_once():
    state = play(stage("TBC-1 E6, Baldwin E6, MBC-1 G6", "sword helmet"), "select TBC-1")
    assert blocks(state, "MBC-1") == 4
    state = play(stage("TBC-1 E6 1, MBC-1 G6", "medium medium"), "select TBC-1")
    assert (blocks(state, "MBC-1"), legal(state)) == (2, {"end"})


@pytest.mark.rule("base.fire")
def test_a_unit_that_has_moved_fires_one_die():
    state = stage("MXB-1 D6, MBC-1 G6", phase="Movement", chance="manual")
    assert dice_due(play(state, "select MXB-1; move E6; end; select MXB-1")) == 1


@pytest.mark.rule("base.fire")
def test_an_adjacent_enemy_unit_stops_fire_but_a_lone_leader_does_not():
    state = play(stage("MXB-1 E6, LC-1 E5, LC-2 E7, MBC-1 G6"), "select MXB-1")
    assert refusal(state, "target G6") == "base.fire"
    state = play(stage("MXB-1 E6, Mawdud E5, MBC-1 G6"), "select MXB-1")
    assert offered(state, "target") == {"E5", "G6"}


@pytest.mark.rule("shaizar.crossbows")
def test_crusader_crossbows_reach_three_hexes_and_others_four():
    state = play(stage("MXB-1 E6, LC-1 E9, LC-2 E3, MBC-1 I6", "heavy heavy"), "select MXB-1")
    assert refusal(state, "target I6") == "shaizar.crossbows"
    assert "shaizar.crossbows" in cited(play(state, "target E9"))
    assert can_fire("LB E6, LC-1 E10")
    assert not can_fire("LB E6, LC-1 E11")
    assert can_fire("foe-MXB E6, MI-1 E10", side="seljuk")


@pytest.mark.rule("base.sight")
@pytest.mark.parametrize(
    ("pieces", "terrain", "seen"),
    [
        ("MXB-1 E6, LC-1 E8, MI-1 E7", "", False),
        ("MXB-1 E6, LC-1 E8, Baldwin E7", "", False),
        ("MXB-1 E6, LC-1 G6, MI-1 F5", "", True),
        ("MXB-1 E6, LC-1 G6, MI-1 F5, MI-2 F6", "", False),
        ("MXB-1 E6, LC-1 G6, MI-1 F5", "F6 forest", False),
        ("MXB-1 C1, LC-1 E1", "", True),
        ("MXB-1 C1, LC-1 E1, MI-1 D1", "", False),
        ("MXB-1 F1, LC-1 I1", "", True),
        *(("MXB-1 E6, LC-1 E8", f"E7 {kind}", False) for kind in ("hill", "forest", "camp")),
        *(("MXB-1 E6, LC-1 E8", f"E7 {kind}", True) for kind in ("broken", "ford", "river")),
        ("MXB-1 E6, LC-1 E8", "E8 hill", True),
        ("MXB-1 E6, LC-1 E8", "E7 hill, E8 hill", False),
        ("MXB-1 E6, LC-1 E8", "E6 hill, E7 hill", True),
        ("MXB-1 E6, LC-1 E9", "E6 hill, E8 hill", False),
    ],
)
def test_sight(pieces, terrain, seen):
    assert can_fire(pieces, terrain=terrain) == seen


@pytest.mark.rule("base.terrain")
@pytest.mark.parametrize(
    ("terrain", "dice"),
    [("G6 forest", 1), ("E6 ford", 1), ("E6 forest", 2), ("G6 ford", 2), ("G6 hill", 2),
     ("G6 broken", 2), ("E6 camp", 2)],
)  # fmt: skip
def test_terrain_caps_fire(terrain, dice):
    state = stage("MXB-1 E6, MBC-1 G6", terrain=terrain, chance="manual")
    assert dice_due(play(state, "select MXB-1")) == dice


def flagged(pieces, flags=1, **more):
    """Horse archers in H6 have just rolled flags against the first of these pieces."""
    roll = " ".join(["flag"] * flags + [MISS] * (2 - flags))
    state = play(stage(f"{pieces}, LBC-1 H6", roll, side="seljuk", **more), "select LBC-1")
    return (
        play(state, f"target {pieces.split()[1].strip(',')}") if offered(state, "target") else state
    )


@pytest.mark.rule("base.flags")
def test_each_flag_is_one_retreat_and_the_owner_picks_the_hex():
    state = flagged("MI-1 F6")
    assert (state.to_act, offered(state, "retreat")) == ("crusader", {"E6", "E7"})
    assert refusal(state, "retreat F5") == "base.flags"
    assert offered(flagged("MI-1 F6", 2), "retreat") == {"D5", "D6", "D7"}
    assert offered(flagged("MC-1 F6"), "retreat") == {"C5", "C6", "C7", "C8"}


@pytest.mark.rule("base.flags")
def test_each_hex_not_completed_costs_a_block():
    state = play(flagged("MC-1 F6", 2), "retreat A6")
    assert (where(state, "MC-1"), blocks(state, "MC-1")) == ("A6", 3)
    state = flagged("MC-1 F6, Mawdud E6", terrain="E7 river")
    assert (where(state, "MC-1"), blocks(state, "MC-1")) == ("F6", 1)
    assert banners(flagged("MC-1 F6 3, Mawdud E6, MI-1 E7")) == (0, 1)


@pytest.mark.rule("base.flags")
def test_the_path_that_loses_least_is_required_and_rough_ground_is_ignored():
    state = flagged("MI-1 F6, MI-2 D5, MI-3 D6", 2, terrain="E7 forest")
    assert (where(state, "MI-1"), blocks(state, "MI-1")) == ("D7", 4)


@pytest.mark.rule("base.flags")
def test_a_lone_friendly_leader_ends_a_retreat():
    state = flagged("MC-1 F6, Baldwin E6", terrain="E7 river")
    assert (where(state, "MC-1"), blocks(state, "MC-1")) == ("E6", 4)


@pytest.mark.rule("base.bolster", "base.terrain")
@pytest.mark.parametrize(
    ("pieces", "more", "most"),
    [
        ("MI-1 F6, MI-2 F5", {}, 0),
        ("MI-1 F6, MI-2 F5, Baldwin F7", {}, 1),
        ("MI-1 F6, Baldwin F6", {}, 1),
        ("HKC-1 F6", {}, 1),
        ("HKC-1 F6, Baldwin F6", {}, 2),
        ("HKC-1 F6, Baldwin F6, MI-1 F5, MI-2 F7", {}, 2),
        ("MI-1 F6", {"terrain": "F6 camp"}, 1),
        ("MC-1 F6", {"terrain": "F6 camp"}, 0),
        ("MI-1 F6", {"rampart": "F6 G6"}, 1),
        ("MI-1 F6", {"rampart": "F6 E6"}, 0),
        ("MI-1 F6", {"rampart": "G6 F6"}, 0),
    ],
)
def test_flags_that_may_be_ignored(pieces, more, most):
    assert max(map(int, offered(flagged(pieces, 2, **more), "ignore")), default=0) == most


@pytest.mark.rule("base.bravery")
def test_a_token_ignores_one_flag_more():
    state = flagged("HKC-1 F6", 2, tokens=(3, 0))
    assert tokens(play(state.clone(), "ignore 1")) == (3, 0)
    assert (tokens(play(state, "ignore 2")), where(state, "HKC-1")) == ((2, 0), "F6")
    assert offered(flagged("MI-1 F6", 2, tokens=(3, 0)), "ignore") == {"0", "1"}


@pytest.mark.parametrize(
    ("roll", "answer", "success"),
    [("light light", "", False), ("medium light", "", True),
     ("flag light", "; ignore 0; retreat J6", True), ("flag light", "; ignore 1", False)],
)  # fmt: skip
def test_an_attack_succeeds_if_it_costs_blocks_or_ground(roll, answer, success):
    state = play(stage("MXB-1 E6, MBC-1 G6", roll, tokens=(0, 1)), f"select MXB-1{answer}")
    assert facts(state, "fought", "success") == [success]

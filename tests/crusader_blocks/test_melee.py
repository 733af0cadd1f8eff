"""Close combat: terrain, evading, battle back, momentum, leaders and the reaction cards."""

import pytest

from staging import offered, play, refusal, where

from .helpers import (
    banners,
    blocks,
    cited,
    dice_due,
    dice_rolled,
    end_turn,
    facts,
    hand,
    legal,
    stage,
    tokens,
)

MISS_2, MISS_3, MISS_4 = (" ".join(["light"] * n) for n in (2, 3, 4))
KILL_3, KILL_4 = "sword sword sword", "sword sword sword sword"


def attack(pieces, *dice, **more):
    """The first of these pieces has just declared an attack on F6."""
    state = play(stage(pieces, *dice, **more), f"select {pieces.split()[0]}")
    return play(state, "target F6") if state.decision == "target" else state


@pytest.mark.rule("base.terrain")
@pytest.mark.parametrize(
    ("unit", "terrain", "dice"),
    [
        ("HI-1", "F6 hill", 2),
        ("HI-1", "E6 hill", 3),
        ("HI-1", "E6 hill, F6 hill", 3),
        ("HKC-1", "E6 hill", 2),
        ("HKC-1", "E6 hill, F6 hill", 2),
        *(
            ("HI-1", f"{h} {kind}", 2)
            for h in ("E6", "F6")
            for kind in ("forest", "broken", "ford")
        ),
        ("HI-1", "E6 camp", 3),
        ("HI-1", "F6 camp", 4),
        ("HI-1", "E6 camp, F6 forest", 1),
    ],
)
def test_terrain_caps_a_units_dice(unit, terrain, dice):
    state = attack(f"{unit} E6 1, MBC-1 F6", terrain=terrain, chance="manual")
    assert dice_due(play(state, "stand")) == dice


@pytest.mark.rule("base.terrain")
@pytest.mark.parametrize(
    ("defender", "more", "left"),
    [
        ("foe-MI", {}, 2),
        ("foe-MI", {"terrain": "F6 camp"}, 3),
        ("MBC-1", {"terrain": "F6 camp"}, 2),
        ("foe-MI", {"rampart": "F6 E6"}, 3),
        ("foe-MI", {"rampart": "F6 E7"}, 2),
    ],
)
def test_sheltered_foot_ignores_a_sword(defender, more, left):
    state = play(attack(f"MI-1 E6, {defender} F6", "sword sword light", **more), "stand")
    assert blocks(state, defender) == left


@pytest.mark.rule("base.helmets")
@pytest.mark.parametrize(("leader", "left"), [("E6", 2), ("D6", 2), ("C6", 4)])
def test_helmets_hit_with_a_leader_in_or_beside_the_hex(leader, left):
    state = attack(f"MI-1 E6, Baldwin {leader}, MBC-1 F6", "helmet helmet light")
    assert blocks(play(state, "stand"), "MBC-1") == left


@pytest.mark.rule("base.battle_bonus")
def test_a_token_adds_one_die_beyond_the_terrain_cap_for_either_side():
    state = attack("MI-1 E6, MBC-1 F6", MISS_3, MISS_3, terrain="F6 hill", tokens=(2, 2))
    play(state, "stand; spend; spend")
    assert (dice_rolled(state), tokens(state)) == ([3, 3], (1, 1))


@pytest.mark.rule("base.battle_back")
def test_battle_back_is_optional_unanswered_and_earns_no_momentum():
    state = play(attack("TBC-1 E6 3, MBC-1 F6", MISS_2, KILL_3, hand=["First Strike"]), "stand")
    assert legal(state) == {"strike", "pass"}
    assert blocks(play(state.clone(), "pass"), "TBC-1") == 3
    play(state, "strike")
    assert (banners(state), where(state, "MBC-1")) == ((0, 1), "F6")
    assert facts(state, "fought", "success") == [False]


@pytest.mark.rule("base.battle_back")
def test_a_unit_whose_retreat_is_blocked_still_battles_back():
    state = attack("MI-1 E6, MBC-1 F6, MI-2 G6, MI-3 G7", "flag light light", KILL_3)
    play(state, "stand; strike")
    assert (blocks(state, "MBC-1"), blocks(state, "MI-1")) == (1, 1)


def test_the_shift_is_a_die_for_the_attacker_alone():
    state = attack("MI-1 E6, MBC-1 F6", MISS_4, MISS_3, combat__shift=1)
    assert dice_rolled(play(state, "stand; strike")) == [4, 3]
    assert dice_rolled(attack("MXB-1 D6, MBC-1 F6", MISS_3, combat__shift=1)) == [3]
    assert dice_rolled(attack("MXB-1 D6, MBC-1 F6", "light", combat__shift=-5)) == [1]


@pytest.mark.rule("base.evade")
@pytest.mark.parametrize(
    ("defender", "evades"),
    [("LC-1", "MI-1 MC-1 HKC-1 TBC-1"), ("foe-LB", "MI-1 MC-1 HKC-1 TBC-1"),
     ("MBC-1", "MI-1 HKC-1"), ("HBC-1", "MI-1"), ("foe-MI", "")],
)  # fmt: skip
def test_who_may_evade_whom(defender, evades):
    for unit in ("MI-1", "MC-1", "HKC-1", "TBC-1"):
        assert ("evade" in legal(attack(f"{unit} E6, {defender} F6"))) == (unit in evades)


@pytest.mark.rule("base.evade")
def test_an_evader_goes_two_hexes_and_nobody_battles_back_or_advances():
    state = play(attack("MC-1 E6, LC-1 F6", "light sword flag"), "evade")
    assert offered(state, "retreat") == {"H5", "H6", "H7"}
    play(state, "retreat H5")
    assert (blocks(state, "LC-1"), state.decision) == (3, "combat")
    assert play(attack("MC-1 E6, LC-1 F6 1", MISS_3), "evade").decision == "combat"


@pytest.mark.rule("base.evade", "base.flags")
@pytest.mark.parametrize(
    ("answer", "told"),
    [("evade; retreat H6", ("evaded", "base.evade")),
     ("stand; retreat J6", ("retreated", "base.flags"))],
)  # fmt: skip
def test_the_log_tells_an_evasion_from_a_retreat(answer, told):
    state = play(attack("MC-1 E6, LC-1 F6", "flag heavy heavy"), answer)
    assert [(event.kind, event.rule) for event in state.events if "path" in event.facts] == [told]


@pytest.mark.rule("base.evade")
def test_an_evader_goes_one_hex_only_if_it_must_and_cannot_evade_with_none():
    def evades_to(others, terrain):
        state = attack(f"MC-1 E6, LC-1 F6{others}", KILL_3, terrain=terrain)
        return where(play(state, "evade"), "LC-1"), blocks(state, "LC-1")

    assert evades_to(", LC-2 H5", "H6 river") == ("H7", 4)
    assert evades_to(", LC-2 H5", "G7 river, H6 river") == ("G6", 4)
    assert evades_to(", Mawdud G6", "G7 river") == ("G6", 4)
    assert legal(attack("MC-1 E6, LC-1 F6, Baldwin G6", terrain="G7 river")) == {"stand"}


@pytest.mark.rule("base.parthian")
def test_the_parthian_shot_scores_class_symbols_only_and_needs_a_survivor():
    state = play(attack("MC-1 E6, LBC-1 F6", KILL_3, "medium flag"), "evade")
    assert (blocks(state, "MC-1"), where(state, "MC-1"), state.decision) == (3, "E6", "retreat")
    assert dice_rolled(play(attack("MC-1 E6, LBC-1 F6 1", MISS_3), "evade")) == [3]


@pytest.mark.rule("base.parthian")
@pytest.mark.parametrize(
    ("unit", "parthian", "shoots"),
    [("MBC-1", "light", False), ("MBC-1", "all_bow_cavalry", True),
     ("HBC-1", "all_bow_cavalry", True), ("LC-1", "all_bow_cavalry", False)],
)  # fmt: skip
def test_who_has_a_parthian_shot(unit, parthian, shoots):
    state = play(attack(f"MI-1 E6, {unit} F6", KILL_3, parthian=parthian), "evade")
    assert ("base.parthian" in cited(state)) == shoots


@pytest.mark.rule("base.momentum")
def test_cavalry_advances_goes_a_hex_further_and_fights_once_more():
    state = attack("MC-1 E6, MBC-1 F6 1, MBC-2 H6 1, MBC-3 I6", KILL_3, KILL_3)
    play(state, "stand; select MC-1")
    assert offered(state, "move") == {"E6", "E7", "F5", "F7", "G6", "G7"}
    play(state, "move G6; pass; target H6; stand; select MC-1; pass")
    assert (where(state, "MC-1"), banners(state), legal(state)) == ("H6", (2, 0), {"end"})
    assert facts(state, "fought", "success") == [True, True]


@pytest.mark.rule("base.momentum")
@pytest.mark.parametrize(("leader", "next_up"), [("E6", "bonus melee"), ("D6", "combat")])
def test_foot_has_no_extra_hex_and_a_bonus_melee_only_with_a_leader(leader, next_up):
    state = attack(f"MI-1 E6, Baldwin {leader}, MBC-1 F6 1, MBC-2 G6", KILL_3)
    assert play(state, "stand; select MI-1; pass").decision == next_up


@pytest.mark.rule("base.momentum")
def test_a_unit_that_does_not_advance_has_no_bonus_melee():
    state = play(attack("MC-1 E6, MBC-1 F6 1, MBC-2 F5", KILL_3), "stand; done")
    assert legal(state) == {"end"}


@pytest.mark.rule("base.momentum", "base.terrain")
def test_momentum_goes_only_where_a_move_could():
    pieces = "MC-1 E6, Baldwin E6, MBC-1 F6 1, MI-1 E7, Tancred F5, Mawdud F7, MBC-2 G6"
    state = play(attack(pieces, KILL_3, terrain="G7 river"), "stand; select MC-1")
    assert offered(state, "move") == {"E6"}
    state = attack("MC-1 E6, MBC-1 F6 1, MBC-2 G6", "sword sword", terrain="F6 forest")
    assert legal(play(state, "stand; select MC-1; pass")) == {"end"}


@pytest.mark.rule("base.knights")
def test_a_knights_extra_hex_carries_it_on():
    state = play(attack("HKC-1 E6, MBC-1 F6", KILL_4), "stand; select HKC-1")
    assert offered(state, "move") == {"F7", "G6", "G7"}
    assert refusal(state, "move F5") == "base.knights"


@pytest.mark.rule("base.leader_casualty", "base.banners")
def test_a_fallen_leader_is_a_banner_and_steadies_nobody():
    state = attack("MI-1 E6, MBC-1 F6, Mawdud F6", "sword flag light", "helmet helmet")
    play(state, "stand")
    assert (banners(state), state.decision) == ((1, 0), "retreat")


@pytest.mark.rule("base.leader_casualty")
@pytest.mark.parametrize("first", ["sword", "light"])
def test_a_leader_is_checked_once_for_a_roll_whether_hits_or_flags_cost_the_blocks(first):
    pieces = "MI-1 E6, foe-MI F6, Mawdud F6, MI-2 G6, MI-3 G7"
    state = play(attack(pieces, f"{first} flag flag", "helmet flag"), "stand; ignore 1")
    assert len(facts(state, "casualty_check", "faces")) == 1
    assert blocks(state, "foe-MI") == (2 if first == "sword" else 3)


@pytest.mark.rule("base.leader_evade")
def test_a_leader_whose_unit_dies_evades_through_friends_and_the_victor_may_advance():
    pieces = "MI-1 E6, MBC-1 F6 1, Mawdud F6, LC-1 G6, Bursuq H5, Baldwin G7"
    state = play(attack(pieces, KILL_3, "flag", terrain="I7 river"), "stand")
    assert offered(state, "retreat") == {"G6", "H6", "I5", "I6"}
    assert where(play(state, "retreat G6; select MI-1"), "MI-1") == "F6"


@pytest.mark.rule("base.lone_leader", "base.leader_evade")
def test_a_lone_leader_dies_to_a_helmet_or_evades_and_gives_no_momentum():
    state = attack("MC-1 E6, Mawdud F6", "helmet light light")
    assert (banners(state), state.decision) == ((1, 0), "combat")
    assert play(attack("MC-1 E6, Mawdud F6", KILL_3), "retreat G6").decision == "combat"
    assert banners(attack("MC-1 E6, Mawdud F6", KILL_3, terrain="G6 river, G7 river")) == (1, 0)
    assert banners(attack("MXB-1 D6, Mawdud F6", "helmet light")) == (1, 0)


@pytest.mark.rule("base.leader_escape")
@pytest.mark.parametrize(("roll", "fate"), [("helmet flag", "destroyed"), (MISS_2, "H6")])
def test_a_leader_escapes_through_the_weaker_enemy(roll, fate):
    state = attack("MC-1 E6, Mawdud F6, HI-1 G6, MXB-1 G7", KILL_3, roll)
    assert not {"G6", "G7"} & offered(state, "retreat")
    assert where(play(state, "retreat H6"), "Mawdud") == fate


@pytest.mark.rule("base.leader_evade")
def test_a_crusader_leader_leaves_by_his_baseline_for_no_banner():
    state = play(stage("MBC-1 C6, Baldwin B6", KILL_3, side="seljuk"), "select MBC-1; exit")
    assert (where(state, "Baldwin"), banners(state)) == ("withdrawn", (0, 0))


@pytest.mark.rule("card.first_strike", "base.draw")
def test_first_strike_rolls_first_instead_of_battling_back_and_is_redrawn_first():
    theirs = ["First Strike", "Rally", "Leaders", "Ambush", "Ambush"]
    state = attack("MI-1 E6, MBC-1 F6", "sword light light", MISS_3, theirs=theirs)
    play(state, "play First Strike")
    assert facts(state, "struck", "purpose") == ["first strike", "melee"]
    assert (blocks(state, "MI-1"), state.decision, len(hand(state, "seljuk"))) == (3, "combat", 4)
    assert facts(end_turn(state), "drew", "side")[:2] == ["seljuk", "crusader"]


@pytest.mark.rule("card.first_strike")
@pytest.mark.parametrize(("roll", "then"), [(KILL_3, ""), ("flag light light", "; retreat D6")])
def test_an_attack_lapses_if_first_strike_kills_or_drives_off_the_attacker(roll, then):
    state = attack("MI-1 E6 3, MBC-1 F6", roll, theirs=["First Strike"])
    play(state, f"play First Strike{then}")
    assert (dice_rolled(state), facts(state, "fought", "success")) == ([3], [False])


def test_an_attack_is_counted_even_if_the_answer_to_it_ends_the_game():
    state = attack("MI-1 E6 3, MBC-1 F6", KILL_3, theirs=["First Strike"], banners=(0, 5))
    assert play(state, "play First Strike").result.winner == "seljuk"
    assert facts(state, "fought", "success") == [False]


def ambushed(roll):
    state = attack("MC-1 E6, MBC-1 F6 1, MBC-2 G6, LC-1 G7", KILL_3, roll, theirs=["Ambush"])
    return play(state, "stand; select MC-1; done; play Ambush; select MBC-2")


@pytest.mark.rule("card.ambush")
def test_an_ambush_adds_two_dice_and_draws_the_bonus_melee_on_itself():
    state = ambushed(f"sword {MISS_4}")
    assert (dice_rolled(state), blocks(state, "MC-1")) == ([3, 5], 3)
    assert legal(state) == {"target G6", "pass"}
    assert refusal(state, "target G7") == "card.ambush"


@pytest.mark.rule("card.ambush")
def test_an_ambush_that_drives_the_unit_back_ends_its_momentum():
    state = play(ambushed(f"flag {MISS_4}"), "retreat C6")
    assert (state.decision, where(state, "MBC-2")) == ("combat", "G6")

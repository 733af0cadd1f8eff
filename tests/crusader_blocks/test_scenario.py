"""The scenario's own rules: the skirmish, the off-map box, the objectives and victory."""

import pytest

from crusader_blocks.hands import LAST_CARD
from hexwar_core.plugin.ledger import ledger
from staging import offered, play, refusal, where

from .helpers import (
    banners,
    blocks,
    card,
    dice_rolled,
    end_turn,
    facts,
    hand,
    legal,
    ordered,
    shaizar,
    stage,
    tokens,
)

KILL, MISS_2, MISS_3 = "sword sword sword", "heavy heavy", "heavy heavy heavy"


@pytest.mark.rule("shaizar.council", "base.set_up")
def test_the_war_council_and_the_armies(game):
    state = game.start(seed=1)
    assert (state.to_act, state.decision, tokens(state)) == ("crusader", "card", (4, 3))
    assert [len(hand(state, side)) for side in game.sides] == [5, 5]
    strength = [sum(map(state.game.steps, state.game.units(side))) for side in game.sides]
    assert strength == [56 + 3, 60 + 3]
    assert (where(state, "Baldwin"), where(state, "Mawdud")) == ("C7", "J7")


@pytest.mark.rule("shaizar.skirmish")
@pytest.mark.parametrize("face", ["light", "medium", "heavy", "helmet", "flag", "sword"])
@pytest.mark.parametrize(
    ("side", "free"), [("crusader", "sword helmet flag"), ("seljuk", "sword helmet")]
)
def test_the_roll_comes_before_the_card_and_limits_melee_to_one_unit(side, free, face):
    pieces, own = "MI-1 E6, MI-2 E9, MBC-1 F6, MBC-2 F8", "MI" if side == "crusader" else "MBC"
    state = stage(
        pieces, face, "light light light heavy heavy", phase="Opening", side=side,
        hand=["Clash of Shields"],
    )  # fmt: skip
    assert facts(state, "skirmish", "face") == [face]
    play(state, f"play Clash of Shields; end; select {own}-1; stand; pass")
    if face in free:
        assert f"select {own}-2" in legal(state)
    else:
        assert refusal(state, f"select {own}-2") == "shaizar.skirmish"


@pytest.mark.rule("shaizar.skirmish")
def test_an_evaded_attack_takes_the_turns_melee_and_fire_is_never_limited():
    state = stage("MI-1 E6, MI-2 E9, MXB-1 D8, LC-1 F6, MBC-2 F8", KILL, restricted=True)
    assert offered(play(state, "select MI-1; evade; retreat H6"), "select") == {"MXB-1"}


@pytest.mark.rule("shaizar.skirmish")
@pytest.mark.parametrize(
    ("restricted", "option", "allowed"),
    [(True, True, True), (True, False, False), (False, False, True)],
)
def test_the_one_attacker_keeps_its_bonus_melee(restricted, option, allowed):
    pieces = "MC-1 E6, MBC-1 F6 1, MBC-2 G6"
    state = stage(pieces, KILL, restricted=restricted, skirmish_bonus_melee=option)
    play(state, "select MC-1; stand; select MC-1; done; pass")
    assert ("target G6" in legal(state)) == allowed


@pytest.mark.rule("shaizar.skirmish")
def test_only_one_unit_closes_on_a_restricted_turn():
    pieces = "MXB-1 D5, MXB-2 D7, MBC-1 F6"
    state = card("Fire and Close", pieces, MISS_3, MISS_3, MISS_2, restricted=True)
    play(state, "order MXB-1; order MXB-2; end; select MXB-1; select MXB-2; end; select MXB-1")
    assert play(state, "move E6; stand; pass").decision == "card"


@pytest.mark.rule("shaizar.no_swarming")
def test_seljuk_light_cavalry_neither_swarms_nor_feigns_a_retreat():
    pieces = "MI-1 E6, LC-1 F5, LC-2 F6"
    state = play(stage(pieces, MISS_2, side="seljuk", tokens=(0, 3)), "select LC-1; stand")
    assert legal(state) == {"strike", "spend"}
    assert dice_rolled(play(state, "strike")) == [2]
    assert legal(play(stage(pieces, tokens=(0, 3)), "select MI-1; target F6")) == {"stand", "evade"}


def test_the_ledger_credits_the_sheet_with_its_own_rules_and_no_others(game):
    for entry in ledger(game):
        assert (entry.provenance == "rulebook") == entry.id.startswith("shaizar."), entry.id


@pytest.mark.rule("shaizar.box")
@pytest.mark.parametrize(
    ("face", "fate", "left"), [("flag", "off-map", 4), ("sword", "destroyed", 0)]
)
def test_a_retreat_off_the_map_rolls_a_die_spares_the_leader_and_allows_momentum(face, fate, left):
    pieces = "MI-1 I6, MBC-1 J6, Mawdud J6"
    state = stage(pieces, "sword flag light", "helmet light", face)
    play(state, "select MI-1; stand; ignore 0")
    assert (where(state, "MBC-1"), blocks(state, "MBC-1")) == (fate, left)
    assert (where(state, "Mawdud"), banners(state)) == ("off-map", (face == "sword", 0))
    assert where(play(state, "select MI-1"), "MI-1") == "J6"


@pytest.mark.rule("shaizar.box")
def test_stopping_on_row_k_needs_no_roll_and_blockers_still_block():
    state = play(stage("MXB-1 F6, MBC-1 H6 2", "flag light"), "select MXB-1")
    assert "exit" not in legal(state)
    assert blocks(play(state, "retreat K6"), "MBC-1") == 2
    state = play(stage("MXB-1 H6, MBC-1 J6, LC-1 K6, Baldwin K7", "flag light"), "select MXB-1")
    assert (where(state, "MBC-1"), blocks(state, "MBC-1")) == ("J6", 1)


@pytest.mark.rule("shaizar.box")
@pytest.mark.parametrize(
    ("option", "face", "fate"),
    [("roll_and_refill", "flag", ("off-map", 4)), ("roll_and_refill", "sword", ("destroyed", 0)),
     ("literal", "sword", ("off-map", 2))],
)  # fmt: skip
def test_evading_off_the_map_gives_no_momentum(option, face, fate):
    state = stage("MI-1 J6, LC-1 K6 2", KILL, face, evade_off_map=option)
    play(state, "select MI-1; evade")
    assert ((where(state, "LC-1"), blocks(state, "LC-1")), state.decision) == (fate, "combat")


@pytest.mark.rule("shaizar.box")
def test_a_lone_leader_reaches_the_box_unrolled_and_crusaders_have_no_box():
    assert where(play(stage("MI-1 J6, Mawdud K6", KILL), "select MI-1"), "Mawdud") == "off-map"
    state = play(stage("MBC-1 B6, TBC-1 A6", "flag heavy heavy", side="seljuk"), "select MBC-1")
    assert legal(state) == {"stand"}
    assert where(play(state, "stand"), "TBC-1") == "destroyed"


@pytest.mark.rule("shaizar.box")
def test_only_a_retreat_brings_the_roll_and_the_refill_by_default():
    state = play(stage("MI-1 J6, LC-1 K6 2", KILL, "sword"), "select MI-1; evade")
    assert (where(state, "LC-1"), blocks(state, "LC-1"), banners(state)) == ("off-map", 2, (0, 0))


@pytest.mark.rule("shaizar.box", "base.leader_escape")
@pytest.mark.parametrize(
    ("pieces", "dice", "answer"),
    [("Mawdud J6", [KILL], ""), ("MBC-1 J6 1, Mawdud J6", [KILL, "flag"], "; stand")],
)
def test_a_leader_who_evades_off_the_map_through_enemies_is_never_lost(pieces, dice, answer):
    state = stage(f"MC-1 I6, {pieces}, HI-1 K6, MXB-1 K7", *dice, "helmet helmet")
    play(state, f"select MC-1{answer}")
    assert (where(state, "Mawdud"), facts(state, "crossed", "faces")) == ("off-map", [])


@pytest.mark.rule("base.leader_escape")
def test_a_crusader_leader_has_no_such_safety():
    pieces = "MBC-1 C6, Baldwin B6, LC-1 A6, LC-2 A7"
    state = play(stage(pieces, KILL, "helmet flag", side="seljuk"), "select MBC-1")
    assert (where(state, "Baldwin"), banners(state)) == ("destroyed", (0, 1))


BOXED = "LBC-1 off-map, MBC-1 off-map, Mawdud off-map, LC-1 K2, Bursuq K3, MI-1 I1"


def returning(title="Order Two Right", count=2, **more):
    return card(title, BOXED, side="seljuk", tokens=(0, count), **more)


@pytest.mark.rule("shaizar.reentry")
def test_one_token_brings_units_back_on_vacant_hexes_of_the_section_with_a_leader_free():
    state = play(returning(), "order LBC-1")
    assert offered(state, "place") == {"K1", "K4"}
    assert refusal(state, "place K5") == "shaizar.reentry"
    play(state, "place K1; join Mawdud; order MBC-1")
    assert [where(state, id) for id in ("LBC-1", "Mawdud", "MBC-1")] == ["K1", "K1", "K4"]
    assert (ordered(state), tokens(state), state.phase) == ({"LBC-1", "MBC-1"}, (0, 1), "Movement")
    assert "H4" in offered(play(state.clone(), "select MBC-1"), "move")


@pytest.mark.rule("shaizar.reentry")
@pytest.mark.parametrize(("move", "dice"), [("", 2), ("select LBC-1; move K7;", 1)])
def test_a_unit_that_comes_back_fires_normally(move, dice):
    state = card("Scout Centre", "LBC-1 off-map, MI-1 I6", side="seljuk", tokens=(0, 1))
    assert dice_rolled(play(state, f"order LBC-1; place K6; {move} end; select LBC-1")) == [dice]


@pytest.mark.rule("shaizar.reentry")
def test_a_unit_that_comes_back_attacks_normally_whatever_the_terrain():
    pieces = "LC-1 off-map, MI-1 J6"
    state = card("Scout Centre", pieces, side="seljuk", tokens=(0, 1), terrain="K6 forest")
    assert offered(play(state, "order LC-1; place K6; end"), "select") == {"LC-1"}


@pytest.mark.rule("shaizar.reentry")
def test_a_lone_leader_takes_an_order_and_each_section_keeps_its_own():
    state = play(returning("Coordinated Attack"), "order Mawdud; place K7; order LC-1; order MBC-1")
    assert offered(state, "place") == {"K10", "K11", "K12", "K13"}


@pytest.mark.rule("shaizar.reentry")
def test_reentry_needs_a_token_and_a_section_card():
    def countering(game):
        game[LAST_CARD.of("crusader")] = ("Order Two Left", False)

    assert refusal(returning(count=0), "order LBC-1") == "shaizar.reentry"
    assert "LBC-1" not in offered(returning("Scout Right", count=0), "order")
    assert offered(returning("Order Light Troops"), "order") == {"LC-1"}
    assert offered(play(returning("Leadership Right"), "lead Bursuq"), "order") == {"LC-1"}
    assert "LBC-1" in offered(play(returning("Ambush"), "play Scout Left"), "order")
    assert "LBC-1" in offered(returning("Counter Attack", prepare=countering), "order")


@pytest.mark.rule("shaizar.reentry")
def test_the_reentry_options():
    state = returning(count=1, reentry_cost="per_unit")
    assert "MBC-1" not in offered(play(state, "order LBC-1; place K1; pass"), "order")
    state = returning("Order Light Troops", reentry_cards="section_and_troop")
    assert offered(state, "order") == {"LC-1", "LBC-1"}
    assert len(offered(play(state, "order LBC-1"), "place")) == 11


def opening(pieces, side="crusader", **more):
    return stage(pieces, phase="Opening", side=side, hand=["First Strike"], **more)


@pytest.mark.rule("shaizar.watering")
@pytest.mark.parametrize(
    ("pieces", "scores"),
    [
        ("MC-1 F1, HKC-1 I1", 1),
        ("MC-1 G2, HKC-1 H2, Mawdud G3", 1),
        ("MC-1 F1, HKC-1 G2, MC-2 I2, LC-1 J2", 1),
        ("MC-1 F1, MI-1 G2, Baldwin H2", 0),
        ("MC-1 F1, HKC-1 F2", 0),
        ("MC-1 F1, HKC-1 I1, LC-1 J1", 0),
    ],
)
def test_watering_the_horses(pieces, scores):
    assert banners(opening(pieces)) == (scores, 0)


@pytest.mark.rule("shaizar.blockade")
@pytest.mark.parametrize(("fourth", "scores"), [("MC-1 K13", 1), ("MC-1 J1", 0), ("Baldwin K9", 0)])
def test_breaking_the_blockade(fourth, scores):
    assert banners(opening(f"MI-1 K1, MI-2 K2, MI-3 K7, {fourth}")) == (scores, 0)


@pytest.mark.rule("shaizar.breaching")
@pytest.mark.parametrize(("third", "scores"), [("MBC-1 C9", 1), ("MBC-1 D9", 0), ("Mawdud C9", 0)])
def test_breaching_the_march(third, scores):
    assert banners(opening(f"LC-1 A1, LC-2 B5, {third}", "seljuk")) == (0, scores)


@pytest.mark.rule("shaizar.breaching")
def test_an_objective_scores_once_at_the_start_of_its_own_sides_turn():
    pieces, hands = "LC-1 A1, LC-2 B5, MBC-1 C9, MI-1 K1", ["Order Two Centre"] * 2
    state, scores = stage(pieces, phase="Opening", hand=hands, theirs=hands), []
    for _ in range(4):
        scores.append(banners(state))
        end_turn(play(state, "play Order Two Centre"))
    assert scores == [(0, 0), (0, 1), (0, 1), (0, 1)]


@pytest.mark.rule("shaizar.victory")
def test_an_objective_can_win_before_the_skirmish_roll():
    state = opening("MC-1 F1, HKC-1 I1", banners=(5, 4))
    assert (state.result.winner, state.result.scores) == ("crusader", {"crusader": 6, "seljuk": 4})
    assert not facts(state, "skirmish", "face")


@pytest.mark.rule("shaizar.victory", "base.banners")
def test_a_unit_that_makes_it_seven_all_draws_before_its_leader_is_checked():
    state = stage("MI-1 E6, MBC-1 F6 1, Mawdud F6", KILL, "helmet", banners=(6, 7))
    play(state, "select MI-1; stand")
    assert (state.result.winner, state.result.level, where(state, "Mawdud")) == (None, "Draw", "F6")


@pytest.mark.rule("base.turn_limit")
def test_the_turn_limit_is_a_draw_of_its_own_kind():
    assert shaizar().scenario().last_turn == 100
    state = shaizar(turns__delta=-98).start(seed=1)
    while state.result is None:
        state.apply(state.legal_actions()[-1])
    assert (state.turn, state.result.winner) == (2, None)
    assert state.result.level == "Draw by the turn limit"


@pytest.mark.rule("shaizar.reentry")
def test_nobody_comes_back_in_a_river():
    state = card("Scout Centre", "LBC-1 off-map", side="seljuk", tokens=(0, 1), terrain="K6 river")
    play(state, "order LBC-1")
    assert offered(state, "place") == {"K5", "K7", "K8", "K9"}
    assert refusal(state, "place K6") == "base.move"

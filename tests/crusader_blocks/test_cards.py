"""Every command card, the army actions, and the tokens and draws that end a turn."""

import pytest

from crusader_blocks.hands import DECK, LAST_CARD
from staging import offered, play, refusal, where

from .helpers import (
    blocks,
    card,
    cited,
    dice_due,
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

LEFT, CENTRE, RIGHT = "MI-1 C2, MI-2 C3", "HKC-1 C6, HKC-2 C7", "MC-1 C11, MC-2 C12"
SPREAD = f"{LEFT}, {CENTRE}, {RIGHT}"
KILL = "sword sword sword"


def nothing(dice):
    return " ".join(["heavy"] * dice)


def full_army(title, side="crusader", *dice):
    game = shaizar()
    pieces = ", ".join(f"{piece} {piece.start}" for piece in game.units if piece.start)
    return card(title, pieces, *dice, side=side)


def order_all(state):
    while state.decision == "order":
        state.apply(state.legal_actions()[0])
    return state


def melee_dice(state, unit):
    return dice_due(play(state, f"select {unit}; stand"))


@pytest.mark.rule("card.section", "card.scout", "base.sections")
@pytest.mark.parametrize("side", ["crusader", "seljuk"])
@pytest.mark.parametrize(("section", "columns"), [("Left", 1), ("Centre", 5), ("Right", 10)])
@pytest.mark.parametrize(
    ("name", "orders"),
    [("Scout", 1), ("Order Two", 2), ("Order Three", 3), ("Order Equal to Command", 5)],
)
def test_a_section_card_orders_so_many_in_its_section(name, orders, section, columns, side):
    own = [piece for piece in shaizar().units if piece.side == side][:12]
    hexes = [f"{row}{column + n}" for column in (1, 5, 10) for row in "CE" for n in range(3)]
    here = 11 - columns if side == "seljuk" and section != "Centre" else columns
    inside = [hex for hex in hexes if here <= int(hex[1:]) < here + 3]
    outside = [hex for hex in hexes if hex not in inside][::2]
    pieces = ", ".join(f"{piece} {hex}" for piece, hex in zip(own, inside + outside, strict=True))
    state = card(f"{name} {section}", pieces, side=side)
    assert offered(state, "order") == set(map(str, own[:6]))
    assert refusal(state, f"order {own[6]}") == "base.sections"
    assert len(ordered(order_all(state))) == orders


@pytest.mark.rule("card.section", "base.sections")
def test_a_hex_on_a_dividing_line_uses_whichever_order_is_left():
    state = play(card("Coordinated Attack", f"{SPREAD}, HI-1 D4"), "order HI-1")
    assert len(offered(state, "order")) == 6
    assert offered(play(state.clone(), "order MI-1"), "order") == {"MC-1", "MC-2"}
    assert offered(play(state, "order HKC-1"), "order") == {"MC-1", "MC-2"}


@pytest.mark.rule("card.section", "base.orders")
def test_out_flanked_orders_two_on_each_flank_and_no_piece_twice():
    state = play(card("Out Flanked", f"{SPREAD}, MI-3 C4"), "order MI-1")
    assert refusal(state, "order MI-1") == "base.orders"
    assert ordered(order_all(state)) == {"MI-1", "MI-2", "MC-1", "MC-2"}


@pytest.mark.rule("base.play_card")
@pytest.mark.parametrize("title", ["Order Two Left", "First Strike"])
def test_a_card_that_orders_nothing_may_still_be_played(title):
    state = card(title, CENTRE)
    assert (state.to_act, state.decision, len(hand(state, "crusader"))) == ("seljuk", "card", 5)
    assert DECK.discards(state.game) == [title]


@pytest.mark.rule("card.scout", "base.tokens")
def test_a_scout_draws_two_keeps_one_and_earns_a_token():
    kept, theirs = ["Rally", "Leaders", "Ambush", "Ambush"], ["Order Two Left"] * 3
    theirs += ["Line Command"] * 2
    state = stage(
        SPREAD, "Cry Havoc", "Double Time", phase="Command", hand=["Scout Left", *kept],
        theirs=theirs,
    )  # fmt: skip
    play(state, "play Scout Left; done")
    assert legal(state) == {"discard Cry Havoc", "discard Double Time"}
    play(state, "discard Cry Havoc")
    assert (hand(state, "crusader"), tokens(state)) == (sorted([*kept, "Double Time"]), (1, 0))


@pytest.mark.rule("base.tokens")
@pytest.mark.parametrize(("theirs", "earned"), [(9, 5), (10, 4)])
def test_there_are_only_fourteen_tokens(theirs, earned):
    assert tokens(end_turn(card("Scout Left", SPREAD, tokens=(4, theirs)))) == (earned, theirs)


@pytest.mark.rule("card.light_troops", "card.medium_troops", "card.heavy_troops")
@pytest.mark.parametrize(
    ("weight", "side", "codes", "count"),
    [("Light", "seljuk", {"LBC", "LC"}, 9), ("Medium", "crusader", {"MXB", "MI", "MC"}, 8),
     ("Heavy", "crusader", {"HI", "HKC"}, 5)],
)  # fmt: skip
def test_a_troop_card_orders_five_of_its_class(weight, side, codes, count):
    state = full_army(f"Order {weight} Troops", side)
    assert {id.split("-")[0] for id in offered(state, "order")} == codes
    assert len(offered(state, "order")) == count
    assert len(ordered(order_all(state))) == 5


@pytest.mark.rule("card.light_troops")
def test_light_foot_passes_a_friend_under_its_own_card_only():
    pieces = "AX E6, LB E7"
    state = play(card("Order Light Troops", pieces), "order AX; order LB; select AX; through E7")
    assert offered(play(state, "move E8"), "select") == {"LB"}
    assert not offered(play(card("Scout Centre", pieces), "order AX; select AX"), "through")


@pytest.mark.rule("base.single_order")
@pytest.mark.parametrize(
    ("title", "unit"),
    [*((title, "MI-1") for title in (
        "Order Light Troops", "Order Heavy Troops", "Mounted Charge", "Move-Fire-Move", "Rally",
        "Darken the Sky", "Fire and Close", "Leaders", "Clash of Shields", "Counter Attack")),
     *((title, "HC") for title in (
        "Order Medium Troops", "Double Time", "Foot Onslaught", "Line Command"))],
)  # fmt: skip
def test_a_card_that_suits_no_unit_orders_any_one_with_no_bonus(title, unit):
    state = card(title, f"{unit} D6, MBC-1 F6", chance="manual")
    play(state, f"single {unit}; select {unit}; move E6; end")
    assert melee_dice(state, unit) == (3 if unit == "MI-1" else 4)
    assert "base.single_order" in cited(state)


CHAIN = "HKC-1 C4, Baldwin C4, MI-1 C5, MI-2 C6, Tancred C7, MI-3 C8, MC-1 C11, Bertrand C11"


@pytest.mark.rule("card.leadership")
@pytest.mark.parametrize(
    ("section", "leaders"),
    [("Left", {"Baldwin"}), ("Centre", {"Tancred"}), ("Right", {"Bertrand"}),
     ("Any Section", {"Baldwin", "Tancred", "Bertrand"})],
)  # fmt: skip
def test_leadership_needs_a_leader_in_its_section(section, leaders):
    assert offered(card(f"Leadership {section}", CHAIN), "lead") == leaders


@pytest.mark.rule("card.leadership", "base.tokens")
def test_leadership_orders_a_chain_of_three_across_sections_and_earns_a_token():
    state = play(card("Leadership Left", CHAIN), "lead Baldwin")
    assert legal(state) == {"order MI-1", "done"}
    assert ordered(order_all(state)) == {"HKC-1", "MI-1", "MI-2", "Tancred"}
    assert tokens(end_turn(state)) == (1, 0)


@pytest.mark.rule("card.leadership", "base.army_action")
def test_leadership_for_a_single_unit_allows_no_action_but_earns_a_token():
    state = play(card("Leadership Left", CHAIN, tokens=(1, 0)), "single MC-1")
    assert (state.decision, ordered(state)) == ("mover", {"MC-1"})
    assert tokens(end_turn(state)) == (2, 0)


def inspired(pieces, *dice, side="crusader", **more):
    state = card("Leadership Any Section", pieces, *dice, side=side, tokens=(1, 1), **more)
    return order_all(play(state, f"lead {'Baldwin' if side == 'crusader' else 'Mawdud'}"))


@pytest.mark.rule("base.army_action")
def test_each_army_has_its_own_actions_and_a_spent_token_is_not_earned_back():
    state = inspired("HKC-1 E6 3, Baldwin E6, MXB-1 E5, TBC-1 E7")
    both = {"Mounted Charge", "Darken the Sky"}
    assert offered(state, "inspire") == both | {"Foot Onslaught", "Rally"}
    assert tokens(end_turn(play(state, "inspire Mounted Charge"))) == (0, 1)
    state = inspired("LBC-1 E6 3, Mawdud E6, foe-MI E5", side="seljuk")
    assert offered(state, "inspire") == both | {"Move-Fire-Move", "Fire and Close"}


@pytest.mark.rule("base.army_action")
@pytest.mark.parametrize(
    ("action", "dice"), [("Mounted Charge", (5, 3)), ("Foot Onslaught", (4, 4))]
)
def test_an_action_helps_the_units_that_it_suits_and_the_others_act_as_usual(action, dice):
    state = inspired("HKC-1 E6, Baldwin E6, MI-1 E7, MBC-1 F6", chance="manual")
    play(state, f"inspire {action}; end")
    assert tuple(melee_dice(state.clone(), unit) for unit in ("HKC-1", "MI-1")) == dice


@pytest.mark.rule("base.army_action", "shaizar.darken")
@pytest.mark.parametrize("shots", [1, 2])
def test_the_action_darken_the_sky_keeps_two_shots(shots):
    pieces = "MXB-1 E6, Baldwin E6, MI-1 D6, LC-1 G6, LC-2 E8"
    state = inspired(pieces, nothing(2), nothing(2), darken_action_shots=shots)
    assert offered(play(state, "inspire Darken the Sky"), "select") == {"MI-1"}
    play(state, "end; select MXB-1; target G6" + "; target E8" * (shots - 1))
    assert (dice_rolled(state), legal(state)) == ([2] * shots, {"end"})


@pytest.mark.rule("base.army_action")
def test_the_action_rally_restores_ordered_units_only():
    pieces = "HKC-1 E6 3, Baldwin E6, HKC-2 A1 1, Tancred A1"
    state = play(inspired(pieces, nothing(5)), "inspire Rally")
    assert legal(state) == {"rally HKC-1", "done"}
    assert blocks(play(state, "rally HKC-1"), "HKC-1") == 4


@pytest.mark.rule("base.army_action")
def test_the_seljuk_actions_move_again_or_close():
    pieces = "LBC-1 G6, Mawdud G6, MBC-1 G7, MI-1 E6"
    state = play(inspired(pieces, side="seljuk"), "inspire Move-Fire-Move; end; end")
    assert (state.phase, offered(state, "select")) == ("Follow-up", {"LBC-1"})
    state = inspired(pieces, nothing(3), side="seljuk")
    play(state, "inspire Fire and Close; end; select MBC-1; end")
    assert (state.decision, offered(state, "select")) == ("closing", {"MBC-1"})


@pytest.mark.rule("base.army_action", "card.leadership")
@pytest.mark.parametrize(
    ("action", "shot"), [("Move-Fire-Move", ""), ("Fire and Close", "select LBC-1;")]
)
def test_a_leader_who_has_joined_a_unit_goes_with_it_in_the_follow_up(action, shot):
    state = inspired("LBC-1 G6, Mawdud G7, MI-1 E6", nothing(3), side="seljuk")
    play(state, f"inspire {action}; select Mawdud; move G6; end; {shot} end")
    play(state, "select LBC-1; move F6")
    assert (where(state, "LBC-1"), where(state, "Mawdud")) == ("F6", "F6")


@pytest.mark.rule("card.ambush")
def test_ambush_is_a_scout_for_any_section():
    state = play(card("Ambush", SPREAD), "play Scout Right")
    assert offered(state, "order") == {"MC-1", "MC-2"}
    assert (end_turn(state).decision, tokens(state)) == ("discard", (1, 0))


@pytest.mark.rule("card.clash_of_shields")
def test_clash_of_shields_adds_two_dice_to_the_first_melee_of_all_who_touch_the_enemy():
    pieces = "MC-1 E6, MI-1 E7, MI-2 A1, MBC-1 F6 1, MBC-2 G6"
    state = card("Clash of Shields", pieces, f"{KILL} {nothing(2)}", chance="manual")
    assert (ordered(state), legal(state)) == ({"MC-1", "MI-1"}, {"end"})
    play(state, "end; select MC-1; stand; select MC-1; done; pass; target G6; stand")
    assert (dice_rolled(state), dice_due(state)) == ([5], 3)


def after(title, mirrored=False):
    def prepare(game):
        game[LAST_CARD.of("seljuk")] = (title, mirrored)

    return {"prepare": prepare}


@pytest.mark.rule("card.counter_attack")
def test_counter_attack_repeats_the_last_card_with_left_and_right_swapped():
    theirs = ["Counter Attack", "Rally", "Leaders", "Ambush", "Ambush"]
    state = card("Order Two Left", f"{SPREAD}, LC-1 I2, LC-2 I12", theirs=theirs)
    play(end_turn(state), "play Counter Attack")
    assert (offered(state, "order"), facts(state, "played_as", "card")) == (
        {"LC-1"},
        ["Order Two Right"],
    )
    state = card("Counter Attack", SPREAD, **after("Order Two Left", mirrored=True))
    assert offered(state, "order") == {"MI-1", "MI-2"}
    assert tokens(end_turn(card("Counter Attack", SPREAD, **after("Scout Left")))) == (1, 0)


@pytest.mark.rule("card.cry_havoc")
def test_cry_havoc_orders_by_its_dice_adds_one_and_reshuffles():
    pieces = "MI-1 E6, MI-2 A1, MI-3 A2, HKC-1 A5, Baldwin A5, MBC-1 F6"
    state = card("Cry Havoc", pieces, "medium helmet light flag sword", nothing(4))
    assert len(offered(play(state, "order MI-1"), "order")) == 4
    assert ordered(play(state.clone(), "order MI-2")) == {"MI-1", "MI-2"}
    play(state, "order Baldwin; end; select MI-1; stand; pass")
    assert (dice_rolled(state), DECK.discards(end_turn(state).game)) == ([4], [])


@pytest.mark.rule("card.cry_havoc")
def test_a_class_symbol_orders_only_its_class():
    state = card("Cry Havoc", f"{SPREAD}, Baldwin A1", "heavy flag flag sword sword")
    assert offered(state, "order") == {"HKC-1", "HKC-2"}


@pytest.mark.rule("card.darken_the_sky", "shaizar.darken")
@pytest.mark.parametrize("title", ["Darken the Sky", "Counter Attack"])
def test_darken_the_sky_gives_every_missile_unit_one_shot_and_no_move(title):
    pieces = "MXB-1 E6, TBC-1 G7, MXB-2 A1, MI-1 A5, MBC-1 G6"
    state = card(title, pieces, nothing(2), **after("Darken the Sky"))
    assert (ordered(state), legal(state)) == ({"MXB-1", "MXB-2", "TBC-1"}, {"end"})
    assert offered(play(state, "end"), "select") == {"MXB-1"}
    assert (legal(play(state, "select MXB-1")), dice_rolled(state)) == ({"end"}, [2])
    assert "shaizar.darken" in cited(state)


FOOT = "HI-1 C6, MXB-1 C7, MI-1 C8, MI-2 C9, MI-3 C10, MXB-2 C1, HKC-1 C5, MBC-1 F6"


@pytest.mark.rule("card.double_time")
def test_double_time_lets_four_chained_foot_move_two_and_melee_but_not_fire():
    state = play(card("Double Time", FOOT, chance="manual"), "order HI-1")
    assert offered(state, "order") == {"MXB-1"}
    assert ordered(order_all(state)) == {"HI-1", "MXB-1", "MI-1", "MI-2"}
    assert offered(play(state, "select HI-1; move E6; end"), "select") == {"HI-1"}
    assert melee_dice(state, "HI-1") == 4


@pytest.mark.rule("card.foot_onslaught")
def test_foot_onslaught_lets_five_foot_move_two_and_melee_with_a_die_more():
    state = play(card("Foot Onslaught", FOOT, chance="manual"), "order HI-1")
    assert "HKC-1" not in offered(state, "order")
    assert len(ordered(order_all(state))) == 5
    assert offered(play(state, "select HI-1; move E6; end"), "select") == {"HI-1"}
    assert melee_dice(state, "HI-1") == 5


@pytest.mark.rule("card.line_command")
def test_line_command_lets_a_whole_chain_of_foot_move_one_and_fight():
    state = play(card("Line Command", FOOT), "order MI-1")
    assert ordered(state) == {"HI-1", "MXB-1", "MI-1", "MI-2", "MI-3"}
    assert offered(play(state.clone(), "select MI-1"), "move") == {"B7", "B8", "D7", "D8"}
    assert offered(play(state, "select MXB-1; move D6; end"), "select") == {"MXB-1"}


@pytest.mark.rule("card.fire_and_close")
def test_fire_and_close_orders_four_missile_units_that_touch_no_enemy_or_any_one_unit():
    assert len(ordered(order_all(full_army("Fire and Close", "seljuk")))) == 4
    state = card("Fire and Close", "MXB-1 E6, MXB-2 D6, MI-1 A1, MBC-1 F6")
    assert (offered(state, "order"), len(offered(state, "single"))) == ({"MXB-2"}, 3)


@pytest.mark.rule("card.fire_and_close")
def test_fire_and_close_fires_a_die_more_and_then_melees_a_target_that_stayed():
    pieces = "MXB-1 C6, MBC-1 F6, LC-1 F2"
    state = play(card("Fire and Close", pieces, nothing(3), nothing(2)), "order MXB-1")
    assert legal(state) == {"end"}
    play(state, "end; select MXB-1; end; select MXB-1")
    assert offered(state, "move") == {"E6", "E7"}
    assert (dice_rolled(play(state, "move E6; stand; pass")), state.decision) == ([3, 2], "card")
    state = card("Fire and Close", pieces, "flag heavy heavy")
    assert play(state, "order MXB-1; end; select MXB-1; retreat I6; end").decision == "card"


@pytest.mark.rule("card.leaders")
def test_leaders_orders_every_leader_and_gives_their_units_a_die():
    pieces = "HKC-1 E6, Baldwin E6, MXB-1 D7, Tancred D7, Bertrand A1, MI-1 E5, MBC-1 F6"
    state = play(card("Leaders", pieces, chance="manual"), "order Tancred; done")
    assert ordered(state) == {"HKC-1", "MXB-1", "Tancred", "Bertrand"}
    play(state, "select Tancred; move A7; end")
    assert dice_due(play(state.clone(), "select MXB-1")) == 3
    assert melee_dice(state, "HKC-1") == 5


@pytest.mark.rule("card.mounted_charge")
def test_a_charge_takes_heavy_cavalry_three_hexes_and_adds_a_die_to_both_melees():
    assert len(ordered(order_all(full_army("Mounted Charge")))) == 5
    pieces = "HKC-1 B6, TBC-1 D5, MI-1 A1, MBC-1 F6 1, MBC-2 G6"
    state = order_all(card("Mounted Charge", pieces, f"{KILL} {nothing(2)}", chance="manual"))
    assert offered(play(state, "select HKC-1; move E6; end"), "select") == {"HKC-1"}
    play(state, "select HKC-1; stand; select HKC-1; done; pass; target G6; stand")
    assert (dice_rolled(state), dice_due(state)) == ([5], 5)


@pytest.mark.rule("card.mounted_charge")
def test_light_bow_cavalry_gains_nothing_from_a_charge():
    state = card("Mounted Charge", "LBC-1 F6, LC-1 F5, MI-1 E6", side="seljuk", chance="manual")
    play(order_all(state), "end")
    assert [melee_dice(state.clone(), unit) for unit in ("LBC-1", "LC-1")] == [2, 3]


@pytest.mark.rule("card.move_fire_move")
def test_light_units_move_fire_and_move_again_but_do_not_melee():
    assert len(ordered(order_all(full_army("Move-Fire-Move", "seljuk")))) == 5
    state = card("Move-Fire-Move", "LBC-1 K6, LC-1 F5, MBC-1 K1, MI-1 E6", "heavy", side="seljuk")
    assert offered(play(order_all(state), "select LBC-1; move G7; end"), "select") == {"LBC-1"}
    play(state, "select LBC-1; end; select LBC-1; move K6")
    assert (dice_rolled(state), where(state, "LBC-1")) == ([1], "K6")
    assert offered(state, "select") == {"LC-1"}


@pytest.mark.rule("card.rally")
def test_rally_restores_and_orders_matching_units_by_a_leader():
    pieces = "HKC-1 E6 3, Baldwin E6, MI-1 E5 1, MI-2 E7, MI-3 A1 1, TBC-1 D6 2"
    state = card("Rally", pieces, "medium helmet heavy flag sword")
    assert offered(state, "rally") == {"HKC-1", "MI-1", "TBC-1"}
    assert offered(play(state, "rally MI-1; rally MI-1"), "rally") == {"HKC-1"}
    play(state, "rally HKC-1")
    assert (blocks(state, "MI-1"), blocks(state, "HKC-1")) == (3, 4)
    assert ordered(state) == {"HKC-1", "MI-1"}


@pytest.mark.rule("base.draw")
def test_an_empty_deck_is_reshuffled():
    def exhaust(game):
        for n, title in enumerate(list(DECK.pile(game).elements())):
            DECK.give(game, "seljuk", title)
            if n >= 5:
                DECK.discard(game, "seljuk", title)

    state = card("First Strike", CENTRE, prepare=exhaust)
    assert "reshuffled" in [event.kind for event in state.events]
    assert (len(hand(state, "crusader")), DECK.pile(state.game).total()) == (5, 55)

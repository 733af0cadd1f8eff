"""Hands and the deck's order stay secret."""

from random import Random

import pytest

import hexwar_core as hexwar
from crusader_blocks.hands import DECK
from staging import play, refusal

from .helpers import hand, legal, shaizar, stage

OURS = ["Order Two Centre", "Rally", "Leaders", "Double Time", "Cry Havoc"]
DULL = ["Order Two Left"] * 3 + ["Line Command"] * 2
SHARP = ["First Strike", "Ambush", "Ambush", "Order Two Centre", "Mounted Charge"]
KILL, MISS = "sword sword sword", "light light light"
TURN = (
    "play Order Two Centre; order MC-1; end; select MC-1; stand; select MC-1; done; pass; "
    "target G6; stand; strike; end"
)


def fight(theirs, *dice, **more):
    pieces = "MC-1 E6, MBC-1 F6 1, MBC-2 G6"
    return stage(pieces, *dice, phase="Command", hand=OURS, theirs=theirs, **more)


def seen(state, side):
    view = state.view(side)
    errors = []
    for action in ("play First Strike", "play Ambush", "discard Rally", "evade", "move A1"):
        if state.to_act == side:
            errors.append(str(state.explain(action)))
    log = [event.to_dict() for event in view.events]
    return view.to_dict(), view.to_text(), list(view.legal_actions()), log, errors, view.decisions


def test_two_enemy_hands_look_alike_through_a_whole_turn():
    states = [fight(theirs, KILL, MISS, MISS, "Scout Left", "flag") for theirs in (DULL, SHARP)]
    asked = []
    for action in TURN.split("; "):
        for state in states:
            state.apply(action)
        asked.append(states[0].decision)
        assert seen(states[0], "crusader") == seen(states[1], "crusader")
        guesses = [hand(state.view("crusader").sample(Random(1)), "seljuk") for state in states]
        assert guesses[0] == guesses[1]
    assert {"defence", "ambush"} <= set(asked)
    assert seen(states[0], "seljuk") != seen(states[1], "seljuk")


def test_two_orders_of_the_deck_look_alike_to_the_side_that_does_not_draw():
    draws = (("Ambush", "Ambush"), ("First Strike", "Foot Onslaught"))
    states = []
    for first, second in draws:
        state = stage(
            "MC-1 E6", first, second, phase="Command", hand=["Scout Left", *OURS[1:]], theirs=DULL
        )
        states.append(play(state, "play Scout Left"))
        assert state.decision == "discard"
    assert seen(states[0], "seljuk") == seen(states[1], "seljuk")
    assert states[0].view("seljuk").decision is None
    assert len(hand(states[0].view("seljuk").sample(Random(1)), "crusader")) == 6


def test_a_view_names_no_card_but_its_own(game):
    state = game.start(seed=2)
    shown = str(seen(state, "seljuk"))
    secret = set(hand(state, "crusader")) - set(hand(state, "seljuk"))
    assert secret
    assert not [title for title in secret if title in shown]


@pytest.mark.parametrize("side", ["crusader", "seljuk"])
def test_a_sample_works_in_the_middle_of_a_combat_and_of_each_reaction(side):
    state = fight(SHARP, MISS, KILL, f"{MISS} light light light", tokens=(1, 1))
    play(state, "play Order Two Centre; order MC-1; end")
    actions = (
        "select MC-1; play First Strike; strike; strike; select MC-1; done; play Ambush; spend"
    )
    for action in actions.split("; "):
        view = play(state, action).view(side)
        twins = [view.sample(Random(n)) for n in range(4)]
        for twin in twins:
            assert twin.view(side).to_dict() == view.to_dict()
            assert twin.view(side).legal_actions() == view.legal_actions()
            assert DECK.pile(twin.game).total() == 55
        assert len({tuple(hand(twin, state.game.opponent(side))) for twin in twins}) > 1
        twins[0].apply(twins[0].legal_actions()[0])
    assert state.decision == "bonus melee"


def test_undo_goes_back_to_the_card_but_not_across_a_roll_or_a_draw():
    state = play(fight(DULL), "play Order Two Centre; order MC-1; select MC-1; move D6")
    for _ in range(4):
        state.undo()
    assert (state.decision, hand(state, "crusader")) == ("card", sorted(OURS))
    assert not play(stage("MXB-1 E6, MBC-1 G6", "light light"), "select MXB-1").can_undo
    state = stage("MC-1 E6", phase="Command", hand=["Scout Left", *OURS[1:]], theirs=DULL)
    assert play(state, "play Scout Left").to_act == "crusader"
    with pytest.raises(hexwar.IllegalAction, match="nothing to undo"):
        state.undo()


def test_a_reaction_card_cannot_be_played_unheld():
    state = play(fight(DULL), "play Order Two Centre; order MC-1; end; select MC-1")
    assert (legal(state), refusal(state, "play First Strike")) == ({"stand"}, "base.melee")


def test_without_fog_the_hands_are_open_and_nobody_is_asked_in_vain():
    state = shaizar(fog__enabled=False).start(seed=2)
    view = state.view("seljuk")
    assert view.to_dict()["status"]["Crusader hand"] == ", ".join(hand(state, "crusader"))
    assert [event.kind for event in view.events].count("drew") == 10
    state = fight(DULL, KILL, fog__enabled=False)
    assert play(state, "play Order Two Centre; order MC-1; end; select MC-1").decision == "advance"

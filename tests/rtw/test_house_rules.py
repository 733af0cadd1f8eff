"""The house rules that every system shares. This game has the slots of all three."""

import pytest

from staging import play

from .helpers import FIELD, PLAIN, facts, fight, look

DUEL = {PLAIN: "8-Corps", FIELD: "Nizam-1"}
RING = {"2520": "Cossacks-1", "2621": "Cossacks-2", "2720": "Cossacks-3"}


@pytest.mark.parametrize(("friend", "percent"), [("2621", 10), ("2720", 0)])
def test_concentric_is_ten_points_for_a_friend_on_the_opposite_side(friend, percent):
    units = DUEL | {friend: "Cossacks-1"}
    assert facts(fight(units, ["0", "0"]), "fired", "percent") == [0, 0]
    state = fight(units, ["0", "0"], variants=["concentric"])
    assert facts(state, "fired", "percent") == [0, percent]


@pytest.mark.parametrize(("variants", "after"), [([], "surrendered"), (["stand_fast"], "2620 2!")])
def test_stand_fast_costs_a_trapped_loser_one_cf(variants, after):
    # The fire takes 1 of his 4 CF, and demoralizes the rest.
    state = fight(DUEL | RING, ["0", "10-P-H"], counters={"Nizam-1": "4P"}, variants=variants)
    assert look(state, "Nizam-1") == after


@pytest.mark.parametrize(("variants", "asked"), [([], True), (["no_advance"], False)])
def test_no_advance_leaves_the_winner_where_he_stood(variants, asked):
    state = play(fight(DUEL, ["0", "10-P-H"], variants=variants), "retreat 2621")
    assert (state.decision == "advance", look(state, "8-Corps")) == (asked, "2619 4")

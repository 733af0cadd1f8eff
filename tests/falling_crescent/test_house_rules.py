"""The three house rules, each against the same position without it."""

import pytest

from staging import offered, play, where

from .helpers import BRITISH_FIGHT, FED, declare, fight, result, stage, steps, until


def both(variant, probe):
    return probe(), probe(variants=[variant])


@pytest.mark.parametrize(("friend", "column"), [("3228", "3:1"), ("3330", "2:1")])
def test_concentric_gives_a_column_for_a_friend_on_the_opposite_side(friend, column):
    def probe(**rules):
        state = stage(
            f"19-Bde 3230, 21-Bde {friend}, T7-1 3229", BRITISH_FIGHT, options=FED, **rules
        )
        return result(fight(state, "3229", "19-Bde"))[0]

    assert both("concentric", probe) == ("2:1", column)


def test_stand_fast_costs_a_trapped_brigade_one_step():
    def probe(**rules):
        units = "19-Bde 3229, TMG-1 3228, 146-Regt 3230, T1-1 3230, Kemal 3230"
        state = stage(units, "Combat", dice=[3], options=FED, **rules)
        fight(state, "3229", "146-Regt", "T1-1", "Kemal")
        return result(state)[1], where(state, "19-Bde"), steps(state, "19-Bde")

    assert both("stand_fast", probe) == (("DR", "destroyed", 0), ("DR", "3229", 1))


def test_stand_fast_keeps_a_ringed_stack_from_surrendering():
    def probe(**rules):
        units = "19-Bde 3230, 21-Bde 3228, T46-2 3229, T7-2 3229"
        state = stage(units, BRITISH_FIGHT, dice=[2], options=FED, **rules)
        fight(state, "3229", "19-Bde")
        return result(state)[1], sorted(where(state, id) for id in ("T46-2", "T7-2"))

    plain, firm = both("stand_fast", probe)
    assert (plain, firm) == (("DR", ["prisoners"] * 2), ("DR", ["3229", "destroyed"]))


def test_no_advance_leaves_an_emptied_hex_empty():
    def probe(**rules):
        state = stage("19-Bde 3230, T46-2 3229", BRITISH_FIGHT, dice=[6], **rules)
        return offered(until(declare(state, "3229"), "advance", "target"), "select")

    assert both("no_advance", probe) == ({"19-Bde"}, set())


def test_no_advance_stops_turks_from_following_arabs():
    units = "T1-1 3228, T46-2 3228, HQ-II 3227, Sherifian 3229, Arab-Inf-2 3229"
    state = stage(units, "Combat", dice=[3], variants=["no_advance"])
    play(declare(state, "3229", "T1-1", "T46-2"), "lose T46-2; lose Arab-Inf-2; retreat 3230")
    assert (state.decision, where(state, "T1-1")) == ("target", "3228")

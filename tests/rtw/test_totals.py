"""The percentage of 15.3, and the largest group of 14.6a."""

from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hexwar_core.engine.actions import Action
from rtw.fire import share_of
from rtw.totals import largest_group, largest_total

from .helpers import war


def best_groups(sizes, cap):
    able = [n for n, size in enumerate(sizes) if size]
    groups = [group for k in range(len(able) + 1) for group in combinations(able, k)]
    totals = {group: sum(sizes[n] for n in group) for group in groups}
    best = max(total for total in totals.values() if total <= cap)
    return best, {group for group, total in totals.items() if total == best}


def pick_group(sizes, cap, choose):
    """The places in `sizes` of a group. `choose` breaks each tie, among such places."""
    game = war().position(phase="Combat", side="russia").game
    units = [unit for unit in game.counters if unit.cf][: len(sizes)]
    for unit, size in zip(units, sizes, strict=True):
        game.put(unit, "pool", size)
    step, answer = largest_group(game, units, cap, "14.6a"), None
    try:
        while True:
            ((verb, able),) = step.send(answer).offers()
            answer = Action(verb, units[choose([units.index(unit) for unit in able])])
    except StopIteration as stop:
        return tuple(sorted(map(units.index, stop.value)))


@pytest.mark.rule("14.6a")
@given(st.lists(st.integers(0, 9), max_size=8), st.integers(0, 40), st.randoms())
def test_the_group_agrees_with_brute_force(sizes, cap, rng):
    best, groups = best_groups(sizes, cap)
    assert largest_total(sizes, cap) == best
    assert pick_group(sizes, cap, rng.choice) in groups
    for group in groups:
        assert pick_group(sizes, cap, lambda able, group=group: min({*able} & {*group})) == group


def test_an_army_far_beyond_brute_force():
    sizes = [2, 4, 6] * 20
    assert sum(sizes[n] for n in pick_group(sizes, 151, max)) == 150


@pytest.mark.rule("15.3")
@pytest.mark.parametrize(
    ("percent", "firer", "loss"), [(20, 9, 2), (10, 15, 2), (50, 4, 2), (0, 9, 0)]
)
def test_a_percentage_rounds_up(percent, firer, loss):
    assert share_of(percent, firer) == loss

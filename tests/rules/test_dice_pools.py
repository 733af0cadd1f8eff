"""Dice pools: exact weights, and seeded rolls that follow them."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from scipy.stats import chisquare

from hexwar_core.api import DicePool, HexwarError
from hexwar_core.engine.chance import keyed

SIDES = ["miss", "hit", "miss", "flag", "hit", "miss"]
POOL = DicePool(SIDES)


@pytest.mark.parametrize("count", [1, 2, 3, 4])
def test_the_weights_count_every_ordered_roll(count):
    ways = Counter(POOL.outcome(faces) for faces in product(SIDES, repeat=count))
    assert POOL.of(count).odds() == {faces: Fraction(n, 6**count) for faces, n in ways.items()}


def test_four_dice_with_six_faces_are_one_node_of_126_outcomes():
    assert len(DicePool("abcdef").of(4).faces) == 126


def test_seeded_rolls_follow_the_weights():
    rolls = Counter(POOL.of(3).pick(keyed(seed)) for seed in range(5000))
    odds = POOL.of(3).odds()
    assert rolls.keys() == odds.keys()
    expected = [float(5000 * chance) for chance in odds.values()]
    assert chisquare([rolls[faces] for faces in odds], expected).pvalue > 0.001


def test_one_more_die_keeps_the_faces_of_the_others():
    for number in map(keyed, range(50)):
        assert Counter(POOL.of(3).pick(number).split()) < Counter(POOL.of(4).pick(number).split())


def test_a_pool_too_large_to_list_can_still_be_rolled():
    assert len(DicePool("abcdef").of(500).pick(keyed(1)).split()) == 500


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: DicePool([]), "at least one side"),
        (lambda: DicePool(["direct hit"]), "one word"),
        (lambda: POOL.of(0), "at least 1 die"),
        (lambda: POOL.outcome(["flog"]), 'Did you mean "flag"'),
    ],
)
def test_mistakes_are_refused(mistake, message):
    with pytest.raises(HexwarError, match=message):
        mistake()

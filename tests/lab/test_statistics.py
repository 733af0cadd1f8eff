from math import sqrt

import numpy as np
import pytest
from scipy import stats

from hexwar_core.lab.stats import intervals as ours
from hexwar_core.lab.stats.balance import crossing
from hexwar_core.lab.stats.handicap import fair_handicap
from hexwar_core.lab.stats.intervals import Estimate


def paired(gained, lost, pairs):
    return ours.paired_scores([1] * gained + [-1] * lost + [0] * (pairs - gained - lost))


@pytest.mark.parametrize(("hits", "trials"), [(0, 10), (3, 10), (10, 10), (412, 1000)])
def test_a_rate_has_the_exact_binomial_interval(hits, trials):
    theirs, found = stats.binomtest(hits, trials).proportion_ci(), ours.proportion(hits, trials)
    assert (found.low, found.high) == pytest.approx((theirs.low, theirs.high), abs=1e-9)


@pytest.mark.parametrize("n", [10, 50, 200])
def test_a_rates_interval_covers_every_true_rate_95_times_in_100(n):
    found = [ours.proportion(hits, n) for hits in range(n + 1)]
    for rate in np.linspace(0.005, 0.995, 100):
        covers = [hits for hits, each in enumerate(found) if each.low <= rate <= each.high]
        assert stats.binom.pmf(covers, n, rate).sum() >= 0.95


def test_a_mean_has_students_interval():
    values = [3, 1, 4, 1, 5, 9, 2, 6]
    theirs, found = stats.ttest_1samp(values, 0).confidence_interval(), ours.mean(values)
    assert (found.low, found.high) == pytest.approx(tuple(theirs))


def test_the_paired_interval_is_the_wald_interval_with_one_pair_added_each_way():
    changes = np.array([1] * 21 + [-1] * 9 + [0] * 72)
    half = stats.norm.ppf(0.975) * changes.std() / sqrt(102)
    found = paired(20, 8, 100)
    assert found.mean == 0.12
    assert (found.low, found.high) == pytest.approx((12 / 102 - half, 12 / 102 + half))


@pytest.mark.parametrize(("gain", "loss"), [(0.002, 0), (0.02, 0), (0.1, 0.02), (0.3, 0.2)])
def test_paired_intervals_cover_rare_and_common_effects(gain, loss):
    draws = np.random.default_rng(1).multinomial(100, [gain, loss, 1 - gain - loss], 2000)
    found = [paired(up, down, 100) for up, down, _ in draws.tolist()]
    assert np.mean([each.low <= gain - loss <= each.high for each in found]) >= 0.94


@pytest.mark.parametrize("share", [0.01, 0.05, 1])
def test_the_interval_of_a_mean_change_covers_an_effect_on_few_games(share):
    rng, covered = np.random.default_rng(2), 0
    for _ in range(1000):
        before = rng.normal(0, 3, 100)
        after = before + (rng.random(100) < share) * rng.normal(2, 2, 100)
        found = ours.difference(before.tolist(), after.tolist(), rate=False)
        covered += found.low <= 2 * share <= found.high
    assert covered >= 930


def test_games_that_never_differ_give_exactly_zero_but_no_certainty():
    found = ours.difference([1, 5, 2, 8], [1, 5, 2, 8], rate=False)
    assert found.mean == 0
    assert found.low < 0 < found.high


def test_a_rare_large_effect_is_flagged_and_covered():
    rng, covered = np.random.default_rng(3), 0
    for _ in range(400):
        before = rng.normal(0, 3, 40)
        after = before + np.where(rng.random(40) < 0.03, 20, rng.normal(0, 0.2, 40))
        assert ours.few_differ(before.tolist(), after.tolist())
        found = ours.difference(before.tolist(), after.tolist(), rate=False, cautious=True)
        covered += found.low <= 0.6 <= found.high
    assert covered >= 0.94 * 400


def test_the_games_needed_are_those_of_a_power_calculation():
    # Ten points, with 30% of pairs differing: (1.96 + 0.84) ** 2 * 0.29 / 0.1 ** 2 is 228.
    needed = ours.games_needed(paired(20, 10, 100), 100, 0.05, 1)
    assert 228 <= needed <= 250


def test_a_limit_on_the_size_is_the_last_look():
    assert (ours.plan_looks(110), ours.plan_looks(20)) == ([50, 75, 100, 110], [20])


def judged(margins, loses_at, wins_at):
    return [
        {"margin": m, "winner": "a" if m >= wins_at else "b" if m <= loses_at else None}
        for m in margins
    ]


@pytest.mark.parametrize("point", [1, 5, 0.5])
def test_the_handicap_respects_where_the_game_draws_the_line(point):
    # The margins are symmetrical about -1, so a handicap moves that to the middle of the draws.
    margins = [point * (a - b - 1) for a in range(6) for b in range(6)] * 30
    assert fair_handicap(judged(margins, -point, point), "a") == Estimate(point, point, point)
    assert fair_handicap(judged(margins, point, 3 * point), "a").mean == 3 * point


@pytest.mark.parametrize(
    "rows",
    [
        [*judged(range(-3, 4), -1, 1), {"margin": 4, "winner": "b"}],
        judged([-3, -2, 2, 3], -1, 1),
        judged([-2, *[-1] * 37, 0, 1], -1, 1),
        [],
    ],
    ids=["points do not decide", "no game near the line", "nearly all would be drawn", "no games"],
)
def test_no_handicap_is_offered_without_evidence(rows):
    assert fair_handicap(rows, "a") is None


@pytest.mark.parametrize(
    ("wins", "verdict", "values"),
    [
        ((200, 400, 700), "between", [1, 2]),
        ((200, 495, 700), "at", [1]),
        ((200, 300, 400), "never crosses", []),
        ((490, 499, 510), "unclear", [1]),
    ],
)
def test_a_crossing_is_claimed_only_on_evidence(wins, verdict, values):
    found = crossing("x", {}, {n: ours.proportion(w, 1000) for n, w in enumerate(wins)}, 0.5)
    assert (found.verdict, found.values) == (verdict, values)

"""Do the lab's intervals keep their promises? Run it as `python benchmarks/calibration.py`.

The synthetic studies go through the same functions as `compare`: nine metrics to a report.
"""

import argparse
import sys
from itertools import product
from pathlib import Path

import numpy as np
from numpy.random import default_rng

import hexwar_core as hexwar
from hexwar_core.lab.stats import intervals
from hexwar_core.lab.stats.samples import estimate

DUEL = Path(__file__).parents[1] / "tests" / "toys" / "duel.py"
RATES, METRICS = 3, 9


def games(rng, n, win_rate):
    """Three rates, then a margin, a skewed length, two shares, a count and another share."""
    luck = rng.random(n)
    won, drawn = luck < win_rate, luck > 0.9
    margin = rng.integers(1, 9, n) * np.where(won, 1, -1) * ~drawn
    others = rng.geometric(0.2, n), *rng.beta(2, 5, (2, n)), rng.poisson(30, n), rng.beta(20, 1, n)
    return np.array([won, ~won & ~drawn, drawn, margin, *others], dtype=float)


def report(before, after, alpha):
    for row, (old, new) in enumerate(zip(before.tolist(), after.tolist(), strict=True)):
        yield intervals.difference(old, new, alpha, rate=row < RATES)


def false_reports(rng, studies, looks, precision):
    """The variant replays some share of the games, from a few to all, with the same chances."""
    alpha, wrong = intervals.share_of_alpha(METRICS, len(looks)), 0
    for _ in range(studies):
        before, other = games(rng, looks[-1], 0.45), games(rng, looks[-1], 0.45)
        after = np.where(rng.random(looks[-1]) < rng.choice([0.05, 0.5, 1, 1]), other, before)
        erred = False
        for n in looks:
            rows = list(report(before[:, :n], after[:, :n], alpha))
            erred |= any(intervals.verdict(row) != "unclear" for row in rows)
            if all(row.high - row.low <= 2 * precision for row in rows[:2]):
                break
        wrong += erred
    return wrong / studies


def power(rng, studies, verdicts):
    """The pairs are unrelated, which is the worst case."""
    alpha, found = intervals.share_of_alpha(verdicts), 0
    for _ in range(studies):
        before, after = ((rng.random(1000) < rate).astype(int).tolist() for rate in (0.45, 0.55))
        change = intervals.difference(before, after, alpha, rate=True)
        found += intervals.verdict(change) == "higher"
    return found / studies


def coverage(batches, size):
    """Red beats blue in 15 of the 36 ways that two dice can fall."""
    rows = hexwar.simulate(DUEL, batches * size, workers=1).rows
    found = [estimate("win_rate.red", rows[n : n + size]) for n in range(0, len(rows), size)]
    return sum(each.low <= 15 / 36 <= each.high for each in found) / batches


def tournament_coverage(rng, tournaments):
    """The worst of 45 cases: five sizes, and nine chances of a win on each side and of a draw.

    In half of the tournaments a seed's two games share their luck.
    """
    chances = [
        (0.5, 0.5, 0), (0.6, 0.6, 0.1), (0.98, 0.1, 0), (0.99, 0.01, 0), (0.9, 0.3, 0.05),
        (0.9, 0.9, 0.05), (0.99, 0.99, 0), (0.05, 0.01, 0.9), (0.8, 0.5, 0.2),
    ]  # fmt: skip
    shares = []
    for (*wins, draw), n in product(chances, (5, 20, 50, 200, 500)):
        truth, covered = sum(wins) / 2 + draw / 2, 0
        for number in range(tournaments):
            luck = rng.random((n, 1 + number % 2))
            scores = ((luck < np.array(wins)) / 2 + (luck < np.array(wins) + draw) / 2).mean(1)
            found = intervals.score(scores.tolist())
            covered += found.low <= truth <= found.high
        shares.append(covered / tournaments)
    return min(shares)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=10_000)
    studies, rng = parser.parse_args().studies, default_rng(1)
    looks, met = intervals.plan_looks(0.15, METRICS), True
    checks = [
        ("False reports, 200 pairs", lambda: false_reports(rng, studies, [200], 0), 0, 0.06),
        (f"False at any of {looks}", lambda: false_reports(rng, studies, looks, 0.15), 0, 0.06),
        ("Ten points found, 9 verdicts", lambda: power(rng, studies, 9), 0.8, 1),
        ("Ten points found, 45 verdicts", lambda: power(rng, studies, 45), 0.8, 1),
        ("Win rate covered, batches of 50", lambda: coverage(studies // 10, 50), 0.94, 1),
        ("Score covered, worst case", lambda: tournament_coverage(default_rng(2), 2000), 0.94, 1),
    ]
    for name, measure, least, most in checks:
        share = measure()
        met &= least <= share <= most
        print(f"{name}: {share:.1%} (wanted: {least:.0%} to {most:.0%})", flush=True)
    sys.exit(not met)


if __name__ == "__main__":
    main()

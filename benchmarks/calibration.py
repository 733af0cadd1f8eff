"""Do the lab's intervals keep their promises? Run it as `python benchmarks/calibration.py`.

Synthetic games, whose true means are known, go through the functions that analyse real ones. Each
coverage is that of a 95% interval, in the worst of its cases.
"""

import argparse
import sys
from functools import partial
from itertools import product

import numpy as np
from numpy.random import default_rng

from hexwar_core.lab.metrics import metric_names
from hexwar_core.lab.stats import balance, course, intervals
from hexwar_core.lab.stats.differences import Contrast, Judge
from hexwar_core.lab.stats.effects import effects
from hexwar_core.lab.stats.handicap import fair_handicap
from hexwar_core.lab.stats.samples import BASELINE, ArmKey, Sample, estimate

METRICS = metric_names("ab")
SHARED = (0, 0.5, 0.95)
"""The shares of games that a variant leaves as they were."""


def games(rng, n, wins=0.45):
    """Three rates, a margin, a skewed length, two shares, a count and another share."""
    luck = rng.random(n)
    won, drawn = luck < wins, luck > 0.9
    margin = rng.integers(1, 9, n) * np.where(won, 1, -1) * ~drawn
    others = rng.geometric(0.2, n), *rng.beta(2, 5, (2, n)), rng.poisson(30, n), rng.beta(20, 1, n)
    return np.array([won, ~won & ~drawn, drawn, margin, *others], dtype=float)


def means(wins=0.45):
    return np.array([wins, 0.9 - wins, 0.1, 4.5 * (2 * wins - 0.9), 5, 2 / 7, 2 / 7, 30, 20 / 21])


def varied(rng, before, shared, wins=0.45):
    n = before.shape[1]
    return np.where(rng.random(n) < shared, before, games(rng, n, wins))


def sample(name, table, repeat=""):
    rows = [dict(zip(METRICS, game, strict=True)) for game in table.T.tolist()]
    for row in rows:
        row["play"], row["winner"] = (
            "",
            None if row["draw_rate"] else "a" if row["win_rate.a"] else "b",
        )
    return Sample(ArmKey("g", name, repeat), {"a": "a", "b": "b"}, {}, METRICS, rows)


def judge(*samples):
    contrasts = [Contrast(each.key, METRICS) for each in samples if each.key.variant != BASELINE]
    return Judge(contrasts, {each.key: each for each in samples})


def holds(found, truth):
    return (found.low is None or found.low <= truth) and (found.high is None or truth <= found.high)


def worst(trials, cases, trial):
    """`trial` says, for one case, whether each of some intervals held."""
    return min(np.mean([trial(*case) for _ in range(trials)], axis=0).min() for case in cases)


def false_reports(rng, trials, n, variants):
    """Any verdict counts: primary, exploratory, or between two variants."""

    def erred():
        before = games(rng, n)
        arms = [
            sample(str(v), varied(rng, before, rng.choice(SHARED[:2]))) for v in range(variants)
        ]
        found = judge(sample(BASELINE, before), *arms).differences()
        return any(row.verdict != "unclear" for rows in found for row in rows)

    return np.mean([erred() for _ in range(trials)])


def stopped(rng, shared, wins, precision=0.08):
    """The answer of a study that stops as `--precision` does."""
    before = games(rng, 600)
    won = [each[0] + each[2] / 2 for each in (before, varied(rng, before, shared, wins))]
    for n in intervals.plan_looks(600):
        found = intervals.paired_scores((won[1] - won[0])[:n].tolist(), 0.04)
        if found.high - found.low <= 2 * precision:
            break
    return holds(found, (1 - shared) * (wins - 0.45))


def one_arm(rng, n):
    rows = sample("", games(rng, n)).rows
    return [holds(estimate(name, rows), mean) for name, mean in zip(METRICS, means(), strict=True)]


def differences(rng, n, shared):
    """The win share, and then each metric."""
    before = games(rng, n)
    after, truths = varied(rng, before, shared, 0.6), (1 - shared) * (means(0.6) - means())
    shares = [each[0] + each[2] / 2 for each in (before, after)]
    rows = [(*shares, truths[0]), *zip(before, after, truths, strict=True)]
    return [holds(difference(old, new, k < 4), truth) for k, (old, new, truth) in enumerate(rows)]


def difference(old, new, rate):
    old, new = old.tolist(), new.tolist()
    few = not rate and intervals.few_differ(old, new)
    return intervals.difference(old, new, rate=rate, cautious=few)


def rare_effect(rng, n):
    before = rng.normal(0, 3, n)
    after = before + np.where(rng.random(n) < 0.03, 20, rng.normal(0, 0.2, n))
    return holds(difference(before, after, False), 0.6)


def repeat_against_first_run(rng, n):
    first, again = (varied(rng, b := games(rng, n), 0.5, w)[0] - b[0] for w in (0.5, 0.7))
    return holds(difference(first, again, False), 0.1)


def sweep_effects(rng, n):
    """Two options of two settings each, with an interaction."""
    grid, before = [{"x": x, "y": y} for x, y in product((0, 1), repeat=2)], games(rng, n)
    cells = [sample("", varied(rng, before, 0.5, wins)) for wins in (0.3, 0.4, 0.5, 0.8)]
    found = effects(grid, cells, ["win_rate.a", "margin"], 0.05)
    truths = [size * scale / 2 for size in (0.3, 0.2, 0.2) for scale in (1, 9)]
    return [holds(each, truth) for each, truth in zip(found, truths, strict=True)]


def handicap(rng, n):
    margins = (rng.integers(1, 7, n) - rng.integers(1, 7, n) - 2).tolist()
    rows = [{"margin": m, "winner": "a" if m > 0 else "b" if m else None} for m in margins]
    found = fair_handicap(rows, "a")
    return found is None or holds(found, 2)


def falsely_even(rng, trials):
    """No setting comes nearer than 39% of the wins, yet one is confirmed to even the game."""

    def erred():
        shares = (0.2, 0.36, 0.39)
        cells = [sample("", games(rng, 200, 0.9 * share)) for share in shares]
        found = balance.smallest_change([{"x": x} for x in range(3)], cells, range(3), 0.5)
        if found.verdict == "not confirmed":
            fresh = games(rng, 400, 0.9 * shares[found.options["x"]])
            found = balance.confirmed(found, sample("", fresh), 0.5)
        return found.verdict in ("confirmed", "already even")

    return np.mean([erred() for _ in range(trials)])


def foretold(rng, n, noise):
    """The result is the sign of the lead plus noise, so the best guess is the lead's own sign."""
    lead = rng.normal(0, 1, n)
    winners = (lead + rng.normal(0, noise, n) > 0).tolist()
    standings = np.array([np.sign(lead), lead, rng.normal(0, 1, n)]).T
    found = intervals.proportion(course.foretold(standings, winners), n, course.GUESS_ALPHA)
    return holds(found, 1 - np.arctan(noise) / np.pi)


def score(rng, chances, n):
    """In half of the tournaments, a seed's two games share their luck."""
    *wins, draw = chances
    luck = rng.random((n, rng.integers(1, 3)))
    scores = ((luck < np.array(wins)) / 2 + (luck < np.array(wins) + draw) / 2).mean(1)
    return holds(intervals.score(scores.tolist()), sum(wins) / 2 + draw / 2)


def found_with_the_games_needed(rng, trials):
    """The pilot saw the true effect: 20 pairs gained and 10 lost in 100."""
    pilot = intervals.paired_scores([1] * 20 + [-1] * 10 + [0] * 70, 0.04)
    n = intervals.games_needed(pilot, 100, 0.04, 1)
    studies = rng.choice([1, -1, 0], (trials, n), p=[0.2, 0.1, 0.7]).tolist()
    return np.mean([intervals.paired_scores(each, 0.04).low > 0 for each in studies])


TOURNAMENTS = [
    (0.5, 0.5, 0), (0.6, 0.6, 0.1), (0.98, 0.1, 0), (0.99, 0.01, 0), (0.9, 0.3, 0.05),
    (0.9, 0.9, 0.05), (0.99, 0.99, 0), (0.05, 0.01, 0.9), (0.8, 0.5, 0.2),
]  # fmt: skip
COVERAGES = {
    "Each figure of one arm": (one_arm, [(100,), (200,)]),
    "Each difference": (differences, list(product((40, 200), SHARED))),
    "A difference that 3% of games make": (rare_effect, [(40,), (200,)]),
    "An answer under --precision": (stopped, list(product(SHARED, (0.45, 0.6)))),
    "A repeat against the first run": (repeat_against_first_run, [(40,), (200,)]),
    "A sweep's effects and interaction": (sweep_effects, [(40,), (200,)]),
    "A handicap": (handicap, [(40,), (200,)]),
    "The share of results that can be told": (foretold, list(product((100,), (0.3, 1)))),
    "A tournament's score": (score, list(product(TOURNAMENTS, (5, 50, 500)))),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=4000)
    parser.add_argument("--only", default="", help="Run the checks whose names hold this text.")
    arguments, rng, met = parser.parse_args(), default_rng(1), True
    trials = arguments.trials
    checks = [
        (
            "False reports, 1 variant, 200 pairs",
            lambda: false_reports(rng, trials, 200, 1),
            0,
            0.05,
        ),
        ("False reports, 3 variants, 40 pairs", lambda: false_reports(rng, trials, 40, 3), 0, 0.05),
        ("Sweeps that falsely confirm", lambda: falsely_even(rng, trials), 0, 0.05),
        ("Found with the games needed", lambda: found_with_the_games_needed(rng, trials), 0.78, 1),
    ]
    for name, (trial, cases) in COVERAGES.items():
        measure = partial(worst, trials, cases, partial(trial, rng))
        checks.append((f"Covered. {name}", measure, 0.94, 1))
    for name, measure, least, most in (c for c in checks if arguments.only in c[0]):
        share = measure()
        met &= least <= share <= most
        print(f"{name}: {share:.1%} (wanted: {least:.0%} to {most:.0%})", flush=True)
    sys.exit(not met)


if __name__ == "__main__":
    main()

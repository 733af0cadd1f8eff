"""Estimates with their intervals, as pure functions of the observations.

`alpha` is always the chance that the interval misses, counting both tails.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, fsum, sqrt
from statistics import NormalDist, fmean
from typing import Literal, TypeAlias

ALPHA = 0.05
FIRST_LOOK = 50

Verdict: TypeAlias = Literal["higher", "lower", "unclear", "not applicable"]


@dataclass(frozen=True)
class Estimate:
    """A mean with its interval. What too few games cannot give is `None`.

    Attributes:
        mean: The estimate.
        low: The interval's lower end.
        high: Its upper end.
    """

    mean: float | None
    low: float | None
    high: float | None


UNKNOWN = Estimate(None, None, None)


def _z(alpha: float) -> float:
    return NormalDist().inv_cdf(1 - alpha / 2)


def _squares(values: Sequence[float]) -> float:
    centre = fmean(values)
    return fsum((value - centre) ** 2 for value in values)


def proportion(hits: int, trials: int, alpha: float = ALPHA) -> Estimate:
    """Clopper and Pearson's exact interval, which keeps its promise at every rate and size."""
    if not trials:
        return UNKNOWN
    from scipy.special import betaincinv

    low = float(betaincinv(hits, trials - hits + 1, alpha / 2)) if hits else 0.0
    high = float(betaincinv(hits + 1, trials - hits, 1 - alpha / 2)) if hits < trials else 1.0
    return Estimate(hits / trials, low, high)


def mean(values: Sequence[float], alpha: float = ALPHA) -> Estimate:
    """Student's t interval."""
    n = len(values)
    if n < 2:
        return Estimate(fmean(values) if values else None, None, None)
    from scipy.special import stdtrit

    centre = fmean(values)
    half = float(stdtrit(n - 1, 1 - alpha / 2)) * sqrt(_squares(values) / (n - 1) / n)
    return Estimate(centre, centre - half, centre + half)


def score(values: Sequence[float], alpha: float = ALPHA) -> Estimate:
    """Gaffke's interval for the mean of values from 0 to 1.

    Each end is a quantile of the mean under random (Dirichlet) weights, with one made-up value at
    that end of the range. For wins and losses alone it is Clopper and Pearson's interval, it keeps
    some width when all the values agree, and it nears Student's as they grow many.
    """
    if not values:
        return UNKNOWN
    low = _weighted_mean([*values, 0], alpha / 2)
    return Estimate(fmean(values), low, _weighted_mean([*values, 1], 1 - alpha / 2))


def _weighted_mean(values: Sequence[float], quantile: float) -> float:
    """From the beta law of the same range, mean and variance, which is exact for two values."""
    least, most = min(values), max(values)
    if least == most:
        return float(least)
    from scipy.special import betaincinv

    scaled = [(value - least) / (most - least) for value in values]
    centre, n = fmean(scaled), len(scaled)
    size = centre * (1 - centre) * n * (n + 1) / _squares(scaled) - 1
    return least + (most - least) * float(betaincinv(centre * size, (1 - centre) * size, quantile))


def paired_proportions(gained: int, lost: int, pairs: int, alpha: float = ALPHA) -> Estimate:
    """Bonett and Price's interval for the change in a rate, from the pairs that disagree."""
    if not pairs:
        return UNKNOWN
    up, down = (gained + 1) / (pairs + 2), (lost + 1) / (pairs + 2)
    half = _z(alpha) * sqrt((up + down - (up - down) ** 2) / (pairs + 2))
    return Estimate((gained - lost) / pairs, max(up - down - half, -1), min(up - down + half, 1))


def mean_change(changes: Sequence[float], scale: float, alpha: float = ALPHA) -> Estimate:
    """The t interval for paired differences, with one made-up pair added in each direction.

    The plain interval collapses when few pairs differ. The made-up pairs are Bonett and Price's
    cure: each is as large as a typical difference that is not 0, and at least `scale`.
    """
    if len(changes) < 2:
        return mean(changes)
    moved = [change * change for change in changes if change]
    size = max(sqrt(fmean(moved)) if moved else 0, scale)
    padded = mean([*changes, size, -size], alpha)
    return Estimate(fmean(changes), padded.low, padded.high)


def spread(values: Sequence[float]) -> float:
    """The standard deviation of the difference between two unrelated games."""
    return sqrt(2 * _squares(values) / len(values)) if values else 0.0


def difference(
    before: Sequence[float], after: Sequence[float], alpha: float = ALPHA, *, rate: bool
) -> Estimate:
    """The change in a mean between games on the same seeds. A `rate` holds only 0s and 1s."""
    changes = [new - old for old, new in zip(before, after, strict=True)]
    if rate:
        return paired_proportions(changes.count(1), changes.count(-1), len(changes), alpha)
    return mean_change(changes, spread(before), alpha)


def verdict(estimate: Estimate, null: float = 0) -> Verdict:
    """Which side of `null` the whole interval lies on."""
    if estimate.low is not None and estimate.low > null:
        return "higher"
    if estimate.high is not None and estimate.high < null:
        return "lower"
    return "unclear"


def share_of_alpha(verdicts: int, looks: int = 1) -> float:
    """Bonferroni's share for each interval, so that a whole report errs at most once in 20."""
    return ALPHA / (max(verdicts, 1) * looks)


def plan_looks(precision: float, verdicts: int, most: int | None = None) -> list[int]:
    """The doubling sizes at which a study may stop, fixed before any game is played.

    The last is `most`, or the size at which even the widest interval of a rate is narrow enough.
    """
    sizes = [FIRST_LOOK]
    while True:
        enough = ceil((_z(share_of_alpha(verdicts, len(sizes))) / precision) ** 2)
        last = enough if most is None else min(enough, most)
        if sizes[-1] >= last:
            return [*sizes[:-1], last]
        sizes.append(2 * sizes[-1])

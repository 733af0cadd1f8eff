"""Estimates with their intervals, as pure functions of the observations.

`alpha` is always the chance that the interval misses, counting both tails.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, fsum, log10, sqrt
from statistics import NormalDist, fmean
from typing import Literal, TypeAlias

ALPHA = 0.05
FIRST_LOOK = 50
_POWER = 0.8
_SMALLEST_CHANGE = 0.02
"""The share of a metric's scale below which a change is not worth settling."""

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


def skewed_mean(values: Sequence[float]) -> Estimate:
    """Student's 95% interval, with the end on the side of a long tail moved out.

    The distance is the first Edgeworth correction, as in Johnson's test.
    """
    found, n = mean(values), len(values)
    if found.mean is None or found.low is None or found.high is None or found.low == found.high:
        return found
    cubes = fsum((value - found.mean) ** 3 for value in values)
    shift = cubes / _squares(values) * (2 * _z(ALPHA) ** 2 + 1) / (6 * n)
    return Estimate(found.mean, found.low + min(shift, 0), found.high + max(shift, 0))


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


def paired_scores(changes: Sequence[float], alpha: float = ALPHA) -> Estimate:
    """Bonett and Price's interval for the change in a rate, with a draw's half steps allowed.

    It is the normal interval after one made-up pair of 1, and one of -1.
    """
    if not changes:
        return UNKNOWN
    padded = [*changes, 1, -1]
    centre, half = fmean(padded), _z(alpha) * sqrt(_squares(padded)) / len(padded)
    return Estimate(fmean(changes), max(centre - half, -1), min(centre + half, 1))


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


def few_differ(before: Sequence[float], after: Sequence[float]) -> bool:
    """Whether some pairs differ, but too few by much to show how large a difference can be."""
    sizes, much = [abs(b - a) for a, b in zip(before, after, strict=True)], spread(before) / 2
    return any(sizes) and sum(size > much for size in sizes) < min(10, len(sizes) // 4)


def difference(
    before: Sequence[float],
    after: Sequence[float],
    alpha: float = ALPHA,
    *,
    rate: bool,
    cautious: bool = False,
) -> Estimate:
    """The change in a mean between games on the same seeds. A `rate` runs from 0 to 1.

    If `cautious`, the made-up pairs are as large as the whole range of the values.
    """
    changes, both = [new - old for old, new in zip(before, after, strict=True)], [*before, *after]
    if rate:
        return paired_scores(changes, alpha)
    return mean_change(changes, max(both) - min(both) if cautious else spread(before), alpha)


def games_needed(
    found: Estimate, n: int, alpha: float, scale: float, null: float = 0
) -> int | None:
    """About how many games would tell the estimate from `null` 4 times in 5, if it were true.

    A change of less than a fiftieth of `scale` is taken to be that large.
    """
    if found.mean is None or found.low is None or found.high is None or found.low == found.high:
        return None
    error = (found.high - found.low) / 2 / _z(alpha)
    if not (gap := max(abs(found.mean - null), _SMALLEST_CHANGE * scale)):
        return None
    needed = max(n + 1, n * ((_z(alpha) + NormalDist().inv_cdf(_POWER)) * error / gap) ** 2)
    step = int(10 ** max(0, int(log10(needed)) - 1))
    return step * ceil(needed / step)


def verdict(estimate: Estimate, null: float = 0) -> Verdict:
    """Which side of `null` the whole interval lies on."""
    if estimate.low is not None and estimate.low > null:
        return "higher"
    if estimate.high is not None and estimate.high < null:
        return "lower"
    return "unclear"


def share_of_alpha(verdicts: int) -> float:
    """Bonferroni's share for each interval, so that a whole report errs at most once in 20."""
    return ALPHA / max(verdicts, 1)


def plan_looks(most: int | None = None) -> list[int]:
    """The sizes at which a study may stop, each a tenth more than the last, up to `most`.

    It stops on an interval's width and never on a verdict, so the looks cost no error.
    """
    sizes, last = [FIRST_LOOK], 10**7 if most is None else most
    while sizes[-1] < last:
        sizes.append(sizes[-1] + max(FIRST_LOOK // 2, sizes[-1] // 10))
    return [*sizes[:-1], last]

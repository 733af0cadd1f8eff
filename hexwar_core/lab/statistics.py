"""Estimates with their intervals, as pure functions of the observations."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist, fmean, stdev

CONFIDENCE = 0.95


@dataclass(frozen=True)
class Estimate:
    """A mean with its 95% interval. What too few games cannot give is `None`.

    Attributes:
        mean: The estimate.
        low: The interval's lower end.
        high: Its upper end.
    """

    mean: float | None
    low: float | None
    high: float | None


def proportion(hits: int, trials: int) -> Estimate:
    """Wilson's score interval, which stays honest near 0 and 1."""
    if not trials:
        return Estimate(None, None, None)
    z, share = NormalDist().inv_cdf((1 + CONFIDENCE) / 2), hits / trials
    centre = (hits + z * z / 2) / (trials + z * z)
    half = z * sqrt(hits * (1 - share) + z * z / 4) / (trials + z * z)
    return Estimate(share, centre - half if hits else 0.0, centre + half if share < 1 else 1.0)


def mean(values: Sequence[float]) -> Estimate:
    """Student's t interval."""
    if len(values) < 2:
        return Estimate(fmean(values) if values else None, None, None)
    from scipy.special import stdtrit

    centre, t = fmean(values), float(stdtrit(len(values) - 1, (1 + CONFIDENCE) / 2))
    half = t * stdev(values) / sqrt(len(values))
    return Estimate(centre, centre - half, centre + half)

"""The analysis of a sweep's options: what each setting does, and how two options interact."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import prod
from typing import Any, TypeAlias

from hexwar_core.lab.stats import intervals
from hexwar_core.lab.stats.intervals import Verdict
from hexwar_core.lab.stats.samples import Sample
from hexwar_core.match.setup import setting_text

Settings: TypeAlias = Mapping[str, Any]


@dataclass(frozen=True)
class Effect:
    """A setting against its option's first, or an interaction, averaged over the other options.

    Attributes:
        options: One option, or the two that interact.
        change: What is compared, in words.
        metric: The metric's name.
        n: The seeds on which every game concerned reached an end.
        difference: The change; for an interaction, how much more the two do than their sum.
        low: The lower end of its interval.
        high: The upper end.
        verdict: `higher`, `lower` or `unclear`.
    """

    options: list[str]
    change: str
    metric: str
    n: int
    difference: float | None
    low: float | None
    high: float | None
    verdict: Verdict


def axes_of(grid: Sequence[Settings]) -> dict[str, list[Any]]:
    """The values that each option takes in the cells of a sweep."""
    return {name: list(dict.fromkeys(cell[name] for cell in grid)) for name in grid[0]}


def are_numbers(values: Iterable[Any]) -> bool:
    return all(type(value) in (int, float) for value in values)


def changes_to_judge(grid: Sequence[Settings]) -> list[Settings]:
    """Each setting but its option's first, and then the last settings of each two options."""
    axes = {name: values for name, values in axes_of(grid).items() if len(values) > 1}
    alone = [{name: value} for name, values in axes.items() for value in values[1:]]
    return [*alone, *({a: axes[a][-1], b: axes[b][-1]} for a, b in combinations(axes, 2))]


def effects(
    grid: Sequence[Settings], samples: Sequence[Sample], metrics: Sequence[str], alpha: float
) -> Iterator[Effect]:
    """The effect of each change on each metric. `samples` has the games of each cell of `grid`."""
    axes = axes_of(grid)
    for change in changes_to_judge(grid):
        signs = [
            prod((cell[name] == to) - (cell[name] == axes[name][0]) for name, to in change.items())
            for cell in grid
        ]
        terms = [(sign, sample) for sign, sample in zip(signs, samples, strict=True) if sign]
        weight = 1 / prod(len(values) for name, values in axes.items() if name not in change)
        text = " with ".join(
            f"{name} {setting_text(axes[name][0])} to {setting_text(to)}"
            for name, to in change.items()
        )
        for metric in metrics:
            n, found = _signed_sum(terms, weight, metric, alpha)
            verdict = intervals.verdict(found)
            yield Effect(list(change), text, metric, n, found.mean, found.low, found.high, verdict)


def _signed_sum(
    terms: Sequence[tuple[int, Sample]], weight: float, metric: str, alpha: float
) -> tuple[int, intervals.Estimate]:
    """The number of seeds with a value in every cell, and the mean of their weighted sums."""
    columns = ([row.get(metric) for row in sample.rows] for _, sample in terms)
    seeds = [values for values in zip(*columns, strict=True) if None not in values]
    changes = [
        weight * sum(sign * value for (sign, _), value in zip(terms, values, strict=True))
        for values in seeds
    ]
    n, rate = len(seeds), metric.startswith("win_rate.")
    if rate and len(terms) == 2:
        return n, intervals.paired_scores(changes, alpha)
    scale = 1 if rate else intervals.spread([values[0] for values in seeds])
    return n, intervals.mean_change(changes, scale, alpha)

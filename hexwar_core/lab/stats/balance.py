"""Which setting of a sweep gives the sides equal chances."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise, product
from math import ceil, inf
from typing import Any, Literal

from hexwar_core.lab.stats.effects import Settings, are_numbers, axes_of
from hexwar_core.lab.stats.handicap import fair_handicap
from hexwar_core.lab.stats.intervals import (
    ALPHA,
    UNKNOWN,
    Estimate,
    proportion,
    share_of_alpha,
    verdict,
)
from hexwar_core.lab.stats.samples import Sample

NEAR, EVEN = 0.05, 0.10
"""A share is a candidate within the first of a fair one, and is shown even within the second."""


@dataclass(frozen=True)
class Cell:
    """One combination of settings.

    Attributes:
        options: The settings.
        metrics: Each metric, with its own 95% interval.
        share: The first side's share of the games that had a winner.
        handicap: The points to give the first side for equal chances; `None` unless these games
            show that some number of points would do so.
        levels: How many games ended at each level of victory.
    """

    options: dict[str, Any]
    metrics: dict[str, Estimate]
    share: Estimate
    handicap: Estimate | None
    levels: dict[str, int]


@dataclass(frozen=True)
class Crossing:
    """Where one option balances the game while the others stay fixed.

    Attributes:
        option: The option that varies.
        fixed: The other options.
        verdict: `at`, `between`, `never crosses`, or `unclear`.
        values: For `at`, the nearest setting; for `between`, the two on either side.
        estimate: For numbers, where a straight line between two neighbours crosses.
        text: The same in words.
        near: The share at the nearest setting, and at each other that could be balanced.
        flips: Each two neighbouring settings that favour different sides.
    """

    option: str
    fixed: dict[str, Any]
    verdict: Literal["at", "between", "never crosses", "unclear"]
    values: list[Any]
    estimate: float | None
    text: str = ""
    near: dict[Any, Estimate] = field(default_factory=dict, repr=False)
    flips: list[tuple[Any, Any]] = field(default_factory=list, repr=False)


@dataclass(frozen=True)
class Remedy:
    """The smallest change that evens the game.

    Attributes:
        verdict: `confirmed`, `not confirmed` or `refuted`, by fresh seeds; `already even`; `none`
            if every setting is clearly unbalanced; or `unclear`.
        options: The settings in question: that change, or else the nearest to even.
        share: The first side's share of the wins there, with a 95% interval.
        fresh: The same on the fresh seeds, if they were played.
        needed: If the answer is open, about how many games of a setting would settle it.
    """

    verdict: str
    options: dict[str, Any] | None
    share: Estimate = UNKNOWN
    fresh: Estimate | None = None
    needed: int | None = None


@dataclass(frozen=True)
class Balance:
    """Where the sides win equally often, draws aside.

    Attributes:
        side: The side whose share and handicap are given.
        nearest: The settings that come nearest; `None` if no game had a winner.
        crossings: For each option, and each setting of the others, where it balances.
        handicap: The points to give `side` in the unchanged game, or else in the first cell.
        smallest: The smallest change that evens the game.
    """

    side: str
    nearest: dict[str, Any] | None
    crossings: list[Crossing]
    handicap: Estimate | None
    smallest: Remedy


def share_of_wins(sample: Sample, alpha: float = ALPHA) -> Estimate:
    winners = [row["winner"] for row in sample.finished() if row["winner"] is not None]
    return proportion(winners.count(sample.first_side), len(winners), alpha)


def _gap(share: Estimate, fair: float) -> float:
    return inf if share.mean is None else round(abs(share.mean - fair), 9)


def _is_even(share: Estimate, fair: float) -> bool:
    return share.low is not None and fair - EVEN <= share.low <= (share.high or 1) <= fair + EVEN


def _needed(share: Estimate, n: int) -> int | None:
    """About how many games would pin a share down to within `NEAR` either way."""
    if share.low is None or share.high is None:
        return None
    decided = max(1 / 4, (share.high - share.low) ** 2 * n / 4 / 1.96**2)
    return 50 * ceil(max(2 * n, decided * (1.96 / NEAR) ** 2) / 50)


def smallest_change(
    grid: Sequence[Settings], samples: Sequence[Sample], sizes: Sequence[float], fair: float
) -> Remedy:
    """The change to try on fresh seeds, as `not confirmed`, or else why there is none.

    Nothing is named unless the games show that something needs mending: the unchanged game, whose
    size is 0, or failing that any setting.
    """
    shares, alpha = list(map(share_of_wins, samples)), share_of_alpha(len(samples))
    lopsided = [verdict(share_of_wins(sample, alpha), fair) != "unclear" for sample in samples]
    nearest = min(range(len(grid)), key=lambda n: (_gap(shares[n], fair), sizes[n]))

    def remedy(kind: str, n: int) -> Remedy:
        needed = _needed(shares[n], len(samples[n].rows)) if kind == "unclear" else None
        return Remedy(kind, dict(grid[n]), shares[n], needed=needed)

    if shares[nearest].mean is None:
        return Remedy("unclear", None)
    if 0 in sizes and verdict(shares[own := sizes.index(0)], fair) == "unclear":
        return remedy("already even" if _is_even(shares[own], fair) else "unclear", own)
    changes = [n for n, size in enumerate(sizes) if size] if 0 in sizes or any(lopsided) else []
    gaps = {n: _gap(shares[n], fair) for n in changes}
    if near := [n for n in changes if gaps[n] <= NEAR]:
        return remedy("not confirmed", min(near, key=lambda n: (sizes[n], gaps[n])))
    if nearest in changes and gaps[nearest] <= EVEN and not lopsided[nearest]:
        return remedy("not confirmed", nearest)
    return remedy("none" if all(lopsided) else "unclear", nearest)


def confirmed(remedy: Remedy, fresh: Sample, fair: float) -> Remedy:
    share = share_of_wins(fresh)
    if _is_even(share, fair):
        return replace(remedy, verdict="confirmed", fresh=share)
    if verdict(share, fair + NEAR) == "higher" or verdict(share, fair - NEAR) == "lower":
        return replace(remedy, verdict="refuted", fresh=share)
    return replace(remedy, fresh=share, needed=_needed(share, len(fresh.rows)))


def cell_of(settings: Settings, sample: Sample, alpha: float) -> Cell:
    rows, side = sample.finished(), sample.first_side
    share = share_of_wins(sample, alpha)
    handicap = fair_handicap(rows, side) if len(sample.team_names) == 2 else None
    return Cell(dict(settings), sample.estimates(), share, handicap, sample.levels())


def balance_of(
    cells: Sequence[Cell], side: str, fair: float, own: int, smallest: Remedy
) -> Balance:
    """`fair` is `side`'s share of the wins in a balanced game, and `own` the unchanged cell."""
    axes, crossings = axes_of([cell.options for cell in cells]), []
    for name in [name for name, values in axes.items() if len(values) > 1] or list(axes):
        others = {other: values for other, values in axes.items() if other != name}
        numbers = are_numbers(axes[name])
        for values in product(*others.values()):
            fixed = dict(zip(others, values, strict=True))
            line = {c.options[name]: c.share for c in cells if fixed.items() <= c.options.items()}
            line = dict(sorted(line.items())) if numbers else line
            crossings.append(crossing(name, fixed, line, fair))
    gaps = {n: abs(c.share.mean - fair) for n, c in enumerate(cells) if c.share.mean is not None}
    nearest = cells[min(gaps, key=gaps.__getitem__)].options if gaps else None
    return Balance(side, nearest, crossings, cells[own].handicap, smallest)


def crossing(option: str, fixed: Settings, shares: Mapping[Any, Estimate], fair: float) -> Crossing:
    """`shares` holds, for each value in order, a side's share of the games that were not drawn."""
    gaps = {value: share.mean - fair for value, share in shares.items() if share.mean is not None}
    if not gaps:
        return Crossing(option, dict(fixed), "unclear", [], None)
    level = [value for value in gaps if verdict(shares[value], fair) == "unclear"]
    flips = [(a, b) for a, b in pairwise(gaps) if gaps[a] * gaps[b] < 0]
    estimate = None
    if len(flips) == 1 and are_numbers(flips[0]):
        a, b = flips[0]
        estimate = a + (b - a) * gaps[a] / (gaps[a] - gaps[b])
    nearest = min(level or gaps, key=lambda value: abs(gaps[value]))
    kind: Literal["at", "between", "never crosses", "unclear"]
    if level:
        is_known = len(level) < len(gaps) and abs(gaps[nearest]) <= EVEN - 1e-9
        kind, values = "at" if is_known else "unclear", [nearest]
    else:
        kind, values = ("between", list(flips[0])) if flips else ("never crosses", [])
    near = {value: shares[value] for value in (nearest, *level)}
    return Crossing(option, dict(fixed), kind, values, estimate, near=near, flips=flips)

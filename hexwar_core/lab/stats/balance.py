"""Which setting of a sweep gives the sides equal chances."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, product
from typing import Any, Literal

from hexwar_core.lab.stats.effects import Settings, axes_of
from hexwar_core.lab.stats.handicap import fair_handicap
from hexwar_core.lab.stats.intervals import Estimate, proportion, verdict
from hexwar_core.lab.stats.samples import Sample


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
        verdict: `at`, `between`, `never crosses`, or `unclear` if no setting is clearly unbalanced.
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
class Balance:
    """Where the sides win equally often, draws aside.

    Attributes:
        side: The side whose share and handicap are given.
        nearest: The settings that come nearest; `None` if no game had a winner.
        crossings: For each option, and each setting of the others, where it balances.
        handicap: The points to give `side` in the first cell.
    """

    side: str
    nearest: dict[str, Any] | None
    crossings: list[Crossing]
    handicap: Estimate | None


def cell_of(settings: Settings, sample: Sample, alpha: float) -> Cell:
    rows, side = sample.finished(), sample.first_side
    winners = [row["winner"] for row in rows if row["winner"] is not None]
    share = proportion(winners.count(side), len(winners), alpha)
    handicap = fair_handicap(rows, side) if len(sample.team_names) == 2 else None
    return Cell(dict(settings), sample.estimates(), share, handicap, sample.levels())


def balance_of(cells: Sequence[Cell], side: str, fair: float) -> Balance:
    """`fair` is the share of the wins that `side` has in a balanced game."""
    axes, crossings = axes_of([cell.options for cell in cells]), []
    for name in [name for name, values in axes.items() if len(values) > 1] or list(axes):
        others = {other: values for other, values in axes.items() if other != name}
        numbers = all(type(value) in (int, float) for value in axes[name])
        for values in product(*others.values()):
            fixed = dict(zip(others, values, strict=True))
            line = {c.options[name]: c.share for c in cells if fixed.items() <= c.options.items()}
            line = dict(sorted(line.items())) if numbers else line
            crossings.append(crossing(name, fixed, line, fair))
    gaps = {n: abs(c.share.mean - fair) for n, c in enumerate(cells) if c.share.mean is not None}
    nearest = cells[min(gaps, key=gaps.__getitem__)].options if gaps else None
    return Balance(side, nearest, crossings, cells[0].handicap)


def crossing(option: str, fixed: Settings, shares: Mapping[Any, Estimate], fair: float) -> Crossing:
    """`shares` holds, for each value in order, a side's share of the games that were not drawn."""
    gaps = {value: share.mean - fair for value, share in shares.items() if share.mean is not None}
    if not gaps:
        return Crossing(option, dict(fixed), "unclear", [], None)
    level = [value for value in gaps if verdict(shares[value], fair) == "unclear"]
    flips = [(a, b) for a, b in pairwise(gaps) if gaps[a] * gaps[b] < 0]
    estimate = None
    if len(flips) == 1 and all(type(value) in (int, float) for value in flips[0]):
        a, b = flips[0]
        estimate = a + (b - a) * gaps[a] / (gaps[a] - gaps[b])
    nearest = min(level or gaps, key=lambda value: abs(gaps[value]))
    kind: Literal["at", "between", "never crosses", "unclear"]
    if level:
        kind, values = "unclear" if len(level) == len(gaps) else "at", [nearest]
    else:
        kind, values = ("between", list(flips[0])) if flips else ("never crosses", [])
    near = {value: shares[value] for value in (nearest, *level)}
    return Crossing(option, dict(fixed), kind, values, estimate, near=near, flips=flips)

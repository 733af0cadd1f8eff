"""Which setting, or which handicap in points, gives the sides equal chances."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Literal

from hexwar_core.lab.reports.wording import listed, side_name
from hexwar_core.lab.runner.study_arm import Row
from hexwar_core.lab.stats.intervals import Estimate, handicap, verdict
from hexwar_core.match.setup import setting_text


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
    """

    option: str
    fixed: dict[str, Any]
    verdict: Literal["at", "between", "never crosses", "unclear"]
    values: list[Any]
    estimate: float | None
    text: str


def crossing(
    option: str, fixed: Mapping[str, Any], shares: Mapping[Any, Estimate], side: str, fair: float
) -> Crossing:
    """`shares` holds, for each value in order, `side`'s share of the games that were not drawn."""
    gaps = {value: share.mean - fair for value, share in shares.items() if share.mean is not None}
    leans = {value: verdict(shares[value], fair) for value in gaps}
    level = [value for value in gaps if leans[value] == "unclear"]
    flips = [(a, b) for a, b in pairwise(gaps) if gaps[a] * gaps[b] < 0]
    estimate = None
    if len(flips) == 1 and all(type(value) in (int, float) for value in flips[0]):
        a, b = flips[0]
        estimate = a + (b - a) * gaps[a] / (gaps[a] - gaps[b])

    def found(kind: Any, values: Sequence[Any], text: str) -> Crossing:
        return Crossing(option, dict(fixed), kind, list(values), estimate, text)

    if not gaps:
        return found("unclear", [], "unclear: no game had a winner")
    nearest = min(level or gaps, key=lambda value: abs(gaps[value]))
    share, name = shares[nearest], setting_text(nearest)
    takes = f"{side_name(side)} takes {share.mean:.1%} of the wins"
    takes += f" ({share.low:.1%} to {share.high:.1%})"
    if len(level) == len(gaps):
        text = f"unclear: no setting is clearly unbalanced; the nearest is {name}, where {takes}"
        return found("unclear", [nearest], text)
    if level:
        others = [setting_text(value) for value in level if value != nearest]
        too = f"; {listed(others)} could be balanced too" if others else ""
        return found("at", [nearest], f"at {name}, where {takes}{too}")
    if flips:
        spans = listed([f"between {setting_text(a)} and {setting_text(b)}" for a, b in flips])
        near = "" if estimate is None else f" (near {estimate:.3g})"
        return found("between", flips[0], spans + near)
    return found("never crosses", [], f"never crosses: even at {name}, {takes}")


def thresholds(rows: Sequence[Row], side: str) -> tuple[float, float] | None:
    """The margins at which the first side loses and wins, if the margin alone decides that."""
    won = [row["margin"] for row in rows if row["winner"] == side]
    drawn = [row["margin"] for row in rows if row["winner"] is None]
    lost = [row["margin"] for row in rows if row["winner"] not in (side, None)]
    # A threshold that no game showed is taken to mirror the other.
    wins_at = min(won) if won else -max(lost, default=0)
    loses_at = max(lost) if lost else -wins_at
    decides = loses_at < wins_at and all(loses_at < margin < wins_at for margin in drawn)
    return (loses_at, wins_at) if decides else None


def fair_handicap(rows: Sequence[Row], every_row: Sequence[Row], side: str) -> Estimate | None:
    """The points for the first side that balance these games. All cells help to find the rule."""
    rule = thresholds(every_row, side) or thresholds(rows, side)
    return handicap([row["margin"] for row in rows], *rule) if rule and rows else None

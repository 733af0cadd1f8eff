"""The points that would give two sides equal chances, where the games themselves show that."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from fractions import Fraction
from math import gcd, lcm
from statistics import median_low

from hexwar_core.lab.stats.intervals import Estimate, proportion, verdict
from hexwar_core.lab.stats.samples import Row

_FEWEST_DECIDED = 1 / 5
"""A handicap that leaves fewer games than this with a winner gives draws, and not balance."""

_WIDEST_GAP = 1 / 5
"""A handicap that clearly leaves one side more than 60% of the wins does not balance the game."""


def fair_handicap(rows: Sequence[Row], side: str) -> Estimate | None:
    """The points to add to `side`'s margin so that it wins as often as it loses.

    Margins are counted in steps: the largest that divides every difference between two of them.
    The games must show each side winning, and the result of every step from a loss to a win.
    """
    exact = [Fraction(row["margin"]).limit_denominator(1000) for row in rows]
    scale = lcm(*(margin.denominator for margin in exact))
    step = Fraction(gcd(*(int((margin - exact[0]) * scale) for margin in exact)), scale)
    if not step:
        return None
    steps = [
        (int((margin - exact[0]) / step), row) for margin, row in zip(exact, rows, strict=True)
    ]
    won = [margin for margin, row in steps if row["winner"] == side]
    drawn = {margin for margin, row in steps if row["winner"] is None}
    lost = [margin for margin, row in steps if row["winner"] not in (side, None)]
    if not won or not lost:
        return None
    loses_at, wins_at = max(lost), min(won)
    if len(drawn) != wins_at - loses_at - 1 or not all(loses_at < m < wins_at for m in drawn):
        return None
    found = _balancing_steps(sorted(margin for margin, _ in steps), loses_at, wins_at)
    points = int(step) if step.denominator == 1 else float(step)
    return found and Estimate(*(n and n * points for n in found))


def _balancing_steps(
    margins: Sequence[int], loses_at: int, wins_at: int
) -> tuple[int, int | None, int | None] | None:
    """The best handicap for sorted margins, and the least and most that a sign test accepts."""
    least, most = loses_at - margins[-1], wins_at - margins[0]
    wins, losses = {}, {}
    for extra in range(least, most + 1):
        wins[extra] = len(margins) - bisect_left(margins, wins_at - extra)
        losses[extra] = bisect_right(margins, loses_at - extra)
    gap = min(abs(wins[extra] - losses[extra]) for extra in wins)
    best = median_low(extra for extra in wins if abs(wins[extra] - losses[extra]) == gap)
    decided = wins[best] + losses[best]
    if not (wins[best] and losses[best]) or decided < _FEWEST_DECIDED * len(margins):
        return None
    leans = {n: verdict(proportion(wins[n], wins[n] + losses[n]), 0.5) for n in wins}
    if leans[best] != "unclear" and gap > _WIDEST_GAP * decided:
        return None
    # If the test accepts none, these are the two neighbours between which the balance falls.
    first = min(extra for extra in leans if leans[extra] != "lower")
    last = max(extra for extra in leans if leans[extra] != "higher")
    low, high = min(first, last, best), max(first, last, best)
    return best, None if low == least else low, None if high == most else high

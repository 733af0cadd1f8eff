"""`compare --confirm-with`: whether each finding holds when another bot plays."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from hexwar_core.lab.reports.wording import change, counted, span
from hexwar_core.lab.stats.intervals import Verdict
from hexwar_core.render.report import Table

if TYPE_CHECKING:
    from hexwar_core.lab.experiments.compare import Difference


@dataclass(frozen=True)
class Confirmation:
    """Whether one finding, a row that is `higher` or `lower`, holds when another bot plays.

    Attributes:
        game: The game's name.
        variant: The variant's name.
        metric: The metric's name.
        bot: The bot that played every side the second time.
        verdict: The finding's own verdict.
        status: `holds` if the verdict is the same again, `reversed` if it is the opposite, and
            otherwise `not confirmed`, which may only mean too few games.
        difference: The difference with that bot.
        low: The lower end of its interval.
        high: The upper end.
    """

    game: str
    variant: str
    metric: str
    bot: str
    verdict: Verdict
    status: str
    difference: float | None
    low: float | None
    high: float | None


def confirmations(
    rows: Sequence[Difference], repeats: Sequence[Difference], bot: str
) -> Iterator[Confirmation]:
    again = {(r.game, r.variant, r.metric): r for r in repeats if r.repeat == f"bot {bot}"}
    for row in (row for row in rows if row.verdict in ("higher", "lower")):
        other = again[key := (row.game, row.variant, row.metric)]
        status = {row.verdict: "holds", "unclear": "not confirmed"}.get(other.verdict, "reversed")
        yield Confirmation(*key, bot, row.verdict, status, other.difference, other.low, other.high)


def summary(bot: str, found: Sequence[Confirmation]) -> str:
    statuses = [each.status for each in found if each.bot == bot]
    if not statuses:
        return f"There is no clear finding for {bot} to confirm."
    return (
        f"With {bot} on every side, the verdict holds for {statuses.count('holds')} of "
        f"{counted(len(statuses), 'finding')}, is reversed for {statuses.count('reversed')}, and "
        f"is unclear for {statuses.count('not confirmed')}."
    )


def table(found: Sequence[Confirmation], several: bool) -> Table:
    headings = ["Game", "Variant", "Metric", "Finding", "With", ">Change", ">Interval", "Status"]
    rows = [
        [c.game, c.variant, c.metric, c.verdict, c.bot, change(c.metric, c.difference),
         span(c.metric, c.low, c.high, changes=True), c.status][not several :]
        for c in found
    ]  # fmt: skip
    return Table(headings[not several :], rows)

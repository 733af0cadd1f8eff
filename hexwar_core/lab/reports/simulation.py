"""The result of `simulate`, and its report."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from hexwar_core.engine.formatting import counted, title_case
from hexwar_core.lab.reports.figures import fighting, levels_chart, point
from hexwar_core.lab.reports.study import StudyResult
from hexwar_core.lab.reports.wording import figure, heading, listed, span
from hexwar_core.lab.results import dataframe
from hexwar_core.lab.stats.intervals import Estimate
from hexwar_core.render import charts
from hexwar_core.render.report import Block, Figure, Section, Table


@dataclass(frozen=True, kw_only=True)
class Simulation(StudyResult):
    """The results of a batch. A failed game is counted, and left out of every estimate.

    Attributes:
        game: The game's name.
        scenario: The scenario's name.
        bots: Who played each side.
        games: How many games were started.
        wins: How many each side won.
        draws: How many were drawn.
        levels: How many ended at each level of victory.
        metrics: Each metric, with its 95% interval.
        digest: A fingerprint of every game's end, the same for any number of workers.
        rows: For each game, its seed, winner, level, digest and metrics, or its `error`.
    """

    game: str
    scenario: str
    bots: dict[str, str]
    games: int
    wins: dict[str, int]
    draws: int
    levels: dict[str, int]
    metrics: dict[str, Estimate]
    digest: str
    rows: list[dict[str, Any]] = field(repr=False)

    def to_dataframe(self) -> Any:
        """A pandas table with a row for each game."""
        return dataframe(self.rows)

    def _findings(self) -> Iterator[str]:
        if self.failed == self.games:
            yield "No game reached an end."
            return
        parts = []
        for side in self.wins:
            rate = self.metrics[name := f"win_rate.{side}"]
            shares = f"{figure(name, rate.mean)} ({span(name, rate.low, rate.high)})"
            parts.append(f"{title_case(side)} wins {shares}")
        if draws := self.metrics["draw_rate"].mean:
            parts.append(f"{draws:.1%} are drawn")
        yield f"Of {counted(self.games - self.failed, 'game')}, {listed(parts)}."

    def _sections(self) -> Iterator[Section]:
        failed = [("Failed", self.failed)] if self.failed else []
        side, samples = self._study.samples[0].first_side, self._study.samples
        names = {name: heading(name, side) for name in self.metrics}
        rows = [
            [names[k], figure(k, e.mean), span(k, e.low, e.high)] for k, e in self.metrics.items()
        ]
        rates = [
            point(names[k], e.mean, e)
            for k, e in self.metrics.items()
            if k.startswith(("win_rate.", "draw_rate"))
        ]
        chart = partial(charts.intervals, rates, "Share of the games, %", None)
        blocks: list[Block] = [
            Figure(chart, "Each dot is the share that was seen, and its line a 95% interval."),
            *levels_chart(samples),
            Table(["Result", ">Games"], [*self.levels.items(), *failed]),
            Table(["Measure", ">Mean", ">95% interval"], rows),
        ]
        yield Section("", blocks)
        yield Section("Where the fighting was", list(fighting(self._study, [0])))

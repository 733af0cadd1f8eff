"""The result of `simulate`, and its report."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from hexwar_core.engine.formatting import title_case
from hexwar_core.lab.metrics import is_share
from hexwar_core.lab.reports.figures import fighting, outcome_charts, point
from hexwar_core.lab.reports.study import StudyResult
from hexwar_core.lab.reports.wording import counted, figure, listed, players, span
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

    def _title(self) -> str:
        return f"{self.game}, {self.scenario}: {self._seeds('game')} ({players(self.bots)})"

    def _sections(self) -> Iterator[Section]:
        failed = [("Failed", self.failed)] if self.failed else []
        rows = [[k, figure(k, e.mean), span(k, e.low, e.high)] for k, e in self.metrics.items()]
        rates = {"Percent": [point(k, e.mean, e) for k, e in self.metrics.items() if is_share(k)]}
        blocks: list[Block] = [
            Table(["Result", ">Games"], [*self.levels.items(), *failed]),
            Figure(partial(charts.intervals, rates, None), "Shares, with 95% intervals."),
            Table(["Metric", ">Mean", ">95% interval"], rows),
        ]
        yield Section("Results", blocks)
        yield Section("Outcomes", outcome_charts(self._study.samples))
        yield fighting(self._study, 0, [])

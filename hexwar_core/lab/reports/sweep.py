"""The result of `sweep`, and its report."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from hexwar_core.engine.formatting import title_case
from hexwar_core.lab.metrics import is_share
from hexwar_core.lab.reports.figures import TOGETHER, fighting, outcome_charts, panel_title, point
from hexwar_core.lab.reports.study import StudyResult
from hexwar_core.lab.reports.wording import (
    change,
    figure,
    label,
    listed,
    percent,
    percents,
    players,
    span,
)
from hexwar_core.lab.results import dataframe
from hexwar_core.lab.stats.balance import Balance, Cell, Crossing
from hexwar_core.lab.stats.effects import Effect
from hexwar_core.lab.stats.intervals import Estimate
from hexwar_core.match.setup import setting_text
from hexwar_core.render import charts
from hexwar_core.render.report import Block, Figure, Section, Table

_INTERACTION = "An interaction is how much more two changes do together than the sum of each alone."


@dataclass(frozen=True, kw_only=True)
class Sweep(StudyResult):
    """The results of `sweep`. The intervals of shares and effects hold together, 19 times in 20.

    Attributes:
        game: The game's name.
        scenario: The scenario's name.
        bots: Who played each side.
        n: How many seeds each cell played.
        cells: A `Cell` for each combination.
        effects: Each option's `Effect`, then each pair's interaction.
        balance: Where the game balances.
    """

    game: str
    scenario: str
    bots: dict[str, str]
    n: int
    cells: list[Cell]
    effects: list[Effect]
    balance: Balance

    def to_dataframe(self) -> Any:
        """A pandas table with a row for each cell and metric."""
        return dataframe(
            {**cell.options, "metric": name, **vars(value)}
            for cell in self.cells
            for name, value in cell.metrics.items()
        )

    def _findings(self) -> Iterator[str]:
        balance, first = self.balance, label(self.cells[0].options)
        if len(balance.crossings) == 1:
            yield f"Balance along {balance.crossings[0].option}: {balance.crossings[0].text}."
        elif balance.nearest is None:
            yield "No game had a winner."
        else:
            share = next(cell.share for cell in self.cells if cell.options == balance.nearest)
            never = all(line.verdict == "never crosses" for line in balance.crossings)
            yield ("The balance never crosses. " if never else "") + (
                f"The game is nearest to balance with {label(balance.nearest)}, where "
                f"{_takes(balance.side, share)}."
            )
        if balance.handicap is None:
            yield f"With {first}, the games show no handicap in points that would balance it."
        else:
            yield (
                f"With {first}, the handicap in points that would balance it is "
                f"{_handicap_text(balance.handicap)} for {title_case(balance.side)}."
            )

    def _title(self) -> str:
        seeds = f"{self._seeds('game')} for each setting"
        return f"{self.game}, {self.scenario}: {seeds} ({players(self.bots)})"

    def _sections(self) -> Iterator[Section]:
        caption = "Draws aside. Lines that are not parallel suggest that the options interact."
        note = "A share leaves draws aside. A handicap is in points, and assumes unchanged play."
        yield Section("Settings", [Figure(self._curves, caption), self._table(), note])
        lines = [[c.option, label(c.fixed), c.text] for c in self.balance.crossings]
        if len(lines) > 1:
            yield Section("Balance", [Table(["Along", "With", "Balance"], lines)])
        yield Section("Effects", list(self._effects()))
        yield Section("Outcomes", outcome_charts(self._study.samples))
        yield fighting(self._study, 0, range(1, len(self.cells))[-1:])

    def _table(self) -> Table:
        samples, own = self._study.samples, self._study.arms[0].metrics
        teams = [t for t in samples[0].team_names if all(t in sample.teams for sample in samples)]
        shown = {f"win_rate.{team}": f"{title_case(team)} wins" for team in teams}
        shown |= {"draw_rate": "Draws", "margin": "Margin"} | {name: name for name in own}
        side = title_case(self.balance.side)
        headings = [*shown.values(), f"{side} share", "Interval", f"{side} handicap"]
        rows = [
            [
                *map(setting_text, cell.options.values()),
                *(figure(name, cell.metrics[name].mean) for name in shown),
                percent(cell.share.mean),
                percents(cell.share.low, cell.share.high),
                _handicap_text(cell.handicap),
            ]
            for cell in self.cells
        ]
        return Table([*self.cells[0].options, *(f">{heading}" for heading in headings)], rows)

    def _curves(self) -> str:
        cells = self.cells
        across = max(cells[0].options, key=lambda name: len({c.options[name] for c in cells}))
        series: dict[str, list[charts.Point]] = {}
        for cell in cells:
            others = label({name: value for name, value in cell.options.items() if name != across})
            plotted = point(setting_text(cell.options[across]), cell.share.mean, cell.share)
            series.setdefault(others, []).append(plotted)
        title = f"{title_case(self.balance.side)} share of the wins, %"
        return charts.curves({title: series}, across, 100 / len(self._study.samples[0].team_names))

    def _effects(self) -> Iterator[Block]:
        panels: dict[str, list[charts.Point]] = {}
        lines = []
        for effect in self.effects:
            name, size = effect.metric, effect.difference
            text = f"interaction: {effect.change}" if len(effect.options) > 1 else effect.change
            panels.setdefault(panel_title(name), []).append(
                point(text, size, effect, is_share(name))
            )
            interval = span(name, effect.low, effect.high, changes=True)
            heading = text if name == self.effects[0].metric else ""
            lines.append([heading, name, change(name, size), interval, effect.verdict])
        if lines:
            caption = "Each change, averaged over the other options. Hollow is unclear."
            yield Figure(partial(charts.intervals, panels), caption)
            yield Table(["Change", "Metric", ">Effect", ">Interval", "Verdict"], lines)
            yield TOGETHER
        if any(len(effect.options) > 1 for effect in self.effects):
            yield _INTERACTION


def with_text(balance: Balance) -> Balance:
    """The same, with each crossing put into words."""
    worded = [replace(each, text=_crossing_text(each, balance.side)) for each in balance.crossings]
    return replace(balance, crossings=worded)


def _crossing_text(crossing: Crossing, side: str) -> str:
    if not crossing.near:
        return "unclear: no game had a winner"
    name, *others = map(setting_text, crossing.near)
    takes = _takes(side, next(iter(crossing.near.values())))
    if crossing.verdict == "unclear":
        return f"unclear: no setting is clearly unbalanced; the nearest is {name}, where {takes}"
    if crossing.verdict == "at":
        too = f"; {listed(others)} could be balanced too" if others else ""
        return f"at {name}, where {takes}{too}"
    if crossing.verdict == "between":
        spans = [f"between {setting_text(a)} and {setting_text(b)}" for a, b in crossing.flips]
        return listed(spans) + (
            "" if crossing.estimate is None else f" (near {crossing.estimate:.3g})"
        )
    return f"never crosses: even at {name}, {takes}"


def _takes(side: str, share: Estimate) -> str:
    interval = percents(share.low, share.high)
    return f"{title_case(side)} takes {percent(share.mean)} of the wins ({interval})"


def _handicap_text(points: Estimate | None) -> str:
    if points is None:
        return "-"
    best, low, high = (
        "?" if p is None else f"{p:+.4g}" if p else "0" for p in vars(points).values()
    )
    return f"{best} ({low} to {high})"

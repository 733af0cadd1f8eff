"""The result of `sweep`, and its report."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from hexwar_core.engine.formatting import title_case
from hexwar_core.lab.reports.figures import levels_chart, point
from hexwar_core.lab.reports.study import StudyResult
from hexwar_core.lab.reports.wording import (
    change,
    figure,
    label,
    listed,
    percent,
    percents,
    phrase,
    span,
)
from hexwar_core.lab.results import dataframe
from hexwar_core.lab.stats.balance import Balance, Cell, Crossing
from hexwar_core.lab.stats.effects import Effect, are_numbers, axes_of
from hexwar_core.lab.stats.intervals import Estimate, verdict
from hexwar_core.match.setup import setting_text
from hexwar_core.render import charts
from hexwar_core.render.report import Block, Figure, Section, Table

_SHARES = (
    "A share of the wins leaves draws aside. A handicap is the victory points that would even a "
    "lopsided setting, if play did not change. The ranges hold together 19 times in 20."
)
_EFFECTS = (
    "Each effect is averaged over the other settings. An interaction is how much more two changes "
    "do together than the sum of each alone."
)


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
        unchanged: The settings of the cell that is the game as it stands, if one is.
    """

    game: str
    scenario: str
    bots: dict[str, str]
    n: int
    cells: list[Cell]
    effects: list[Effect]
    balance: Balance
    unchanged: dict[str, Any] | None

    def to_dataframe(self) -> Any:
        """A pandas table with a row for each cell and metric."""
        return dataframe(
            {**cell.options, "metric": name, **vars(value)}
            for cell in self.cells
            for name, value in cell.metrics.items()
        )

    def _findings(self) -> Iterator[str]:
        remedy, side = self.balance.smallest, self.balance.side
        if remedy.options is None:
            yield "No game had a winner."
            return
        name = "the unchanged game" if remedy.options == self.unchanged else label(remedy.options)
        takes = _takes(side, remedy.fresh or remedy.share)
        fresh = f"on {2 * self.n:,} fresh seeds, {takes}" if remedy.fresh else takes
        settle = f"; about {remedy.needed:,} games would settle it" if remedy.needed else ""
        yield {
            "already even": f"The game is already even: {takes}.",
            "confirmed": f"The smallest change that evens the game is {name}: {fresh}.",
            "not confirmed": f"The smallest change that may even the game is {name}, but that is "
            f"not confirmed: {fresh}{settle}.",
            "refuted": f"No setting is shown to even the game: {name} seemed to, but {fresh}.",
            "none": f"None of these settings evens the game: with the nearest, {name}, {takes}.",
            "unclear": f"The games do not show what would even this game: with {name}, {takes}"
            f"{settle}.",
        }[remedy.verdict]
        first, *others = self.balance.crossings
        if remedy.verdict in ("none", "refuted") and first.verdict == "between" and not others:
            yield f"The balance lies with {first.option} {first.text}."

    def _changes(self) -> Iterator[str]:
        yield from super()._changes()
        for name, values in axes_of([cell.options for cell in self.cells]).items():
            own = f" The game has {setting_text(self.unchanged[name])}." if self.unchanged else ""
            yield f"Tried {name} at {listed(list(map(setting_text, values)))}.{own}"

    def _seeds(self) -> str:
        return f"{super()._seeds()} for each setting"

    def _sections(self) -> Iterator[Section]:
        caption = "A dot is the share that was seen, and its line the likely range."
        yield Section("", [Figure(self._curves, caption), self._table(), _SHARES])
        lines = [[c.option, label(c.fixed), c.text] for c in self.balance.crossings]
        along = [Table(["Along", "With", "Balance"], lines)] if len(lines) > 1 else []
        yield Section("Along each setting", along, False, folded=True)
        yield Section("What each setting does", list(self._effects()), False, folded=True)
        yield Section("Results", levels_chart(self._study.samples), False, folded=True)

    @property
    def _sorted(self) -> list[Cell]:
        """The cells with their numbers in order, and other values as they were given."""

        def numbers(cell: Cell) -> list[float]:
            return [
                value if are_numbers(axes[name]) else axes[name].index(value)
                for name, value in cell.options.items()
            ]

        axes = axes_of([cell.options for cell in self.cells])
        return sorted(self.cells, key=numbers)

    def _table(self) -> Table:
        samples, own = self._study.samples, self._study.arms[0].metrics
        side, fair = title_case(self.balance.side), 1 / len(samples[0].team_names)
        shown = {"draw_rate": "Draws", "margin": f"{side} lead"} | {name: name for name in own}
        headings = [f"{side} share of wins", "Likely range", *shown.values(), f"{side} handicap"]
        rows = [
            [
                ", ".join(map(setting_text, cell.options.values())),
                percent(cell.share.mean),
                percents(cell.share.low, cell.share.high),
                *(figure(name, cell.metrics[name].mean) for name in shown),
                _handicap_text(cell.handicap if verdict(cell.share, fair) != "unclear" else None),
            ]
            for cell in self._sorted
        ]
        return Table([", ".join(self.cells[0].options), *(f">{each}" for each in headings)], rows)

    def _curves(self) -> Any:
        axes = axes_of([cell.options for cell in self.cells])
        across = max(axes, key=lambda name: len(axes[name]))
        series: dict[str, list[charts.Point]] = {}
        for cell in self._sorted:
            others = label({name: value for name, value in cell.options.items() if name != across})
            x = cell.options[across]
            x = x if are_numbers(axes[across]) else setting_text(x)
            series.setdefault(others, []).append(point(x, cell.share.mean, cell.share))
        title = f"{title_case(self.balance.side)} share of the wins, %"
        return charts.curves(series, across, title, 100 / len(self._study.samples[0].team_names))

    def _effects(self) -> Iterator[Block]:
        lines = [
            [f"interaction: {e.change}" if len(e.options) > 1 else e.change,
             phrase(e.metric, self.balance.side), change(e.metric, e.difference),
             span(e.metric, e.low, e.high, changes=True), e.verdict]
            for e in self.effects
        ]  # fmt: skip
        if lines:
            yield Table(["Change", "Measure", ">Effect", ">Likely range", "Verdict"], lines)
            yield _EFFECTS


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
        return f"unclear: the nearest is {name}, where {takes}"
    if crossing.verdict == "at":
        too = f"; {listed(others)} could be balanced too" if others else ""
        return f"at {name}, where {takes}{too}"
    if crossing.verdict == "between":
        spans = [f"between {setting_text(a)} and {setting_text(b)}" for a, b in crossing.flips]
        near = "" if crossing.estimate is None else f" (near {crossing.estimate:.3g})"
        return listed(spans) + near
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

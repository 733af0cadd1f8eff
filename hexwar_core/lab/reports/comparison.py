"""The result of `compare`, and its report."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import Any

from hexwar_core.lab.metrics import is_share
from hexwar_core.lab.reports.figures import (
    TOGETHER,
    fighting,
    leanings,
    outcome_charts,
    panel_title,
    point,
)
from hexwar_core.lab.reports.study import StudyResult
from hexwar_core.lab.reports.wording import change, counted, figure, listed, phrase, players, span
from hexwar_core.lab.results import as_json, dataframe
from hexwar_core.lab.stats.differences import OTHER_BOT, ArmSummary, Confirmation, Difference
from hexwar_core.render import charts
from hexwar_core.render.report import Figure, Section, Table


@dataclass(frozen=True, kw_only=True)
class Comparison(StudyResult):
    """The results of `compare`.

    Attributes:
        rows: A `Difference` for each game, variant and metric.
        repeats: The same with jittered counters or other bots.
        confirmations: With `confirm_with`, a `Confirmation` for each finding and bot.
        arms: An `ArmSummary` for each baseline and variant.
        n: How many seeds each arm played.
        scenarios: The scenario of each game.
        bots: Who played each side of each game.
        notes: Why a variant is not applicable, and anything else to bear in mind.
    """

    rows: list[Difference]
    repeats: list[Difference]
    confirmations: list[Confirmation]
    arms: list[ArmSummary]
    n: int
    scenarios: dict[str, str]
    bots: dict[str, dict[str, str]]
    notes: list[str]

    def to_dataframe(self) -> Any:
        """A pandas table of `rows`, then `repeats`."""
        return dataframe(as_json([*self.rows, *self.repeats]))

    @property
    def _games(self) -> list[str]:
        return list(dict.fromkeys(row.game for row in self.rows))

    def _findings(self) -> Iterator[str]:
        changed = {(arm.game, arm.variant): arm.changed for arm in self.arms}
        for key, group in groupby(self.rows, lambda row: (row.game, row.variant)):
            rows = list(group)
            subject = (f"In {key[0]}, " if len(self._games) > 1 else "") + f'"{key[1]}"'
            if key not in changed:
                yield f"{subject} is not applicable."
            elif changed[key] is None:
                yield f"{subject} cannot be judged: no pair of games reached an end."
            elif not changed[key] and not any(row.difference for row in rows):
                yield f"{subject} changed nothing in {counted(rows[0].n, 'pair')} of games."
            else:
                repeats = [row for row in self.repeats if (row.game, row.variant) == key]
                yield f"{subject} {_effect(rows)}{_robustness(rows, repeats)}"
        for repeat in dict.fromkeys(row.repeat for row in self.repeats):
            if repeat.startswith(OTHER_BOT):
                yield _confirmed(repeat.removeprefix(OTHER_BOT), self.confirmations)

    def _title(self) -> str:
        if not self.bots:
            return listed(self._games)
        names = {bot for seats in self.bots.values() for bot in seats.values()}
        who = (
            f"{min(names)} bots" if len(names) == 1 else "; ".join(map(players, self.bots.values()))
        )
        played = "; ".join(f"{game}, {scenario}" for game, scenario in self.scenarios.items())
        return f"{played}: {self._seeds('pair')} ({who})"

    def _sections(self) -> Iterator[Section]:
        several = len(self._games) > 1
        plots = [
            Figure(
                partial(_plot, rows), f"{game}: each variant less the baseline. Hollow is unclear."
            )
            for game in self._games
            if (rows := [r for r in (*self.rows, *self.repeats) if r.game == game and r.n])
        ]
        yield Section("Differences", [*plots, _table(self.rows, several), TOGETHER, *self.notes])
        if self.confirmations:
            yield Section("Confirmation", [_confirmation_table(self.confirmations, several)])
        if repeats := self._notable_repeats():
            yield Section("Repeats", [_table(repeats, several)])
        yield Section("What the variants touched", list(self._rule_usage(several)))
        for game in self.bots:
            yield from self._outcomes(game, f" in {game}" if several else "")

    def _notable_repeats(self) -> list[Difference]:
        """The repeats of win rates and of whatever was clear either time, ordered like `rows`."""
        first = {(row.game, row.variant, row.metric): (n, row) for n, row in enumerate(self.rows)}
        pairs = [(*first[row.game, row.variant, row.metric], row) for row in self.repeats]
        return [
            again
            for _, row, again in sorted(pairs, key=lambda pair: pair[0])
            if {row.verdict, again.verdict} != {"unclear"} or row.metric.startswith("win_rate.")
        ]

    def _rule_usage(self, several: bool) -> Iterator[str]:
        usages = {(arm.game.name, arm.variant): arm.usage for arm in self._study.arms}
        for arm in (arm for arm in self.arms if arm.changed is not None):
            text = f'"{arm.variant}" changed the final position in {arm.changed:.0%} of games'
            if arm.fired is not None and (usage := usages[arm.game, arm.variant]):
                what = "Its rule fired" if usage.has_rules else "The rules consulted it"
                text += f". {what} {arm.fired:,.1f} times a game, in {arm.fired_in:.0%} of games"
            yield f"In {arm.game}, {text}." if several else f"{text}."

    def _outcomes(self, game: str, where: str) -> Iterator[Section]:
        study = self._study
        arms = [n for n, arm in enumerate(study.arms) if arm.game.name == game and not arm.repeat]
        samples = [study.samples[arm] for arm in arms]
        if figures := outcome_charts(samples):
            counts = [sample.levels() for sample in samples]
            table = Table(
                [f"Result{where}", *(f">{sample.key.variant}" for sample in samples)],
                [[level, *(each.get(level, 0) for each in counts)] for level in leanings(samples)],
            )
            yield Section(f"Outcomes{where}", [figures[0], table, *figures[1:]])
        yield fighting(study, arms[0], arms[1:], where)


def _lead(rows: Sequence[Difference]) -> Difference:
    """The first win rate that clearly moved, or else the first."""
    rates = [row for row in rows if row.metric.startswith("win_rate.")]
    return next((row for row in rates if row.verdict != "unclear"), rates[0])


def _effect(rows: Sequence[Difference]) -> str:
    lead = _lead(rows)
    name, interval = lead.metric, span(lead.metric, lead.low, lead.high, changes=True)
    if lead.verdict == "unclear":
        text = f"has no clear effect on who wins: {phrase(name)} may move by {interval} points."
    else:
        text = (
            f"{'raises' if lead.verdict == 'higher' else 'lowers'} {phrase(name)} from "
            f"{figure(name, lead.baseline)} to {figure(name, lead.value)} "
            f"({change(name, lead.difference)} points; {interval})."
        )
    rest = [row for row in rows if not row.metric.startswith("win_rate.")]
    moves = [
        f"{verb} {listed(names)}"
        for verdict, verb in (("higher", "raises"), ("lower", "lowers"))
        if (names := [phrase(row.metric) for row in rest if row.verdict == verdict])
    ]
    return f"{text} It {', and '.join(moves)}." if moves else text


def _robustness(rows: Sequence[Difference], repeats: Sequence[Difference]) -> str:
    clear = [row for row in (_lead(rows), *rows) if row.verdict != "unclear"]
    again = [row for row in repeats if clear and row.metric == clear[0].metric]
    if not again:
        return ""
    lead = clear[0]
    same = sum(row.verdict == lead.verdict for row in again)
    against = [row.repeat for row in again if row.verdict not in (lead.verdict, "unclear")]
    return (
        f" The effect on {phrase(lead.metric)} is clear again in {same} of "
        f"{counted(len(again), 'repeat')}"
        + (f", and is reversed with {listed(against)}." if against else ", and reversed in none.")
    )


def _confirmed(bot: str, found: Sequence[Confirmation]) -> str:
    statuses = [each.status for each in found if each.bot == bot]
    if not statuses:
        return f"There is no clear finding for {bot} to confirm."
    return (
        f"With {bot} on every side, the verdict holds for {statuses.count('holds')} of "
        f"{counted(len(statuses), 'finding')}, is reversed for {statuses.count('reversed')}, and "
        f"is unclear for {statuses.count('not confirmed')}."
    )


def _confirmation_table(found: Sequence[Confirmation], several: bool) -> Table:
    headings = ["Game", "Variant", "Metric", "Finding", "With", ">Change", ">Interval", "Status"]
    rows = [
        [c.game, c.variant, c.metric, c.verdict, c.bot, change(c.metric, c.difference),
         span(c.metric, c.low, c.high, changes=True), c.status][not several :]
        for c in found
    ]  # fmt: skip
    return Table(headings[not several :], rows)


def _plot(rows: Sequence[Difference]) -> str:
    panels: dict[str, list[charts.Point]] = {}
    variants = list(dict.fromkeys(row.variant for row in rows))
    for row in sorted(rows, key=lambda row: variants.index(row.variant)):
        name = f"{row.variant} ({row.repeat})" if row.repeat else row.variant
        plotted = point(name, row.difference, row, is_share(row.metric))
        panels.setdefault(panel_title(row.metric), []).append(plotted)
    return charts.intervals(panels)


def _table(rows: Sequence[Difference], several: bool) -> Table:
    repeats, lines = bool(rows[0].repeat), []
    for (game, variant), group in groupby(rows, lambda row: (row.game, row.variant)):
        start = [game, variant] if several else [variant]
        for row in group:
            if row.verdict == "not applicable":
                lines.append([*start, *[""] * 6, row.verdict])
                break
            name = row.metric
            lines.append([
                *start, name, *([row.repeat] if repeats else []), f"{row.n:,}",
                figure(name, row.baseline), figure(name, row.value), change(name, row.difference),
                span(name, row.low, row.high, changes=True), row.verdict,
            ])  # fmt: skip
            start = [""] * len(start)
    headings = [
        *(["Game"] if several else []),
        "Variant",
        "Metric",
        *(["Repeat"] if repeats else []),
    ]
    return Table(
        [*headings, ">n", ">Baseline", ">Variant", ">Change", ">Interval", "Verdict"], lines
    )

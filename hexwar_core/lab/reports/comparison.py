"""The result of `compare`, and its report."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from hexwar_core.engine.formatting import counted, title_case
from hexwar_core.lab.metrics import is_share
from hexwar_core.lab.reports.figures import fighting, levels_chart, point
from hexwar_core.lab.reports.study import StudyResult
from hexwar_core.lab.reports.wording import capital, change, figure, heading, listed, phrase, span
from hexwar_core.lab.results import as_json, dataframe
from hexwar_core.lab.stats.differences import FIRST_RUN, ArmSummary, Confirmation, Difference
from hexwar_core.render import charts
from hexwar_core.render.report import Block, Figure, Section, Table

_PAIRS = (
    "A pair is one game with the change and one without, on the same dice. A win share counts a "
    "draw as half a win. The intervals of the whole report hold together 19 times in 20."
)
_EXPLORATORY = (
    "These measures are exploratory: they had little of the study's power, so a missing effect "
    "means little. To ask about one, make it the primary metric."
)
_FEW = "* Few pairs differ by much, so a rare large effect may have been missed."
_VERBS = {"higher": "raises", "lower": "lowers"}
_MOST_NAMED = 4


@dataclass(frozen=True, kw_only=True)
class Comparison(StudyResult):
    """The results of `compare`.

    Attributes:
        primary: The answer: a `Difference` in the primary metric for each game, variant and repeat.
        rows: A `Difference` for each game, variant and metric.
        repeats: The same with jittered counters, other bots or other data.
        between: In the primary metric, each two variants of a game against each other, and each
            repeat's difference against the first run's.
        confirmations: A `Confirmation` for each clear row, and each bot or folder to confirm with.
        arms: An `ArmSummary` for each baseline and variant.
        n: How many seeds each arm played.
        scenarios: The scenario of each game.
        bots: Who played each side of each game.
        notes: Why a variant is not applicable, and anything else to bear in mind.
    """

    primary: list[Difference]
    rows: list[Difference]
    repeats: list[Difference]
    between: list[Difference]
    confirmations: list[Confirmation]
    arms: list[ArmSummary]
    n: int
    scenarios: dict[str, str]
    bots: dict[str, dict[str, str]]
    notes: list[str]
    _SEED_PLAYS = "pair"

    def to_dataframe(self) -> Any:
        """A pandas table of `primary`, then `rows` and `repeats`."""
        return dataframe(as_json(list(dict.fromkeys([*self.primary, *self.rows, *self.repeats]))))

    @property
    def _answers(self) -> list[Difference]:
        return [row for row in self.primary if not row.repeat]

    def _arm(self, row: Difference) -> ArmSummary | None:
        return next((a for a in self.arms if (a.game, a.variant) == (row.game, row.variant)), None)

    def _side(self, game: str) -> str:
        return next((s.first_side for s in self._study.samples if s.key.game == game), "")

    def _name(self, row: Difference) -> str:
        """A row's game and variant, as far as they tell it from the others."""
        games, variants = ({getattr(r, key) for r in self.primary} for key in ("game", "variant"))
        parts = [row.game] * (len(games) > 1)
        parts += [row.variant] * (len(variants) > 1 or not parts)
        return ": ".join(parts) + (f", with {row.repeat}" if row.repeat else "")

    def _subject(self) -> str:
        """The primary metric in words."""
        sides = {self._side(game) for game in self.bots}
        return phrase(self.primary[0].metric, sides.pop() if len(sides) == 1 else "")

    def _findings(self) -> Iterator[str]:
        answers = self._answers
        yield self._sentence(answers[0]) if len(answers) == 1 else self._summary(answers)
        for repeat in dict.fromkeys(row.repeat for row in self.primary if row.repeat):
            yield from self._repeated(repeat)

    def _sentence(self, row: Difference) -> str:
        name, metric, arm = f'"{row.variant}"', row.metric, self._arm(row)
        if arm is None:
            return f"{name} is not applicable, and was not played. {' '.join(self.notes)}"
        if not row.n:
            return f"{name} cannot be judged: no pair of games gave {self._subject()} a value."
        untaken = " ".join(_untaken(arm))
        if not arm.changed and not row.difference:
            return f"{name} changed no game in {counted(row.n, 'pair')}. {untaken}".strip()
        unit = " percentage points" * is_share(metric)
        moved = (
            f"from {figure(metric, row.baseline)} to {figure(metric, row.value)} "
            f"({change(metric, row.difference)}{unit}; likely range {_interval(row)})"
        )
        lead = self._lead(row)
        if lead and lead.n and metric != "margin":
            moved += f", and {phrase('margin', self._side(row.game))} went from {_lead_text(lead)}"
        if row.verdict != "unclear":
            return f"{name} {_VERBS[row.verdict]} {self._subject()} {moved}. {untaken}".strip()
        settle = f", and about {row.needed:,} pairs would settle it" if row.needed else ""
        text = f"The effect of {name} is unclear{settle}: {self._subject()} went {moved}."
        return f"{text} {untaken}".strip()

    def _summary(self, answers: Sequence[Difference]) -> str:
        clear = [row for row in answers if row.verdict in _VERBS]
        where = "in" if len({row.variant for row in answers}) == 1 else "with"
        moves = [
            f"{verb} in {counted(len(rows), 'case')}"
            if len(clear) > _MOST_NAMED
            else f"{verb} {where} " + listed([f"{self._name(r)} ({_size(r)})" for r in rows])
            for verdict, verb in (("higher", "rises"), ("lower", "falls"))
            if (rows := [row for row in clear if row.verdict == verdict])
        ]
        kinds = Counter(self._verdict(r).partition(":")[0] for r in answers if r not in clear)
        rest = listed([f"{kind} in {count}" for kind, count in kinds.items()])
        start = f"{capital(self._subject())} {', and '.join(moves) or 'shows no clear change'}"
        text = f"{start}; of {len(answers)} cases, the answer is {rest}." if rest else f"{start}."
        needed = [r.needed for r in answers if r.needed and self._verdict(r).startswith("unclear")]
        return (
            f"{text} About {max(needed):,} pairs would settle what is unclear." if needed else text
        )

    def _repeated(self, repeat: str) -> Iterator[str]:
        firsts = {(row.game, row.variant): row.verdict for row in self._answers}
        pairs = [(firsts[r.game, r.variant], r.verdict) for r in self.primary if r.repeat == repeat]
        if clear := [(first, again) for first, again in pairs if first in _VERBS]:
            same = sum(first == again for first, again in clear)
            turned = sum(again not in (first, "unclear") for first, again in clear)
            yield (
                f"With {repeat}, the verdict is the same for {same} of "
                f"{counted(len(clear), 'finding')}, and is reversed for {turned}."
            )

    def _lead(self, row: Difference) -> Difference | None:
        rows = (*self.rows, *self.repeats)
        key = row.game, row.variant, row.repeat, "margin"
        return next((r for r in rows if (r.game, r.variant, r.repeat, r.metric) == key), None)

    def _verdict(self, row: Difference) -> str:
        arm = None if row.repeat else self._arm(row)
        if arm and arm.changed == 0 and not row.difference:
            why = "choice never taken" if any(_untaken(arm)) else "same games"
            return f"no change: {why}"
        return f"unclear: needs about {row.needed:,} pairs" if row.needed else row.verdict

    def _title(self) -> str:
        games = list(dict.fromkeys(row.game for row in self.primary))
        return super()._title() if self.bots else listed(games)

    def _changes(self) -> Iterator[str]:
        yield from super()._changes()
        for variant in dict.fromkeys(row.variant for row in self._answers):
            abouts = {arm.about: arm.game for arm in self.arms if arm.variant == variant}
            texts = [
                f"{text} in {game}" if len(abouts) > 1 else text
                for text, game in abouts.items()
                if text
            ]
            if texts:
                yield f"""The change "{variant}": {"; ".join(texts)}."""

    def _sections(self) -> Iterator[Section]:
        if not self.arms:
            yield Section("", self.notes if len(self._answers) > 1 else [])
            return
        few = [_FEW] * any(row.few_differ for row in self.primary)
        yield Section("", [self._chart(), self._main_table(), *few, *self.notes, _PAIRS])
        yield Section("One against another", list(self._against()))
        yield Section("What the change touched", [t for a in self.arms for t in self._usage(a)])
        others = [row for row in (*self.rows, *self.repeats) if row.n and row not in self.primary]
        clear = [row for row in others if row.verdict != "unclear" and not row.repeat]
        yield Section("What else moved (exploratory)", self._others(clear) if clear else [])
        if self.confirmations:
            rows = [
                [f"{c.game}: {c.variant}", phrase(c.metric), c.verdict, c.bot, c.status]
                for c in self.confirmations
            ]
            yield Section(
                "Confirmation", [Table(["Change", "Measure", "Was", "With", "Status"], rows)]
            )
        yield Section("Every measure (exploratory)", self._others(others), False, folded=True)
        for game in self.bots:
            study = self._study
            arms = [n for n, a in enumerate(study.arms) if a.game.name == game and not a.repeat]
            figures = [*levels_chart([study.samples[n] for n in arms]), *fighting(study, arms)]
            yield Section(f"Results and fighting in {game}", figures, False, folded=True)

    def _chart(self) -> Figure:
        share, points = is_share(self.primary[0].metric), []
        for row in (row for row in self.primary if row.n):
            side = f" ({title_case(self._side(row.game))})" if len(self.bots) > 1 else ""
            points.append(point(self._name(row) + side, row.difference, row, share))
        axis = f"Change in {self._subject()}" + ", in percentage points" * share
        caption = "A dot is the change that was seen, and its line the likely range."
        return Figure(partial(charts.intervals, points or [charts.Point("", None)], axis), caption)

    def _main_table(self) -> Table:
        rows = []
        for row in self.primary:
            lead = self._lead(row)
            figures = [*_figures(row), _lead_text(lead) if lead else ""] if row.n else [""] * 4
            rows.append([self._name(row), *figures, self._verdict(row)])
        subject = capital(self._subject().removeprefix("the "))
        return Table(
            ["Case", f">{subject}", ">Change", ">Likely range", ">Lead in points", "Verdict"], rows
        )

    def _against(self) -> Iterator[Block]:
        idle = {(arm.game, arm.variant) for arm in self.arms if arm.changed == 0}
        rows = [
            [self._name(row), row.against, *_figures(row)[1:], row.verdict]
            for row in self.between
            if not idle & {(row.game, row.variant), (row.game, row.against)}
        ]
        if rows:
            yield Table(["Case", "Against", ">Difference", ">Likely range", "Verdict"], rows)
        if any(row.against == FIRST_RUN for row in self.between):
            yield "A repeat differs from the first run only where this verdict is clear."

    def _others(self, rows: Sequence[Difference]) -> list[Block]:
        lines = [
            [self._name(row), heading(row.metric, self._side(row.game)),
             *_figures(row), "no change" if row.low == row.high == 0 else row.verdict]
            for row in rows
        ]  # fmt: skip
        table = Table(
            ["Case", "Measure", ">From and to", ">Change", ">Likely range", "Verdict"], lines
        )
        return [table, _EXPLORATORY, *[_FEW] * any(row.few_differ for row in rows)]

    def _usage(self, arm: ArmSummary) -> Iterator[str]:
        if not arm.changed:
            yield from _untaken(arm) if len(self._answers) > 1 else ()
            return
        usage = next(a.usage for a in self._study.arms if a.key[:2] == (arm.game, arm.variant))
        text = f'"{arm.variant}" changed the play in {arm.changed:.0%} of games'
        if usage and arm.fired:
            what = "came into play" if usage.has_rules else "was consulted"
            what = "made a difference" if usage.variants else what
            text += f". It {what} {arm.fired:,.1f} times a game, in {arm.fired_in:.0%} of games"
        for each in (each for each in arm.choices if each.taken):
            text += f'. The bots took "{each.verb}" {each.taken:,} times out of {each.offered:,}'
        yield " ".join(
            [f"In {arm.game}, {text}." if len(self.bots) > 1 else f"{text}.", *_untaken(arm)]
        )


def _untaken(arm: ArmSummary) -> Iterator[str]:
    for each in (each for each in arm.choices if not each.taken):
        fate = (
            f"offered {counted(each.offered, 'time')}, and never taken"
            if each.offered
            else "never offered"
        )
        yield f'The choice "{each.verb}" was {fate}, so this says nothing about that choice.'


def _interval(row: Difference) -> str:
    return span(row.metric, row.low, row.high, changes=True) + "*" * row.few_differ


def _size(row: Difference) -> str:
    return change(row.metric, row.difference) + " points" * is_share(row.metric)


def _figures(row: Difference) -> list[str]:
    means = f"{figure(row.metric, row.baseline)} to {figure(row.metric, row.value)}"
    return [means, change(row.metric, row.difference), _interval(row)]


def _lead_text(lead: Difference) -> str:
    return f"{lead.baseline:+z.1f} to {lead.value:+z.1f}"

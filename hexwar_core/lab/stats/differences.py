"""The analysis of a comparison: each variant less its baseline, seed by seed."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from statistics import fmean
from typing import NamedTuple, TypeAlias

from hexwar_core.lab.metrics import WIN_SHARE, is_rate, is_share
from hexwar_core.lab.stats import intervals
from hexwar_core.lab.stats.intervals import ALPHA, Verdict
from hexwar_core.lab.stats.samples import BASELINE, ArmKey, Sample

Samples: TypeAlias = Mapping[ArmKey, Sample]

OTHER_BOT, OTHER_DATA = "bot ", "data "
"""These start the name of a repeat with another bot on every side, and of one with other data."""

FIRST_RUN = "the first run"
_FOR_PRIMARY = 0.8
"""The primary metric's part of a report's chance of a false finding."""


@dataclass(frozen=True)
class Contrast:
    """One variant of one game, to be set against its baseline.

    Attributes:
        arm: The variant's arm. A variant that is not applicable has no sample.
        metrics: The metrics to compare.
        has_rules: Whether it patches a rule or adds a phase, so that a count of 0 means something.
        about: What it changes.
    """

    arm: ArmKey
    metrics: Sequence[str]
    has_rules: bool = False
    about: str = ""

    @property
    def baseline(self) -> ArmKey:
        return self.arm._replace(variant=BASELINE)


@dataclass(frozen=True)
class Difference:
    """What one variant did to one metric of one game.

    Attributes:
        game: The game's name.
        variant: The variant's name.
        metric: The metric's name.
        n: The seeds on which both games ended and gave the metric a value.
        baseline: The baseline's mean on those seeds.
        value: The variant's.
        difference: `value` less `baseline`.
        low: The lower end of its interval. A report's intervals hold together, 19 times in 20.
        high: The upper end.
        verdict: `higher`, `lower`, `unclear` or `not applicable`.
        repeat: What was changed to test the finding, such as `jitter 1`; otherwise empty.
        against: What stands as the baseline: that, another variant, or `the first run`.
        exploratory: It is not the question that the study asked, and had little of its power.
        needed: If it is unclear, about how many pairs in all would settle it.
        few_differ: Few pairs differ by much, so a rare large effect may have been missed.
    """

    game: str
    variant: str
    metric: str
    n: int = 0
    baseline: float | None = None
    value: float | None = None
    difference: float | None = None
    low: float | None = None
    high: float | None = None
    verdict: Verdict = "not applicable"
    repeat: str = ""
    against: str = BASELINE
    exploratory: bool = True
    needed: int | None = None
    few_differ: bool = False


@dataclass(frozen=True)
class Choice:
    """A verb that a variant adds, and in how many decisions of all its games it came up.

    Attributes:
        verb: The verb.
        offered: The decisions that offered it.
        taken: Those in which a bot took it.
    """

    verb: str
    offered: int
    taken: int


@dataclass(frozen=True)
class ArmSummary:
    """How one arm's games went.

    Attributes:
        game: The game's name.
        variant: The variant's name, or `baseline`.
        levels: How many games ended at each level of victory.
        changed: The share of games in which a move, an attack, a loss or the result differs from
            the baseline's.
        fired: How often a game had a patched rule make a difference, ran an added phase or a
            borrowed part, or read a changed option. `None` if that cannot be counted.
        fired_in: The share of games in which that happened.
        choices: A `Choice` for each verb that the variant adds.
        about: What the variant changes.
    """

    game: str
    variant: str
    levels: dict[str, int]
    changed: float | None = None
    fired: float | None = None
    fired_in: float | None = None
    choices: list[Choice] = field(default_factory=list)
    about: str = ""


@dataclass(frozen=True)
class Confirmation:
    """Whether a row that is `higher` or `lower` holds with another bot, or with other data.

    Attributes:
        game: The game's name.
        variant: The variant's name.
        metric: The metric's name.
        bot: The bot that played every side the second time, or `data FOLDER`.
        verdict: The finding's own verdict.
        status: `holds` if the verdict is the same again, `reversed` if it is the opposite, and
            otherwise `not confirmed`, which may only mean too few games.
        difference: The difference the second time.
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


class Differences(NamedTuple):
    """The lists of a `Comparison`."""

    primary: list[Difference]
    rows: list[Difference]
    repeats: list[Difference]
    between: list[Difference]


@dataclass(frozen=True)
class Judge:
    """The differences of a study, with its chance of a false finding shared out among them.

    Attributes:
        primary: The metric that the study asks about.
        as_first_reported: The study is from before there was a primary metric, so its rows keep
            the equal shares and the intervals that they had.
    """

    contrasts: Sequence[Contrast]
    samples: Samples
    primary: str = WIN_SHARE
    as_first_reported: bool = False

    @property
    def _played(self) -> list[Contrast]:
        return [each for each in self.contrasts if each.arm in self.samples]

    def answers(self) -> list[Difference]:
        """The primary metric's rows. A repeat is no new finding, so it takes no share."""
        alpha = ALPHA * _FOR_PRIMARY / max(1, sum(not each.arm.repeat for each in self._played))
        return [
            replace(self._row(each, self.primary, alpha), exploratory=bool(each.arm.repeat))
            for each in self.contrasts
        ]

    def differences(self) -> Differences:
        answers, sides = self.answers(), list(self._between())
        rest = ALPHA * (1 - _FOR_PRIMARY) / (2 if sides else 1)
        count = max(1, sum(len(each.metrics) for each in self._played))
        alpha = (ALPHA if self.as_first_reported else rest) / count
        rows = [
            answer if metric == self.primary else self._row(each, metric, alpha)
            for each, answer in zip(self.contrasts, answers, strict=True)
            for metric in each.metrics
        ]
        between = [self._judged(*each, rest / len(sides)) for each in sides]
        repeats = [row for row in rows if row.repeat]
        return Differences(answers, [row for row in rows if not row.repeat], repeats, between)

    def _row(self, contrast: Contrast, metric: str, alpha: float) -> Difference:
        blank = Difference(**contrast.arm._asdict(), metric=metric)
        if contrast.arm not in self.samples:
            return blank
        before, after = (self.samples[arm] for arm in (contrast.baseline, contrast.arm))
        return self._judged(blank, before.values(metric), after.values(metric), alpha)

    def _between(self) -> Iterator[tuple[Difference, list[float | None], list[float | None]]]:
        """Each two variants of a game, and each repeat's effect beside the first run's."""
        firsts = {each.arm: each for each in self._played if not each.arm.repeat}
        for one, other in combinations(firsts, 2):
            if one.game == other.game:
                blank = Difference(one.game, other.variant, self.primary, against=one.variant)
                before, after = (self.samples[arm].values(self.primary) for arm in (one, other))
                yield blank, before, after
        for each in (each for each in self._played if each.arm.repeat):
            blank = Difference(**each.arm._asdict(), metric=self.primary, against=FIRST_RUN)
            yield blank, self._effects(firsts[each.arm._replace(repeat="")]), self._effects(each)

    def _effects(self, contrast: Contrast) -> list[float | None]:
        arms = (self.samples[arm].values(self.primary) for arm in (contrast.baseline, contrast.arm))
        return [None if a is None or b is None else b - a for a, b in zip(*arms, strict=True)]

    def _judged(
        self,
        row: Difference,
        old: Sequence[float | None],
        new: Sequence[float | None],
        alpha: float,
    ) -> Difference:
        pairs = [(a, b) for a, b in zip(old, new, strict=True) if a is not None and b is not None]
        if not pairs:
            return replace(row, verdict="unclear")
        before, after = map(list, zip(*pairs, strict=True))
        is_bounded = row.metric == WIN_SHARE or is_rate(row.metric, before + after)
        rate = is_bounded and row.against != FIRST_RUN
        few = not (rate or self.as_first_reported) and intervals.few_differ(before, after)
        found = intervals.difference(before, after, alpha, rate=rate, cautious=few)
        verdict = intervals.verdict(found)
        scale = 1 if is_bounded or is_share(row.metric) else 2 * intervals.spread(before)
        needed = intervals.games_needed(found, len(pairs), alpha, scale)
        return replace(
            row, n=len(pairs), baseline=fmean(before), value=fmean(after), difference=found.mean,
            low=found.low, high=found.high, verdict=verdict, few_differ=few,
            needed=needed if verdict == "unclear" else None,
        )  # fmt: skip


def summaries(contrasts: Iterable[Contrast], samples: Samples) -> list[ArmSummary]:
    """A summary of each baseline and each of its variants, without the repeats."""
    found = {}
    for contrast in (each for each in contrasts if each.arm in samples and not each.arm.repeat):
        arm, own, baseline = contrast.arm, samples[contrast.arm], samples[contrast.baseline]
        found[baseline.key] = ArmSummary(arm.game, BASELINE, baseline.levels())
        differs = [
            old.get("play", old["digest"]) != new.get("play", new["digest"])
            for old, new in zip(baseline.rows, own.rows, strict=True)
            if "error" not in old and "error" not in new
        ]
        counts = [row.get("fired") or 0 for row in own.finished()]
        known = any(counts) or (counts and contrast.has_rules)
        taken = own.totals("taken")
        found[arm] = ArmSummary(
            arm.game,
            arm.variant,
            own.levels(),
            changed=fmean(differs) if differs else None,
            fired=fmean(counts) if known else None,
            fired_in=fmean(map(bool, counts)) if known else None,
            choices=[Choice(k, int(n), int(taken[k])) for k, n in own.totals("offered").items()],
            about=contrast.about,
        )
    return list(found.values())


def confirmations(rows: Sequence[Difference]) -> Iterator[Confirmation]:
    """For each repeat with another bot or other data, whether each clear row among these holds."""
    firsts = {(r.game, r.variant, r.metric): r for r in rows if not r.repeat}
    for again in dict.fromkeys(r for r in rows if r.repeat.startswith((OTHER_BOT, OTHER_DATA))):
        first = firsts[key := (again.game, again.variant, again.metric)]
        if first.verdict in ("higher", "lower"):
            statuses = {first.verdict: "holds", "unclear": "not confirmed"}
            yield Confirmation(
                *key, again.repeat.removeprefix(OTHER_BOT), first.verdict,
                statuses.get(again.verdict, "reversed"), again.difference, again.low, again.high,
            )  # fmt: skip

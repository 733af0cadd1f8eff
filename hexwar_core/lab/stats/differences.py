"""The analysis of a comparison: each variant less its baseline, seed by seed."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import TypeAlias

from hexwar_core.lab.metrics import is_rate
from hexwar_core.lab.stats import intervals
from hexwar_core.lab.stats.intervals import Verdict
from hexwar_core.lab.stats.samples import BASELINE, ArmKey, Row, Sample

Samples: TypeAlias = Mapping[ArmKey, Sample]

OTHER_BOT = "bot "
"""Starts the name of a repeat in which another bot plays every side."""


@dataclass(frozen=True)
class Contrast:
    """One variant of one game, to be set against its baseline.

    Attributes:
        arm: The variant's arm. A variant that is not applicable has no sample.
        metrics: The metrics to compare.
        has_rules: Whether it patches a rule or adds a phase, so that a count of 0 means something.
    """

    arm: ArmKey
    metrics: Sequence[str]
    has_rules: bool = False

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


@dataclass(frozen=True)
class ArmSummary:
    """How one arm's games went.

    Attributes:
        game: The game's name.
        variant: The variant's name, or `baseline`.
        levels: How many games ended at each level of victory.
        changed: The share of games whose final position differs from the baseline's.
        fired: How often a game ran a patched rule or an added phase, or read a changed option.
            `None` if play never did, as when only data or the set-up differs.
        fired_in: The share of games in which that happened.
    """

    game: str
    variant: str
    levels: dict[str, int]
    changed: float | None = None
    fired: float | None = None
    fired_in: float | None = None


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


def _pairs(contrast: Contrast, samples: Samples) -> list[tuple[Row, Row]]:
    """The baseline's game and the variant's, for each seed on which both reached an end."""
    both = zip(samples[contrast.baseline].rows, samples[contrast.arm].rows, strict=True)
    return [(old, new) for old, new in both if "error" not in old and "error" not in new]


def differences(
    contrasts: Iterable[Contrast], samples: Samples, alpha: float
) -> Iterator[Difference]:
    for contrast in contrasts:
        arm = contrast.arm
        if arm in samples:
            pairs = _pairs(contrast, samples)
            yield from (_difference(arm, name, pairs, alpha) for name in contrast.metrics)
        else:
            yield from (Difference(arm.game, arm.variant, name) for name in contrast.metrics)


def _difference(
    arm: ArmKey, metric: str, pairs: Sequence[tuple[Row, Row]], alpha: float
) -> Difference:
    values = [(old[metric], new[metric]) for old, new in pairs]
    values = [pair for pair in values if None not in pair]
    before, after = [old for old, _ in values], [new for _, new in values]
    found = intervals.difference(before, after, alpha, rate=is_rate(metric, before + after))
    return Difference(
        **arm._asdict(),
        metric=metric,
        n=len(values),
        baseline=fmean(before) if values else None,
        value=fmean(after) if values else None,
        difference=found.mean,
        low=found.low,
        high=found.high,
        verdict=intervals.verdict(found),
    )


def widest_win_rate(rows: Iterable[Difference]) -> float:
    """The largest half-width among the differences in win rate."""
    halves = [
        1.0 if row.low is None or row.high is None else (row.high - row.low) / 2
        for row in rows
        if row.metric.startswith("win_rate.") and row.verdict != "not applicable" and not row.repeat
    ]
    return max(halves, default=0)


def summaries(contrasts: Iterable[Contrast], samples: Samples) -> list[ArmSummary]:
    """A summary of each baseline and each of its variants, without the repeats."""
    found = {}
    for contrast in (each for each in contrasts if each.arm in samples and not each.arm.repeat):
        arm, baseline = contrast.arm, contrast.baseline
        found[baseline] = ArmSummary(arm.game, BASELINE, samples[baseline].levels())
        differs = [old["digest"] != new["digest"] for old, new in _pairs(contrast, samples)]
        counts = [row.get("fired") or 0 for row in samples[arm].finished()]
        known = any(counts) or (counts and contrast.has_rules)
        found[arm] = ArmSummary(
            arm.game,
            arm.variant,
            samples[arm].levels(),
            changed=fmean(differs) if differs else None,
            fired=fmean(counts) if known else None,
            fired_in=fmean(map(bool, counts)) if known else None,
        )
    return list(found.values())


def confirmations(
    rows: Sequence[Difference], repeats: Sequence[Difference], bot: str
) -> Iterator[Confirmation]:
    again = {(r.game, r.variant, r.metric): r for r in repeats if r.repeat == OTHER_BOT + bot}
    for row in (row for row in rows if row.verdict in ("higher", "lower")):
        other = again[key := (row.game, row.variant, row.metric)]
        status = {row.verdict: "holds", "unclear": "not confirmed"}.get(other.verdict, "reversed")
        yield Confirmation(*key, bot, row.verdict, status, other.difference, other.low, other.high)

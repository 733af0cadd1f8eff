"""`compare`: a baseline and its variants on the same seeds, in one game or several."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from math import ceil
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Any

from hexwar_core.bots.lookup import Bots, BotSpec, bot_name
from hexwar_core.errors import HexwarError
from hexwar_core.lab.experiments import confirm as confirming
from hexwar_core.lab.experiments.compare_design import ArmSpec, Contrast, Design, parts_of
from hexwar_core.lab.experiments.confirm import Confirmation
from hexwar_core.lab.metrics import MetricSpec, is_rate, own_metrics
from hexwar_core.lab.reports.wording import change, counted, duration, figure, listed, phrase, span
from hexwar_core.lab.results import StudyResult, as_json, common, player_flags
from hexwar_core.lab.runner.study import Notify, Progress, Study, check_count, dataframe
from hexwar_core.lab.runner.study_arm import Row
from hexwar_core.lab.stats import intervals
from hexwar_core.lab.stats.intervals import Verdict
from hexwar_core.match.setup import GameSpec, Setup, repeated, variant_word
from hexwar_core.plugin.variants import Variant

if TYPE_CHECKING:
    from hexwar_core.render.report import Document

DEFAULT_PAIRS = 200
DEFAULT_DRAWS = 3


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


@dataclass(frozen=True, kw_only=True)
class Comparison(StudyResult):
    """The results of `compare`.

    Attributes:
        rows: A `Difference` for each game, variant and metric.
        repeats: The same with jittered counters or other bots.
        confirmations: With `confirm_with`, a `Confirmation` for each finding and bot.
        arms: An `ArmSummary` for each baseline and variant.
        n: How many seeds each arm played.
        bots: Who played each side of each game.
        notes: Why a variant is not applicable, and anything else to bear in mind.
    """

    rows: list[Difference]
    repeats: list[Difference]
    confirmations: list[Confirmation] = field(default_factory=list)
    arms: list[ArmSummary]
    n: int
    bots: dict[str, dict[str, str]]
    notes: list[str]

    def to_dataframe(self) -> Any:
        """A pandas table of `rows`, then `repeats`."""
        return dataframe(as_json([*self.rows, *self.repeats]))

    def _document(self) -> Document:
        from hexwar_core.lab.reports.studies import of_comparison

        return of_comparison(self)


def compare(
    games: GameSpec | Iterable[GameSpec],
    variants: ArmSpec | Iterable[ArmSpec],
    n: int | None = None,
    *,
    precision: float | None = None,
    options: Mapping[str, Any] | None = None,
    data: str | Path | None = None,
    scenario: str | None = None,
    seed: int = 1,
    bots: Bots = None,
    metrics: Iterable[MetricSpec] = (),
    jitter: int = 0,
    other_bots: Iterable[BotSpec] = (),
    confirm_with: BotSpec | Iterable[BotSpec] = (),
    bot_timeout: float | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    out: str | Path | None = None,
    progress: Progress | None = None,
    notify: Notify | None = None,
) -> Comparison:
    """Play a baseline and each variant on the same seeds, and say what each variant changes.

    The arguments that are not listed here are those of `simulate`.

    Args:
        games: A game or several: loaded, or by name or path.
        variants: One arm each: a name, a file, `KEY=VALUE`, a `Variant`, a dict of options, or a
            list of variants to be played together.
        n: How many seeds; by default 200. With `precision`, the most that may be played.
        precision: Go on until each win rate's difference is known to within this much either way.
        options: Settings for every arm, the baseline too.
        data: A folder whose files stand in for the game's own.
        jitter: Repeat the comparison with this many sets of perturbed counter values; `True` is 3.
        other_bots: Repeat the comparison with each of these bots on every side.
        confirm_with: A bot or several. As `other_bots`, and say whether each finding holds.
    """
    given = list(games) if isinstance(games, Iterable) and not isinstance(games, str) else [games]
    single = isinstance(variants, str | Path | Variant | Mapping)
    specs: list[Any] = [variants] if single else list(variants)  # type: ignore[arg-type]
    others = [other_bots] if isinstance(other_bots, str) else list(dict.fromkeys(other_bots))
    several = isinstance(confirm_with, Iterable) and not isinstance(confirm_with, str)
    judges: list[Any] = list(dict.fromkeys(confirm_with if several else [confirm_with]))  # type: ignore[arg-type]
    draws = DEFAULT_DRAWS if jitter is True else int(jitter)
    _check(len(given), n, precision, data, draws)
    recipes = [Setup.of(game, options, data) for game in given]
    design = Design(scenario, own_metrics(metrics), bot_timeout)
    design.add_games(recipes, specs, bots)
    design.check_judges(judges)
    design.add_repeats(draws, dict.fromkeys([*others, *judges]))
    verdicts = sum(len(contrast.metrics) for contrast in design.contrasts if contrast.arms)
    looks = intervals.plan_looks(precision, verdicts, n) if precision else [n or DEFAULT_PAIRS]
    alpha = intervals.share_of_alpha(verdicts, len(looks))
    notes = [c.reason for c in design.contrasts if c.reason] + design.remarks
    with Study(
        design.arms, seed, workers=workers, scheduler=scheduler, out=out, progress=progress,
        notify=notify,
    ) as study:  # fmt: skip
        for size in looks:
            study.extend(size if design.arms else 0)
            found = [row for c in design.contrasts for row in _differences(c, study, alpha)]
            widest = _widest(found)
            if precision is None or widest <= precision:
                break
            if size == looks[-1] or not all(map(study.played, range(len(study.arms)))):
                notes.append(f"The precision of {precision:g} was not reached in {size:,} pairs.")
                break
            study.notify(_forecast(study, looks, widest, precision))
    words = [
        "compare",
        *(recipe.name for recipe in recipes),
        *repeated(
            "--variant", (",".join(map(str, map(variant_word, parts_of(spec)))) for spec in specs)
        ),
        *Setup("", (), recipes[0].options, recipes[0].data).game_flags(),
        *repeated("--base", map(variant_word, recipes[0].variants)),
        *player_flags(study, scenario),
        *(["--jitter"] if draws else []),
        *repeated("--jitter-draws", [draws] if draws not in (0, DEFAULT_DRAWS) else []),
        *repeated("--also-bot", (b if isinstance(b, str) else bot_name(b) for b in others)),
        *repeated("--confirm-with", (b if isinstance(b, str) else bot_name(b) for b in judges)),
        *repeated("--precision", [precision] if precision else []),
        *repeated("-n", [n or DEFAULT_PAIRS] if n or not precision else []),
    ]
    rows, repeats = [r for r in found if not r.repeat], [r for r in found if r.repeat]
    names = list(map(bot_name, judges))
    checked = [each for name in names for each in confirming.confirmations(rows, repeats, name)]
    findings = [*_findings(design.contrasts, found, study, len(recipes) > 1)]
    findings += [confirming.summary(name, checked) for name in names]
    return Comparison(
        rows=rows,
        repeats=repeats,
        confirmations=checked,
        arms=list(_summaries(design.contrasts, study)),
        n=study.n,
        bots={arm.game.name: arm.bot_names for arm in study.arms if not arm.repeat},
        notes=list(dict.fromkeys(notes)),
        finding="\n".join(findings),
        **common(study, words),
    )


def _check(games: int, n: int | None, precision: float | None, data: object, draws: int) -> None:
    if not games:
        raise HexwarError("Name a game to compare.")
    if n is not None:
        check_count(n)
    if precision is not None and not 0.001 <= precision < 1:
        raise HexwarError(
            f"The precision must be a share from 0.001 up to 1, such as 0.03, not {precision:g}."
        )
    if data is not None and games > 1:
        raise HexwarError("A data folder belongs to one game, so it cannot go with several.")
    if draws < 0:
        raise HexwarError(f"The number of jittered repeats cannot be {draws}.")


def _pairs(contrast: Contrast, study: Study) -> list[tuple[Row, Row]]:
    assert contrast.arms is not None
    both = zip(*(study.rows[arm] for arm in contrast.arms), strict=True)
    return [(old, new) for old, new in both if "error" not in old and "error" not in new]


def _differences(contrast: Contrast, study: Study, alpha: float) -> Iterator[Difference]:
    if contrast.arms is None:
        yield from (Difference(contrast.game, contrast.variant, name) for name in contrast.metrics)
        return
    pairs = _pairs(contrast, study)
    for name in contrast.metrics:
        valued = [pair for pair in pairs if pair[0][name] is not None and pair[1][name] is not None]
        before, after = [old[name] for old, _ in valued], [new[name] for _, new in valued]
        found = intervals.difference(before, after, alpha, rate=is_rate(name, before + after))
        yield Difference(
            contrast.game, contrast.variant, name, len(valued),
            fmean(before) if valued else None, fmean(after) if valued else None,
            found.mean, found.low, found.high, intervals.verdict(found), contrast.repeat,
        )  # fmt: skip


def _widest(rows: Iterable[Difference]) -> float:
    """The largest half-width among the differences in win rate."""
    halves = [
        1.0 if row.low is None or row.high is None else (row.high - row.low) / 2
        for row in rows
        if row.metric.startswith("win_rate.") and row.verdict != "not applicable" and not row.repeat
    ]
    return max(halves, default=0)


def _forecast(study: Study, looks: Sequence[int], widest: float, precision: float) -> str:
    needed = ceil(study.n * (widest / precision) ** 2)
    size = next((size for size in looks if size >= needed), looks[-1])
    games = (size - study.n) * len(study.arms)
    time = "" if study.pace is None else f", and about {duration(games * study.pace)} more"
    return (
        f"After {study.n:,} pairs the win rates are known to within {widest:.3f}. "
        f"Expect {size:,} pairs{time}."
    )


def _summaries(contrasts: Iterable[Contrast], study: Study) -> Iterator[ArmSummary]:
    told = set()
    for contrast in contrasts:
        if contrast.arms is None or contrast.repeat:
            continue
        baseline, arm = contrast.arms
        if baseline not in told:
            told.add(baseline)
            yield ArmSummary(contrast.game, study.arms[baseline].variant, study.levels(baseline))
        differs = [old["digest"] != new["digest"] for old, new in _pairs(contrast, study)]
        counts = [row.get("fired", 0) for row in study.played(arm)]
        firings = study.arms[arm].firings
        known = any(counts) or (counts and firings and (firings.rules or firings.phases))
        yield ArmSummary(
            contrast.game,
            contrast.variant,
            study.levels(arm),
            changed=fmean(differs) if differs else None,
            fired=fmean(counts) if known else None,
            fired_in=fmean(map(bool, counts)) if known else None,
        )


def _findings(
    contrasts: Sequence[Contrast], found: Sequence[Difference], study: Study, several: bool
) -> Iterator[str]:
    for contrast in (contrast for contrast in contrasts if not contrast.repeat):
        own = [row for row in found if (row.game, row.variant) == (contrast.game, contrast.variant)]
        rows = [row for row in own if not row.repeat]
        subject = (f"In {contrast.game}, " if several else "") + f'"{contrast.variant}"'
        if contrast.arms is None:
            yield f"{subject} is not applicable."
        elif not (pairs := _pairs(contrast, study)):
            yield f"{subject} cannot be judged: no pair of games reached an end."
        elif all(old["digest"] == new["digest"] for old, new in pairs) and not any(
            row.difference for row in rows
        ):
            yield f"{subject} changed nothing in {counted(len(pairs), 'pair')} of games."
        else:
            yield f"{subject} {_effect(rows)}{_robustness(rows, own)}"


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


def _robustness(rows: Sequence[Difference], own: Sequence[Difference]) -> str:
    clear = [row for row in (_lead(rows), *rows) if row.verdict != "unclear"]
    again = [row for row in own if clear and row.repeat and row.metric == clear[0].metric]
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

"""`compare`: a baseline and its variants on the same seeds, in one game or several."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import ceil, inf
from pathlib import Path
from typing import Unpack

from hexwar_core.bots.lookup import BotSpec
from hexwar_core.errors import HexwarError
from hexwar_core.lab.experiments.compare_design import ArmSpec, Design, named_variants, parts_of
from hexwar_core.lab.metrics import WIN_SHARE, MetricSpec, is_share, own_metrics
from hexwar_core.lab.reports.comparison import Comparison
from hexwar_core.lab.reports.study import shared_fields
from hexwar_core.lab.reports.wording import duration
from hexwar_core.lab.results import command_words
from hexwar_core.lab.runner.options import RunOptions, StudyKeywords, several
from hexwar_core.lab.runner.study import Study, run_study
from hexwar_core.lab.runner.study_folder import stored_variants
from hexwar_core.lab.stats.differences import Judge, confirmations, summaries
from hexwar_core.lab.stats.intervals import plan_looks
from hexwar_core.lab.stats.samples import are_early
from hexwar_core.match.setup import GameSpec, Setup, VariantSpec, Words, code_word, variant_word

DEFAULT_PAIRS = 200
DEFAULT_DRAWS = 3


def compare(
    games: GameSpec | Iterable[GameSpec],
    variants: ArmSpec | Iterable[ArmSpec],
    n: int | None = None,
    *,
    primary: str = WIN_SHARE,
    precision: float | None = None,
    jitter: int = 0,
    confirm_with: BotSpec | Iterable[BotSpec] = (),
    confirm_data: str | Path | None = None,
    seed: int = 1,
    metrics: Iterable[MetricSpec] = (),
    **keywords: Unpack[StudyKeywords],
) -> Comparison:
    """Play a baseline and each variant on the same seeds, and say what each variant changes.

    The arguments that are not listed here are those of `simulate`. They apply to every arm.

    Args:
        games: A game or several: loaded, or by name or path.
        variants: One arm each: anything that `load` takes as a variant, a dict of options, or a
            list of variants to be played together.
        n: How many seeds; by default 200. With `precision`, the most that may be played.
        primary: The metric that the study asks about. The others are exploratory.
        precision: Go on until its difference is known to within this much either way.
        jitter: Repeat the comparison with this many sets of perturbed counter values; `True` is 3.
        confirm_with: A bot or several. Repeat the comparison with each on every side, and say
            whether each finding holds.
        confirm_data: A folder of data files. Repeat the comparison with those, likewise.
    """
    run = RunOptions.of(compare, keywords)
    setups = list(map(run.setup, several(games)))
    judges = list(dict.fromkeys(several(confirm_with)))
    draws = DEFAULT_DRAWS if jitter is True else int(jitter)
    _check(len(setups), precision, primary, keywords.get("data") or confirm_data, draws)
    design = Design(
        named_variants(several(variants)), own_metrics(metrics), stored_variants(run.out)
    )
    design.add_games(setups)
    design.add_repeats(draws, judges, confirm_data)
    design.require_metric(primary)
    most = DEFAULT_PAIRS if n is None and not precision else n
    looks = plan_looks(most) if precision else [most or 0]

    def enough(study: Study) -> bool:
        if precision is None or (widest := _widest(design, study, primary)) <= precision:
            return True
        if study.n == looks[-1] or widest == inf:
            design.notes.append(
                f"The precision of {precision:g} was not reached in {study.n:,} pairs."
            )
            return True
        if study.n == looks[0]:
            run.remark(_forecast(study, looks, widest, precision))
        return False

    study = run_study(list(design.arms.values()), seed, looks, run, enough)
    is_early = any(are_early(sample.rows) for sample in study.samples)
    found = Judge(design.contrasts, study.by_arm(), primary, is_early).differences()
    words = command_words(
        "compare",
        [replace(setup, variants=()) for setup in setups],
        variant=list(map(_arm_word, design.variants.values())),
        base=_base_words(setups),
        jitter_draws=draws,
        confirm_with=list(map(code_word, judges)),
        confirm_data=confirm_data,
        primary=primary != WIN_SHARE and primary,
        precision=precision,
        n=most,
    )
    return Comparison(
        **found._asdict(),
        confirmations=list(confirmations([*found.primary, *found.rows, *found.repeats])),
        arms=summaries(design.contrasts, study.by_arm()),
        n=study.n,
        scenarios={arm.game.name: arm.scenario for arm in study.arms},
        bots={arm.game.name: arm.bot_names for arm in study.arms if not arm.repeat},
        notes=list(dict.fromkeys(design.notes)),
        **shared_fields(study, design.baselines, words),
    )


def _check(games: int, precision: float | None, primary: str, data: object, draws: int) -> None:
    if not games:
        raise HexwarError("Name a game to compare.")
    if precision is not None and not 0.001 <= precision < (1 if is_share(primary) else inf):
        raise HexwarError(
            f"The precision must be at least 0.001, and for a share below 1, such as 0.03; not "
            f"{precision:g}."
        )
    if data is not None and games > 1:
        raise HexwarError("A data folder belongs to one game, so it cannot go with several.")
    if draws < 0:
        raise HexwarError(f"The number of jittered repeats cannot be {draws}.")


def _widest(design: Design, study: Study, primary: str) -> float:
    """The largest half-width among the answers."""
    rows = Judge(design.contrasts, study.by_arm(), primary).answers()
    return max(
        inf if row.low is None or row.high is None else (row.high - row.low) / 2
        for row in rows
        if row.verdict != "not applicable" and not row.repeat
    )


def _forecast(study: Study, looks: Sequence[int], widest: float, precision: float) -> str:
    needed = ceil(study.n * (widest / precision) ** 2)
    size = next((size for size in looks if size >= needed), looks[-1])
    games = (size - study.n) * len(study.arms)
    time = "" if study.pace is None else f", and about {duration(games * study.pace)} more"
    return (
        f"After {study.n:,} pairs the answer is known to within {widest:.3f}. "
        f"Expect {size:,} pairs{time}."
    )


def _base_words(setups: Sequence[Setup]) -> Words:
    """The values of `--base`, which applies to every game alike."""
    base = setups[0].variants
    return list(map(variant_word, base)) if all(s.variants == base for s in setups) else [None]


def _arm_word(parts: Sequence[VariantSpec]) -> str | None:
    """The value of `--variant`, unless it would be read as other variants."""
    words = [variant_word(part) or "" for part in parts]
    word = ",".join(words)
    return word if all(words) and len(parts_of(word)) == len(parts) else None

"""`compare`: a baseline and its variants on the same seeds, in one game or several."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from math import ceil
from typing import Any, Unpack

from hexwar_core.bots.lookup import BotSpec, bot_name
from hexwar_core.errors import HexwarError
from hexwar_core.lab.experiments.compare_design import ArmSpec, Design, named_variants, parts_of
from hexwar_core.lab.metrics import MetricSpec, own_metrics
from hexwar_core.lab.reports.comparison import Comparison
from hexwar_core.lab.reports.study import shared_fields
from hexwar_core.lab.reports.wording import duration
from hexwar_core.lab.runner.options import StudyKeywords, run_options, setup_of
from hexwar_core.lab.runner.study import Study, run_study
from hexwar_core.lab.stats.differences import (
    Difference,
    confirmations,
    differences,
    summaries,
    widest_win_rate,
)
from hexwar_core.lab.stats.intervals import plan_looks, share_of_alpha
from hexwar_core.match.setup import GameSpec, Setup, Words, code_word, repeated, variant_word

DEFAULT_PAIRS = 200
DEFAULT_DRAWS = 3


def compare(
    games: GameSpec | Iterable[GameSpec],
    variants: ArmSpec | Iterable[ArmSpec],
    n: int | None = None,
    *,
    precision: float | None = None,
    jitter: int = 0,
    confirm_with: BotSpec | Iterable[BotSpec] = (),
    seed: int = 1,
    metrics: Iterable[MetricSpec] = (),
    **keywords: Unpack[StudyKeywords],
) -> Comparison:
    """Play a baseline and each variant on the same seeds, and say what each variant changes.

    The arguments that are not listed here are those of `simulate`. They apply to every arm.

    Args:
        games: A game or several: loaded, or by name or path.
        variants: One arm each: a name, a file, `KEY=VALUE`, a `Variant`, a dict of options, or a
            list of variants to be played together.
        n: How many seeds; by default 200. With `precision`, the most that may be played.
        precision: Go on until each win rate's difference is known to within this much either way.
        jitter: Repeat the comparison with this many sets of perturbed counter values; `True` is 3.
        confirm_with: A bot or several. Repeat the comparison with each on every side, and say
            whether each finding holds.
    """
    run, setups = run_options(compare, keywords), [setup_of(g, keywords) for g in _several(games)]
    judges = list(dict.fromkeys(_several(confirm_with)))
    draws = DEFAULT_DRAWS if jitter is True else int(jitter)
    _check(len(setups), precision, keywords.get("data"), draws)
    design = Design(named_variants(_several(variants)), own_metrics(metrics))
    design.add_games(setups)
    design.add_repeats(draws, judges)
    verdicts = sum(len(each.metrics) for each in design.contrasts if each.arm in design.arms)
    most = DEFAULT_PAIRS if n is None and not precision else n
    looks = plan_looks(precision, verdicts, most) if precision else [most or 0]
    alpha = share_of_alpha(verdicts, len(looks))

    def analyse(study: Study) -> list[Difference]:
        return list(differences(design.contrasts, study.by_arm(), alpha))

    def enough(study: Study) -> bool:
        if precision is None or (widest := widest_win_rate(analyse(study))) <= precision:
            return True
        if study.n == looks[-1] or not all(sample.finished() for sample in study.samples):
            design.notes.append(
                f"The precision of {precision:g} was not reached in {study.n:,} pairs."
            )
            return True
        run.remark(_forecast(study, looks, widest, precision))
        return False

    study = run_study(list(design.arms.values()), seed, looks, run, enough)
    found = analyse(study)
    rows, repeats = [r for r in found if not r.repeat], [r for r in found if r.repeat]
    words = [
        *_command(setups, design),
        *(["--jitter"] if draws else []),
        *repeated("--jitter-draws", [draws] if draws not in (0, DEFAULT_DRAWS) else []),
        *repeated("--confirm-with", map(code_word, judges)),
        *repeated("--precision", [precision] if precision else []),
        *repeated("-n", [most] if most else []),
    ]
    return Comparison(
        rows=rows,
        repeats=repeats,
        confirmations=[c for bot in judges for c in confirmations(rows, repeats, bot_name(bot))],
        arms=summaries(design.contrasts, study.by_arm()),
        n=study.n,
        scenarios={arm.game.name: arm.scenario for arm in study.arms},
        bots={arm.game.name: arm.bot_names for arm in study.arms if not arm.repeat},
        notes=list(dict.fromkeys(design.notes)),
        **shared_fields(study, design.shared_changes(), words),
    )


def _several(given: Any) -> list[Any]:
    """One thing or several, as a list. A dict of options is one thing."""
    several = isinstance(given, Iterable) and not isinstance(given, str | Mapping)
    return list(given) if several else [given]


def _check(games: int, precision: float | None, data: object, draws: int) -> None:
    if not games:
        raise HexwarError("Name a game to compare.")
    if precision is not None and not 0.001 <= precision < 1:
        raise HexwarError(
            f"The precision must be a share from 0.001 up to 1, such as 0.03, not {precision:g}."
        )
    if data is not None and games > 1:
        raise HexwarError("A data folder belongs to one game, so it cannot go with several.")
    if draws < 0:
        raise HexwarError(f"The number of jittered repeats cannot be {draws}.")


def _forecast(study: Study, looks: Sequence[int], widest: float, precision: float) -> str:
    needed = ceil(study.n * (widest / precision) ** 2)
    size = next((size for size in looks if size >= needed), looks[-1])
    games = (size - study.n) * len(study.arms)
    time = "" if study.pace is None else f", and about {duration(games * study.pace)} more"
    return (
        f"After {study.n:,} pairs the win rates are known to within {widest:.3f}. "
        f"Expect {size:,} pairs{time}."
    )


def _command(setups: Sequence[Setup], design: Design) -> Words:
    """The command's games, variants and players. Its flags apply to every game alike."""
    first, arms = setups[0], []
    if any(replace(setup, source=first.source) != first for setup in setups):
        return [None]
    for parts in design.variants.values():
        words = [variant_word(part) or "" for part in parts]
        word = ",".join(words)
        arms.append(word if all(words) and len(parts_of(word)) == len(parts) else None)
    return [
        "compare",
        *(setup.name for setup in setups),
        *repeated("--variant", arms),
        *repeated("--base", map(variant_word, first.variants)),
        *replace(first, variants=()).game_flags(),
        *first.player_flags(),
    ]

"""`sweep`: every combination of some options on the same seeds, and where the game balances."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from math import prod
from typing import Any, Unpack

from hexwar_core.errors import HexwarError
from hexwar_core.lab.metrics import MetricSpec, own_metrics
from hexwar_core.lab.reports.study import shared_fields
from hexwar_core.lab.reports.sweep import Sweep, with_text
from hexwar_core.lab.reports.wording import changes_in_force, label
from hexwar_core.lab.runner.options import StudyKeywords, run_options, setup_of
from hexwar_core.lab.runner.study import run_study
from hexwar_core.lab.runner.study_arm import Arm, check_sides
from hexwar_core.lab.stats.balance import balance_of, cell_of
from hexwar_core.lab.stats.effects import changes_to_judge, effects
from hexwar_core.lab.stats.intervals import share_of_alpha
from hexwar_core.match.setup import GameSpec, Setup, repeated, setting_text

MOST_CELLS = 500


def sweep(
    game: GameSpec,
    vary: Mapping[str, Iterable[Any] | str],
    n: int = 200,
    *,
    seed: int = 1,
    metrics: Iterable[MetricSpec] = (),
    **keywords: Unpack[StudyKeywords],
) -> Sweep:
    """Play every combination of some options on the same seeds, and find where the game balances.

    The arguments that are not listed here are those of `simulate`.

    Args:
        game: A loaded game, or its name or path.
        vary: Each option's values, in order, or text such as `"0..2"`. The first is the reference.
        n: How many games for each combination.
    """
    run, setup, own = run_options(sweep, keywords), setup_of(game, keywords), own_metrics(metrics)
    axes = {k: _parse_values(v) if isinstance(v, str) else list(v) for k, v in vary.items()}
    _check(axes, setup)
    arms, grid = [], []
    for values in product(*axes.values()):
        cell = setup.plus(options=dict(zip(axes, values, strict=True)))
        loaded = cell.load()
        if (settings := {name: loaded.settings[name] for name in axes}) in grid:
            raise HexwarError(f"The setting {label(settings)} is given twice.")
        grid.append(settings)
        arms.append(Arm.of(cell, loaded, metrics=own, variant=label(settings)))
    check_sides(setup.bots, (arm.game for arm in arms))
    study = run_study(arms, seed, [n], run)
    first = study.samples[0]
    judged = [f"win_rate.{first.first_side}", "margin", *own]
    alpha = share_of_alpha(len(grid) + len(changes_to_judge(grid)) * len(judged))
    cells = [cell_of(*each, alpha) for each in zip(grid, study.samples, strict=True)]
    varied = repeated("--vary", (_vary_word(name, values) for name, values in axes.items()))
    words = ["sweep", setup.name, *varied, *setup.game_flags(), *setup.player_flags(), "-n", str(n)]
    return Sweep(
        game=first.key.game,
        scenario=arms[0].scenario,
        bots=arms[0].bot_names,
        n=n,
        cells=cells,
        effects=list(effects(grid, study.samples, judged, alpha)),
        balance=with_text(balance_of(cells, first.first_side, 1 / len(first.team_names))),
        **shared_fields(study, changes_in_force(arms[0].game, axes), words),
    )


def _parse_values(text: str) -> list[str]:
    """`A,B` or `0..2`, or both: `-2,0..2`."""
    values: list[str] = []
    for part in filter(None, map(str.strip, text.split(","))):
        if ends := re.fullmatch(r"([+-]?\d{1,9})\s*\.\.\s*([+-]?\d{1,9})", part):
            first, last = int(ends[1]), int(ends[2])
            step = 1 if last >= first else -1
            values += map(str, range(first, last + step, step)[: MOST_CELLS + 1])
        else:
            values.append(part)
    return values


def _check(axes: Mapping[str, Sequence[Any]], setup: Setup) -> None:
    if not axes:
        raise HexwarError("Name an option to vary, as in --vary combat.shift=-1..1.")
    for name, values in axes.items():
        if not values:
            raise HexwarError(f'The option "{name}" is given no values.')
        if name in setup.options:
            raise HexwarError(f'The option "{name}" is both set and varied.')
    if prod(map(len, axes.values())) > MOST_CELLS:
        raise HexwarError(f"A sweep may have at most {MOST_CELLS} combinations.")


def _vary_word(name: str, values: Iterable[Any]) -> str | None:
    """The value of `--vary`, unless it would be read as other settings."""
    texts = list(map(setting_text, values))
    return f"{name}={','.join(texts)}" if _parse_values(",".join(texts)) == texts else None

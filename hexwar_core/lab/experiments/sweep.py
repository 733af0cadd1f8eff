"""`sweep`: every combination of some settings on the same seeds, and where the game balances."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise, product
from math import prod
from pathlib import Path
from typing import Any, Unpack

from hexwar_core.data.paths import is_sheet
from hexwar_core.errors import HexwarError
from hexwar_core.lab.experiments.compare_design import is_same_game
from hexwar_core.lab.metrics import MetricSpec, own_metrics
from hexwar_core.lab.reports.study import shared_fields
from hexwar_core.lab.reports.sweep import Sweep, with_text
from hexwar_core.lab.reports.wording import label
from hexwar_core.lab.results import command_words
from hexwar_core.lab.runner.options import RunOptions, StudyKeywords
from hexwar_core.lab.runner.study import run_study
from hexwar_core.lab.runner.study_arm import Arm, check_sides
from hexwar_core.lab.stats.balance import balance_of, cell_of, confirmed, smallest_change
from hexwar_core.lab.stats.effects import Settings, are_numbers, axes_of, changes_to_judge, effects
from hexwar_core.lab.stats.intervals import share_of_alpha
from hexwar_core.match.setup import GameSpec, Setup, setting_text
from hexwar_core.plugin.game import Game
from hexwar_core.plugin.variants import Variant

MOST_CELLS = 500
FRESH = 1_000_000
"""How far beyond the first seed those of the confirmation start."""

_VARIANT, _NO_VARIANT = "variant", "none"


def sweep(
    game: GameSpec,
    vary: Mapping[str, Iterable[Any] | str],
    n: int = 200,
    *,
    seed: int = 1,
    metrics: Iterable[MetricSpec] = (),
    **keywords: Unpack[StudyKeywords],
) -> Sweep:
    """Play every combination of some settings, and find the smallest change that evens the game.

    That change then plays twice as many games again, on fresh seeds.

    The arguments that are not listed here are those of `simulate`.

    Args:
        game: A loaded game, or its name or path.
        vary: The values, as a list or as text such as `"0..2"`, of each option, of each cell such
            as `counters.csv:7-Hus:attack`, or of `variant`. Effects are measured from the first.
        n: How many games for each combination.
    """
    run = RunOptions.of(sweep, keywords)
    setup, own = run.setup(game), own_metrics(metrics)
    axes = {k: _parse_values(v) if isinstance(v, str) else list(v) for k, v in vary.items()}
    _check(axes, setup)
    arms, grid = [], []
    for values in product(*axes.values()):
        given = dict(zip(axes, values, strict=True))
        loaded = (cell := _with(setup, given)).load()
        if (settings := {k: _as_read(loaded, k, v) for k, v in given.items()}) in grid:
            raise HexwarError(f"The setting {label(settings)} is given twice.")
        grid.append(settings)
        arms.append(Arm(cell, loaded, own, label(settings)))
    check_sides(setup.bots, (arm.game for arm in arms))
    study = run_study(arms, seed, [n], run)
    first = study.samples[0]
    judged = [f"win_rate.{first.first_side}", "margin", *own]
    alpha = share_of_alpha(len(grid) + len(changes_to_judge(grid)) * len(judged))
    cells = [cell_of(*each, alpha) for each in zip(grid, study.samples, strict=True)]
    unchanged, fair = setup.load(), 1 / len(first.team_names)
    sizes = _sizes(setup, unchanged, grid)
    remedy = smallest_change(grid, study.samples, sizes, fair)
    if remedy.verdict == "not confirmed" and not study.other_release:
        number = grid.index(remedy.options or {})
        run.remark(f"Trying {arms[number].variant} on {2 * n:,} fresh seeds.")
        folder = run.out and Path(run.out, f"confirmation{number + 1}")
        again = run_study([arms[number]], seed + FRESH, [2 * n], replace(run, out=folder))
        study.failures += again.failures
        remedy = confirmed(remedy, again.samples[0], fair)
    balance = balance_of(cells, first.first_side, fair, sizes.index(0) if 0 in sizes else 0, remedy)
    varied = [_vary_word(name, values) for name, values in axes.items()]
    return Sweep(
        game=first.key.game,
        scenario=arms[0].scenario,
        bots=arms[0].bot_names,
        n=n,
        cells=cells,
        effects=list(effects(grid, study.samples, judged, alpha)),
        balance=with_text(balance),
        unchanged=grid[sizes.index(0)] if 0 in sizes else None,
        **shared_fields(study, [unchanged], command_words("sweep", [setup], vary=varied, n=n)),
    )


def _is_option(name: str) -> bool:
    return name != _VARIANT and ":" not in name and not is_sheet(Path(name))


def _with(setup: Setup, settings: Settings) -> Setup:
    variants = [
        value if name == _VARIANT else f"{name}={setting_text(value)}"
        for name, value in settings.items()
        if not _is_option(name) and (name, value) != (_VARIANT, _NO_VARIANT)
    ]
    return setup.plus(variants, {k: v for k, v in settings.items() if _is_option(k)})


def _as_read(game: Game, name: str, value: Any) -> Any:
    """A setting's value as the game has it, or as a number if it is one."""
    if _is_option(name):
        return game.settings.get(name, value)
    for kind in (int, float):
        with suppress(ValueError):
            return kind(str(value))
    return value.name if isinstance(value, Variant) else setting_text(value)


def _sizes(setup: Setup, unchanged: Game, grid: Sequence[Settings]) -> list[float]:
    """How far each cell is from the unchanged game, in steps of each setting, added up."""
    steps = {}
    for name, values in axes_of(grid).items():
        if _is_option(name):
            own = unchanged.settings.get(name, unchanged.name)
        else:
            alike = (v for v in values if is_same_game(unchanged, _with(setup, {name: v}).load()))
            own = next(alike, None) if name != _VARIANT else _NO_VARIANT
        if are_numbers([own, *values]):
            step = min((b - a for a, b in pairwise(sorted(values))), default=1)
            steps[name] = {value: abs(value - own) / step for value in values}
        else:
            steps[name] = {v: n if own is None else v != own for n, v in enumerate(values, 1)}
    return [sum(steps[name][value] for name, value in cell.items()) for cell in grid]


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


def _vary_word(name: str, values: Sequence[Any]) -> str | None:
    """The value of `--vary`, unless it would be read as other settings."""
    if any(isinstance(value, Variant) for value in values):
        return None
    texts = list(map(setting_text, values))
    return f"{name}={','.join(texts)}" if _parse_values(",".join(texts)) == texts else None

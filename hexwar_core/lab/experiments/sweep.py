"""`sweep`: every combination of some options on the same seeds, and where the game balances."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from math import prod
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from hexwar_core.bots.lookup import Bots
from hexwar_core.errors import HexwarError
from hexwar_core.lab.metrics import MetricSpec, estimate, own_metrics
from hexwar_core.lab.reports.wording import side_name
from hexwar_core.lab.results import StudyResult, common, player_flags
from hexwar_core.lab.runner.study import Notify, Progress, Study, check_count, dataframe
from hexwar_core.lab.runner.study_arm import Arm, batch_bots, check_sides
from hexwar_core.lab.stats import intervals
from hexwar_core.lab.stats.balance import Crossing, crossing, fair_handicap
from hexwar_core.lab.stats.intervals import Estimate, Verdict
from hexwar_core.match.setup import GameSpec, Setup, repeated, setting_text
from hexwar_core.plugin.game import Game

if TYPE_CHECKING:
    from hexwar_core.render.report import Document

MOST_CELLS = 500

_Weights: TypeAlias = dict[int, float]
"""A contrast: what each cell's result is multiplied by."""


@dataclass(frozen=True)
class Cell:
    """One combination of settings.

    Attributes:
        options: The settings.
        metrics: Each metric, with its own 95% interval.
        share: The first side's share of the games that had a winner.
        handicap: The points to give the first side for equal chances; `None` where the points do
            not decide who wins.
        levels: How many games ended at each level of victory.
    """

    options: dict[str, Any]
    metrics: dict[str, Estimate]
    share: Estimate
    handicap: Estimate | None
    levels: dict[str, int]


@dataclass(frozen=True)
class Effect:
    """A setting against its option's first, or an interaction, averaged over the other options.

    Attributes:
        options: One option, or the two that interact.
        change: What is compared, in words.
        metric: The metric's name.
        n: The seeds on which every game concerned reached an end.
        difference: The change; for an interaction, how much more the two do than their sum.
        low: The lower end of its interval.
        high: The upper end.
        verdict: `higher`, `lower` or `unclear`.
    """

    options: list[str]
    change: str
    metric: str
    n: int
    difference: float | None
    low: float | None
    high: float | None
    verdict: Verdict


@dataclass(frozen=True)
class Balance:
    """Where the sides win equally often, draws aside.

    Attributes:
        side: The side whose share and handicap are given.
        nearest: The settings that come nearest; `None` if no game had a winner.
        crossings: For each option, and each setting of the others, where it balances.
        handicap: The points to give `side` in the first cell.
    """

    side: str
    nearest: dict[str, Any] | None
    crossings: list[Crossing]
    handicap: Estimate | None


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
    """

    game: str
    scenario: str
    bots: dict[str, str]
    n: int
    cells: list[Cell]
    effects: list[Effect]
    balance: Balance

    def to_dataframe(self) -> Any:
        """A pandas table with a row for each cell and metric."""
        return dataframe(
            {**cell.options, "metric": name, **vars(value)}
            for cell in self.cells
            for name, value in cell.metrics.items()
        )

    def _document(self) -> Document:
        from hexwar_core.lab.reports.studies import of_sweep

        return of_sweep(self)


def teams_of(game: Game) -> list[str]:
    """Each team's first side, by which a result names it."""
    return list(dict.fromkeys(game.team(side)[0] for side in game.sides))


def label(options: Mapping[str, Any]) -> str:
    return ", ".join(f"{name}={setting_text(value)}" for name, value in options.items())


def parse_values(text: str) -> list[str]:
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


def sweep(
    game: GameSpec,
    vary: Mapping[str, Iterable[Any] | str],
    n: int = 200,
    *,
    options: Mapping[str, Any] | None = None,
    data: str | Path | None = None,
    scenario: str | None = None,
    seed: int = 1,
    bots: Bots = None,
    metrics: Iterable[MetricSpec] = (),
    bot_timeout: float | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    out: str | Path | None = None,
    progress: Progress | None = None,
    notify: Notify | None = None,
) -> Sweep:
    """Play every combination of some options on the same seeds, and find where the game balances.

    The arguments that are not listed here are those of `simulate`.

    Args:
        game: A loaded game, or its name or path.
        vary: Each option's values, in order, or text such as `"0..2"`. The first is the reference.
        n: How many games for each combination.
        options: Settings for every combination.
        data: A folder whose files stand in for the game's own.
    """
    check_count(n)
    recipe, own = Setup.of(game, options, data), own_metrics(metrics)
    axes = {k: parse_values(v) if isinstance(v, str) else list(v) for k, v in vary.items()}
    _check(axes, recipe)
    arms, grid = [], []
    for values in product(*axes.values()):
        cell = recipe.plus(options=dict(zip(axes, values, strict=True)))
        loaded = cell.load()
        if (settled := {name: loaded.settings[name] for name in axes}) in grid:
            raise HexwarError(f"The setting {label(settled)} is given twice.")
        grid.append(settled)
        players = batch_bots(loaded, bots)
        name = loaded.scenario(scenario).name
        arms.append((Arm(loaded, name, players, own, label(settled), timeout=bot_timeout), cell))
    check_sides(bots, (arm.game for arm, _ in arms))
    with Study(
        arms, seed, workers=workers, scheduler=scheduler, out=out, progress=progress, notify=notify
    ) as study:
        study.extend(n)
    first = study.arms[0]
    side, contrasts = first.game.sides[0], list(_contrasts(grid))
    judged = [f"win_rate.{side}", "margin", *own]
    alpha = intervals.share_of_alpha(len(grid) + len(contrasts) * len(judged))
    cells = _cells(study, grid, alpha)
    balance = _balance(cells, side, 1 / len(teams_of(first.game)))
    varied = (f"{name}={','.join(map(setting_text, values))}" for name, values in axes.items())
    words = ["sweep", recipe.name, *repeated("--vary", varied), *recipe.game_flags()]
    return Sweep(
        game=first.game.name,
        scenario=first.scenario,
        bots=first.bot_names,
        n=n,
        cells=cells,
        effects=[_effect(study, *c, metric, alpha) for c in contrasts for metric in judged],
        balance=balance,
        finding=_finding(balance, cells),
        **common(study, [*words, *player_flags(study, scenario), "-n", str(n)]),
    )


def _check(axes: Mapping[str, Sequence[Any]], recipe: Setup) -> None:
    if not axes:
        raise HexwarError("Name an option to vary, as in --vary combat.shift=-1..1.")
    for name, values in axes.items():
        if not values:
            raise HexwarError(f'The option "{name}" is given no values.')
        if name in recipe.options:
            raise HexwarError(f'The option "{name}" is both set and varied.')
    if prod(map(len, axes.values())) > MOST_CELLS:
        raise HexwarError(f"A sweep may have at most {MOST_CELLS} combinations.")


def _axes(grid: Sequence[Mapping[str, Any]]) -> dict[str, list[Any]]:
    return {name: list(dict.fromkeys(cell[name] for cell in grid)) for name in grid[0]}


def _contrasts(grid: Sequence[Mapping[str, Any]]) -> Iterator[tuple[list[str], str, _Weights]]:
    axes = {name: values for name, values in _axes(grid).items() if len(values) > 1}
    changes = [{name: value} for name, values in axes.items() for value in values[1:]]
    changes += [{a: axes[a][-1], b: axes[b][-1]} for a, b in combinations(axes, 2)]
    for change in changes:
        signs = {
            number: prod((cell[k] == to) - (cell[k] == axes[k][0]) for k, to in change.items())
            for number, cell in enumerate(grid)
        }
        rest = prod(len(values) for name, values in axes.items() if name not in change)
        text = " with ".join(
            f"{name} {setting_text(axes[name][0])} to {setting_text(to)}"
            for name, to in change.items()
        )
        yield list(change), text, {number: sign / rest for number, sign in signs.items() if sign}


def _effect(
    study: Study, options: list[str], text: str, weights: _Weights, metric: str, alpha: float
) -> Effect:
    seeds = zip(*([row.get(metric) for row in study.rows[cell]] for cell in weights), strict=True)
    whole = [values for values in seeds if None not in values]
    size = abs(next(iter(weights.values())))
    signs = [1 if weight > 0 else -1 for weight in weights.values()]
    changes = [size * sum(s * v for s, v in zip(signs, values, strict=True)) for values in whole]
    rate = metric.startswith("win_rate.")
    scale = 1 if rate else intervals.spread([values[0] for values in whole])
    if rate and len(weights) == 2:
        found = intervals.paired_proportions(changes.count(1), changes.count(-1), len(whole), alpha)
    else:
        found = intervals.mean_change(changes, scale, alpha)
    verdict = intervals.verdict(found)
    return Effect(options, text, metric, len(whole), found.mean, found.low, found.high, verdict)


def _cells(study: Study, grid: Sequence[dict[str, Any]], alpha: float) -> list[Cell]:
    side = study.arms[0].game.sides[0]
    played = [study.played(number) for number in range(len(grid))]
    every_row, cells = [row for rows in played for row in rows], []
    for number, rows in enumerate(played):
        winners = [row["winner"] for row in rows if row["winner"] is not None]
        metrics = {name: estimate(name, rows) for name in study.arms[number].metric_names}
        share = intervals.proportion(winners.count(side), len(winners), alpha)
        two_sides = len(teams_of(study.arms[number].game)) == 2
        points = fair_handicap(rows, every_row, side) if two_sides else None
        cells.append(Cell(grid[number], metrics, share, points, study.levels(number)))
    return cells


def _balance(cells: Sequence[Cell], side: str, fair: float) -> Balance:
    axes, crossings = _axes([cell.options for cell in cells]), []
    for name in [name for name, values in axes.items() if len(values) > 1] or list(axes):
        others = {other: values for other, values in axes.items() if other != name}
        numbers = all(type(value) in (int, float) for value in axes[name])
        for values in product(*others.values()):
            fixed = dict(zip(others, values, strict=True))
            line = {c.options[name]: c.share for c in cells if fixed.items() <= c.options.items()}
            line = dict(sorted(line.items())) if numbers else line
            crossings.append(crossing(name, fixed, line, side, fair))
    gaps = {n: abs(c.share.mean - fair) for n, c in enumerate(cells) if c.share.mean is not None}
    nearest = cells[min(gaps, key=gaps.__getitem__)].options if gaps else None
    return Balance(side, nearest, crossings, cells[0].handicap)


def _finding(balance: Balance, cells: Sequence[Cell]) -> str:
    side, lines = side_name(balance.side), []
    if len(balance.crossings) == 1:
        lines.append(f"Balance along {balance.crossings[0].option}: {balance.crossings[0].text}.")
    elif balance.nearest is None:
        lines.append("No game had a winner.")
    else:
        share = next(cell.share for cell in cells if cell.options == balance.nearest)
        never = all(line.verdict == "never crosses" for line in balance.crossings)
        lines.append(
            ("The balance never crosses. " if never else "")
            + f"The game is nearest to balance with {label(balance.nearest)}, where {side} takes "
            f"{share.mean:.1%} of the wins ({share.low:.1%} to {share.high:.1%})."
        )
    points = balance.handicap
    if points is None:
        lines.append("No handicap is given, since the points alone did not decide who won.")
    else:
        lines.append(
            f"With {label(cells[0].options)}, the handicap in points that would balance it is "
            f"{handicap_text(points)} for {side}."
        )
    return "\n".join(lines)


def handicap_text(points: Estimate | None) -> str:
    if points is None:
        return "-"
    best, low, high = (
        "?" if p is None else f"{p:+.4g}" if p else "0" for p in vars(points).values()
    )
    return f"{best} ({low} to {high})"

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from hexwar_core.cli.batch import Metrics, RunFlags
from hexwar_core.cli.flags import (
    Data,
    FirstSeed,
    GameFlags,
    Games,
    PlayerFlags,
    PositionFlags,
    Settings,
)
from hexwar_core.errors import HexwarError
from hexwar_core.lab.experiments.compare import compare
from hexwar_core.lab.metrics import WIN_SHARE
from hexwar_core.loader.registry import Registry


@dataclass(frozen=True)
class BaseFlags:
    """The changes that every arm has, the baseline too."""

    base: Annotated[
        list[str] | None, typer.Option(metavar="NAME|FILE", help="A variant for every arm.")
    ] = None
    settings: Settings = None
    data: Data = None


@dataclass(frozen=True)
class RepeatFlags:
    """The repeats that test a finding."""

    jitter: Annotated[
        bool, typer.Option("--jitter", help="Repeat with reconstructed counter values perturbed.")
    ] = False
    jitter_draws: Annotated[
        int | None, typer.Option(metavar="K", help="How many such repeats (3).")
    ] = None
    confirm_with: Annotated[
        list[str] | None,
        typer.Option(metavar="BOT", help="Say whether each finding holds with this bot."),
    ] = None
    confirm_data: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Say whether it holds with these files.")
    ] = None


def command(
    variant: Annotated[
        list[str],
        typer.Option(metavar="NAME|FILE|KEY=VALUE", help="A change to test. Commas join several."),
    ],
    games: Games = None,
    n: Annotated[
        int | None,
        typer.Option("-n", metavar="N", help="Pairs of games (200); with --precision, the most."),
    ] = None,
    primary: Annotated[
        str, typer.Option(metavar="METRIC", help="What is asked about; the rest is exploratory.")
    ] = WIN_SHARE,
    precision: Annotated[
        float | None,
        typer.Option(metavar="P", help="Play until the answer is known to within P, as in 0.03."),
    ] = None,
    seed: FirstSeed = 1,
    *,
    players: PlayerFlags,
    start: PositionFlags,
    shared: BaseFlags,
    metric: Metrics = None,
    repeats: RepeatFlags,
    run: RunFlags,
) -> None:
    """Play a baseline and variants on the same seeds, and say what each variant changes."""
    if start.position is not None and len(games or ()) != 1:
        raise HexwarError("A position belongs to one game. Name that game.")
    rules = GameFlags(shared.base, shared.settings)
    study = partial(
        compare,
        [start.apply(rules.setup(name, players)) for name in games or Registry().names()],
        variant,
        n,
        primary=primary,
        precision=precision,
        jitter=repeats.jitter if repeats.jitter_draws is None else repeats.jitter_draws,
        confirm_with=repeats.confirm_with or (),
        confirm_data=repeats.confirm_data,
        seed=seed,
        metrics=metric or (),
        data=shared.data,
    )
    run.report(run.play(study))

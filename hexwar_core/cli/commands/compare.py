from dataclasses import dataclass
from functools import partial
from typing import Annotated

import typer

from hexwar_core.cli.batch import Metrics, RunFlags
from hexwar_core.cli.flags import Data, FirstSeed, GameFlags, Games, PlayerFlags, Settings
from hexwar_core.lab.experiments.compare import compare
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


def command(
    variant: Annotated[
        list[str],
        typer.Option(metavar="NAME|FILE|KEY=VALUE", help="One arm. A comma joins several in one."),
    ],
    games: Games = None,
    n: Annotated[
        int | None,
        typer.Option("-n", metavar="N", help="Pairs of games (200); with --precision, the most."),
    ] = None,
    precision: Annotated[
        float | None,
        typer.Option(metavar="P", help="Play until win rates are known to within P, as in 0.03."),
    ] = None,
    seed: FirstSeed = 1,
    *,
    players: PlayerFlags,
    shared: BaseFlags,
    metric: Metrics = None,
    repeats: RepeatFlags,
    run: RunFlags,
) -> None:
    """Play a baseline and variants on the same seeds, and say what each variant changes."""
    rules = GameFlags(shared.base, shared.settings)
    study = partial(
        compare,
        [rules.setup(name, players) for name in games or Registry().names()],
        variant,
        n,
        precision=precision,
        jitter=repeats.jitter if repeats.jitter_draws is None else repeats.jitter_draws,
        confirm_with=repeats.confirm_with or (),
        seed=seed,
        metrics=metric or (),
        data=shared.data,
    )
    run.report(run.play(study))

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

import typer

from hexwar_core.cli.batch import Metrics, RunFlags
from hexwar_core.cli.flags import Games, SetupFlags
from hexwar_core.errors import HexwarError
from hexwar_core.lab.experiments.compare import compare
from hexwar_core.lab.metrics import WIN_SHARE


@dataclass(frozen=True)
class BaseFlags(SetupFlags):
    """What every arm has, the baseline too."""

    variant: Annotated[
        list[str] | None,
        typer.Option("--base", metavar="NAME|FILE", help="A variant for every arm."),
    ] = None


def command(
    arms: Annotated[
        list[str],
        typer.Option(
            "--variant",
            metavar="NAME|FILE|KEY=VALUE",
            help="A change to test. Commas join several.",
        ),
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
    jitter: Annotated[
        bool, typer.Option("--jitter", help="Repeat with reconstructed counter values perturbed.")
    ] = False,
    jitter_draws: Annotated[
        int | None, typer.Option(metavar="K", help="How many such repeats (3).")
    ] = None,
    confirm_with: Annotated[
        list[str] | None,
        typer.Option(metavar="BOT", help="Say whether each finding holds with this bot."),
    ] = None,
    confirm_data: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Say whether it holds with these files.")
    ] = None,
    *,
    base: BaseFlags,
    metric: Metrics = None,
    run: RunFlags,
) -> None:
    """Play a baseline and variants on the same seeds, and say what each variant changes."""
    if base.position is not None and len(games or ()) != 1:
        raise HexwarError("A position belongs to one game. Name that game.")
    run.study(
        compare,
        replace(base, data=None).setups(games),
        arms,
        n,
        primary=primary,
        precision=precision,
        jitter=jitter if jitter_draws is None else jitter_draws,
        confirm_with=confirm_with or (),
        confirm_data=confirm_data,
        metrics=metric or (),
        data=base.data,
    )

from typing import Annotated

import typer

from hexwar_core.cli.batch import Metrics, RunFlags
from hexwar_core.cli.flags import GameName, SetupFlags, by_key
from hexwar_core.lab.experiments.sweep import sweep


def command(
    game: GameName,
    vary: Annotated[
        list[str],
        typer.Option(
            metavar="KEY=A,B|KEY=0..2", help="An option, a cell or `variant`, and its values."
        ),
    ],
    n: Annotated[int, typer.Option("-n", metavar="N", help="Games for each combination.")] = 200,
    *,
    flags: SetupFlags,
    metric: Metrics = None,
    run: RunFlags,
) -> None:
    """Try some settings on the same seeds, and name the smallest change that evens the game."""
    run.study(sweep, flags.setup(game), by_key(vary, "--vary"), n, metrics=metric or ())

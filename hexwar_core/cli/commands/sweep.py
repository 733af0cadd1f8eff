from functools import partial
from typing import Annotated

import typer

from hexwar_core.cli.batch import Metrics, RunFlags
from hexwar_core.cli.flags import FirstSeed, GameFlags, GameName, PlayerFlags, by_key
from hexwar_core.lab.experiments.sweep import sweep


def command(
    game: GameName,
    vary: Annotated[
        list[str], typer.Option(metavar="KEY=A,B|KEY=0..2", help="An option and its values.")
    ],
    n: Annotated[int, typer.Option("-n", metavar="N", help="Games for each combination.")] = 200,
    seed: FirstSeed = 1,
    *,
    players: PlayerFlags,
    rules: GameFlags,
    metric: Metrics = None,
    run: RunFlags,
) -> None:
    """Cross options on the same seeds, and say which setting balances the game."""
    setup, axes = rules.setup(game, players), by_key(vary, "--vary")
    run.report(run.play(partial(sweep, setup, axes, n, seed=seed, metrics=metric or ())))

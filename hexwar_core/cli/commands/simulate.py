from functools import partial

from hexwar_core.cli.batch import Metrics, RunFlags
from hexwar_core.cli.flags import Count, FirstSeed, GameFlags, GameName, PlayerFlags, PositionFlags
from hexwar_core.lab.experiments.simulate import simulate


def command(
    game: GameName,
    n: Count = 100,
    seed: FirstSeed = 1,
    *,
    players: PlayerFlags,
    start: PositionFlags,
    rules: GameFlags,
    metric: Metrics = None,
    run: RunFlags,
) -> None:
    """Play many games, and estimate win rates and other measures with 95% intervals."""
    setup = start.apply(rules.setup(game, players))
    run.report(run.play(partial(simulate, setup, n, seed=seed, metrics=metric or ())))

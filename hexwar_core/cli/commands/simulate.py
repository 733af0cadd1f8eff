from hexwar_core.cli.batch import Metrics, RunFlags
from hexwar_core.cli.flags import Count, GameName, SetupFlags
from hexwar_core.lab.experiments.simulate import simulate


def command(
    game: GameName, n: Count = 100, *, flags: SetupFlags, metric: Metrics = None, run: RunFlags
) -> None:
    """Play many games, and estimate win rates and other measures with 95% intervals."""
    run.study(simulate, flags.setup(game), n, metrics=metric or ())

from hexwar_core.cli.batch import RunFlags
from hexwar_core.cli.flags import Count, Games, SetupFlags
from hexwar_core.lab.experiments.analyse import analyse


def command(games: Games = None, n: Count = 100, *, flags: SetupFlags, run: RunFlags) -> None:
    """Say when a game is decided, how busy it is, what never matters and where the fighting is."""
    run.study(analyse, flags.setups(games), n)

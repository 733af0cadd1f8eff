from functools import partial

from hexwar_core.cli.batch import RunFlags
from hexwar_core.cli.flags import Count, FirstSeed, GameFlags, Games, PlayerFlags, PositionFlags
from hexwar_core.lab.experiments.analyse import analyse
from hexwar_core.loader.registry import Registry


def command(
    games: Games = None,
    n: Count = 100,
    seed: FirstSeed = 1,
    *,
    players: PlayerFlags,
    start: PositionFlags,
    rules: GameFlags,
    run: RunFlags,
) -> None:
    """Say when a game is decided, how busy it is, what never matters and where the fighting is."""
    setups = [start.apply(rules.setup(name, players)) for name in games or Registry().names()]
    run.report(run.play(partial(analyse, setups, n, seed=seed)))

"""`simulate`: many games of one setup, with an interval for each figure."""

from collections.abc import Iterable
from hashlib import blake2b
from typing import Unpack

from hexwar_core.lab.metrics import MetricSpec, own_metrics
from hexwar_core.lab.reports.simulation import Simulation
from hexwar_core.lab.reports.study import shared_fields
from hexwar_core.lab.reports.wording import changes_in_force, listed
from hexwar_core.lab.results import command_words
from hexwar_core.lab.runner.options import RunOptions, StudyKeywords
from hexwar_core.lab.runner.study import run_study
from hexwar_core.lab.runner.study_arm import Arm, check_sides
from hexwar_core.lab.stats.samples import BASELINE
from hexwar_core.match.setup import GameSpec


def simulate(
    game: GameSpec,
    n: int = 100,
    *,
    seed: int = 1,
    metrics: Iterable[MetricSpec] = (),
    **keywords: Unpack[StudyKeywords],
) -> Simulation:
    """Play `n` games, on the seeds from `seed` upward. `play` with a row's seed repeats its game.

    Args:
        game: A loaded game, or its name or path.
        n: How many games.
        seed: The first game's seed.
        metrics: Your own measures: `FILE.py:name`, or functions of the finished `State`.

    Keyword Args:
        scenario (str): Its name; by default the first.
        options (dict): Settings by dotted name, for every game.
        data (str | Path): A folder whose files stand in for the game's own.
        bots (Bots): As for `play`.
        bot_timeout (float): The seconds after which a bot forfeits over a decision; by default 60.
        bot_seed (int): The bots' seed in every game, so that only the dice vary.
        position (str | Path | dict): Where each game starts: a position file, or a record.
        at (int): In a record, after how many decisions; by default all.
        workers (int): How many processes; by default one for each core.
        scheduler (str): The address of a Dask scheduler, to play on its workers instead.
        out (str | Path): A folder that stores the games, so that the study can be extended.
        events (bool): Whether that folder also gets `events.csv`.
        progress (Callable): Is given the number of games played and planned, as each comes in.
        notify (Callable): Is given remarks, such as how much of a study was already there.
    """
    run = RunOptions.of(simulate, keywords)
    setup, loaded = run.setup(game), run.load(game)
    check_sides(setup.bots, [loaded])
    arm = Arm(setup, loaded, own_metrics(metrics), listed(changes_in_force(loaded)) or BASELINE)
    study = run_study([arm], seed, [n], run)
    (sample,) = study.samples
    endings = "".join(row.get("digest", "failed") for row in sample.rows)
    return Simulation(
        game=arm.game.name,
        scenario=arm.scenario,
        bots=arm.bot_names,
        games=n,
        wins=sample.wins(),
        draws=sum(row["winner"] is None for row in sample.finished()),
        levels=sample.levels(),
        metrics=sample.estimates(),
        digest=blake2b(endings.encode(), digest_size=16).hexdigest(),
        rows=sample.rows,
        **shared_fields(study, [loaded], command_words("simulate", [setup], n=n)),
    )

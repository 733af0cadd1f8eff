"""Many games of one set-up, with an interval for each figure."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from hashlib import blake2b
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hexwar_core.bots.lookup import Bots
from hexwar_core.lab.metrics import MetricSpec, estimate, own_metrics
from hexwar_core.lab.reports.wording import counted, figure, listed, side_name, span
from hexwar_core.lab.results import StudyResult, common, player_flags
from hexwar_core.lab.runner.study import Notify, Progress, Study, check_count, dataframe
from hexwar_core.lab.runner.study_arm import Arm, batch_bots, check_sides
from hexwar_core.lab.stats.intervals import Estimate
from hexwar_core.match.setup import GameSpec, Setup
from hexwar_core.plugin.game import Game

if TYPE_CHECKING:
    from hexwar_core.render.report import Document


@dataclass(frozen=True, kw_only=True)
class Simulation(StudyResult):
    """The results of a batch. A failed game is counted, and left out of every estimate.

    Attributes:
        game: The game's name.
        scenario: The scenario's name.
        bots: Who played each side.
        games: How many games were started.
        wins: How many each side won.
        draws: How many were drawn.
        levels: How many ended at each level of victory.
        metrics: Each metric, with its 95% interval.
        digest: A fingerprint of every game's end, the same for any number of workers.
        rows: For each game, its seed, winner, level, digest and metrics, or its `error`.
    """

    game: str
    scenario: str
    bots: dict[str, str]
    games: int
    wins: dict[str, int]
    draws: int
    levels: dict[str, int]
    metrics: dict[str, Estimate]
    digest: str
    rows: list[dict[str, Any]] = field(repr=False)

    def to_dataframe(self) -> Any:
        """A pandas table with a row for each game."""
        return dataframe(self.rows)

    def _document(self) -> Document:
        from hexwar_core.lab.reports.studies import of_simulation

        return of_simulation(self)


def simulate(
    game: GameSpec,
    n: int = 100,
    *,
    scenario: str | None = None,
    seed: int = 1,
    bots: Bots = None,
    metrics: Iterable[MetricSpec] = (),
    bot_timeout: float | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    out: str | Path | None = None,
    progress: Progress | None = None,
    notify: Notify | None = None,
) -> Simulation:
    """Play `n` games, on the seeds from `seed` upward. `play` with a row's seed repeats its game.

    Args:
        game: A loaded game, or its name or path.
        n: How many games.
        scenario: Its name; by default the first.
        seed: The first game's seed.
        bots: As for `play`.
        metrics: Your own measures: `FILE.py:name`, or functions of the finished `State`.
        bot_timeout: The seconds after which a bot forfeits over one decision; by default 60.
        workers: How many processes; by default one for each core.
        scheduler: The address of a Dask scheduler, to play on its workers instead.
        out: A folder that keeps the games, so that the study can be resumed or extended.
        progress: Is given the number of games played and the number planned, as each comes in.
        notify: Is given remarks, such as how much of a study was already there.
    """
    check_count(n)
    recipe = Setup.of(game)
    loaded = game if isinstance(game, Game) else recipe.load()
    check_sides(bots, [loaded])
    arm = Arm(
        loaded,
        loaded.scenario(scenario).name,
        batch_bots(loaded, bots),
        own_metrics(metrics),
        timeout=bot_timeout,
    )
    with Study(
        [(arm, recipe)], seed, workers=workers, scheduler=scheduler, out=out, progress=progress,
        notify=notify,
    ) as study:  # fmt: skip
        study.extend(n)
    rows, played = study.rows[0], study.played(0)
    winners = Counter(row["winner"] for row in played)
    estimates = {name: estimate(name, played) for name in arm.metric_names}
    digest = blake2b(digest_size=16)
    for row in rows:
        digest.update(row.get("digest", "failed").encode())
    words = [
        "simulate",
        recipe.name,
        *recipe.game_flags(),
        *player_flags(study, scenario),
        "-n",
        str(n),
    ]
    return Simulation(
        game=loaded.name,
        scenario=arm.scenario,
        bots=arm.bot_names,
        games=n,
        wins={side: sum(winners[each] for each in loaded.team(side)) for side in loaded.sides},
        draws=winners[None],
        levels=study.levels(0),
        metrics=estimates,
        digest=digest.hexdigest(),
        rows=rows,
        finding=_finding(loaded, estimates, len(played)),
        **common(study, words),
    )


def _finding(game: Game, estimates: dict[str, Estimate], played: int) -> str:
    if not played:
        return "No game reached an end."
    parts = []
    for side in game.sides:
        rate = estimates[name := f"win_rate.{side}"]
        shares = f"{figure(name, rate.mean)} ({span(name, rate.low, rate.high)})"
        parts.append(f"{side_name(side)} wins {shares}")
    if draws := estimates["draw_rate"].mean:
        parts.append(f"{draws:.1%} are drawn")
    return f"Of {counted(played, 'game')}, {listed(parts)}."

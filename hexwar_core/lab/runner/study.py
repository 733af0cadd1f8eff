"""The one driver of studies: it plays some arms on the same seeds, and gathers their rows."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from sys import intern
from time import perf_counter

from hexwar_core.bots.forfeits import fault_of
from hexwar_core.errors import HexwarError, missing_extra
from hexwar_core.lab.runner.failures import Failure, FailureRecords
from hexwar_core.lab.runner.options import RunOptions
from hexwar_core.lab.runner.study_arm import COMBATS, TALLIES, Arm, Arms, Played, Task
from hexwar_core.lab.runner.study_folder import FAILURES, StudyFolder
from hexwar_core.lab.stats.samples import ArmKey, Sample
from hexwar_core.workers.local import local_pool
from hexwar_core.workers.pool import Pool

_DIED = "The game killed its worker process each time that it was tried."


@dataclass
class Study:
    """The games that some arms have played on the same seeds.

    Attributes:
        arms: What was played.
        samples: Each arm's games.
        seed: The first seed.
        n: How many seeds every arm has played.
        pace: Seconds for each game, if any was played in this run.
        failures: The games that failed, by cause.
        other_release: A warning if another release of hexwar or of a game played the games.
        folder: Where the games are stored, if they are.
    """

    arms: Sequence[Arm]
    samples: Sequence[Sample]
    seed: int
    n: int = 0
    pace: float | None = None
    failures: list[Failure] = field(default_factory=list)
    other_release: str = ""
    folder: str | Path | None = None

    def by_arm(self) -> dict[ArmKey, Sample]:
        return {sample.key: sample for sample in self.samples}


def run_study(
    arms: Sequence[Arm],
    seed: int,
    sizes: Sequence[int],
    run: RunOptions,
    enough: Callable[[Study], bool] = lambda study: False,
) -> Study:
    """Bring every arm to each of these numbers of seeds in turn, or until that is `enough`."""
    if sizes[0] < 1:
        raise HexwarError(f"A batch needs at least 1 game, not {sizes[0]}.")
    arms = [replace(arm, events=True) for arm in arms] if run.events else arms
    study = Study(arms, [arm.empty_sample() for arm in arms], seed, folder=run.out)
    if arms:
        with ExitStack() as resources:
            driver = _Driver(study, run, resources)
            for size in sizes:
                driver.extend(size)
                if enough(study):
                    break
        study.failures = driver.records.grouped(arms, study.samples, not study.other_release)
    return study


class _Driver:
    """Fills a study from its folder. It starts workers and writes only if games are missing."""

    def __init__(self, study: Study, run: RunOptions, resources: ExitStack) -> None:
        self._study, self._run, self._resources = study, run, resources
        self._pool: Pool[Task, Played] | None = None
        self._folder = StudyFolder(Path(run.out), study.arms, study.seed) if run.out else None
        self.records = FailureRecords(self._folder.path / FAILURES if self._folder else None)
        if self._folder and self._folder.rows:
            study.other_release = self._folder.warning

    def extend(self, n: int) -> None:
        study, folder = self._study, self._folder
        seeds = range(study.seed + study.n, study.seed + n)

        def tasks() -> Iterator[Task]:
            return ((arm, seed) for seed in seeds for arm in range(len(study.arms)))

        def missing() -> Iterator[Task]:
            return (task for task in tasks() if folder is None or task not in folder.rows)

        if any(missing()):
            self._prepare_to_play(n)
        if folder and folder.rows and not study.n:
            self._run.remark(f"{folder.path} already holds {len(folder.rows):,} games.")
        count, total = sum(1 for _ in missing()), n * len(study.arms)
        results = self._pool.run(missing(), count, self._fatal) if self._pool else iter(())
        done, start = total - count, perf_counter()
        for task in tasks():
            if folder and task in folder.rows:
                self._gather(task, folder.played(task))
                continue
            played = next(results)
            if played.record:
                self.records.save(task, played)
            if folder:
                folder.add(task, played)
            self._gather(task, played)
            done += 1
            if self._run.progress is not None:
                self._run.progress(done, total)
        study.n, study.pace = n, (perf_counter() - start) / count if count else study.pace

    def _prepare_to_play(self, n: int) -> None:
        if self._pool is None:
            if self._folder:
                self._folder.refuse_other_release()
            self._pool = self._resources.enter_context(closing(self._start_workers()))
            if self._folder:
                self._resources.enter_context(self._folder.appending())
        if self._folder:
            self._folder.plan(n)

    def _start_workers(self) -> Pool[Task, Played]:
        job, run = Arms(self._study.arms), self._run
        if run.scheduler is None:
            return local_pool(job, run.workers, 1 << 16)
        try:
            from hexwar_core.lab.runner.cluster import Cluster
        except ImportError:
            raise missing_extra("--scheduler", "cluster") from None
        return Cluster(job, run.scheduler, run.remark)

    def _fatal(self, task: Task) -> Played:
        side = self._pool.suspect if self._pool else ""
        error = fault_of(side, "killed or froze its worker process.") if side else _DIED
        return Played({"seed": task[1], "error": error})

    def _gather(self, task: Task, played: Played) -> None:
        sample = self._study.samples[task[0]]
        # Each row comes from its worker with its own copy of every key.
        sample.rows.append({intern(name): value for name, value in played.row.items()})
        sample.fights.update(combat[3] for combat in played.sheets.get(COMBATS, ()))
        if tallies := played.sheets.get(TALLIES):
            sample.tallies[task[1]] = {(intern(kind), intern(name)): n for kind, name, n in tallies}
        if played.seconds is not None:
            sample.seconds.append(played.seconds)

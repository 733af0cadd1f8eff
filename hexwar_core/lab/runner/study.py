"""A study: some arms played on the same seeds, wherever they run and however often it stops."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from sys import intern
from tempfile import mkdtemp
from time import perf_counter
from typing import Any, Self, TypeAlias

from hexwar_core.bots.forfeits import TIMEOUT, fault_of, forfeiter
from hexwar_core.errors import DataError, HexwarError
from hexwar_core.files.saving import replace_files, writing
from hexwar_core.lab.runner.study_arm import Arm, Arms, Played, Row, Task
from hexwar_core.lab.runner.study_folder import FAILURES, Store
from hexwar_core.lab.runner.upgrades import sample
from hexwar_core.match.setup import Setup
from hexwar_core.workers.local import Crew, local_crew

Progress: TypeAlias = Callable[[int, int], object]
"""Is given the number of games played and the number planned."""

Notify: TypeAlias = Callable[[str], object]

DIED = "The game killed its worker process each time that it was tried."
_OUTDATED = (
    "These games were played by another release of hexwar or of the game, whose rules, data or "
    "bots may differ from today's. To play them again, use a new folder."
)
_INHERITED = (
    "Another release played {:,} of the study's games. Those that were played again as a check "
    "came out the same."
)


@dataclass(frozen=True)
class FailedGame:
    """A game that crashed or stalled.

    Attributes:
        game: The game's name.
        variant: Its arm.
        seed: Its seed.
        error: What went wrong.
        record: The file that holds its record, if one was kept.
        command: Plays it again.
        forfeit: The bot that hung, died or chose illegally; `None` if the fault is the game's.
    """

    game: str
    variant: str
    seed: int
    error: str
    record: str | None
    command: str
    forfeit: str | None = None


@dataclass(frozen=True)
class Failure:
    """The games that failed for one cause.

    Attributes:
        cause: The first one's error.
        games: Each of them.
    """

    cause: str
    games: list[FailedGame]


def _cause(error: str) -> str:
    """An error without its particulars: words that hold a digit, but for a line's number."""
    return re.sub(r"(line \d+)|\S*\d\S*", lambda match: match[1] or "#", error)


def check_count(n: int) -> None:
    if n < 1:
        raise HexwarError(f"A batch needs at least 1 game, not {n}.")


class Study:
    """The results so far. Inside `with`, `extend` plays more.

    Attributes:
        rows: For each arm, a row for each seed in order.
        fights: For each arm, the number of combats by hex.
        seconds: For each arm of a tournament, each side's CPU time in each finished game.
        n: How many seeds every arm has played.
        pace: Seconds for each game, if any was played in this run.
        outdated: Whether the results are those of another release, not played again.
    """

    def __init__(
        self,
        arms: Sequence[tuple[Arm, Setup]],
        seed: int,
        *,
        workers: int | None = None,
        scheduler: str | None = None,
        out: str | Path | None = None,
        progress: Progress | None = None,
        notify: Notify | None = None,
    ) -> None:
        if scheduler is not None and workers is not None:
            raise HexwarError("Give a number of workers or a scheduler, not both.")
        self.arms, self.recipes = [arm for arm, _ in arms], [recipe for _, recipe in arms]
        self.seed, self.n = seed, 0
        self.rows: list[list[Row]] = [[] for _ in arms]
        self.fights: list[Counter[str]] = [Counter() for _ in arms]
        self.seconds: list[list[Mapping[str, float]]] = [[] for _ in arms]
        self.pace: float | None = None
        self.outdated, self._inherited = False, 0
        self.notify: Notify = notify or (lambda text: None)
        self._workers, self._scheduler, self._progress = workers, scheduler, progress
        self._out = None if out is None else Path(out)
        self._records = self._out and self._out / FAILURES
        self._causes: set[str] = set()
        self._store: Store | None = None
        self._crew: Crew[Task, Played] | None = None
        self._open = ExitStack()

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            if self._scheduler is None:
                crew = local_crew(Arms(self.arms), self._workers, 1 << 16)
            else:
                from hexwar_core.lab.runner.cluster import Cluster

                crew = Cluster(Arms(self.arms), self._scheduler, self.notify)
            self._crew = stack.enter_context(closing(crew))
            if self._out is not None:
                self._store = stack.enter_context(closing(Store(self._out, self.arms, self.seed)))
                if self._store.rows:
                    self.notify(f"{self._out} already holds {len(self._store.rows):,} games.")
            self._open = stack.pop_all()
        return self

    def __exit__(self, *error: object) -> None:
        self._store = self._crew = self._progress = None
        self._open.close()

    def extend(self, n: int) -> None:
        """Bring every arm up to `n` seeds, playing only the games that the folder lacks."""
        assert self._crew is not None
        store, seeds = self._store, range(self.seed + self.n, self.seed + n)
        stored = store.rows if store else {}

        def tasks() -> Iterator[Task]:
            return ((arm, seed) for seed in seeds for arm in range(len(self.arms)))

        count, total = sum(task not in stored for task in tasks()), n * len(self.arms)
        if store is not None:
            if count and store.outdated:
                self._take_over(store)
            self.outdated, self._inherited = bool(store.outdated), store.inherited
            store.plan(n)
            for arm, hex in store.combats(seeds) if stored else ():
                self.fights[arm][hex] += 1
        missing = (task for task in tasks() if task not in stored)
        results = self._crew.run(missing, count, self._fatal)
        done, start = total - count, perf_counter()
        for task in tasks():
            if task in stored:
                self.rows[task[0]].append(stored[task])
                if store is not None and task in store.seconds:
                    self.seconds[task[0]].append(store.seconds[task])
                continue
            self._keep(task, next(results))
            done += 1
            if self._progress is not None:
                self._progress(done, total)
        self.n, self.pace = n, (perf_counter() - start) / count if count else self.pace

    def _take_over(self, store: Store) -> None:
        """Add to another release's games only if today's play repeats them."""
        assert self._crew is not None
        tasks = sample(store.rows, store.outdated)
        self.notify(f"Another release played them. Checking {len(tasks):,} against today's play.")
        again = self._crew.run(iter(tasks), len(tasks), self._fatal)
        for task, played in zip(tasks, again, strict=True):
            if played.row.get("digest") != store.rows[task]["digest"]:
                whole = 0
                while all((arm, self.seed + whole) in store.rows for arm in range(len(self.arms))):
                    whole += 1
                raise DataError(
                    f"{store.folder} cannot be extended: another release played it, and seed "
                    f"{task[1]} of {self.arms[task[0]].game.name} goes differently today. "
                    + (f"For its report, give -n {whole}. " if whole else "")
                    + "For more games, use a new folder."
                )
        store.adopt(len(tasks))

    def _fatal(self, task: Task) -> Played:
        side = self._crew.suspect if self._crew else ""
        error = fault_of(side, "killed or froze its worker process.") if side else DIED
        return Played({"seed": task[1], "error": error})

    def _keep(self, task: Task, played: Played) -> None:
        # With no folder of the user's, one record for each cause goes to a temporary one.
        if played.record and (self._out or _cause(played.row["error"]) not in self._causes):
            self._causes.add(_cause(played.row["error"]))
            replace_files({self._record_path(task): [played.record]})
        if self._store is not None:
            self._store.add(task, played)
        # Each row comes from its worker with its own copy of every key.
        self.rows[task[0]].append({intern(name): value for name, value in played.row.items()})
        self.fights[task[0]].update(combat[3] for combat in played.combats)
        if played.seconds is not None:
            self.seconds[task[0]].append(played.seconds)

    def _record_path(self, task: Task) -> Path:
        self._records = self._records or Path(mkdtemp(prefix="hexwar-failures-"))
        with writing(self._records):
            self._records.mkdir(exist_ok=True)
        return self._records / f"arm{task[0] + 1}-seed{task[1]}.jsonl"

    def played(self, arm: int) -> list[Row]:
        """An arm's games that reached an end."""
        return [row for row in self.rows[arm] if "error" not in row]

    def levels(self, arm: int) -> dict[str, int]:
        """How many games ended at each level, from the first side's best to its worst."""
        first = self.arms[arm].game.sides[0]
        rows = sorted(self.played(arm), key=lambda row: level_order(row, first))
        return dict(Counter(row["level"] for row in rows))

    def failures(self) -> list[Failure]:
        causes: dict[tuple[str | None, str], list[FailedGame]] = {}
        for number, (arm, recipe) in enumerate(zip(self.arms, self.recipes, strict=True)):
            for row in (row for row in self.rows[number] if "error" in row):
                path = self._record_path((number, row["seed"]))
                with writing(path.parent):
                    command = Setup.of(recipe, scenario=arm.scenario, bots=arm.bots).play_command(
                        row["seed"], path.parent
                    )
                if forfeiter(row, arm.game.sides) and "--bot-timeout" in row["error"]:
                    command += f" --bot-timeout {arm.timeout or TIMEOUT:g}"
                record = str(path) if path.exists() else None
                side = forfeiter(row, arm.game.sides)
                bot = None if side is None else arm.bot_names[side]
                failed = FailedGame(
                    arm.game.name, arm.variant, row["seed"], row["error"], record, command, bot
                )
                causes.setdefault((bot, _cause(row["error"])), []).append(failed)
        return [Failure(games[0].error, games) for games in causes.values()]

    def table(self) -> Iterator[Row]:
        """Every game, with its arm."""
        for arm, rows in zip(self.arms, self.rows, strict=True):
            key = dict(zip(("game", "variant", "repeat"), arm.key, strict=True))
            yield from (key | row for row in rows)

    def warning(self) -> str:
        """Empty if no game's data is reconstructed, and the games are today's."""
        reconstructed = reconstruction_warning(arm.game for arm in self.arms)
        inherited = _INHERITED.format(self._inherited) if self._inherited else ""
        return f"{_OUTDATED if self.outdated else inherited} {reconstructed}".strip()


def level_order(row: Row, first: str) -> tuple[int, float]:
    return 0 if row["winner"] == first else 1 if row["winner"] is None else 2, -row["margin"]


def reconstruction_warning(games: Iterable[Any]) -> str:
    names = dict.fromkeys(
        game.name
        for game in games
        if any(file.provenance == "reconstructed" for file in game._data.files.values())
    )
    return (
        f"Some of the data of {', '.join(names)} is reconstructed, so these figures are not facts "
        "about the published game (see hexwar info)."
        if names
        else ""
    )


def dataframe(rows: Iterable[Any]) -> Any:
    try:
        import pandas
    except ImportError:
        raise HexwarError("to_dataframe() needs pandas: pip install pandas") from None
    return pandas.DataFrame(list(rows))

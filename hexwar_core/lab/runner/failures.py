"""The games of a study that failed: grouped by cause, with records and commands to repeat them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from tempfile import mkdtemp

from hexwar_core.bots.forfeits import forfeiter
from hexwar_core.files.saving import replace_files, writing
from hexwar_core.lab.runner.study_arm import Arm, Played, Task
from hexwar_core.lab.stats.samples import Row, Sample


@dataclass(frozen=True)
class FailedGame:
    """A game that crashed or stalled.

    Attributes:
        game: The game's name.
        variant: Its arm.
        seed: Its seed.
        error: What went wrong.
        record: The file that holds its record, if one was kept.
        command: Plays it again. It is empty if no command can.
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


def cause_of(error: str) -> str:
    """An error without its particulars: words that hold a digit, but for a line's number."""
    return re.sub(r"(line \d+)|\S*\d\S*", lambda match: match[1] or "#", error)


class FailureRecords:
    """Saves failed games in a study's folder, or else one for each cause in a temporary folder."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self._saved: dict[str, Task] = {}

    @cached_property
    def _temporary(self) -> Path:
        return Path(mkdtemp(prefix="hexwar-failures-"))

    def _path(self, task: Task) -> Path:
        return (self._folder or self._temporary) / f"arm{task[0] + 1}-seed{task[1]}.jsonl"

    def save(self, task: Task, played: Played) -> None:
        first = self._saved.setdefault(cause_of(played.row["error"]), task) == task
        if first or self._folder:
            path = self._path(task)
            with writing(path.parent):
                path.parent.mkdir(exist_ok=True)
            replace_files({path: [played.record]})

    def grouped(
        self, arms: Sequence[Arm], samples: Sequence[Sample], repeatable: bool
    ) -> list[Failure]:
        """Every failure. Games are not `repeatable` if another release played them."""
        causes: dict[tuple[str | None, str], list[FailedGame]] = {}
        for number, (arm, sample) in enumerate(zip(arms, samples, strict=True)):
            for row in (row for row in sample.rows if "error" in row):
                path, side = self._path((number, row["seed"])), forfeiter(row, arm.game.sides)
                failed = FailedGame(
                    game=arm.game.name,
                    variant=arm.variant,
                    seed=row["seed"],
                    error=row["error"],
                    record=str(path) if path.exists() else None,
                    command=self._command(arm, row) if repeatable else "",
                    forfeit=None if side is None else arm.bot_names[side],
                )
                causes.setdefault((failed.forfeit, cause_of(failed.error)), []).append(failed)
        return [Failure(games[0].error, games) for games in causes.values()]

    def _command(self, arm: Arm, row: Row) -> str:
        setup = arm.setup
        if "--bot-timeout" in row["error"]:  # `play` gives a Python bot no limit by default
            setup = replace(setup, bot_timeout=arm.timeout)
        # A variant that was made in memory, such as a jitter, needs a file.
        return setup.play_command(row["seed"]) or setup.play_command(row["seed"], self._temporary)

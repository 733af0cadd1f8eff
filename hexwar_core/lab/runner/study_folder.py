"""A study's folder, whose format `docs/lab.md` describes."""

import csv
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property, lru_cache
from pathlib import Path
from sys import intern
from typing import IO, Any
from zlib import crc32

from hexwar_core.data.cells import csv_text
from hexwar_core.errors import DataError
from hexwar_core.files.locks import write_lock
from hexwar_core.files.saving import readable, replace_files, writing
from hexwar_core.lab.runner import manifest
from hexwar_core.lab.runner.game_log import COMBAT_COLUMNS, EVENT_COLUMNS
from hexwar_core.lab.runner.study_arm import COMBATS, EVENTS, TALLIES, Arm, Played, Task
from hexwar_core.lab.stats.samples import Row

MANIFEST, GAMES, TIMES = "manifest.json", "games.csv", "times.csv"
FAILURES = "failures"

_KEY = ("game", "variant", "repeat", "seed")
_TEXT = ("winner", "level", "digest", "error")
_SHEETS = {COMBATS: COMBAT_COLUMNS, TALLIES: ("kind", "name", "value"), EVENTS: EVENT_COLUMNS}
_ENCODING = "utf-8-sig"
"""Without a byte-order mark, Excel would read a sheet in the system's code page."""


class StudyFolder:
    """The stored games of a study. Nothing is written, or locked, outside `appending`.

    A game counts as played once its row is whole in `games.csv`.

    Attributes:
        rows: The games that the folder held when it was last read.
        seconds: For those of a tournament, the CPU time of each side's bot.
        warning: Empty unless another release of hexwar or of the game played them.
    """

    def __init__(self, path: Path, arms: Sequence[Arm], seed: int) -> None:
        self.path, self._arms = path, arms
        self._today = self._manifest = manifest.manifest_of(arms, seed)
        metrics = dict.fromkeys(name for arm in arms for name in arm.metric_names)
        self._columns = ["winner", "level", *metrics, "fired", "digest", "play", "error"]
        self._headings = {
            GAMES: [*_KEY, *map(_cell, self._columns), "check"],
            **{name: [*_KEY, *_SHEETS[name]] for arm in arms for name in arm.sheets},
        }
        if arms[0].entrants:
            self._headings[TIMES] = [*_KEY, *(f"cpu_seconds.{side}" for side in arms[0].bots)]
        self._files: dict[str, IO[str]] = {}
        self._load()

    def _load(self) -> None:
        if self.path.is_file():
            raise DataError(f"{self.path} is a file. A study needs a folder.")
        if (self.path / MANIFEST).exists():
            self._manifest = manifest.read_manifest(self.path / MANIFEST)
            manifest.refuse_other_study(self.path, self._manifest, self._today, self._arms)
        elif found := [name for name in (*self._headings, FAILURES) if (self.path / name).exists()]:
            raise DataError(f"{self.path} holds {found[0]} but no {MANIFEST}. Use a new folder.")
        old, new = self._manifest, self._today
        self._release = manifest.release_change(old, new)
        self.warning = self._release and manifest.release_warning(old, new, self._arms)
        self._keys = [tuple(map(_cell, (arm.game, arm.variant, arm.repeat))) for arm in old.arms]
        self._numbers = {key: number for number, key in enumerate(self._keys)}
        self.rows = self._read_games()
        self.seconds = self._read_times() if TIMES in self._headings else {}

    def refuse_other_release(self) -> None:
        """Only the code that began a study may add to it."""
        if self._release:
            first, whole = self._manifest.seeds.first, 0
            while all((arm, first + whole) in self.rows for arm in range(len(self._arms))):
                whole += 1
            raise DataError(
                f"{self.path} cannot be extended: it was played by {self._release}. "
                + (f"For its report, give -n {whole}. " if whole else "")
                + "For more games, use a new folder."
            )

    @contextmanager
    def appending(self) -> Iterator[None]:
        """Become the folder's one writer, so that `plan` and `add` may be called."""
        with writing(self.path):
            self.path.mkdir(parents=True, exist_ok=True)
        with write_lock(self.path), ExitStack() as files:
            self._load()  # another run may have added games meanwhile
            self.refuse_other_release()
            self.plan(0)
            for name in self._headings:
                self._mend(name)
                with writing(self.path / name):
                    self._files[name] = (self.path / name).open("a", encoding="utf-8", newline="")
                files.callback(self._close, name)
            yield

    def _close(self, name: str) -> None:
        with writing(self.path / name):
            self._files.pop(name).close()

    def plan(self, count: int) -> None:
        """Note in the manifest that the study is to reach this many seeds."""
        seeds = self._manifest.seeds
        seeds.count = max(seeds.count, count)
        text = self._manifest.model_dump_json(indent=2) + "\n"
        replace_files({self.path / MANIFEST: [text.encode()]})

    def add(self, task: Task, played: Played) -> None:
        key = [*self._keys[task[0]], str(task[1])]
        cells = [*key, *(_cell(played.row.get(name)) for name in self._columns)]
        sheets = {name: rows for name, rows in played.sheets.items() if rows}
        texts = {k: csv_text([*key, *map(_cell, row)] for row in v) for k, v in sheets.items()}
        texts[GAMES] = csv_text([[*cells, _checksum(cells)]])
        if played.seconds is not None:
            texts[TIMES] = csv_text([[*key, *(f"{time:.6f}" for time in played.seconds.values())]])
        for name, text in texts.items():
            with writing(self.path / name):
                self._files[name].write(text)
                self._files[name].flush()

    def played(self, task: Task) -> Played:
        """A stored game, with as much of its other sheets as a report needs."""
        return Played(self.rows[task], self._details.get(task, {}), seconds=self.seconds.get(task))

    @cached_property
    def _details(self) -> dict[Task, dict[str, list[tuple[Any, ...]]]]:
        found: dict[Task, dict[str, list[tuple[Any, ...]]]] = {}
        for name in self._headings.keys() & {COMBATS, TALLIES}:
            for task, cells in self._read(name):
                if name == COMBATS:
                    row: tuple[Any, ...] = _combat_in(cells["hex"].removeprefix("'"))
                else:
                    kind, subject = (intern(cells[k].removeprefix("'")) for k in ("kind", "name"))
                    row = kind, subject, _number(cells["value"])
                found.setdefault(task, {}).setdefault(name, []).append(row)
        return found

    def _read_games(self) -> dict[Task, Row]:
        rows: dict[Task, Row] = {}
        for task, cells in self._read(GAMES):
            rows.setdefault(task, _row(self._arms[task[0]], task[1], cells))
        return rows

    def _read_times(self) -> dict[Task, dict[str, float]]:
        found = {}
        for task, cells in self._read(TIMES):
            with suppress(KeyError, ValueError):
                sides = self._arms[task[0]].bots
                found[task] = {side: float(cells[f"cpu_seconds.{side}"]) for side in sides}
        return found

    def _lines_of(self, name: str) -> Iterator[tuple[list[str], bool]]:
        """The cells of each line of a sheet, and whether the line was ended."""
        try:
            with (self.path / name).open(encoding=_ENCODING, errors="replace") as file:
                for line in file:
                    yield next(csv.reader([line]), []), line.endswith("\n")
        except FileNotFoundError:
            return
        except (OSError, csv.Error) as error:
            raise DataError(f"Cannot read {self.path / name}: {error}.") from None

    def _read(self, name: str) -> Iterator[tuple[Task, dict[str, str]]]:
        """A sheet's rows, without a last line that a crash cut short.

        No result depends on `times.csv`, so whatever is spoilt in that is passed over.
        """
        lines = self._lines_of(name)
        headings, _ = next(lines, (self._headings[name], True))
        # Another release may have had other columns.
        needed = {GAMES: _TEXT, COMBATS: ("hex",)}.get(name, self._headings[name])
        may_differ = name == TIMES or (self._release and set(needed) <= set(headings))
        if headings != self._headings[name] and not may_differ:
            raise self._changed(name, 1)
        for number, (cells, ended) in enumerate(lines, 2):
            task = self._task(cells) if len(cells) == len(headings) else None
            if task and (name != GAMES or cells[-1] == _checksum(cells[:-1])):
                yield task, dict(zip(headings, cells, strict=True))
            elif ended and any(cells) and name != TIMES:
                raise self._changed(name, number)

    def _changed(self, name: str, number: int) -> DataError:
        return DataError(
            f"{self.path / name}, row {number}: it is not as hexwar wrote it, perhaps because a "
            "spreadsheet saved it. Delete the row or the file to go on without it."
        )

    def _task(self, cells: Sequence[str]) -> Task | None:
        number = self._numbers.get(tuple(cells[:3]))
        whole = len(cells) > 3 and cells[3].removeprefix("-").isdecimal()
        return (number, int(cells[3])) if number is not None and whole else None

    def _mend(self, name: str) -> None:
        """Make a sheet fit to append to: whole lines, all about games that were finished."""
        lines = enumerate(self._lines_of(name))
        sound = [
            ended and (n == 0 or self._task(cells) in self.rows) for n, (cells, ended) in lines
        ]
        if not (sound and all(sound)):
            kept = [cells.values() for task, cells in self._read(name) if task in self.rows]
            text = csv_text([self._headings[name], *kept])
            replace_files({self.path / name: [text.encode(_ENCODING)]})


def _row(arm: Arm, seed: int, texts: dict[str, str]) -> Row:
    winner, level, digest, error = (texts.get(name, "").removeprefix("'") for name in _TEXT)
    if error:
        return {"seed": seed, "error": error}
    names = [*arm.metric_names, *(["fired"] if arm.usage else [])]
    numbers = {name: _number(texts.get(_cell(name), "")) for name in names}
    ending = {"seed": seed, "winner": winner or None, "level": level, "digest": digest}
    return ending | ({"play": texts["play"]} if "play" in texts else {}) | numbers


@lru_cache(1 << 16)
def _combat_in(hex: str) -> tuple[str, ...]:
    """A combat's row as far as its hex. A study has many, so those in one hex share it."""
    return *[""] * COMBAT_COLUMNS.index("hex"), hex


def _cell(value: object) -> str:
    """Text that a spreadsheet would run as a formula is marked as text by an apostrophe."""
    if not isinstance(value, str):
        return "" if value is None else repr(value)
    text = " ".join(readable(value).split())
    return f"'{text}" if text.startswith(("=", "+", "-", "@", "'")) else text


def _checksum(cells: Sequence[str]) -> str:
    return f"x{crc32(chr(31).join(cells).encode()):08x}"


def _number(text: str) -> float | None:
    return None if not text else int(text) if text.lstrip("-").isdecimal() else float(text)


def stored_variants(folder: str | Path | None) -> set[tuple[str, str]]:
    """The game and the variant of each arm of the study in a folder, if it holds one."""
    if folder is None or not Path(folder, MANIFEST).is_file():
        return set()
    return {(arm.game, arm.variant) for arm in manifest.read_manifest(Path(folder, MANIFEST)).arms}

"""A study's folder. `docs/lab.md` describes the format."""

from __future__ import annotations

import csv
import json
import sys
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from io import StringIO
from pathlib import Path
from typing import IO, Any, Literal
from zlib import crc32

from pydantic import BaseModel

from hexwar_core.data.limits import parse_json
from hexwar_core.data.text import decode, read_bytes, refuse_newer, validate
from hexwar_core.errors import DataError
from hexwar_core.files.saving import readable, replace_files, writing
from hexwar_core.lab.runner.study_arm import (
    COMBAT_COLUMNS,
    Arm,
    Played,
    Row,
    Task,
    first_difference,
)
from hexwar_core.lab.runner.upgrades import upgraded

FORMAT, VERSION = "hexwar-study", 1
MANIFEST, GAMES, COMBATS, FAILURES = "manifest.json", "games.csv", "combats.csv", "failures"
TIMES = "times.csv"
STUDY_FILES = (MANIFEST, GAMES, COMBATS, FAILURES, TIMES)

_KEY = ("game", "variant", "repeat", "seed")
_TEXT = ("winner", "level", "digest", "error")
_LOCK = ".lock"


class _Seeds(BaseModel):
    first: int
    count: int


class _Manifest(BaseModel):
    format: Literal["hexwar-study"]
    version: int
    seeds: _Seeds
    arms: list[dict[str, Any]]
    inherited: int = 0


def cell(value: object) -> str:
    """Text that a spreadsheet would run as a formula is marked as text by an apostrophe."""
    if not isinstance(value, str):
        return "" if value is None else repr(value)
    text = " ".join(readable(value).split())
    return f"'{text}" if text.startswith(("=", "+", "-", "@", "'")) else text


def _lines(rows: Iterable[Sequence[str]]) -> str:
    text = StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def _check(cells: Sequence[str]) -> str:
    return f"x{crc32(chr(31).join(cells).encode()):08x}"


def _number(text: str) -> float | None:
    return None if not text else int(text) if text.lstrip("-").isdecimal() else float(text)


def replace_file(path: Path, parts: Iterable[str]) -> None:
    replace_files({path: map(str.encode, parts)})


class Store:
    """An open study. A game counts as played once its row is whole in `games.csv`.

    Attributes:
        rows: The games that the folder held when it was opened.
        seconds: For those of a tournament, the CPU time of each side's bot.
        outdated: The arms whose games another release of hexwar or of their game played.
    """

    def __init__(self, folder: Path, arms: Sequence[Arm], seed: int) -> None:
        self.folder, self._arms = folder, arms
        self.outdated: list[int] = []
        self._keys = [[cell(part) for part in arm.key] for arm in arms]
        self._numbers = {tuple(key): number for number, key in enumerate(self._keys)}
        metrics = dict.fromkeys(name for arm in arms for name in arm.metric_names)
        self._columns = ["winner", "level", *metrics, "fired", "digest", "error"]
        self._headings = {
            GAMES: [*_KEY, *map(cell, self._columns), "check"],
            COMBATS: [*_KEY, *COMBAT_COLUMNS],
        }
        if arms and arms[0].entrants:
            self._headings[TIMES] = [*_KEY, *(f"cpu_seconds.{side}" for side in arms[0].bots)]
        identities = _plain(json.loads(json.dumps([arm.identity() for arm in arms])))
        self._manifest = _Manifest(
            format="hexwar-study",
            version=VERSION,
            seeds=_Seeds(first=seed, count=0),
            arms=identities,
        )
        with writing(folder), ExitStack() as stack:
            self._refuse_strange_folder()
            folder.mkdir(parents=True, exist_ok=True)
            self._lock(stack.enter_context((folder / _LOCK).open("a")))
            self._agree()
            self.rows = self._read_games()
            self._drop_unfinished_combats()
            self.seconds = self._read_times() if TIMES in self._headings else {}
            self._files = {
                name: stack.enter_context((folder / name).open("a", encoding="utf-8", newline=""))
                for name in self._headings
            }
            self._open = stack.pop_all()

    def _refuse_strange_folder(self) -> None:
        folder = self.folder
        if folder.is_file():
            raise DataError(f"{folder} is a file. A study needs a folder.")
        if not (folder / MANIFEST).exists():
            for name in (*self._headings, FAILURES):
                if (folder / name).exists():
                    raise DataError(f"{folder} holds {name} but no {MANIFEST}. Use a new folder.")

    def _lock(self, file: IO[str]) -> None:
        """The system drops the lock when this process ends, however it ends."""
        try:
            if sys.platform == "win32":
                import msvcrt

                msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            raise DataError(f"Another run is writing to {self.folder}.") from None

    def _agree(self) -> None:
        path, new = self.folder / MANIFEST, self._manifest
        if not path.exists():
            return self._save_manifest()
        try:
            data = parse_json(path, decode(read_bytes(path)))
        except ValueError as error:
            raise DataError(f"{path} is not valid JSON: {error}.") from None
        if not isinstance(data, dict) or data.get("format") != FORMAT:
            raise DataError(f"{path} is not the manifest of a study. Use a new folder.")
        refuse_newer(path, "the manifest of a study", data.get("version"), VERSION)
        if data.get("version") != VERSION:
            raise DataError(
                f"{path} has format version {data.get('version')}, and this hexwar reads {VERSION}."
            )
        old = validate(_Manifest, data, str(path))
        if found := first_difference(_outline(old), _outline(new)) or next(
            filter(None, map(_users_change, old.arms, new.arms, self._arms)), None
        ):
            name, was, now = found
            raise DataError(
                f"{self.folder} holds a study with a different set-up: it has {name} "
                f"{json.dumps(was)}, and this run has {json.dumps(now)}. Use a new folder."
            )
        new.seeds.count, new.inherited = old.seeds.count, old.inherited
        self.outdated = [n for n, arm in enumerate(old.arms) if arm != new.arms[n]]
        return None

    @property
    def inherited(self) -> int:
        """How many of another release's games were taken for today's without being played again."""
        return self._manifest.inherited

    def adopt(self, checked: int) -> None:
        """Take the outdated arms' games for today's, of which some were played again."""
        self._manifest.inherited = sum(arm in self.outdated for arm, _ in self.rows) - checked
        self.outdated = []
        with writing(self.folder):
            self._save_manifest()

    def _save_manifest(self) -> None:
        text = self._manifest.model_dump_json(indent=2, exclude_defaults=True)
        replace_file(self.folder / MANIFEST, [text, "\n"])

    def plan(self, count: int) -> None:
        """Note that the study is to reach this many seeds."""
        if count > self._manifest.seeds.count and not self.outdated:
            self._manifest.seeds.count = count
            with writing(self.folder):
                self._save_manifest()

    def _read(self, name: str) -> Iterator[tuple[int, list[str], bool]]:
        """Each row with its number, and whether its line was ended."""
        path = self.folder / name
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            for number, line in enumerate(file, 1):
                try:
                    cells = next(csv.reader([line]), [])
                except csv.Error:
                    raise self._changed(name, number) from None
                if number == 1 and cells != self._headings[name]:
                    raise self._changed(name, number)
                if number > 1 and any(cells):
                    yield number, cells, line.endswith("\n")

    def _changed(self, name: str, number: int) -> DataError:
        return DataError(
            f"{self.folder / name}, row {number}: it is not as hexwar wrote it, perhaps because a "
            "spreadsheet saved it. Delete the row or the file to play those games again."
        )

    def _task(self, cells: Sequence[str]) -> Task | None:
        number = self._numbers.get(tuple(cells[:3]))
        whole = len(cells) > 3 and cells[3].removeprefix("-").isdecimal()
        return (number, int(cells[3])) if number is not None and whole else None

    def _read_games(self) -> dict[Task, Row]:
        rows: dict[Task, Row] = {}

        def sound() -> Iterator[str]:
            yield _lines([self._headings[GAMES]])
            # Without the combats the games must be played again, or the two files would disagree.
            both = all((self.folder / name).exists() for name in (GAMES, COMBATS))
            for number, cells, ended in self._read(GAMES) if both else ():
                task = self._task(cells)
                if task is None or cells[-1] != _check(cells[:-1]):
                    if ended:
                        raise self._changed(GAMES, number)
                elif task not in rows:
                    rows[task] = self._row(task, cells)
                    yield _lines([cells])

        replace_file(self.folder / GAMES, sound())
        return rows

    def _row(self, task: Task, cells: Sequence[str]) -> Row:
        arm, texts = self._arms[task[0]], dict(zip(self._columns, cells[4:-1], strict=True))
        words = {name: texts[name].removeprefix("'") for name in _TEXT}
        if words["error"]:
            return {"seed": task[1], "error": words["error"]}
        names = [*arm.metric_names, *(["fired"] if arm.firings else [])]
        ending = {"seed": task[1], "winner": words["winner"] or None, "level": words["level"]}
        return ending | {"digest": words["digest"]} | {n: _number(texts[n]) for n in names}

    def _drop_unfinished_combats(self) -> None:
        def sound() -> Iterator[str]:
            yield _lines([self._headings[COMBATS]])
            for number, cells, ended in self._read(COMBATS) if self.rows else ():
                task, whole = self._task(cells), len(cells) == len(self._headings[COMBATS])
                if ended and not (task and whole):
                    raise self._changed(COMBATS, number)
                if task in self.rows and whole:
                    yield _lines([cells])

        replace_file(self.folder / COMBATS, sound())

    def _read_times(self) -> dict[Task, dict[str, float]]:
        """No result depends on these, so a row that is missing or spoilt is passed over."""
        found, kept = {}, [self._headings[TIMES]]
        with suppress(DataError, FileNotFoundError):
            for _, cells, ended in self._read(TIMES):
                with suppress(ValueError):
                    if ended and (task := self._task(cells)) is not None and task in self.rows:
                        sides = self._arms[task[0]].bots
                        found[task] = dict(zip(sides, map(float, cells[4:]), strict=True))
                        kept.append(cells)
        replace_file(self.folder / TIMES, [_lines(kept)])
        return found

    def combats(self, seeds: Container[int]) -> Iterator[tuple[int, str]]:
        """The arm and the hex of each stored combat on these seeds."""
        place = self._headings[COMBATS].index("hex")
        for _, cells, _ in self._read(COMBATS):
            if (task := self._task(cells)) and task[1] in seeds:
                yield task[0], cells[place].removeprefix("'")

    def add(self, task: Task, played: Played) -> None:
        key = [*self._keys[task[0]], str(task[1])]
        cells = [*key, *(cell(played.row.get(name)) for name in self._columns)]
        texts = {
            COMBATS: _lines([*key, *map(cell, combat)] for combat in played.combats),
            GAMES: _lines([[*cells, _check(cells)]]),
        }
        if played.seconds is not None:
            texts[TIMES] = _lines([[*key, *(f"{time:.6f}" for time in played.seconds.values())]])
        with writing(self.folder):
            for name, text in texts.items():
                self._files[name].write(text)
                self._files[name].flush()

    def close(self) -> None:
        with writing(self.folder):
            self._open.close()


def _users_change(
    old: dict[str, Any], new: dict[str, Any], arm: Arm
) -> tuple[str, Any, Any] | None:
    return first_difference(upgraded(old, new, arm), new)


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {readable(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_plain, value))
    return readable(value) if isinstance(value, str) else value


def _outline(manifest: _Manifest) -> dict[str, Any]:
    parts = ("game", "variant", "repeat")
    names = {f"{p}s": list(dict.fromkeys(str(arm.get(p)) for arm in manifest.arms)) for p in parts}
    return {"the first seed": manifest.seeds.first, **names, "arms": len(manifest.arms)}

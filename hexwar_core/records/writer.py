"""Writing a record as play goes, with one writer at a time."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from itertools import count
from pathlib import Path
from typing import Any

from hexwar_core.data.maps import board_to_dict
from hexwar_core.engine.pieces import Unit
from hexwar_core.errors import HexwarError
from hexwar_core.files.locks import write_lock
from hexwar_core.files.saving import replace_files, writing
from hexwar_core.plugin.game import Game
from hexwar_core.records.code_and_data import describe
from hexwar_core.records.display import display
from hexwar_core.records.schema import FORMAT, VERSION, Line


def header(game: Game, scenario: str, seed: int, bots: Mapping[str, str]) -> Line:
    return {
        "format": FORMAT,
        "version": VERSION,
        "game": game.name,
        "title": game.title,
        "scenario": scenario,
        "options": game.settings,
        **describe(game, bots.values()),
        "seed": seed,
        "bots": dict(bots),
        "sides": list(game.sides),
        "units": [_counter(unit) for unit in game.units],
        "board": board_to_dict(game.board),
        "display": display(game, scenario),
    }


def _counter(unit: Unit) -> dict[str, Any]:
    fields = ("id", "name", "side", "steps", "type", "nation", "formation")
    faces = [unit.face(steps, ()) for steps in range(1, unit.steps + 1)]
    return {name: getattr(unit, name) for name in fields} | {"faces": faces}


def lock_record(path: Path) -> AbstractContextManager[None]:
    """Refuse every other writer of a record. A device or a pipe needs no lock."""
    with writing(path):
        return nullcontext() if path.exists() and not path.is_file() else write_lock(path)


def refuse_to_overwrite(path: Path) -> None:
    if path.is_file() and path.stat().st_size:
        raise HexwarError(
            f"{path} already exists. Choose another name, go on with it by --resume, "
            "or replace it by --force."
        )


@contextmanager
def new_record(game: str) -> Iterator[Path]:
    """Make and lock an empty file, `GAME-N.jsonl`, in the current folder. It goes if unused."""
    for number in count(1):
        path = Path(f"{re.sub(r'[^a-zA-Z0-9_]', '_', game)}-{number}.jsonl")
        try:
            path.touch(exist_ok=False)
            break
        except FileExistsError:
            continue
        except OSError as error:
            raise HexwarError(
                f"Cannot write {path} in this folder to save the game: {error.strerror}. "
                "Name a file somewhere else with --record."
            ) from None
    try:
        with write_lock(path):
            yield path
    finally:
        with suppress(OSError):
            if not path.stat().st_size:
                path.unlink()


class RecordFile:
    """An open record. Each batch of lines reaches the file before play goes on."""

    def __init__(self, path: Path, start: str = "") -> None:
        """Begin the file with `start`. If it begins so already, only what follows is dropped."""
        self._path, kept = path, start.encode()
        with writing(path):
            if kept and path.is_file() and path.read_bytes().startswith(kept):
                self._file = path.open("r+b", buffering=0)
                self._file.seek(len(kept))
                self._file.truncate()
            else:
                if kept:
                    replace_files({path: [kept]})
                self._file = path.open("ab" if kept else "wb", buffering=0)

    def append(self, lines: Iterable[Line]) -> None:
        rows = (json.dumps(line, separators=(",", ":"), default=str) + "\n" for line in lines)
        data = "".join(rows).encode()
        with writing(self._path):
            while data:
                data = data[self._file.write(data) :]

    def close(self) -> None:
        self._file.close()

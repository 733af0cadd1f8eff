"""Writing a record as play goes."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any

from hexwar_core.data.maps import board_to_dict
from hexwar_core.engine.pieces import Unit
from hexwar_core.errors import HexwarError
from hexwar_core.files.saving import replace_files
from hexwar_core.plugin.game import Game
from hexwar_core.plugin.variants import Variant
from hexwar_core.records.display import display
from hexwar_core.records.format import FORMAT, VERSION


def header(game: Game, scenario: str, seed: int, bots: Mapping[str, str]) -> dict[str, Any]:
    def stored(variant: Variant) -> dict[str, Any]:
        installed = game._named_variants.get(variant.name) is variant
        return {
            "name": variant.name,
            "edits": [edit.model_dump(exclude_defaults=True) for edit in variant.edits],
            "code": ("installed" if installed else "given") if variant.patches else "none",
        }

    return {
        "format": FORMAT,
        "version": VERSION,
        "game": game.name,
        "title": game.title,
        "installed": game._version is not None,
        "versions": {"hexwar": version("hexwar"), game.name: game._version or ""},
        "scenario": scenario,
        "options": game.settings,
        "variants": [stored(variant) for variant in game.variants],
        "fingerprint": game.fingerprint,
        "own_data": game._data._override is not None,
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


def refuse_to_overwrite(path: Path, overwrite: bool) -> None:
    if path.is_file() and path.stat().st_size and not overwrite:
        raise HexwarError(
            f"{path} already exists. Choose another name, go on with it by --resume, "
            "or replace it by --force."
        )


class RecordFile:
    """An open record. Each batch of lines reaches the file before play goes on."""

    def __init__(self, path: Path, start: str = "") -> None:
        """Begin the file with `start`. If it begins so already, only what follows is dropped."""
        self._path, kept = path, start.encode()
        try:
            if kept and path.is_file() and path.read_bytes().startswith(kept):
                self._file = path.open("r+b", buffering=0)
                self._file.seek(len(kept))
                self._file.truncate()
            else:
                if kept:
                    replace_files({path: [kept]})
                self._file = path.open("ab" if kept else "wb", buffering=0)
        except OSError as error:
            raise self._unwritable(error) from None

    def _unwritable(self, error: OSError) -> HexwarError:
        return HexwarError(f"Cannot write {self._path}: {error.strerror}.")

    def _write(self, data: bytes) -> None:
        while data:
            data = data[self._file.write(data) :]

    def append(self, lines: Iterable[Mapping[str, Any]]) -> None:
        text = "".join(
            json.dumps(line, separators=(",", ":"), default=str) + "\n" for line in lines
        )
        try:
            self._write(text.encode())
        except OSError as error:
            raise self._unwritable(error) from None

    def close(self) -> None:
        self._file.close()

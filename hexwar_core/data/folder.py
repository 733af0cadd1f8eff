"""A game's data folder, with a user's own files laid over it and variants' edits applied."""

from __future__ import annotations

import json
import shutil
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from pathlib import Path
from typing import TypeVar, get_args

from pydantic import BaseModel, ConfigDict

from hexwar_core.data.edits import Edit, apply_edits
from hexwar_core.data.files import decode, read_bytes, read_toml, validate
from hexwar_core.data.sheets import Sheet, heading_key
from hexwar_core.engine.rules import Provenance
from hexwar_core.errors import DataError, unknown

Model = TypeVar("Model")

SOURCES = "sources.toml"
_DATA = (".csv", ".toml")
PROVENANCES: tuple[Provenance, ...] = get_args(Provenance)


class _Source(BaseModel):
    model_config = ConfigDict(extra="forbid")

    provenance: Provenance = "original"
    source: str = ""


@dataclass(frozen=True)
class DataFile:
    """A file that the game read, and where its content comes from.

    Attributes:
        file: Its name.
        provenance: The least certain provenance of anything in it.
        source: More about that.
        rows: How many rows have each provenance, if the file states it row by row.
        changed_by: `your data` if a user's file differs from the game's; variants that edit it.
    """

    file: str
    provenance: Provenance
    source: str = ""
    rows: dict[str, int] = field(default_factory=dict)
    changed_by: tuple[str, ...] = ()


class DataFolder:
    """Where a game's `load` function reads its files."""

    def __init__(
        self, own: Path | None, override: Path | None = None, edits: Sequence[tuple[str, Edit]] = ()
    ) -> None:
        if override is not None and not override.is_dir():
            raise DataError(f"The data folder {override} does not exist.")
        self._own, self._override, self._edits = own, override, edits
        self._contents: dict[str, object] = {}
        self.files: dict[str, DataFile] = {}
        self.paths: dict[str, Path] = {}
        self._sources: dict[str, _Source] = {}
        for folder in (own, override):
            if folder is not None and (path := folder / SOURCES).is_file():
                self._sources |= validate(dict[str, _Source], read_toml(path), str(path))
                self.paths[SOURCES] = path

    def locate(self, name: str) -> Path | None:
        """The user's file of this name, or else the game's, if either exists."""
        folders = filter(None, (self._override, self._own))
        return next((folder / name for folder in folders if (folder / name).is_file()), None)

    def _path(self, name: str) -> Path:
        path = self.locate(name)
        if path is None:
            raise DataError(f"The data file {name} is missing from {self._override or self._own}.")
        self.paths[name] = path
        return path

    def has(self, name: str) -> bool:
        """Whether there is a file of this name."""
        return self.locate(name) is not None

    def sheet(self, name: str, *required: str) -> Sheet:
        """A CSV file that must have these columns."""
        path = self._path(name)
        theirs = path.parent == self._override
        sheet = Sheet(str(path) if theirs else name, decode(read_bytes(path)), required)
        changed_by = []
        if theirs and self._own is not None and (own := self._own / name).is_file():
            original = Sheet(name, decode(read_bytes(own)), required)
            _require_columns(sheet, original)
            changed_by = [] if _content(original) == _content(sheet) else ["your data"]
        edits = [(variant, edit) for variant, edit in self._edits if edit.file == name]
        apply_edits(sheet, edits)
        changed_by += dict.fromkeys(variant for variant, _ in edits)
        stated = [row.word("provenance", PROVENANCES) for row in sheet if row["provenance"]]
        self._note(name, _content(sheet), Counter(stated), changed_by)
        return sheet

    def settings(self, name: str, kind: type[Model]) -> Model:
        """A TOML file, validated as a pydantic model, a dataclass or another type."""
        path = self._path(name)
        data = read_toml(path)
        own = self._own and self._own / name
        differs = own is not None and own.is_file() and own != path and read_toml(own) != data
        self._note(name, data, Counter(), ["your data"] if differs else [])
        return validate(kind, data, str(path))

    def _note(self, name: str, content: object, rows: Counter[str], changed_by: list[str]) -> None:
        source = self._sources.get(name, _Source())
        stated = [kind for kind in PROVENANCES if kind in rows]
        provenance = stated[-1] if stated else source.provenance
        self._contents[name] = content
        self.files[name] = DataFile(name, provenance, source.source, dict(rows), tuple(changed_by))

    def export(self, folder: Path) -> list[str]:
        """Copy the files as they are on disk into a new or empty folder, and return their names."""
        sources = filter(None, (self._own, self._override))
        files = {p.name: p for source in sources for p in source.iterdir() if p.suffix in _DATA}
        try:
            if folder.exists() and any(folder.iterdir()):
                raise DataError(f"{folder} is not empty. Export into a new folder.")
            folder.mkdir(parents=True, exist_ok=True)
            for name, path in files.items():
                shutil.copyfile(path, folder / name)
        except OSError as error:
            raise DataError(f"Cannot write {error.filename}: {error.strerror}.") from None
        return sorted(files)

    def finish(self) -> str:
        """Refuse edits and user's files that the game never read; return the data's fingerprint."""
        sheets = [name for name in self.files if name.endswith(".csv")]
        for variant, edit in self._edits:
            if edit.file not in sheets:
                raise DataError(f'Variant "{variant}": {unknown("CSV file", edit.file, sheets)}')
        if self._override is not None:
            theirs = sorted(p.name for p in self._override.iterdir() if p.suffix.lower() == ".csv")
            for name in theirs:
                if name not in self.files and not name.startswith((".", "~")):
                    raise DataError(f"{self._override}: {unknown('data file', name, sheets)}")
            if all(path.parent != self._override for path in self.paths.values()):
                raise DataError(f"{self._override} holds none of this game's data files.")
        text = json.dumps(self._contents, sort_keys=True, default=str)
        return blake2b(text.encode(), digest_size=8).hexdigest()


def _require_columns(sheet: Sheet, original: Sheet) -> None:
    """A misspelt optional column would silently read as blank."""
    lost = [h for h in original.headings if heading_key(h) not in sheet.columns]
    strange = [h for h in sheet.headings if h and heading_key(h) not in original.columns]
    if lost and strange and all(h.replace("_", "").isalpha() for h in lost):
        raise DataError(f"{sheet.name}: {unknown('column', strange[0], lost)}")


def _content(sheet: Sheet) -> list[dict[str, str]]:
    """What a sheet says, whatever its separator, encoding and order of columns."""
    columns = sheet.columns.items()
    return [{key: row.cells[n] for key, n in columns if row.cells[n]} for row in sheet]

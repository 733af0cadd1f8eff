"""A game's data folder, with a user's own files laid over it and variants' edits applied."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from hashlib import blake2b
from pathlib import Path
from typing import TypeVar, get_args

from pydantic import BaseModel, ConfigDict

from hexwar_core.data.cells import SHEET_SUFFIXES, Source, read_source
from hexwar_core.data.edits import Edit, apply_edits
from hexwar_core.data.faults import with_every_fault
from hexwar_core.data.paths import (
    is_all_links,
    leaves,
    namesakes,
    parts,
    require_from_code,
    require_inside,
    stem,
)
from hexwar_core.data.restoring import restore
from hexwar_core.data.sheets import Sheet, heading_key
from hexwar_core.data.text import read_bytes, read_toml, validate
from hexwar_core.engine.rules import Provenance
from hexwar_core.errors import DataError, HexwarError, unknown
from hexwar_core.files.saving import write_folder

Model = TypeVar("Model")

SOURCES = "sources.toml"
_DATA = (*SHEET_SUFFIXES, ".toml")
_UNREAD = (".xls", ".ods", ".numbers")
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
        self._left_out: set[tuple[str, str]] = set()
        self._sources: dict[str, _Source] = {}
        for folder in (own, override):
            for path in self._find(folder, SOURCES)[:1]:
                self._sources |= validate(dict[str, _Source], read_toml(path), str(path))
                self.paths[SOURCES] = path

    def _find(self, folder: Path | None, name: str) -> list[Path]:
        if leaves(parts(name)[0]):
            require_from_code(name, list(self._contents.values()))
            return namesakes(folder, name) if folder == self._own else []
        found = namesakes(folder, name)
        if found and folder is not None and not (folder == self._own and is_all_links(folder)):
            for path in found:
                require_inside(path, folder, self._own)
        return found

    def _load(self, load: Callable[[], Model]) -> Model:
        """Run a game's `load` function, and tell several faults of one sheet at once."""
        return with_every_fault(load, self._left_out)

    def locate(self, name: str) -> Path | None:
        """The user's file of this name, or else the game's, if either exists.

        A sheet may be in another format: `counters.xlsx` stands in for `counters.csv`.
        """
        own = next(iter(self._find(self._own, name)), None)
        theirs = self._find(self._override, name)
        if len(theirs) > 1 and own is not None:
            # "Save as" leaves the exported file beside the new one.
            theirs = [path for path in theirs if read_bytes(path) != read_bytes(own)] or theirs[:1]
        if len(theirs) > 1:
            raise DataError(f"{theirs[0]} and {theirs[1].name} both stand for {name}. Remove one.")
        return theirs[0] if theirs else own

    def _path(self, name: str) -> Path:
        path = self.locate(name)
        if path is None:
            raise DataError(f"The data file {name} is missing from {self._override or self._own}.")
        self.paths[name] = path
        return path

    def has(self, name: str) -> bool:
        """Whether there is a file of this name."""
        return self.locate(name) is not None

    def sheet(self, name: str, *required: str, columns: Mapping[str, str] | None = None) -> Sheet:
        """A CSV, TSV or .xlsx file that must have the `required` columns.

        Args:
            name: The file. `game.xlsx#Counters` names one worksheet of a workbook.
            required: The columns without which the file is refused.
            columns: The file's own heading for each column that it calls something else.
        """
        return self._sheet(name, lambda shown, source: Sheet(shown, source, required, columns))

    def _sheet(
        self, name: str, parse: Callable[[str, Source], Sheet], same_columns: bool = True
    ) -> Sheet:
        path, (_, worksheet) = self._path(name), parts(name)
        own = next(iter(namesakes(self._own, name)), None)
        shown = (path.name if path == own else str(path)) + (worksheet and f"#{worksheet}")
        sheet = parse(shown, read_source(path, shown, worksheet))
        changed_by = []
        if own is not None and own != path:
            original = parse(name, read_source(own, name, worksheet))
            restore(sheet, original)
            if same_columns:
                _require_columns(sheet, original)
            changed_by = [] if _content(original) == _content(sheet) else ["your data"]
        edits = [(variant, edit) for variant, edit in self._edits if edit.file == name]
        apply_edits(sheet, edits)
        sheet.rows = [row for row in sheet if (sheet.name, row.place) not in self._left_out]
        changed_by += dict.fromkeys(variant for variant, _ in edits)
        stated = [row.word("provenance", PROVENANCES) for row in sheet if row["provenance"]]
        self._note(name, _content(sheet), Counter(stated), changed_by)
        return sheet

    def settings(self, name: str, kind: type[Model]) -> Model:
        """A TOML file, validated as a pydantic model, a dataclass or another type."""
        path = self._path(name)
        data = read_toml(path)
        own = next(iter(namesakes(self._own, name)), path)
        differs = own != path and read_toml(own) != data
        self._note(name, data, Counter(), ["your data"] if differs else [])
        return validate(kind, data, str(path))

    @contextmanager
    def optional(self, *names: str) -> Iterator[None]:
        """A block that reads a part, such as a scenario, that a user's map or units may not fit.

        A `HexwarError` just ends the block, unless the user or a variant changed one of `names`.
        """
        try:
            yield
        except HexwarError:
            if any(map(self._is_changed, names)):
                raise

    def _is_changed(self, name: str) -> bool:
        if name in self.files:
            return bool(self.files[name].changed_by)
        return bool(namesakes(self._override, name)) or any(e.file == name for _, e in self._edits)

    def _note(self, name: str, content: object, rows: Counter[str], changed_by: list[str]) -> None:
        source = self._sources.get(name, _Source())
        stated = [kind for kind in PROVENANCES if kind in rows]
        provenance = stated[-1] if stated else source.provenance
        self._contents[name] = content
        self.files[name] = DataFile(name, provenance, source.source, dict(rows), tuple(changed_by))

    def export(self, folder: Path) -> list[str]:
        """Copy the files as they are on disk into a new or empty folder, and return their names."""
        sources = filter(None, (self._own, self._override))
        names = {path.name for source in sources for path in source.iterdir() if _is_data(path)}
        files = {path.name: path for path in map(self.locate, names) if path is not None}
        for name, path in self.paths.items():
            if (place := Path(parts(name)[0]).parent) != Path() and not leaves(str(place)):
                files[(place / path.name).as_posix()] = path
        write_folder(folder, {name: read_bytes(path) for name, path in files.items()})
        return sorted(files)

    def finish(self) -> str:
        """Refuse edits and user's files that the game never read; return the data's fingerprint."""
        sheets = [name for name in self.files if not name.endswith(".toml")]
        for variant, edit in self._edits:
            if edit.file not in sheets:
                raise DataError(f'Variant "{variant}": {unknown("CSV file", edit.file, sheets)}')
        if self._override is not None:
            self._refuse_strays(self._override, sheets)
        text = json.dumps(self._contents, sort_keys=True, default=str)
        return blake2b(text.encode(), digest_size=8).hexdigest()

    def _refuse_strays(self, folder: Path, sheets: Sequence[str]) -> None:
        read = {stem(Path(parts(name)[0])) for name in sheets}
        for path in sorted(folder.iterdir()):
            if path.suffix.lower() in _UNREAD and stem(path.with_suffix(".csv")) in read:
                ours = self.locate(path.with_suffix(".csv").name)
                own = namesakes(self._own, path.with_suffix(".csv").name)
                if ours and own and read_bytes(ours) == read_bytes(own[0]):
                    raise DataError(f"{path} cannot be read. Save it as .xlsx or CSV.")
            known = stem(path) in read or namesakes(self._own, path.name)
            if _is_data(path) and path.suffix.lower() in SHEET_SUFFIXES and not known:
                raise DataError(f"{folder}: {unknown('data file', path.name, sheets)}")
        if not any(path.is_relative_to(folder) for path in self.paths.values()):
            raise DataError(f"{folder} holds none of this game's data files.")


def _is_data(path: Path) -> bool:
    return path.suffix.lower() in _DATA and not path.name.startswith((".", "~")) and path.is_file()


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

"""A game's data folder, with a user's own files laid over it and variants' edits applied."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import blake2b
from pathlib import Path, PureWindowsPath
from typing import Any, TypeVar, get_args

from hexwar_core.data.cells import Source, as_utf8, read_source
from hexwar_core.data.edits import Edit, apply_edits
from hexwar_core.data.paths import (
    identity,
    is_data,
    is_sheet,
    namesakes,
    only_file,
    parts,
    require_inside,
    visible_files,
)
from hexwar_core.data.restoring import restore
from hexwar_core.data.sheets import Sheet
from hexwar_core.data.sources import SOURCES, FileSource, read_sources, stated_encoding
from hexwar_core.data.strays import refuse_misnamed, refuse_strays
from hexwar_core.data.text import WINDOWS, read_toml, validate
from hexwar_core.engine.rules import Provenance
from hexwar_core.errors import DataError, HexwarError, unknown
from hexwar_core.files.saving import write_folder

Model = TypeVar("Model")

STYLE = "style.toml"
OWN_DATA = "your data"
PROVENANCES: tuple[Provenance, ...] = get_args(Provenance)


@dataclass(frozen=True)
class DataFile:
    """A file that the game read, and where its content comes from.

    Attributes:
        file: Its name.
        provenance: The least certain provenance of anything in it.
        source: More about that.
        rows: How many rows have each provenance, if the file states it row by row.
        changed_by: `your data` if a user's file differs from the game's; variants that edit it.
        changes: Each cell and row in which a sheet then differs from the game's own.
    """

    file: str
    provenance: Provenance
    source: str = ""
    rows: dict[str, int] = field(default_factory=dict)
    changed_by: tuple[str, ...] = ()
    changes: tuple[str, ...] = ()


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
        self.tables: dict[str, Any] = {}
        self._sheets: dict[str, Sheet] = {}
        self.paths: dict[str, Path] = {}
        self._found: dict[str, Path | None] = {}
        self._folders: dict[Path, Path] = {}
        self._renamed: set[str] = set()
        self._game_file: str | None = None
        self._encodings = self._stated_encodings()

    def _stated_encodings(self) -> dict[Path | None, str]:
        own = stated_encoding(self._own, self._game_file) or WINDOWS
        theirs = stated_encoding(self._override, self._game_file) or own
        return {self._own: own, self._override: theirs}

    @cached_property
    def _sources(self) -> dict[str, FileSource]:
        sources: dict[str, FileSource] = {}
        for path in filter(None, (self._own_file(SOURCES), self.locate(SOURCES))):
            sources |= read_sources(path, self.encoding(path))
            self.paths[SOURCES] = path
        return sources

    def _find(self, folder: Path | None, name: str) -> list[Path]:
        # Only the game's code can name a file elsewhere, and no file of the user's replaces it.
        if folder is None or (_is_elsewhere(name) and folder != self._own):
            return []
        found = namesakes(folder, name)
        for path in found:
            self._folders[path] = folder
            if not _is_elsewhere(name):
                require_inside(path, folder, self._own)
        return found

    def _own_file(self, name: str) -> Path | None:
        return only_file(self._find(self._own, name), name)

    def encoding(self, path: Path) -> str:
        """The encoding of a file that `locate` gave, unless the file is UTF-8 or UTF-16."""
        return self._encodings[self._folders[path]]

    def locate(self, name: str) -> Path | None:
        """The user's file of this name, or else the game's, if either exists.

        A sheet may be in another format: `counters.xlsx` stands in for `counters.csv`.
        """
        own, theirs = self._own_file(name), self._find(self._override, name)
        if len(theirs) > 1 and own is not None:
            # "Save as" leaves the exported file beside the new one.
            edited = [path for path in theirs if self._exported(path) != self._exported(own)]
            theirs = edited or theirs[:1]
        path = only_file(theirs, name) or own
        if not _is_elsewhere(name):
            self._found[parts(name)[0]] = path
        return path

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

    def _sheet(self, name: str, parse: Callable[[str, Source], Sheet]) -> Sheet:
        path, (_, worksheet) = self._path(name), parts(name)
        own = self._own_file(name)
        shown = (path.name if path == own else str(path)) + (worksheet and f"#{worksheet}")
        sheet = parse(shown, read_source(path, shown, self.encoding(path), worksheet))
        changed_by, before = [], _content(sheet) if self._edits or own != path else []
        if own is not None and own != path:
            original = None
            # The user's game file or scenarios may ask for columns that the game's sheet lacks.
            with suppress(DataError):
                original = parse(name, read_source(own, name, self.encoding(own), worksheet))
            if original is not None:
                restore(sheet, original)
                before = _content(original)
                if name not in self._renamed:
                    _require_columns(sheet, original)
            if original is None or _content(original) != _content(sheet):
                changed_by = [OWN_DATA]
        edits = [(variant, edit) for variant, edit in self._edits if edit.file == name]
        apply_edits(sheet, edits)
        changed_by += dict.fromkeys(variant for variant, _ in edits)
        sheet._asked = self._sheets[name]._asked if name in self._sheets else set()
        if self._game_file or path != own:
            self._sheets[name] = sheet
        stated = [row.word("provenance", PROVENANCES) for row in sheet if row["provenance"]]
        self._note(name, _content(sheet), Counter(stated), changed_by)
        if changed_by:
            changes = tuple(_differences(before, _content(sheet)))
            self.files[name] = replace(self.files[name], changes=changes)
        return sheet

    def settings(self, name: str, kind: type[Model]) -> Model:
        """A TOML file, validated as a pydantic model, a dataclass or another type."""
        path = self._path(name)
        data = self._read_toml(path)
        own = self._own_file(name) or path
        differs = own != path and self._read_toml(own) != data
        self._note(name, data, Counter(), [OWN_DATA] if differs else [])
        return validate(kind, data, str(path))

    def _read_toml(self, path: Path) -> dict[str, Any]:
        content = read_toml(path, self.encoding(path))
        if self._game_file and identity(path) == identity(Path(self._game_file)):
            content.pop("encoding", None)  # how the files were saved is no part of the data
        return content

    def game_file(self, name: str) -> Path:
        """The game file in force. Ask for it first, since it may state its folder's encoding."""
        self._game_file = name
        self._encodings = self._stated_encodings()
        self.settings(name, dict)
        return self.paths[name]

    def allow_new_headings(self, name: str) -> None:
        """Let the user's sheet of this name have other headings than the game's own."""
        self._renamed.add(name)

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
        source = self._sources.get(name, FileSource())
        stated = [kind for kind in PROVENANCES if kind in rows]
        provenance = stated[-1] if stated else source.provenance
        self._contents[name] = content
        self.files[name] = DataFile(name, provenance, source.source, dict(rows), tuple(changed_by))

    @property
    def is_reconstructed(self) -> bool:
        return any(file.provenance == "reconstructed" for file in self.files.values())

    def to_correct(self) -> dict[str, str]:
        """How an owner of the game would correct each file that matters most, and is unchanged."""
        sources = self._sources.items()
        unchanged = {name for name, file in self.files.items() if OWN_DATA not in file.changed_by}
        return {name: each.correct for name, each in sources if each.correct and name in unchanged}

    def _unused_files(self) -> list[Path]:
        """The sheets beside a game file, or in a `--data` folder, that the game never asked for."""
        folders = filter(None, (self._own if self._game_file else None, self._override))
        known = {identity(Path(name)) for name in self._found}
        files = (path for folder in folders for path in visible_files(folder))
        return [path for path in files if is_sheet(path) and identity(path) not in known]

    def _exported(self, path: Path) -> bytes:
        return as_utf8(path, self.encoding(path))

    def export(self, folder: Path) -> list[str]:
        """Copy the files, without any edits, into a new or empty folder, and return their names."""
        paths: dict[Path, Path] = {}
        for source in filter(None, (self._own, self._override)):
            for path in filter(is_data, visible_files(source)):
                paths[Path(identity(path))] = self._find(source, path.name)[0]
        paths |= {Path(n).with_name(identity(p)): p for n, p in self._found.items() if p}
        files = {key.with_name(p.name).as_posix(): self._exported(p) for key, p in paths.items()}
        write_folder(folder, files)
        return sorted(files)

    def finish(self) -> str:
        """Refuse the edits and files that the game never read; return the data's fingerprint."""
        sheets = [name for name in self.files if not name.endswith(".toml")]
        for variant, edit in self._edits:
            if edit.file not in sheets:
                raise DataError(f'Variant "{variant}": {unknown("CSV file", edit.file, sheets)}')
        self.locate(STYLE)  # it is read later, when the game is drawn
        if self._own is not None:
            refuse_misnamed(self._own, self._found)
        if self._override is not None:
            refuse_strays(self._override, self._own, self._found)
            if not any(p and self._folders[p] == self._override for p in self._found.values()):
                raise DataError(f"{self._override} holds none of this game's data files.")
        text = json.dumps(self._contents, sort_keys=True, default=str)
        return blake2b(text.encode(), digest_size=8).hexdigest()


def _is_elsewhere(name: str) -> bool:
    """Whether a path is absolute or climbs, on any system."""
    path = PureWindowsPath(parts(name)[0])
    return bool(path.anchor) or ".." in path.parts


def _require_columns(sheet: Sheet, original: Sheet) -> None:
    """A misspelt optional column would silently read as blank."""
    shared = sheet.columns.keys() & original.columns.keys()
    lost, strange = (
        [h for n, h in enumerate(each.headings) if h and n not in map(each.columns.get, shared)]
        for each in (original, sheet)
    )
    if lost and strange and all(h.replace("_", "").isalpha() for h in lost):
        raise DataError(f"{sheet.name}: {unknown('column', strange[0], lost)}")


def _content(sheet: Sheet) -> list[dict[str, str]]:
    """What a sheet says, whatever its separator, encoding and order of columns."""
    columns = [(key, n) for key, n in sheet.columns.items() if key not in sheet._meant]
    return [{key: row.cells[n] for key, n in columns if row.cells[n]} for row in sheet]


def _differences(old: list[dict[str, str]], new: list[dict[str, str]]) -> Iterator[str]:
    """A row goes by its first cell, and rows that share that cell by their order."""
    key = next((key for row in (*old, *new) for key in row), "")
    was: dict[str, list[dict[str, str]]] = {}
    for row in old:
        was.setdefault(row.get(key, ""), []).append(row)
    for row in new:
        if not (alike := was.get(name := row.get(key, ""))):
            yield f"{name} is added"
            continue
        first = alike.pop(alike.index(row) if row in alike else 0)
        for column in (each for each in first | row if first.get(each) != row.get(each)):
            yield f"{name}, {column}: {first.get(column, 'blank')} to {row.get(column, 'blank')}"
    yield from (f"{name} is removed" for name, rows in was.items() for _ in rows)


def first_few(changes: Sequence[str], most: int = 6) -> str:
    more = f"; and {len(changes) - most:,} more" if len(changes) > most else ""
    return "; ".join(changes[:most]) + more

"""What a data folder says about its own files: their provenance and their encoding."""

import re
from pathlib import Path

from pydantic import BaseModel

from hexwar_core.data.paths import namesakes
from hexwar_core.data.text import codec_name, decode, read_bytes, read_toml, validate
from hexwar_core.engine.rules import Provenance
from hexwar_core.errors import DataError

SOURCES = "sources.toml"

_ENCODING_KEY = re.compile(r"""^[ \t]*["']?encoding["']?\s*=\s*["']+(.*?)["']""", re.MULTILINE)


class FileSource(BaseModel, extra="forbid"):
    """A table of `sources.toml`: where one file comes from."""

    provenance: Provenance = "original"
    source: str = ""
    correct: str = ""


def read_sources(path: Path, encoding: str) -> dict[str, FileSource]:
    """The tables of `sources.toml`, by the name of the file that each describes."""
    tables = read_toml(path, encoding)
    misplaced = any(isinstance(table, dict) and "encoding" in table for table in tables.values())
    if misplaced or not isinstance(tables.pop("encoding", ""), str):
        raise DataError(
            f'{path}: write the key as encoding = "cp1250" at the top of the file, above any '
            "[heading]."
        )
    return validate(dict[str, FileSource], tables, str(path))


def stated_encoding(folder: Path | None, game_file: str | None = None) -> str | None:
    """The `encoding` key of a folder's `sources.toml` or game file, if either has one."""
    stated: dict[str, Path] = {}
    for path in (p for name in (SOURCES, game_file) if name for p in namesakes(folder, name)):
        # The key applies to its own file too, so it is needed before that file can be parsed.
        if match := _ENCODING_KEY.search(decode(read_bytes(path), path, "latin_1")):
            stated[codec_name(match[1], path)] = path
    if len(stated) > 1:
        files = " and ".join(map(str, stated.values()))
        raise DataError(f'{files} state different encodings. Keep one "encoding" key.')
    return next(iter(stated), None)

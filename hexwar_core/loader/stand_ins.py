"""Variants that stand in for files: a whole sheet, a folder of them, or one key of a TOML file.

Each is made on a temporary copy of the files, which is then loaded as any folder is.
"""

import re
import shutil
import tomllib
from collections.abc import Iterable
from functools import cache
from os.path import commonpath, isdir, isfile
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from types import ModuleType
from typing import Any, TypeAlias

import tomli_w

from hexwar_core.data.paths import is_data, is_sheet, namesakes, visible_files
from hexwar_core.data.text import WINDOWS, read_toml
from hexwar_core.errors import DataError, HexwarError, unknown
from hexwar_core.gamefile.settings import read_settings
from hexwar_core.loader.registry import Registry
from hexwar_core.plugin.code_digest import code_files
from hexwar_core.plugin.variants import Variant

Source: TypeAlias = str | Path | ModuleType
Given: TypeAlias = str | Path | Variant

COPY = "changed files"
"""The name of the temporary data folder, if the user gave none of their own."""

_KEY = re.compile(r"([^:=]+\.toml):([^=]+)=(.*)")
_SHEET = re.compile(r"([^:=]+\.(?:csv|tsv|xlsx))=(.+)")


@cache
def _temporary() -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix="hexwar-")


def _new_folder(name: str) -> Path:
    (folder := Path(mkdtemp(dir=_temporary().name), name)).mkdir()
    return folder


def _files_for(text: str) -> dict[str, Path]:
    """The user's files that a variant names, by the name of the file that each stands in for."""
    if sheet := _SHEET.fullmatch(text):
        return {sheet[1].strip(): Path(sheet[2].strip())}
    if isdir(text) and re.search(r"[/\\]", text):  # noqa: PTH112 (`Path` raises for a long name)
        return {path.name: path for path in visible_files(Path(text)) if is_data(path)}
    return {Path(text).name: Path(text)} if "=" not in text and is_sheet(Path(text)) else {}


def is_stand_in(given: Given) -> bool:
    text = _text(given)
    return not isinstance(given, Variant) and bool(_KEY.fullmatch(text) or _files_for(text))


def _text(given: Given) -> str:
    return f"{given}/" if isinstance(given, Path) and given.is_dir() else str(given)


def with_stand_ins(
    game: Source, variants: Iterable[Given], data: str | Path | None
) -> tuple[Source, list[Given], str | Path | None]:
    """The same, with each stand-in made in a copy. A variant with only its name is left for it."""
    variants = list(variants)
    texts = [_text(each) for each in variants if is_stand_in(each)]
    if texts and data is not None and not Path(data).is_dir():
        raise DataError(f"The data folder {data} does not exist.")
    for text in texts:
        folder = _new_folder(Path(data).resolve().name if data else COPY)
        for path in filter(is_data, visible_files(Path(data)) if data else ()):
            shutil.copy(path, folder)
        for name, path in _files_for(text).items():
            if not isfile(path):  # noqa: PTH113
                raise DataError(f'Variant "{text}": there is no file {path}.')
            for replaced in namesakes(folder, name):
                replaced.unlink()
            shutil.copy(path, (folder / name).with_suffix(path.suffix))
        if key := _KEY.fullmatch(text):
            game = _with_key(game, folder, *map(str.strip, key.groups()))
        data = folder if any(folder.iterdir()) else None
    return game, [Variant(_text(v)) if is_stand_in(v) else v for v in variants], data


def _with_key(game: Source, data: Path, name: str, key: str, value: str) -> Source:
    """Set a key of a TOML file. A game file settles the rules, so there the game is copied too."""
    definition, module = Registry().find(game)
    own = {p.name: p for p in visible_files(definition.data or data) if p.suffix == ".toml"}
    if name not in own:
        raise HexwarError(unknown("TOML file", name, own, definition.name))
    is_game_file = "sides" in read_toml(own[name])
    if (data / name).exists() or not is_game_file:
        _set_key(data / name if (data / name).exists() else own[name], data / name, key, value)
    if not is_game_file:
        return game
    start = Path(getattr(module, "__file__", None) or own[name]).resolve()
    start = start.parent if start.name == "__init__.py" else start
    sheets = [path.resolve() for path in visible_files(own[name].parent) if is_data(path)]
    root = Path(commonpath(files := [*code_files(start), *sheets]))
    copy = _new_folder(root.name)
    for file in files:
        (target := copy / file.relative_to(root)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, target)
    _set_key(own[name], changed := copy / own[name].resolve().relative_to(root), key, value)
    try:
        before, after = (read_settings(path, WINDOWS) for path in (own[name], changed))
    except HexwarError as error:
        raise DataError(str(error).replace(str(changed), f"{name}:{key}={value}")) from None
    is_same = (repr(before), before._mechanisms) == (repr(after), after._mechanisms)
    return game if is_same else copy / start.relative_to(root)


def _set_key(source: Path, target: Path, key: str, text: str) -> None:
    """A number in the dotted `key` picks one of a list of tables, counting from 1."""
    content = read_toml(source)
    table: Any = content
    *path, last = (int(part) - 1 if part.isdecimal() else part for part in key.split("."))
    try:
        value = tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        value = text
    try:
        for part in path:
            table = table[part] if isinstance(part, int) else table.setdefault(part, {})
        table[last] = value
        target.write_text(tomli_w.dumps(content), encoding="utf-8")
    except (AttributeError, LookupError, TypeError):
        raise DataError(
            f'{source.name} has no place for "{key}". Pick one of several tables by its number, '
            "as in victory.objective.1.points."
        ) from None

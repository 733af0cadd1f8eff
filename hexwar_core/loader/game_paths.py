"""Games that are given by their path: a Python file, a game file, or a folder with either."""

import re
import sys
from importlib.machinery import PathFinder
from pathlib import Path
from traceback import extract_tb
from types import ModuleType

from hexwar_core.data.paths import namesakes
from hexwar_core.errors import HexwarError
from hexwar_core.gamefile.definition import STOCK_FILE, classic_game
from hexwar_core.loader.self_imports import refuse_self_imports
from hexwar_core.plugin.code_digest import code_files, files_digest
from hexwar_core.plugin.hooks import hookimpl
from hexwar_core.plugin.importing import import_path, module_name, with_submodules

GAME_FILE = "game.toml"


def looks_like_path(text: str) -> bool:
    path = Path(text)
    has_start = any(namesakes(path, name) for name in ("__init__.py", GAME_FILE))
    return path.suffix.lower() in (".py", ".toml") or path.name != text or has_start


def _game_code(folder: Path) -> str:
    """The source of a package that defines a game. It is empty for any other folder."""
    files = code_files(folder) if (folder / "__init__.py").is_file() else []
    code = "".join(file.read_text("utf-8", "replace") for file in files)
    return code if "hexwar_game" in code else ""


def holds_game(folder: Path) -> bool:
    return bool(namesakes(folder, GAME_FILE) or _game_code(folder))


def is_other_game(folder: Path, installed: ModuleType, data: Path | None) -> bool:
    """Whether a folder holds a game whose code or data differ from an installed game's.

    None of the folder's code is run.
    """
    if not (folder / "__init__.py").is_file():
        return bool(namesakes(folder, GAME_FILE))
    if not _game_code(folder):
        return False
    home = Path(getattr(installed, "__file__", None) or "").resolve().parent
    inner = data.resolve() if data else home.parent

    def digest(root: Path) -> str:
        sheets = (root / inner.relative_to(home)).rglob("*") if inner.is_relative_to(home) else ()
        files = {*code_files(root), *sheets}
        return files_digest(sorted(file for file in files if file.suffix != ".pyc"))

    return folder.resolve() != home and digest(folder) != digest(home)


def hides_installed_copy(module: ModuleType, data: Path | None) -> bool:
    """Whether Python found a game beside the running script, before a different installed copy."""
    name = getattr(module, "__name__", "")
    specs = (PathFinder.find_spec(name, paths) for paths in (sys.path[:1], sys.path[1:]))
    here, installed = (spec.origin if spec else None for spec in specs)
    if not (here and installed) or here != getattr(module, "__file__", None):
        return False
    return Path(here).stem == "__init__" and is_other_game(Path(installed).parent, module, data)


def import_game(path: Path) -> ModuleType:
    """The plugin at a path: Python code, or else a game file, for which one is made."""
    if (path / "__init__.py").is_file():
        return _import_package(path)
    file = next(iter(namesakes(path, GAME_FILE)), path / GAME_FILE) if path.is_dir() else path
    if file.suffix.lower() != ".toml":
        return import_path(path)
    if not file.is_file():
        also = ", and no __init__.py beside it" if path.is_dir() else ""
        raise HexwarError(f"There is no file {file}{also}.")
    if file != STOCK_FILE:
        _refuse_part_of_a_game(file)
    definition, module = classic_game(file), ModuleType(module_name(file))
    module.__dict__["hexwar_game"] = hookimpl(lambda: definition)
    sys.modules[module.__name__] = module
    return module


def _refuse_part_of_a_game(file: Path) -> None:
    """A game file belongs to a package around it whose code names each part of its path."""
    whole = file.parent.resolve() / file.name
    for folder in whole.parents:
        named = re.split("[\"'/]", _game_code(folder).casefold())
        if all(part.casefold() in named for part in whole.relative_to(folder).parts):
            raise HexwarError(
                f"{file} is only part of a game, and would be played without its Python rules. "
                f"Give the game's folder: {folder}"
            )


def _import_package(folder: Path) -> ModuleType:
    """Only the files that the game imports are checked: its tests may import it by name."""
    try:
        module = import_path(folder)
    except HexwarError as error:
        frames = extract_tb(error.__cause__.__traceback__) if error.__cause__ else []
        refuse_self_imports(folder, [frame.filename for frame in frames])
        raise
    refuse_self_imports(folder, [each.__file__ or "" for each in with_submodules(module)])
    return module

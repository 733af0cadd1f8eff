"""Importing a user's Python file or folder, and finding what a plugin's modules declare."""

import importlib.util
import sys
import sysconfig
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import blake2b
from pathlib import Path
from types import ModuleType, TracebackType

from hexwar_core.engine import rules
from hexwar_core.errors import HexwarError, RuleError
from hexwar_core.plugin.code_digest import code_files

USER_PREFIX = "_hexwar_user_"
"""Starts the name of each module that is imported by its path."""

_CORE = Path(__file__).parents[1]
_LIBRARIES = {"pluggy", "pydantic"}


def _is_users(file: str) -> bool:
    path = Path(file)
    if file.startswith("<") or path.is_relative_to(_CORE) or _LIBRARIES & set(path.parts):
        return False
    return "site-packages" in path.parts or not path.is_relative_to(sysconfig.get_path("stdlib"))


def where_it_failed(error: BaseException) -> str:
    """The innermost line outside hexwar, Python and their libraries that `error` passed through."""
    if isinstance(error, SyntaxError) and error.filename:
        return f"{error.filename}, line {error.lineno}"
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if _is_users(frame.filename):
            return f"{frame.filename}, line {frame.lineno}"
    return ""


def is_from_a_rule(error: BaseException, asker: str) -> bool:
    """Whether `error` arose in a rule that only hexwar, or the package of a module, asked."""
    for frame, _ in traceback.walk_tb(error.__traceback__):
        file, package = frame.f_code.co_filename, frame.f_globals.get("__name__", "").split(".")[0]
        if file == rules.__file__:
            return True
        if _is_users(file) and package != asker.split(".")[0]:
            break
    return False


def crash_text(error: BaseException) -> str:
    """An exception's class and message, and the user's line that it came from."""
    place = where_it_failed(error)
    return f"{type(error).__name__}: {error}" + (f" ({place})" if place else "")


def users_frames(error: BaseException) -> list[TracebackType]:
    """The calls outside hexwar that `error` passed through, the innermost last."""
    frames, trace = [], error.__traceback__
    while trace is not None:
        if _is_users(trace.tb_frame.f_code.co_filename):
            frames.append(trace)
        trace = trace.tb_next
    return frames


@contextmanager
def blaming_plugin(what: str) -> Iterator[None]:
    """Turn a crash in a plugin's code into a message that names its file and line."""
    try:
        yield
    except HexwarError:
        raise
    except Exception as error:
        raise RuleError(f"{what} failed: {crash_text(error)}") from error


def module_name(file: Path, source: bytes = b"") -> str:
    """A name for the module of a user's file, which changes with its path and its source."""
    place = str(file.resolve()).encode(errors="replace")
    return USER_PREFIX + blake2b(place + source, digest_size=6).hexdigest()


def import_path(path: Path) -> ModuleType:
    """Import a `.py` file, or a folder with an `__init__.py`, again if its code has changed."""
    start = path / "__init__.py" if path.is_dir() else path
    if not start.is_file():
        raise HexwarError(f"There is no file {start}.")
    if start.suffix != ".py":
        raise HexwarError(f"{start} is not a Python file.")
    try:
        name = module_name(start, b"".join(file.read_bytes() for file in code_files(path)))
    except OSError as error:
        raise HexwarError(f"Cannot read {error.filename}: {error.strerror}.") from None
    if name in sys.modules:
        return sys.modules[name]
    spec = importlib.util.spec_from_file_location(name, start.resolve())
    assert spec is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        # Compiled here, since a cached .pyc misses an edit made within the same second.
        exec(compile(start.read_bytes(), str(start.resolve()), "exec"), module.__dict__)
    except (Exception, SystemExit) as error:
        for loaded in [each for each in sys.modules if each.startswith(f"{name}.")]:
            del sys.modules[loaded]
        del sys.modules[name]
        place = where_it_failed(error) or start
        raise HexwarError(f"{place}: {type(error).__name__}: {error}") from error
    return module


def with_submodules(module: ModuleType) -> list[ModuleType]:
    """A module, and those of its submodules that have been imported."""
    prefix = f"{module.__name__}."
    names = sorted(name for name in list(sys.modules) if name.startswith(prefix))
    return [module, *(sys.modules[name] for name in names)]


def top_level(module: ModuleType) -> Iterator[object]:
    """Every value at the top level of a module and of its imported submodules."""
    for each in with_submodules(module):
        yield from vars(each).values()

"""Digests of code, by which a record or a study knows whether the code that began it has changed.

A module counts by the text of its file, with the user's other modules that it imports. A script
or a notebook may change without changing its bot, so its functions count by their compiled code.
Either way, the values that a function takes from its globals, closure and defaults count too.
"""

from __future__ import annotations

import ast
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cache, partial
from hashlib import blake2b
from importlib.machinery import PathFinder
from numbers import Number
from pathlib import Path, PurePath
from types import CodeType, FunctionType, MethodType, ModuleType

_CORE = Path(__file__).parents[1]
_SCRIPTS = ("__main__", "__mp_main__")
_PLAIN = (Number, str, tuple, FunctionType)
_LIBRARY_FOLDERS = {"site-packages", "dist-packages"}


def code_files(path: Path) -> list[Path]:
    """A file, or the Python files of a package. A folder within it counts if it holds any."""
    if not path.is_dir():
        return [path]
    inner = [
        folder
        for folder in sorted(path.iterdir())
        if folder.name.isidentifier() and folder.name != "tests" and any(folder.glob("*.py"))
    ]
    return [*sorted(path.glob("*.py")), *(file for each in inner for file in code_files(each))]


def files_digest(files: Iterable[Path]) -> str:
    """A digest of the files' text, whatever their line ends. It is empty if there are none."""
    texts = [file.read_bytes().replace(b"\r\n", b"\n") for file in files if file.is_file()]
    return blake2b(b"\0".join(texts), digest_size=8).hexdigest() if texts else ""


@cache
def core_digest() -> str:
    """A digest of hexwar's own code, which may change while its version stays the same."""
    return files_digest(code_files(_CORE))


def source_digest(path: Path) -> str:
    """A digest of a Python file or package, and of the user's other modules that it imports."""
    files = code_files(path.parent if path.name == "__init__.py" else path)
    for file in files:  # the list grows as imports are found
        files += [each for each in _imported_files(file) if each not in files]
    return files_digest(files)


def code_digest(*things: object) -> str:
    """A digest of functions, classes, bots or phases, and of all the user's code that they use."""
    parts = _Description().of(things)
    return blake2b("\0".join(parts).encode(errors="replace"), digest_size=8).hexdigest()


def _is_library(file: Path) -> bool:
    homes = (_CORE, Path(sysconfig.get_path("stdlib")))
    return bool(_LIBRARY_FOLDERS & set(file.parts)) or any(map(file.is_relative_to, homes))


def _imported_files(file: Path) -> list[Path]:
    """The files of the user's own modules that a file imports by name, even inside a function."""
    if file.suffix != ".py" or not file.is_file():
        return []
    found: list[Path] = []
    for name in sorted({n.partition(".")[0] for _, n in absolute_imports(file.read_bytes())}):
        spec = PathFinder.find_spec(name)
        if spec is not None and name not in sys.stdlib_module_names:
            places = map(Path, spec.submodule_search_locations or [str(spec.origin)])
            found += [each for p in places if not _is_library(p) for each in code_files(p)]
    return list(dict.fromkeys(found))


@cache
def absolute_imports(source: bytes) -> list[tuple[int, str]]:
    """The line and the module of each import that is not relative, even inside a function."""
    found: list[tuple[int, str]] = []
    with suppress(SyntaxError, ValueError):  # importing the file reports it
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import):
                found += [(node.lineno, alias.name) for alias in node.names]
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                found.append((node.lineno, node.module))
    return found


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)


def _closure(function: object) -> Iterator[object]:
    for cell in (function.__closure__ or ()) if isinstance(function, FunctionType) else ():
        with suppress(ValueError):  # a cell that is still empty
            yield cell.cell_contents


class _Description:
    """Spells values out as text that is the same in every process and on every machine."""

    def __init__(self) -> None:
        self._seen: dict[int, object] = {}

    def of(self, value: object) -> Iterator[str]:
        if value is None or isinstance(value, Number | str | bytes | range | Enum):
            yield repr(value)
        elif isinstance(value, PurePath):
            yield value.name
        elif isinstance(value, tuple):
            yield f"({len(value)}"
            for item in value:
                yield from self.of(item)
        elif isinstance(value, set | frozenset):
            yield from sorted(map(code_digest, value))
        elif id(value) not in self._seen:
            self._seen[id(value)] = value  # kept alive, so that its id is not used again
            yield from self._parts(value)

    def _parts(self, value: object) -> Iterator[str]:
        if isinstance(value, ModuleType):
            if file := self._file(value.__name__):
                yield "" if _is_library(file) else source_digest(file)
        elif isinstance(value, FunctionType | type):
            yield from self._definition(value)
        elif isinstance(value, CodeType):
            yield from self.of((value.co_code, value.co_names, value.co_consts))
        elif isinstance(value, partial):
            yield from self.of((value.func, value.args, value.keywords))
        elif isinstance(value, MethodType):
            yield from self.of((value.__func__, value.__self__))
        elif isinstance(value, property):
            yield from self.of(value.fget)
        elif isinstance(value, Mapping):
            yield from self.of(tuple(value.items()))
        elif isinstance(value, list):
            yield from self.of(tuple(value))
        elif hasattr(type(value), "tolist"):  # an array, such as a policy's weights
            yield from self.of(value.tolist())  # type: ignore[attr-defined]
        else:
            wrapped = getattr(value, "__wrapped__", None)
            yield from self.of((type(value), self._attributes(value), wrapped))

    def _attributes(self, value: object) -> Mapping[str, object]:
        if is_dataclass(value):
            return {field.name: getattr(value, field.name, None) for field in fields(value)}
        names = [*getattr(value, "__dict__", ()), *getattr(value, "__slots__", ())]
        own = {name: getattr(value, name, None) for name in names}
        file = self._file(type(value).__module__)
        if file is None or not _is_library(file):
            return own
        # A library's object holds its caches and locks too.
        return {k: v for k, v in own.items() if not k.startswith("_") and isinstance(v, _PLAIN)}

    @staticmethod
    def _file(module: str) -> Path | None:
        file = None if module in _SCRIPTS else getattr(sys.modules.get(module), "__file__", None)
        return Path(file) if file else None

    def _definition(self, value: FunctionType | type) -> Iterator[str]:
        yield value.__qualname__
        module = value.__module__ or ""
        file = self._file(module)
        if module.partition(".")[0] in sys.stdlib_module_names or (file and _is_library(file)):
            yield files_digest([file] if file and _LIBRARY_FOLDERS & set(file.parts) else [])
            yield from self.of([each for each in _closure(value) if isinstance(each, _PLAIN)])
            return
        yield from self.of(sys.modules[module] if file else None)
        if isinstance(value, type):
            members = {k: v for k, v in vars(value).items() if k != "__module__"}
            own = {k: v for k, v in members.items() if callable(v) or not k.startswith("__")}
            yield from self.of((value.__bases__, own))
            return
        names = sorted({name for code in _codes(value.__code__) for name in code.co_names})
        used = [value.__globals__[name] for name in names if name in value.__globals__]
        for each in [each for each in used if isinstance(each, ModuleType)]:
            if (source := self._file(each.__name__)) and not _is_library(source):
                used += [vars(each)[name] for name in names if name in vars(each)]
        used += _closure(value)
        code = None if file else value.__code__
        yield from self.of((code, used, value.__defaults__, value.__kwdefaults__, vars(value)))

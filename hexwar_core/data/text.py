"""Reads a file as bytes, text or TOML, and validates what it holds."""

import codecs
import math
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, TypeAdapter, ValidationError
from pydantic_core import PydanticSerializationError, from_json, to_json

from hexwar_core.data import limits
from hexwar_core.errors import DataError, unknown

Model = TypeVar("Model")

WINDOWS = "cp1252"


def read_bytes(path: Path, most: int = limits.FILE_BYTES) -> bytes:
    try:
        limits.require_size(path, path.stat().st_size, most)
        return path.read_bytes()
    except OSError as error:
        raise DataError(f"Cannot read {path}: {error.strerror}.") from None
    except ValueError:
        raise DataError(f"Cannot read {str(path)!r}: no file can have that name.") from None


def decode(raw: bytes, name: object = "The file", encoding: str = WINDOWS) -> str:
    """Text in UTF-8, UTF-16 or `encoding`, with any line ends. Errors call it `name`."""
    from charset_normalizer import from_bytes

    # The first encoding that fits is taken. The library's own ranking prefers cp1252 for some
    # short UTF-8 sheets, and its usual threshold rejects a small table of fractions as noise.
    allowed = ["utf_8", "utf_16", encoding]
    matches = from_bytes(raw, cp_isolation=allowed, threshold=math.inf, preemptive_behaviour=False)
    if not matches:
        raise DataError(
            f"{name} is not text in UTF-8, UTF-16 or {encoding}. Save it as UTF-8. For a game's "
            'data, you can instead state its encoding, as in encoding = "cp1250", at the top of '
            "the game file or of sources.toml."
        )
    text = str(min(matches, key=lambda match: match.encoding != "utf_8"))
    return text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")


def codec_name(encoding: str, file: object) -> str:
    """Python's name for the encoding that a file's `encoding` key states."""
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise DataError(
            f'{file}: Unknown encoding "{encoding}". Write a name such as "cp1250", "cp1251" or '
            '"shift_jis".'
        ) from None
    return codecs.lookup(encoding).name


def encode_sheet(text: str) -> bytes:
    """CSV for a person. Excel reads accents as UTF-8 only after a byte-order mark."""
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def read_toml(path: Path, encoding: str = WINDOWS) -> dict[str, Any]:
    # Text copied from a web page has no-break spaces, which TOML does not take for spaces.
    text = decode(read_bytes(path), path, encoding).replace("\u00a0", " ")
    try:
        content = tomllib.loads(text)
        # tomllib accepts nesting and integers that later code could not walk or print.
        from_json(to_json(content))
    except (RecursionError, PydanticSerializationError):
        raise DataError(f"{path} is nested too deeply.") from None
    except ValueError as error:
        curly = any(mark in text for mark in "\u201c\u201d\u2018\u2019")
        hint = ' The file has curly quotation marks; TOML needs straight ones (").' if curly else ""
        raise DataError(f"{path} is not valid TOML: {error}.{hint}") from None
    return content


def refuse_newer(path: Path, kind: str, version: object, newest: int) -> None:
    """Ask this before any other question, since a later format may have any keys."""
    if isinstance(version, int) and version > newest:
        raise DataError(
            f"{path} is {kind} of format version {version}, which needs a newer hexwar: this one "
            f"reads up to version {newest}. Upgrade hexwar to open it."
        )


def validate(kind: type[Model], data: object, where: str) -> Model:
    """`data` as a model or other type, or an error that names `where`, the key and the cause."""
    try:
        if isinstance(kind, type) and issubclass(kind, BaseModel):
            return kind.model_validate(data)
        return TypeAdapter(kind).validate_python(data)
    except ValidationError as error:
        problems = error.errors()
        # A misspelt key is also a missing one, and the misspelling is the useful half.
        problem = next((p for p in problems if p["type"] == "extra_forbidden"), problems[0])
        raise DataError(where + _describe(kind, problem)) from None


def _describe(kind: type[Any], problem: Mapping[str, Any]) -> str:
    key = ".".join(f"#{part + 1}" if isinstance(part, int) else part for part in problem["loc"])
    if problem["type"] in ("extra_forbidden", "unexpected_keyword_argument"):
        return f": {unknown('key', key, _keys(TypeAdapter(kind).json_schema()))}"
    if problem["type"] == "missing":
        return f': "{key}" is missing.'
    cause = problem["msg"].removeprefix("Value error, ").rstrip(".")
    if key and not (problem["type"] == "value_error" and isinstance(problem["input"], dict)):
        return f': "{key}": {cause}, not {problem["input"]!r:.60}.'
    # A table's own check says all there is to say.
    stop = "" if cause.endswith("?") else "."
    return f", [{key}]" * bool(key) + f": {cause[0].upper()}{cause[1:]}{stop}"


def _keys(schema: Mapping[str, Any]) -> list[str]:
    parts = [schema, *schema.get("$defs", {}).values()]
    return list(dict.fromkeys(key for part in parts for key in part.get("properties", ())))

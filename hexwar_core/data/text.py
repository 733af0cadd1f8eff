"""Reads a file's bytes or its TOML, and validates what it holds."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, TypeAdapter, ValidationError
from pydantic_core import PydanticSerializationError, from_json, to_json

from hexwar_core.data import limits
from hexwar_core.data.encodings import WINDOWS, decode
from hexwar_core.errors import DataError, unknown

Model = TypeVar("Model")


def read_bytes(path: Path, most: int = limits.FILE_BYTES) -> bytes:
    try:
        limits.require_size(path, path.stat().st_size, most)
        return path.read_bytes()
    except OSError as error:
        raise DataError(f"Cannot read {path}: {error.strerror}.") from None
    except ValueError:
        raise DataError(f"Cannot read {str(path)!r}: no file can have that name.") from None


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
        raise DataError(f"{where}: {_describe(kind, problem)}") from None


def _describe(kind: type[Any], problem: Mapping[str, Any]) -> str:
    path = problem["loc"]
    key = ".".join(f"#{part + 1}" if isinstance(part, int) else part for part in path)
    if problem["type"] in ("extra_forbidden", "unexpected_keyword_argument"):
        return unknown("key", key, _keys(TypeAdapter(kind).json_schema()))
    if problem["type"] == "missing":
        return f'"{key}" is missing.'
    cause = problem["msg"].removeprefix("Value error, ").rstrip(".")
    return f'"{key}": {cause}, not {problem["input"]!r:.60}.' if key else f"{cause}."


def _keys(schema: Mapping[str, Any]) -> list[str]:
    parts = [schema, *schema.get("$defs", {}).values()]
    return list(dict.fromkeys(key for part in parts for key in part.get("properties", ())))

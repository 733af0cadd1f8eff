"""Text and TOML files as people really save them."""

import codecs
import os
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, TypeAdapter, ValidationError

from hexwar_core.data import limits
from hexwar_core.errors import DataError, unknown

Model = TypeVar("Model")

_FENCE = re.compile(r"\A\s*+```\w*+ *+(\n.*\n)``` *+\s*+\Z", re.DOTALL)


def read_bytes(path: Path, most: int = limits.FILE_BYTES) -> bytes:
    parts, size = [], 0
    try:
        with path.open("rb") as file:
            limits.require_bytes(path, os.fstat(file.fileno()).st_size, most)
            # A pipe states no size.
            while part := file.read(limits.MB):
                parts.append(part)
                limits.require_bytes(path, size := size + len(part), most)
    except OSError as error:
        raise DataError(f"Cannot read {path}: {error.strerror}.") from None
    except ValueError:
        raise DataError(f"Cannot read {str(path)!r}: no file can have that name.") from None
    return b"".join(parts)


def decode(raw: bytes) -> str:
    """UTF-8, UTF-16 or Windows text, with any byte-order mark and any line ends."""
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = raw.decode("utf-16", errors="replace")
    else:
        try:
            text = raw.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = raw.decode("cp1252", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")


def read_typed(raw: bytes) -> str:
    """Decoded text, without the code fence in which a message or a web page may have set it."""
    text = decode(raw)
    return match[1] if (match := _FENCE.match(text)) else text


def read_toml(path: Path) -> dict[str, Any]:
    # Text copied from a web page has no-break spaces, which TOML does not take for spaces.
    text = read_typed(read_bytes(path, limits.TOML_BYTES)).replace("\u00a0", " ")
    limits.check_toml_keys(path, text)
    try:
        content = tomllib.loads(text)
    except RecursionError:
        raise limits.too_deep(path) from None
    except ValueError as error:
        curly = any(mark in text for mark in "\u201c\u201d\u2018\u2019")
        hint = ' The file has curly quotation marks; TOML needs straight ones (").' if curly else ""
        raise DataError(f"{path} is not valid TOML: {error}.{hint}") from None
    limits.check_depth(path, content)
    _check_integers(path, content)
    return content


def _check_integers(path: Path, value: object) -> None:
    """TOML's integers have 64 bits, which tomllib leaves unchecked."""
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            _check_integers(path, inner)
    elif isinstance(value, int) and value.bit_length() > 64:
        raise DataError(f"{path} is not valid TOML: it has an integer of more than 64 bits.")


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

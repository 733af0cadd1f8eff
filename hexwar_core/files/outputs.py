"""Pages and pictures. One replaces only a file that hexwar wrote and nobody has changed since."""

import os
from pathlib import Path
from typing import Literal, TypeAlias
from zlib import crc32

from hexwar_core.errors import DataError
from hexwar_core.files.saving import readable, replace_files, writing

Format: TypeAlias = Literal["html", "svg"]

_SUFFIXES = {"html": (".html", ".htm", ""), "svg": (".svg",)}
_SIGNATURE = "<!-- Written by hexwar: "


def signed(text: str) -> str:
    """A page or picture, with a last comment that holds a checksum of all before it."""
    text = readable(text)
    return f"{text}{_SIGNATURE}{crc32(text.encode())} -->\n"


def _is_signed(path: Path) -> bool:
    text = path.read_bytes().decode(errors="replace")
    return text == signed(text.rpartition(_SIGNATURE)[0])


def check_output(path: Path, format: Format) -> None:
    """Refuse a page or picture that could not be saved. Call it before any long work."""
    with writing(path):
        if path.is_dir():
            raise DataError(f"{path} is a folder. Name a file, such as {path / 'out'}.{format}.")
        if path.exists() and not path.is_file():
            return  # a device or a pipe
        if path.suffix.lower() not in _SUFFIXES[format]:
            raise DataError(f'"{path}" would hold {format.upper()}, so it must end in .{format}.')
        if path.is_file() and path.stat().st_size and not _is_signed(path):
            raise DataError(
                f"{path} exists, and is not a page or picture as this hexwar wrote it. "
                "Choose another name, or delete the file."
            )
        if not path.parent.is_dir():
            raise DataError(f"Cannot write {path}: there is no folder {path.parent}.")
        if not os.access(path if path.exists() else path.parent, os.W_OK):
            raise DataError(f"Cannot write {path}: Permission denied.")


def save_output(path: Path, text: str, format: Format = "html") -> str:
    """Write a page or a picture, and return the text that was written."""
    check_output(path, format)
    text = signed(text)
    replace_files({path: [text.encode()]})
    return text

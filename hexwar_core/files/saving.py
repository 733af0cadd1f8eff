"""Writing files so that a full disk or Ctrl-C leaves earlier work whole."""

import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from hexwar_core.errors import DataError

_SOURCES = (".py", ".toml", ".csv", ".tsv", ".xlsx", ".jsonl")
_FORMATS = {b'"hexwar-record"': "a record", b'"hexwar-study"': "part of a study"}


def readable(text: str) -> str:
    """Under a locale that is not UTF-8, the accents in a file's name arrive as escaped bytes."""
    try:
        return text.encode(errors="surrogateescape").decode(errors="backslashreplace")
    except UnicodeEncodeError:
        return text.encode(errors="backslashreplace").decode()


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn a failure to write into a message."""
    try:
        yield
    except OSError as error:
        raise DataError(f"Cannot write {path}: {error.strerror or error}.") from None


def replace_files(files: Mapping[Path, Iterable[bytes]]) -> None:
    """Write each file beside its place, and move them there only once all are whole."""
    drafts: dict[Path, Path] = {}
    try:
        for path, parts in files.items():
            with writing(path):
                target = path.resolve()
                if path.exists() and not (path.is_file() and _is_replaceable(target)):
                    draft = path  # a device, a pipe or a locked place: the system has the last word
                else:
                    draft = drafts[path] = target.with_name(f".hexwar-{os.getpid()}-{len(drafts)}")
                with draft.open("wb") as file:
                    file.writelines(parts)
                with suppress(OSError):
                    shutil.copymode(target, draft)
        for path, draft in drafts.items():
            with writing(path):
                draft.replace(path.resolve())
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()


def _is_replaceable(file: Path) -> bool:
    return os.access(file, os.W_OK) and os.access(file.parent, os.W_OK)


def refuse_to_replace_work(path: Path) -> None:
    """A page or a picture may replace an older one, but never a record, a study or a game."""
    with writing(path):
        if not path.is_file():
            return
        with path.open("rb") as file:
            start = file.read(400).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    kinds = [kind for mark, kind in _FORMATS.items() if start.startswith(b"{") and mark in start]
    kinds += ["code or data"] if path.resolve().suffix.lower() in _SOURCES else []
    if kinds:
        raise DataError(f"{path} exists and is {kinds[0]}. Choose another name.")


def save_output(path: Path, text: str) -> None:
    """Write a page or a picture."""
    refuse_to_replace_work(path)
    replace_files({path: [readable(text).encode()]})


@contextmanager
def filling(folder: Path) -> Iterator[None]:
    """Make a folder that is new or empty, and leave it as it was unless the block succeeds."""
    with writing(folder):
        existed = folder.exists()
        if existed and any(folder.iterdir()):
            raise DataError(f"{folder} is not empty. Choose a new folder.")
        folder.mkdir(parents=True, exist_ok=True)
        try:
            yield
        except BaseException:
            for path in list(folder.iterdir()) if existed else [folder]:
                if path.is_dir():
                    shutil.rmtree(path, ignore_errors=True)
                else:
                    path.unlink()
            raise

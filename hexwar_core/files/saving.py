"""Writing files so that a full disk, Ctrl-C or a killed process leaves earlier work whole."""

import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from hexwar_core.errors import DataError

_DRAFT = ".hexwar-draft-"
_DESKTOP_FILES = (".ds_store", "thumbs.db", "desktop.ini", ".localized", ".directory")


def readable(text: str) -> str:
    """Under a locale that is not UTF-8, the accents in a file's name arrive as escaped bytes."""
    try:
        return text.encode(errors="surrogateescape").decode(errors="backslashreplace")
    except UnicodeEncodeError:
        return text.encode(errors="backslashreplace").decode()


def is_system_file(path: Path) -> bool:
    """Whether a file manager, an office program or hexwar left this file, and no person."""
    name = path.name.lower()
    return name in _DESKTOP_FILES or name.startswith(("._", "~$", ".~lock.", _DRAFT))


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn a failure to write into a message."""
    try:
        yield
    except OSError as error:
        raise DataError(f"Cannot write {path}: {error.strerror or error}.") from None


def replace_files(files: Mapping[Path, Iterable[bytes]]) -> None:
    """Write each file beside its place, and move them there only once all are whole."""
    moves: dict[Path, Path] = {}
    try:
        for path, parts in files.items():
            with writing(path):
                target = path.resolve()
                if path.exists() and not (path.is_file() and _is_replaceable(target)):
                    draft = path  # a device, a pipe or a locked place: the system has the last word
                else:
                    moves[draft := _draft_in(target.parent)] = target
                with draft.open("wb") as file:
                    file.writelines(parts)
                with suppress(OSError):
                    shutil.copymode(target, draft)
        _move_all(moves)
    finally:
        for draft in moves:
            _remove(draft)


def write_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    """Fill a new or empty folder with these files, by relative path: all of them, or none."""
    with writing(folder):
        if folder.is_file():
            raise DataError(f"{folder} is a file. Choose a new folder.")
        exists = folder.exists()
        if exists and not all(map(is_system_file, folder.iterdir())):
            raise DataError(f"{folder} exists and is not empty. Choose a new folder.")
        folder.parent.mkdir(parents=True, exist_ok=True)
        draft = _draft_in(folder if exists else folder.parent)
        try:
            draft.mkdir()
            for name, content in files.items():
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                (draft / name).write_bytes(content)
            # A folder that exists stays in place, since a shell may be standing in it.
            _move_all({p: folder / p.name for p in draft.iterdir()} if exists else {draft: folder})
        finally:
            _remove(draft)


def _is_replaceable(file: Path) -> bool:
    return os.access(file, os.W_OK) and os.access(file.parent, os.W_OK)


def _draft_in(folder: Path) -> Path:
    """A name for a draft. The drafts that a killed process left in the folder are removed."""
    for old in folder.glob(f"{_DRAFT}*"):
        from psutil import pid_exists

        process = old.name.removeprefix(_DRAFT).partition("-")[0]
        if process.isdecimal() and not pid_exists(int(process)):
            _remove(old)
    return folder / f"{_DRAFT}{os.getpid()}-{os.urandom(4).hex()}"


def _move_all(moves: Mapping[Path, Path]) -> None:
    """Once the first draft has moved, Ctrl-C waits for the others."""
    try:
        for draft, target in moves.items():
            with writing(target):
                draft.replace(target)
    except KeyboardInterrupt:
        _move_all({draft: target for draft, target in moves.items() if draft.exists()})
        raise


def _remove(draft: Path) -> None:
    shutil.rmtree(draft, ignore_errors=True)
    with suppress(OSError):
        draft.unlink()

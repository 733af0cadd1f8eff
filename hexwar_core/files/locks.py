"""One writer at a time for a record or a study."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from hexwar_core.errors import DataError
from hexwar_core.files.saving import writing


@contextmanager
def write_lock(path: Path) -> Iterator[None]:
    """Keep other threads and processes from writing to a file or a folder, or refuse at once.

    The system drops the lock when this process ends, however it ends.
    """
    real = path.resolve()
    lock_file = real / ".lock" if real.is_dir() else real.with_name(f".{real.name}.lock")
    lock = FileLock(lock_file, blocking=False, thread_local=False)
    with writing(path):
        lock_file.parent.stat()  # filelock would make a folder that is missing
        try:
            lock.acquire()
        except Timeout:
            raise DataError(f"Another run is writing to {path}.") from None
    try:
        yield
    finally:
        with suppress(OSError):  # on Windows, `release` removes it
            lock_file.unlink()
        lock.release()

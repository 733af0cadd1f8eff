"""Runs one job over many inputs, on this process or on several. The results are the same."""

from __future__ import annotations

import os
import pickle
import signal
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

from hexwar_core.errors import HexwarError, RuleError

Item = TypeVar("Item")
Done = TypeVar("Done")

_job: list[Callable[[Any], Any]] = []
"""In a worker, its one job, which holds the loaded game."""


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _start_worker(job: bytes) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
    _job[:] = [pickle.loads(job)]


def _work(item: object) -> Any:
    return _job[0](item)


def run_all(
    job: Callable[[Item], Done], items: Sequence[Item], workers: int | None
) -> Iterator[Done]:
    """Yield `job(item)` for each item, in order. `workers=None` uses every core."""
    if workers is not None and workers < 1:
        raise HexwarError(f"There must be at least 1 worker, not {workers}.")
    workers = min(cores() if workers is None else workers, len(items))
    if workers <= 1:
        yield from map(job, items)
        return
    try:
        packed = pickle.dumps(job)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise HexwarError(
            f"A bot or variant cannot be sent to other processes ({error}). Define it at the top "
            "level of a file, or use one worker."
        ) from None
    pool = ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(packed,))
    try:
        yield from pool.map(_work, items, chunksize=max(1, min(8, len(items) // (workers * 50))))
    except BrokenProcessPool:
        raise RuleError(
            "A worker process died. If a script started the batch, put the call under "
            '`if __name__ == "__main__":`, or use one worker.'
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)

"""Runs one job over many inputs, in this process or in several. The results are the same."""

import multiprocessing
import os
import pickle
import sys
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing, suppress
from ctypes import c_char
from math import ceil
from typing import Any

from hexwar_core.bots.deadlines import Deadlines, step_seconds
from hexwar_core.bots.external.process import descendants, kill_all
from hexwar_core.errors import HexwarError, RuleError
from hexwar_core.workers import worker
from hexwar_core.workers.pool import Batch, BatchPool, Done, Item, Pool

_MOST_ON_WINDOWS = 61
"""`ProcessPoolExecutor` refuses more workers there."""


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class InProcess(Pool[Item, Done]):
    """Runs the job in this thread, so nothing needs to be pickled."""

    def __init__(self, job: Callable[[Item], Done]) -> None:
        self._job, self._deadlines = job, Deadlines(step_seconds())

    def run(
        self, items: Iterable[Item], count: int, fatal: Callable[[Item], Done]
    ) -> Iterator[Done]:
        return map(self._job, items)

    def close(self) -> None:
        self._deadlines.close()


def _pack(job: object) -> bytes:
    """By name if a worker can find what `__main__` defines. A notebook's code must travel whole."""
    method = multiprocessing.get_start_method(True) or multiprocessing.get_all_start_methods()[0]
    if method == "fork" or hasattr(sys.modules["__main__"], "__file__"):
        with suppress(pickle.PicklingError, AttributeError):
            return pickle.dumps(job)
    import cloudpickle

    return bytes(cloudpickle.dumps(job))


class Processes(BatchPool[Item, Done]):
    """Worker processes on this machine, which are restarted if one dies."""

    batch_seconds, deaths, tries = 0.1, (BrokenProcessPool,), 2

    def __init__(self, job: Callable[[Item], Done], size: int) -> None:
        self.size, self._step_limit = size, step_seconds()
        self._executor: ProcessPoolExecutor | None = None
        self._suspect: Any = None
        try:
            self._packed = _pack(job)
        except (pickle.PicklingError, AttributeError, TypeError) as error:
            raise HexwarError(
                f"A bot, variant or metric cannot be sent to other processes ({error}). Define it "
                "at the top level of a file, or use one worker."
            ) from None

    @property
    def suspect(self) -> str:
        return str(self._suspect.value.decode(errors="replace"))

    def batch_size(self, left: int) -> int:
        return min(super().batch_size(left), ceil(left / (2 * self.size)))

    def submit(self, items: list[Item]) -> Future[Batch]:
        for _ in range(3):
            try:
                return (self._executor or self._start()).submit(worker.work, items)
            except BrokenProcessPool:
                self.close()
            except OSError as error:
                raise HexwarError(
                    f"The worker processes cannot be started: {error.strerror or error}. Raise "
                    "the system's limit, or use one worker."
                ) from None
        raise RuleError(
            "The worker processes die as they start. If a script started the batch, put the call "
            'under `if __name__ == "__main__":`, or use one worker.'
        )

    def _start(self) -> ProcessPoolExecutor:
        self._suspect = multiprocessing.RawArray(c_char, worker.SIDE_BYTES)
        arguments = (self._packed, self._step_limit, self._suspect)
        self._executor = ProcessPoolExecutor(self.size, None, worker.start, arguments)
        self._executor.submit(worker.work, []).result()
        return self._executor

    def check_workers(self) -> None:
        if self._executor and not all(p.is_alive() for p in self._executor._processes.values()):
            self.close()

    def close(self) -> None:
        executor, self._executor = self._executor, None
        if executor is not None:
            # Before Python 3.14 there is no public way to stop a worker in mid-task.
            workers = [each for each in (executor._processes or {}).values() if each.is_alive()]
            programs = [program for each in workers for program in descendants(each.pid or 0)]
            for each in workers:
                each.kill()
            kill_all(programs)
            # A worker killed while it wrote would leave the pool waiting for the rest for ever.
            executor._result_queue._writer.close()  # type: ignore[attr-defined]
            executor.shutdown()


def local_pool(job: Callable[[Item], Done], workers: int | None, most: int) -> Pool[Item, Done]:
    """`workers=None` uses every core. No more are started than `most`."""
    if workers is not None and workers < 1:
        raise HexwarError(f"There must be at least 1 worker, not {workers}.")
    size = min(cores() if workers is None else workers, most)
    if sys.platform == "win32":
        size = min(size, _MOST_ON_WINDOWS)
    return InProcess(job) if size <= 1 else Processes(job, size)


def run_all(
    job: Callable[[Item], Done], items: Sequence[Item], workers: int | None
) -> Generator[Done, None, None]:
    """Yield `job(item)` for each item, in order. `workers=None` uses every core."""

    def fatal(item: Item) -> Done:
        raise RuleError(f"A worker process died each time that it was given {item!r:.200}.")

    with closing(local_pool(job, workers, len(items))) as pool:
        yield from pool.run(items, len(items), fatal)

"""Runs one job over many inputs, on this process or on several. The results are the same."""

from __future__ import annotations

import faulthandler
import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing, suppress
from ctypes import c_char
from itertools import islice
from math import ceil
from time import perf_counter
from typing import Any, Generic, TypeAlias, TypeVar

from hexwar_core.bots import seats
from hexwar_core.engine import watchdog
from hexwar_core.errors import HexwarError, RuleError

Item = TypeVar("Item")
Done = TypeVar("Done")

Batch: TypeAlias = tuple[list[Any], float]
"""The results of some items, and the seconds that they took."""

_LARGEST_BATCH = 5000
_LONGEST_SIDE, _FOR_EVER = 256, 1e6
_SLACK = 10
"""The seconds, beyond a bot's time limit, after which its frozen worker is ended."""

_job: list[Callable[[Any], Any]] = []
"""In a worker, its one job, which holds the loaded games."""


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def timed(job: Callable[[Any], Any], items: Iterable[Any]) -> Batch:
    start = perf_counter()
    return [job(item) for item in items], perf_counter() - start


class Crew(Generic[Item, Done]):
    """Does a job in this process. Subclasses hand it to others."""

    @property
    def suspect(self) -> str:
        """After an item has killed its worker: the side whose bot was thinking, if one was."""
        return ""

    def __init__(self, job: Callable[[Item], Done]) -> None:
        self.job = job

    def run(
        self, items: Iterable[Item], count: int, fatal: Callable[[Item], Done]
    ) -> Iterator[Done]:
        """Yield each item's result in order, or `fatal(item)` for one that kills its worker."""
        return map(self.job, items)

    def close(self) -> None:
        """Stop at once, dropping any work in hand."""


class RemoteCrew(Crew[Item, Done]):
    """Keeps workers fed with batches, holding only a few batches' results at a time."""

    size: int
    batch_seconds: float
    deaths: tuple[type[BaseException], ...]
    tries: int
    _pace: float | None = None

    def submit(self, items: list[Item]) -> Future[Batch]:
        raise NotImplementedError

    def look_around(self) -> None:
        """Is called about once a second while nothing comes in."""

    def batch_size(self, left: int) -> int:
        return 1 if self._pace is None else ceil(self.batch_seconds / max(self._pace, 1e-6))

    def run(
        self, items: Iterable[Item], count: int, fatal: Callable[[Item], Done]
    ) -> Iterator[Done]:
        rest = iter(items)
        pending: deque[tuple[list[Item], Future[Batch]]] = deque()
        while count or pending:
            busy = [future for _, future in pending if not future.done()]
            wanted = count and len(busy) < 2 * self.size and len(pending) < 8 * self.size
            if wanted and not any(self._died(future) for _, future in pending):
                batch = list(islice(rest, min(self.batch_size(count), _LARGEST_BATCH)))
                count -= len(batch)
                pending.append((batch, self.submit(batch)))
            elif pending[0][1] in busy:
                if not wait(busy, 1, FIRST_COMPLETED).done:
                    self.look_around()
            elif self._died(pending[0][1]):
                yield from (self._alone(item, fatal) for item in pending.popleft()[0])
            else:
                results, seconds = pending.popleft()[1].result()
                pace = seconds / len(results)
                self._pace = pace if self._pace is None else (self._pace + pace) / 2
                yield from results

    def _await(self, future: Future[Batch]) -> None:
        while not wait([future], 1).done:
            self.look_around()

    def _died(self, future: Future[Batch]) -> bool:
        return future.done() and isinstance(future.exception(), self.deaths)

    def _alone(self, item: Item, fatal: Callable[[Item], Done]) -> Done:
        """An item is blamed for a death only if it kills again with no other beside it."""
        for _ in range(self.tries):
            future = self.submit([item])
            self._await(future)
            if not self._died(future):
                result: Done = future.result()[0][0]
                return result
        return fatal(item)


class _Witness:
    """In a worker, tells the parent whose bot is thinking, and ends a bot that cannot be stopped.

    Such a bot is stuck in compiled code, where no Python thread runs. `faulthandler`'s does.
    """

    def __init__(self, suspect: Any) -> None:
        self._suspect, self._timeout = suspect, 0.0
        self._nowhere = os.open(os.devnull, os.O_WRONLY)

    def note(self, side: str, timeout: float) -> None:
        self._suspect.value = side.encode()[: _LONGEST_SIDE - 1]
        if timeout != self._timeout:
            self._timeout = timeout
            self.postpone()

    def postpone(self) -> None:
        if 0 < self._timeout < _FOR_EVER:
            faulthandler.dump_traceback_later(self._timeout + _SLACK, exit=True, file=self._nowhere)


def _start_worker(job: bytes, suspect: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
    threading.Thread(target=_die_with_parent, daemon=True).start()
    _job[:] = [pickle.loads(job)]
    witness = _Witness(suspect)
    seats.thinking[:], watchdog.on_tick[:] = [witness.note], [witness.postpone]


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work(items: list[Any]) -> Batch:
    return timed(_job[0], items)


def _pack(job: object) -> bytes:
    """By name if a worker can find what `__main__` defines. A notebook's code must travel whole."""
    method = multiprocessing.get_start_method(True) or multiprocessing.get_all_start_methods()[0]
    if method == "fork" or hasattr(sys.modules["__main__"], "__file__"):
        with suppress(pickle.PicklingError, AttributeError):
            return pickle.dumps(job)
    import cloudpickle

    return bytes(cloudpickle.dumps(job))


class Processes(RemoteCrew[Item, Done]):
    """Worker processes on this machine, started anew if one dies."""

    batch_seconds, deaths, tries = 0.1, (BrokenProcessPool,), 2

    def __init__(self, job: Callable[[Item], Done], size: int) -> None:
        super().__init__(job)
        self.size = size
        self._pool: ProcessPoolExecutor | None = None
        self._suspect = multiprocessing.RawArray(c_char, _LONGEST_SIDE)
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
                if self._pool is None:
                    self._suspect.value = b""
                    self._pool = ProcessPoolExecutor(
                        self.size, initializer=_start_worker, initargs=(self._packed, self._suspect)
                    )
                    self._pool.submit(_work, []).result()
                return self._pool.submit(_work, items)
            except BrokenProcessPool:
                self.close()
        raise RuleError(
            "The worker processes die as they start. If a script started the batch, put the call "
            'under `if __name__ == "__main__":`, or use one worker.'
        )

    def look_around(self) -> None:
        if self._pool and not all(process.is_alive() for process in self._pool._processes.values()):
            self.close()

    def close(self) -> None:
        pool, self._pool = self._pool, None
        if pool is not None:
            # Before Python 3.14 there is no public way to stop a worker in mid-task.
            for process in list((pool._processes or {}).values()):
                process.kill()
            # A worker killed while it wrote would leave the pool waiting for the rest for ever.
            pool._result_queue._writer.close()  # type: ignore[attr-defined]
            pool.shutdown()


def local_crew(job: Callable[[Item], Done], workers: int | None, most: int) -> Crew[Item, Done]:
    """`workers=None` uses every core. No more are started than `most`."""
    if workers is not None and workers < 1:
        raise HexwarError(f"There must be at least 1 worker, not {workers}.")
    size = min(cores() if workers is None else workers, most)
    return Crew(job) if size <= 1 else Processes(job, size)


def run_all(
    job: Callable[[Item], Done], items: Sequence[Item], workers: int | None
) -> Iterator[Done]:
    """Yield `job(item)` for each item, in order. `workers=None` uses every core."""

    def fatal(item: Item) -> Done:
        raise RuleError(f"A worker process died each time that it was given {item!r:.200}.")

    with closing(local_crew(job, workers, len(items))) as crew:
        yield from crew.run(items, len(items), fatal)

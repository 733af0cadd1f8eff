"""Pools that run one job over many items, and give the results in order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import islice
from math import ceil
from time import perf_counter
from typing import Any, Generic, TypeAlias, TypeVar

Item = TypeVar("Item")
Done = TypeVar("Done")

Batch: TypeAlias = tuple[list[Any], float]
"""The results of some items, and the seconds that they took."""

_LARGEST_BATCH = 5000


def run_batch(job: Callable[[Any], Any], items: Iterable[Any]) -> Batch:
    start = perf_counter()
    return [job(item) for item in items], perf_counter() - start


class Pool(Generic[Item, Done]):
    """Runs a job, in which a rule that loops or a bot that hangs is stopped. Close it after use."""

    @property
    def suspect(self) -> str:
        """After an item has killed its worker: the side whose bot was deciding, if one was."""
        return ""

    def run(
        self, items: Iterable[Item], count: int, fatal: Callable[[Item], Done]
    ) -> Iterator[Done]:
        """Yield each item's result in order, or `fatal(item)` for one that kills its worker."""
        raise NotImplementedError

    def close(self) -> None:
        """Stop at once, dropping any unfinished work."""
        raise NotImplementedError


class BatchPool(Pool[Item, Done]):
    """Sends batches of items to workers, and holds only a few batches' results at a time.

    Attributes:
        size: The number of workers.
        batch_seconds: How long a batch should take.
        deaths: The errors which mean that a batch's worker died.
        tries: How often an item must kill a worker by itself before it counts as fatal.
    """

    size: int
    batch_seconds: float
    deaths: tuple[type[BaseException], ...]
    tries: int
    _pace: float | None = None

    def submit(self, items: list[Item]) -> Future[Batch]:
        raise NotImplementedError

    def check_workers(self) -> None:
        """Is called about once a second while no result comes in."""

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
                    self.check_workers()
            elif self._died(pending[0][1]):
                yield from (self._alone(item, fatal) for item in pending.popleft()[0])
            else:
                results, seconds = pending.popleft()[1].result()
                pace = seconds / len(results)
                self._pace = pace if self._pace is None else (self._pace + pace) / 2
                yield from results

    def _await(self, future: Future[Batch]) -> None:
        while not wait([future], 1).done:
            self.check_workers()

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

"""Playing a study on dask.distributed. The user's own files travel with the work."""

import logging
import shutil
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import closing, suppress
from functools import cached_property, partial
from pathlib import Path
from time import monotonic, sleep
from uuid import uuid4

from distributed import Client, KilledWorker, Worker, WorkerPlugin, get_worker

from hexwar_core.bots.deadlines import Deadlines, step_seconds
from hexwar_core.errors import HexwarError, RuleError
from hexwar_core.lab.runner.parcel import Parcel, pack, unpack
from hexwar_core.lab.runner.study_arm import Arms, Played, Task
from hexwar_core.workers.pool import Batch, BatchPool, run_batch

_LONGEST_WAIT = 60
"""Seconds to wait while the cluster has no worker."""

_CONNECTING = 10

_playing = threading.Lock()
"""A loaded game has caches, and Python would run only one thread at a time anyway."""


class StudyPlugin(WorkerPlugin):  # type: ignore[misc]
    """Dask sends it to every worker, and to each that joins later."""

    def __init__(self, parcel: Parcel) -> None:
        self.name, self._parcel = f"hexwar-job-{uuid4().hex}", parcel
        self.step_limit = step_seconds()

    def setup(self, worker: Worker) -> None:
        self._folder = Path(worker.local_directory, self.name)

    def teardown(self, worker: Worker) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    @cached_property
    def job(self) -> Arms:
        """The first task loads it, since in `setup` that would block the worker's event loop."""
        return unpack(self._parcel, self._folder)


def play_batch(plugin_name: str, tasks: list[Task]) -> Batch:
    worker = get_worker()
    plugin: StudyPlugin = worker.plugins[plugin_name]
    with _playing:
        try:
            job = plugin.job
        except HexwarError as why:
            raise HexwarError(
                f"The worker {worker.address} is refused: {why}. Install the same hexwar and "
                "games on every machine."
            ) from None
        with closing(Deadlines(plugin.step_limit)):
            return run_batch(job, tasks)


class Cluster(BatchPool[Task, Played]):
    """The workers of a running Dask scheduler, which hands a dead worker's batches to others."""

    batch_seconds, deaths, tries = 1.5, (KilledWorker,), 1

    def __init__(self, job: Arms, address: str, notify: Callable[[str], object]) -> None:
        self._address, self._notify = address, notify
        self._plugin = StudyPlugin(pack(job))
        self._play = partial(play_batch, self._plugin.name)
        self._empty_since: float | None = None
        try:
            # Given no address, Dask would start a cluster of its own.
            if not address.strip():
                raise ValueError("the address is empty")
            self._client = Client(address, timeout=_CONNECTING, set_as_default=False)
        except (OSError, ValueError, RuntimeError, TypeError) as error:
            raise HexwarError(f'There is no Dask scheduler at "{address}": {error}') from None
        try:
            self._executor = self._client.get_executor(pure=False)
            self._wait_for_a_worker()
            self._load_everywhere()
        except BaseException:
            self.close()
            raise

    def _wait_for_a_worker(self) -> None:
        self.check_workers()
        while self._empty_since is not None:
            sleep(0.2)
            self.check_workers()

    def _load_everywhere(self) -> None:
        """An empty batch on each worker refuses an unfit one before any game is played."""
        try:
            self._client.register_plugin(self._plugin)
            executors = [
                self._client.get_executor(pure=False, workers=[worker], allow_other_workers=True)
                for worker in self._client.nthreads()
            ]
            for future in [executor.submit(self._play, []) for executor in executors]:
                self._await(future)
                future.result()
        except HexwarError:
            raise
        except Exception as error:
            raise HexwarError(
                f"A worker of {self._address} cannot run hexwar ({error}). Install the same hexwar "
                "and games on the scheduler and every worker."
            ) from None

    def check_workers(self) -> None:
        try:
            workers = len(self._client.nthreads()) if self._client.status == "running" else None
        except OSError:
            workers = None
        if workers is None:
            raise self._lost()
        self.size, self._checked = max(workers, 1), monotonic()
        if workers:
            self._empty_since = None
        elif self._empty_since is None:
            self._empty_since = monotonic()
            self._notify(f"Waiting for a worker to join {self._address}.")
        elif monotonic() - self._empty_since > _LONGEST_WAIT:
            raise RuleError(f"{self._address} has had no worker for {_LONGEST_WAIT} seconds.")

    def _lost(self) -> RuleError:
        return RuleError(f"The scheduler at {self._address} was lost.")

    def submit(self, items: list[Task]) -> Future[Batch]:
        if monotonic() - self._checked > 1 or self._client.status != "running":
            self.check_workers()
        future: Future[Batch] = self._executor.submit(self._play, items)
        return future

    def _died(self, future: Future[Batch]) -> bool:
        if future.cancelled():
            raise self._lost()
        return super()._died(future)

    def close(self) -> None:
        # A client that is closed while it seeks a lost scheduler logs several tracebacks.
        before = logging.root.manager.disable
        logging.disable(logging.ERROR)
        try:
            if self._client.status == "running":
                with suppress(OSError, ValueError):  # the scheduler is lost, or never had it
                    self._client.unregister_worker_plugin(self._plugin.name)
        finally:
            self._client.close()
            logging.disable(before)

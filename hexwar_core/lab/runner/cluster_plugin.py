"""What runs on a Dask worker: a plugin that holds one study, and the task that plays its games."""

import shutil
import threading
from contextlib import closing
from functools import cached_property
from pathlib import Path
from uuid import uuid4

from distributed import Worker, WorkerPlugin, get_worker

from hexwar_core.bots.deadlines import Deadlines, step_seconds
from hexwar_core.errors import HexwarError
from hexwar_core.lab.runner.parcel import Parcel, unpack
from hexwar_core.lab.runner.study_arm import Arms, Task
from hexwar_core.workers.pool import Batch, run_batch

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

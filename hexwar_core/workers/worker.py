"""What runs inside a local worker process."""

import faulthandler
import gc
import multiprocessing
import os
import pickle
import signal
import threading
from collections.abc import Callable
from typing import Any

from hexwar_core.bots.deadlines import Deadlines
from hexwar_core.bots.external.process import descendants, kill_all
from hexwar_core.workers.pool import Batch, run_batch

SIDE_BYTES = 256
"""The size of the shared buffer that holds the side whose bot is deciding."""

_SLACK = 10
"""The seconds, beyond its time limits, after which a frozen worker is ended."""

_LONGEST_WAIT = 1e6

_job: Callable[[Any], Any]
"""The worker's one job, which holds the loaded games."""


class _WorkerDeadlines(Deadlines):
    """Also shows the parent whose bot is deciding, and ends the worker if it freezes.

    Compiled code cannot be interrupted, and may stop every Python thread. `faulthandler`'s thread
    runs on, and ends the process unless it is put off at each tick.
    """

    def __init__(self, step_limit: float, suspect: Any) -> None:
        self._suspect, self._longest = suspect, step_limit
        self._nowhere = os.open(os.devnull, os.O_WRONLY)
        super().__init__(step_limit)
        self.on_time()

    def run_bot(
        self, side: str, timeout: float, function: Callable[..., Any], *arguments: Any
    ) -> Any:
        if timeout > self._longest:
            self._longest = timeout
            self.on_time()
        try:
            self._suspect.value = side.encode()[: SIDE_BYTES - 1]
            return super().run_bot(side, timeout, function, *arguments)
        finally:
            self._suspect.value = b""

    def on_time(self) -> None:
        seconds = min(self._longest + _SLACK, _LONGEST_WAIT)
        faulthandler.dump_traceback_later(seconds, exit=True, file=self._nowhere)


def start(job: bytes, step_limit: float, suspect: Any) -> None:
    global _job
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
    signal.signal(signal.SIGTERM, _exit)  # the pool sends it when another worker dies
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    _job = pickle.loads(job)
    gc.freeze()  # the loaded games last as long as the process, so no collection need scan them
    _WorkerDeadlines(step_limit, suspect)  # open for the life of the process


def work(items: list[Any]) -> Batch:
    return run_batch(_job, items)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        _exit()


def _exit(*signal_arguments: object) -> None:
    """End this worker, and any outside programs that it started."""
    kill_all(descendants(os.getpid()))
    os._exit(1)

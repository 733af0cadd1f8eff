"""An outside program: exchanging lines with it, and ending it with all that it started."""

import os
import signal
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from io import BufferedReader
from queue import Empty, SimpleQueue
from subprocess import PIPE, Popen, TimeoutExpired
from threading import Thread
from time import monotonic
from typing import IO

import psutil

from hexwar_core.bots.forfeits import Forfeit, too_slow

_LONGEST_LINE = 1 << 20
_MOST_ECHOED = 1 << 20
_TAIL = 2000
GRACE = 2
"""The seconds that a program has to exit by itself."""


def descendants(pid: int) -> list[psutil.Process]:
    """A process's children, their children, and so on."""
    with suppress(psutil.Error):
        return psutil.Process(pid).children(recursive=True)
    return []


def kill_all(processes: Iterable[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.Error):
            process.kill()


def _cpu_seconds(process: psutil.Process) -> float:
    with suppress(psutil.Error):
        times = process.cpu_times()
        return times.user + times.system + times.children_user + times.children_system
    return 0


class Process:
    """Threads do the reading and writing, so that no full or silent pipe can hold up the game.

    Attributes:
        seconds: The CPU time of the program and its children, once it is stopped.
    """

    def __init__(self, words: Sequence[str], echo: bool) -> None:
        self.seconds, self._tail, self._stopped = 0.0, b"", False
        self._outbox: SimpleQueue[tuple[bytes, bool]] = SimpleQueue()
        self._answers: SimpleQueue[bytes] = SimpleQueue()
        environment = {**os.environ, "PYTHONUNBUFFERED": "1"}
        try:
            # In a session of its own it gets no Ctrl-C, and its process group can be killed.
            self._child = child = Popen(
                words, stdin=PIPE, stdout=PIPE, stderr=PIPE, env=environment, start_new_session=True
            )
        except OSError as error:
            raise Forfeit(f"it could not be started: {error.strerror}.") from None
        self._threads = [
            Thread(target=self._exchange, args=(child.stdin, child.stdout), daemon=True),
            Thread(target=self._read_errors, args=(child.stderr, echo), daemon=True),
        ]
        for thread in self._threads:
            thread.start()

    def _exchange(self, stdin: IO[bytes], stdout: BufferedReader) -> None:
        with stdout:
            with suppress(OSError), stdin:
                while True:
                    lines, wants_answer = self._outbox.get()
                    with suppress(OSError):  # a program that has ended may have left an answer
                        stdin.write(lines)
                        stdin.flush()
                    if not wants_answer:
                        break
                    self._answers.put(stdout.readline(_LONGEST_LINE))
            while stdout.read1():
                pass  # a program may print as it exits

    def _read_errors(self, stderr: BufferedReader, echo: bool) -> None:
        room = _MOST_ECHOED if echo else 0
        with stderr:
            while data := stderr.read1():
                self._tail = (self._tail + data)[-_TAIL:]
                if room > 0:
                    with suppress(OSError, ValueError):
                        print(data[:room].decode(errors="replace"), end="", file=sys.stderr)
                    room -= len(data)

    def ask(self, data: bytes, seconds: float) -> bytes:
        """Send some lines, and return the one that comes back."""
        if self._stopped:
            raise Forfeit("it has been stopped.")
        self._outbox.put((data, True))
        answer = self._wait_for_answer(seconds)
        if len(answer) == _LONGEST_LINE:
            raise self.failure(f"it wrote a line of over {_LONGEST_LINE:,} bytes.")
        if not answer:
            self.stop(GRACE)
            raise self.failure(f"it ended, with exit status {self._child.returncode}.")
        return answer

    def _wait_for_answer(self, seconds: float) -> bytes:
        """It waits in short spells, so that Ctrl-C works on Windows and a suspension is cheap."""
        left = seconds
        while left > 0:
            start, ended = monotonic(), self._child.poll() is not None
            with suppress(Empty):
                return self._answers.get(timeout=min(left, 0.2))
            if ended:
                return b""  # a child of the program's holds the pipe open
            left -= min(monotonic() - start, 1)
        raise self.failure(str(too_slow(seconds)))

    def failure(self, what: str) -> Forfeit:
        """Stop the program, and add the last line of its standard error to the complaint."""
        self.stop()
        last = self._tail.decode(errors="replace").strip().rpartition("\n")[2]
        return Forfeit(f"{what} Its standard error ends: {last[-200:]!r}" if last else what)

    def stop(self, grace: float = 0, last_lines: bytes = b"") -> None:
        """Send any last lines, give the program `grace` seconds to exit, and kill what is left."""
        if self._stopped:
            return
        # They are listed first, since a process whose parent has ended cannot be traced.
        family = self._family()
        self.seconds = sum(map(_cpu_seconds, family))
        self._outbox.put((last_lines, False))
        try:
            self._stopped = True
            with suppress(TimeoutExpired):
                self._child.wait(grace)
        finally:
            kill_all([*self._family(), *family])
            if sys.platform != "win32":
                with suppress(OSError):
                    os.killpg(self._child.pid, signal.SIGKILL)
            self._child.wait()
            for thread in self._threads:
                thread.join(1)

    def _family(self) -> list[psutil.Process]:
        """The program and its descendants, unless its id may belong to another process by now."""
        with suppress(psutil.Error):
            if self._child.returncode is None:
                return [psutil.Process(self._child.pid), *descendants(self._child.pid)]
        return []

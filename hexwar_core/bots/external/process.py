"""A conversation in lines with another program, which is trusted with nothing."""

from __future__ import annotations

import os
import socket
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread
from time import monotonic
from typing import IO

from hexwar_core.bots.forfeits import Forfeit, too_slow

_LONGEST_LINE = 1 << 20
_MOST_ECHOED = 1 << 20
_TAIL = 2000
_GRACE = 2
"""The seconds that a program has to exit by itself."""

_KEEPER = str(Path(__file__).with_name("supervisor.py"))


class Process:
    """Threads do the reading and writing, so that no full or silent pipe can hold up the game.

    Attributes:
        seconds: The CPU time of the program and its children, once it is stopped.
    """

    def __init__(self, words: Sequence[str], echo: bool) -> None:
        self.seconds, self._status, self._tail = 0.0, 0, b""
        self._outbox: SimpleQueue[bytes | None] = SimpleQueue()
        self._wanted: SimpleQueue[bool] = SimpleQueue()
        self._inbox: SimpleQueue[bytes] = SimpleQueue()
        self._written: SimpleQueue[bool] = SimpleQueue()
        self._stopped, self._echo = False, echo
        self._line, theirs = socket.socketpair()
        errors, sink = os.pipe()
        try:
            self._child = _launch(words, theirs.fileno(), sink)
        except OSError as error:
            self._line.close()
            os.close(errors)
            raise Forfeit(f"it could not be started: {error.strerror}.") from None
        finally:
            theirs.close()
            os.close(sink)
        jobs: list[tuple[Callable[..., None], object]] = [
            (self._write, self._child.stdin),
            (self._read, self._child.stdout),
            (self._drain, errors),
        ]
        self._threads = [Thread(target=job, args=(pipe,), daemon=True) for job, pipe in jobs]
        for thread in self._threads:
            thread.start()

    def _write(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            while (data := self._outbox.get()) is not None:
                pipe.write(data)
                pipe.flush()
                self._written.put(True)
        self._written.put(False)

    def _read(self, pipe: IO[bytes]) -> None:
        with pipe:
            while self._wanted.get():
                self._inbox.put(pipe.readline(_LONGEST_LINE))

    def _drain(self, pipe: int) -> None:
        room = _MOST_ECHOED if self._echo else 0
        while data := os.read(pipe, 1 << 16):
            self._tail = (self._tail + data)[-_TAIL:]
            if room > 0:
                with suppress(OSError, ValueError):
                    print(data[:room].decode(errors="replace"), end="", file=sys.stderr)
                room -= len(data)
        os.close(pipe)

    def ask(self, data: bytes, seconds: float) -> bytes:
        """Send some lines, and return the one that comes back."""
        if self._stopped:
            raise Forfeit("it has been stopped.")
        self._outbox.put(data)
        self._wanted.put(True)
        left, answer = seconds, None
        while left > 0:
            # In short waits, so that Ctrl-C is heard everywhere and a suspension costs little.
            start = monotonic()
            with suppress(Empty):
                answer = self._inbox.get(timeout=min(left, 0.2)) if answer is None else answer
                if len(answer) == _LONGEST_LINE:
                    raise self.failure(f"it wrote a line of over {_LONGEST_LINE:,} bytes.")
                if not answer:
                    self.stop(_GRACE)
                    raise self.failure(f"it ended, with exit status {self._status}.")
                # Unread questions would pile up behind a program that answers without reading.
                if answer.lstrip().startswith(b"{") and not self._written.get(timeout=0.2):
                    self._written.put(False)
                return answer
            left -= min(monotonic() - start, 1)
        raise self.failure(str(too_slow(seconds)) if answer is None else "it reads no input.")

    def failure(self, what: str) -> Forfeit:
        """Stop the program, and add its last words to the complaint."""
        self.stop()
        last = self._tail.decode(errors="replace").strip().rpartition("\n")[2]
        return Forfeit(f"{what} Its standard error ends: {last[-200:]!r}" if last else what)

    def finish(self, data: bytes) -> None:
        """Send the last lines, and give the program a moment to exit."""
        self._outbox.put(data)
        self.stop(_GRACE)

    def stop(self, grace: float = 0) -> None:
        if self._stopped:
            return
        self._stopped = True
        self._outbox.put(None)
        try:
            if grace and sys.platform == "win32":
                with suppress(subprocess.TimeoutExpired):
                    self._child.wait(grace)
            elif grace:
                with suppress(OSError):
                    self._line.settimeout(grace)
                    self._line.recv(1, socket.MSG_PEEK)
        finally:
            self._end()
            self._wanted.put(False)
            for thread in self._threads:
                thread.join(1)

    def _end(self) -> None:
        with self._line:
            if sys.platform == "win32":
                if self._child.poll() is None:
                    words = ["taskkill", "/T", "/F", "/PID", str(self._child.pid)]
                    subprocess.run(words, capture_output=True, check=False)
                self._status = self._child.wait()
                return
            with suppress(OSError):
                self._line.shutdown(socket.SHUT_WR)
            self._child.wait()
            with suppress(OSError, ValueError):
                status, seconds = self._line.recv(100).split()
                self._status, self.seconds = int(status), float(seconds)


def _launch(words: Sequence[str], line: int, errors: int) -> subprocess.Popen[bytes]:
    pipe, environment = subprocess.PIPE, {**os.environ, "PYTHONUNBUFFERED": "1"}
    if sys.platform == "win32":
        return subprocess.Popen(words, stdin=pipe, stdout=pipe, stderr=errors, env=environment)
    # In a session of its own, the keeper is not hit by the Ctrl-C that it must clean up after.
    return subprocess.Popen(
        [sys.executable, "-I", "-S", _KEEPER, str(line), str(errors), *words],
        stdin=pipe, stdout=pipe, env=environment, pass_fds=(line, errors), start_new_session=True,
    )  # fmt: skip

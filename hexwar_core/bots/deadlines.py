"""Time limits on a bot's decision and, in a batch, on one step of the rules.

A `Deadlines` exists only while a batch or a check runs, or a game has a bot time limit. Its
thread looks at the playing thread ten times a second, so the play loop pays nothing for it.
"""

from __future__ import annotations

import ctypes
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from time import monotonic, process_time
from traceback import walk_stack
from types import FrameType
from typing import Any

import psutil

from hexwar_core.bots.forfeits import too_slow
from hexwar_core.engine.runner import Runner
from hexwar_core.errors import HexwarError

_TICK = 0.1
_LONGEST_TICK = 1.0
"""A longer gap between two ticks means that the process was suspended, which is no bot's fault."""

_WAKE = getattr(signal, "SIGURG", None)
"""The signal that ends a bot's sleep. Almost nothing else uses it, and by default it is ignored."""

_STEP_CODE = (Runner.run.__code__, Runner.feed.__code__)

_active = threading.local()


class _Overdue(BaseException):
    """Unwinds a bot whose time is up. No `except Exception` in the bot can swallow it."""


@dataclass(slots=True)
class _Clock:
    """The seconds that a bot has left at the time `read`, and how often it has been interrupted."""

    left: float
    read: float
    interruptions: int = 0


def step_seconds() -> float:
    """The CPU time after which one step of the rules is taken to be looping."""
    text = os.environ.get("HEXWAR_STEP_SECONDS") or "10"
    try:
        if float(text) > 0:
            return float(text)
    except ValueError:
        pass
    raise HexwarError(f'HEXWAR_STEP_SECONDS must be a number of seconds above 0, not "{text}".')


def run_bot(side: str, timeout: float | None, function: Callable[..., Any], *arguments: Any) -> Any:
    """Call some of a bot's own code, which forfeits if it takes more than `timeout` seconds."""
    if timeout is None:
        return function(*arguments)
    if (deadlines := open_deadlines()) is not None:
        return deadlines.run_bot(side, timeout, function, *arguments)
    with closing(Deadlines(step_limit=None)) as deadlines:
        return deadlines.run_bot(side, timeout, function, *arguments)


def open_deadlines() -> Deadlines | None:
    """The innermost `Deadlines` of this thread, if there is one."""
    return getattr(_active, "deadlines", None)


class Deadlines:
    """Interrupts the thread that made it when a bot or a step takes too long, until it is closed.

    Attributes:
        step_limit: The CPU seconds that one step may take, or `None` for no limit.
    """

    def __init__(self, step_limit: float | None) -> None:
        self.step_limit, self._player = step_limit, threading.current_thread()
        self._clock: _Clock | None = None
        self._step: list[FrameType] = []
        self._step_began = 0.0
        self._closed = threading.Event()
        self._outer, _active.deadlines = open_deadlines(), self
        self._signal = _WAKE if self._player is threading.main_thread() else None
        if self._signal:
            self._old_handler = signal.signal(self._signal, self._on_signal) or signal.SIG_DFL
        self._thread = threading.Thread(target=self._tick, name="hexwar deadlines", daemon=True)
        self._thread.start()

    def close(self) -> None:
        _active.deadlines = self._outer
        self._closed.set()
        self._thread.join()
        if self._signal:
            signal.signal(self._signal, self._old_handler)

    def run_bot(
        self, side: str, timeout: float, function: Callable[..., Any], *arguments: Any
    ) -> Any:
        clock, outer = _Clock(timeout, monotonic()), self._clock
        try:
            try:
                self._clock = clock
                value = function(*arguments)
            finally:
                self._clock = outer
        except _Overdue:
            if not clock.interruptions:
                raise  # the time that is up is that of a bot which plays games of its own
        finally:
            if clock.interruptions and sys.gettrace() is _raise_again:
                sys.settrace(None)
        if clock.interruptions:
            raise too_slow(timeout)
        return value

    def on_time(self) -> None:
        """Is called at each tick at which no bot is overdue."""

    def _tick(self) -> None:
        while not self._closed.wait(_TICK):
            top = sys._current_frames().get(self._player.ident or 0)
            stack = [frame for frame, _ in walk_stack(top)][::-1] if top else []
            in_debugger = any(frame.f_globals.get("__name__") == "bdb" for frame in stack)
            if in_debugger or not self._stop_overdue_bot():
                self._stop_looping_step(stack)
                self.on_time()

    def _stop_overdue_bot(self) -> bool:
        if (clock := self._clock) is None:
            return False
        now = monotonic()
        clock.left, clock.read = clock.left - min(now - clock.read, _LONGEST_TICK), now
        if clock.left >= 0:
            return False
        clock.interruptions += 1
        if self._signal:
            signal.pthread_kill(self._player.ident or 0, self._signal)
        elif self._clock is clock:
            _raise_in(self._player, _Overdue())
        return True

    def _on_signal(self, number: int, frame: FrameType | None) -> None:
        if self._clock is None or not self._clock.interruptions:
            return
        if self._clock.interruptions > 2 and sys.gettrace() is None:
            # The bot swallows everything. A tracer raises again on the first line of its handler.
            while frame is not None and frame.f_code is not Deadlines.run_bot.__code__:
                frame.f_trace, frame = _raise_again, frame.f_back
            sys.settrace(_raise_again)
        raise _Overdue

    def _stop_looping_step(self, stack: list[FrameType]) -> None:
        """`_step` holds the frames, from the runner inward, that were on the stack at each tick."""
        starts = [depth for depth, frame in enumerate(stack) if frame.f_code in _STEP_CODE]
        if self.step_limit is None or not starts:
            self._step = []
            return
        frames, now = stack[starts[-1] :], _cpu_seconds(self._player)
        self._step = [old for old, new in zip(self._step, frames, strict=False) if old is new]
        if not self._step:
            self._step, self._step_began = frames, now
        elif now - self._step_began > self.step_limit:
            # A function's first line is the same in every game, so their failures are grouped.
            calls = [(frame, frame.f_code.co_firstlineno) for frame in self._step]
            _raise_in(self._player, frames[0].f_locals["self"].loop_error(calls))


def _cpu_seconds(thread: threading.Thread) -> float:
    """macOS does not say which thread is which, so there it is the time of the whole process."""
    for each in psutil.Process().threads() if sys.platform != "darwin" else ():
        if each.id == thread.native_id:
            return each.user_time + each.system_time
    return process_time()


def _raise_in(thread: threading.Thread, error: BaseException) -> None:
    """Python can raise only a class in another thread, so this one gives `error` when called."""
    carrier = type("Carrier", (type(error),), {"__new__": lambda cls: error})
    ident = ctypes.c_ulong(thread.ident or 0)
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ident, ctypes.py_object(carrier))


def _raise_again(frame: FrameType, event: str, value: object) -> Any:
    if event == "line":
        raise _Overdue
    return None if event == "call" else _raise_again

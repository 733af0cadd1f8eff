"""Runs an outside program, and ends it and all that it started when hexwar lets go or dies.

This is a script, run as `supervisor.py LINE ERRORS PROGRAM...` with two file descriptors. It is a
process of its own so that it outlives a worker that is killed. When the program exits, or the
socket LINE closes, it sweeps up, and writes the exit status and the CPU seconds to LINE.
"""

import os
import select
import signal
import sys
from contextlib import suppress

_SET_CHILD_SUBREAPER = 36


def _adopt_orphans() -> None:
    """On Linux, a process that leaves the program's group still ends up as a child of this one."""
    with suppress(ImportError, AttributeError, OSError):
        import ctypes

        ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def _children() -> list[int]:
    found = []
    with suppress(OSError):
        for name in filter(str.isdecimal, os.listdir("/proc")):  # noqa: PTH208
            with suppress(OSError, IndexError), open(f"/proc/{name}/stat", "rb") as file:  # noqa: PTH123
                if int(file.read().rpartition(b")")[2].split()[1]) == os.getpid():
                    found.append(int(name))
    return found


def _start(words: list[str], errors: int) -> int:
    child = os.fork()
    if not child:
        try:
            os.setsid()
            os.dup2(errors, 2)
            signal.signal(signal.SIGPIPE, signal.SIG_DFL)
            os.execvp(words[0], words)
        except OSError as error:
            os.write(2, f"{error.strerror}\n".encode())
        finally:
            os._exit(127)
    return child


def _sweep(program: int) -> int:
    """Returns the program's exit status."""
    for kill in (os.kill, os.killpg):
        with suppress(OSError):
            kill(program, signal.SIGKILL)
    status = os.waitstatus_to_exitcode(os.waitpid(program, 0)[1])
    with suppress(ChildProcessError, PermissionError):
        while True:
            if not os.waitpid(-1, os.WNOHANG)[0]:
                for child in _children():
                    os.kill(child, signal.SIGKILL)
                os.wait()
    return status


def main(line: int, errors: int, words: list[str]) -> None:
    for descriptor in (line, errors):
        os.set_inheritable(descriptor, False)
    _adopt_orphans()
    woken, waker = os.pipe()
    os.set_blocking(waker, False)
    signal.set_wakeup_fd(waker)
    for number in (signal.SIGCHLD, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: None)
    program = _start(words, errors)
    for descriptor in (0, 1, errors):
        os.close(descriptor)
    while line not in select.select([line, woken], [], [])[0]:
        if set(os.read(woken, 4096)) != {signal.SIGCHLD} or _has_exited(program):
            break
    status, times = _sweep(program), os.times()
    with suppress(OSError):
        os.write(line, f"{status} {times.children_user + times.children_system}".encode())


def _has_exited(program: int) -> bool:
    """Leaves it to be waited for, so that its number is not given to another process meanwhile."""
    if not hasattr(os, "waitid"):
        return False  # hexwar then notices that its output has closed
    return os.waitid(os.P_PID, program, os.WEXITED | os.WNOHANG | os.WNOWAIT) is not None


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3:])

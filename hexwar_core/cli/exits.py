"""How a command ends when it is interrupted, or cannot print."""

import os
import sys
from contextlib import suppress

from hexwar_core.cli.output import remark


def interruption(error: BaseException | None) -> BaseException | None:
    """The Ctrl-C or the closed pipe that typer turned into a silent exit, if there was one."""
    while error is not None and not isinstance(error, KeyboardInterrupt | BrokenPipeError):
        error = error.__context__
    return error


def explain(error: BaseException) -> int:
    """Say why the command ends, with any notes on how to go on. Returns the exit status."""
    if isinstance(error, OSError) and not isinstance(error, BrokenPipeError):
        place = error.filename or "Cannot write the output"
        status, text = 2, f"{place}: {error.strerror or error}."
    elif isinstance(error, BrokenPipeError):
        status, text = 1, "Stopped, because the output was closed."
    else:
        status, text = 130, "\nStopped." if sys.stderr.isatty() else "Stopped."
    remark(" ".join([text, *getattr(error, "__notes__", ())]))
    return status


def settle_streams() -> None:
    """Drop what cannot be written, or Python would complain of it again at exit."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            with suppress(OSError), open(os.devnull, "wb") as nowhere:  # noqa: PTH123
                os.dup2(nowhere.fileno(), stream.fileno())

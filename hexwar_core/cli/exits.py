"""How a command ends when it is interrupted, or the system refuses something."""

import errno
import os
import sys
from contextlib import suppress
from traceback import walk_tb

from hexwar_core.cli import output


def interruption(error: BaseException | None) -> BaseException | None:
    """The Ctrl-C or the closed pipe that typer turned into a silent exit, if there was one."""
    while error is not None and not isinstance(error, KeyboardInterrupt | BrokenPipeError):
        error = error.__context__
    return error


def explain(error: BaseException) -> int:
    """Say why the command ends, with any notes on how to go on. Returns the exit status."""
    if isinstance(error, OSError):
        status, text = _system_error(error)
    else:
        status, text = 130, "\n" * sys.stderr.isatty() + f"Stopped{_interrupted_rule(error)}."
    output.remark(" ".join([text, *getattr(error, "__notes__", ())]))
    return status


def _system_error(error: OSError) -> tuple[int, str]:
    cause, is_output = error.strerror or error, _is_from_output(error)
    # Windows reports a write to a closed pipe as an invalid argument.
    closed_on_windows = is_output and sys.platform == "win32" and error.errno == errno.EINVAL
    if isinstance(error, BrokenPipeError) or closed_on_windows:
        return 1, "Stopped, because the output was closed."
    place = "Cannot write the output" if is_output else "Stopped by a system error"
    return 2, f"{error.filename or place}: {cause}."


def _is_from_output(error: OSError) -> bool:
    """A failed write was raised by the output's stream, and a failed flush fails again."""
    try:
        sys.stdout.flush()
    except OSError:
        return True
    frames = [frame for frame, _ in walk_tb(error.__traceback__)]
    return bool(frames) and frames[-1].f_globals is vars(output)


def _interrupted_rule(error: BaseException) -> str:
    """The step and the rules that were running, if any were."""
    from hexwar_core.engine.call_stack import name_rules
    from hexwar_core.engine.runner import Runner

    calls = list(walk_tb(error.__traceback__))
    places = name_rules(calls)
    for frame, _ in reversed(calls):
        if isinstance(runner := frame.f_locals.get("self"), Runner):
            places = [f"in the step {runner.step}", *(places or name_rules(runner.waiting_calls()))]
            break
    return f" {', '.join(places)}" if places else ""


def settle_streams() -> None:
    """Drop what cannot be written, or Python would complain of it again at exit."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            with suppress(OSError), open(os.devnull, "wb") as nowhere:  # noqa: PTH123
                os.dup2(nowhere.fileno(), stream.fileno())

"""Text for a terminal: commands that its shell reads back, and no control codes."""

import re
import shlex
import sys
from collections.abc import Iterable

_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]|\r(?!\n)")


def command_line(words: Iterable[object]) -> str:
    """A command to paste into this system's shell: cmd.exe on Windows, and otherwise sh."""
    if sys.platform == "win32":
        import mslex

        return str(mslex.join(list(map(str, words))))
    return shlex.join(map(str, words))


def printable(text: str) -> str:
    """Text with each control code spelled out, so that a terminal shows it and does not obey it."""
    return _CONTROL.sub(lambda code: code[0].encode("unicode_escape").decode(), text)

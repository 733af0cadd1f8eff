"""A person at the terminal."""

import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module

from hexwar_core.engine.actions import Action
from hexwar_core.engine.state import View
from hexwar_core.errors import HexwarError

_HELP = """Type an action, such as one of those after ">", or several with ";" between them. Also:
  look        every stack on the map
  look HEX    one hex: its terrain, neighbours and units
  actions     every legal action
  undo        take back your last decision
  quit        stop here; the game is saved, and --resume goes on with it"""
_CLEAR_SCREEN_AND_SCROLLBACK = "\x1b[H\x1b[2J\x1b[3J"


class Undo(Exception):
    """The person asks to take back their last decision."""


class Quit(Exception):
    """The person leaves the game unfinished."""

    def __init__(self, input_ended: bool = False) -> None:
        super().__init__(input_ended)
        self.input_ended = input_ended


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def hand_over(side: str) -> None:
    """At a terminal, remove all that the last person saw and typed, and wait for the next."""
    if not sys.stdin.isatty():
        return
    _wait(f"\n{side} is next. Press Enter to clear the screen. ")
    # The process's own streams, since the command's do not pass on control codes.
    for stream in filter(None, (sys.__stdout__, sys.__stderr__)):
        if stream.isatty():
            print(_CLEAR_SCREEN_AND_SCROLLBACK, end="", file=stream, flush=True)
    with suppress(ImportError):
        import_module("readline").clear_history()
    _wait(f"Give the terminal to {side}, who then presses Enter. ")


def _wait(prompt: str) -> None:
    line = _read_line(prompt)
    if not line or line.strip().casefold() in ("quit", "exit"):
        raise Quit


class Human:
    """Prompts on standard error and reads standard input, so that `--json` output stays clean."""

    def __init__(self) -> None:
        self._typed_ahead: list[str] = []
        self._asked_at: int | None = None

    def begin(self, side: str, seed: int) -> None:
        say(f'You play {side}. Type "help" for the commands.')

    def refused(self, error: HexwarError) -> None:
        self._typed_ahead.clear()
        say(str(error))

    def choose(self, view: View, actions: Sequence[Action]) -> str:
        if not self._typed_ahead and self._asked_at != view.decisions:
            say(f"\n{view.to_text(units=False)}")
            self._asked_at = view.decisions
        while True:
            text = self._next_command(view.side)
            word, _, rest = text.casefold().partition(" ")
            if word == "undo":
                self._asked_at = None
                raise Undo
            if word in ("quit", "exit"):
                raise Quit
            if word in ("help", "?"):
                say(_HELP)
            elif word == "actions":
                say(", ".join(map(str, actions)))
            elif word == "look":
                say(_look(view, rest) if rest else view.to_text())
            else:
                return text

    def _next_command(self, side: str) -> str:
        while not self._typed_ahead:
            line = _read_line(f"{side}> ")
            if not line:
                say("")
                raise Quit(input_ended=True)
            parts = line.removeprefix("\ufeff").split(";")
            self._typed_ahead = [" ".join(part.split()) for part in parts if part.strip()]
        return self._typed_ahead.pop(0)


def _read_line(prompt: str) -> str:
    """A line, with editing and history at a terminal; empty at the end of the input."""
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        print(prompt, end="", file=sys.stderr, flush=True)
        return sys.stdin.readline()
    with suppress(ImportError):
        import_module("readline")
    try:
        return input(prompt) + "\n"
    except EOFError:
        return ""
    except KeyboardInterrupt:
        say("")  # so that the next message starts on a line of its own
        raise


def _look(view: View, label: str) -> str:
    board = view.game.board
    try:
        centre = board[label]
    except HexwarError as error:
        return str(error)
    lines = []
    for hex in (centre, *centre.neighbours):
        between = [board.hexside(centre, hex), *board.links(centre, hex)]
        facts = [hex.name, hex.terrain, *(f"by {kind}" for kind in between if kind)]
        indent, units = "" if hex is centre else "  ", view.stack_text(hex)
        lines.append(f"{indent}{hex} ({', '.join(filter(None, facts))}) {units}".rstrip())
    return "\n".join(lines)

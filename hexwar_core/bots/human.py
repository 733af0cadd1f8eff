"""A person at the terminal."""

import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from itertools import takewhile
from typing import cast

from hexwar_core.bots.base import Bot, RandomBot
from hexwar_core.engine.actions import Action
from hexwar_core.engine.state import View
from hexwar_core.errors import HexwarError, IllegalAction
from hexwar_core.plugin.game import Game
from hexwar_core.prompts import terminal, trials
from hexwar_core.prompts.forecasts import forecast
from hexwar_core.prompts.questions import SPANS, Question, span_now
from hexwar_core.render.style import style_or_default

_HELP = """Type an action, such as one of those after ">", or several with ";" between them. Also:
  look          every stack on the map
  look HEX      one hex: its terrain, neighbours and units
  map [HEX]     the map around the action, or around a hex
  odds ACTIONS  the chances of the attack that they would make; put "," between several
  actions       every legal action
  hint          what the bot would do
  bot [SPAN]    let the bot make this decision, or play this phase, turn or game
  undo          take back your last decision
  quit          stop here; the game is saved, and --resume goes on with it"""
_COMMANDS = ("look", "map", "odds", "actions", "hint", "bot", "undo", "quit", "help", "?")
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
        self._seed, self._is_greeted = 0, False
        self._bot: Bot | None = None
        self._handed: tuple[str, object] | None = None
        self._reason = self._duty = ""

    def begin(self, side: str, seed: int) -> None:
        self._seed = seed

    def refused(self, error: HexwarError) -> None:
        self._typed_ahead.clear()
        say(f"{self._reason or error} {self._duty}".strip())
        self._handed, self._reason = None, ""

    def choose(self, view: View, actions: Sequence[Action]) -> str:
        if self._handed and self._handed[1] == span_now(self._handed[0], view.game):
            return self._bots_choice(view)
        if not self._is_greeted:
            say(f'You play {view.side}. Type "help" for the commands.')
        question = Question(view, style_or_default(cast("Game", view._ruleset)))
        self._handed, self._is_greeted, self._duty = None, True, question.duty
        if not self._typed_ahead and self._asked_at != view.decisions:
            say(f"\n{terminal.prompt(question)}")
            self._asked_at = view.decisions
        while True:
            try:
                text = self._next_command(view)
            except IllegalAction as error:
                self._reason = f"{error} Nothing on that line was done."
                return ""  # which the game refuses
            if (action := self._obey(question, text)) is not None:
                return action

    def _obey(self, question: Question, text: str) -> str | None:
        """Carry out a command, and return the action to take, if there is one."""
        view, (word, _, rest) = question.view, text.casefold().partition(" ")
        if not _is_command(text) or text in question.legal:
            return text
        if word == "undo":
            self._asked_at = None
            raise Undo
        if word in ("quit", "exit"):
            raise Quit
        if word == "bot" and rest in ("", *SPANS):
            self._handed = (rest, span_now(rest, view.game)) if rest else None
            return self._bots_choice(view)
        try:
            say(self._answer(question, word, rest))
        except HexwarError as error:
            say(str(error))
        return None

    def _answer(self, question: Question, word: str, rest: str) -> str:
        view = question.view
        if word == "look":
            return terminal.look(view, view.game.board[rest]) if rest else view.to_text()
        if word == "map":
            return terminal.text_map(question, view.game.board[rest] if rest else None)
        if word == "odds":
            actions = [view._ruleset.action(each) for each in rest.split(",") if each.strip()]
            if actions and actions[0] not in question.legal:
                return question.refusal(actions[0])
            return terminal.odds(forecast(question, actions)) or "That leads to no attack."
        if word == "hint":
            return f"The bot would play: {self._bots_choice(view)}"
        return ", ".join(map(str, question.legal)) if word == "actions" else _HELP

    def _bots_choice(self, view: View) -> str:
        if self._bot is None:
            self._bot = bot = cast("Game", view._ruleset)._bots.get("heuristic", RandomBot)()
            if hasattr(bot, "begin"):
                bot.begin(view.side, self._seed)
        return str(self._bot.choose(view, view.legal_actions()))

    def _next_command(self, view: View) -> str:
        while not self._typed_ahead:
            line = _read_line(f"{view.side}> ")
            if not line:
                say("")
                raise Quit(input_ended=True)
            parts = line.removeprefix("\ufeff").split(";")
            texts = [" ".join(part.split()) for part in parts if part.strip()]
            actions = list(takewhile(lambda text: not _is_command(text), texts))
            self._typed_ahead = trials.vetted(view, actions) + texts[len(actions) :]
        return self._typed_ahead.pop(0)


def _is_command(text: str) -> bool:
    """`exit HEX` is some games' action."""
    return text.casefold().partition(" ")[0] in _COMMANDS or text.casefold() == "exit"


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

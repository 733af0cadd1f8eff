"""`cmd:PROGRAM`: a bot that is another program. `docs/bots.md` describes the protocol."""

import json
import os
import shlex
import shutil
import sys
import weakref
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import mslex

from hexwar_core.bots.base import Delegate
from hexwar_core.bots.external.process import GRACE, Process
from hexwar_core.bots.external.prompt import briefing, news, question
from hexwar_core.engine.actions import Action
from hexwar_core.engine.events import events_after
from hexwar_core.engine.state import View
from hexwar_core.errors import HexwarError
from hexwar_core.plugin.game import Game

PREFIX = "cmd:"
PROTOCOL = 1

_SCRIPTS = (".py", ".sh", ".js", ".mjs", ".ts", ".rb", ".pl", ".lua", ".jl", ".r", ".jar")
_PARTS = ("actions", "view", "changes", "events", "text")


def is_program(spec: object) -> bool:
    return isinstance(spec, str) and spec.startswith(PREFIX)


def _words(spec: str) -> list[str]:
    text = spec.removeprefix(PREFIX).strip()
    if os.path.isfile(text):  # noqa: PTH113  (a Path raises on a long command)
        return [text]
    try:
        return mslex.split(text, like_cmd=False) if sys.platform == "win32" else shlex.split(text)
    except ValueError as error:
        raise HexwarError(f"The bot {spec} is not a command: {error}.") from None


def command_of(spec: str) -> list[str]:
    """The words to run, with no shell. A `.py` file is run by this Python."""
    first, *rest = _words(spec) or [""]
    here = os.path.isfile(first)  # noqa: PTH113
    if here and first.endswith(".py"):
        return [sys.executable, str(Path(first).resolve()), *rest]
    if found := shutil.which(first) or (here and shutil.which(str(Path(first).resolve()))):
        return [str(Path(found).absolute()), *rest]
    if here:
        raise HexwarError(f'The bot {spec} cannot be run: "{first}" is not executable.')
    raise HexwarError(f'The bot {spec} cannot be run: there is no program "{first}".')


def program_name(spec: str) -> str:
    """The command without the folders of this machine."""
    return PREFIX + " ".join(Path(w).name if Path(w).is_absolute() else w for w in _words(spec))


def program_files(spec: str) -> list[Path]:
    """The scripts that a command names, or else its program."""
    words = command_of(spec)
    scripts = [Path(w) for w in words if w.lower().endswith(_SCRIPTS) and os.path.isfile(w)]  # noqa: PTH113
    return scripts or [Path(words[0])]


class Program:
    """Starts its program at its first decision, and sends it only what its side may know."""

    def __init__(
        self, spec: str, game: Game, helpers: Sequence[str], timeout: float, echo: bool
    ) -> None:
        self._words, self._game, self._helpers = command_of(spec), game, list(helpers)
        self._timeout, self._echo = timeout, echo
        self._process: Process | None = None
        self._seed = self._events_sent = 0
        self._wanted = [part for part in _PARTS if part != "changes"]
        self._last_view: dict[str, Any] = {"units": []}

    @property
    def seconds(self) -> float:
        """The program's CPU time, once it has ended."""
        return 0 if self._process is None else self._process.seconds

    def begin(self, side: str, seed: int) -> None:
        self._seed = seed % 2**53  # what a double holds exactly

    def choose(self, view: View, actions: Sequence[Action]) -> str | Delegate:
        messages = [] if self._process else [self._opening(view)]
        events, data = self._events(view), view.to_dict()
        parts: dict[str, Callable[[], object]] = {
            "actions": lambda: list(map(str, actions)),
            "view": lambda: data,
            "changes": lambda: _changes(self._last_view, data),
            "events": lambda: events,
            "text": lambda: question(self._game, view, data, events),
        }
        wanted = {name: make() for name, make in parts.items() if name in self._wanted}
        messages.append({"type": "choose", "decision": view.decision, **wanted})
        if "view" in wanted or "changes" in wanted:
            self._last_view = data
        if self._process is None:
            self._process = Process(self._words, self._echo)
            weakref.finalize(self, self._process.stop)
        return self._read(self._process, self._process.ask(_lines(messages), self._timeout))

    def leave(self, view: View | None) -> None:
        """End the program. It is shown the last view if the game was played out."""
        if self._process is None:
            return
        try:
            if view is not None and view.result is not None:
                events = self._events(view)
                text = "\n".join([*news(events), f"The game is over: {view.result.level}."])
                last = {"type": "end", "result": asdict(view.result), "events": events}
                self._process.stop(GRACE, _lines([last | {"text": text}]))
        finally:
            self._process.stop()

    def _opening(self, view: View) -> dict[str, Any]:
        game, board = self._game, self._game.board
        hexes = {
            hex.label: {
                "terrain": hex.terrain,
                "name": hex.name,
                "axial": hex.axial,
                "neighbours": [other.label for other in hex.neighbours],
            }
            for hex in board.all
        }
        return {
            "type": "begin",
            "protocol": PROTOCOL,
            "game": game.name,
            "scenario": view.game.scenario.name,
            "options": game.settings,
            "side": view.side,
            "sides": game.sides,
            "team": game.team(view.side),
            "seed": self._seed,
            "bots": self._helpers,
            "map": {
                "hexes": hexes,
                "hexsides": [[a.label, b.label, kind] for (a, b), kind in board.hexsides.items()],
                "routes": [[r.kind, [hex.label for hex in r.hexes]] for r in board.routes],
                "regions": {k: [hex.label for hex in v] for k, v in board.regions.items()},
            },
            "text": briefing(game, view),
        }

    def _events(self, view: View) -> list[dict[str, Any]]:
        """What the side has seen since it was last asked."""
        events = events_after(view._log, self._events_sent)
        self._events_sent = view._log[2] if view._log else 0
        return [seen.to_dict() for event in events if (seen := event.seen(view.side))]

    def _read(self, process: Process, line: bytes) -> str | Delegate:
        try:
            answer = json.loads(line)
        except (ValueError, RecursionError):
            answer = None
        if isinstance(answer, dict) and (wanted := answer.get("send")) is not None:
            if not isinstance(wanted, list) or not all(part in _PARTS for part in wanted):
                raise process.failure(f'its "send" is not a list of some of {", ".join(_PARTS)}.')
            self._wanted = wanted
        match answer:
            case {"action": str(action)}:
                return action[:200]
            case {"delegate": str(bot)} if bot in self._helpers:
                return Delegate(bot, always=answer.get("always") is True)
            case {"delegate": bot}:
                names = ", ".join(self._helpers)
                raise process.failure(f"it delegated to {bot!r:.60}, which is not one of {names}.")
        said = line[:80].decode(errors="replace").strip()
        raise process.failure(f'it wrote {said!r}, where a line like {{"action": "..."}} was due.')


def _changes(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    """The keys of a view that differ. Units go by id, with `None` for one that is gone."""
    before, after = ({unit["id"]: unit for unit in view["units"]} for view in (old, new))
    units = {id: after.get(id) for id in before | after if before.get(id) != after.get(id)}
    return {key: value for key, value in new.items() if old.get(key) != value} | {"units": units}


def _lines(messages: Sequence[object]) -> bytes:
    return "".join(json.dumps(message, default=str) + "\n" for message in messages).encode()

"""Turns play into the lines of a record. `docs/records.md` describes the format."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from hexwar_core.engine.events import Event, events_after
from hexwar_core.engine.play import Play
from hexwar_core.engine.position import Position
from hexwar_core.engine.requests import Decision, Roll
from hexwar_core.engine.runner import Runner
from hexwar_core.engine.snapshots import Codec
from hexwar_core.engine.state import State
from hexwar_core.records.schema import Line


def _stored(event: Event) -> Line:
    """The event as the referee saw it, with each side's own version where that differs."""
    data = event.to_dict()
    if event.seen_by is not None:
        data["seen_by"] = list(event.seen_by)
    for side in event._hidden or ():
        seen = event.seen(side)
        if seen is not None and (version := seen.to_dict())["facts"] != data["facts"]:
            data.setdefault("as", {})[side] = version
    return data


class Recorder:
    """Observes a runner, and gives the lines for each decision once it has been played.

    Attributes:
        show: Gives what has changed in each viewer's scene since it was last called.
    """

    def __init__(self, codec: Codec, position: Position | None = None) -> None:
        """`position` is where an existing record left off."""
        self._codec = codec
        self._position = position or codec.blank()
        self._events_written = 0
        self.show: Callable[[Play[Any]], Line] | None = None
        self._lines: list[Line] = [{"type": "start" if position is None else "resume"}]

    @staticmethod
    def of(state: State) -> Recorder:
        """The recorder that is attached to a state."""
        recorder = state._runner.observer
        assert isinstance(recorder, Recorder)
        return recorder

    def answering(self, runner: Runner, request: Decision | Roll, answer: Any, asked: bool) -> None:
        self._close_line(runner)
        if isinstance(request, Roll):
            self._lines.append({"type": "chance", "purpose": request.purpose, "outcome": answer})
        else:
            kind = "answer" if asked else "forced"
            line = {"type": kind, "side": request.side, "kind": request.kind, "action": str(answer)}
            self._lines.append(line)

    def _close_line(self, runner: Runner) -> None:
        if not self._lines:
            return
        line, now = self._lines[-1], runner.game._position
        events = events_after(runner.game._log, self._events_written)
        self._events_written += len(events)
        if events:
            line["events"] = [_stored(event) for event in events]
        if changes := self._codec.changes(self._position, now):
            line["changes"] = changes
            self._position = now.copy()

    def take(self, state: State) -> list[Line]:
        """The lines since the last call. The last of them says how to resume from there."""
        runner = state._runner
        self._close_line(runner)
        lines, self._lines = self._lines, []
        changed = any("changes" in line or line["type"] == "resume" for line in lines)
        if self.show is not None and changed and (shown := self.show(runner.game)):
            lines[-1]["shown"] = shown
        lines[-1]["at"] = {
            "n": state.decisions,
            "step": runner.step,
            "answers": [
                answer if isinstance(answer, int) else str(answer) for answer in runner.answers
            ],
            "back": self._codec.changes(runner.game._position, runner.checkpoint),
        }
        return lines

    def skip_to(self, state: State) -> None:
        """Take the state as it stands after an undo, with nothing to write."""
        game = state._runner.game
        self._position = game._position.copy()
        self._events_written = game._log[2] if game._log else 0
        self._lines = []
        if self.show is not None:
            self.show(game)

"""Prints a game's log as it grows, for whoever is at the terminal."""

from typing import TextIO

from hexwar_core.bots.human import hand_over
from hexwar_core.engine.events import Storyteller
from hexwar_core.engine.state import State
from hexwar_core.match.match import Match


class Narrator:
    """Give its `watch` to `Match.play`. With no file, it only has people take turns to look."""

    def __init__(self, match: Match, file: TextIO | None, heading: str = "") -> None:
        viewer, people = match.viewer, match.people
        self._file, self._flush, self._resumed = file, bool(people), match.is_resumed
        self._people = people if viewer.sides else ()
        self._take_turns = viewer.secrets and len(self._people) > 1
        self._reader = None if self._take_turns else next(iter(viewer.sides), None)
        self._heading = heading
        self._start: int | None = None
        # People who take turns each have their own place in the log.
        self._places: dict[str | None, tuple[int, Storyteller]] = {}

    def watch(self, state: State) -> None:
        log = state.game._log
        length = log[2] if log else 0
        if self._start is None:
            self._start = length if self._resumed else 0
            if self._file is not None:
                print(self._heading, file=self._file, flush=self._flush)
        side = state.to_act
        if side is not None and side in self._people and side != self._reader:
            if self._take_turns:
                self._print(state, self._start, length)
                hand_over(side)
            self._reader = side
        self._print(state, self._start, length)

    def _print(self, state: State, start: int, length: int) -> None:
        side = self._reader
        if self._file is None or (self._take_turns and side is None):
            return
        key = side if self._take_turns else None
        printed, teller = self._places.get(key) or (start, Storyteller())
        self._places[key] = length, teller
        events = (e if side is None else e.seen(side) for e in state.events_since(printed))
        for line in teller.lines(event.to_dict() for event in events if event is not None):
            print(line, file=self._file, flush=self._flush)

"""Playing a record again, and comparing the outcome with it."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from hexwar_core.engine.events import ENDED, PHASE
from hexwar_core.engine.state import State, codec_of
from hexwar_core.errors import IllegalAction, RuleError
from hexwar_core.plugin.game import Game
from hexwar_core.records.format import Entry, Record
from hexwar_core.records.recorder import Recorder
from hexwar_core.records.schema import Line

_TEXTS = {(PHASE.name, "heading"), (ENDED.name, "score")}
"""The facts that are only wording, by their event's kind."""


@dataclass
class Replay:
    """How far a record could be played again.

    Attributes:
        state: Where play had got to, if it started at all.
        difference: The first place where play differs from the record, if it does.
    """

    state: State | None
    difference: str | None


def replay(
    record: Record,
    game: Game,
    until: int | None = None,
    before_each: Callable[[State], None] | None = None,
) -> Replay:
    """Play a record's decisions from its seed, comparing every die, event and change."""
    header, entries = record.header, record.up_to(until)
    while entries[-1].type == "resume" and entries[-1].at["n"] == until:
        entries.pop()

    def start() -> State:
        return game._start(header.scenario, header.seed, None, Recorder(codec_of(game)))

    return replay_entries(record, entries, start, before_each)


def replay_entries(
    record: Record,
    entries: Sequence[Entry],
    start: Callable[[], State],
    before_each: Callable[[State], None] | None,
) -> Replay:
    """Play some of a record. `start` gives the first entry's state, with a recorder attached."""
    state = None
    for entry in entries:
        try:
            if state is None:
                state = start()
            elif entry.type == "resume":
                raise RuleError("play was resumed here with other code or data.")
            else:
                if before_each is not None and state.result is None:
                    before_each(state)
                state.apply(entry.lines[0]["action"])
            difference = _compare(entry, Recorder.of(state).take(state))
        except (IllegalAction, RuleError) as error:
            difference = f"line {entry.line}: {error}"
        if difference is not None:
            return Replay(state, f"{record.path}, decision {entry.at['n']}, {difference}")
    return Replay(state, None)


def _without_wording(line: Line) -> Line:
    """A line without its text, views and step, which may change while the game stays the same."""
    events = []
    for event in line.get("events", ()):
        kind, facts = event["kind"], event["facts"]
        events.append(
            [kind, event["rule"], {k: facts[k] for k in facts if (kind, k) not in _TEXTS}]
        )
    at = line.get("at") and {**line["at"], "step": None}
    return {**line, "events": events, "shown": None, "at": at}


def _compare(entry: Entry, played: list[Line]) -> str | None:
    if played == entry.lines:
        return None
    played = json.loads(json.dumps(played, default=str))
    for offset, (stored, now) in enumerate(zip(entry.lines, played, strict=False)):
        if found := _first_difference(_without_wording(stored), _without_wording(now), ""):
            return f"line {entry.line + offset}: {found}"
    return None  # only the last line of each has an "at", so the lengths agree too


def _first_difference(stored: Any, now: Any, path: str) -> str | None:
    if stored == now:
        return None
    if isinstance(stored, dict) and isinstance(now, dict):
        for key in {**stored, **now}:
            if found := _first_difference(stored.get(key), now.get(key), f"{path} {key}"):
                return found
    if path == " events":
        place = next((n for n, e in enumerate(stored) if [e] != now[n : n + 1]), len(stored))
        stored, now = stored[place : place + 1], now[place : place + 1]
    was, comes = json.dumps(stored)[:200], json.dumps(now)[:200]
    return f"the record has{path} {was}, but play gives {comes}."

"""Events: typed facts that cite a rule. The log, records and metrics are all made from them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from hexwar_core.engine.formatting import FACE_DOWN, masked, plain, say, tell
from hexwar_core.engine.pieces import Unit
from hexwar_core.errors import RuleError
from hexwar_core.grid.bitset import BitSet
from hexwar_core.grid.board import Hex


@dataclass(frozen=True)
class EventType:
    """A kind of fact, and how the log prints it.

    Attributes:
        name: Its name in records.
        template: A sentence with the event's facts in braces. `{units:moves|move}` agrees with a
            count or a list, and `{side:title}` capitalizes.
        depth: 0 for a heading, 1 for what a player does, 2 for its details; `None` leaves it out
            of the log.
    """

    name: str
    template: str
    depth: int | None = 1


@dataclass(slots=True)
class Event:
    """Something that happened.

    Attributes:
        type: Its kind.
        rule: The id of the rule that caused it.
        facts: The units, hexes and numbers involved.
        seen_by: The sides that may see it; `None` for all.
    """

    type: EventType
    rule: str | None
    facts: Mapping[str, Any]
    seen_by: tuple[str, ...] | None = None
    _hidden: Mapping[str, int] | None = field(default=None, repr=False)

    @property
    def kind(self) -> str:
        """The name of its type."""
        return self.type.name

    @property
    def text(self) -> str:
        """Its line in the log, citing its rule."""
        try:
            sentence = tell(self.type.template, self.facts)
        except (LookupError, ValueError) as error:
            problem = f"{type(error).__name__}: {error}"
            raise RuleError(
                f'The event "{self.kind}" does not fit its template: {problem}'
            ) from None
        if self.type.depth == 1 and not self._starts_with_name(sentence):
            sentence = sentence[:1].upper() + sentence[1:]
        return f"{sentence} ({self.rule})" if self.rule and self.type.depth else sentence

    def _starts_with_name(self, sentence: str) -> bool:
        """Whether it opens with the name of a unit or a place, which is printed as written."""
        groups = (f if isinstance(f, tuple | list | BitSet) else [f] for f in self.facts.values())
        named = (each for group in groups for each in group if isinstance(each, Unit | Hex))
        return any(each is not FACE_DOWN and sentence.startswith(say(each)) for each in named)

    def seen(self, side: str) -> Event | None:
        """The event as one side saw it, or `None` if it did not."""
        if self.seen_by is not None and side not in self.seen_by:
            return None
        if self._hidden is None:
            # Who else saw it is a secret too.
            return self if self.seen_by is None else replace(self, seen_by=None)
        facts = {name: masked(value, self._hidden[side]) for name, value in self.facts.items()}
        return replace(self, facts=facts, seen_by=None, _hidden=None)

    def to_dict(self) -> dict[str, Any]:
        """The event as JSON data."""
        data = {"kind": self.kind, "rule": self.rule, "facts": plain(self.facts)}
        if self.type.depth is not None:
            data |= {"text": self.text, "depth": self.type.depth}
        return data

    def __str__(self) -> str:
        return self.text


PHASE = EventType("phase", "{heading}", 0)
ROLLED = EventType("rolled", "{purpose}: {outcome}", None)
ENTERED = EventType("entered", "{unit} {verb} at {hex}")
MOVED = EventType("moved", "{units} {units:moves|move} from {origin} to {hex}")
RETREATED = EventType("retreated", "{units} {units:retreats|retreat} to {hex}", 2)
ADVANCED = EventType("advanced", "{units} {units:advances|advance} to {hex}", 2)
REDUCED = EventType("reduced", "{unit} loses a step", 2)
ELIMINATED = EventType("eliminated", "{unit} is destroyed", 2)
FOUGHT = EventType("fought", "{side:title} attack on {hex}, success: {success}", None)
TALLY = EventType("tally", "{side} {account} strength {amount}", None)
ENDED = EventType("ended", "Result: {level} ({score})", 0)

Log: TypeAlias = "tuple[Log, Event, int] | None"
"""A linked list, newest first, with its length. Clones share it."""


def events_after(log: Log, count: int = 0) -> list[Event]:
    """The events of a log beyond its first `count`, oldest first."""
    found = []
    while log is not None and log[2] > count:
        log, event, _ = log
        found.append(event)
    found.reverse()
    return found


class Storyteller:
    """Turns events into indented lines, with no heading for a phase where nothing happens."""

    def __init__(self) -> None:
        self._heading: str | None = None

    def lines(self, events: Iterable[Mapping[str, Any]]) -> Iterator[str]:
        for event in events:
            if "text" not in event:
                continue
            if event["kind"] == PHASE.name:
                self._heading = event["text"]
                continue
            if self._heading is not None and event["depth"]:
                yield self._heading
            self._heading = None
            yield "  " * event["depth"] + event["text"]

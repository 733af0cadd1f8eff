"""Reads a record, with no rule code."""

import json
from collections.abc import Iterator, Mapping
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self, get_args

from hexwar_core.data.maps import board_from_dict
from hexwar_core.data.text import decode, read_bytes, refuse_newer, validate
from hexwar_core.engine.events import TALLY
from hexwar_core.engine.pieces import Unit
from hexwar_core.engine.position import Position
from hexwar_core.engine.ruleset import number_units
from hexwar_core.engine.snapshots import Codec
from hexwar_core.errors import DataError, HexwarError, unknown
from hexwar_core.records.schema import (
    FORMAT,
    VERSION,
    Header,
    Line,
    PlayedWith,
    Players,
    Remark,
    StoredLine,
)
from hexwar_core.render.scenes import SECRET

MAX_BYTES = 500_000_000
DAMAGED = "the record is damaged"
"""Every error about damage says this, and may go on to quote any part of the record."""

_MAX_DEPTH = 100
_TOO_DEEP = f"this line is nested more than {_MAX_DEPTH} deep"
_DAMAGE = (HexwarError, ArithmeticError, AttributeError, LookupError, TypeError, ValueError)


def read_text(path: Path) -> str:
    """Any bytes are Latin-1, so damage is reported with its line, and not as a wrong encoding."""
    return decode(read_bytes(path, MAX_BYTES), path, "latin_1")


def _parse(row: str) -> Any:
    """A line's JSON. A `ValueError` says why it has none that can be worked with."""
    try:
        data = json.loads(row)
    except RecursionError:
        raise ValueError(_TOO_DEEP) from None
    except ValueError:
        raise ValueError("this line is not JSON") from None
    if row.count("[") + row.count("{") < _MAX_DEPTH:
        return data
    level = [data] if isinstance(data, dict | list) else []
    for _ in range(_MAX_DEPTH):
        groups = (each.values() if isinstance(each, dict) else each for each in level)
        level = [item for group in groups for item in group if isinstance(item, dict | list)]
        if not level:
            return data
    raise ValueError(_TOO_DEEP)


def seen_by(side: str | None, event: Mapping[str, Any]) -> Mapping[str, Any] | None:
    """A stored event as one side saw it, or `None` if it did not. With no side, it is whole."""
    if side is None:
        return event
    return event.get("as", {}).get(side, event) if side in event.get("seen_by", [side]) else None


@dataclass
class Entry:
    """The start, a resumption or one asked decision, with all that followed by itself."""

    line: int
    lines: list[Line]

    @property
    def type(self) -> str:
        return str(self.lines[0]["type"])

    @property
    def events(self) -> list[dict[str, Any]]:
        return [event for line in self.lines for event in line.get("events", ())]

    @property
    def at(self) -> dict[str, Any]:
        bookmark: dict[str, Any] = self.lines[-1]["at"]
        return bookmark


class Record:
    """A stored game, with undone decisions left out.

    Attributes:
        header: What was played, and how.
        entries: The start, then each decision.
        players: Who played each side: at the start, and then after each change.
        finished: Whether the game has ended.
        failure: The error that stopped the game, if one did.
        failed_action: The action that set that error off, if one did.
        whole: The text up to the last complete entry.
        cut_off: Whether anything incomplete follows that.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        rows = read_text(path).split("\n")
        self.entries: list[Entry] = []
        self.failure: str | None = None
        self.failed_action: str | None = None
        self._stated_result: tuple[int, dict[str, Any]] | None = None
        self.header = self._read_header(rows)
        self.players = [self.header.bots]
        self._played_with: list[tuple[int, PlayedWith]] = []
        used = self._read_lines(rows)
        self.whole = "".join(f"{row}\n" for row in rows[:used])
        self.cut_off = any(row.strip() for row in rows[used:])
        if not self.entries:
            raise DataError(f"{path} ends before the game starts: it holds only a header.")
        try:
            self.board = board_from_dict(self.header.board)
            fields = ("id", "name", "side", "steps")
            self.units = [Unit(**{key: unit[key] for key in fields}) for unit in self.header.units]
            number_units(self.units)
            self._codec = Codec(self.board, self.units, self.header.sides)
            self._codec.blank()
        except _DAMAGE as error:
            raise self._damaged(1, f"its board or units cannot be read ({error})") from None
        summary = self.summary()
        self.finished = summary["level"] is not None
        self._check_result(summary)

    def _damage_at(self, line: int) -> str:
        return f"{self.path}, line {line}: {DAMAGED}"

    def _damaged(self, line: int, cause: str) -> DataError:
        return DataError(f"{self._damage_at(line)}: {cause}.")

    def _read_header(self, rows: list[str]) -> Header:
        refusal = f"{self.path}, line 1: this is not a hexwar record, or its header is damaged"
        try:
            data = _parse(next((row for row in rows if row.strip()), ""))
        except ValueError as error:
            raise DataError(f"{refusal}: {error}.") from None
        if not isinstance(data, dict) or data.get("format") != FORMAT:
            raise DataError(f"{refusal}.")
        refuse_newer(self.path, "a record", data.get("version"), VERSION)
        return validate(Header, data, self._damage_at(1))

    def _read_lines(self, rows: list[str]) -> int:
        """Fill `entries`, and return how many rows hold complete ones."""
        filled = [(number, row) for number, row in enumerate(rows, 1) if row.strip()]
        used, pending = filled[0][0], None
        for number, row in filled[1:]:
            try:
                data = _parse(row)
            except ValueError as error:
                if number == len(rows):  # no line end: a crash cut it off
                    break
                raise self._damaged(number, str(error)) from None
            line = validate(StoredLine, data, self._damage_at(number))
            follows = line.type in ("forced", "chance")
            if self._stated_result is not None:
                raise self._damaged(number, "this line comes after the result")
            if follows != (pending is not None):
                raise self._damaged(number, "a line before this one is missing")
            if line.type in get_args(Remark):
                self._read_remark(number, data)
            else:
                pending = pending or Entry(number, [])
                pending.lines.append(data)
                if line.at is None:
                    continue
                self._add(pending)
                pending = None
            used = number
        return used

    def _read_remark(self, number: int, data: dict[str, Any]) -> None:
        if data["type"] == "result":
            self._stated_result = number, data
        elif data["type"] == "failure":
            self.failure, self.failed_action = str(data.get("error")), data.get("action")
        elif data["type"] == "players":
            self.players.append(validate(Players, data, self._damage_at(number)).bots)
        elif data["type"] == "changed":
            changed = validate(PlayedWith, data, self._damage_at(number))
            self._played_with.append((self.decisions if self.entries else 0, changed))
        elif len(self.entries) < 2:
            raise self._damaged(number, "there is nothing to undo")
        else:
            self.entries.pop()
            self._played_with = [(min(n, self.decisions), each) for n, each in self._played_with]

    def _add(self, entry: Entry) -> None:
        due = self.decisions + (entry.type == "answer") if self.entries else 0
        if entry.at["n"] != due or (entry.type == "start") == bool(self.entries):
            found = entry.at["n"]
            raise self._damaged(entry.line, f"decision {due} should be here, not decision {found}")
        self.entries.append(entry)
        self.failure = self.failed_action = None

    def _check_result(self, summary: dict[str, Any]) -> None:
        if self._stated_result is not None:
            number, stated = self._stated_result
            for key, value in summary.items():
                if stated.get(key) != value:
                    raise self._damaged(number, f"the lines before it lead to another {key}")

    @property
    def has_result(self) -> bool:
        return self._stated_result is not None

    @property
    def decisions(self) -> int:
        return int(self.entries[-1].at["n"])

    @cached_property
    def has_secrets(self) -> bool:
        """Whether the game hides anything. If the header does not say, any sign of it counts."""
        if self.header.display is not None:
            return bool(self.header.display.get("secrets"))
        changes = [line.get("changes", {}) for entry in self.entries for line in entry.lines]
        tables = [each.get(name, ()) for each in changes for name in ("marks", "hex_marks", "vars")]
        events = [event for event in self.events() if event["kind"] != TALLY.name]
        return (
            bool(self.header.options.get("fog.enabled"))
            or any(SECRET in key for table in tables for key in table)
            or any("as" in event or "seen_by" in event for event in events)
        )

    def played_with(self, until: int | None = None) -> list[PlayedWith]:
        """The code and data of the start, and of each change before a number of decisions."""
        changes = (each for n, each in self._played_with if until is None or n < until)
        return [self.header, *changes]

    def first(self, entries: int) -> Self:
        """A copy with only the first entries."""
        part = copy(self)
        part.entries = self.entries[:entries]
        return part

    def actions(self, until: int | None = None) -> list[str]:
        """What the players chose, in order."""
        return [entry.lines[0]["action"] for entry in self.up_to(until) if entry.type == "answer"]

    def up_to(self, until: int | None) -> list[Entry]:
        """The entries up to a number of decisions."""
        if until is not None and not 0 <= until <= self.decisions:
            raise HexwarError(f"{self.path} has decisions 0 to {self.decisions}, not {until}.")
        return [entry for entry in self.entries if until is None or entry.at["n"] <= until]

    def position(self, until: int | None = None, codec: Codec | None = None) -> Position:
        """The position after a number of decisions, in the record's own pieces or a game's."""
        *_, (_, position) = self.positions(until, codec)
        return position

    def positions(
        self, until: int | None = None, codec: Codec | None = None
    ) -> Iterator[tuple[Entry, Position]]:
        """Each entry, with one position that is brought up to it."""
        codec = codec or self._codec
        position = codec.blank()
        for entry in self.up_to(until):
            for offset, line in enumerate(entry.lines):
                self._apply(codec, position, line.get("changes", {}), entry.line + offset)
            yield entry, position

    def checkpoint(self, until: int | None = None, codec: Codec | None = None) -> Position:
        """The position at the start of the step that was then under way."""
        position, entry = self.position(until, codec), self.up_to(until)[-1]
        self._apply(codec or self._codec, position, entry.at["back"], entry.line)
        return position

    def _apply(self, codec: Codec, position: Position, changes: dict[str, Any], line: int) -> None:
        try:
            codec.apply(position, changes)
            for side in {position.side, *position.waiting} - {None, *self.header.sides}:
                raise HexwarError(unknown("side", side, self.header.sides))
        except _DAMAGE as error:
            raise self._damaged(line, str(error).rstrip(".")) from None

    def events(
        self, until: int | None = None, side: str | None = None
    ) -> Iterator[Mapping[str, Any]]:
        """The events, as the referee or one side saw them."""
        events = (event for entry in self.up_to(until) for event in entry.events)
        return filter(None, (seen_by(side, event) for event in events))

    def summary(self, until: int | None = None) -> dict[str, Any]:
        """What `hexwar play --json` prints for the referee."""
        at, checkpoint = self.up_to(until)[-1].at, self.checkpoint(until)
        answers = [str(answer) for answer in at["answers"]]
        result = checkpoint.result
        return {
            "game": self.header.game,
            "scenario": self.header.scenario,
            "seed": self.header.seed,
            "winner": result and result.winner,
            "level": result and result.level,
            "scores": result and result.scores,
            "turns": checkpoint.turn,
            "decisions": at["n"],
            "digest": self._codec.digest(self.header.scenario, at["step"], checkpoint, answers),
        }

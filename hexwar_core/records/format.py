"""Reads a record, with no rule code. `docs/records.md` describes the format."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from hexwar_core.data import limits
from hexwar_core.data.edits import Edit
from hexwar_core.data.maps import board_from_dict
from hexwar_core.data.text import decode, read_bytes, refuse_newer, validate
from hexwar_core.engine.pieces import Unit
from hexwar_core.engine.position import Position
from hexwar_core.engine.ruleset import number_units
from hexwar_core.engine.snapshots import Codec
from hexwar_core.errors import DataError, HexwarError, unknown

FORMAT = "hexwar-record"
VERSION = 1
_FRACTION = re.compile(r"-?\d+(/\d+)?")
_DAMAGE = (HexwarError, ArithmeticError, AttributeError, LookupError, TypeError, ValueError)


class StoredVariant(BaseModel):
    """A variant as a record keeps it. Options and edits are data; code is only named."""

    name: str
    edits: list[Edit] = []
    code: Literal["none", "installed", "given"] = "none"


class _Stored(BaseModel):
    """Strict, because the lines are used as they were written, not as pydantic converts them."""

    model_config = ConfigDict(strict=True)


class Header(_Stored):
    format: str
    version: int = Field(ge=1)
    game: str
    title: str = ""
    installed: bool
    versions: dict[str, str]
    scenario: str
    options: dict[str, Any]
    variants: list[StoredVariant]
    fingerprint: str
    own_data: bool
    seed: int
    bots: dict[str, str]
    sides: list[str]
    units: list[dict[str, Any]]
    board: dict[str, Any]
    display: dict[str, Any] | None = None


class _Event(_Stored):
    kind: str
    rule: str | None
    facts: dict[str, Any]
    text: str = ""
    depth: int = Field(0, ge=0, le=20)
    seen_by: list[str] = []
    versions: dict[str, _Event] = Field({}, alias="as")

    @model_validator(mode="after")
    def _can_be_told(self) -> Self:
        if len(self.model_fields_set & {"text", "depth"}) == 1:
            raise ValueError("an event's text and depth go together")
        return self


class _Result(_Stored):
    winner: str | None
    level: str
    scores: dict[str, float]


def _storable(value: Any) -> Any:
    """`Fraction` would work out an exponent of any size."""
    for inner in value.values() if isinstance(value, dict) else value:
        if isinstance(inner, list):
            _storable(inner)
        elif isinstance(inner, dict) and not _FRACTION.fullmatch(str(inner.get("fraction", 1))):
            raise ValueError("a fraction should be like 1/3")
    return value


class _Changes(_Stored):
    """The parts that `Codec.apply` would take on trust."""

    turn: int = 0
    phase: str = ""
    side: str | None = None
    waiting: list[str] = []
    result: _Result | None = None
    rolled: dict[str, int | None] = {}
    vars: Annotated[dict[str, list[Any] | None], AfterValidator(_storable)] = {}


class _Bookmark(_Stored):
    n: int
    step: str
    answers: list[int | str]
    back: _Changes


class _Line(_Stored):
    type: Literal["start", "answer", "forced", "chance", "undo", "resume", "failure", "result"]
    side: str | None = None
    kind: str | None = None
    action: str | None = None
    events: list[_Event] = []
    changes: _Changes = _Changes()
    shown: dict[str, dict[str, dict[str, Any]]] = {}
    at: _Bookmark | None = None

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.type in ("answer", "forced") and None in (self.side, self.kind, self.action):
            raise ValueError("an answer needs a side, a kind and an action")
        return self


@dataclass
class Entry:
    """The start, a resumption or one asked decision, with all that followed by itself."""

    line: int
    lines: list[dict[str, Any]]

    @property
    def at(self) -> dict[str, Any]:
        bookmark: dict[str, Any] = self.lines[-1]["at"]
        return bookmark


class Record:
    """A stored game, with undone decisions left out.

    Attributes:
        header: What was played, and how.
        entries: The start, then each decision.
        failure: The error that stopped the game, if one did.
        failed_action: The action that set that error off, if one did.
        whole: The text up to the last complete entry.
        cut_off: Whether anything incomplete follows that.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        text = decode(read_bytes(path, limits.RECORD_BYTES))
        limits.require(path, text.count("\n"), limits.LINES, "lines")
        rows = text.split("\n")
        self.entries: list[Entry] = []
        self.failure: str | None = None
        self.failed_action: str | None = None
        self._stated_result: tuple[int, dict[str, Any]] | None = None
        self.header = self._read_header(rows)
        used = self._read_lines(rows)
        self.whole = "".join(f"{row}\n" for row in rows[:used])
        self.cut_off = any(row.strip() for row in rows[used:])
        if not self.entries:
            raise DataError(f"{path} ends before the game starts: it holds only a header.")
        limits.require(path, len(self.header.units), limits.UNITS, "units")
        try:
            self.board = board_from_dict(self.header.board)
            fields = ("id", "name", "side", "steps")
            self.units = [Unit(**{key: unit[key] for key in fields}) for unit in self.header.units]
            number_units(self.units)
            self._codec = Codec(self.board, self.units, self.header.sides)
            self._codec.blank()
        except _DAMAGE as error:
            raise self._damaged(1, f"its board or units cannot be read ({error})") from None
        self._check_result()

    def _damaged(self, line: int, cause: str) -> DataError:
        return DataError(f"{self.path}, line {line}: the record is damaged: {cause}.")

    def _read_header(self, rows: list[str]) -> Header:
        try:
            data = limits.parse_json(self.path, next((row for row in rows if row.strip()), ""))
        except ValueError:
            data = None
        if not isinstance(data, dict) or data.get("format") != FORMAT:
            raise DataError(
                f"{self.path}, line 1: this is not a hexwar record, or its header is damaged."
            )
        refuse_newer(self.path, "a record", data.get("version"), VERSION)
        return validate(Header, data, f"{self.path}, line 1: the record is damaged")

    def _read_lines(self, rows: list[str]) -> int:
        """Fill `entries`, and return how many rows hold complete ones."""
        filled = [(number, row) for number, row in enumerate(rows, 1) if row.strip()]
        used, pending = filled[0][0], None
        for number, row in filled[1:]:
            try:
                data = limits.parse_json(f"{self.path}, line {number}", row)
            except ValueError:
                if number == len(rows):  # no line end: a crash cut it off
                    break
                raise self._damaged(number, "this line is not JSON") from None
            line = validate(_Line, data, f"{self.path}, line {number}: the record is damaged")
            follows = line.type in ("forced", "chance")
            if self._stated_result is not None:
                raise self._damaged(number, "this line comes after the result")
            if follows != (pending is not None):
                raise self._damaged(number, "a line before this one is missing")
            if line.type in ("undo", "failure", "result"):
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
        elif len(self.entries) < 2:
            raise self._damaged(number, "there is nothing to undo")
        else:
            self.entries.pop()

    def _add(self, entry: Entry) -> None:
        kind = entry.lines[0]["type"]
        due = self.entries[-1].at["n"] + (kind == "answer") if self.entries else 0
        if entry.at["n"] != due or (kind == "start") == bool(self.entries):
            found = entry.at["n"]
            raise self._damaged(entry.line, f"decision {due} should be here, not decision {found}")
        self.entries.append(entry)
        self.failure = self.failed_action = None

    def _check_result(self) -> None:
        summary = self.summary()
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

    def events(self, until: int | None = None, side: str | None = None) -> Iterator[dict[str, Any]]:
        """The events, as the referee or one side saw them."""
        for entry in self.up_to(until):
            for event in (event for line in entry.lines for event in line.get("events", ())):
                if side is None:
                    yield event
                elif side in event.get("seen_by", [side]):
                    yield event.get("as", {}).get(side, event)

    def summary(self, until: int | None = None) -> dict[str, Any]:
        """What `hexwar play --json` prints."""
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

"""The lines that a record may hold. `docs/records.md` describes the format."""

from __future__ import annotations

import re
from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from hexwar_core.data.edits import Edit
from hexwar_core.plugin.position_file import StartingPosition
from hexwar_core.plugin.scenario_file import ScenarioFile

FORMAT = "hexwar-record"
VERSION = 2
_FRACTION = re.compile(r"-?\d+(/\d+)?")

Line: TypeAlias = dict[str, Any]
Remark: TypeAlias = Literal["undo", "players", "changed", "failure", "result"]
"""The types of line that stand between entries, and belong to none."""


class StoredVariant(BaseModel):
    """A variant as a record stores it. Options and edits are data; code is only named."""

    name: str
    edits: list[Edit] = []
    scenario: ScenarioFile | None = None
    position: StartingPosition | None = None
    off: list[str] = []
    code: Literal["none", "installed", "given"] = "none"


class _Stored(BaseModel):
    """Strict, because the lines are used as they were written, not as pydantic converts them."""

    model_config = ConfigDict(strict=True)


class PlayedWith(_Stored):
    """The code and data with which a game, or a part of it, was played."""

    installed: bool
    versions: dict[str, str]
    variants: list[StoredVariant]
    fingerprint: str
    own_data: bool
    code: dict[str, str] | None = None
    add_ons: dict[str, str] = {}


class Header(PlayedWith):
    format: str
    version: int = Field(ge=1)
    game: str
    title: str = ""
    scenario: str
    options: dict[str, Any]
    seed: int
    bots: dict[str, str]
    sides: list[str]
    units: list[dict[str, Any]]
    board: dict[str, Any]
    display: dict[str, Any] | None = None


class Players(_Stored):
    bots: dict[str, str]


class _Event(_Stored):
    kind: str
    rule: str | None
    facts: dict[str, Any]
    text: str = ""
    depth: int = Field(0, ge=0, le=20)
    seen_by: list[str] = Field(default_factory=list)
    versions: dict[str, _Event] = Field(default_factory=dict, alias="as")

    @model_validator(mode="after")
    def _has_both_or_neither(self) -> Self:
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
    waiting: list[str] = Field(default_factory=list)
    result: _Result | None = None
    rolled: dict[str, int | None] = Field(default_factory=dict)
    vars: Annotated[dict[str, list[Any] | None], AfterValidator(_storable)] = Field(
        default_factory=dict
    )


class _Bookmark(_Stored):
    n: int
    step: str
    answers: list[int | str]
    back: _Changes


class StoredLine(_Stored):
    """Any line after the header."""

    type: Literal["start", "answer", "forced", "chance", "resume", Remark]
    side: str | None = None
    kind: str | None = None
    action: str | None = None
    events: list[_Event] = Field(default_factory=list)
    changes: _Changes = Field(default_factory=_Changes)
    shown: dict[str, dict[str, dict[str, Any]]] = Field(default_factory=dict)
    at: _Bookmark | None = None

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.type in ("answer", "forced") and None in (self.side, self.kind, self.action):
            raise ValueError("an answer needs a side, a kind and an action")
        return self

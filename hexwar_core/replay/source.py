"""A record, read for drawing: its look, its counters and the referee's table at each decision."""

from typing import Any, NamedTuple, Self

from pydantic import BaseModel, Field

from hexwar_core.data.text import validate
from hexwar_core.engine.formatting import phase_heading
from hexwar_core.engine.pieces import Unit
from hexwar_core.engine.position import Position
from hexwar_core.records.format import Entry, Record
from hexwar_core.render.painter import OBJECTIVES
from hexwar_core.render.scenes import HELD, SECRET, Onlooker, Scene
from hexwar_core.render.style import Style

_MOST_GUESSED_OBJECTIVES = 60


class Display(BaseModel):
    """The header's `display`."""

    scenario: str = ""
    turns: tuple[int, int] | None = None
    teams: list[list[str]] = []
    secrets: bool = False
    reconstructed: bool = False
    style: Style = Style()
    regions: dict[str, list[str]] = {}
    weights: list[float] = []


class _Counter(BaseModel):
    id: str
    name: str
    side: str
    steps: int
    type: str = ""
    nation: str = ""
    faces: list[str] = Field(min_length=1)


class Moment(NamedTuple):
    """One entry of the record, with the position that it leads to."""

    entry: Entry
    events: list[dict[str, Any]]
    turn: int
    phase: str
    table: Scene

    @classmethod
    def of(cls, entry: Entry, position: Position, onlooker: Onlooker) -> Self:
        side, phase = position.side, position.phase
        words = "End" if position.result else phase_heading(side, phase) if side else phase
        return cls(entry, entry.events, position.turn, words, onlooker.look(position))


class Source:
    """All that a page is made from.

    Attributes:
        has_views: Whether the record holds what each side saw of the table.
        secrets: Whether the sides may have seen less of it than the referee.
    """

    def __init__(self, record: Record, until: int | None = None) -> None:
        header, where = record.header, record._damage_at(1)
        self.record, self.board, self.sides = record, record.board, tuple(header.sides)
        self.display = validate(Display, header.display or {}, where)
        self.has_views = header.display is not None
        counters = [validate(_Counter, unit, where) for unit in header.units]
        self.units = {each.id: Unit(**each.model_dump(exclude={"faces"})) for each in counters}
        self.faces = {each.id: each.faces for each in counters}
        self.weights = dict(zip(self.units, self.display.weights, strict=False))
        onlooker = Onlooker(self.board, record.units, self.display.style.hex_markers)
        self.moments = [Moment.of(*each, onlooker) for each in record.positions(until)]
        self.secrets = record.has_secrets
        regions = self.display.regions if self.has_views else self._guessed_regions()
        for name, labels in regions.items():
            self.board.regions[name] = self.board.set(self.board[label] for label in labels)

    def team(self, side: str) -> list[str]:
        return next((team for team in self.display.teams if side in team), [side])

    def _guessed_regions(self) -> dict[str, list[str]]:
        """The hexes that were ever held are the objectives, unless they are very many."""
        held = {
            label: None
            for moment in self.moments
            for label, names in moment.table.get("hexes", {}).items()
            if any(name.startswith(HELD) and SECRET not in name for name in names or ())
        }
        return {OBJECTIVES: list(held)} if len(held) <= _MOST_GUESSED_OBJECTIVES else {}

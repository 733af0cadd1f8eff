"""The tables and charts, and how their files are read."""

from dataclasses import dataclass
from typing import NamedTuple

from pydantic import BaseModel, NonNegativeInt

from hexwar_core.api import (
    Board,
    DataFolder,
    HexSet,
    HexwarError,
    Points,
    TerrainChart,
    zone_in,
)

from .counters import SIDES

_TERRAIN_WORDS = {
    "tobruk_trench": "Tobruk trench",
    "bardia_trench": "Bardia trench",
    "at_ditch": "anti-tank ditch",
}


class BarrageResult(NamedTuple):
    steps: int
    disorganizes: bool

    def __str__(self) -> str:
        if self.steps:
            return f"{self.steps} step{'s' * (self.steps > 1)} and DG"
        return "DG" if self.disorganizes else "no effect"


def barrage_result(text: str) -> BarrageResult:
    if text.isdecimal() and int(text):
        return BarrageResult(int(text), True)
    if text.casefold() not in ("-", "dg"):
        raise HexwarError(f'"{text}" is not "-", DG or a number of steps.')
    return BarrageResult(0, text != "-")


@dataclass(frozen=True)
class Terrain:
    """What a row of the terrain chart does in combat. An `attack` of 0 is prohibited."""

    name: str
    attack: Points
    defence: Points
    barrage: int
    only_for: str


def in_words(terrain: str) -> str:
    """A terrain's name as the log prints it."""
    return _TERRAIN_WORDS.get(terrain) or terrain.replace("_", " ")


def read_terrain(chart: TerrainChart) -> dict[str, Terrain]:
    for name in chart.kinds["hex"]:
        if not chart.rows[name]["move"]:
            raise chart.rows[name].error("move", "Give a cost above 0, or X for prohibited.")
    return {
        name: Terrain(
            name=name,
            attack=(chart.cost(name, "attack") or 0) if row["attack"] else 1,
            defence=row.number("defence", 1),
            barrage=row.integer("barrage", 0),
            only_for=row.word("only_for", ("", *SIDES)),
        )
        for name, row in chart.rows.items()
    }


class Numbers(BaseModel, frozen=True):
    """The figures that the rules quote."""

    stacking_limit: NonNegativeInt
    off_road_hexes: NonNegativeInt
    barrage_range: NonNegativeInt
    unspotted_shift: int
    air_barrage_points: NonNegativeInt
    emergency_cost: NonNegativeInt
    tobruk_trace_points: NonNegativeInt
    tobruk_capture_points: NonNegativeInt
    minor_victory: NonNegativeInt
    major_victory: NonNegativeInt
    zoc_cost: NonNegativeInt
    overrun_cost: NonNegativeInt
    overrun_terrain_limit: NonNegativeInt


@dataclass(frozen=True)
class Source:
    """A supply source."""

    name: str
    side: str
    hexes: HexSet
    feeds_hqs: bool
    range: Points


def read_sources(data: DataFolder, board: Board) -> tuple[Source, ...]:
    return tuple(
        Source(
            row.text("name"),
            row.word("side", SIDES),
            zone_in(row, "where", board),
            row.flag("feeds_hqs"),
            row.number("range", 0),
        )
        for row in data.sheet("supply.csv", "name", "side", "where")
    )


def read_air(data: DataFolder) -> dict[int, dict[str, int]]:
    sheet = data.sheet("air.csv", "turn", *SIDES)
    if not sheet.rows:
        raise HexwarError(f"{sheet.name} lists no turn.")
    rows = sheet.keyed("turn").values()
    return {row.integer("turn"): {side: row.integer(side) for side in SIDES} for row in rows}

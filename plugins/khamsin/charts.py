"""The tables and charts, and how their files are read."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Annotated, NamedTuple

from pydantic import BaseModel, Field, NonNegativeInt, PositiveInt

from hexwar_core.api import (
    Board,
    Compass,
    DataFolder,
    Hex,
    HexSet,
    HexwarError,
    Row,
    Sight,
    TerrainChart,
)

from .counters import DRIVES, Band, Weapon

OPEN, HAMMADA, WADI, TOWN = "hard_pan", "hammada", "wadi", "town"
NO_LIMIT = 999

Arc = Annotated[int, Field(ge=0, le=180, multiple_of=30)]

_BAND = re.compile(r"(\d{1,3}) ?/ ?(\d{1,3})")


class Numbers(BaseModel, frozen=True):
    stacking_limit: NonNegativeInt
    armour_breaks_from: NonNegativeInt
    wheels_break_from: NonNegativeInt
    armour_repair: NonNegativeInt
    wheels_repair: NonNegativeInt
    hammada_shift: NonNegativeInt
    concealed_beyond: NonNegativeInt
    radio_range: NonNegativeInt
    convoy_gap: NonNegativeInt
    bail_out: NonNegativeInt
    turret_up_to: NonNegativeInt
    hull_down_1_from: NonNegativeInt
    hull_down_2_from: NonNegativeInt
    rear_armour_percent: NonNegativeInt
    destroyed_up_to: NonNegativeInt
    damaged_up_to: NonNegativeInt
    soft_vehicle_bonus: NonNegativeInt
    barrage_spread: NonNegativeInt
    barrage_least_range: NonNegativeInt
    barrage_lands_true: NonNegativeInt
    barrage_pins_armour: NonNegativeInt
    assault_soft: NonNegativeInt
    assault_armour: NonNegativeInt
    assault_pinned_bonus: NonNegativeInt
    assault_fails_from: NonNegativeInt
    rally: NonNegativeInt
    rally_italian: NonNegativeInt
    rally_emplaced_bonus: NonNegativeInt
    withdraw_percent: NonNegativeInt
    clock_starts_by: NonNegativeInt


class BaseRules(BaseModel, frozen=True):
    """The arcs are in degrees to either side."""

    front_arc: Arc
    rear_arc: Arc
    free_hexsides: NonNegativeInt
    reverse_factor: PositiveInt
    handling_percent: NonNegativeInt
    cab_arc: Arc
    watch_arc: Arc
    notch: NonNegativeInt
    penetration_percent: NonNegativeInt
    penetration_percent_per_pip: PositiveInt
    shelter_percent: NonNegativeInt


class Modifiers(BaseModel, frozen=True):
    react_b: int
    react_c: int
    firer_moved: int
    target_moved: int
    rapid_fire: int
    opportunity_fire: int
    firer_pinned: int
    pivot: int
    small_target: int
    cover: int
    same_target: int


class Storm(NamedTuple):
    """A row of the storm's schedule, in hexes."""

    visibility: int
    move_cap: int
    hearing: int


class Terrain(NamedTuple):
    """What a row of the terrain chart does to sight and fire."""

    blocks_sight: bool
    hull_down: int
    cover: str


def read_storm(data: DataFolder) -> tuple[Storm, ...]:
    """The storm on each contact turn from 0. The last entry holds for all later turns."""

    def limit(row: Row, column: str) -> int:
        unlimited = row[column].casefold() in ("unlimited", "none")
        return NO_LIMIT if unlimited else row.integer(column, least=1)

    sheet = data.sheet("storm.csv", "from_turn", *Storm._fields)
    rows = {
        row.integer("from_turn", least=0): Storm(*(limit(row, name) for name in Storm._fields))
        for row in sheet.keyed("from_turn").values()
    }
    if 0 not in rows or max(rows) > NO_LIMIT:
        raise HexwarError(f"{sheet.name} must start from turn 0, and end by turn {NO_LIMIT}.")
    return tuple(rows[max(n for n in rows if n <= turn)] for turn in range(max(rows) + 1))


def read_terrain(chart: TerrainChart) -> dict[str, Terrain]:
    terrain = {}
    for name, row in chart.rows.items():
        for drive in DRIVES:
            if row[drive].casefold() != "x":
                row.integer(drive, least=1)  # movement points are whole
        if (hull_down := row.integer("hull_down", 0, least=0)) > 2:
            raise row.error("hull_down", "The levels of hull down are 1 and 2.")
        cover = row.word("cover", ("", "soft", "all"))
        terrain[name] = Terrain(row.flag("blocks_sight"), hull_down, cover)
    for name in (OPEN, HAMMADA):
        if name not in chart.kinds["hex"] or not all(chart.cost(name, drive) for drive in DRIVES):
            raise HexwarError(f'terrain.csv needs a row "{name}" that every unit can enter.')
    return terrain


def read_weapons(data: DataFolder) -> dict[str, Weapon]:
    sheet = data.sheet("weapons.csv", "weapon", "rate", "soft")
    ranges = sorted((h for h in sheet.headings if h.isdecimal() and int(h) < NO_LIMIT), key=int)
    return {
        name: Weapon(
            name, row.integer("rate", least=1), row.integer("soft", least=0), _bands(row, ranges)
        )
        for name, row in sheet.keyed("weapon").items()
    }


def _bands(row: Row, ranges: Sequence[str]) -> tuple[Band, ...]:
    bands: list[Band] = []
    for heading in filter(row.__getitem__, ranges):
        match = _BAND.fullmatch(row[heading])
        if match is None:
            raise row.error(
                heading,
                f'"{row[heading]}" is not a hit number and a penetration, like 90/54. If a '
                "spreadsheet turned it into a date, format the cell as text and type it again.",
            )
        bands += [Band(int(match[1]), int(match[2]))] * (int(heading) + 1 - len(bands))
    if not bands:
        raise row.error("weapon", "A weapon needs figures for at least one range.")
    return tuple(bands)


class Survey:
    """Circles, bearings and lines of sight on one board.

    Attributes:
        circle: The hexes within a radius of a hex.
        bearing: The direction of a step from one hex to the next.
        panorama: The hexes that wadis and some obstacles do not hide from a hex.
    """

    def __init__(self, board: Board, compass: Compass) -> None:
        self._board, self._sight = board, Sight(board, hexside="both")
        self.circle, self.bearing = cache(board.within), cache(compass.sextant)
        self.panorama = cache(self._panorama)

    def _panorama(self, start: Hex, obstacles: HexSet) -> HexSet:
        wadis = self._board.terrain(WADI)
        banks = self._board.all - wadis
        hexes, obstacles = (banks, obstacles) if start in banks else (wadis, banks)
        return self._sight.visible(start, hexes, obstacles) | self.circle(start, 1)

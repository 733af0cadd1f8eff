"""The tables and charts, and how their files are read."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import NamedTuple, TypeVar

from hexwar_core.api import DataFolder, HexwarError, Row

from .counters import DRIVES, Band, Weapon

T = TypeVar("T", "Numbers", "Modifiers")

OPEN, HAMMADA, WADI, TOWN = "hard_pan", "hammada", "wadi", "town"
NO_LIMIT = 999

_BAND = re.compile(r"(\d{1,3}) ?/ ?(\d{1,3})")


@dataclass(frozen=True)
class Numbers:
    stacking_limit: int
    armour_breaks_from: int
    wheels_break_from: int
    armour_repair: int
    wheels_repair: int
    hammada_shift: int
    concealed_beyond: int
    radio_range: int
    convoy_gap: int
    bail_out: int
    turret_up_to: int
    hull_down_1_from: int
    hull_down_2_from: int
    rear_armour_percent: int
    destroyed_up_to: int
    damaged_up_to: int
    soft_vehicle_bonus: int
    barrage_spread: int
    barrage_least_range: int
    barrage_lands_true: int
    barrage_pins_armour: int
    assault_soft: int
    assault_armour: int
    assault_pinned_bonus: int
    assault_fails_from: int
    rally: int
    rally_italian: int
    rally_emplaced_bonus: int
    withdraw_percent: int
    clock_starts_by: int


@dataclass(frozen=True)
class Modifiers:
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


@dataclass(frozen=True)
class Terrain:
    """A row of the terrain chart. A cost of `None` is prohibited."""

    costs: dict[str, int | None]
    blocks_sight: bool
    hull_down: int
    cover: str


def read_figures(
    data: DataFolder, file: str, kind: type[T], key: str, value: str, least: int | None = None
) -> T:
    """A sheet with one row for each field of `kind`."""
    sheet, names = data.sheet(file, key, value), [field.name for field in fields(kind)]
    rows = sheet.keyed(key).values()
    found = {row.word(key, names): row.integer(value, least=least) for row in rows}
    if missing := [name for name in names if name not in found]:
        raise HexwarError(f'{sheet.name} has no row "{missing[0]}".')
    return kind(**found)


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


def read_terrain(data: DataFolder) -> dict[str, Terrain]:
    sheet = data.sheet("terrain.csv", "terrain", *DRIVES)
    terrain = {}
    for name, row in sheet.keyed("terrain").items():
        if (hull_down := row.integer("hull_down", 0, least=0)) > 2:
            raise row.error("hull_down", "The levels of hull down are 1 and 2.")
        terrain[name.casefold().replace(" ", "_")] = Terrain(
            {d: None if row[d].casefold() == "x" else row.integer(d, least=1) for d in DRIVES},
            row.flag("blocks_sight"),
            hull_down,
            row.word("cover", ("", "soft", "all")),
        )
    for name in (OPEN, HAMMADA):
        if name not in terrain or None in terrain[name].costs.values():
            raise HexwarError(f'{sheet.name} needs a row "{name}" that every unit can enter.')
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

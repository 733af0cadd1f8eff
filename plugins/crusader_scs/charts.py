"""The tables and charts, and how their files are read."""

import re
from dataclasses import dataclass, fields
from typing import NamedTuple

from hexwar_core.api import Board, Costs, DataFolder, HexSet, HexwarError, Points, Row, zone_in

from .counters import SIDES

_RESULT = re.compile(r"(?:A(\d)?(?:r(\d))?)?(?:D(\d)?(?:r(\d))?)?", re.IGNORECASE)
_TERRAIN_WORDS = {
    "tobruk_trench": "Tobruk trench",
    "bardia_trench": "Bardia trench",
    "at_ditch": "anti-tank ditch",
}


class Effect(NamedTuple):
    """What a combat does to one side."""

    steps: int
    retreat: int


class CombatResult(NamedTuple):
    attacker: Effect
    defender: Effect

    def __str__(self) -> str:
        parts = [
            f"{letter}{steps or ''}{f'r{retreat}' if retreat else ''}"
            for letter, (steps, retreat) in zip("AD", self, strict=True)
            if steps or retreat
        ]
        return "".join(parts) or "-"


class BarrageResult(NamedTuple):
    steps: int
    disorganizes: bool

    def __str__(self) -> str:
        if self.steps:
            return f"{self.steps} step{'s' * (self.steps > 1)} and DG"
        return "DG" if self.disorganizes else "no effect"


def combat_result(text: str) -> CombatResult:
    match = _RESULT.fullmatch("" if text == "-" else text.replace(" ", ""))
    if match is None or not text:
        raise HexwarError(f'"{text}" is not a result like A1, D2r1, A1D2r1 or "-".')
    a, a_retreat, d, d_retreat = (int(part or 0) for part in match.groups())
    return CombatResult(Effect(a, a_retreat), Effect(d, d_retreat))


def barrage_result(text: str) -> BarrageResult:
    if text.isdecimal() and int(text):
        return BarrageResult(int(text), True)
    if text.casefold() not in ("-", "dg"):
        raise HexwarError(f'"{text}" is not "-", DG or a number of steps.')
    return BarrageResult(0, text != "-")


@dataclass(frozen=True)
class Terrain:
    """A row of the terrain chart. A `move` or `attack` of `None` is prohibited."""

    name: str
    kind: str
    move: Points | None
    attack: Points | None
    defence: Points
    barrage: int
    only_for: str


def in_words(terrain: str) -> str:
    """A terrain's name as the log prints it."""
    return _TERRAIN_WORDS.get(terrain) or terrain.replace("_", " ")


def read_terrain(data: DataFolder) -> dict[str, Terrain]:
    def figure(row: Row, column: str, blank: int | None) -> Points | None:
        if row[column].casefold() == "x" or (not row[column] and blank is None):
            return None
        if (value := row.number(column, blank)) < 0:
            raise row.error(column, "It may not be below 0.")
        return value

    chart = {}
    for name, row in data.sheet("terrain.csv", "terrain", "kind", "move").keyed("terrain").items():
        kind = row.word("kind", ("hex", "hexside", "route"))
        terrain = Terrain(
            name=name.casefold().replace(" ", "_"),
            kind=kind,
            move=figure(row, "move", 0 if kind == "hexside" else None),
            attack=figure(row, "attack", 1),
            defence=row.number("defence", 1),
            barrage=row.integer("barrage", 0),
            only_for=row.word("only_for", ("", *SIDES)),
        )
        if kind != "hexside" and (terrain.move == 0 or (kind == "hex" and not row["move"])):
            raise row.error("move", "Give a cost above 0, or X for prohibited.")
        chart[terrain.name] = terrain
    return chart


def movement_costs(chart: dict[str, Terrain]) -> Costs:
    def of(kind: str) -> dict[str, Points | None]:
        return {name: row.move for name, row in chart.items() if row.kind == kind}

    routes = {name: rate for name, rate in of("route").items() if rate is not None}
    return Costs(of("hex"), of("hexside"), routes)


@dataclass(frozen=True)
class Numbers:
    """The figures that the rules quote."""

    stacking_limit: int
    off_road_hexes: int
    barrage_range: int
    unspotted_shift: int
    air_barrage_points: int
    emergency_cost: int
    tobruk_trace_points: int
    tobruk_capture_points: int
    minor_victory: int
    major_victory: int
    zoc_cost: int
    overrun_cost: int
    overrun_terrain_limit: int


def read_numbers(data: DataFolder) -> Numbers:
    names = [field.name for field in fields(Numbers)]
    sheet = data.sheet("numbers.csv", "name", "value")
    values = {}
    for row in sheet.keyed("name").values():
        name = row.word("name", names)
        values[name] = row.integer("value", least=None if name.endswith("shift") else 0)
    if missing := [name for name in names if name not in values]:
        raise HexwarError(f'{sheet.name} has no row "{missing[0]}".')
    return Numbers(**values)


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

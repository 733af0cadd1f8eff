"""What is in the box, read from `data/`, and the type that every rule takes first."""

from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias

from pydantic import BaseModel, NonNegativeInt

from hexwar_core.api import (
    TWO_D6,
    Board,
    Components,
    DataFolder,
    Hex,
    HexSet,
    HexwarError,
    Mobility,
    Play,
    Points,
    ResultsTable,
    TerrainChart,
    read_board,
    read_numbers,
    read_table,
    zone_in,
)

from .counters import SIDES, Counter, is_rommel, read_counters
from .options import CrusaderOptions
from .order_of_battle import Opening, Reinforcement, read_openings, read_reinforcements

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


def _barrage_result(text: str) -> BarrageResult:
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


def _read_terrain(chart: TerrainChart) -> dict[str, Terrain]:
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


def _read_sources(data: DataFolder, board: Board) -> tuple[Source, ...]:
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


def _read_air(data: DataFolder) -> dict[int, dict[str, int]]:
    sheet = data.sheet("air.csv", "turn", *SIDES)
    if not sheet.rows:
        raise HexwarError(f"{sheet.name} lists no turn.")
    rows = sheet.keyed("turn").values()
    return {row.integer("turn"): {side: row.integer(side) for side in SIDES} for row in rows}


@dataclass(frozen=True)
class Charts:
    numbers: Numbers
    terrain: dict[str, Terrain]
    mobility: Mobility
    overrun_steps: Mobility
    barrage: ResultsTable[BarrageResult]
    air: dict[int, dict[str, int]]
    sources: tuple[Source, ...]
    supply_roads: HexSet
    tobruk: Hex
    fortress: HexSet
    rommel: Counter | None
    reinforcements: tuple[Reinforcement, ...]
    openings: dict[str, Opening]


Game: TypeAlias = Play[Counter, CrusaderOptions, Charts]


def opening(game: Game) -> Opening:
    """A scenario file takes only the order of play from its base, and the core scores its hexes."""
    base = game.charts.openings[game.scenario.base]
    if hexes := game.scenario.victory_hexes:
        return Opening({}, (), (), first_side=base.first_side, objectives=dict.fromkeys(hexes, 1))
    return base


def load(data: DataFolder, options: CrusaderOptions) -> Components:
    numbers, terrain = read_numbers(data, Numbers), TerrainChart(data, "kind", "move")
    if numbers.stacking_limit + options.stacking.delta < 1:
        raise HexwarError("stacking.delta leaves room for no unit in a hex.")
    board, counters = read_board(data, terrain.kinds), read_counters(data)
    tobruk = board.find("Tobruk")
    if tobruk is None or "tobruk" not in board.regions:
        raise HexwarError(
            'places.csv must name Tobruk, and regions.csv must have a region "tobruk".'
        )
    reinforcements = read_reinforcements(data, board, counters)
    openings = list(read_openings(data, board, counters, reinforcements))
    costs = terrain.costs("move")
    tables = Charts(
        numbers=numbers,
        terrain=_read_terrain(terrain),
        mobility=Mobility(board, costs),
        overrun_steps=Mobility(
            board, replace(costs, routes={}), dearest=numbers.overrun_terrain_limit
        ),
        barrage=read_table(data, "barrage.csv", TWO_D6, "totals", _barrage_result),
        air=_read_air(data),
        sources=_read_sources(data, board),
        supply_roads=board.along("road", "track" if options.tracks_carry_supply else "road"),
        tobruk=tobruk,
        fortress=board.regions["tobruk"],
        rommel=next(filter(is_rommel, counters), None),
        reinforcements=reinforcements,
        openings={scenario.name: opening for scenario, opening in openings},
    )
    scenarios = [scenario for scenario, _ in openings]
    return Components(board=board, units=counters, scenarios=scenarios, charts=tables)

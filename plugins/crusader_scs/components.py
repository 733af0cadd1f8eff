"""What is in the box, read from `data/`, and the type that every rule takes first."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TypeAlias

from hexwar_core.api import (
    TWO_D6,
    Components,
    DataFolder,
    DistanceMap,
    Hex,
    HexSet,
    HexwarError,
    Mobility,
    Play,
    ResultsTable,
    TerrainChart,
    hex_in,
    read_board,
    read_numbers,
    read_scenarios,
    read_table,
)

from . import charts
from .charts import BarrageResult, Numbers, Source, Terrain
from .counters import SIDES, Counter, is_rommel, read_counters
from .options import CrusaderOptions
from .order_of_battle import Opening, Prize, Reinforcement, read_opening, read_reinforcements
from .small import SMALL, read_small

_FARTHEST = 90


@dataclass(frozen=True)
class Objective:
    points: int
    first_holder: dict[str, str]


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
    objectives: dict[Hex, Objective]
    """Those of `objectives.csv`. A scenario's own are in its `Opening`."""
    key_hexes: dict[str, HexSet]
    """By scenario, the victory hexes, Tobruk and the supply sources: all whose holder matters."""
    tobruk: Hex
    fortress: HexSet
    rommel: Counter | None
    reinforcements: tuple[Reinforcement, ...]
    openings: dict[str, Opening]
    circle: Callable[[Hex | HexSet, int], HexSet]
    """`Board.within`, for centres that come up again and again."""
    distance_to: Callable[[Hex], DistanceMap]
    """In movement points, over an empty map."""


Game: TypeAlias = Play[Counter, CrusaderOptions, Charts]


def opening(game: Game) -> Opening:
    return game.charts.openings[game.scenario.name]


def key_hexes(game: Game) -> HexSet:
    return game.charts.key_hexes[game.scenario.name]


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
    scenarios = read_scenarios(data)
    reinforcements = read_reinforcements(data, board, counters)
    details = data.sheet("scenarios.csv", "name", "first_side", "sets_up_first")
    objectives = {
        hex_in(row, "hex", board): Objective(
            row.integer("points"), {s.name: row.word(s.name, SIDES) for s in scenarios}
        )
        for row in data.sheet("objectives.csv", "hex", "points", *(s.name for s in scenarios))
    }
    board.regions["objectives"] = board.set(objectives)
    openings = {}
    for scenario, detail in zip(scenarios, details, strict=True):
        prizes = {h: Prize(o.points, o.first_holder[scenario.name]) for h, o in objectives.items()}
        openings[scenario.name] = read_opening(
            data, board, counters, reinforcements, scenario, detail, prizes
        )
    if SMALL not in openings and (small := read_small(data, board, counters)):
        scenarios.append(small[0])
        openings[SMALL] = small[1]
    sources = charts.read_sources(data, board)
    depots = board.set([tobruk, *(hex for source in sources for hex in source.hexes)])
    costs = terrain.costs("move")
    mobility = Mobility(board, costs)
    tables = Charts(
        numbers=numbers,
        terrain=charts.read_terrain(terrain),
        mobility=mobility,
        overrun_steps=Mobility(
            board, replace(costs, routes={}), dearest=numbers.overrun_terrain_limit
        ),
        barrage=read_table(data, "barrage.csv", TWO_D6, "totals", charts.barrage_result),
        air=charts.read_air(data),
        sources=sources,
        supply_roads=board.along("road", "track" if options.tracks_carry_supply else "road"),
        objectives=objectives,
        key_hexes={name: depots | board.set(each.objectives) for name, each in openings.items()},
        tobruk=tobruk,
        fortress=board.regions["tobruk"],
        rommel=next(filter(is_rommel, counters), None),
        reinforcements=reinforcements,
        openings=openings,
        circle=lru_cache(16384)(board.within),
        distance_to=lru_cache(64)(lambda hex: DistanceMap(mobility, hex, _FARTHEST)),
    )
    return Components(board=board, units=counters, scenarios=scenarios, charts=tables)

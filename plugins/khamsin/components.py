"""What is in the box, read from `data/`, and the type that every rule takes first."""

from dataclasses import dataclass
from typing import TypeAlias

from hexwar_core.api import (
    Compass,
    Components,
    DataFolder,
    Hex,
    HexSet,
    HexwarError,
    Mobility,
    Play,
    Rows,
    TerrainChart,
    hex_in,
    read_board,
    read_numbers,
    read_scenarios,
)

from . import charts
from .charts import HAMMADA, OPEN, TOWN, BaseRules, Modifiers, Numbers, Storm, Survey, Terrain
from .counters import DIRECTIONS, DRIVES, Piece
from .forces import SMALL, read_forces, read_small
from .options import KhamsinOptions


@dataclass(frozen=True)
class Charts:
    numbers: Numbers
    base: BaseRules
    modifiers: Modifiers
    storm: tuple[Storm, ...]
    terrain: dict[str, Terrain]
    mobility: dict[str, Mobility]
    survey: Survey
    compass: Compass
    rows: Rows
    patches: tuple[tuple[Hex, int], ...]
    """The centre and radius of each patch of hammada, before the referee shifts it."""
    hard_pan: HexSet
    town: HexSet
    obstacles: HexSet
    hull_down: HexSet
    slow: HexSet
    zones: dict[str, dict[Piece, HexSet]]
    """By scenario, the units that take part, and where each sets up or enters."""


Game: TypeAlias = Play[Piece, KhamsinOptions, Charts]


def taking_part(game: Game) -> dict[Piece, HexSet]:
    """The units of the scenario in play, each with its zone."""
    listed = {each.unit: each.zone for each in getattr(game.scenario, "forces", ())}
    return listed or game.charts.zones[game.scenario.base]


def entry_turn(game: Game, unit: Piece) -> int:
    """0 for a unit that is set up."""
    turns = (turn for turn, each in getattr(game.scenario, "arrivals", ()) if each.unit is unit)
    return next(turns, 0) if game.scenario.is_from_file else unit.arrives


def load(data: DataFolder, options: KhamsinOptions) -> Components:
    numbers = read_numbers(data, Numbers)
    if numbers.stacking_limit + options.stacking.delta < 1:
        raise HexwarError("stacking.delta leaves room for no unit in a hex.")
    chart = TerrainChart(data, *DRIVES)
    terrain = charts.read_terrain(chart)
    # Hammada is the referee's secret, so it cannot be printed on the map.
    printed = [name for name in chart.kinds["hex"] if name != HAMMADA]
    board = read_board(data, {"hex": printed, "hexside": [], "route": []})
    compass = Compass(board)
    if compass.names != DIRECTIONS or not board.terrain(TOWN):
        raise HexwarError("The map needs flat-topped hexes (map.toml) and a town (map.csv).")
    board.regions[TOWN] = board.terrain(TOWN)
    patches = tuple(
        (hex_in(row, "centre", board), row.integer("radius", least=0))
        for row in data.sheet("hammada.csv", "centre", "radius")
    )
    units, scenarios = read_forces(data, board, options), read_scenarios(data)
    zones = {
        scenario.name: {unit: unit.zone for unit in units if not unit.spare}
        for scenario in scenarios
    }
    if SMALL not in zones and (small := read_small(data, board, units, numbers.clock_starts_by)):
        scenarios.append(small[0])
        zones[SMALL] = small[1]
    costs = {name: [chart.cost(name, drive) for drive in DRIVES] for name in terrain}
    tables = Charts(
        numbers=numbers,
        base=read_numbers(data, BaseRules, "base_rules.csv"),
        modifiers=read_numbers(data, Modifiers, "modifiers.csv", columns=("condition", "modifier")),
        storm=charts.read_storm(data),
        terrain=terrain,
        mobility={drive: Mobility(board, chart.costs(drive)) for drive in DRIVES},
        survey=Survey(board, compass),
        compass=compass,
        rows=Rows(board),
        patches=patches,
        hard_pan=board.terrain(OPEN),
        town=board.terrain(TOWN),
        obstacles=board.set(hex for hex in board.all if terrain[hex.terrain].blocks_sight),
        hull_down=board.set(hex for hex in board.all if terrain[hex.terrain].hull_down),
        slow=board.set(hex for hex in board.all if costs[hex.terrain] != costs[OPEN]),
        zones=zones,
    )
    return Components(board=board, units=units, scenarios=scenarios, charts=tables)

"""What is in the box, read from `data/`, and the type that every rule takes first."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

from hexwar_core.api import (
    Board,
    Components,
    DataFolder,
    Hex,
    HexSet,
    Play,
    ResultsTable,
    Row,
    TerrainChart,
    hex_in,
    read_numbers,
    read_scenarios,
    zone_in,
)

from . import charts
from .charts import EVENTS, OPERATIONS, Effects, Numbers
from .counters import HOLDING, POOL, SIDES, Counter, read_counters
from .geography import Geography, read_geography, read_map
from .markers import FIRE_EFFECTS, FIRE_NUMBERS
from .options import WarOptions

_CORRECTIONS = ("", "s1.setup", "s4.6", "s5.todleben", "s5.guerrillas")


@dataclass(frozen=True)
class Opening:
    """How a scenario starts, and what wins it."""

    maps: HexSet
    hexes: HexSet
    will: dict[str, int]
    russia_wins_at: int
    turkey_wins_at: int
    opening_marker: bool
    without_markers: list[str]
    russia_holds: HexSet
    razed: HexSet
    works: HexSet
    places: dict[Counter, Hex | str]
    corrections: dict[Counter, str]

    @cached_property
    def stacks(self) -> dict[Hex | str, list[Counter]]:
        places = self.places
        return {at: [unit for unit in places if places[unit] == at] for at in places.values()}

    @cached_property
    def for_a_file(self) -> "Opening":
        """A scenario file has the whole of these maps, and no units but its own."""
        without = [*self.without_markers, "rumania"]
        return replace(self, hexes=self.maps, without_markers=without, places={})


@dataclass(frozen=True)
class Charts:
    numbers: Numbers
    effects: Effects
    map: Geography
    march: ResultsTable[str]
    march_modifiers: tuple[int, ...]
    recovery: tuple[int, ...]
    operations: dict[str, dict[str, int]]
    politics: dict[str, dict[str, int]]
    openings: dict[str, Opening]


Game: TypeAlias = Play[Counter, WarOptions, Charts]
Force: TypeAlias = Sequence[Counter]


def opening(game: Game) -> Opening:
    start = game.charts.openings[game.scenario.base]
    return start.for_a_file if game.scenario.is_from_file else start


def _read_opening(data: DataFolder, board: Board, counters: Force, name: str, row: Row) -> Opening:
    def zone(column: str) -> HexSet:
        return zone_in(row, column, board) if row[column] else board.none

    by_id = {unit.id: unit for unit in counters}
    maps = board.set(hex for title in row.words("maps", board.maps) for hex in board.maps[title])
    hexes = maps & (zone("area") or maps)
    places: dict[Counter, Hex | str] = {}
    corrections, holders = {}, dict[Hex, str]()
    for line in data.sheet(f"setup_{name}.csv", "unit", "place").keyed("unit").values():
        unit, box = by_id[line.word("unit", by_id)], line["place"].casefold()
        corrections[unit] = line.word("rule", _CORRECTIONS)
        places[unit] = place = box if box in (HOLDING, POOL) else hex_in(line, "place", board)
        if isinstance(place, Hex) and place not in hexes:
            raise line.error("place", f"{place} is not on this scenario's maps.")
        if isinstance(place, Hex) and holders.setdefault(place, unit.side) != unit.side:
            raise line.error("place", f"The other side sets up in {place}.")
    return Opening(
        maps=maps,
        hexes=hexes,
        will={side: row.integer(f"{side}_will", least=1) for side in SIDES},
        russia_wins_at=row.integer("russia_wins_at"),
        turkey_wins_at=row.integer("turkey_wins_at"),
        opening_marker=row.flag("opening_marker"),
        without_markers=row.words("without_markers", EVENTS),
        russia_holds=zone("russia_holds"),
        razed=zone("razed"),
        works=zone("works"),
        places=places,
        corrections=corrections,
    )


def _if_it_fits(data: DataFolder) -> AbstractContextManager[None]:
    """A user's armies need not fit `small`. With ours, a fault in its row is the user's."""
    own_armies = data.files["counters.csv"].changed_by
    return data.optional("setup_small.csv", *([] if own_armies else ["scenarios.csv"]))


def load(data: DataFolder, options: WarOptions) -> Components:
    numbers = read_numbers(data, Numbers, known=("zone_cost", *FIRE_NUMBERS))
    effects = read_numbers(data, Effects, "effects.csv", known=FIRE_EFFECTS)
    terrain = TerrainChart(data, "cost", "guerrilla_cost", "cover", "forage")
    board, counters = read_map(data, terrain), read_counters(data)
    scenarios, details = read_scenarios(data), data.sheet("scenarios.csv", "name", "maps")
    openings = {}
    for scenario, row in zip(scenarios, details, strict=True):
        with _if_it_fits(data) if scenario.name == "small" else nullcontext():
            openings[scenario.name] = _read_opening(data, board, counters, scenario.name, row)
    scenarios = [scenario for scenario in scenarios if scenario.name in openings]
    tables = Charts(
        numbers=numbers,
        effects=effects,
        map=read_geography(data, board, terrain, numbers, effects),
        march=charts.read_march_table(data),
        march_modifiers=charts.read_by_class(data, "march"),
        recovery=charts.read_by_class(data, "recovery"),
        operations=charts.read_stocks(data, "operations.csv", OPERATIONS),
        politics=charts.read_stocks(data, "politics.csv", EVENTS),
        openings=openings,
    )
    return Components(board=board, units=counters, scenarios=scenarios, charts=tables)

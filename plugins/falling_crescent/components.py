"""What is in the box, read from `data/`, and the type that every rule takes first."""

from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

from hexwar_core.api import (
    Components,
    DataFolder,
    HexSet,
    HexwarError,
    Play,
    ResultsTable,
    TerrainChart,
    UnitSet,
    read_board,
    read_numbers,
    read_scenarios,
)

from . import charts
from .charts import Airfield, Card, Numbers, Start
from .counters import Counter, read_counters
from .land import CLASSES, ROUTES, Land
from .options import CrescentOptions

_RULES = ("campaign", "samakh", "without_lawrence", "lawrence_alone", "damascus", "small")
_SETUPS = ("historical", "alternate", "modified", "free", "damascus", "small")


@dataclass(frozen=True)
class Charts:
    """`rules` and `setups` give each scenario's special rules and kind of set-up."""

    numbers: Numbers
    land: Land
    tables: dict[str, ResultsTable[str]]
    cards: dict[str, Card]
    airfields: dict[str, Airfield]
    key_hexes: HexSet
    """The hexes that it matters to have entered."""
    dates: dict[int, str]
    rules: dict[str, str]
    setups: dict[str, str]
    historical: dict[Counter, Start]
    race: dict[Counter, Start]
    small: dict[Counter, Start]


Game: TypeAlias = Play[Counter, CrescentOptions, Charts]
Units: TypeAlias = UnitSet[Counter]


def load(data: DataFolder, options: CrescentOptions) -> Components:
    numbers = read_numbers(data, Numbers)
    terrain = TerrainChart(data, "kind", *CLASSES, "modifier", "shift", kinds=["extra"])
    if min(numbers.british_stacking, numbers.turkish_stacking) + options.stacking.delta < 1:
        raise HexwarError("stacking.delta leaves room for no unit in a hex.")
    board = read_board(data, {"hex": terrain.kinds["hex"], "hexside": [], "route": ROUTES})
    land = Land(board, terrain, options.bridges_only)
    stripped = f"{numbers.stripped_strength}-{numbers.stripped_allowance}"
    units = read_counters(data, options.players, stripped)
    scenarios, airfields = read_scenarios(data), charts.read_airfields(data, board)
    details = list(zip(scenarios, data.sheet("scenarios.csv", "rules", "setup"), strict=True))
    turns = data.sheet("turns.csv", "turn", "date").numbered("turn")
    fields = board.set(field.hex for field in airfields.values())
    setups = {scenario.name: row.word("setup", _SETUPS) for scenario, row in details}
    starts = partial(charts.read_starts, data, board=board, units=units, airfields=airfields)
    small: dict[Counter, Start] = {}
    if "small" in setups.values():
        with data.optional("setup_small.csv"):
            small = starts("setup_small.csv")
    scenarios = [each for each in scenarios if small or setups[each.name] != "small"]
    tables = Charts(
        numbers=numbers,
        land=land,
        tables=charts.read_small_tables(data),
        cards=charts.read_cards(data),
        airfields=airfields,
        key_hexes=fields | board.regions["victory_towns"] | board.regions["damascus"],
        dates={turn: row.text("date") for turn, row in turns.items()},
        rules={scenario.name: row.word("rules", _RULES) for scenario, row in details},
        setups=setups,
        historical=starts("setup_historical.csv"),
        race=starts("setup_damascus.csv"),
        small=small,
    )
    return Components(board=board, units=units, scenarios=scenarios, charts=tables)

"""What is in the box, read from `data/`, and the type that every rule takes first."""

from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

from pydantic import BaseModel, PositiveInt

from hexwar_core.api import (
    D6,
    Board,
    Components,
    DataFolder,
    Hex,
    HexSet,
    HexwarError,
    Modifier,
    Play,
    ResultsTable,
    TerrainChart,
    UnitSet,
    hex_in,
    read_board,
    read_numbers,
    read_scenarios,
)

from .counters import BRITISH, NATIONS, TURKISH, Counter, read_counters
from .land import CLASSES, ROUTES, Land
from .options import CrescentOptions

_SMALL_TABLES = {
    "panic": "-P", "breakout": "BS", "suppression": "-D", "railcut": "-LH",
    "british_interception": "-AKX", "turkish_interception": "-AKX", "strike": "-DPE",
    "water": "-NWH", "sickness": "-D", "discord": "-N",
}  # fmt: skip
_MORALE = ("German", "leader or HQ", "out of supply")
_DEFENCE = ("defending leader", "defending artillery", "defenders in panic")
_MODIFIERS = {
    "infantry": (
        *_DEFENCE, "attacking leader", "combined arms", "defender out of command",
        "Gold Sovereigns",
    ),
    "cavalry": (*_DEFENCE, "charge", "from the rear", "Drawn Swords"),
    "columns": ("Rearguard",),
    "strike": ("Handley Page", "panic below", "cover"),
    "interception": ("more interceptors", "twice the raiders", "Air Supremacy", "Last Fighters"),
    "panic": (*_MORALE, "disrupted"),
    "breakout": (*_MORALE, "guns or wagons", "Slip Away"),
    "suppression": ("cover",),
    "railcut": ("Lawrence or engineers", "the enemy is near"),
    "water": ("desert", "Fouled Wells"),
}  # fmt: skip
_MODIFIER_RULES = ("3.5", "7.2.2", "7.5.1", "8.4", "charts", "cards")
TITLES = (
    "Water for All", "Rest is Good", "Cover Fire", "Fire Control", "Naval Support", "Forced March",
    "Hurricane Barrage", "Drawn Swords", "Night Ride", "Lines Down", "Air Supremacy", "Quinine",
    "Chasseurs", "Armenian Legion", "Roof Overhead", "Gun Cotton", "Desert Ride", "Melt Away",
    "Gold Sovereigns", "Hot Fire", "Ataturk Combat", "Some Fire Control", "Yilderim Officers",
    "Hard March", "Stand Fast", "Rally", "Hidden Stores", "Fouled Wells", "Labour Gangs",
    "Slip Away", "Bedouin Scouts", "Rearguard", "Counterstroke", "Lorries", "Last Fighters",
    "Railway Troops", "Staff Work",
)  # fmt: skip

_RULES = ("campaign", "samakh", "without_lawrence", "lawrence_alone", "damascus", "small")
_SETUPS = ("historical", "alternate", "modified", "free", "damascus", "small")


class Numbers(BaseModel, frozen=True):
    air_range: PositiveInt
    preliminary_turns: PositiveInt
    supply_range: PositiveInt
    british_stacking: PositiveInt
    turkish_stacking: PositiveInt
    rail_hexes_per_point: PositiveInt
    rail_capacity: PositiveInt
    fluid_zone_cost: PositiveInt
    command_range: PositiveInt
    artillery_range: PositiveInt
    prisoners_per_guard: PositiveInt
    prisoners_per_hex: PositiveInt
    guard_allowance: PositiveInt
    prisoner_trains_turn: PositiveInt
    rally_range: PositiveInt
    stripped_strength: PositiveInt
    stripped_allowance: PositiveInt
    hand_size: PositiveInt
    strategy_cards: PositiveInt
    azrak_turn: PositiveInt
    sickness_turn: PositiveInt
    maan_turn: PositiveInt
    free_rear_units: PositiveInt
    rear_guard_range: PositiveInt
    prisoner_limit: PositiveInt
    withdrawals: PositiveInt
    raid_cuts: PositiveInt
    raid_northern_cuts: PositiveInt
    race_exits: PositiveInt
    towns_needed: PositiveInt
    exit_turn: PositiveInt
    vp_lawrence: int
    vp_cavalry_step: int
    vp_overstacked: int
    vp_infantry: int
    vp_liberated: int
    vp_arab: int
    vp_arab_west: int
    vp_exited: int
    vp_kemal: int
    vp_surrendered: int
    vp_converted: int
    vp_arabs_first: int


class CardNumbers(BaseModel, frozen=True):
    hurried_units: PositiveInt
    hurried_points: PositiveInt
    lorries_points: PositiveInt
    desert_ride_points: PositiveInt
    chasseurs_points: PositiveInt
    artillery_factor: PositiveInt
    infantry_factor: PositiveInt
    quinine_roll: PositiveInt
    melt_away_hexes: PositiveInt
    extra_seats: PositiveInt
    extra_command_range: PositiveInt
    extra_rally_range: PositiveInt


@dataclass(frozen=True)
class Card:
    title: str
    copies: int
    nation: str
    is_strategy: bool
    modifier: int
    shift: int
    effect: str


@dataclass(frozen=True)
class Airfield:
    """Its name is also that of the box where its aircraft stand."""

    name: str
    hex: Hex
    first_owner: str
    capacity: int | None


@dataclass(frozen=True)
class Start:
    """A unit's hex or airfield in a set-up file. `fixed` overrides a free deployment."""

    where: Hex | str
    reduced: bool
    fixed: bool


def read_small_tables(data: DataFolder) -> dict[str, ResultsTable[str]]:
    """Each row is a column of a table, headed by the lowest strength that it covers."""
    sheet = data.sheet("tables.csv", "table", "column", *map(str, D6.faces))
    columns: dict[str, dict[int, list[str]]] = {name: {} for name in _SMALL_TABLES}
    for row in sheet:
        name = row.word("table", _SMALL_TABLES)
        cells = [row.word(str(face), list(_SMALL_TABLES[name])) for face in D6.faces]
        columns[name][row.integer("column", least=0)] = cells
    tables = {}
    for name, found in columns.items():
        if not found:
            raise HexwarError(f'{sheet.name} has no row for "{name}".')
        lows = sorted(found)
        rows = {face: [found[low][face - 1] for low in lows] for face in D6.faces}
        tables[name] = ResultsTable(list(map(str, lows)), lows, rows, D6)
    return tables


def read_modifiers(data: DataFolder) -> dict[str, dict[str, Modifier]]:
    """Each chart's modifiers by name. One that the sheet leaves out never applies."""
    charts: dict[str, dict[str, Modifier]] = {chart: {} for chart in _MODIFIERS}
    for row in data.sheet("modifiers.csv", "chart", "name", "amount", "rule"):
        chart = row.word("chart", _MODIFIERS)
        name, cited = row.word("name", _MODIFIERS[chart]), row.word("rule", _MODIFIER_RULES)
        if name in charts[chart]:
            raise row.error("name", f'The {chart} chart already has a row for "{name}".')
        charts[chart][name] = Modifier(row.integer("amount"), name, cited)
    return charts


def read_cards(data: DataFolder) -> dict[str, Card]:
    sheet = data.sheet("cards.csv", "title", "copies", "nation", "type", "modifier", "shift")
    cards = [
        Card(
            row.word("title", TITLES),
            row.integer("copies", least=0),
            row.word("nation", NATIONS),
            row.word("type", ("operations", "strategy")) == "strategy",
            row.integer("modifier", least=0),
            row.integer("shift", least=0),
            row["effect"],
        )
        for row in sheet.keyed("title").values()
    ]
    return {card.title: card for card in cards}


def read_airfields(data: DataFolder, board: Board) -> dict[str, Airfield]:
    sheet = data.sheet("airfields.csv", "airfield", "hex", "side")
    return {
        name: Airfield(
            name,
            hex_in(row, "hex", board),
            row.word("side", (BRITISH, TURKISH)),
            row.integer("capacity", None, least=1),
        )
        for name, row in sheet.keyed("airfield").items()
    }


def read_starts(
    data: DataFolder, name: str, board: Board, units: list[Counter], airfields: dict[str, Airfield]
) -> dict[Counter, Start]:
    by_id, starts = {unit.id: unit for unit in units if not unit.is_token()}, {}
    for row in data.sheet(name, "unit", "where").keyed("unit").values():
        unit, state = by_id[row.word("unit", by_id)], row.words("state", ("reduced", "fixed"))
        where = row.word("where", airfields) if unit.is_air() else hex_in(row, "where", board)
        starts[unit] = Start(where, "reduced" in state, "fixed" in state)
    return starts


@dataclass(frozen=True)
class Charts:
    """`rules` and `setups` give each scenario's special rules and kind of set-up."""

    numbers: Numbers
    land: Land
    tables: dict[str, ResultsTable[str]]
    modifiers: dict[str, dict[str, Modifier]]
    cards: dict[str, Card]
    card_numbers: CardNumbers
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
    scenarios, airfields = read_scenarios(data), read_airfields(data, board)
    details = list(zip(scenarios, data.sheet("scenarios.csv", "rules", "setup"), strict=True))
    turns = data.sheet("turns.csv", "turn", "date").numbered("turn")
    fields = board.set(field.hex for field in airfields.values())
    setups = {scenario.name: row.word("setup", _SETUPS) for scenario, row in details}
    starts = partial(read_starts, data, board=board, units=units, airfields=airfields)
    small: dict[Counter, Start] = {}
    if "small" in setups.values():
        with data.optional("setup_small.csv"):
            small = starts("setup_small.csv")
    scenarios = [each for each in scenarios if small or setups[each.name] != "small"]
    tables = Charts(
        numbers=numbers,
        land=land,
        tables=read_small_tables(data),
        modifiers=read_modifiers(data),
        cards=read_cards(data),
        card_numbers=read_numbers(data, CardNumbers, "card_numbers.csv"),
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

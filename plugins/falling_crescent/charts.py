"""Reading the tables, the cards, the airfields and the set-ups."""

from dataclasses import dataclass

from pydantic import BaseModel, PositiveInt

from hexwar_core.api import D6, Board, DataFolder, Hex, HexwarError, ResultsTable, hex_in

from .counters import BRITISH, NATIONS, TURKISH, Counter, is_air, is_token

_SMALL_TABLES = {
    "panic": "-P", "breakout": "BS", "suppression": "-D", "railcut": "-LH",
    "british_interception": "-AKX", "turkish_interception": "-AKX", "strike": "-DPE",
    "water": "-NWH", "sickness": "-D", "discord": "-N",
}  # fmt: skip
TITLES = (
    "Water for All", "Rest is Good", "Cover Fire", "Fire Control", "Naval Support", "Forced March",
    "Hurricane Barrage", "Drawn Swords", "Night Ride", "Lines Down", "Air Supremacy", "Quinine",
    "Chasseurs", "Armenian Legion", "Roof Overhead", "Gun Cotton", "Desert Ride", "Melt Away",
    "Gold Sovereigns", "Hot Fire", "Ataturk Combat", "Some Fire Control", "Yilderim Officers",
    "Hard March", "Stand Fast", "Rally", "Hidden Stores", "Fouled Wells", "Labour Gangs",
    "Slip Away", "Bedouin Scouts", "Rearguard", "Counterstroke", "Lorries", "Last Fighters",
    "Railway Troops", "Staff Work",
)  # fmt: skip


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
    by_id, starts = {unit.id: unit for unit in units if not is_token(unit)}, {}
    for row in data.sheet(name, "unit", "where").keyed("unit").values():
        unit, state = by_id[row.word("unit", by_id)], row.words("state", ("reduced", "fixed"))
        where = row.word("where", airfields) if is_air(unit) else hex_in(row, "where", board)
        starts[unit] = Start(where, "reduced" in state, "fixed" in state)
    return starts

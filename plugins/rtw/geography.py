"""The two maps as the rules see them: terrain, towns, frontiers, the Danube and the railways."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

from hexwar_core.api import (
    Board,
    Costs,
    DataFolder,
    Hex,
    HexSet,
    HexwarError,
    Mobility,
    Points,
    TerrainChart,
    hex_in,
    read_board,
)

from .charts import Effects, Numbers
from .counters import RUSSIA, SIDES, TURKEY

DANUBE = "danube"

_RAILS = {RUSSIA: "russian_rail", TURKEY: "turkish_rail"}
_COUNTRIES = ("russia", "rumania", "turkey")
_NAMED_BY_RULES = ("Constantinople", "Adrianople", "Craiova")


@dataclass(frozen=True)
class Geography:
    """Mobilities come in pairs: without and with leave to cross the Danube."""

    cover: dict[str, int]
    forage: dict[str, int]
    troops: tuple[Mobility, Mobility]
    guerrillas: tuple[Mobility, Mobility]
    riverines: tuple[Mobility, Mobility]
    fleets: Mobility
    railways: dict[str, Mobility]
    values: dict[Hex, int]
    fortresses: dict[Hex, int]
    towns: HexSet
    ports: HexSet
    gates: dict[str, HexSet]
    sources: dict[str, HexSet]
    land: HexSet
    banks: HexSet
    borders: HexSet


def read_map(data: DataFolder, terrain: TerrainChart) -> Board:
    kinds = {"hex": terrain.kinds["hex"], "hexside": [DANUBE], "route": list(_RAILS.values())}
    board = read_board(data, kinds)
    for name in _NAMED_BY_RULES:
        if board.find(name) is None:
            raise HexwarError(f"places.csv must name {name}.")
    for name in _COUNTRIES:
        if name not in board.regions:
            raise HexwarError(f'regions.csv must have a region "{name}".')
    for route in board.routes:
        for a, b in pairwise(route.hexes):
            if board.hexside(a, b):
                raise HexwarError(
                    f"routes.csv: no railway may cross the Danube, as from {a} to {b}."
                )
    return board


def _borders(board: Board) -> HexSet:
    borders, dry = board.none, board.all - board.terrain("sea")
    for name in _COUNTRIES:
        country = board.regions[name]
        borders |= country & board.within(dry - country, 1)
    return borders


def read_geography(
    data: DataFolder, board: Board, terrain: TerrainChart, numbers: Numbers, effects: Effects
) -> Geography:
    troops, guerrillas = terrain.costs("cost").terrain, terrain.costs("guerrilla_cost").terrain

    def pair(costs: Mapping[str, Points | None], crossing: int) -> tuple[Mobility, Mobility]:
        barred, free = (Mobility(board, Costs(costs, {DANUBE: n})) for n in (None, crossing))
        return barred, free

    sheet = data.sheet("places.csv", "hex", "name", "value", "fortress", "port", "gate", "source")
    towns = {hex_in(row, "hex", board): row for row in sheet if row["value"]}
    board.regions["objectives"] = board.set(towns)

    def listing(column: str) -> dict[str, HexSet]:
        return {
            side: board.set(hex for hex, row in towns.items() if side in row.words(column, SIDES))
            for side in SIDES
        }

    marching, walking = pair(troops, numbers.danube_cost), pair(guerrillas, numbers.danube_cost)

    railways = {
        side: Mobility(board, Costs(dict.fromkeys(troops), routes={kind: 1}))
        for side, kind in _RAILS.items()
    }

    return Geography(
        cover={name: row.integer("cover", least=0) for name, row in terrain.rows.items()},
        forage={name: row.integer("forage", least=0) for name, row in terrain.rows.items()},
        troops=marching,
        guerrillas=walking,
        riverines=pair({name: cost and effects.riverine_cost for name, cost in troops.items()}, 0),
        fleets=Mobility(board, Costs({**troops, "sea": 1})),
        railways=railways,
        values={hex: row.integer("value", least=0) for hex, row in towns.items()},
        fortresses={
            hex: n for hex, row in towns.items() if (n := row.integer("fortress", 0, least=0))
        },
        towns=board.set(towns),
        ports=board.set(hex for hex, row in towns.items() if row.flag("port")),
        gates=listing("gate"),
        sources=listing("source"),
        land=walking[1].passable,
        banks=board.set(hex for pair in board.hexsides for hex in pair),
        borders=_borders(board),
    )

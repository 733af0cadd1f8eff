"""The terrain chart, the board, and what each class of unit pays to cross it."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, cast

from hexwar_core.data.charts import table_sheet
from hexwar_core.data.folder import DataFolder
from hexwar_core.data.maps import read_board
from hexwar_core.data.sheets import Row, heading_key, parse_number, read_each
from hexwar_core.data.terrain_chart import KINDS, PROHIBITED
from hexwar_core.errors import DataError
from hexwar_core.gamefile.columns import NOT_APPLICABLE, amount, has_zoc, read_sheet, simplify
from hexwar_core.gamefile.settings import Settings, Terrain
from hexwar_core.grid.board import Board, Hex
from hexwar_core.grid.layout import Layout
from hexwar_core.grid.mobility import Costs, Mobility, Points

_EFFECTS = ("attack", "defence", "shift", "modifier")
_COLUMNS = (
    "terrain",
    "kind",
    "move",
    *_EFFECTS,
    "zoc",
    "move_cavalry",
    "move_armour",
    "move_infantry",
)
_FOOTNOTE = r"(?<=[^*]) ?([*†‡¹²³⁴]+|[(\[]\w[)\]])$"
_TIMES = re.compile(r"[x\u00d7*]\s*([^-]+)|([^-]+?)\s*[x\u00d7]", re.IGNORECASE)
_SIDEWAYS = re.compile(r"(?=\D*(\d+)\D*$)\d* ?(?:(l|left)|r|right) ?\d*", re.IGNORECASE)


def _cost(row: Row, column: str) -> Points | None:
    barred = row[column].casefold() in PROHIBITED or row[column].upper() in NOT_APPLICABLE
    return None if barred else amount(row, column)


def _factor(row: Row, column: str) -> Points:
    """A multiplier, with or without its times sign."""
    if match := _TIMES.fullmatch(row[column]):
        with row.blaming(column):
            return parse_number(match[1] or match[2])
    return amount(row, column, 1)


def _attack(row: Row) -> Points:
    """`NA` is "not allowed" or "not applicable". Only where no unit can go does it not matter."""
    if row["attack"].upper() not in NOT_APPLICABLE:
        return _factor(row, "attack")
    if _cost(row, "move") is not None and row["kind"].casefold() != "route":
        raise row.error("attack", "Write 0 if attacks are not allowed, or 1 if there is no effect.")
    return 0


def _shift(row: Row, falls: bool) -> int:
    """A shift to the left helps the defender, unless the table prints its best column first."""
    if match := _SIDEWAYS.fullmatch(row["shift"]):
        return int(match[1]) * (1 if bool(match[2]) == falls else -1)
    return row.integer("shift", 0)


def read_chart(data: DataFolder, settings: Settings) -> Mapping[str, Terrain]:
    """The game file's `[terrain]`, or else the sheet."""
    if settings.terrain:
        return settings.terrain
    if not data.has(settings.map.chart):
        raise DataError(f"The game needs a terrain chart: [terrain], or {settings.map.chart}.")
    map, combat = settings.map, settings.combat
    sheet = read_sheet(
        data, map.chart, _COLUMNS, "map.chart_columns", map.chart_columns, "terrain", "move"
    )
    plain = sheet.columns["move"]
    classes = [c for c, n in sheet.columns.items() if c.startswith("move_") and n != plain]
    # With no footnotes below the chart, a mark is part of a terrain's name.
    has_notes = any(part.startswith("row") for part in sheet._unused)
    simplify(sheet, ["move", *classes, *_EFFECTS, *["terrain"] * has_notes], _FOOTNOTE)
    simplify(sheet, [*classes, *_EFFECTS, "kind"], "^(-+|ne|none|no effect)$")
    simplify(sheet, _EFFECTS[1:], "^n/?a$")
    *_, falls = table_sheet(data, combat.file, combat.by, combat.roll, combat.prefix)
    rows = {heading_key(name): row for name, row in sheet.keyed("terrain").items()}
    terrains = read_each(rows.values(), lambda row: _terrain(row, classes, falls))
    return dict(zip(rows, terrains, strict=True))


def _terrain(row: Row, classes: list[str], falls: bool) -> Terrain:
    return Terrain.model_construct(
        kind=cast("Any", row.word("kind", KINDS)) if row["kind"] else "hex",
        move=_cost(row, "move"),
        move_for={c.removeprefix("move_"): _cost(row, c) for c in classes if row[c]},
        attack=_attack(row),
        defence=_factor(row, "defence"),
        shift=_shift(row, falls),
        modifier=row.integer("modifier", 0),
        zoc=has_zoc(row),
    )


def read_map(data: DataFolder, settings: Settings, chart: Mapping[str, Terrain]) -> Board:
    map = settings.map
    return read_board(
        data,
        {kind: [name for name, each in chart.items() if each.kind == kind] for kind in KINDS},
        layout=map.grid or (None if data.has("map.toml") else Layout()),
        terrain=map.file,
        columns=map.columns,
        legend=map.legend,
        origin=(map.first, map.first),
    )


def mobilities(
    board: Board,
    settings: Settings,
    chart: Mapping[str, Terrain],
    types: Iterable[str],
    networks: Iterable[tuple[str, ...]],
) -> dict[tuple[str, tuple[str, ...]], Mobility]:
    """By a unit's type, and the kinds of route that it must keep to, if any."""
    special = {type for terrain in chart.values() for type in terrain.move_for}

    def compiled(type: str, along: tuple[str, ...]) -> Mobility:
        hexes, hexsides, routes = (
            {
                n: each.move_for.get(type, each.move)
                for n, each in chart.items()
                if each.kind == kind
            }
            for kind in KINDS
        )
        if along:
            costs = Costs(dict.fromkeys(hexes), {}, {name: routes[name] or 1 for name in along})
        else:
            costs = Costs(hexes, hexsides, {n: r for n, r in routes.items() if r is not None})
        return Mobility(board, costs, surcharges=[settings.zoc.cost])

    made = {(type, along): compiled(type, along) for along in networks for type in ("", *special)}
    return {
        (type, along): made[type if type in special else "", along]
        for type in ("", *types)
        for along in {along for _, along in made}
    }


def zoc_reach(board: Board, chart: Mapping[str, Terrain]) -> Mobility:
    """The steps that a zone of control can take."""

    def price(origin: Hex, hex: Hex) -> int | None:
        feature = chart.get(board.hexside(origin, hex) or "")
        bridged = any(chart[kind].move is not None for kind in board.links(origin, hex))
        walled = feature and (not feature.zoc or (feature.move is None and not bridged))
        return 1 if chart[hex.terrain].zoc and not walled else None

    costs = Costs({name: 1 if chart[name].zoc else None for name in board.terrains})
    crossings = [step for a, b in board.hexsides for step in ((a, b), (b, a))]
    return Mobility(board, costs, price=price, priced=crossings)

"""Boards from data files, and the little language that names a set of hexes."""

import re
from dataclasses import asdict
from typing import Any

from pydantic import BaseModel, ConfigDict

from hexwar_core.data.folder import DataFolder
from hexwar_core.data.sheets import Row, heading_key
from hexwar_core.errors import DataError, HexwarError, unknown
from hexwar_core.grid.board import Board, Hex, HexSet
from hexwar_core.grid.layout import Layout

_WITHIN = re.compile(r"within (\d{1,4}) of (.+)", re.IGNORECASE)
_EXCEPT = re.compile(r" except ", re.IGNORECASE)
_AS_NUMBER = re.compile(r"(\d+)(?:[.,](\d+))?")


class _Grid(BaseModel):
    model_config = ConfigDict(extra="forbid")

    grid: Layout


def parse_hex(board: Board, text: str) -> Hex:
    """A hex by label or name. Zeros that a spreadsheet dropped (`101`, `57.1`) are put back."""
    if hex := board.find(text):
        return hex
    if _AS_NUMBER.fullmatch(text):
        value = float(text.replace(",", "."))
        same = [h for h in board.all if _AS_NUMBER.fullmatch(h.label) and float(h.label) == value]
        if len(same) == 1:
            return same[0]
    return board[text]


def parse_zone(board: Board, text: str) -> HexSet:
    """A set of hexes in words, such as `within 2 of 27.23 28.24 except marsh`.

    An item is a hex, a block from corner to corner (`01.25-01.34`), a region or a terrain.
    """
    first, *exceptions = (_zone_part(board, part) for part in _EXCEPT.split(text))
    for hexes in exceptions:
        first -= hexes
    return first


def _zone_part(board: Board, text: str) -> HexSet:
    if match := _WITHIN.fullmatch(text):
        return board.within(_zone_part(board, match[2]), int(match[1]))
    if not text.strip():
        raise HexwarError("A hex or a zone is needed.")
    hexes = board.none
    for item in text.split():
        hexes |= _zone_item(board, item)
    return hexes


def _zone_item(board: Board, item: str) -> HexSet:
    name = item.casefold()
    if name in board.regions:
        return board.regions[name]
    if name in board.terrains:
        return board.terrain(name)
    if board.find(item) or _AS_NUMBER.fullmatch(item):
        return board.set([parse_hex(board, item)])
    first, dash, last = item.partition("-")
    if not dash:
        names = [*board.regions, *board.terrains, *map(str, board.all)]
        raise HexwarError(unknown("hex, region or terrain", item, names))
    a, b = board[first], board[last]
    columns, rows = sorted((a.column, b.column)), sorted((a.row, b.row))
    return board.set(
        hex
        for hex in board.all
        if columns[0] <= hex.column <= columns[1] and rows[0] <= hex.row <= rows[1]
    )


def hex_in(row: Row, column: str, board: Board) -> Hex:
    """The hex in a cell."""
    return row.parse(column, lambda text: parse_hex(board, text))


def zone_in(row: Row, column: str, board: Board) -> HexSet:
    """The zone in a cell."""
    return row.parse(column, lambda text: parse_zone(board, text))


def read_board(data: DataFolder, kinds: dict[str, list[str]] | None = None) -> Board:
    """A board from `map.toml` and `map.csv`, with the hexsides, routes, places and regions.

    `kinds` lists the names allowed for each `hex`, `hexside` and `route`, so that a misspelt one
    is refused where it stands.
    """
    layout = data.settings("map.toml", _Grid).grid

    def kind(row: Row, column: str, of: str) -> str:
        return row.word(column, kinds[of]) if kinds else heading_key(row.text(column))

    sheet = data.sheet("map.csv", "row")
    columns = sheet.headings_beside("row")
    if strange := [heading for heading in columns if not heading.isdecimal()]:
        raise DataError(f'{sheet.name}: the heading "{strange[0]}" is not a column number.')
    terrain: dict[tuple[int, int], str] = {}
    for number, row in sheet.numbered("row", least=0).items():
        terrain |= {(int(c), number): kind(row, c, "hex") for c in columns if row[c]}
    try:
        board = Board(layout, terrain)
    except (HexwarError, KeyError, ValueError, IndexError, AttributeError) as error:
        raise DataError(f"map.toml and {sheet.name} do not make a map: {error}") from None
    for row in data.sheet("hexsides.csv", "hex", "neighbour") if data.has("hexsides.csv") else ():
        with row.blaming("neighbour"):
            sides = hex_in(row, "hex", board), hex_in(row, "neighbour", board)
            board.add_hexside(*sides, kind(row, "feature", "hexside"))
    for row in data.sheet("routes.csv", "kind", "hexes") if data.has("routes.csv") else ():
        with row.blaming("hexes") as text:
            chain = [board[label] for label in text.split()]
            board.add_route(kind(row, "kind", "route"), row["name"], chain)
    for row in data.sheet("places.csv", "hex", "name") if data.has("places.csv") else ():
        board.add_place(hex_in(row, "hex", board), row.text("name"))
    for row in data.sheet("regions.csv", "region", "where") if data.has("regions.csv") else ():
        board.regions[heading_key(row.text("region"))] = zone_in(row, "where", board)
    return board


def board_to_dict(board: Board) -> dict[str, Any]:
    """A board as JSON data, for the header of a record."""
    return {
        "grid": asdict(board.layout),
        "terrain": {n: [[h.column, h.row] for h in board.terrain(n)] for n in board.terrains},
        "hexsides": [[a.label, b.label, feature] for (a, b), feature in board.hexsides.items()],
        "routes": [[r.kind, r.name, [hex.label for hex in r.hexes]] for r in board.routes],
        "places": {hex.label: hex.name for hex in board.all if hex.name},
    }


def board_from_dict(data: dict[str, Any]) -> Board:
    terrain = {(c, r): name for name, cells in data["terrain"].items() for c, r in cells}
    board = Board(Layout(**data["grid"]), terrain)
    for a, b, feature in data["hexsides"]:
        board.add_hexside(board[a], board[b], feature)
    for kind, name, labels in data["routes"]:
        board.add_route(kind, name, [board[label] for label in labels])
    for label, name in data["places"].items():
        board.add_place(board[label], name)
    return board

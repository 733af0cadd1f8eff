"""Boards from data files, and the little language that names a set of hexes."""

import re
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any
from weakref import WeakKeyDictionary

from pydantic import BaseModel

from hexwar_core.data import limits
from hexwar_core.data.folder import DataFolder
from hexwar_core.data.hexsides import Surveyor
from hexwar_core.data.sheets import Row, heading_key, read_each
from hexwar_core.data.terrain import read_terrain
from hexwar_core.data.text import validate
from hexwar_core.errors import DataError, HexwarError, unknown
from hexwar_core.grid.board import Board, Hex, HexSet
from hexwar_core.grid.layout import Layout

_WITHIN = re.compile(r"within (\d{1,4}) of (?=.)", re.IGNORECASE)
_EXCEPT = re.compile(r" except ", re.IGNORECASE)
_LONGEST_NAME = 8
_AS_NUMBER = re.compile(r"(\d+)(?:[.,](\d+))?")
_numbered: WeakKeyDictionary[Board, dict[float, list[Hex]]] = WeakKeyDictionary()


class _Grid(BaseModel, extra="forbid"):
    grid: Layout


def parse_hex(board: Board, text: str) -> Hex:
    """A hex by label or name. Zeros that a spreadsheet dropped (`101`, `57.1`) are put back."""
    if hex := board.find(text):
        return hex
    if _AS_NUMBER.fullmatch(text):
        if board not in _numbered:
            found = _numbered[board] = {}
            for each in (each for each in board.all if _AS_NUMBER.fullmatch(each.label)):
                found.setdefault(float(each.label.replace(",", ".")), []).append(each)
        same = _numbered[board].get(float(text.replace(",", ".")), [])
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


def place_or_zone(board: Board, text: str) -> HexSet:
    """A zone, unless the whole text is the name of one hex, which a region or terrain may share."""
    return board.set([place]) if (place := board.find(text)) else parse_zone(board, text)


def _zone_part(board: Board, text: str) -> HexSet:
    radius = 0
    while match := _WITHIN.match(text):
        radius, text = radius + int(match[1]), text[match.end() :]
    if not text.strip():
        raise HexwarError("A hex or a zone is needed.")
    hexes, words = board.none, text.split()
    while words:
        # The longest name wins, so "Hill 203" is that place, not every hill and a hex.
        lengths = range(min(len(words), _LONGEST_NAME), 1, -1)
        items = {n: " ".join(words[:n]).rstrip(",;") for n in (*lengths, 1)}
        length = next((n for n in lengths if _is_name(board, items[n])), 1)
        hexes |= _zone_item(board, items[length]) if items[length] else board.none
        del words[:length]
    return board.within(hexes, radius)


def _is_name(board: Board, text: str) -> bool:
    name = heading_key(text)
    return name in board.regions or name in board.terrains or board.find(text) is not None


def _zone_item(board: Board, item: str) -> HexSet:
    name = heading_key(item) if " " in item else item.casefold()
    if name in board.regions:
        return board.regions[name]
    if name in board.terrains:
        return board.terrain(name)
    if board.find(item) or _AS_NUMBER.fullmatch(item):
        return board.set([parse_hex(board, item)])
    first, dash, last = item.partition("-")
    if not dash:
        places = [name for hex in board.all for name in (hex.label, hex.name) if name]
        names = [*board.regions, *board.terrains, *places]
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


def read_board(
    data: DataFolder,
    kinds: dict[str, list[str]] | None = None,
    *,
    layout: Layout | None = None,
    terrain: str = "map.csv",
    hexsides: str | None = None,
    routes: str | None = None,
    places: str | None = None,
    regions: str | None = None,
    columns: Mapping[str, str] | None = None,
    legend: Mapping[str, str] | None = None,
    origin: tuple[int, int] = (1, 1),
) -> Board:
    """A board from its terrain sheet, with the hexsides, routes, places and regions.

    `maps.csv` may divide it into several maps, each with a title (`map`) and a zone (`where`).

    Args:
        data: The game's folder.
        kinds: The names allowed for each `hex`, `hexside` and `route`, so that a misspelt one is
            refused where it stands.
        layout: The printed grid; by default the `[grid]` of `map.toml`.
        terrain: The terrain sheet: a matrix with or without headings, or a list of hexes.
        hexsides: The sheet of hexsides; by default `hexsides.csv`, if there is one.
        routes: The same for `routes.csv`.
        places: The same for `places.csv`.
        regions: The same for `regions.csv`.
        columns: A list of hexes' own headings for `terrain`, and `hex` or `column` and `row`.
        legend: The terrain that each code in the sheet stands for, such as `{"w": "woods"}`.
        origin: The column and row of the first cell of a matrix without headings.
    """
    grid = layout or data.settings("map.toml", _Grid).grid
    known: dict[str, str] = {}
    codes = {heading_key(code): name for code, name in (legend or {}).items()}

    def kind(row: Row, column: str, of: str) -> str:
        text = row.text(column)
        if of == "hex" and heading_key(text) in codes:
            text = codes[heading_key(text)]
        return row._choice(column, text, kinds[of]) if kinds and of in kinds else heading_key(text)

    def terrain_in(place: tuple[Row, str]) -> str:
        row, column = place
        if (text := row[column]) not in known:
            known[text] = kind(row, column, "hex")
        return known[text]

    def rows(name: str | None, usual: str, *required: str) -> list[Row]:
        return data.sheet(name or usual, *required).rows if name or data.has(usual) else []

    try:
        cells = read_terrain(data, terrain, grid, columns or {}, origin)
        ground = dict(zip(cells, read_each(cells.values(), terrain_in), strict=True))
        del cells  # on a great map they take as much memory as the board
        limits.check_map(terrain, ground, len(set(ground.values())))
        board = Board(grid, ground)
    except DataError:
        raise
    except (HexwarError, KeyError, ValueError, IndexError, AttributeError) as error:
        files = f"{'The grid' if layout else 'map.toml'} and {terrain}"
        raise DataError(f"{files} do not make a map: {error}") from None
    surveyor = Surveyor(board, lambda text: parse_hex(board, text), kind)
    for row in rows(hexsides, "hexsides.csv", "hex", "neighbour"):
        surveyor.hexside(row)
    for row in rows(routes, "routes.csv", "kind"):
        surveyor.route(row)
    surveyor.finish()
    read_each(
        rows(places, "places.csv", "hex", "name"),
        lambda row: board.add_place(hex_in(row, "hex", board), row.text("name")),
    )
    for row in rows(regions, "regions.csv", "region", "where"):
        board.regions[heading_key(row.text("region"))] = zone_in(row, "where", board)
    if data.has("maps.csv"):
        _read_maps(data, board)
    return board


def _read_maps(data: DataFolder, board: Board) -> None:
    sheet, left = data.sheet("maps.csv", "map", "where"), board.all
    for title, row in sheet.keyed("map").items():
        with row.blaming("where"):
            board.add_map(title, zone_in(row, "where", board))
        left -= board.maps[title]
    if left:
        raise DataError(f"{sheet.name}: {left[0]} is on none of the maps.")


def board_to_dict(board: Board) -> dict[str, Any]:
    """A board as JSON data, for the header of a record."""
    maps = {title: [hex.label for hex in hexes] for title, hexes in board.maps.items()}
    return ({"maps": maps} if maps else {}) | {
        "grid": asdict(board.layout),
        "terrain": {n: [[h.column, h.row] for h in board.terrain(n)] for n in board.terrains},
        "hexsides": [[a.label, b.label, feature] for (a, b), feature in board.hexsides.items()],
        "routes": [[r.kind, r.name, [hex.label for hex in r.hexes]] for r in board.routes],
        "places": {hex.label: hex.name for hex in board.all if hex.name},
    }


def board_from_dict(data: dict[str, Any]) -> Board:
    terrain = {(c, r): name for name, cells in data["terrain"].items() for c, r in cells}
    limits.check_map("The map", terrain, len(data["terrain"]))
    board = Board(validate(Layout, data["grid"], "its grid"), terrain)
    for a, b, feature in data["hexsides"]:
        board.add_hexside(board[a], board[b], feature)
    for kind, name, labels in data["routes"]:
        board.add_route(kind, name, [board[label] for label in labels])
    for label, name in data["places"].items():
        board.add_place(board[label], name)
    for title, labels in data.get("maps", {}).items():
        board.add_map(title, board.set(board[label] for label in labels))
    return board

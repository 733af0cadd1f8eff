"""Tiled's hexagonal maps, in XML (.tmx) or JSON (.tmj)."""

import base64
import json
import os
import re
import sys
import zlib
from array import array
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import compress, islice
from pathlib import Path, PureWindowsPath
from typing import Any
from xml.etree.ElementTree import Element

import zstandard

from hexwar_core.data import limits
from hexwar_core.data.cells import read_source
from hexwar_core.data.importers.common import Imported, parse_xml, read_text
from hexwar_core.data.sheets import Sheet
from hexwar_core.data.sources import stated_encoding
from hexwar_core.data.text import WINDOWS
from hexwar_core.errors import DataError, unknown
from hexwar_core.grid.layout import Layout

Node = dict[str, Any]
"""A map, layer or tileset as Tiled's JSON has it."""

NO_TERRAIN = "-"
_TILE = 0x0FFFFFFF
"""The four bits above these flip and rotate a tile's picture."""
_TILE_BYTES = 4
_TILESETS = (".tsx", ".tsj", ".json", ".xml")
_LAYERS = {"layer": "tilelayer", "group": "group", "objectgroup": "objects", "imagelayer": "image"}


@dataclass(frozen=True)
class _Tileset:
    name: str
    first: int
    terrains: dict[int, str]


def read_tiled(path: Path, table: Path | None = None, layers: Sequence[str] = ()) -> Imported:
    """The map in `path`. In each hex the topmost tile that has a terrain counts."""
    try:
        return _read(path, table, layers)
    except KeyError as error:
        raise DataError(f"{path} is not a whole Tiled map: it lacks {error}.") from None
    except (ValueError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise DataError(f"{path} is not a valid Tiled map: {error}.") from None


def _read(path: Path, table: Path | None, wanted: Sequence[str]) -> Imported:
    top, notes = _document(path), list[str]()
    if (kind := top["orientation"]) != "hexagonal":
        raise DataError(f'{path} is a map of the orientation "{kind}", not "hexagonal".')
    axis, index = top["staggeraxis"], top["staggerindex"]
    if axis not in ("x", "y") or index not in ("odd", "even"):
        raise ValueError(f'its stagger is "{axis}", "{index}"')
    entries, read = top.get("tilesets", ()), cache(lambda file: _terrains(_document(file)))
    tilesets = [_tileset(path, entry, notes, read) for entry in entries]
    tilesets.sort(key=lambda tileset: -tileset.first)
    stated = {} if table is None else _read_table(table, tilesets)

    @cache
    def tile(gid: int) -> tuple[str, int, str]:
        tileset = next((each for each in tilesets if each.first <= gid), None)
        if tileset is None:
            raise ValueError(f"the tile {gid} is in none of its tilesets")
        id = gid - tileset.first
        plain = _word(f"{tileset.name if len(tilesets) > 1 else 'tile'} {id}")
        return tileset.name, id, stated.get((tileset.name, id)) or tileset.terrains.get(id) or plain

    terrain: dict[tuple[int, int], str] = {}
    used: Counter[tuple[str, int, str]] = Counter()
    chosen = _chosen(path, top, wanted, notes)
    limits.require_size(f"{path}, unpacked,", _TILE_BYTES * sum(map(_area, chosen)))
    for layer in chosen:
        for cell, gid in _tiles(path, layer):
            used[found := tile(gid)] += 1
            if found[2] != NO_TERRAIN:
                terrain[cell] = found[2]
            limits.require(path, len(terrain), limits.HEXES, "hexes")
    if not terrain:
        raise DataError(f"{path} has no tiles to make hexes of.")
    infinite = top.get("infinite") in (True, "1") or min(map(min, terrain)) < 0
    left, upper = (min(cell[n] for cell in terrain) if infinite else 0 for n in (0, 1))
    terrain = {(x - left + 1, y - upper + 1): name for (x, y), name in terrain.items()}
    width, height = (max(cell[n] for cell in terrain) for n in (0, 1))
    limits.check_map(path, terrain, len(set(terrain.values())))
    # Tiled counts its lines from 0, or from below 0, and the labels count them from 1.
    odd = ((index == "odd") + 1 - (left if axis == "x" else upper)) % 2
    digits = max(2, len(str(max(width, height))))
    layout = Layout(
        "flat" if axis == "x" else "pointy",
        "odd" if odd else "even",
        label=f"{{column:0{digits}}}{{row:0{digits}}}",
    )
    return Imported(layout, terrain, notes, sorted((*tile, n) for tile, n in used.items()))


def _document(path: Path) -> Node:
    text = read_text(path)
    if text.startswith("<"):
        return _as_json(parse_xml(text, path))
    try:
        return dict(json.loads(text))
    except json.JSONDecodeError as error:
        raise DataError(f"{path} is neither XML nor valid JSON: {error}.") from None


def _as_json(element: Element) -> Node:
    node: Node = dict(element.attrib)
    node["tilesets"] = [_as_json(each) for each in element.findall("tileset")]
    node["tiles"] = [_as_json(each) for each in element.findall("tile")]
    node["properties"] = [
        {"value": each.text} | each.attrib for each in element.findall("properties/property")
    ]
    node["layers"] = [_as_json(e) | {"type": _LAYERS[e.tag]} for e in element if e.tag in _LAYERS]
    node["wangsets"] = [_as_json(each) for each in element.findall("wangsets/wangset")]
    node["colors"] = [each.attrib for each in element.findall("wangcolor")]
    node["wangtiles"] = [each.attrib for each in element.findall("wangtile")]
    if (image := element.find("image")) is not None:
        node["image"] = image.get("source", "")
    if (data := element.find("data")) is not None:
        node |= data.attrib

        def content(holder: Element) -> object:
            plain = "encoding" not in data.attrib
            return [tile.get("gid", 0) for tile in holder.iter("tile")] if plain else holder.text

        chunks = [chunk.attrib | {"data": content(chunk)} for chunk in data.findall("chunk")]
        node |= {"chunks": chunks} if chunks else {"data": content(data)}
    return node


def _word(text: str) -> str:
    return re.sub(r"\W+", "_", text.casefold()).strip("_")


def _tileset(
    path: Path, entry: Node, notes: list[str], read: Callable[[Path], dict[int, str]]
) -> _Tileset:
    first, name = int(entry["firstgid"]), entry.get("name", "")
    if "source" in entry:
        source = PureWindowsPath(entry["source"])
        found = _external(path, source)
        if found is None:
            where = "is not beside the map" if source.anchor else "is missing"
            notes.append(f"The tileset {entry['source']} {where}, so its tiles go by number.")
        name, terrains = source.stem, {} if found is None else read(found)
    else:
        terrains = _terrains(entry)
    name = " ".join(name.encode(errors="replace").decode().split())
    return _Tileset(name or f"tileset {first}", first, terrains)


def _external(path: Path, source: PureWindowsPath) -> Path | None:
    """Tiled writes a path from the map. An absolute one is of another machine, or a trick."""
    for place in [*([] if source.anchor else [source.as_posix()]), source.name]:
        real = Path(os.path.realpath(path.parent / place))
        if real.suffix.lower() in _TILESETS and os.path.isfile(real):  # noqa: PTH113
            return real
    return None


def _terrains(tileset: Node) -> dict[int, str]:
    tiles = tileset.get("tiles", [])
    if isinstance(tiles, dict) or "tileproperties" in tileset:
        tiles = list(_old_tiles(dict(tiles), tileset.get("tileproperties", {})))
    # Tiles may be cut from one picture, or have pictures of one name in several folders.
    pictures: dict[str, set[object]] = {}
    for tile in tiles:
        cut = tuple(str(tile.get(key, 0)) for key in ("image", "x", "y"))
        pictures.setdefault(PureWindowsPath(tile.get("image", "")).stem, set()).add(cut)
    terrains = dict(_painted(tileset))
    for tile in tiles:
        stated = [
            p.get("value") for p in tile.get("properties", ()) if _word(p["name"]) == "terrain"
        ]
        picture = PureWindowsPath(tile.get("image", "")).stem
        words = (*stated, tile.get("class"), tile.get("type"))
        words += (picture,) if len(pictures[picture]) == 1 else ()
        if word := _word(str(next(filter(None, words), ""))):
            terrains[int(tile["id"])] = word
    return terrains


def _painted(tileset: Node) -> Iterator[tuple[int, str]]:
    """Each tile in a terrain set, with the terrain that has most of its corners and edges."""
    for each in tileset.get("wangsets", ()):
        names = {str(n): colour["name"] for n, colour in enumerate(each.get("colors", ()), 1)}
        for tile in each.get("wangtiles", ()):
            if found := [names[n] for n in re.findall(r"\w+", str(tile["wangid"])) if n in names]:
                yield int(tile["tileid"]), _word(max(found, key=found.count))


def _old_tiles(tiles: dict[str, Node], properties: dict[str, Node]) -> Iterator[Node]:
    """Before Tiled 1.2, JSON had both of these by the tile's id."""
    for id in {**tiles, **properties}:
        stated = [{"name": key, "value": value} for key, value in properties.get(id, {}).items()]
        yield tiles.get(id, {}) | {"id": id, "properties": stated}


def _read_table(path: Path, tilesets: Sequence[_Tileset]) -> dict[tuple[str, int], str]:
    names, stated = [tileset.name for tileset in tilesets], dict[tuple[str, int], str]()
    source = read_source(path, str(path), stated_encoding(path.parent, "game.toml") or WINDOWS)
    for row in Sheet(str(path), source, ["tile", "terrain"]):
        alone = len(names) == 1 and not row["tileset"]
        tile = names[0] if alone else row.word("tileset", names), row.integer("tile", least=0)
        if tile in stated:
            raise row.error("tile", f"The tile {tile[1]} is listed twice.")
        stated[tile] = NO_TERRAIN if row["terrain"] == NO_TERRAIN else _word(row["terrain"])
    return stated


def _layers(parent: Node, visible: bool = True) -> Iterator[tuple[Node, bool]]:
    for layer in parent.get("layers", ()):
        shown = visible and layer.get("visible") not in (False, "0")
        yield layer, shown
        yield from _layers(layer, shown)


def _chosen(path: Path, top: Node, wanted: Sequence[str], notes: list[str]) -> list[Node]:
    tiled = [(layer, shown) for layer, shown in _layers(top) if layer["type"] == "tilelayer"]
    names = [layer.get("name", "") for layer, _ in tiled]
    for name in wanted:
        if name not in names:
            raise DataError(f"{path}: {unknown('tile layer', name, names)}")
    chosen = [layer for layer, shown in tiled if (layer.get("name") in wanted if wanted else shown)]
    taken = set(map(id, chosen))
    others = [
        f'"{layer.get("name", "")}"'
        for layer, _ in _layers(top)
        if layer["type"] != "group" and id(layer) not in taken
    ]
    if others and not wanted:
        notes.append(f"Hidden layers, objects and images are left out: {', '.join(others)}.")
    moved = [f'"{each.get("name", "")}"' for each, _ in _layers(top) if _is_moved(each, taken)]
    if moved:
        notes.append(f"Tiles count in their own cells, whatever the offset of {', '.join(moved)}.")
    return chosen


def _is_moved(layer: Node, taken: set[int]) -> bool:
    counts = id(layer) in taken or layer["type"] == "group"
    return counts and any(float(layer.get(key, 0)) for key in ("offsetx", "offsety"))


def _area(layer: Node) -> int:
    return sum(abs(int(c["width"]) * int(c["height"])) for c in layer.get("chunks", [layer]))


def _tiles(path: Path, layer: Node) -> Iterator[tuple[tuple[int, int], int]]:
    where = f'{path}, layer "{layer.get("name", "")}"'
    for chunk in layer.get("chunks", [layer]):
        width, height = int(chunk["width"]), int(chunk["height"])
        if min(width, height) < 0:
            raise DataError(f"{where} cannot be {width:,} by {height:,} tiles.")
        gids = _decode(where, chunk.get("data") or "", layer, width * height)
        if len(gids) != width * height and (gids or chunk is not layer):
            raise DataError(f"{where} does not hold the {width} by {height} tiles that it states.")
        left, top = (0, 0) if chunk is layer else (int(chunk["x"]), int(chunk["y"]))
        for number, gid in compress(enumerate(gids), gids):
            if gid & _TILE:
                yield (left + number % width, top + number // width), gid & _TILE


def _decode(where: str, data: Any, layer: Node, count: int) -> Sequence[int]:
    if not isinstance(data, str):
        return [int(gid) for gid in data]
    if layer.get("encoding") != "base64" or not data.strip():
        return [int(gid[0]) for gid in islice(re.finditer(r"[^\s,]+", data), count + 1)]
    raw, method = base64.b64decode(data), layer.get("compression", "")
    # One tile too many is enough to tell that the data is wrong, however far it would unpack.
    most = _TILE_BYTES * (count + 1)
    try:
        if method == "zstd":
            raw = zstandard.ZstdDecompressor().stream_reader(raw).read(most)
        elif method in ("zlib", "gzip"):
            raw = zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(raw, most)
        elif method:
            raise DataError(f"{where}: {unknown('compression', method, ['zlib', 'gzip', 'zstd'])}")
    except (zstandard.ZstdError, zlib.error) as error:
        raise DataError(f"{where} is damaged: {error}.") from None
    gids = array("I", raw[: len(raw) // 4 * 4])
    if sys.byteorder == "big":
        gids.byteswap()
    return gids

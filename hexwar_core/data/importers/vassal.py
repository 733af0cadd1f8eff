"""The hex grid and numbering of a VASSAL module. Its terrain is only a picture, and stays there."""

import re
import zlib
from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from io import BytesIO
from itertools import pairwise, product
from math import ceil, floor, sqrt
from pathlib import Path
from xml.etree.ElementTree import Element
from zipfile import BadZipFile, ZipFile, is_zipfile

from hexwar_core.data import limits
from hexwar_core.data.importers.common import Imported, parse_xml, read_text
from hexwar_core.data.text import decode
from hexwar_core.errors import DataError, unknown
from hexwar_core.grid.layout import Layout

Polygon = list[tuple[float, float]]

BLANK = "clear"
_IMAGE_HEAD = 4_000_000
_PIXELS = {"": 1, "px": 1, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4, "pt": 96 / 72, "pc": 16}
_DAMAGE = (BadZipFile, zlib.error, EOFError, OSError, RuntimeError)


class _Zone:
    """An outline on a board, and whether the grid in question serves in it."""

    def __init__(self, element: Element, gridded: bool) -> None:
        pairs = (pair.split(",") for pair in element.get("path", "").split(";") if pair.strip())
        self.outline: Polygon = [(float(x), float(y)) for x, y in pairs]
        self.gridded = gridded
        self._crossings: dict[float, list[float]] = {}

    def holds(self, x: float, y: float) -> bool:
        if y not in self._crossings:
            self._crossings[y] = sorted(
                ax + (bx - ax) * (y - ay) / (by - ay)
                for (ax, ay), (bx, by) in pairwise([*self.outline, *self.outline[:1]])
                if (ay > y) != (by > y)
            )
        return bisect(self._crossings[y], x) % 2 == 1


@dataclass(frozen=True)
class _Grid:
    """A hex grid on a board. With `own`, it is the grid of that one of the board's `areas`."""

    name: str
    board: Element
    element: Element
    areas: list[Element]
    own: Element | None = None

    @cached_property
    def zones(self) -> list[_Zone]:
        """Where zones overlap, the first one counts."""
        if self.own is None:
            return [_Zone(area, area.get("useParentGrid") == "true") for area in self.areas]
        first = self.areas[: self.areas.index(self.own) + 1]
        return [_Zone(area, area is self.own) for area in first]

    def covers(self, x: float, y: float) -> bool:
        return next((zone.gridded for zone in self.zones if zone.holds(x, y)), self.own is None)


def read_vassal(path: Path, board: str | None = None) -> Imported:
    """A board's hexes from a module, or from its `buildFile.xml` with `images` beside it."""
    try:
        return _read(path, board)
    except OSError as error:
        raise DataError(f"Cannot read {error.filename or path}: {error.strerror}.") from None
    except (ValueError, ZeroDivisionError, OverflowError) as error:
        raise DataError(f"{path} has a grid that cannot be read: {error}.") from None


def _read(path: Path, wanted: str | None) -> Imported:
    if is_zipfile(path):
        raw = _part(path, "buildFile.xml", None) or _part(path, "buildFile", None)
        if raw is None:
            raise DataError(f"{path} is not a VASSAL module: it holds no buildFile.xml.")
        text = decode(raw, path).strip()
    elif not (text := read_text(path)).startswith("<"):
        raise DataError(f"{path} is damaged, or is not a VASSAL module.")
    grids: dict[str, _Grid] = {}
    namesakes: Counter[str] = Counter()
    for grid in _grids(parse_xml(text, path)):
        name = grid.name
        while name in grids:
            namesakes[grid.name] += 1
            name = f"{grid.name} {namesakes[grid.name] + 1}"
        grids[name] = grid
    if not grids:
        raise DataError(f"{path} has no board with a hex grid.")
    if wanted is not None and wanted not in grids:
        raise DataError(f"{path}: {unknown('board', wanted, grids)}")
    if wanted is None and len(grids) > 1:
        choices = ", ".join(f'"{name}"' for name in grids)
        raise DataError(f"{path} has several hex grids. Choose with --board: {choices}.")
    grid = grids[wanted or next(iter(grids))]
    return _number(path, grid, _size(path, grid.board))


def _part(path: Path, name: str, head: int | None) -> bytes | None:
    """One file of a module, or its first `head` bytes. Nothing is ever unpacked to disk."""
    try:
        with ZipFile(path) as archive:
            if name not in archive.namelist():
                return None
            size = head or archive.getinfo(name).file_size
            limits.require_size(f"{path}, unpacked,", size)
            with archive.open(name) as file:
                return file.read(size)
    except _DAMAGE as error:
        raise DataError(f"{path} is damaged: {error}.") from None


def _children(element: Element, kind: str) -> list[Element]:
    return [child for child in element if child.tag.endswith(kind)]


def _grids(root: Element) -> Iterator[_Grid]:
    for board in (element for element in root.iter() if element.tag.endswith(".Board")):
        name = board.get("name") or "board"
        for holder in (board, *_children(board, "ZonedGrid")):
            areas = _children(holder, ".Zone")
            for grid in _children(holder, "HexGrid"):
                yield _Grid(name, board, grid, areas)
            for area in (area for area in areas if area.get("useParentGrid") != "true"):
                for grid in _children(area, "HexGrid"):
                    yield _Grid(f"{name}/{area.get('name')}", board, grid, areas, area)


def _size(path: Path, board: Element) -> tuple[float, float]:
    image = Path(board.get("image", "")).name
    if image and is_zipfile(path):
        head = _part(path, f"images/{image}", _IMAGE_HEAD)
    elif image and (beside := path.parent / "images" / image).is_file():
        with beside.open("rb") as file:
            head = file.read(_IMAGE_HEAD)
    else:
        head = None
    if size := head and _picture_size(head):
        return size
    if board.get("width") and board.get("height"):
        return float(board.attrib["width"]), float(board.attrib["height"])
    raise DataError(f'{path}: the board\'s picture "{image}" is missing or cannot be read.')


def _picture_size(head: bytes) -> tuple[float, float] | None:
    from PIL import GifImagePlugin, JpegImagePlugin, PngImagePlugin

    # These read only the header, where `Image.open` would refuse a map for its many pixels.
    for kind in (
        PngImagePlugin.PngImageFile,
        JpegImagePlugin.JpegImageFile,
        GifImagePlugin.GifImageFile,
    ):
        with suppress(SyntaxError, OSError, ValueError, EOFError):
            return kind(BytesIO(head)).size
    tag = re.search(r"<svg\s[^>]*", head.decode("latin_1"))
    stated = dict(re.findall(r"""([\w:-]+)\s*=\s*["'](.*?)["']""", tag[0] if tag else ""))
    # As in VASSAL, a side that is not stated is that of the viewBox, or else the other side.
    box = stated.get("viewBox", "").replace(",", " ").split()[2:]
    defaults = box or [stated.get("height", ""), stated.get("width", "")]
    sides = []
    for side, default in zip(("width", "height"), defaults, strict=True):
        length = re.fullmatch(r"([\d.]+(?:e[+-]?\d+)?)(\w*)", stated.get(side, default).strip())
        if length is None or length[2] not in _PIXELS:
            return None
        sides.append(floor(float(length[1]) * _PIXELS[length[2]] + 0.5))
    return sides[0], sides[1]


def _centres(path: Path, grid: _Grid, size: tuple[float, float]) -> Iterator[tuple[int, int]]:
    """The line, and the place along it, of each hex whose centre is on the board."""
    get, sideways = grid.element.get, grid.element.get("sideways") == "true"
    (dx, dy), x0, y0 = _pitch(grid), float(get("x0", 0)), float(get("y0", 32))
    across, along = size[::-1] if sideways else size
    if min(dx, dy) < 1 or (across / dx + 2) * (along / dy + 2) > limits.HEXES:
        raise DataError(f'{path}: the grid of "{grid.name}" has too many hexes.')
    lines = range(ceil(-x0 / dx), ceil((across - x0) / dx))
    for line, place in product(lines, range(floor(-y0 / dy) - 1, ceil((along - y0) / dy))):
        a, b = x0 + line * dx, y0 + (place + line % 2 / 2) * dy
        x, y = (b, a) if sideways else (a, b)
        if 0 <= b < along and grid.covers(x, y):
            yield line, place


def _pitch(grid: _Grid) -> tuple[float, float]:
    dy = float(grid.element.get("dy", 64))
    return float(grid.element.get("dx", dy * sqrt(3) / 2)), dy


def _number(path: Path, grid: _Grid, size: tuple[float, float]) -> Imported:
    """VASSAL's `h` settings number the lines of hexes, even where a sideways grid's are level."""
    numberings = (each for each in grid.element if "Numbering" in each.tag or each.get("hType"))
    notes, numbering = [], next(numberings, None)
    if numbering is None:
        notes.append("The grid has no numbering, so its hexes are labelled by column and row.")
    elif not numbering.tag.endswith(".HexGridNumbering"):
        kind = numbering.tag.rpartition(".")[2]
        notes.append(f"The numbering is a {kind}, which hexwar cannot follow: check the labels.")
    sideways, (dx, dy) = grid.element.get("sideways") == "true", _pitch(grid)
    plain = {"stagger": "false", "first": "V" if sideways else "H"}
    settings = plain if numbering is None else numbering.attrib
    outline = [] if grid.own is None else grid.zones[-1].outline
    width, height = (max(a) - min(a) for a in zip(*outline, strict=True)) if outline else size
    # A descending count starts from these, each of which VASSAL takes by the other axis's pitch.
    ends = {"h": floor(width / dy + 0.5), "v": floor(height / dx + 0.5)}
    across, along = "vh" if sideways else "hv"
    falls = {axis: settings.get(f"{axis}Descend") == "true" for axis in "hv"}
    lettered = {axis: settings.get(f"{axis}Type", "N").startswith("A") for axis in "hv"}
    start = {axis: int(settings.get(f"{axis}Off", 1)) + lettered[axis] for axis in "hv"}
    stagger = settings.get("stagger", "true") == "true"
    cells = []
    for line, place in _centres(path, grid, size):
        place += stagger and line % 2
        cells.append(
            (
                start["h"] + (ends[across] - line if falls[across] else line),
                start["v"] + (ends[along] - place if falls[along] else place),
            )
        )
    if numbering is None and cells:
        first = [2 * ((1 - min(line for line, _ in cells) + 1) // 2), 1 - min(p for _, p in cells)]
        cells = [(line + first[0], place + first[1]) for line, place in cells]
    kept = [
        (line, place) for line, place in cells if line >= lettered["h"] and place >= lettered["v"]
    ]
    if not kept or max(map(max, kept)) > limits.FARTHEST:
        raise DataError(f'{path}: the grid of "{grid.name}" has no hex numbered from 0 to 9999.')
    if lost := len(cells) - len(kept):
        notes.append(f"{lost:,} hexes in the margin have negative numbers, and are left out.")
    # VASSAL's odd lines lie half a hex further down the page; its stagger and descent each turn
    # that round, as the printed numbers see it.
    first_line = start["h"] + ends[across] * falls[across]
    odd_lead = (first_line + 1 + stagger + falls[along]) % 2
    layout = Layout(
        "pointy" if sideways else "flat",
        "odd" if odd_lead else "even",
        "bottom" if falls["v"] else "top",
        "right" if falls["h"] else "left",
    )
    terrain = {(cell[1], cell[0]) if sideways else cell: BLANK for cell in kept}
    layout = replace(layout, label=_label(settings, sideways))
    [(label, uses)] = Counter(layout.name(*cell) for cell in terrain).most_common(1)
    if uses > 1:
        apart = {"sep": ".", "hLeading": "1", "vLeading": "1", "locationFormat": ""}
        layout = replace(layout, label=_label(settings | apart, sideways))
        notes.append(f"VASSAL calls {uses} hexes {label}, so labels get zeros and a full stop.")
    for area, zone in zip(grid.areas, grid.zones, strict=False):
        if zone.gridded and re.search(r".\$gridL|gridLocation\$.", area.get("locationFormat", "")):
            notes.append(f'Labels are without what the zone "{area.get("name")}" adds to them.')
    return Imported(layout, terrain, notes)


def _label(settings: dict[str, str], sideways: bool) -> str:
    def literal(text: str) -> str:
        return text.replace("{", "{{").replace("}", "}}")

    def field(axis: str, name: str) -> str:
        digits = min(int(settings.get(f"{axis}Leading", 1)), 3) + 1
        lettered = settings.get(f"{axis}Type", "N").startswith("A")
        return f"{{{name}{':A' if lettered else f':0{digits}' if digits > 1 else ''}}}"

    line, place = ("row", "column") if sideways else ("column", "row")
    parts = [field("h", line), field("v", place)]
    order = parts if settings.get("first", "H").startswith("H") else parts[::-1]
    plain = literal(settings.get("sep", "")).join(order)
    label = literal(settings.get("locationFormat", ""))
    for name, value in {"gridLocation": plain, "column": parts[0], "row": parts[1]}.items():
        label = label.replace(f"${name}$", value)
    return label if "$" not in label and all(label.count(part) == 1 for part in parts) else plain

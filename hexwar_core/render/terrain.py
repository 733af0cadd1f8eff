"""The board: hexes, hexsides, routes and labels."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from math import cos, radians, sin, sqrt

from hexwar_core.grid.board import Board, Hex, HexSet
from hexwar_core.render.style import Fill, Line, Style
from hexwar_core.render.svg import Point, element, polyline, shifted, text

PITCH = 48
"""From one hex's centre to the next."""

RADIUS = PITCH / sqrt(3)

_PATTERNS = {
    "water": ("M-12 4q3 -3 6 0t6 0M2 -4q3 -3 6 0t6 0", "none", "#8bb9d6"),
    "buildings": (
        "M-13 -8h8v7h-8ZM-2 -11h7v8h-7ZM7 -4h7v8h-7ZM-9 3h9v7h-9ZM2 6h6v6h-6Z",
        "#5d5148",
        "none",
    ),
    "works": ("M-16 -9h8v-5h16v5h8v18h-8v5h-16v-5h-8Z", "none", "#7a5a2e"),
    "marsh": (
        "M-14 -3h10M-9 -3v-5M-12 -3l-2 -4M-6 -3l2 -4M3 9h10M8 9v-5M5 9l-2 -4M11 9l2 -4",
        "none",
        "#4d7a62",
    ),
    "trees": ("M-12 6l5 -12l5 12ZM2 11l5 -12l5 12ZM0 -4l4 -10l4 10Z", "#5f8a4f", "none"),
    "stones": (
        "M-13 -3h4v3h-4ZM-2 -8h3v3h-3ZM8 -3h5v3h-5ZM-7 8h4v3h-4ZM4 9h3v3h-3ZM-2 1h3v2h-3Z",
        "#7c7368",
        "none",
    ),
    "rocks": ("M-15 7l7 -11l7 11M0 3l6 -9l7 11", "none", "#7d6640"),
}


_MAP_TITLE, _MAP_GAP = 36, 2


def _side_by_side(board: Board, points: Mapping[Hex, Point]) -> dict[Hex, Point]:
    """Several maps in a row with their tops level, however far apart their numbers put them."""
    moved: dict[Hex, Point] = {}
    start = 0.0
    for hexes in board.maps.values():
        left, top = (min(points[hex][axis] for hex in hexes) for axis in (0, 1))
        moved |= {hex: (points[hex][0] - left + start, points[hex][1] - top) for hex in hexes}
        start = max(moved[hex][0] for hex in hexes) + _MAP_GAP
    return moved


class Page:
    """Where a board's hexes fall on the page."""

    def __init__(self, board: Board) -> None:
        self.board = board
        points = {hex: board.layout.point(*hex.axial) for hex in board.all}
        points |= _side_by_side(board, points)
        left, top = (min(point[axis] for point in points.values()) for axis in (0, 1))
        self.centres = {
            hex: (
                (x - left) * PITCH + RADIUS,
                (y - top) * PITCH + RADIUS + _MAP_TITLE * bool(board.maps),
            )
            for hex, (x, y) in points.items()
        }
        self.width, self.height = (
            max(point[axis] for point in self.centres.values()) + RADIUS for axis in (0, 1)
        )
        first = 0 if board.layout.orientation == "flat" else 30
        angles = [radians(first + 60 * corner) for corner in range(6)]
        self.outline = polyline((RADIUS * cos(a), RADIUS * sin(a)) for a in angles) + "Z"

    def hexside(self, a: Hex, b: Hex) -> tuple[Point, Point, Point]:
        """The two ends of the edge between two hexes, and the unit step from `a` towards `b`."""
        (ax, ay), (bx, by) = self.centres[a], self.centres[b]
        dx, dy, half = (bx - ax) / PITCH, (by - ay) / PITCH, RADIUS / 2
        x, y = (ax + bx) / 2, (ay + by) / 2
        return (x - dy * half, y + dx * half), (x + dy * half, y - dx * half), (dx, dy)

    def border(self, hexes: HexSet) -> str:
        """The `d` of the edges between these hexes and the rest of the map."""
        pairs = [(a, b) for a in hexes for b in a.neighbours if b not in hexes]
        return "".join(polyline(self.hexside(a, b)[:2]) for a, b in pairs)


def tile(page: Page, fill: Fill) -> str:
    grid = "#9dc3db" if fill.pattern == "water" else "#cdbf9b"
    parts = element("path", d=page.outline, fill=fill.colour, stroke=grid, stroke_width=0.8)
    if fill.pattern:
        shape, inside, outline = _PATTERNS[fill.pattern]
        parts += element("path", d=shape, fill=inside, stroke=outline, stroke_width=1.4)
    return parts


def stroke(shape: str, line: Line) -> str:
    return element(
        "path", d=shape, fill="none", stroke=line.colour, stroke_width=line.width,
        stroke_dasharray="7 5" if line.dashed else None, stroke_linecap="round",
        stroke_linejoin="round",
    )  # fmt: skip


def edge(start: Point, end: Point, downhill: Point, line: Line) -> str:
    """A hexside feature. Its ticks point down the slope, as on a survey map."""
    ticks = ""
    for share in (0.17, 0.5, 0.83) if line.ticks else ():
        x, y = (a + (b - a) * share for a, b in zip(start, end, strict=True))
        length = 3 + line.width * 1.3
        ticks += polyline([(x, y), (x + downhill[0] * length, y + downhill[1] * length)])
    thin = Line(colour=line.colour, width=line.width / 2)
    return stroke(polyline([start, end]), line) + (stroke(ticks, thin) if ticks else "")


def _curve(points: list[Point]) -> str:
    """A route from centre to centre, rounded through the middle of each hexside."""
    middles = [((ax + bx) / 2, (ay + by) / 2) for (ax, ay), (bx, by) in pairwise(points)]
    bends = zip(points[1:], middles[1:], strict=False)
    turns = "".join(f"Q{cx:.1f} {cy:.1f} {x:.1f} {y:.1f}" for (cx, cy), (x, y) in bends)
    return polyline([points[0], *middles[:1]]) + turns + "L{:.1f} {:.1f}".format(*points[-1])


def ground(page: Page, style: Style, marked: Mapping[str, HexSet] | None = None) -> Iterator[str]:
    board = page.board
    tiles = [
        element("g", [tile(page, style.fill(name))], id=f"terrain{number}")
        for number, name in enumerate(board.terrains)
    ]
    yield element("defs", tiles)
    water = board.none
    for number, name in enumerate(board.terrains):
        if style.fill(name).pattern == "water":
            water |= board.terrain(name)
        for hex in board.terrain(name):
            x, y = page.centres[hex]
            yield element("use", href=f"#terrain{number}", x=x, y=y)
    for name, marked_hexes in (marked or {}).items():
        drawn = tile(page, style.hex_markers[name])
        yield from (shifted([drawn], *page.centres[hex]) for hex in marked_hexes)
    yield stroke(page.border(water), Line(colour="#3f7fa8", width=2.5))
    for (upper, lower), feature in board.hexsides.items():
        yield edge(*page.hexside(upper, lower), style.line(feature))
    for route in board.routes:
        if route.hexes:
            yield stroke(_curve([page.centres[hex] for hex in route.hexes]), style.line(route.kind))
    labels = [
        text(hex.label, x, y - 15.5) for hex, (x, y) in page.centres.items() if hex not in water
    ]
    yield element("g", labels, font_size=7.5, fill="#94855f", text_anchor="middle")
    for title, sheet in board.maps.items():
        left = min(page.centres[hex][0] for hex in sheet) - RADIUS
        yield text(title, left, _MAP_TITLE - 10, font_size=22, font_weight="bold")
    for name, label in style.regions.items():
        if hexes := board.regions.get(name):
            yield stroke(page.border(hexes), Line(colour="#2d5d8f", dashed=True))
            x, y = page.centres[hexes[len(hexes) // 2]]
            yield text(label, x, y + 11, font_size=24, fill="#2d5d8f", text_anchor="middle")

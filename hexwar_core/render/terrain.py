"""The board: hexes, hexsides, routes and labels."""

from collections.abc import Callable, Iterator, Mapping
from itertools import combinations, pairwise
from math import cos, hypot, radians, sin, sqrt
from zlib import crc32

from hexwar_core.grid.board import Board, Hex, HexSet, Route
from hexwar_core.render import lines
from hexwar_core.render.lines import OUTLINE, casing, crossing, halfway, route, scatter, stroke
from hexwar_core.render.style import Fill, Line, Style
from hexwar_core.render.svg import Point, element, polyline, scaled, shifted, text

PITCH = 48
"""From one hex's centre to the next."""

RADIUS = PITCH / sqrt(3)

CROSSINGS = {"bridges": "bridge", "fords": "ford"}
"""The regions whose hexes are drawn with a crossing."""

_GRID = {"stroke": "#5c4a26", "stroke_opacity": 0.17}
_VARIETIES = ("", "scale(-1 1)", "translate(2 -3)scale(0.85)", "translate(-1 2)scale(-0.9 1.1)")
"""So that neighbours of one terrain are not all alike."""

_CROWNS = "".join(
    f"M{x} {y}a3.5 3.5 0 0 1 -2 -6a4 4 0 0 1 8 0a3.5 3.5 0 0 1 -2 6Z"
    for x, y in ((-12, 3), (1, -5), (10, 6), (-1, 13))
)
# Each pattern's shapes, with their fill, outline and its width.
_PATTERNS: dict[str, list[tuple[str, str, str | None, float | None]]] = {
    "water": [("M-12 4q3 -3 6 0t6 0M2 -4q3 -3 6 0t6 0", "none", "#93bfda", 1.2)],
    "buildings": [
        ("M-13 -8h8v7h-8ZM-2 -11h7v8h-7ZM7 -4h7v8h-7Z", "#5d5148", None, None),
        ("M-9 3h9v7h-9ZM2 6h6v6h-6Z", "#7d4a3c", None, None),
    ],
    "marsh": [
        ("M-14 -3h10M-9 -3v-5M-12 -3l-2 -4M-6 -3l2 -4", "none", "#4d7a62", 1.2),
        ("M3 9h10M8 9v-5M5 9l-2 -4M11 9l2 -4", "none", "#4d7a62", 1.2),
    ],
    "trees": [
        ("M-10 2v5M1 12v5M3 -6v5M12 5v5", "none", "#5a4527", 1.4),
        (_CROWNS, "#6f9a58", "#48703c", 0.8),
    ],
    "stones": [
        ("M-13 -3h4v3h-4ZM-2 -8h3v3h-3ZM8 -3h5v3h-5Z", "#8a8176", None, None),
        ("M-7 8h4v3h-4ZM4 9h3v3h-3ZM-2 1h3v2h-3Z", "#8a8176", None, None),
    ],
    "rocks": [
        ("M-10 1q5 0 9 9h-7q1 -5 -2 -9M6 -9q6 0 10 10h-8q1 -6 -2 -10", "#b79d70", None, None),
        ("M-19 10q9 -18 18 0M-3 -1q9 -17 19 2M3 15q5 -8 10 -1", "none", "#94794b", 1.1),
    ],
    "peaks": [
        ("M0 5l8 -15l10 15ZM-18 14l11 -21l13 21Z", "#d9c7a3", "#6e5836", 0.8),
        ("M8 -10l10 15h-8ZM-7 -7l13 21h-11Z", "#86704b", None, None),
    ],
    "dunes": [("M-15 -2q6 -5 12 -1M2 10q6 -5 12 -1", "none", "#d2b571", 1.3)],
    "cross": [("M-8 -8L8 8M-8 8L8 -8", "none", "#b3261e", 4)],
    "slash": [("M-8 8L8 -8", "none", "#b3261e", 4)],
    "ring": [("M-6 0a6 6 0 1 0 12 0a6 6 0 1 0 -12 0", "#fffaf0", "#1f4d7a", 2.5)],
}  # fmt: skip

_MAP_TITLE, _MAP_GAP, _HEXES_A_PATH = 36, 2, 25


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
        corners = [(RADIUS * cos(angle), RADIUS * sin(angle)) for angle in angles]
        self.outline = polyline(corners) + "Z"
        # The same outline from wherever the pen is.
        steps = ((x - a, y - b) for (a, b), (x, y) in pairwise([(0.0, 0.0), *corners]))
        self.steps = polyline(steps).lower() + "z"

    def hexside(self, a: Hex, b: Hex) -> tuple[Point, Point, Point]:
        """The two ends of the edge between two hexes, and the unit step from `a` towards `b`."""
        (ax, ay), (bx, by) = self.centres[a], self.centres[b]
        dx, dy, half = (bx - ax) / PITCH, (by - ay) / PITCH, RADIUS / 2
        x, y = (ax + bx) / 2, (ay + by) / 2
        return (x - dy * half, y + dx * half), (x + dy * half, y - dx * half), (dx, dy)

    def border(self, hexes: HexSet, skip: Callable[[Hex, Hex], bool] = lambda a, b: False) -> str:
        """The `d` of the edges between these hexes and the rest of the map."""
        pairs = [(a, b) for a in hexes for b in a.neighbours if b not in hexes and not skip(a, b)]
        return "".join(polyline(self.hexside(a, b)[:2]) for a, b in pairs)


def tile(page: Page, fill: Fill) -> str:
    """A hex marker with no colour leaves the terrain under it as it is."""
    return _coloured(page.outline, fill) + _pattern(page, fill)


def _coloured(shape: str, fill: Fill) -> str:
    grid = {"stroke": "#9dc3db"} if fill.pattern == "water" else _GRID
    return element("path", d=shape, fill=fill.colour, **grid) * (fill.colour != "none")


def _pattern(page: Page, fill: Fill, variety: str = "") -> str:
    if fill.pattern == "works":  # round the rim, where no counter hides it
        wall = {"d": page.outline, "fill": "none", "stroke": "#4d3a26"}
        merlons = element("path", stroke_width=5, stroke_dasharray="4.6", **wall)
        return scaled(element("path", stroke_width=2, **wall), 0.84) + scaled(merlons, 0.9)
    return "".join(
        element("path", d=d, fill=inside, stroke=pen, stroke_width=width, transform=variety or None)
        for d, inside, pen, width in _PATTERNS.get(fill.pattern, ())
    )


def _water(board: Board, style: Style) -> HexSet:
    wet = (name for name in board.terrains if style.fill(name).pattern == "water")
    return board.set(hex for name in wet for hex in board.terrain(name))


def tiles(page: Page, style: Style, prefix: str = "") -> Iterator[str]:
    """The terrain and the coast. `prefix` keeps the ids apart from another map's."""
    board, water = page.board, _water(page.board, style)
    drawings = {
        (name, number): _pattern(page, style.fill(name), variety)
        for name in board.terrains
        for number, variety in enumerate(_VARIETIES)
    }
    # An id that is made from its drawing may safely meet its twin in a notebook.
    ids = {name: f"{prefix}t{crc32(drawing.encode()):x}" for name, drawing in drawings.items()}
    distinct = {ids[name]: drawing for name, drawing in drawings.items()}
    yield element("defs", [element("g", [drawing], id=id) for id, drawing in distinct.items()])

    def laid(hexes: HexSet) -> Iterator[str]:
        for name in board.terrains:
            # A browser draws a few long paths much faster than many short ones.
            centres = [page.centres[hex] for hex in board.terrain(name) & hexes]
            for n in range(0, len(centres), _HEXES_A_PATH):
                run = (polyline([centre]) + page.steps for centre in centres[n : n + _HEXES_A_PATH])
                yield _coloured("".join(run), style.fill(name))
            for x, y in centres if drawings[name, 0] else ():
                id = ids[name, int(scatter((x, y)) * len(_VARIETIES))]
                yield element("use", href=f"#{id}", x=round(x, 1), y=round(y, 1))

    yield from laid(water)
    shore = [(a, b) for a in water for b in a.neighbours if b not in water]
    for colour, width in (("#bcdcec", 26), ("#d3e9f2", 12)) if shore else ():
        # A round end at the map's edge would spill over it.
        for cap, beside in (("butt", 1), ("round", 2)):
            ends = (page.hexside(*pair)[:2] for pair in shore if len(_between(*pair)) == beside)
            if shape := "".join(map(polyline, ends)):
                yield element(
                    "path", d=shape, stroke=colour, stroke_width=width, stroke_linecap=cap
                )
    yield from laid(board.all - water)
    yield stroke(page.border(water), Line(colour="#3f7fa8", width=2))


def features(page: Page, style: Style) -> Iterator[str]:
    """All that lies over the terrain and under the counters, but for place names."""
    board, water = page.board, _water(page.board, style)
    labels = [
        text(hex.label, round(x, 1), round(y - 16.5, 1))
        for hex, (x, y) in page.centres.items()
        if hex not in water
    ]
    look = {"font_size": 7, "fill": "#4a3b22", "fill_opacity": 0.55, "text_anchor": "middle"}
    yield element("g", labels, class_="labels", **look)
    yield from _lines(page, style)
    yield from _crossings(page, style)
    yield from _places(page, style)
    for title, sheet in board.maps.items():
        left = min(page.centres[hex][0] for hex in sheet) - RADIUS
        yield text(title, left, _MAP_TITLE - 10, font_size=22, font_weight="bold")
    yield from _regions(page, style)
    yield from _signs(page, style)


def _places(page: Page, style: Style) -> Iterator[str]:
    """A dot or some houses for each place whose terrain does not show it."""
    houses = scaled(tile(page, Fill(colour="none", pattern="buildings")), 0.8)
    dot = element("circle", r=3, fill="#2b2118", stroke="#fffaf0")
    for hex, centre in page.centres.items():
        pattern = style.fill(hex.terrain).pattern
        if hex.name and pattern not in ("buildings", "water"):
            yield shifted([houses if style.towns and pattern != "stones" else dot], *centre)


def _signs(page: Page, style: Style) -> Iterator[str]:
    """Each hex is tinted, and one in each group of them bears the words."""
    tint = element("path", d=page.outline, fill=OUTLINE.colour, fill_opacity=0.14)
    look = {"font_size": 9.5, "font_weight": "bold", "text_anchor": "middle"}
    for words, labels in style.signs.items():
        hexes = page.board.set(page.board[label] for label in labels)
        yield stroke(page.border(hexes), OUTLINE)
        sign = [text(word, 0, 10 * n, **look) for n, word in enumerate(words.rsplit(" ", 1))]
        for hex in hexes:
            is_first = not any(other in hexes and other < hex for other in hex.neighbours)
            yield shifted([tint, *sign * is_first], *page.centres[hex], fill=OUTLINE.colour)


def _hexside_line(board: Board, style: Style, pair: tuple[Hex, Hex]) -> Line:
    """A crossing that the style leaves out is drawn on the water that it interrupts."""
    feature = board.hexsides[pair]
    line = style.line(feature)
    if line.crossing and feature not in style.lines:
        beside = (board.hexside(a, c) for a, b in (pair, pair[::-1]) for c in _between(a, b))
        waters = [style.line(name) for name in beside if name and style.line(name).water]
        return (waters or [line])[0].model_copy(update={"crossing": line.crossing})
    return line


def _between(a: Hex, b: Hex) -> list[Hex]:
    return [hex for hex in a.neighbours if hex in b.neighbours]


def _course(page: Page, style: Style, way: Route) -> str:
    """Through its hexes' centres. At a junction it ends on the other route, which cuts corners."""
    points, is_river = [page.centres[hex] for hex in way.hexes], style.line(way.kind).water
    for end in (0, -1):
        for other in sorted(page.board.routes, key=lambda other: other.kind == way.kind):
            if way.hexes[end] in other.hexes[1:-1]:
                n = other.hexes.index(way.hexes[end], 1)
                (ax, ay), (x, y), (bx, by) = (page.centres[h] for h in other.hexes[n - 1 : n + 2])
                points[end] = (ax + 6 * x + bx) / 8, (ay + 6 * y + by) / 8
    first, last = (_onward(page, style, way, way.hexes[end]) for end in (0, -1))
    points = [*first, *points, *last]
    return lines.curve(lines.meander(points) if is_river else points)


def _onward(page: Page, style: Style, way: Route, end: Hex) -> list[Point]:
    """Where a route goes beyond its last hex: off the map or, for a river, into other water."""
    board, (x, y), is_river = page.board, page.centres[end], style.line(way.kind).water
    others = (r for r in board.routes if r is not way and style.line(r.kind).water == is_river)
    joined = board.set(hex for each in others for hex in each.hexes)
    if end in joined:
        return []
    for hex in end.neighbours if is_river else ():
        if style.fill(hex.terrain).pattern == "water":
            return [halfway((x, y), page.centres[hex])]
    dx, dy = (
        sum(page.centres[end][n] - page.centres[h][n] for h in end.neighbours) for n in (0, 1)
    )
    if (out := hypot(dx, dy)) > 1:
        return [(x + dx / out * PITCH / 2, y + dy / out * PITCH / 2)]
    return [page.centres[hex] for hex in end.neighbours if is_river and hex in joined][:1]


def _lines(page: Page, style: Style) -> Iterator[str]:
    board = page.board
    sides = [(page.hexside(*pair), _hexside_line(board, style, pair)) for pair in board.hexsides]
    banks: dict[Line, list[tuple[Point, Point]]] = {}
    for ends, line in sides:
        if line.water:
            banks.setdefault(line.model_copy(update={"crossing": ""}), []).append(ends[:2])
    routes = [(_course(page, style, r), style.line(r.kind)) for r in board.routes if r.hexes]
    rivers = [(lines.flow(ends), line) for line, ends in banks.items()]
    rivers += [each for each in routes if each[1].water]
    yield from (draw(*each) for draw in (casing, route) for each in rivers)
    for (start, end, way), line in sorted(sides, key=lambda side: side[1].crossing):
        if not line.water:
            yield lines.edge(start, end, way, line)
        elif line.crossing:
            yield crossing(halfway(start, end), way, line.crossing)
    yield from (draw(*each) for draw in (casing, route) for each in routes if not each[1].water)


def _crossings(page: Page, style: Style) -> Iterator[str]:
    """Where a road or railway crosses a river's hexside, and in the hexes that a game lists."""
    board, bridged = page.board, {}
    flows: dict[Hex, Point] = {}
    for each in board.routes:
        line = style.line(each.kind)
        for a, b in pairwise(each.hexes):
            start, end, way = page.hexside(a, b)
            under = style.line(board.hexside(a, b) or "")
            if line.water:
                flows |= {hex: (-way[1], way[0]) for hex in (a, b) if hex not in flows}
            elif under.water and not under.crossing and not under.dashed:
                bridged[min(a, b), max(a, b)] = crossing(halfway(start, end), way, "bridge", False)
    yield from bridged.values()
    for region, kind in CROSSINGS.items():
        for hex in board.regions.get(region, ()):
            yield crossing(page.centres[hex], flows.get(hex, (1, 0)), kind)


def _regions(page: Page, style: Style) -> Iterator[str]:
    """Outlines. Two regions that share a straight line of hexes are parted through its middle."""
    regions = {name: hexes for name in style.regions if (hexes := page.board.regions.get(name))}
    wholes, water = dict(regions), _water(page.board, style)

    def is_shore(a: Hex, b: Hex) -> bool:
        return b in water or style.line(page.board.hexside(a, b) or "").water

    for one, other in combinations(regions, 2):
        points = sorted((page.centres[hex] for hex in regions[one] & regions[other]), key=sum)
        if len(points) > 2 and any(len({round(p[axis]) for p in points}) == 1 for axis in (0, 1)):
            (ax, ay), (bx, by) = points[0], points[-1]
            dx, dy = (2.5 * RADIUS * (far - near > 1) for near, far in ((ax, bx), (ay, by)))
            start = max(ax - dx, 0), max(ay - dy, 0)
            end = min(bx + dx, page.width), min(by + dy, page.height)
            yield stroke(polyline([start, end]), OUTLINE)
            joined = wholes[one] | wholes[other]
            wholes |= {name: joined for name, whole in wholes.items() if whole <= joined}
    for name, hexes in regions.items():
        yield stroke(page.border(wholes[name], is_shore), OUTLINE)
        x, y = page.centres[hexes[len(hexes) // 2]]
        yield text(
            style.regions[name], x, y + 11, font_size=24, fill=OUTLINE.colour, text_anchor="middle"
        )

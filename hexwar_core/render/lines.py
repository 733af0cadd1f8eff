"""Lines on the map: hexside features, routes and the bridges where they meet."""

from collections.abc import Iterable
from itertools import combinations, pairwise
from math import atan2, degrees
from zlib import crc32

from hexwar_core.render.style import Line
from hexwar_core.render.svg import Point, element, polyline

OUTLINE = Line(colour="#7b2f5e", width=2.2, dashed=True)
"""Around a region."""


def stroke(shape: str, line: Line) -> str:
    dashes = f"{4 + 1.5 * line.width:g} {2 + 1.5 * line.width:g}" if line.dashed else None
    return element(
        "path", d=shape, fill="none", stroke=line.colour, stroke_width=line.width,
        stroke_dasharray=dashes, stroke_linecap="round", stroke_linejoin="round",
    )  # fmt: skip


def casing(shape: str, line: Line) -> str:
    """The bank of a river, or the verge of a road. It goes under every line of its kind."""
    if line.dashed or line.ties or line.ticks:
        return ""
    return stroke(shape, Line(colour="#cfe6f2" if line.water else "#fbf4df", width=line.width + 3))


def route(shape: str, line: Line) -> str:
    if not line.ties:
        return stroke(shape, line)
    ties = {"stroke_width": line.width + 5, "stroke_dasharray": "1.3 7"}
    return stroke(shape, line) + element("path", d=shape, fill="none", stroke=line.colour, **ties)


def edge(start: Point, end: Point, downhill: Point, line: Line) -> str:
    """A hexside feature. Its ticks point down the slope, as on a survey map."""
    if line.crossing:
        over = crossing(halfway(start, end), downhill, line.crossing)
        return stroke(polyline([start, end]), line) + over
    teeth, length = "", 4 + line.width * 1.3
    for share in (0.0, 0.25, 0.5, 0.75) if line.ticks else ():
        left, tip, right = (
            (start[0] + (end[0] - start[0]) * part, start[1] + (end[1] - start[1]) * part)
            for part in (share + 0.02, share + 0.125, share + 0.23)
        )
        tip = tip[0] + downhill[0] * length, tip[1] + downhill[1] * length
        teeth += polyline([left, tip, right]) + "Z"
    hachures = element("path", d=teeth, fill=line.colour) if teeth else ""
    return route(polyline([start, end]), line) + hachures


def crossing(centre: Point, way: Point, kind: str, deck: bool = True) -> str:
    """A `bridge` or a `ford` that leads in the direction `way`. A route is its own deck."""
    turn = f"translate({centre[0]:.1f} {centre[1]:.1f}) rotate({degrees(atan2(*way[::-1])):.0f})"
    if kind == "ford":
        stones = {"stroke_width": 3, "stroke_dasharray": "0 5", "stroke_linecap": "round"}
        parts = [element("path", d="M-10 -3H11M-7.5 3H9", stroke="#4a3b2a", **stones)]
    else:
        walls = "M-12 -8.5L-8 -4.5H8L12 -8.5M-12 8.5L-8 4.5H8L12 8.5"
        parts = [element("path", d="M-9 -4.5H9V4.5H-9Z", fill="#f4ead0")] * deck
        parts.append(element("path", d=walls, fill="none", stroke="#2b2118", stroke_width=1.8))
    return element("g", parts, transform=turn, class_=kind)


def halfway(a: Point, b: Point) -> Point:
    return (a[0] + b[0]) / 2, (a[1] + b[1]) / 2


def scatter(point: Point) -> float:
    """A number from 0 to 1 that looks random, and is always the same for one point."""
    return crc32(polyline([point]).encode()) % 1000 / 1000


def meander(points: list[Point]) -> list[Point]:
    """The same course, with a bend to one bank or the other between each two points."""
    course = points[:1]
    for number, (a, b) in enumerate(pairwise(points)):
        (x, y), swing = halfway(a, b), (-1) ** number * (0.42 * scatter(a) - 0.08)
        course += [(x + (a[1] - b[1]) * swing, y + (b[0] - a[0]) * swing), b]
    return course


def flow(hexsides: Iterable[tuple[Point, Point]]) -> str:
    """A river along hexsides, rounded at each corner and through the middle of each."""
    corners: dict[Point, list[Point]] = {}
    for ends in hexsides:
        for x, y in ends:
            corners.setdefault((round(x + 0.01), round(y + 0.01)), []).append(halfway(*ends))
    shape = ""
    for (x, y), middles in corners.items():
        for a, b in combinations(middles if len(middles) > 1 else [*middles, (x, y)], 2):
            shape += f"{polyline([a])}Q{x} {y} {b[0]:.1f} {b[1]:.1f}"
    return shape


def curve(points: list[Point]) -> str:
    """A route from centre to centre, rounded through the middle of each hexside."""
    middles = [halfway(*pair) for pair in pairwise(points)]
    bends = zip(points[1:], middles[1:], strict=False)
    turns = "".join(f"Q{cx:.1f} {cy:.1f} {x:.1f} {y:.1f}" for (cx, cy), (x, y) in bends)
    return polyline([points[0], *middles[:1]]) + turns + "L{:.1f} {:.1f}".format(*points[-1])

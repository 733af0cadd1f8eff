"""Place names, each set where it covers the fewest counters and other names."""

from collections.abc import Iterable, Iterator
from itertools import product
from math import hypot

from hexwar_core.grid.board import Hex
from hexwar_core.render.counters import SIZE
from hexwar_core.render.lines import stroke
from hexwar_core.render.style import Line
from hexwar_core.render.svg import Point, polyline, shifted, text
from hexwar_core.render.terrain import PITCH, Page

Box = tuple[float, float, float, float]
"""A centre, half a width and half a height."""

_FONT_SIZE, _LETTER_WIDTH = 14, 0.6
_SIDES = ((0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1))
_BESIDE = PITCH / 2
_DISTANCES = (_BESIDE, 2 * _BESIDE, 3 * _BESIDE)
_HALF_STACK = SIZE / 2 + 4


def _overlap(one: Box, other: Box) -> float:
    area = 1.0
    for axis in (0, 1):
        gap, halves = abs(one[axis] - other[axis]), (one[axis + 2], other[axis + 2])
        area *= max(0, min(sum(halves) - gap, 2 * min(halves)))
    return area


def _best_place(name: str, centre: Point, taken: list[Box], page: Box) -> tuple[Box, float]:
    """The nearest free place around a hex, or else the least covered, and how far out it is."""
    wide, high = len(name) * _FONT_SIZE * _LETTER_WIDTH / 2, _FONT_SIZE / 2
    places = []
    for distance, (dx, dy) in product(_DISTANCES, _SIDES):
        out = distance / hypot(dx, dy)
        box = centre[0] + dx * (out + wide), centre[1] + dy * (out + high), wide, high
        off_page = 4 * wide * high - _overlap(box, page)
        places.append((round(off_page + sum(_overlap(box, each) for each in taken)), box, distance))
    return min(places, key=lambda place: place[0])[1:]


def _pointer(centre: Point, box: Box) -> str:
    """A line from the edge of a hex to a name that had to stand off from it."""
    dx, dy = (
        min(max(centre[n], box[n] - box[n + 2]), box[n] + box[n + 2]) - centre[n] for n in (0, 1)
    )
    shares = _BESIDE / hypot(dx, dy), 1
    ends = [(centre[0] + dx * share, centre[1] + dy * share) for share in shares]
    return stroke(polyline(ends), Line(colour="#2b2118", width=1))


def place_names(page: Page, occupied: Iterable[Hex] = ()) -> Iterator[str]:
    taken = [(*page.centres[hex], _HALF_STACK, _HALF_STACK) for hex in occupied]
    whole = (page.width / 2, page.height / 2) * 2
    for hex, centre in page.centres.items():
        twin_below = any(
            other.name == hex.name and page.centres[other][::-1] > centre[::-1]
            for other in hex.neighbours
        )
        if not hex.name or twin_below:
            continue
        box, distance = _best_place(hex.name, centre, taken, whole)
        taken.append(box)
        if distance > _BESIDE:
            yield _pointer(centre, box)
        halo = text(hex.name, 0, 5, stroke="#fffaf0", stroke_width=4, stroke_linejoin="round")
        yield shifted(
            [halo, text(hex.name, 0, 5, fill="#2b2118")], *box[:2], class_="place",
            font_size=_FONT_SIZE, font_weight="bold", text_anchor="middle",
        )  # fmt: skip

"""Place names. Each lies on its own hex's edge, over the counters, and points into the hex."""

from collections.abc import Iterable, Iterator

from hexwar_core.grid.board import Hex
from hexwar_core.render.svg import element, shifted, text
from hexwar_core.render.terrain import PITCH, Page

_FONT_SIZE, _LETTER_WIDTH = 10, 0.56


def _plate(name: str, way: int) -> str:
    """It hangs below the origin if `way` is 1, and stands above it if -1."""
    width, middle = len(name) * _FONT_SIZE * _LETTER_WIDTH, 7.5 * way
    shape = f"M0 0l3 {2 * way}H{width / 2 + 3:.1f}v{11 * way}H{-width / 2 - 3:.1f}V{2 * way}H-3Z"
    plate = element("path", d=shape, fill="#fffaf0", stroke="#2b2118", stroke_width=0.5)
    fit = {"textLength": width, "lengthAdjust": "spacingAndGlyphs"}
    return plate + text(name, 0, middle + 3.4, fill="#2b2118", **fit)


def place_names(page: Page, occupied: Iterable[Hex] = ()) -> Iterator[str]:
    """A name goes on the upper edge if a neighbour's name is in its way on the lower."""
    covered, taken = set(occupied), list[tuple[float, float, float]]()
    for hex, (x, y) in page.centres.items():
        twin_below = any(
            other.name == hex.name and page.centres[other][::-1] > (y, x)
            for other in hex.neighbours
        )
        if not hex.name or twin_below:
            continue
        half = len(hex.name) * _FONT_SIZE * _LETTER_WIDTH / 2 + 3
        blocked = any(abs(y - b) < PITCH / 4 and abs(x - a) < half + wide for a, b, wide in taken)
        way = -1 if blocked else 1
        if not blocked:
            taken.append((x, y, half))
        yield shifted(
            [element("g", [_plate(hex.name, way)])], x, y + way * (18 if hex in covered else 16),
            class_="place", data_hex=hex.label, font_size=_FONT_SIZE, font_weight="bold",
            font_family="Georgia, serif", text_anchor="middle",
        )  # fmt: skip

"""A map with a disc on each hex, to show where the fighting was or where it moved."""

from collections.abc import Mapping
from math import sqrt

from hexwar_core.grid.board import Board
from hexwar_core.render.place_names import place_names
from hexwar_core.render.style import Style
from hexwar_core.render.svg import element, tooltip
from hexwar_core.render.terrain import PITCH, Page, features, tiles

_WIDEST = 960
_LARGEST_SCALE = 0.9


def heat_map(board: Board, style: Style, amounts: Mapping[str, float], name: str) -> str:
    """`amounts` are by hex label. `name` keeps this map's ids apart from others on its page."""
    page, top = Page(board), max(map(abs, amounts.values()), default=0)
    discs = []
    for label, amount in sorted(amounts.items(), key=lambda item: (-abs(item[1]), item[0])):
        if amount and (hex := board.find(label)):
            (x, y), radius = page.centres[hex], 0.62 * PITCH * sqrt(abs(amount) / top)
            colour = "#0072b2" if amount > 0 else "#d55e00"
            tip = [tooltip(f"{label}: {amount:+.2f} a game")]
            discs.append(element("circle", tip, cx=x, cy=y, r=radius, fill=colour))
    terrain = "".join([*tiles(page, style, name), *features(page, style)])
    scale = min(_LARGEST_SCALE, _WIDEST / page.width)
    return element(
        "svg",
        [
            element("g", [terrain], opacity=0.6),
            element("g", discs, fill_opacity=0.8, stroke="#ffffff"),
            *place_names(page, board.none),
        ],
        viewBox=f"0 0 {page.width:.0f} {page.height + 12:.0f}",
        width=round(page.width * scale),
        font_family="Helvetica, Arial, sans-serif",
    )

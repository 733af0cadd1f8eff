"""A map with a disc on each hex, to show where the fighting was or where it moved."""

from collections.abc import Mapping, Sequence
from math import sqrt

from hexwar_core.grid.board import Board
from hexwar_core.render.place_names import place_names
from hexwar_core.render.style import Style
from hexwar_core.render.svg import element, tooltip
from hexwar_core.render.terrain import PITCH, Page, features, tiles

_MARGIN, _NARROWEST = 2.5 * PITCH, 10 * PITCH


def heat_map(board: Board, style: Style, amounts: Mapping[str, float], name: str) -> str:
    """`amounts` are by hex label. `name` keeps this map's ids apart from others on its page.

    Only the part of the board that has discs is shown.
    """
    page, top = Page(board), max(map(abs, amounts.values()), default=0)
    discs, centres = [], []
    for label, amount in sorted(amounts.items(), key=lambda item: (-abs(item[1]), item[0])):
        if amount and (hex := board.find(label)):
            (x, y), radius = page.centres[hex], 0.62 * PITCH * sqrt(abs(amount) / top)
            centres.append((x, y))
            colour = "#0072b2" if amount > 0 else "#d55e00"
            tip = [tooltip(f"{label}: {amount:+.2f} a game")]
            discs.append(element("circle", tip, cx=x, cy=y, r=radius, fill=colour))
    terrain = "".join([*tiles(page, style, name), *features(page, style)])
    (left, width), (above, height) = (
        _extent([centre[axis] for centre in centres], size)
        for axis, size in enumerate((page.width, page.height + 12))
    )
    return element(
        "svg",
        [
            element("g", [terrain], opacity=0.6),
            element("g", discs, fill_opacity=0.8, stroke="#ffffff"),
            *place_names(page, board.none),
        ],
        viewBox=f"{left:.0f} {above:.0f} {width:.0f} {height:.0f}",
        font_family="Helvetica, Arial, sans-serif",
    )


def _extent(places: Sequence[float], size: float) -> tuple[float, float]:
    """The start and the length of the stretch to show, along one axis of a page of this size."""
    least, most = min(places, default=0), max(places, default=size)
    length = min(size, max(_NARROWEST, most - least + 2 * _MARGIN))
    return min(max(0, (least + most - length) / 2), size - length), length

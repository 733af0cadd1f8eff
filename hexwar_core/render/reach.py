"""A unit's legal destinations over a map: the rest is dimmed, and each shows its cost."""

from collections.abc import Iterator, Mapping

from hexwar_core.engine.formatting import say
from hexwar_core.grid.board import Hex, HexSet
from hexwar_core.grid.mobility import Points
from hexwar_core.render.svg import element, shifted, text
from hexwar_core.render.terrain import Page

_BLUE = "#005a9c"


def reach_overlay(
    page: Page, start: Hex, costs: Mapping[Hex, Points | None], occupied: HexSet
) -> Iterator[str]:
    veil = element("path", d=page.outline, fill="#3a3a44", fill_opacity=0.25)
    for hex, centre in page.centres.items():
        if hex not in costs and hex != start:
            yield shifted([veil], *centre)
    for hex, cost in costs.items():
        parts = [element("path", d=page.outline, fill="none", stroke=_BLUE, stroke_width=1.2)]
        if cost is not None:
            figure = say(round(float(cost), 2))
            width = 8 + 6 * len(figure)
            badge = [
                element("rect", x=-width / 2, y=9, width=width, height=13, rx=6, fill=_BLUE),
                text(figure, 0, 19.5, font_size=11, fill="#ffffff", text_anchor="middle"),
            ]
            # Beside a counter, so that its values still show.
            parts.append(shifted(badge, *((-19, -15) if hex in occupied else (0, 0))))
        yield shifted(parts, *page.centres[hex], class_="reach", data_hex=hex.label)
    ring = element("path", d=page.outline, fill="none", stroke="#d55e00", stroke_width=4)
    yield shifted([ring], *page.centres[start])

"""Counters and blocks, and what lies on them. Nothing is told by colour alone."""

import re
from collections.abc import Mapping, Sequence

from hexwar_core.engine.pieces import Unit
from hexwar_core.render.style import Paint, Tag
from hexwar_core.render.svg import element, scaled, shifted, text

SIZE = 35

_HALF, _LETTER_WIDTH, _LONGEST_NAME = SIZE / 2, 0.55, 12
_INK, _PAPER = "#1c1813", "#fbf3dc"
_OUTLINES = (
    "M-17.5 -17.5H17.5V17.5H-17.5Z",
    "M-14 -17.5H14L17.5 -14V14L14 17.5H-14L-17.5 14V-14Z",
    "M-10.5 -17.5h21q7 0 7 7v21q0 7 -7 7h-21q-7 0 -7 -7v-21q0 -7 7 -7Z",
)
"""Each side has its own corners: square, clipped or round."""

_RANKS = (((0, -3),), ((-9, -3), (9, -3)), ((0, -11), (-9, 3), (9, 3)))
_FULL_RANKS = ((-9, -11), (9, -11), (-9, 3), (9, 3))


def _fitted(content: str, y: float, size: float, ink: str, room: float = SIZE - 3) -> str:
    """A long text gets narrower letters, not smaller ones, and is as wide in any font."""
    width = min(room, len(content) * size * _LETTER_WIDTH)
    fit = {"textLength": width, "lengthAdjust": "spacingAndGlyphs"} if len(content) > 2 else {}
    weight = "bold" if size > 8 else None
    return text(
        content, 0, y, font_size=size, font_weight=weight, fill=ink, text_anchor="middle", **fit
    )


def _shortened(name: str) -> str:
    """`19th Division` as `19th Div`."""
    words = re.findall(r"[^\W\d]{5,}", name) if " " in name else []
    for word in sorted(words, key=len, reverse=True):
        if len(name) > _LONGEST_NAME:
            name = name.replace(word, word[:3])
    return name


def blank(paint: Paint, seat: int) -> str:
    """The cardboard, for the side in this place at the table."""
    outline = _OUTLINES[seat % len(_OUTLINES)]
    shadow = element("path", d=outline, fill_opacity=0.45, transform="translate(1.2 1.6)")
    card = element("path", d=outline, fill=paint.colour, stroke=_INK, stroke_width=0.7)
    bevel = element("path", d=outline, fill="none", stroke="#ffffff", stroke_opacity=0.25)
    return shadow + card + scaled(bevel, 0.95)


def back(paint: Paint, seat: int) -> str:
    """A counter that lies face down."""
    ring = element("circle", r=12, fill="none", stroke=paint.ink, stroke_opacity=0.5)
    return blank(paint, seat) + ring + _fitted("?", 6, 17, paint.ink)


def counter(unit: Unit, steps: int, values: str, symbol: str, paint: Paint, seat: int) -> str:
    """One counter around the origin. A reduced unit has its values on a white band."""
    parts = [blank(paint, seat), _fitted(_shortened(unit.name), -10, 7.6, paint.ink)]
    ink = paint.ink
    if 0 < steps < unit.steps:
        ink, band = "#a01010", {"x": 0.5 - _HALF, "y": 5.4, "width": SIZE - 1, "height": 10.4}
        parts.append(element("rect", fill="#ffffff", **band))
    weapon, _, rest = values.partition("-")
    if rest and re.search("[A-Za-z]{2}|[A-Z]\\d", weapon):  # too long for one line
        parts += [shifted([scaled(symbol, 0.9)], 0, -3.8), _fitted(weapon, 7.6, 7.4, ink)]
        return "".join([*parts, _fitted(rest, 15.8, 9, ink)])
    parts.append(shifted([scaled(symbol, 1.1 if values else 1.6)], 0, -2 if values else 4))
    return "".join([*parts, _fitted(values, 14.8, 11.5, ink)])


def block(figure: str, paint: Paint) -> str:
    """A wooden block that stands on its edge, with a figure on its sticker."""
    wood = {"fill": paint.colour, "stroke": _INK, "stroke_width": 0.5}
    return "".join([
        element("path", d="M-8.5 7.5l3 1.5H11V-6Z", fill_opacity=0.35),
        element("path", d="M-8.5 -6l1.5 -2.2H10V5.3L8.5 7.5H-8.5Z", **wood),
        element("path", d="M-8.5 -6l1.5 -2.2H10L8.5 -6Z", fill="#ffffff", fill_opacity=0.35),
        element("path", d="M8.5 -6L10 -8.2V5.3L8.5 7.5Z", fill_opacity=0.35),
        element("rect", x=-6.7, y=-4.6, width=13.4, height=10.8, rx=1, fill=_PAPER),
        shifted([scaled(figure, 0.88)], 0, 0.8),
    ])  # fmt: skip


def blocks(unit: Unit, steps: int, figure: str, badge: str, paint: Paint) -> str:
    """A block for each step, behind a plate with the unit's name and its class's badge."""
    places = _RANKS[max(steps, 1) - 1] if steps <= len(_RANKS) else _FULL_RANKS
    name = _shortened(unit.name) + f" ({steps})" * (steps > len(places))
    plate = {"x": -21, "y": 11, "width": 42, "height": 8.6, "rx": 1.5, "stroke_width": 0.5}
    return "".join([
        *(shifted([block(figure, paint)], *place) for place in places),
        element("rect", fill=paint.colour, stroke=_INK, **plate),
        shifted([_fitted(name, 17.8, 7.2, paint.ink, 32)], 4, 0),
        shifted([element("circle", r=14, fill=_PAPER), badge], -17, 15.3, scale=0.34),
    ])  # fmt: skip


def tag(look: Tag) -> str:
    """A marker, around the origin."""
    if look.veil:
        veil = {"x": -_HALF - 1, "y": -_HALF - 1, "width": SIZE + 2, "height": SIZE + 2}
        return element(
            "rect", fill="#fffaf0", fill_opacity=0.15, stroke="#ffffff", stroke_width=1.6,
            stroke_dasharray="3 2.5", **veil,
        )  # fmt: skip
    width = 4 + 4.6 * len(look.sign)
    plate = {"x": -width / 2, "y": -4.2, "width": width, "height": 8.4, "rx": 2}
    letters = {"font_size": 6.6, "font_weight": "bold", "text_anchor": "middle"}
    return element("rect", fill=look.colour, stroke=_INK, stroke_width=0.6, **plate) + text(
        look.sign, 0, 2.4, fill=look.ink, **letters
    )


def pointer(angle: int) -> str:
    """Which way a counter faces. It stands just off the counter's edge."""
    out = 20.5 if angle % 90 else 18
    shape = {"d": f"M-5 -{out}l5 -8l5 8Z", "transform": f"rotate({angle})"}
    return element("path", fill="#b3160f", stroke="#ffffff", stroke_width=0.8, **shape)


def marks(markers: Sequence[str], tags: Mapping[str, Tag], angles: Mapping[str, int]) -> str:
    """All that lies on one counter: its facing, and a tag down its edge for each marker."""
    parts = [tag(look) for look in tags.values() if look.veil]
    parts += [pointer(angles[marker]) for marker in markers if marker in angles]
    for number, look in enumerate(look for look in tags.values() if not look.veil):
        parts.append(shifted([tag(look)], _HALF + 1, -4 + 8.6 * number))
    return "".join(parts)

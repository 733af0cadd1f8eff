"""Dice and chits, 32 across, around the origin."""

from hexwar_core.render.style import Face, Style
from hexwar_core.render.svg import element, text

_SHAPES = {
    "circle": "M-9 0a9 9 0 1 0 18 0a9 9 0 1 0 -18 0",
    "triangle": "M0 -10L10.5 8H-10.5Z",
    "square": "M-8 -8H8V8H-8Z",
    "helmet": "M-8 9V-1Q-8 -8 0 -12Q8 -8 8 -1V9H3V2H6V-1H1.2V6H-1.2V-1H-6V2H-3V9Z",
    "flag": "M-8 11V-11H10L5 -5L10 1H-6V11Z",
    "sword": "M11 -11L10 -6L-1 4L2 7L0 9L-3.5 5.5L-9 11L-11 9L-5.5 3.5L-9 0L-7 -2L-4 1L6 -10Z",
}
_PIPS = {"1": "4", "2": "26", "3": "246", "4": "0268", "5": "02468", "6": "023568"}
"""Each face's places in a square of nine."""


def badge(face: Face) -> str:
    return element("path", d=_SHAPES[face.shape], fill=face.colour)


def die(shown: str, style: Style) -> str:
    """A die that shows pips, a symbol or a number. Any other text is a cardboard chit."""
    is_die = shown in style.dice or shown.isdigit()
    body = {"x": -15, "y": -15, "width": 30, "height": 30, "rx": 6 if is_die else 1}
    parts = [
        element("rect", fill="#8f866f", transform="translate(1.5 2)", **body),
        element("rect", fill="#fffdf5" if is_die else "#e8c15a", stroke="#2b2118", **body),
    ]
    look = {"font_weight": "bold", "text_anchor": "middle", "fill": "#1c1813"}
    if shown in style.dice:
        parts.append(badge(style.dice[shown]))
    elif style.pips and shown in _PIPS:
        places = (divmod(int(place), 3) for place in _PIPS[shown])
        parts += [element("circle", cx=8 * x - 8, cy=8 * y - 8, r=2.9) for y, x in places]
    elif len(shown) < 3:
        parts.append(text(shown, 0, 6, font_size=17, **look))
    else:
        first, _, rest = shown.partition("-")
        for line, y in ((first, -1 if rest else 4), (rest, 10)):
            parts.append(text(line, 0, y, font_size=min(13, 40 / (len(line) or 1)), **look))
    return "".join(parts)

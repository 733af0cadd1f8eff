"""Counters, with the standard unit symbols."""

from collections.abc import Sequence

from hexwar_core.engine.pieces import Unit
from hexwar_core.render.style import Paint
from hexwar_core.render.svg import element, text, tooltip

SIZE = 32

# Each symbol is drawn in a box of 16 by 10 around the origin.
_CROSS = "M-8 -5L8 5M-8 5L8 -5"
_OVAL = "M-3 -2.6h6a2.6 2.6 0 0 1 0 5.2h-6a2.6 2.6 0 0 1 0 -5.2"
_SLASH = "M-8 5L8 -5"
_DOT = "M-1.3 0a1.3 1.3 0 1 0 2.6 0a1.3 1.3 0 1 0 -2.6 0M-0.5 0h1M0 -0.5v1"
_SYMBOLS = {
    "infantry": _CROSS,
    "motorised": f"{_CROSS}M0 -5V5",
    "mechanised": _CROSS + _OVAL,
    "motorcycle": f"{_CROSS}M-3 3.4h6",
    "machine_gun": f"{_CROSS}M-6.8 -5V5M-7.4 -5V5",
    "weapons": f"{_CROSS}M-6.8 -5V5M-7.4 -5V5",
    "parachute": f"{_CROSS}M-3 4q1.5 -2 3 0q1.5 -2 3 0",
    "armour": _OVAL,
    "recon": _OVAL + _SLASH,
    "cavalry": _SLASH,
    "artillery": _DOT,
    "infantry_gun": _CROSS + _DOT,
    "anti_tank": "M-8 5L0 -5L8 5",
    "flak": "M-8 5Q0 -6 8 5",
    "engineer": "M-4 2V-2H4V2M0 -2V2",
    "transport": "M-3 0a3 3 0 1 0 6 0a3 3 0 1 0 -6 0M-3 0h6M0 -3v6",
    "hq": "M-8 -2H8M-8 -3H8M-8 -4H8",
    "leader": "M0 -4L1 -1.2H4L1.6 0.6L2.4 3.6L0 1.8L-2.4 3.6L-1.6 0.6L-4 -1.2H-1Z",
}
_LETTER_WIDTH = 0.58


def _fitted(content: str, y: float, size: float, ink: str, **attributes: object) -> str:
    size = min(size, (SIZE - 2) / max(1, len(content)) / _LETTER_WIDTH)
    return text(content, 0, y, font_size=size, fill=ink, text_anchor="middle", **attributes)


def counter(unit: Unit, steps: int, markers: Sequence[str], paint: Paint) -> str:
    """One counter around the origin. A pale band marks a reduced unit, and a flag each marker."""
    half, ink, values = SIZE / 2, paint.ink, unit.face(steps, markers)
    parts = [
        tooltip(" ".join([unit.name, values, *markers])),
        element(
            "rect", x=-half, y=-half, width=SIZE, height=SIZE, rx=2.5, fill=paint.colour,
            stroke="#222222", stroke_width=0.8,
        ),
    ]  # fmt: skip
    reduced = steps < unit.steps
    if reduced:
        band = {"x": 0.5 - half, "y": 6, "width": SIZE - 1, "height": 9}
        parts.append(element("rect", fill="#ffffff", opacity=0.85, **band))
    symbol = "M-8 -5H8V5H-8Z" + _SYMBOLS.get(unit.type, "")
    parts += [
        _fitted(unit.name, -9, 6.5, ink),
        element("path", d=symbol, fill="none", stroke=ink, transform="translate(0 -1)"),
        _fitted(values, 13.4, 9, "#111111" if reduced else ink, font_weight="bold"),
    ]
    for number, marker in enumerate(markers):
        x, y = half - 1, -4 + 9 * number
        parts.append(element("circle", cx=x, cy=y, r=4.6, fill="#b3261e", stroke="#ffffff"))
        letter = marker[:1].upper()
        parts.append(text(letter, x, y + 2.4, font_size=6.5, fill="#ffffff", text_anchor="middle"))
    return "".join(parts)

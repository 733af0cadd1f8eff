"""SVG elements as text. Whatever a user wrote is escaped here, and stays text."""

import re
from collections.abc import Iterable
from html import escape

Point = tuple[float, float]

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def _value(value: object) -> str:
    text = f"{round(value, 2):g}" if isinstance(value, float) else str(value)
    return escape(_NOT_XML.sub("", text))


def element(name: str, children: Iterable[str] = (), /, **attributes: object) -> str:
    """`children` are elements already. An underscore in an attribute's name becomes a hyphen."""
    pairs = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{_value(value)}"'
        for key, value in attributes.items()
        if value is not None
    )
    inner = "".join(children)
    return f"<{name}{pairs}>{inner}</{name}>" if inner else f"<{name}{pairs}/>"


def text(content: object, x: float, y: float, **attributes: object) -> str:
    return element("text", [_value(content)], x=x, y=y, **attributes)


def tooltip(content: str) -> str:
    return element("title", [_value(content)])


def shifted(
    children: Iterable[str], x: float, y: float, scale: float = 1, **attributes: object
) -> str:
    transform = f"translate({x:.1f} {y:.1f})" + f" scale({scale})" * (scale != 1)
    return element("g", children, transform=transform, **attributes)


def scaled(drawing: str, scale: float) -> str:
    return element("g", [drawing], transform=f"scale({scale})")


def polyline(points: Iterable[Point]) -> str:
    """The `d` of a path through the points."""
    return "M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in points)

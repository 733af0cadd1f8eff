"""How a game looks. A plugin may set any of it in `data/style.toml`; the rest has defaults."""

from collections.abc import Sequence
from colorsys import hls_to_rgb
from typing import Annotated, Literal, Self
from zlib import crc32

from pydantic import BaseModel, ConfigDict, StringConstraints

from hexwar_core.data.files import read_toml, validate
from hexwar_core.data.folder import DataFolder
from hexwar_core.plugin.game import Game

STYLE_FILE = "style.toml"

Colour = Annotated[str, StringConstraints(pattern=r"^(#[0-9a-fA-F]{6}|none)$")]


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Fill(_Part):
    colour: Colour
    pattern: Literal["", "water", "buildings", "works", "marsh", "trees", "rocks", "stones"] = ""


class Line(_Part):
    colour: Colour
    width: float = 2
    dashed: bool = False
    ticks: bool = False


class Paint(_Part):
    colour: Colour
    ink: Colour = "#111111"


_FILLS = {
    "sea": Fill(colour="#a9cfe6", pattern="water"),
    "lake": Fill(colour="#a9cfe6", pattern="water"),
    "river": Fill(colour="#a9cfe6", pattern="water"),
    "city": Fill(colour="#e3d5b8", pattern="buildings"),
    "town": Fill(colour="#e3d5b8", pattern="buildings"),
    "forest": Fill(colour="#a9c491", pattern="trees"),
    "woods": Fill(colour="#a9c491", pattern="trees"),
    "marsh": Fill(colour="#c5d6bd", pattern="marsh"),
    "rough": Fill(colour="#d6bf94", pattern="rocks"),
    "hill": Fill(colour="#d6bf94", pattern="rocks"),
    "mountain": Fill(colour="#b39b77", pattern="rocks"),
    "trench": Fill(colour="#dfc99c", pattern="works"),
    "open": Fill(colour="#f1e6c8"),
    "clear": Fill(colour="#eeebd3"),
}
_LINES = {
    "river": Line(colour="#3f86b8", width=4),
    "road": Line(colour="#9c2f21", width=3),
    "track": Line(colour="#8a6a43", width=1.6, dashed=True),
    "rail": Line(colour="#222222", width=2, dashed=True),
}
_SPARE_FILLS = ("#e4d7ae", "#cfdcb4", "#d9c3a5", "#c9d6d1", "#e0cdc0", "#d3cfa8")
_SIDES = (Paint(colour="#e69f00"), Paint(colour="#56b4e9"), Paint(colour="#cc79a7"))


class Style(_Part):
    """Colours by terrain, hexside feature, route, side and nation, and regions to outline."""

    terrain: dict[str, Fill] = {}
    hex_markers: dict[str, Fill] = {}
    lines: dict[str, Line] = {}
    counters: dict[str, Paint] = {}
    regions: dict[str, str] = {}
    regions_are: str = "lettered area"

    def fill(self, terrain: str) -> Fill:
        spare = Fill(colour=_SPARE_FILLS[crc32(terrain.encode()) % len(_SPARE_FILLS)])
        known = (fill for word, fill in _FILLS.items() if word in terrain.split("_"))
        return self.terrain.get(terrain) or next(known, spare)

    def telling_apart(self, terrains: Sequence[str]) -> Self:
        """This style, with a hue of its own for each terrain that would get a spare colour."""
        spare = [name for name in terrains if self.fill(name).colour in _SPARE_FILLS]
        fills = {}
        for n, name in enumerate(spare):
            shades = hls_to_rgb(n / len(spare), 0.7 + n % 2 * 0.14, 0.5)
            fills[name] = Fill(colour="#" + bytes(round(255 * shade) for shade in shades).hex())
        return self.model_copy(update={"terrain": fills | self.terrain})

    def line(self, kind: str) -> Line:
        known = (line for word, line in _LINES.items() if word in kind)
        return self.lines.get(kind) or next(known, Line(colour="#6b4f2d", width=3))

    def paint(self, sides: tuple[str, ...], side: str, nation: str = "") -> Paint:
        default = _SIDES[sides.index(side) % len(_SIDES)]
        return self.counters.get(nation) or self.counters.get(side) or default


def style_of(game: Game) -> Style:
    return style_in(game._data)


def style_in(data: DataFolder) -> Style:
    path = data.locate(STYLE_FILE)
    return Style() if path is None else validate(Style, read_toml(path), str(path))

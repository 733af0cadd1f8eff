"""How a game looks and what it says. `data/style.toml` may set any of it; the rest has defaults."""

from collections import defaultdict
from collections.abc import Sequence
from colorsys import hls_to_rgb
from typing import Annotated, Any, Literal, Protocol, Self
from zlib import crc32

from pydantic import BaseModel, ConfigDict, StringConstraints

from hexwar_core.data.folder import STYLE, DataFolder
from hexwar_core.data.text import read_toml, validate
from hexwar_core.engine.chance import D6
from hexwar_core.engine.formatting import title_case
from hexwar_core.errors import DataError, HexwarError

LAPSING = ":"
"""Is in the key of a marker that lapses with the phase or turn."""

Colour = Annotated[str, StringConstraints(pattern=r"^(#[0-9a-fA-F]{6}|none)$")]


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Fill(_Part):
    colour: Colour
    pattern: Literal[
        "", "water", "buildings", "works", "marsh", "trees", "rocks", "stones", "peaks", "dunes",
        "cross", "slash", "ring",
    ] = ""  # fmt: skip


class Line(_Part):
    colour: Colour
    width: float = 2
    dashed: bool = False
    ticks: bool = False
    ties: bool = False
    water: bool = False
    crossing: Literal["", "bridge", "ford"] = ""


class Paint(_Part):
    colour: Colour
    ink: Colour = "#111111"


class Face(_Part):
    shape: Literal["circle", "triangle", "square", "helmet", "flag", "sword"]
    colour: Colour = "#111111"


class Tag(_Part):
    sign: Annotated[str, StringConstraints(max_length=3)] = ""
    colour: Colour = "#f4f0e6"
    ink: Colour = "#111111"
    veil: bool = False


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
    "mountain": Fill(colour="#bda580", pattern="peaks"),
    "desert": Fill(colour="#f1dca6", pattern="dunes"),
    "swamp": Fill(colour="#c5d6bd", pattern="marsh"),
    "village": Fill(colour="#e9dfc4", pattern="buildings"),
    "hills": Fill(colour="#d6bf94", pattern="rocks"),
    "mountains": Fill(colour="#bda580", pattern="peaks"),
    "trench": Fill(colour="#dfc99c", pattern="works"),
    "fort": Fill(colour="#d8c6a8", pattern="works"),
    "fortress": Fill(colour="#d8c6a8", pattern="works"),
    "redoubt": Fill(colour="#d8c6a8", pattern="works"),
    "ridge": Fill(colour="#cdb183", pattern="rocks"),
    "plain": Fill(colour="#e6e6c3"),
    "open": Fill(colour="#f1e6c8"),
    "clear": Fill(colour="#e6e6c3"),
}
_LINES = {
    "bridge": Line(colour="#3f86b8", width=5, water=True, crossing="bridge"),
    "ford": Line(colour="#3f86b8", width=5, water=True, crossing="ford"),
    "river": Line(colour="#3f86b8", width=5, water=True),
    "canal": Line(colour="#3f86b8", width=3, water=True),
    "stream": Line(colour="#3f86b8", width=2, water=True),
    "brook": Line(colour="#3f86b8", width=2, water=True),
    "creek": Line(colour="#3f86b8", width=2, water=True),
    "rail": Line(colour="#222222", width=1.6, ties=True),
    "road": Line(colour="#a5502f", width=2.4),
    "track": Line(colour="#8a6a43", width=1.6, dashed=True),
    "trail": Line(colour="#8a6a43", width=1.6, dashed=True),
    "escarpment": Line(colour="#5a3a1c", width=3, ticks=True),
    "cliff": Line(colour="#5a3a1c", width=3, ticks=True),
    "slope": Line(colour="#b08a52", width=2, ticks=True),
}
_SHAKEN = "#ffd92e"
_TAGS = {
    "dg": Tag(sign="DG", colour=_SHAKEN),
    "disorganized": Tag(sign="DG", colour=_SHAKEN),
    "disrupted": Tag(sign="D", colour=_SHAKEN),
    "demoralized": Tag(sign="DM", colour=_SHAKEN),
    "pinned": Tag(sign="P", colour=_SHAKEN),
    "unsupplied": Tag(sign="OS", colour="#a3160f", ink="#ffffff"),
    "out_of_supply": Tag(sign="OS", colour="#a3160f", ink="#ffffff"),
}
_SPARE_FILLS = ("#e4d7ae", "#cfdcb4", "#d9c3a5", "#c9d6d1", "#e0cdc0", "#d3cfa8")
_SIDES = (Paint(colour="#e69f00"), Paint(colour="#56b4e9"), Paint(colour="#cc79a7"))
_NAMED_SIDES = {
    "red": Paint(colour="#b8402a", ink="#ffffff"),
    "blue": Paint(colour="#7db9e8"),
}


class Style(_Part):
    """`docs/data.md` describes the looks, and `docs/table.md` the words."""

    terrain: dict[str, Fill] = {}
    hex_markers: dict[str, Fill] = {}
    lines: dict[str, Line] = {}
    counters: dict[str, Paint] = {}
    markers: dict[str, Tag] = {}
    regions: dict[str, str] = {}
    modifier_rules: dict[str, str] = {}
    regions_are: str = "lettered area"
    signs: dict[str, list[str]] = {}
    towns: bool = False
    symbols: dict[str, str] = {}
    blocks: dict[str, str] = {}
    dice: dict[str, Face] = {}
    pips: bool = False
    values: dict[str, list[str]] = {}
    glossary: dict[str, str] = {}
    glossary_sheets: dict[str, tuple[str, str]] = {}
    prompts: dict[str, str | list[str]] = {}
    verbs: dict[str, str] = {}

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
        # "trail" holds "rail", so a whole word counts first.
        words = sorted(_LINES, key=lambda word: word not in kind.split("_"))
        known = (_LINES[word] for word in words if word in kind)
        return self.lines.get(kind) or next(known, Line(colour="#6b4f2d", width=3))

    def paint(self, sides: tuple[str, ...], side: str, nation: str = "") -> Paint:
        default = _NAMED_SIDES.get(side) or _SIDES[sides.index(side) % len(_SIDES)]
        return self.counters.get(nation) or self.counters.get(side) or default

    def tag(self, marker: str, secret: bool = False) -> Tag | None:
        """`None` for a marker that is not drawn. One that is secret or lapses must be listed."""
        is_minor = secret or LAPSING in marker
        look = self.markers.get(name := marker.rpartition(LAPSING)[2])
        look = look or (None if is_minor else _TAGS.get(marker.lower(), Tag()))
        if look is None or look.colour == "none":
            return None
        return look if look.sign else look.model_copy(update={"sign": name[:2].title()})


class _HasData(Protocol):
    """A loaded `Game`, which lies in a higher layer."""

    _data: DataFolder
    charts: Any


def style_of(game: _HasData) -> Style:
    """The game's style, with what its sheets and its game file add."""
    style = style_in(game._data)
    more = _of_game_file(game.charts) if hasattr(game.charts, "plans") else {}
    more = {key: value for key, value in more.items() if key not in style.model_fields_set}
    return style.model_copy(update=more | {"glossary": _glossary(style, game._data)})


def style_or_default(game: _HasData) -> Style:
    """A mistake in the style is no reason to stop a game. `hexwar map` names it."""
    try:
        return style_of(game)
    except HexwarError:
        return Style()


def _glossary(style: Style, data: DataFolder) -> dict[str, str]:
    found: dict[str, str] = {}
    for sheet, (term, words) in style.glossary_sheets.items():
        rows = data._contents.get(sheet)
        if not isinstance(rows, list):
            raise DataError(f'{STYLE}, glossary_sheets: the game reads no sheet "{sheet}".')
        try:
            cells = (defaultdict(str, row) for row in rows)
            found |= {term.format_map(row): words.format_map(row) for row in cells}
        except (AttributeError, LookupError, ValueError) as error:
            raise DataError(f'{STYLE}, glossary_sheets, "{sheet}": {error}.') from None
    return found | style.glossary


def _of_game_file(charts: Any) -> dict[str, Any]:
    """Its exits and entry hexes, its die and the values on its counters."""
    arrivals = [each for plan in charts.plans.values() for each in plan.arrivals]
    ways = [(each.unit.side, "entry", each.where) for each in arrivals]
    signs: dict[str, list[str]] = {}
    for side, way, zone in dict.fromkeys(
        [*ways, *((each.side, "exit", each.where) for each in charts.settings.exit)]
    ):
        signs.setdefault(f"{title_case(side)} {way}", []).extend(map(str, charts.zones[zone]))
    values = {"2": ["strength", "move"], "3": ["attack", "defence", "move"]}
    return {"signs": signs, "values": values, "pips": charts.table.cells.dice.faces == D6.faces}


def style_in(data: DataFolder) -> Style:
    if (path := data.locate(STYLE)) is None:
        return Style()
    return validate(Style, read_toml(path, data.encoding(path)), str(path))

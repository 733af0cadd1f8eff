"""The parts of one game's picture. Still maps and the replay page are both made of them."""

from collections.abc import Iterable, Iterator, Sequence

from hexwar_core.engine.formatting import title_case
from hexwar_core.engine.pieces import Unit
from hexwar_core.engine.ruleset import Ruleset
from hexwar_core.grid.board import Board, HexSet
from hexwar_core.grid.facing import Compass
from hexwar_core.render import counters, dice
from hexwar_core.render.lines import OUTLINE, crossing, edge, route, stroke
from hexwar_core.render.scenes import HELD, SECRET
from hexwar_core.render.style import LAPSING, Paint, Style, Tag
from hexwar_core.render.svg import element, scaled, shifted, text
from hexwar_core.render.symbols import symbol
from hexwar_core.render.terrain import CROSSINGS, Page, tile
from hexwar_core.rules.facing import PREFIX

OBJECTIVES = "objectives"
"""The region whose hexes are drawn as objectives."""

_GOLD = "#f0c22e"
_STAR = "\N{BLACK STAR}"


def objectives(game: Ruleset, scenario: str) -> HexSet:
    """The board's region of that name, less the hexes that count only in other scenarios."""
    if own := game.scenario(scenario).victory_hexes:
        return game.board.set(own)
    marked = game.board.regions.get(OBJECTIVES, game.board.none)
    return marked and marked - game._other_objectives(scenario)


def spoken(name: str) -> str:
    return name.removesuffix(SECRET).rpartition(LAPSING)[2].replace("_", " ")


class Painter:
    """Each method gives SVG around the origin."""

    def __init__(
        self, board: Board, style: Style, sides: Sequence[str], objectives: HexSet | None = None
    ) -> None:
        self.objectives = board.regions.get(OBJECTIVES, ()) if objectives is None else objectives
        self.board, self.style, self.sides, self.page = board, style, tuple(sides), Page(board)
        compass = Compass(board)
        self._angles = {PREFIX + name: compass.angle(n) for n, name in enumerate(compass.names)}

    def _dress(self, side: str, nation: str = "") -> tuple[Paint, int]:
        return self.style.paint(self.sides, side, nation), self.sides.index(side)

    def counter(self, unit: Unit, steps: int, values: str) -> str:
        style, (paint, seat) = self.style, self._dress(unit.side, unit.nation)
        if values == "?":
            return counters.back(paint, seat)
        code = values.partition(" ")[0]
        type = style.symbols.get(code) or style.symbols.get(unit.type, unit.type)
        if self.stands_aside(unit):
            return scaled(counters.block(symbol(type, "#a3160f"), paint), 1.7)
        if code in style.blocks:
            face = style.dice.get(style.blocks[code])
            badge = dice.badge(face) if face else ""
            return counters.blocks(unit, steps, symbol(type, "#2b2118"), badge, paint)
        return counters.counter(unit, steps, values, symbol(type, paint.ink), paint, seat)

    def stands_aside(self, unit: Unit) -> bool:
        """Whether it stands at a corner of its stack, as a leader does among blocks."""
        return bool(self.style.blocks) and unit.type == "leader"

    def back(self, side: str) -> str:
        return counters.back(*self._dress(side))

    def tags(self, markers: Iterable[str]) -> dict[str, Tag]:
        """The markers that are drawn as tags, by name."""
        looks = {
            spoken(marker): self.style.tag(marker.removesuffix(SECRET), SECRET in marker)
            for marker in markers
            if marker not in self._angles
        }
        return {name: look for name, look in looks.items() if look is not None}

    def marks(self, markers: Sequence[str]) -> str:
        return counters.marks(markers, self.tags(markers), self._angles)

    def ground(self, names: Iterable[str]) -> str:
        """A hex's markers."""
        fills = self.style.hex_markers
        return "".join(tile(self.page, fills[name]) for name in names if name in fills)

    def holder(self, names: Iterable[str]) -> str | None:
        return next((side for side in self.sides if HELD + side in names), None)

    def objective(self, holder: str | None) -> str:
        """A gold rim, with a flag that bears the holder's colour and initials, or a star."""
        shape = {"d": self.page.outline, "fill": "none", "stroke_linejoin": "round"}
        ring = element("path", stroke="#6b4f12", stroke_width=3.8, **shape)
        ring += element("path", stroke=_GOLD, stroke_width=2.4, **shape)
        paint, initials = Paint(colour=_GOLD), _STAR
        if holder is not None:
            shared = sum(side[:1] == holder[:1] for side in self.sides) > 1
            paint, initials = self._dress(holder)[0], holder[: 1 + shared].title()
        flag = element("path", d="M0 14V-6H15V5H0", fill=paint.colour, stroke="#2b2118")
        look = {"font_size": 8.5, "font_weight": "bold", "text_anchor": "middle"}
        return ring + shifted([flag, text(initials, 7.5, 2.6, fill=paint.ink, **look)], 15, -28)

    def key(
        self,
        units: Iterable[tuple[Unit, int, Sequence[str]]],
        hexes: Iterable[tuple[str, Sequence[str]]],
    ) -> Iterator[tuple[str, str]]:
        """Names and drawings for the board, these units' steps and markers, and these hexes'."""
        yield from ((spoken(name), drawing) for name, drawing in self._board_key())
        hexes, units = list(hexes), list(units)
        for name in dict.fromkeys(name for _, names in hexes for name in names):
            if drawing := self.ground([name]):
                yield spoken(name), scaled(drawing, 0.65)
        objectives = {hex.label for hex in self.objectives}
        holders = {self.holder(names) for label, names in hexes if label in objectives}
        if objectives - {label for label, _ in hexes}:
            holders.add(None)
        for side in (side for side in (*self.sides, None) if side in holders):
            name = "objective" if side is None else f"objective, {title_case(side)}"
            yield name, scaled(self.objective(side), 0.55)
        forces = {(self.sides.index(unit.side), unit.nation): unit for unit, _, _ in units}
        for _, unit in sorted(forces.items(), key=lambda force: force[0]):
            cardboard = counters.blank(*self._dress(unit.side, unit.nation))
            yield title_case(unit.nation or unit.side), scaled(cardboard, 0.7)
        if any(0 < steps < unit.steps for unit, steps, _ in units):
            sample = Unit(id="", name="", side="", steps=2)
            reduced = counters.counter(sample, 1, "1", "", Paint(colour="#b9b2a2"), 0)
            yield from [("reduced", scaled(reduced, 0.8))] * (not self.style.blocks)
        markers = sorted({marker for _, _, markers in units for marker in markers})
        if not self._angles.keys().isdisjoint(markers):
            yield "facing", shifted([counters.pointer(0)], 0, 24)
        for name, look in self.tags(markers).items():
            yield name, scaled(counters.tag(look), 0.7 if look.veil else 1.7)

    def _board_key(self) -> Iterator[tuple[str, str]]:
        board, style = self.board, self.style
        for name in board.terrains:
            yield name, scaled(tile(self.page, style.fill(name)), 0.65)
        for name in dict.fromkeys(board.hexsides.values()):
            yield name, edge((-16, -3), (16, -3), (0, 1), style.line(name))
        for name in dict.fromkeys(each.kind for each in board.routes):
            yield name, route("M-16 0H16", style.line(name))
        for region, kind in CROSSINGS.items():
            if board.regions.get(region):
                yield kind, crossing((0, 0), (1, 0), kind)
        if any(board.regions.get(name) for name in style.regions):
            yield style.regions_are, stroke("M-16 0H16", OUTLINE)


def weight(unit: Unit) -> float:
    """The heaviest unit lies on top of a stack."""
    return float(unit.strength(unit.steps))

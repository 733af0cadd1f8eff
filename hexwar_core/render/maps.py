"""A whole map as one SVG document: the board, objectives, counters and a key."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from hexwar_core.engine.pieces import Scenario, Unit
from hexwar_core.engine.play import Play
from hexwar_core.engine.ruleset import Ruleset
from hexwar_core.engine.sequence import Phase
from hexwar_core.grid.board import Board, HexSet
from hexwar_core.grid.facing import Compass
from hexwar_core.mechanics.control import held_by
from hexwar_core.mechanics.facing import PREFIX
from hexwar_core.render.counters import counter
from hexwar_core.render.names import place_names
from hexwar_core.render.style import Line, Style
from hexwar_core.render.svg import element, shifted, text
from hexwar_core.render.terrain import Page, edge, ground, stroke, tile

OBJECTIVES = "objectives"
"""The region whose hexes are drawn as objectives."""

_MARGIN, _TITLE, _KEY_ROW, _KEY_COLUMN, _LEAST_WIDTH = 20, 72, 40, 190, 760
_STACK_STEP = 4.0


def _objective(page: Page, colour: str) -> str:
    shape = {"d": page.outline, "fill": "none", "transform": "scale(0.93)"}
    outer = element("path", stroke="#2b2118", stroke_width=7, **shape)
    return outer + element("path", stroke=colour, stroke_width=4.5, **shape)


def _marked_ground(game: Play[Any], style: Style) -> dict[str, HexSet]:
    """The hexes under each hex marker that the style draws as terrain, whoever's copy it is."""
    found: dict[str, HexSet] = {}
    for key, bits in game._position.hex_marks.items():
        name = key.partition("@")[0].partition(".")[0]
        if name in style.hex_markers:
            found[name] = found.get(name, game.board.none) | game.board.from_bits(bits)
    return found


def _flags(game: Play[Any], unit: Unit) -> list[str]:
    return [marker for marker in game.markers(unit) if not marker.startswith(PREFIX)]


def _pointer(angle: int) -> str:
    shape = {"d": "M-5 -17L0 -31L5 -17L0 -20Z", "transform": f"rotate({angle})"}
    return element("path", fill="#111111", stroke="#ffffff", stroke_width=1, **shape)


def _pieces(game: Play[Any], page: Page, style: Style) -> Iterator[str]:
    compass = Compass(game.board)
    angles = {PREFIX + name: compass.angle(number) for number, name in enumerate(compass.names)}
    for hex in game.board.regions.get(OBJECTIVES, ()):
        holders = [side for side in game.sides if hex in held_by(game, side)]
        colour = style.paint(game.sides, holders[0]).colour if holders else "#ffffff"
        yield shifted([_objective(page, colour)], *page.centres[hex])
    for hex in game.occupied():
        stack = sorted(game.stack(hex), key=lambda unit: unit.strength(game.steps(unit)))
        (x, y), step = page.centres[hex], min(_STACK_STEP, 12 / len(stack))
        for depth, unit in enumerate(stack):
            offset = ((len(stack) - 1) / 2 - depth) * step
            paint = style.paint(game.sides, unit.side, unit.nation)
            drawn = counter(unit, game.steps(unit), _flags(game, unit), paint)
            drawn += "".join(_pointer(angles[m]) for m in game.markers(unit) if m in angles)
            yield shifted([drawn], x + offset, y + offset, class_="counter")


def _key(game: Play[Any], page: Page, style: Style) -> Iterator[tuple[str, str]]:
    board = game.board

    def small(drawing: str) -> str:
        return element("g", [drawing], transform="scale(0.65)")

    for name in board.terrains:
        yield name, small(tile(page, style.fill(name)))
    for name in _marked_ground(game, style):
        yield name, small(tile(page, style.hex_markers[name]))
    if any(len(_flags(game, unit)) < len(game.markers(unit)) for unit in game.units()):
        yield "facing", shifted([_pointer(0)], 0, 23)
    for name in dict.fromkeys(board.hexsides.values()):
        yield name, edge((-16, -3), (16, -3), (0, 1), style.line(name))
    for name in dict.fromkeys(route.kind for route in board.routes):
        yield name, stroke("M-16 0H16", style.line(name))
    if style.regions:
        yield style.regions_are, stroke("M-16 0H16", Line(colour="#2d5d8f", dashed=True))
    unheld = board.regions.get(OBJECTIVES, board.none)
    for side in game.sides:
        if unheld & held_by(game, side):
            unheld -= held_by(game, side)
            colour = style.paint(game.sides, side).colour
            yield f"objective, {side.title()}", small(_objective(page, colour))
    if unheld:
        yield "objective", small(_objective(page, "#ffffff"))
    for side, nation in dict.fromkeys((unit.side, unit.nation) for unit in game.units()):
        colour = style.paint(game.sides, side, nation).colour
        square = element("rect", x=-11, y=-11, width=22, height=22, fill=colour, stroke="#222222")
        yield (nation or side).title(), square
    for marker in sorted({marker for unit in game.units() for marker in _flags(game, unit)}):
        letter = text(marker[:1].upper(), 0, 4, font_size=11, fill="#ffffff", text_anchor="middle")
        yield marker, element("circle", r=8, fill="#b3261e") + letter


def draw_board(board: Board, style: Style, title: str) -> str:
    """A board that belongs to no game yet."""
    table = Ruleset(
        name=title, sides=(), board=board, units=(), scenarios=[Scenario(name="map", last_turn=1)],
        sequence=Phase("Map", lambda game: None), verbs=(), options=None, charts=None, rules={},
        secrets=None, prepare=None, status=None,
    )  # fmt: skip
    style = style.telling_apart(board.terrains)
    return draw(table._blank(table.scenario(), 1), style, title, f"{len(board.all):,} hexes")


def draw(
    game: Play[Any],
    style: Style,
    title: str,
    caption: str,
    overlay: Callable[[Page], Iterable[str]] = lambda page: (),
) -> str:
    """The position as an SVG document. `overlay` draws over the counters."""
    page = Page(game.board)
    width = max(page.width, _LEAST_WIDTH)
    entries, columns = list(_key(game, page, style)), int(width // _KEY_COLUMN)
    key = [
        shifted(
            [drawing, text(name.replace("_", " "), 26, 5, font_size=15)],
            number % columns * _KEY_COLUMN + _MARGIN,
            page.height + (number // columns + 1) * _KEY_ROW - 8,
        )
        for number, (name, drawing) in enumerate(entries)
    ]
    names = place_names(page, game.occupied())
    body = [
        *ground(page, style, _marked_ground(game, style)),
        *_pieces(game, page, style),
        *overlay(page),
        *names,
        *key,
    ]
    size = (
        round(width + 2 * _MARGIN),
        round(page.height + _TITLE + _MARGIN + -(-len(entries) // columns) * _KEY_ROW),
    )
    return element(
        "svg",
        [
            element("rect", width="100%", height="100%", fill="#fffaf0"),
            text(title, _MARGIN, 34, font_size=26, font_weight="bold"),
            text(caption, _MARGIN, 58, font_size=15),
            shifted(body, _MARGIN, _TITLE),
        ],
        xmlns="http://www.w3.org/2000/svg",
        viewBox="0 0 {} {}".format(*size),
        width=size[0],
        height=size[1],
        font_family="Helvetica, Arial, sans-serif",
        fill="#2b2118",
    )

"""A whole map as one SVG document: the board, objectives, counters and a key."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from hexwar_core.engine.formatting import phase_heading, title_case
from hexwar_core.engine.play import Play
from hexwar_core.grid.board import Board
from hexwar_core.render.painter import Painter, objectives, weight
from hexwar_core.render.place_names import place_names
from hexwar_core.render.scenes import Onlooker, Scene
from hexwar_core.render.style import Style
from hexwar_core.render.svg import element, shifted, text, tooltip
from hexwar_core.render.terrain import Page, features, tiles

_MARGIN, _TITLE, _KEY_ROW, _KEY_COLUMN, _LEAST_WIDTH = 20, 72, 40, 190, 760
_STACK_STEP, _STACK_SPREAD = 3.0, 9


def _pieces(game: Play[Any], painter: Painter, scene: Scene) -> Iterator[str]:
    centres = painter.page.centres
    for hex in painter.objectives:
        holder = painter.holder(scene["hexes"].get(hex.label, ()))
        yield shifted([painter.objective(holder)], *centres[hex])
    for hex in game.occupied():
        side, count = scene["face_down"].get(hex.label, ("", 0))
        stack, aside = [painter.back(side) for _ in range(count)], list[str]()
        for unit in sorted(game.stack(hex), key=weight):
            _, steps, *markers = scene["units"][unit.id]
            values = unit.face(steps, game.markers(unit))
            tip = tooltip(" ".join([unit.name, values, *painter.tags(markers)]))
            drawn = tip + painter.counter(unit, steps, values) + painter.marks(markers)
            (aside if painter.stands_aside(unit) else stack).append(drawn)
        x, y = centres[hex]
        for depth, drawn in enumerate(stack):
            offset = ((len(stack) - 1) / 2 - depth) * min(_STACK_STEP, _STACK_SPREAD / len(stack))
            yield shifted([drawn], x + offset, y + offset, class_="counter")
        yield from (shifted([drawn], x + 19, y - 15, 0.55, class_="counter") for drawn in aside)


def draw_moment(game: Play[Any], style: Style, title: str, viewer: str | None) -> str:
    """A state, or with `viewer` a side's view, for a notebook."""
    phasing = game._position.side
    phase = phase_heading(phasing, game.phase) if phasing else game.phase
    whose = f"As the {title_case(viewer)} side sees it" if viewer else "As the referee sees it"
    return draw(game, style, title, f"Turn {game.turn}, {phase}. {whose}.")


def draw_board(board: Board, style: Style, title: str) -> str:
    """A board that belongs to no game yet."""
    painter = Painter(board, style.telling_apart(board.terrains), ())
    page = painter.page
    rings = (shifted([painter.objective(None)], *page.centres[hex]) for hex in painter.objectives)
    layers = [*features(page, painter.style), *rings, *place_names(page)]
    return _document(painter, title, f"{len(board.all):,} hexes", layers, painter.key((), ()))


def draw(
    game: Play[Any],
    style: Style,
    title: str,
    caption: str,
    overlay: Callable[[Page], Iterable[str]] = lambda page: (),
) -> str:
    """The position as an SVG document. `overlay` draws over the counters."""
    painter = Painter(game.board, style, game.sides, objectives(game._ruleset, game.scenario.name))
    onlooker = Onlooker(game.board, game._units, style.hex_markers)
    onlooker.look(game._position)
    page, scene = painter.page, onlooker.scene
    shown = [(unit, game.steps(unit), scene["units"][unit.id][2:]) for unit in game.units()]
    layers = [
        shifted([drawn], *page.centres[game.board[label]])
        for label, markers in scene["hexes"].items()
        if (drawn := painter.ground(markers))
    ]
    layers += [*features(page, style), *_pieces(game, painter, scene), *overlay(page)]
    layers += place_names(page, game.occupied())
    return _document(painter, title, caption, layers, painter.key(shown, scene["hexes"].items()))


def _document(
    painter: Painter, title: str, caption: str, layers: list[str], legend: Iterable[tuple[str, str]]
) -> str:
    """Some layers over the terrain, under a title and above a key of names and drawings."""
    page, width = painter.page, max(painter.page.width, _LEAST_WIDTH)
    entries, columns = list(legend), int(width // _KEY_COLUMN)
    key = [
        shifted(
            [drawing, text(name, 26, 5, font_size=15)],
            number % columns * _KEY_COLUMN + _MARGIN,
            page.height + (number // columns + 1) * _KEY_ROW - 8,
        )
        for number, (name, drawing) in enumerate(entries)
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
            shifted([*tiles(page, painter.style), *layers, *key], _MARGIN, _TITLE),
        ],
        xmlns="http://www.w3.org/2000/svg",
        viewBox="0 0 {} {}".format(*size),
        width=size[0],
        height=size[1],
        font_family="Helvetica, Arial, sans-serif",
        fill="#2b2118",
    )

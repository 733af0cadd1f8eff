"""A view as a small picture, for videos of training."""

from math import cos, radians, sin

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from hexwar_core.engine.state import View
from hexwar_core.grid.board import Hex
from hexwar_core.plugin.game import Game
from hexwar_core.render.style import style_of
from hexwar_core.render.terrain import PITCH, RADIUS, Page
from hexwar_core.rules.control import held_by

_LONGEST_SIDE, _PAPER, _GRID, _INK, _FACE_DOWN = 1024, "#ffffff", "#b9b29c", "#111111", "#777777"


class Painter:
    """Draws terrain, routes, held hexes, and each stack that a side sees with its steps."""

    def __init__(self, game: Game) -> None:
        page, self._style = Page(game.board), style_of(game)
        scale = min(1.0, _LONGEST_SIDE / max(page.width, page.height))
        self._centres = {hex: (x * scale, y * scale) for hex, (x, y) in page.centres.items()}
        self._half = 0.3 * PITCH * scale
        first = 0 if game.board.layout.orientation == "flat" else 30
        angles = [radians(first + 60 * corner) for corner in range(6)]
        self._corners = [(RADIUS * scale * cos(a), RADIUS * scale * sin(a)) for a in angles]
        # Video encoders want even sides.
        width, height = (2 * int(side * scale / 2 + 1) for side in (page.width, page.height))
        self._board = Image.new("RGB", (width, height), _PAPER)
        draw = ImageDraw.Draw(self._board)
        for hex in game.board.all:
            draw.polygon(self._outline(hex), _or(self._style.fill(hex.terrain).colour), _GRID)
        for route in game.board.routes:
            points = [self._centres[hex] for hex in route.hexes]
            draw.line(points, _or(self._style.line(route.kind).colour))

    def _outline(self, hex: Hex) -> list[tuple[float, float]]:
        x, y = self._centres[hex]
        return [(x + across, y + down) for across, down in self._corners]

    def paint(self, view: View) -> NDArray[np.uint8]:
        game, picture, half = view.game, self._board.copy(), self._half
        draw = ImageDraw.Draw(picture)
        for side in game.sides:
            colour = _or(self._style.paint(game.sides, side).colour)
            for hex in held_by(game, side):
                draw.polygon(self._outline(hex), outline=colour, width=2)
        for hex in game.occupied():
            (x, y), stack = self._centres[hex], game.stack(hex)
            paint = self._style.paint(game.sides, stack[0].side) if stack else None
            box = (x - half, y - half, x + half, y + half)
            draw.rectangle(box, _or(paint.colour) if paint else _FACE_DOWN, _INK)
            steps = str(sum(map(game.steps, stack))) if stack else "?"
            draw.text((x, y), steps, _or(paint.ink) if paint else _PAPER, anchor="mm")
        return np.array(picture)


def _or(colour: str) -> str:
    return _PAPER if colour == "none" else colour

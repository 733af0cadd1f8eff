"""The drawings that a page needs, each made once. A counter that nobody saw is never drawn."""

from collections.abc import Sequence
from typing import Any

from hexwar_core.engine.pieces import Unit
from hexwar_core.render.dice import die
from hexwar_core.render.painter import OBJECTIVES, Painter
from hexwar_core.render.wording import values_in_words
from hexwar_core.replay.source import Source
from hexwar_core.rules.facing import PREFIX


class Gallery:
    """Numbers each drawing as it is first asked for.

    Attributes:
        art: The number of each drawing.
        looks: Each way that a counter has looked, with what the page says of it.
    """

    def __init__(self, source: Source) -> None:
        self._source = source
        style = source.display.style
        self.painter = Painter(source.board, style, source.sides)
        self.objectives = [hex.label for hex in source.board.regions.get(OBJECTIVES, ())]
        self.art: dict[str, int] = {"": 0}
        self.looks: list[dict[str, Any]] = []
        self._numbers: dict[tuple[Any, ...], int] = {}
        self._units: list[tuple[Unit, int, Sequence[str]]] = []
        self._hexes: dict[tuple[str, tuple[str, ...]], None] = {}

    def _number(self, drawing: str) -> int:
        return self.art.setdefault(drawing, len(self.art))

    def look(self, id: str, steps: int, markers: Sequence[str], face: str | None) -> int:
        painter, source = self.painter, self._source
        drawn = [m for m in markers if m.startswith(PREFIX) or painter.tags([m])]
        key = (id, steps, face, *drawn)
        if key not in self._numbers:
            unit, faces = source.units[id], source.faces[id]
            values = faces[min(steps, len(faces)) - 1] if face is None else face
            facings = [m.replace("-", " ") for m in drawn if m.startswith(PREFIX)]
            self._numbers[key] = len(self.looks)
            self._units.append((unit, steps, drawn))
            self.looks.append({
                "id": id, "name": "Face down" if values == "?" else unit.name, "side": unit.side,
                "steps": steps, "of": unit.steps, "values": values,
                "about": values_in_words(values, unit.type, painter.style),
                "aside": painter.stands_aside(unit),
                "markers": [*painter.tags(drawn), *facings],
                "weight": source.weights.get(id, unit.steps),
                "art": self._number(painter.counter(unit, steps, values)),
                "marks": self._number(painter.marks(drawn)),
            })  # fmt: skip
        return self._numbers[key]

    def back(self, side: str) -> int:
        if (key := (None, side)) not in self._numbers:
            self._numbers[key] = len(self.looks)
            look = {"name": "Face down", "side": side, "markers": [], "weight": -1, "marks": 0}
            self.looks.append(look | {"art": self._number(self.painter.back(side))})
        return self._numbers[key]

    def die(self, shown: str) -> int:
        return self._number(die(shown, self.painter.style))

    def hex(self, label: str, markers: Sequence[str]) -> list[Any]:
        """What lies under the lines in a hex, what lies over them, its holder and its markers."""
        painter, holder = self.painter, self.painter.holder(markers)
        self._hexes[label, tuple(markers)] = None
        ring = painter.objective(holder) if label in self.objectives else ""
        named = [name for name in markers if name in painter.style.hex_markers]
        return [self._number(painter.ground(markers)), self._number(ring), holder, named]

    def key(self) -> list[tuple[str, int]]:
        entries = self.painter.key(self._units, self._hexes)
        return [(name, self._number(drawing)) for name, drawing in entries]

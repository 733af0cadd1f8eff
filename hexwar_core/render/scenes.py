"""A scene: what one viewer has on the table, as JSON tables that change by patches.

`docs/records.md` lists the tables. A patch has the same shape, and `None` removes an entry.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, TypeAlias

from hexwar_core.engine.pieces import HIDDEN, OUT, Unit
from hexwar_core.engine.play import Play
from hexwar_core.engine.position import Position
from hexwar_core.grid.bitset import BitSet
from hexwar_core.grid.board import Board, Hex

Scene: TypeAlias = dict[str, dict[str, Any]]

BOX, HELD, SECRET = "box:", "held.", "@"
REFEREE = "@"
"""Stands for a side's name."""


def merge(scene: Scene, patch: Mapping[str, Mapping[str, Any]]) -> None:
    for name, entries in patch.items():
        table = scene.setdefault(name, {})
        for key, value in entries.items():
            if value is None:
                table.pop(key, None)
            else:
                table[key] = value


def _base(key: str) -> str:
    return key.partition(SECRET)[0].partition(".")[0]


def _differing(old: Mapping[str, int], new: Mapping[str, int]) -> int:
    bits = 0
    for key in old.keys() | new.keys() if old != new else ():
        bits |= old.get(key, 0) ^ new.get(key, 0)
    return bits


class Onlooker:
    """Follows one viewer's positions, and looks only at what has changed.

    Attributes:
        scene: What it last saw.
    """

    def __init__(self, board: Board, units: Sequence[Unit], hex_markers: Collection[str]) -> None:
        """`hex_markers` are those that are drawn, besides who holds a hex."""
        self._board, self._units, self._hex_markers = board, units, hex_markers
        self.scene: Scene = {}
        self._where: list[Hex | str] = []
        self._steps = b""
        self._marks: dict[str, int] = {}
        self._hex_marks: dict[str, int] | None = None
        self._changed: list[Unit] = []
        self._refereed: set[str] = set()

    def look(self, position: Position) -> Scene:
        """The patch that brings the scene up to this position. It needs no rule code."""
        marks = dict(position.marks)
        self._changed = list(BitSet(self._touched(position, marks), self._units))
        self._where, self._steps, self._marks = position.where[:], bytes(position.steps), marks
        units = {unit.id: self._entry(unit) for unit in self._changed}
        return {
            **self._amend("units", units),
            **self.replace("face_down", _face_down(position)),
            **self._hexes(position.hex_marks),
            **self.replace("hands", _hands(position)),
        }

    def faces(self, game: Play[Any]) -> Scene:
        """The patch for the values that markers change on counters. Call it after `look`."""
        faces: dict[str, str | None] = dict.fromkeys(unit.id for unit in self._changed)
        for unit in self._changed:
            steps, markers = game.steps(unit), game.markers(unit)
            if steps and markers and (face := unit.face(steps, markers)) != unit.face(steps, ()):
                faces[unit.id] = face if unit.id in self.scene["units"] else None
        return self._amend("faces", faces)

    def _touched(self, position: Position, marks: Mapping[str, int]) -> int:
        if not self._where:
            return (1 << len(self._units)) - 1
        bits = _differing(self._marks, marks)
        for old, new in ((self._where, position.where), (self._steps, position.steps)):
            if old != new:
                bits |= sum(1 << n for n, was in enumerate(old) if was != new[n])
        return bits & (1 << len(self._units)) - 1

    def _entry(self, unit: Unit) -> list[Any] | None:
        at = self._where[unit.index]
        if at in (OUT, HIDDEN):
            return None
        markers = {
            _base(key) + SECRET if SECRET in key else key
            for key, bits in self._marks.items()
            if bits >> unit.index & 1
        }
        place = at.label if isinstance(at, Hex) else BOX + at
        return [place, self._steps[unit.index], *sorted(markers)]

    def _hexes(self, hex_marks: Mapping[str, int]) -> Scene:
        # Where the referee keeps the truth, the sides' own copies are only their beliefs.
        self._refereed |= {_base(key) for key in hex_marks if key.endswith(SECRET)}
        drawn: dict[str, int] = {}
        for key, bits in hex_marks.items():
            name = key if key.startswith(HELD) else _base(key)
            belief = name in self._refereed and not key.endswith(SECRET)
            if (key.startswith(HELD) or name in self._hex_markers) and not belief:
                drawn[name] = drawn.get(name, 0) | bits
        if drawn == self._hex_marks:
            return {}
        self._hex_marks = drawn
        hexes: dict[str, list[str]] = {}
        for name in sorted(drawn):
            for hex in self._board.from_bits(drawn[name]):
                hexes.setdefault(hex.label, []).append(name)
        return self.replace("hexes", hexes)

    def replace(self, name: str, table: Mapping[str, Any]) -> Scene:
        """Take a whole table, and give the patch to it."""
        gone = dict.fromkeys(key for key in self.scene.get(name, ()) if key not in table)
        return self._amend(name, {**gone, **table})

    def _amend(self, name: str, entries: Mapping[str, Any]) -> Scene:
        table = self.scene.setdefault(name, {})
        changed = {key: value for key, value in entries.items() if table.get(key) != value}
        merge(self.scene, {name: changed})
        return {name: changed} if changed else {}


def _face_down(position: Position) -> dict[str, list[Any]]:
    return {
        hex.label: [side, count]
        for hex, count in sorted(position.face_down.items())
        for side, occupied in position.occupied.items()
        if occupied >> hex & 1
    }


def _hands(position: Position) -> dict[str, list[Any]]:
    """From the variables that a `Deck` keeps."""
    hands = {}
    for key in sorted(key for key in position.vars if ".cards." in key):
        deck, _, side = key.rpartition(".cards.")
        if side in position.occupied and isinstance(count := position.vars[key], int):
            titles = position.vars.get(f"{deck}.hand.{side}{SECRET}{side}", ())
            hands[f"{deck}.{side}"] = [side, count, *map(str, titles)]
    return hands

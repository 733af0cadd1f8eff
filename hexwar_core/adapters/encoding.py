"""`Encoder`: a view as arrays of a fixed shape, and actions as numbers."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from numbers import Integral
from pathlib import Path
from typing import Any, cast
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from hexwar_core.adapters.vocabulary import (
    ALLY,
    CONTEXT_NUMBERS,
    CONTEXT_PLACES,
    ENEMY,
    OWN,
    VAR_NUMBERS,
    Tally,
    Vocabulary,
    read_face,
)
from hexwar_core.engine.actions import Action
from hexwar_core.engine.pieces import DESTROYED, HIDDEN, OUT, Unit
from hexwar_core.engine.state import View
from hexwar_core.errors import HexwarError, MalformedAction
from hexwar_core.grid.bitset import BitSet
from hexwar_core.grid.board import Hex
from hexwar_core.loader.loading import load
from hexwar_core.plugin.game import Game

Floats = NDArray[np.float32]
Whole = NDArray[np.intp]

BOUND = 1e6
"""No entry of an observation lies farther from 0."""


class Encoder:
    """Turns one game's views into arrays, and its actions into numbers and back.

    It needs numpy alone, so a trained policy can play without the extra `rl`.

    Attributes:
        planes: The name of each plane of `observe(view)["planes"]`.
        unit_columns: The name of each column of `observe(view)["units"]`.
        features: The name of each entry of `observe(view)["features"]`.
        shapes: The shape of each of those three arrays.
        verbs: The names of the game's verbs.
        action_verbs: For each action id, its verb's place in `verbs`.
        action_cells: For each action id, the row and column of its hex, or -1 and -1.
        action_units: For each action id, its unit's row of `"units"`, or -1.
    """

    def __init__(self, game: Game | str | Path | View) -> None:
        """`game` is loaded, a name or a path. A bot, which has no game, gives its view."""
        if isinstance(game, View):
            game = cast("Game", game._ruleset)
        self._game = game = game if isinstance(game, Game) else load(game)
        self._names = names = Vocabulary(game)
        self.planes, self.features = tuple(names.planes.index), tuple(names.features.index)
        self.unit_columns = tuple(names.columns.index)
        hexes = list(game.board.all)
        rows, columns = [hex.row for hex in hexes], [hex.column for hex in hexes]
        self._origin, self._width = (min(rows), min(columns)), max(columns) - min(columns) + 1
        self.shapes = {
            "planes": (len(self.planes), max(rows) - min(rows) + 1, self._width),
            "units": (len(game.units), len(self.unit_columns)),
            "features": (len(self.features),),
        }
        self._hexes = {self.cell(hex): hex for hex in hexes}
        self._flat = np.zeros(max(hexes) + 1, np.intp)
        for (row, column), hex in self._hexes.items():
            self._flat[hex] = row * self._width + column
        self._ground = self._draw_the_ground()
        self._kinds = [
            [names.planes.index[f"type:{kind}"] for kind in names.kinds_of(unit)]
            for unit in game.units
        ]
        self._rosters = {side: self._roster(side) for side in game.sides}
        self._number_the_actions()

    def cell(self, hex: Hex) -> tuple[int, int]:
        """A hex's row and column in every plane."""
        return hex.row - self._origin[0], hex.column - self._origin[1]

    def hex(self, row: int, column: int) -> Hex | None:
        """The hex at a place in the planes, if the map has one there."""
        return self._hexes.get((row, column))

    def action(self, id: int | np.integer[Any]) -> Action:
        """The action with this id. `game.action_id` goes the other way."""
        number: object = id.item() if isinstance(id, np.ndarray) and id.size == 1 else id
        count = len(self.action_verbs)
        if not isinstance(number, Integral) or not 0 <= int(number) < count:
            raise MalformedAction(f"An action is a whole number from 0 to {count - 1}, not {id!r}.")
        book, verb = self._game._book, self._verbs[self.action_verbs[int(number)]]
        return book.get(verb, book._arguments[verb][int(number) - book._first_id[verb]])

    def mask(self, view: View) -> NDArray[np.int8]:
        """For each action id, 1 if the view's side may take it now."""
        mask = np.zeros(len(self.action_verbs), np.int8)
        mask[self._legal(view)] = 1
        return mask

    def observe(self, view: View) -> dict[str, Floats]:
        """The view as `planes`, `units` and `features`, in arrays that nothing else holds."""
        legal, sheet = self._legal(view), _Sheet(self, view)
        sheet.add_units()
        sheet.add_markers()
        sheet.add_variables()
        sheet.add_context()
        sheet.add_moment(legal)
        planes = sheet.planes.reshape(self.shapes["planes"])
        return {"planes": planes, "units": sheet.units, "features": sheet.features}

    def __reduce__(self) -> tuple[Any, ...]:
        return Encoder, (self._game,)

    def _draw_the_ground(self) -> Floats:
        board, index = self._game.board, self._names.planes.index
        _, height, width = self.shapes["planes"]
        ground = np.zeros((self._names.forces[OWN], height * width), np.float32)
        areas = {"map": board.all}
        areas |= {f"terrain:{name}": board.terrain(name) for name in board.terrains}
        areas |= {f"route:{route.kind}": board.along(route.kind) for route in board.routes}
        areas |= {f"region:{name}": hexes for name, hexes in board.regions.items()}
        if (shifted := board.layout.shifted) in ("odd", "even"):
            odd = shifted == "odd"
            areas["shifted"] = board.set(hex for hex in board.all if hex.axial[0] % 2 == odd)
        for name, hexes in areas.items():
            ground[index[name], self._flat[_members(hexes.bits)]] = 1
        for pair, feature in board.hexsides.items():
            ground[index[f"hexside:{feature}"], self._flat[list(pair)]] += 1
        return ground

    def _whose(self, owner: str, side: str) -> str:
        return OWN if owner == side else ALLY if owner in self._game.team(side) else ENEMY

    def _roster(self, side: str) -> Floats:
        """The columns of `units` that never change."""
        roster, index = np.zeros(self.shapes["units"], np.float32), self._names.columns.index
        for unit in self._game.units:
            kinds = [f"type:{kind}" for kind in self._names.kinds_of(unit)]
            roster[unit.index, [index[name] for name in (self._whose(unit.side, side), *kinds)]] = 1
        roster[:, [index["row"], index["column"]]] = -1
        return roster

    def _number_the_actions(self) -> None:
        book = self._game._book
        self._verbs = list(book._arguments)
        self.verbs = tuple(verb.name for verb in self._verbs)
        self.action_verbs = np.zeros(book.size, np.intp)
        self.action_cells = np.full((book.size, 2), -1, np.intp)
        self.action_units = np.full(book.size, -1, np.intp)
        hexes = list(self._game.board.all)
        self._rank = np.zeros(len(self._flat), np.intp)
        self._rank[hexes] = np.arange(len(hexes))
        cells = np.array([self.cell(hex) for hex in hexes])
        for number, verb in enumerate(self._verbs):
            count = len(book._arguments[verb])
            ids = slice(book._first_id[verb], book._first_id[verb] + count)
            self.action_verbs[ids] = number
            if verb.takes == "hex":
                self.action_cells[ids] = cells
            elif verb.takes == "unit":
                self.action_units[ids] = np.arange(count)

    def _legal(self, view: View) -> Whole:
        book, ids = view._ruleset._book, [np.zeros(0, np.intp)]
        if (view._ruleset.name, book.size) != (self._game.name, self._game.action_count):
            raise HexwarError(f"This encoder is for {self._game!r}, and the view is of another.")
        for verb, arguments, _ in view.legal_actions()._groups:
            if isinstance(arguments, BitSet):
                members = _members(arguments.bits)
                places = self._rank[members] if verb.takes == "hex" else members
            else:
                places = np.array([book._numbering(verb)[each] for each in arguments], np.intp)
            ids.append(book._first_id[verb] + places)
        return np.concatenate(ids)


class _Sheet:
    """One observation, as it is filled in. It reads nothing but the view."""

    def __init__(self, encoder: Encoder, view: View) -> None:
        self._encoder, self._names, self._flat = encoder, encoder._names, encoder._flat
        self._view, self._game = view, view.game
        self._team = self._game.team(view.side)
        self.planes = np.zeros((len(encoder.planes), encoder._ground.shape[1]), np.float32)
        self.planes[: len(encoder._ground)] = encoder._ground
        self.units = encoder._rosters[view.side].copy()
        self.features = np.zeros(len(encoder.features), np.float32)
        self._cells = np.full(len(self.units), -1, np.intp)

    def add_units(self) -> None:
        game, names, encoder = self._game, self._names, self._encoder
        column, planes = names.columns.index, self.planes
        self.units[:, column["other box"]] = 1
        boxes = {"on map": game.units(), **{b: game.in_box(b) for b in (OUT, DESTROYED, HIDDEN)}}
        for name, units in boxes.items():
            members = _members(units.bits)
            self.units[members, column[name]], self.units[members, column["other box"]] = 1, 0
        shown = list(game.counters - boxes[OUT] - boxes[DESTROYED] - boxes[HIDDEN])
        sizes = np.array([self._size(unit) for unit in shown], np.float32)
        sizes = sizes.reshape(len(shown), 3 + names.values)
        first = column["steps"]
        self.units[[unit.index for unit in shown], first : first + 2 + names.values] = sizes[:, 1:]
        for unit, size in zip(shown, sizes, strict=True):
            if isinstance(hex := game.where(unit), Hex):
                cell = self._cells[unit.index] = self._flat[hex]
                start = names.forces[encoder._whose(unit.side, self._view.side)]
                planes[start : start + len(size), cell] += size
                for plane in encoder._kinds[unit.index]:
                    planes[plane, cell] += 1
        placed = self._cells >= 0
        self.units[placed, column["row"]], self.units[placed, column["column"]] = divmod(
            self._cells[placed], encoder._width
        )
        for hex, count in game._position.face_down.items():
            planes[names.planes.index["face down"], self._flat[hex]] = count

    def _size(self, unit: Unit) -> list[float]:
        steps, count = self._game.steps(unit), self._names.values
        values = read_face(unit.face(steps, self._game.markers(unit)))[0][:count]
        return [1, steps, unit.strength(steps), *values, *[0] * (count - len(values))]

    def _flag(self, units: Whole, plane: int, column: int) -> None:
        self.units[units, column] = 1
        cells = self._cells[units]
        np.add.at(self.planes[plane], cells[cells >= 0], 1)

    def _is_hostile(self, owner: str | Unit | None) -> bool:
        side = owner.side if isinstance(owner, Unit) else owner
        return side is not None and side not in self._team

    def add_markers(self) -> None:
        names, position = self._names, self._game._position
        merged: dict[str, int] = {}
        for text, bits in position.marks.items():
            if bits and (key := names.markers.read(text)):
                merged[key.stem] = merged.get(key.stem, 0) | bits
        for stem, bits in merged.items():
            self._flag(_members(bits), *names.marker_places[stem])
        for text, bits in position.hex_marks.items():
            if bits and (key := names.hex_markers.read(text)):
                plane = names.hex_marker_planes[key.stem][-self._is_hostile(key.owner)]
                self.planes[plane, self._flat[_members(bits)]] = 1

    def add_variables(self) -> None:
        names = self._names
        # In the order of their keys, since the order in which they were set could hold a secret.
        for text, value in sorted(self._game._position.vars.items()):
            if not (key := names.vars.read(text)):
                continue
            places, copy = names.var_places[key.stem], -self._is_hostile(key.owner)
            # A variable that was never set is not in the position, and so reads 0.
            shifted = places.zero and _numbers([value])
            leaves = list(_leaves(value - places.zero if shifted else value))
            if places.planes:
                self._point(leaves, places.planes[copy], places.column)
            numbers = _numbers(leaves)
            if isinstance(key.owner, Unit):
                self.units[key.owner.index, places.column] = numbers[0] if numbers else bool(leaves)
            else:
                self._count(leaves, places.tallies[copy], VAR_NUMBERS)

    def add_context(self) -> None:
        names, place, everything = self._names, 0, []
        for fact in self._view.context.values():
            leaves = list(_leaves(fact))
            everything += leaves
            # An empty list keeps its place, so that a place means the same throughout a decision.
            if not isinstance(fact, str) and not _numbers(leaves):
                self._point(leaves, names.context_planes + place, names.context_columns + place)
                place = min(place + 1, CONTEXT_PLACES - 1)
        self._count(everything, names.context, CONTEXT_NUMBERS)

    def _point(self, leaves: list[object], plane: int, column: int) -> None:
        """Mark the hexes and the units that a value names."""
        for leaf in leaves:
            if isinstance(leaf, Hex):
                self.planes[plane, self._flat[leaf]] += 1
            elif isinstance(leaf, Unit) and leaf.index >= 0:
                self.units[leaf.index, column] = 1
                if (cell := self._cells[leaf.index]) >= 0:
                    self.planes[plane, cell] += 1

    def _count(self, leaves: list[object], tally: Tally, most: int) -> None:
        features = self.features
        numbers = _numbers(leaves)[: 1 if tally.entries is None else most]
        for place, number in enumerate(numbers, tally.numbers):
            features[place] = min(BOUND, max(-BOUND, features[place] + number))
        if tally.entries is not None and tally.words is not None:
            features[tally.entries] += len(leaves)
            for leaf in leaves:
                if isinstance(leaf, str):
                    features[tally.words + self._names.word(leaf, self._team)] += 1

    def add_moment(self, legal: Whole) -> None:
        view, game, names, encoder = self._view, self._game, self._names, self._encoder
        phasing = game._position.side
        facts = {
            "turn": game.turn,
            "turns left": game.scenario.last_turn - game.turn,
            "to act": view.to_act == view.side,
            "own turn": phasing in self._team,
            "enemy turn": self._is_hostile(phasing),
            "over": view.result is not None,
            f"side:{view.side}": 1,
            f"scenario:{game.scenario.name}": 1,
            f"phase:{game.phase}": 1,
        }
        for name, fact in facts.items():
            if name in names.features.index:
                self.features[names.features.index[name]] = fact
        if view.decision is not None:
            self.features[names.decision + _members(crc32(view.decision.encode()))] = 1
        self.features[names.verbs + encoder.action_verbs[legal]] = 1
        units, cells = encoder.action_units[legal], encoder.action_cells[legal]
        plane, cells = names.planes.index["legal"], cells[cells[:, 0] >= 0]
        self._flag(units[units >= 0], plane, names.columns.index["legal"])
        self.planes[plane, cells[:, 0] * encoder._width + cells[:, 1]] = 1
        np.minimum(self.planes[plane], 1, out=self.planes[plane])


def _members(bits: int) -> Whole:
    """The numbers of the bits that are set."""
    packed = np.frombuffer(bits.to_bytes((bits.bit_length() + 7) // 8, "little"), np.uint8)
    return np.unpackbits(packed, bitorder="little").nonzero()[0]


def _leaves(value: object) -> Iterator[object]:
    if isinstance(value, tuple | list | BitSet):
        for item in value:
            yield from _leaves(item)
    elif value is not None and value != "":
        yield value


def _numbers(leaves: list[object]) -> list[float]:
    kinds = int | float | Fraction
    numbers = [leaf for leaf in leaves if isinstance(leaf, kinds) and not isinstance(leaf, Hex)]
    return [float(min(BOUND, max(-BOUND, number))) for number in numbers]

"""Fills in one side's observations. It reads nothing but the view.

An observation has few entries that are not 0, so they are written one by one into plain buffers,
which numpy then wraps. A step changes little, so the slow parts are cached by all that they read.
"""

from array import array
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from operator import is_
from typing import Any, NamedTuple, TypeAlias
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from hexwar_core.adapters.crop import Crop
from hexwar_core.adapters.vocabulary import (
    ALLY,
    CONTEXT_PLACES,
    ENEMY,
    OWN,
    Tally,
    Vocabulary,
    ground,
    read_face,
)
from hexwar_core.bots.player.maps import flags
from hexwar_core.engine.pieces import DESTROYED, HIDDEN, OUT, Unit
from hexwar_core.engine.play import Play
from hexwar_core.engine.state import View
from hexwar_core.grid.bitset import BitSet, bits_of, members
from hexwar_core.grid.board import Hex
from hexwar_core.plugin.game import Game

Observation: TypeAlias = dict[str, NDArray[Any]]

BOUND = 1e6
"""No entry of `units` or `features` lies farther from 0."""

MOST = 127
"""The highest entry of a plane."""

FEW = 24
"""Up to this many hexes are quicker to mark one by one than with numpy."""

_CACHED = 4096
_UNSEEN = OUT, DESTROYED, HIDDEN


class _Sheet(NamedTuple):
    """The three arrays of an observation, each flat."""

    planes: bytearray
    units: "array[float]"
    features: "array[float]"

    def copy(self) -> "_Sheet":
        return _Sheet(self.planes[:], self.units[:], self.features[:])


class _Value(NamedTuple):
    """What a variable or a fact of a decision holds, however deeply nested."""

    hexes: list[Hex]
    units: list[Unit]
    numbers: list[float]
    words: list[str]


class Observer:
    """One side's observer, for one loaded game."""

    def __init__(self, game: Game, side: str, crop: Crop, names: Vocabulary) -> None:
        self._game, self._side, self._team = game, side, game.team(side)
        self._crop, self._names = crop, names
        self._area, self._width = len(crop.rows) * len(crop.columns), len(names.columns)
        self._window = game.board.set(filter(crop.holds, game.board.all)).bits
        self._cells = [0] * len(game.board._table)
        for hex in game.board.all:
            row, column = crop.cell(hex)
            self._cells[hex] = row * len(crop.columns) + column
        self._cell_array = np.array(self._cells)
        starts = {id: row * self._width for row, id in enumerate(crop.units)}
        # The units that have no row write to one more, which is cut off.
        self._spare = len(crop.units) * self._width
        self._rows = [starts.get(unit.id, self._spare) for unit in game.units]
        self._blank = self._draw_what_never_changes()
        self._unit_entries = lru_cache(_CACHED)(self._find_unit_entries)
        self._hex_plane = lru_cache(_CACHED // 16)(self._draw_hexes)
        self._decision_bits = lru_cache(_CACHED)(self._find_decision_bits)
        self._forces: tuple[object, _Sheet] = None, self._blank
        self._position: tuple[list[object], _Sheet] = [], self._blank
        self._values: dict[str, tuple[object, _Value]] = {}

    def observe(self, view: View) -> Observation:
        game, names = view.game, self._names
        sheet = self._draw_position(game).copy()
        self._add_markers(sheet, game)
        self._add_context(sheet, view)
        self._add_legal(sheet, view)
        self._add_moment(sheet.features, view)
        rows, columns, units = map(len, self._crop)
        return {
            "planes": np.ndarray((len(names.planes), rows, columns), np.int8, sheet.planes),
            "units": np.ndarray((units, self._width), np.float32, sheet.units),
            "features": np.frombuffer(sheet.features, np.float32),
        }

    def _whose(self, side: str) -> str:
        return OWN if side == self._side else ALLY if side in self._team else ENEMY

    def _is_hostile(self, owner: str | Unit | None) -> bool:
        side = owner.side if isinstance(owner, Unit) else owner
        return side is not None and side not in self._team

    def _draw_what_never_changes(self) -> _Sheet:
        names = self._names
        planes = bytearray(len(names.planes) * self._area)
        units = array("f", [0]) * (self._spare + self._width)
        for name, hexes in ground(self._game.board).items():
            if name in names.planes:
                self._count(planes, names.planes[name], filter(self._crop.holds, hexes))
        for unit, row in zip(self._game.units, self._rows, strict=True):
            for name in (self._whose(unit.side), *names.kinds_of(unit), "out"):
                units[row + names.columns[name]] = 1
            units[row + names.columns["row"]] = units[row + names.columns["column"]] = -1
        return _Sheet(planes, units, array("f", [0]) * len(names.features))

    def _count(self, planes: bytearray, plane: int, hexes: Iterable[Hex]) -> None:
        start = plane * self._area
        for hex in hexes:
            if planes[place := start + self._cells[hex]] < MOST:
                planes[place] += 1

    def _draw_position(self, game: Play[Any]) -> _Sheet:
        """The map, the units and the variables."""
        forces, variables = self._draw_forces(game), game._position.vars
        (then, sheet), now = self._position, [forces, *variables, *variables.values()]
        if len(then) != len(now) or not all(map(is_, then, now)):
            sheet = forces.copy()
            # In the order of their keys, since the order in which they were set could be a secret.
            for name in sorted(variables):
                self._add_variable(sheet, game, name, variables[name])
            self._position = now, sheet
        return sheet

    def _draw_forces(self, game: Play[Any]) -> _Sheet:
        position = game._position
        lasting = [(k, bits) for k, bits in position.marks.items() if ":" not in k and "@" not in k]
        key, sheet = self._forces
        if key == (position.where, position.steps, position.face_down, lasting):
            return sheet
        planes, units, _ = sheet = self._blank.copy()
        marked = 0
        for _, bits in lasting:
            marked |= bits
        for unit in game.counters - game.in_box(OUT):
            index = unit.index
            markers = tuple(game.markers(unit)) if marked >> index & 1 else ()
            place, steps = position.where[index], position.steps[index]
            start, row, adds = self._unit_entries(unit, place, steps, markers)
            units[start : start + len(row)] = row
            for cell, amount in adds:
                planes[cell] = total if (total := planes[cell] + amount) < MOST else MOST
        for hex, count in position.face_down.items():
            self._count(planes, self._names.planes["face down"], [hex] * count)
        now = position.where[:], position.steps[:], position.face_down, lasting
        self._forces = now, sheet
        return sheet

    def _find_unit_entries(
        self, unit: Unit, place: Hex | str, steps: int, markers: tuple[str, ...]
    ) -> tuple[int, "array[float]", list[tuple[int, int]]]:
        """Where a unit's columns from `on map` on start, their values, and its share of planes."""
        names, crop = self._names, self._crop
        values = read_face(unit.face(steps, markers))[0][: names.values]
        sizes = [] if place in _UNSEEN else [steps, unit.strength(steps), *values]
        adds: list[tuple[int, int]] = []
        if isinstance(place, Hex):
            row, column = crop.cell(place)
            beyond = place.row - crop.rows[row], place.column - crop.columns[column]
            entries = [1, 0, 0, 0, 0, row, column, *beyond, *sizes]
            amounts = dict(enumerate([1, *sizes], names.forces[self._whose(unit.side)]))
            amounts |= {names.planes[kind]: 1 for kind in names.kinds_of(unit)}
            cell = self._cells[place]
            adds = [(n * self._area + cell, round(x)) for n, x in amounts.items() if x > 0]
        else:
            boxes = [place == box for box in _UNSEEN]
            entries = [0, *boxes, not any(boxes), -1, -1, 0, 0, *sizes]
        start = self._rows[unit.index] + names.columns["on map"]
        return start, array("f", map(_bounded, entries)), adds

    def _add_markers(self, sheet: _Sheet, game: Play[Any]) -> None:
        names, position, area = self._names, game._position, self._area
        for text, bits in position.marks.items():
            if bits:
                column = names.marker_columns[names.markers.read(text).stem]
                for row in members(bits, self._rows):
                    sheet.units[row + column] = 1
        merged: dict[int, int] = {}
        for text, bits in position.hex_marks.items():
            stem, owner = names.hex_markers.read(text)
            plane = names.hex_marker_planes[stem][-self._is_hostile(owner)]
            merged[plane] = merged.get(plane, 0) | bits & self._window
        for plane, bits in merged.items():
            sheet.planes[plane * area : (plane + 1) * area] = self._hex_plane(bits)

    def _draw_hexes(self, bits: int) -> bytearray:
        """A plane with 1 for each of these hexes."""
        plane = bytearray(self._area)
        if bits.bit_count() > FEW:
            np.frombuffer(plane, np.int8)[self._cell_array[flags(bits, len(self._cells))]] = 1
        else:
            for cell in members(bits, self._cells):
                plane[cell] = 1
        return plane

    def _add_variable(self, sheet: _Sheet, game: Play[Any], text: str, held: Any) -> None:
        stem, owner = self._names.vars.read(text)
        plane, column, tallies, zero = self._names.var_places[stem]
        # A hex equals a number, so only the very same object is sure to read the same.
        if (known := self._values.get(text)) is None or known[0] is not held:
            # A variable that was never set is not in the position, and so reads 0.
            is_shifted = zero and isinstance(held, int | float | Fraction)
            known = self._values[text] = held, _read([held - zero if is_shifted else held])
        value = known[1]
        if plane is not None and (value.hexes or value.units):
            self._point(sheet, game, value, plane, column)
        if isinstance(owner, Unit):
            number = value.numbers[0] if value.numbers else any(value)
            sheet.units[self._rows[owner.index] + column] = number
        else:
            self._tally(sheet.features, value, tallies[-self._is_hostile(owner)])

    def _add_context(self, sheet: _Sheet, view: View) -> None:
        names, place, facts = self._names, 0, view.context.values()
        for fact in facts:
            value = _read([fact])
            # An empty list keeps its place, so that a place means the same throughout a decision.
            if not isinstance(fact, str) and not value.numbers:
                plane, column = names.context_planes + place, names.context_columns + place
                self._point(sheet, view.game, value, plane, column)
                place = min(place + 1, CONTEXT_PLACES - 1)
        if facts:
            self._tally(sheet.features, _read(facts), names.context)

    def _point(
        self, sheet: _Sheet, game: Play[Any], value: _Value, plane: int, column: int
    ) -> None:
        """Mark the hexes and the units that a value names."""
        hexes, where = value.hexes[:], game._position.where
        for unit in value.units:
            if unit.index >= 0:
                sheet.units[self._rows[unit.index] + column] = 1
                if isinstance(place := where[unit.index], Hex):
                    hexes.append(place)
        self._count(sheet.planes, plane, hexes)

    def _tally(self, features: "array[float]", value: _Value, tally: Tally) -> None:
        for place, number in zip(tally.numbers, value.numbers, strict=False):
            features[place] = _bounded(features[place] + number)
        if tally.entries is not None:
            features[tally.entries] += sum(len(each) for each in value)
            for word in value.words:
                features[tally.entries + 1 + self._names.word(word, self._team)] += 1

    def _add_legal(self, sheet: _Sheet, view: View) -> None:
        names, hexes, where = self._names, 0, view.game._position.where
        column, start = names.columns["legal"], names.planes["legal"] * self._area
        for verb, arguments, count in view.legal_actions()._groups:
            if count:
                sheet.features[names.feature("verb", verb.name)] = 1
            if verb.takes == "hex":
                hexes |= arguments.bits if type(arguments) is BitSet else bits_of(arguments)
            elif verb.takes == "unit":
                for unit in arguments:
                    sheet.units[self._rows[unit.index] + column] = 1
                    if isinstance(place := where[unit.index], Hex):
                        hexes |= 1 << place
        sheet.planes[start : start + self._area] = self._draw_hexes(hexes)

    def _add_moment(self, features: "array[float]", view: View) -> None:
        position, scenario, names = view.game._position, view._scenario, self._names
        first = names.features["turn"]
        features[first : first + 6] = array("f", [
            position.turn, scenario.last_turn - position.turn, view.to_act == self._side,
            position.side in self._team, self._is_hostile(position.side),
            position.result is not None,
        ])  # fmt: skip
        for name in (f"side:{self._side}", f"scenario:{scenario.name}"):
            if name in names.features:
                features[names.features[name]] = 1
        features[names.feature("phase", position.phase)] = 1
        features[names.decision :] = self._decision_bits(view.decision or "")

    def _find_decision_bits(self, decision: str) -> "array[float]":
        count = len(self._names.features) - self._names.decision
        return array("f", [crc32(decision.encode()) >> bit & 1 for bit in range(count)])


def _bounded(number: float | Fraction) -> float:
    return float(number) if -BOUND < number < BOUND else BOUND if number > 0 else -BOUND


def _read(items: Iterable[object], into: _Value | None = None) -> _Value:
    value = into or _Value([], [], [], [])
    for item in items:
        if isinstance(item, Hex):
            value.hexes.append(item)
        elif isinstance(item, Unit):
            value.units.append(item)
        elif isinstance(item, tuple | list | BitSet):
            _read(item, value)
        elif isinstance(item, str):
            if item:
                value.words.append(item)
        elif isinstance(item, int | float | Fraction):
            value.numbers.append(_bounded(item))
    return value

"""Positions as JSON: the changes from one to another, and the digest."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from fractions import Fraction
from hashlib import blake2b
from typing import Any

from hexwar_core.engine.pieces import Result, Unit
from hexwar_core.engine.position import Position
from hexwar_core.errors import HexwarError, unknown
from hexwar_core.grid.bitset import BitSet, bits_of, bitset
from hexwar_core.grid.board import Board, Hex

Changes = dict[str, Any]
_BOX, _FEW = "box:", 16


class Codec:
    """Writes and reads the changes between positions. It needs no rule code."""

    def __init__(self, board: Board, units: Sequence[Unit], sides: Sequence[str]) -> None:
        self._board, self._units, self._sides = board, units, sides
        self._by_id = {unit.id: unit for unit in units}

    def blank(self) -> Position:
        return Position(self._units, self._sides, 0)

    def changes(self, old: Position, new: Position) -> Changes:
        found: Changes = {
            name: getattr(new, name)
            for name in ("turn", "phase", "side")
            if getattr(old, name) != getattr(new, name)
        }
        if old.waiting != new.waiting:
            found["waiting"] = list(new.waiting)
        if old.result != new.result:
            found["result"] = new.result and asdict(new.result)
        units = {
            unit.id: [_place(new.where[unit.index]), new.steps[unit.index]]
            for unit in changed_units(self._units, old, new)
        }
        tables = {
            "units": units,
            "marks": _mark_changes(old.marks, new.marks, lambda bits: BitSet(bits, self._units)),
            "hex_marks": _mark_changes(old.hex_marks, new.hex_marks, self._board.from_bits),
            "vars": _entry_changes(old.vars, new.vars, lambda value: [self._encode(value)]),
            "rolled": _entry_changes(old.rolled, new.rolled, int),
        }
        return found | {name: table for name, table in tables.items() if table}

    def apply(self, position: Position, changes: Mapping[str, Any]) -> None:
        for name in ("turn", "phase", "side"):
            setattr(position, name, changes.get(name, getattr(position, name)))
        position.waiting = tuple(changes.get("waiting", position.waiting))
        if "result" in changes:
            position.result = changes["result"] and Result(**changes["result"])
        for id, (at, steps) in changes.get("units", {}).items():
            unit = self._unit(id)
            position.put(unit, at.removeprefix(_BOX) if at.startswith(_BOX) else self._board[at])
            position.set_steps(unit, steps)
        _apply_marks(position.marks, changes.get("marks", {}), self._unit)
        _apply_marks(position.hex_marks, changes.get("hex_marks", {}), self._board.__getitem__)
        for key, held in changes.get("vars", {}).items():
            if held is None:
                position.vars.pop(key, None)
            else:
                position.vars[key] = self._decode(held[0])
        if "rolled" in changes:
            counts = {**position.rolled, **changes["rolled"]}
            position.rolled = {key: count for key, count in counts.items() if count is not None}

    def digest(self, scenario: str, step: str, checkpoint: Position, answers: Sequence[str]) -> str:
        """Covers all that has been decided. The seed and the dice to come are not part of it."""
        data = self.changes(self.blank(), checkpoint)
        data.pop("rolled", None)
        text = json.dumps([scenario, step, data, list(answers)], sort_keys=True)
        return blake2b(text.encode(), digest_size=16).hexdigest()

    def _unit(self, id: str) -> Unit:
        if id not in self._by_id:
            raise HexwarError(unknown("unit", id, self._by_id))
        return self._by_id[id]

    def _encode(self, value: Any) -> Any:
        if isinstance(value, Hex):
            return {"hex": value.label}
        if isinstance(value, Unit):
            return {"unit": value.id}
        if isinstance(value, Fraction):
            return {"fraction": str(value)}
        if type(value) is tuple:
            return [self._encode(item) for item in value]
        return value

    def _decode(self, value: Any) -> Any:
        match value:
            case {"hex": label}:
                return self._board[label]
            case {"unit": id}:
                return self._unit(id)
            case {"fraction": text}:
                return Fraction(text)
            case list():
                return tuple(map(self._decode, value))
        return value


def changed_units(units: Sequence[Unit], old: Position, new: Position) -> BitSet[Unit]:
    """The units whose place or steps differ."""
    places = _differences(old.where, new.where, 0, len(units))
    return bitset(places | _differences(old.steps, new.steps, 0, len(units)), units)


def _differences(old: Sequence[object], new: Sequence[object], start: int, end: int) -> int:
    """A bit for each entry that differs. Few do, and slices are far quicker to compare."""
    if old is new or old[start:end] == new[start:end]:
        return 0
    if end - start <= _FEW:
        return sum([1 << n for n in range(start, end) if old[n] != new[n]])
    middle = (start + end) // 2
    return _differences(old, new, start, middle) | _differences(old, new, middle, end)


def _place(at: Hex | str) -> str:
    return at.label if isinstance(at, Hex) else _BOX + at


def _entry_changes(
    old: Mapping[str, Any], new: Mapping[str, Any], encode: Callable[[Any], Any]
) -> Changes:
    """Each entry that differs, encoded; `None` for one that is gone."""
    if old is new or old == new:
        return {}
    gone = dict.fromkeys(key for key in old if key not in new)
    return gone | {key: encode(v) for key, v in new.items() if key not in old or old[key] != v}


def _mark_changes(
    old: Mapping[str, int], new: Mapping[str, int], members: Callable[[int], BitSet[Any]]
) -> Changes:
    found: Changes = dict.fromkeys(key for key in old if key not in new)
    for key, bits in new.items():
        before = old.get(key, 0)
        if bits != before:
            parts = (("on", bits & ~before), ("off", before & ~bits))
            found[key] = {name: list(map(str, members(part))) for name, part in parts if part}
    return found


def _apply_marks(
    table: dict[str, int], changes: Mapping[str, Any], find: Callable[[str], Any]
) -> None:
    for key, change in changes.items():
        if change is None:
            table.pop(key, None)
        else:
            bits = table.get(key, 0) | bits_of(map(find, change.get("on", ())))
            table[key] = bits & ~bits_of(map(find, change.get("off", ())))

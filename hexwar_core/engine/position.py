"""Everything that changes in play, as a few flat containers that are cheap to copy."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter
from typing import Any

from hexwar_core.engine.pieces import OUT, Result, Unit
from hexwar_core.grid.board import Hex

_by_index = attrgetter("index")


class _Answers(dict[Any, Any]):
    """What `@cached` keeps, and no pickle. Each entry says when it holds, so copies share them."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _Answers, ()


class Position:
    """The data of a game in play, with no rules. Rules reach it through `Situation` and `Play`.

    `where` is each unit's place. `stacks` and the masks are indexes of it, which `put` updates.
    Most steps and views move no unit, so copies share the tables of places until one does.
    """

    __slots__ = (
        "answers", "boxes", "caches", "face_down", "hex_marks", "marks", "occupied", "on_map", "pc",
        "phase", "reduced", "result", "rolled", "shares", "side", "stacks", "steps", "turn",
        "vars", "waiting", "where",
    )  # fmt: skip

    def __init__(self, units: Sequence[Unit], sides: Sequence[str], turn: int) -> None:
        self.pc = 0
        self.turn = turn
        self.phase = ""
        self.side: str | None = None
        self.waiting: tuple[str, ...] = ()
        self.result: Result | None = None
        self.where: list[Hex | str] = [OUT] * len(units)
        self.steps = bytearray(unit.steps for unit in units)
        self.marks: dict[str, int] = {}
        self.hex_marks: dict[str, int] = {}
        self.vars: dict[str, Any] = {}
        # These two are replaced, never changed, so copies share them.
        self.rolled: dict[str, int] = {}
        self.face_down: dict[Hex, int] = {}
        self.stacks: dict[Hex, tuple[Any, ...]] = {}
        self.occupied = dict.fromkeys(sides, 0)
        self.boxes = {OUT: (1 << len(units)) - 1}
        self.on_map = 0
        self.reduced = 0
        # Answers that depend only on where one side's units stand; dropped when one moves.
        self.caches: dict[str, dict[int, int]] = {side: {} for side in sides}
        self.answers = _Answers()
        self.shares = False

    def copy(self) -> Position:
        copy = object.__new__(Position)
        copy.pc = self.pc
        copy.turn = self.turn
        copy.phase = self.phase
        copy.side = self.side
        copy.waiting = self.waiting
        copy.result = self.result
        copy.where = self.where
        copy.steps = self.steps.copy()
        copy.marks = self.marks.copy()
        copy.hex_marks = self.hex_marks.copy()
        copy.vars = self.vars.copy()
        copy.rolled = self.rolled
        copy.face_down = self.face_down
        copy.stacks = self.stacks
        copy.occupied = self.occupied
        copy.boxes = self.boxes
        copy.on_map = self.on_map
        copy.reduced = self.reduced
        copy.caches = self.caches
        copy.answers = self.answers
        copy.shares = self.shares = True
        return copy

    def detach(self, side: str | None = None) -> None:
        """Make this copy safe to give to a player: it shares no cache, and counts no past roll.

        The views of one `side` share cached answers with each other.
        """
        self.caches = {each: {} for each in self.caches}
        self.answers = self.answers.setdefault(side, _Answers()) if side else _Answers()
        self.rolled = {}
        if self.result is not None:
            self.result = replace(self.result, scores=dict(self.result.scores))

    def places(self) -> list[Hex | str]:
        """`where` as it is now. A later move leaves this list as it is."""
        self.shares = True
        return self.where

    def unshare(self) -> None:
        """Take a copy of each table of places, before changing any."""
        self.where = self.where.copy()
        self.stacks = self.stacks.copy()
        self.occupied = self.occupied.copy()
        self.boxes = self.boxes.copy()
        self.caches = self.caches.copy()
        self.shares = False

    def put(self, unit: Unit, place: Hex | str) -> None:
        """Move a unit to a hex or a box."""
        if self.shares:
            self.unshare()
        side, stacks, bit = unit.side, self.stacks, 1 << unit.index
        origin = self.where[unit.index]
        self.where[unit.index] = place
        self.caches[side] = {}
        if isinstance(origin, str):
            self.boxes[origin] ^= bit
        else:
            self.on_map ^= bit
            stack = stacks[origin]
            if len(stack) == 1:
                del stacks[origin]
                self.occupied[side] ^= 1 << origin
            else:
                at = stack.index(unit)
                left = stacks[origin] = stack[:at] + stack[at + 1 :]
                if left[0].side != side and side not in [other.side for other in left]:
                    self.occupied[side] ^= 1 << origin
        if isinstance(place, str):
            self.boxes[place] = self.boxes.get(place, 0) | bit
        else:
            self.on_map |= bit
            self.occupied[side] |= 1 << place
            there = stacks.get(place)
            if not there:
                stacks[place] = (unit,)
            elif there[-1].index < unit.index:
                stacks[place] = (*there, unit)
            else:
                stacks[place] = tuple(sorted((*there, unit), key=_by_index))

    def set_steps(self, unit: Unit, steps: int) -> None:
        self.steps[unit.index] = steps
        bit = 1 << unit.index
        self.reduced = self.reduced | bit if steps < unit.steps else self.reduced & ~bit

    def expire(self, until: str) -> None:
        """Drop the markers and variables that last for one phase or one turn."""
        prefix = f"{until}:"
        for table in (self.marks, self.hex_marks, self.vars):
            if prefix in "".join(table):
                for key in [key for key in table if prefix in key and key.startswith(prefix)]:
                    del table[key]

"""Sends a state to another process, with the board, counters and actions passed by name."""

from __future__ import annotations

import gc
import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import Any

from hexwar_core.engine.actions import Action
from hexwar_core.engine.events import Event, Log, events_after
from hexwar_core.engine.moments import Moment
from hexwar_core.engine.pieces import Unit
from hexwar_core.engine.ruleset import Ruleset
from hexwar_core.engine.runner import Runner
from hexwar_core.grid.bitset import BitSet
from hexwar_core.grid.board import Hex


def _find(kind: str, name: Any) -> Any:
    """Stands in a pickle for `_Unpacker.find`, which has the game at hand."""


class _Packer(pickle.Pickler):
    def __init__(self, file: BytesIO, ruleset: Ruleset) -> None:
        super().__init__(file)
        self._units = ruleset.units

    def reducer_override(self, obj: Any) -> Any:
        if type(obj) is Event:
            return Event, (obj.type, obj.rule, obj.facts, obj.seen_by, obj._hidden)
        if isinstance(obj, Hex | Unit | Action):
            kind = "hex" if isinstance(obj, Hex) else "unit" if isinstance(obj, Unit) else "action"
            return _find, (kind, str(obj))
        if isinstance(obj, BitSet):
            return _find, ("units" if obj._table is self._units else "hexes", obj.bits)
        return NotImplemented


class _Unpacker(pickle.Unpickler):
    def __init__(self, file: BytesIO, ruleset: Ruleset) -> None:
        super().__init__(file)
        finders: dict[str, Any] = {
            "hex": ruleset.board.__getitem__,
            "hexes": ruleset.board.from_bits,
            "unit": ruleset.unit,
            "units": lambda bits: BitSet(bits, ruleset.units),
            "action": ruleset.action,
        }
        self.find = lambda kind, name: finders[kind](name)

    def find_class(self, module: str, name: str) -> Any:
        found = super().find_class(module, name)
        return self.find if found is _find else found


@contextmanager
def _no_collections() -> Iterator[None]:
    """A long log makes many objects and no garbage, so scanning them would only waste time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_no_collections()
def pack(runner: Runner, moment: Moment | None) -> bytes:
    """A running game and its undo history as bytes."""
    game = runner.game
    # Both linked lists are flattened, since pickle would recurse along them.
    moments = []
    while moment is not None:
        moments.append(
            (moment._replace(log=None, earlier=None), moment.log[2] if moment.log else 0)
        )
        moment = moment.earlier
    start = (game.scenario.name, runner.checkpoint, runner.seed, runner.forced)
    since = (runner.answers, game._heard, events_after(game._log), moments)
    file = BytesIO()
    _Packer(file, game._ruleset).dump((start, since))
    return file.getvalue()


@_no_collections()
def unpack(ruleset: Ruleset, packed: bytes) -> tuple[Runner, Moment | None]:
    """The reverse of `pack`."""
    start, since = _Unpacker(BytesIO(packed), ruleset).load()
    scenario, checkpoint, seed, forced = start
    answers, heard, events, moments = since
    logs: list[Log] = [None]
    for event in events:
        logs.append((logs[-1], event, len(logs)))
    runner = Runner(ruleset, ruleset.scenario(scenario), checkpoint, seed, forced)
    runner.replay(answers)
    runner.listen(heard, logs[-1])
    undo = None
    for moment, length in reversed(moments):
        undo = moment._replace(log=logs[length], earlier=undo)
    return runner, undo

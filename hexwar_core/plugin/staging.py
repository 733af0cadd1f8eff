"""Staged positions: a few units in the middle of a game, for tests and questions."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from hexwar_core.engine.machine import seats
from hexwar_core.engine.pieces import Marker, Unit
from hexwar_core.engine.play import Play
from hexwar_core.errors import HexwarError, unknown

_REDUCED = "reduced"


def stage_units(game: Play[Any], units: Mapping[str, str], markers: Mapping[str, Marker]) -> None:
    """Place units from entries such as `"4-RTR": "27.23 reduced DG"`."""
    for id, entry in units.items():
        unit: Unit = game.unit(id)
        label, *words = entry.split() or [""]
        hex = game.board[label]
        if hex in game.enemy_hexes(unit.side):
            raise HexwarError(f"{unit.name} cannot be staged in {hex}, which the enemy holds.")
        game.put(unit, hex)
        for word in words:
            if word == _REDUCED and unit.steps == 1:
                raise HexwarError(f"{unit.name} has one step, so it cannot be reduced.")
            if word == _REDUCED:
                game.put(unit, hex, steps=unit.steps - 1)
            elif word in markers:
                game.mark(unit, markers[word])
            else:
                raise HexwarError(unknown("marker", word, [_REDUCED, *markers]))


def stage_phase(game: Play[Any], phase: str | None, side: str | None) -> None:
    """Wind the sequence to the start of a phase; by default, the first of a player turn."""
    ruleset, position = game._ruleset, game._position
    machine = ruleset._machine
    if phase is None:
        entry = next((entry for entry in machine.phases if entry.in_turn and entry.players), None)
        if entry is None:
            raise HexwarError("Name the phase to stage: the game has no player turns.")
    else:
        entry = machine.phase_named(phase)
    position.pc = entry.pc
    if entry.players is not None:
        order = seats(entry.players, game)
        position.side = order[0] if side is None else ruleset.side(side)
        after = order.index(position.side) + 1 if position.side in order else 0
        position.waiting = order[after:]

"""Staged positions: a few units in the middle of a game, for tests and questions."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from hexwar_core.engine.machine import player_order
from hexwar_core.engine.pieces import Marker, Unit
from hexwar_core.engine.play import Play
from hexwar_core.errors import HexwarError, unknown
from hexwar_core.grid.board import Hex, HexSet
from hexwar_core.rules.control import give, held_by

_REDUCED = "reduced"


@dataclass(frozen=True, kw_only=True)
class StagingRules:
    """How `Game.position` keeps to a game's rules. Each function is given the game in play first.

    Attributes:
        may_stand: Whether a unit could ever be in a hex. By default, any unit may be anywhere.
        occupy: Lets a staged unit take its hex, as it would by entering it. By default, any unit
            takes a hex that has a holder or lies in the map's region `objectives`.
        give: Makes a side the holder of hexes, for a game that does not use `held_by`.
    """

    may_stand: Callable[[Any, Any, Hex], bool] = lambda game, unit, hex: True
    occupy: Callable[[Any, Any], None] | None = None
    give: Callable[[Any, str, Iterable[Hex]], None] = give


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


def occupy_hexes(game: Play[Any], rules: StagingRules) -> None:
    """Let each unit take its hex."""
    contested = _contested(game)
    for unit in game.units():
        if rules.occupy is not None:
            rules.occupy(game, unit)
        elif game.hex(unit) in contested:
            rules.give(game, unit.side, [game.hex(unit)])


def stage_holders(
    game: Play[Any], rules: StagingRules, holders: Mapping[str, str], objectives: HexSet
) -> None:
    """Give each hex to the side named. It must be one that sides hold, or an objective."""
    for label, side in holders.items():
        if (hex := game.board[label]) not in _contested(game) | objectives:
            raise HexwarError(f"{hex} cannot be given a holder: no side ever holds that hex.")
        rules.give(game, game._ruleset.side(side), [hex])


def _contested(game: Play[Any]) -> HexSet:
    hexes = game.board.regions.get("objectives", game.board.none)
    for side in game.sides:
        hexes |= held_by(game, side)
    return hexes


def check_hexes(game: Play[Any], rules: StagingRules, ids: Iterable[str]) -> None:
    """Refuse a staged unit that is in a hex where it could never be."""
    for unit in map(game.unit, ids):
        if game.on_map(unit) and not rules.may_stand(game, unit, hex := game.hex(unit)):
            raise HexwarError(
                f"{unit.name} ({unit.id}) cannot be staged in {hex}: "
                f"it could never be in that hex, whose terrain is {hex.terrain}."
            )


def stage_phase(game: Play[Any], phase: str | None, side: str | None) -> None:
    """Go to the start of a phase; by default, the first of a player turn."""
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
        order = player_order(entry.players, game)
        position.side = order[0] if side is None else ruleset.side(side)
        after = order.index(position.side) + 1 if position.side in order else 0
        position.waiting = order[after:]

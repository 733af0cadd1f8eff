"""Staged positions: a few units in the middle of a game, for tests and questions."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from hexwar_core.engine.machine import player_order
from hexwar_core.engine.pieces import DESTROYED, Marker, Unit, UnitSet
from hexwar_core.engine.play import Play
from hexwar_core.errors import HexwarError, located, unknown
from hexwar_core.grid.board import Hex, HexSet
from hexwar_core.rules.control import give
from hexwar_core.rules.ground import contested, mobility, take_hexes
from hexwar_core.rules.ground import entry as entry_rule
from hexwar_core.rules.parts import cite
from hexwar_core.rules.zones import may_exert

_REDUCED = "reduced"


def _is_passable(game: Play[Any], unit: Unit, hex: Hex) -> bool:
    return hex in mobility(game, unit).passable


def _take_own_hex(game: Play[Any], unit: Unit) -> None:
    take_hexes(game, [unit], [game.hex(unit)])


@dataclass(frozen=True, kw_only=True)
class StagingRules:
    """How `Game.position` keeps to a game's rules. Each function is given the game in play first.

    Attributes:
        may_stand: Whether a unit could ever be in a hex. By default, its terrain decides.
        occupy: Lets a staged unit take its hex, as it would by entering it. By default,
            `stock.take_hexes`.
        give: Makes a side the holder of hexes, for a game that does not use `held_by`.
    """

    may_stand: Callable[[Any, Any, Hex], bool] = _is_passable
    occupy: Callable[[Any, Any], None] = _take_own_hex
    give: Callable[[Any, str, Iterable[Hex]], None] = give


def stage_units(game: Play[Any], units: Mapping[str, str], markers: Mapping[str, Marker]) -> None:
    """Place units from entries such as `"4-RTR": "27.23 reduced DG"` or `"destroyed"`."""
    placed = set()
    for id, entry in units.items():
        unit: Unit = game.unit(id)
        label, *words = entry.split() or [""]
        if entry.strip().casefold() == DESTROYED:
            game.put(unit, DESTROYED, 0)
            continue
        with located(unit.id):
            hex = game.board[label]
        if unit in placed:
            raise HexwarError(f"{unit.id} is placed twice.")
        if hex in game.enemy_hexes(unit.side):
            raise HexwarError(
                f"{unit.name} cannot be staged in {hex}, which the enemy holds "
                f"(rule {cite(game, entry_rule)})."
            )
        placed.add(unit)
        game.put(unit, hex)
        for word in words:
            if word == _REDUCED and unit.steps == 1:
                raise HexwarError(f"{unit.name} has one step, so it cannot be reduced.")
            if word == _REDUCED:
                game.put(unit, hex, steps=unit.steps - 1)
            elif word.startswith("steps="):
                if (steps := word.removeprefix("steps=")) not in map(str, range(1, unit.steps + 1)):
                    raise HexwarError(f"{unit.name} has 1 to {unit.steps} steps, not {steps}.")
                game.put(unit, hex, steps=int(steps))
            elif word in markers:
                game.mark(unit, markers[word])
            else:
                raise HexwarError(unknown("marker", word, [_REDUCED, *markers]))


def stage_holders(
    game: Play[Any], rules: StagingRules, holders: Mapping[str, str], objectives: HexSet
) -> None:
    """Give each hex to the side named. It must be one that sides hold, or an objective."""
    for label, side in holders.items():
        if (hex := game.board[label]) not in contested(game) | objectives:
            raise HexwarError(f"{hex} cannot be given a holder: no side ever holds that hex.")
        rules.give(game, game._ruleset.side(side), [hex])


def check_hexes(game: Play[Any], rules: StagingRules, ids: Iterable[str]) -> None:
    """Refuse a staged unit that is in a hex where it could never be."""
    for unit in map(game.unit, ids):
        if game.on_map(unit) and not rules.may_stand(game, unit, hex := game.hex(unit)):
            raise HexwarError(
                f"{unit.name} ({unit.id}) cannot be staged in {hex}: "
                f"it could never be in that hex, whose terrain is {hex.terrain} "
                f"(rule {cite(game, mobility)})."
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
        position.side = (order or game.sides)[0] if side is None else ruleset.side(side)
        after = order.index(position.side) + 1 if position.side in order else 0
        position.waiting = order[after:]


def impossibilities(
    game: Play[Any], rules: StagingRules, changed: UnitSet[Any] | None = None
) -> Iterator[str]:
    """What could not be so in any game that is built from parts.

    If the units that have `changed` are given, the steps and terrain of the rest are not checked.
    """
    for unit in game.units() if changed is None else game.units() & changed:
        if not 1 <= game.steps(unit) <= unit.steps:
            yield f"{unit.name} is on the map with {game.steps(unit)} steps"
        if not rules.may_stand(game, unit, game.hex(unit)):
            yield f"{unit.name} cannot be in {game.hex(unit)}"
    others = may_exert(game)
    for side in game.sides:
        own, others = others & game.friends(side), others - game.friends(side)
        for hex in game.hexes_of(own) & game.hexes_of(others):
            yield f"both sides are in {hex}"

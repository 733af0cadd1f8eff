"""Advance after combat."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from hexwar_core.engine import events
from hexwar_core.engine.actions import Action, Offers
from hexwar_core.engine.pieces import U, Unit
from hexwar_core.engine.play import Play
from hexwar_core.engine.verbs import DONE, MOVE, SELECT
from hexwar_core.grid.board import Hex, HexSet
from hexwar_core.mechanics.movement import Movement


@dataclass(frozen=True)
class Advances:
    """How winners enter a vacated hex and perhaps go on, free of movement costs and zones.

    Attributes:
        movement: Says where a unit may be.
        rule: The rule to cite.
    """

    movement: Movement
    rule: str

    async def carry_out(
        self, game: Play[U], target: Hex, lengths: Mapping[U, int], *, compulsory: bool = False
    ) -> None:
        """Advance units one at a time, through `target`, each by up to its own number of hexes."""
        waiting: dict[Any, int] = dict(lengths)
        while waiting:
            choice = await self._next_unit(game, target, dict(waiting), compulsory)
            if choice.verb is DONE:
                return
            await self._advance(game, choice.argument, target, waiting.pop(choice.argument))

    async def _next_unit(
        self, game: Play[Any], target: Hex, waiting: Mapping[Unit, int], compulsory: bool
    ) -> Action:
        def offers() -> Offers:
            able = [
                unit
                for unit, length in waiting.items()
                if self.movement.mobility(game, unit).connects(game.hex(unit), target)
                and target in self._can_finish(game, unit, target, length - 1)
            ]
            units = game.counters.only(game.group(waiting), self.rule, "may not advance")
            units = units.only(game.group(able), self.movement.stacking.rule, "would have no room")
            return [SELECT.among(units), None if compulsory and able else DONE]

        side = next(iter(waiting)).side
        return await game.choose(side, "advance", offers, rule=self.rule, target=target)

    def _can_finish(self, game: Play[Any], unit: Unit, near: Hex, steps: int) -> HexSet:
        """The hexes around `near` from which `steps` more bring the unit to a hex with room."""
        movement = self.movement
        ends = movement.entry_to_stay(game, [unit], game.board.within(near, steps + 1))
        return movement.mobility(game, unit).flood(ends, movement.entry(game, unit), steps)

    async def _advance(self, game: Play[Any], unit: Unit, target: Hex, length: int) -> None:
        path = [game.hex(unit), target]
        while len(path) <= length:
            choice = await self._next_hex(game, unit, path[-1], length + 1 - len(path))
            if choice.verb is DONE:
                break
            path.append(choice.hex)
        self.movement.go(game, [unit], path, self.rule, events.ADVANCED)

    async def _next_hex(self, game: Play[Any], unit: Unit, here: Hex, left: int) -> Action:
        def offers() -> Offers:
            movement, rule = self.movement, self.rule
            hexes = (
                movement.entry(game, unit)
                .only(movement.mobility(game, unit).beside(here), rule, "is not a step away")
                .only(self._can_finish(game, unit, here, left - 1), rule, "leaves no room to stop")
            )
            may_stop = movement.entry_to_stay(game, [unit], game.board.set([here]))
            return [MOVE.among(hexes), DONE if may_stop else None]

        return await game.choose(
            unit.side, "advance further", offers, rule=self.rule, unit=unit, hex=here, hexes=left
        )

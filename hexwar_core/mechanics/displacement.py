"""Making room for a retreat by pushing friendly units aside."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from hexwar_core.engine.events import EventType
from hexwar_core.engine.pieces import Unit
from hexwar_core.engine.play import Play
from hexwar_core.engine.verbs import RETREAT, SELECT
from hexwar_core.grid.board import Hex, HexSet
from hexwar_core.mechanics.movement import Movement

DISPLACED = EventType("displaced", "{units} {units:is|are} displaced to {hex}", 2)

LONGEST_CHAIN = 3


@dataclass(frozen=True)
class Displacement:
    """One unit steps aside from each full hex, in a chain that never turns back on itself.

    Attributes:
        movement: Says where a unit may be.
        entry: The hexes that a unit may be pushed into, stacking aside.
        rule: The rule to cite.
        chooser: Who chooses for a side.
    """

    movement: Movement
    entry: Callable[[Any, Any], HexSet]
    rule: str
    chooser: Callable[[Any, str], str]

    def ways(
        self, game: Play[Any], hex: Hex, comers: Sequence[Unit], closed: HexSet, chain: int
    ) -> dict[Unit, HexSet]:
        """Each unit that could make room in a hex for `comers`, and where it could go."""
        movement, stacking = self.movement, self.movement.stacking
        residents = [unit for unit in game.stack(hex) if unit not in comers]
        excess = stacking.load(game, [*residents, *comers]) - stacking.limit(game)
        closed |= game.board.set([hex])
        found = {}
        for unit in residents if chain else ():
            if stacking.size(game, unit) >= excess:
                beside = (
                    movement.mobility(game, unit).beside(hex) & self.entry(game, unit)
                ) - closed
                hexes = stacking.with_room(game, [unit], beside) or game.board.set(
                    each for each in beside if self.ways(game, each, [unit], closed, chain - 1)
                )
                if hexes:
                    found[unit] = hexes
        return found

    async def make_room(
        self, game: Play[Any], comers: Sequence[Unit], closed: HexSet, chain: int = LONGEST_CHAIN
    ) -> None:
        """Clear the hex that `comers` have overfilled. Nobody is pushed into a `closed` hex."""
        hex, side = game.hex(comers[0]), self.chooser(game, comers[0].side)
        ways = self.ways(game, hex, comers, closed, chain)
        if self.movement.stacking.room(game, hex) >= 0 or not ways:
            return
        choice = await game.choose(
            side, "displaced unit", lambda: [SELECT.among(list(ways))], rule=self.rule, hex=hex
        )
        unit = choice.argument
        choice = await game.choose(
            side, "displacement", lambda: [RETREAT.among(ways[unit])], rule=self.rule, units=(unit,)
        )
        self.movement.go(game, [unit], (hex, choice.hex), self.rule, DISPLACED)
        await self.make_room(game, [unit], closed | game.board.set([hex]), chain - 1)

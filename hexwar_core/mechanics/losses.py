"""Step losses."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any

from hexwar_core.engine.pieces import U, Unit
from hexwar_core.engine.play import Play
from hexwar_core.engine.verbs import LOSE
from hexwar_core.grid.board import Hex
from hexwar_core.grid.mobility import Points


def owner(game: Play[Any], side: str) -> str:
    """The usual chooser of a side's losses and retreats: that side."""
    return side


@dataclass(frozen=True)
class Losses:
    """How a force takes step losses.

    Attributes:
        destroyed: Is awaited after a unit is destroyed, with the hex where it stood.
        chooser: Who chooses for a side.
    """

    destroyed: Callable[[Any, Any, Hex], Awaitable[None]] | None = None
    chooser: Callable[[Any, str], str] = owner

    async def take(
        self,
        game: Play[U],
        units: Sequence[U],
        steps: int,
        rule: str,
        *,
        first: Callable[[U], Points] | None = None,
        spread: bool = True,
    ) -> list[U]:
        """Take steps from a force, and return its survivors. Steps beyond what it has are ignored.

        Args:
            game: The game in play.
            units: The force.
            steps: How many it loses.
            rule: The rule to cite.
            first: If given, the first step falls on a unit for which this is highest.
            spread: Whether every unit must lose a step before any loses another.
        """
        alive = list(units)
        if steps >= sum(map(game.steps, alive)):
            for unit in alive:
                await self.destroy(game, unit, rule)
            return []
        untouched = list(alive)
        for left in range(steps, 0, -1):
            untouched = untouched or list(alive)
            exposed = untouched if spread else alive
            if first is not None and left == steps:
                highest = max(map(first, exposed))
                exposed = [unit for unit in exposed if first(unit) == highest]
            unit = await self._pick(game, alive, exposed, left, rule)
            untouched = [other for other in untouched if other is not unit]
            if game.steps(unit) > 1:
                game.lose_step(unit, rule)
            else:
                alive.remove(unit)
                await self.destroy(game, unit, rule)
        return alive

    async def _pick(
        self, game: Play[U], force: Sequence[U], exposed: Sequence[U], left: int, rule: str
    ) -> U:
        choice = await game.choose(
            self.chooser(game, force[0].side),
            "loss",
            lambda: [
                LOSE.among(
                    game.counters.only(game.group(force), rule, "is not in this force").only(
                        game.group(exposed), rule, "may not lose a step before another unit does"
                    )
                )
            ],
            rule=rule,
            steps=left,
        )
        unit: U = choice.argument
        return unit

    async def destroy(self, game: Play[Any], unit: Unit, rule: str) -> None:
        """Destroy a unit on the map, whatever steps it has."""
        hex = game.hex(unit)
        game.destroy(unit, rule)
        if self.destroyed is not None:
            await self.destroyed(game, unit, hex)

"""The slot `losses`: which units of a force pay for a loss, and who chooses."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil
from typing import Any

from hexwar_core.engine.actions import Offers
from hexwar_core.engine.rules import rule
from hexwar_core.engine.verbs import LOSE
from hexwar_core.grid.mobility import Points
from hexwar_core.rules.parts import Game, cite
from hexwar_core.rules.units import (
    eliminate,
    lose_step,
    owner,
    printed_strength,
    survivors,
    takes_losses,
)


@dataclass(frozen=True)
class Loss:
    """A loss that a force is paying, a step at a time.

    Attributes:
        units: Those of the force that can still pay.
        owed: What is left to pay.
        cited: The rule that takes it.
        in_combat: Whether it is the result of an attack, and not the price of a retreat, say.
        in_strength: Whether it is counted in strength points, and not in steps.
        hit: The units that have paid so far, once for each step.
    """

    units: tuple[Any, ...]
    owed: Points
    cited: str
    in_combat: bool = False
    in_strength: bool = False
    hit: tuple[Any, ...] = ()


@rule("losses.exposed", "The next step may come from any unit of the force", slot="losses")
def exposed(game: Game, loss: Loss) -> Sequence[Any]:
    """The units that may pay the next step."""
    return loss.units


@rule("losses.chooser", "The owner chooses which unit loses a step", slot="losses")
def loss_chooser(game: Game, units: Sequence[Any]) -> str:
    """The side that chooses a force's losses."""
    return owner(game, units)


def _step_worth(game: Game, loss: Loss, unit: Any) -> Points:
    return Fraction(printed_strength(game, unit), game.steps(unit)) if loss.in_strength else 1


async def _victim(game: Game, loss: Loss, steps: int) -> Any:
    cited = cite(game, lose_steps)

    def offers() -> Offers:
        units = game.counters.only(game.group(loss.units), cited, "is not in this force")
        allowed = game.group(exposed(game, loss))
        return [LOSE.among(units.only(allowed, cited, "may not lose a step before another does"))]

    side = loss_chooser(game, loss.units)
    return (await game.choose(side, "loss", offers, rule=loss.cited, steps=steps)).argument


@rule("losses", "A force pays a step at a time, and strength to the nearest step", slot="losses")
async def take_loss(game: Game, loss: Loss) -> None:
    """Have a force pay a loss. What it cannot pay is ignored."""
    while loss.owed > 0:
        able = [unit for unit in survivors(game, loss.units) if takes_losses(game, unit)]
        worth = {unit: _step_worth(game, loss, unit) for unit in able}
        if loss.owed >= sum(worth[unit] * game.steps(unit) for unit in able):
            for unit in able:
                await eliminate(game, unit, loss.cited)
            return
        if 2 * loss.owed < min(filter(None, worth.values())):
            return
        if len(able) < len(loss.units):
            loss = replace(loss, units=tuple(able))
        unit = await _victim(game, loss, ceil(loss.owed / max(worth.values())))
        await lose_step(game, unit, loss.cited)
        if loss.owed <= worth[unit]:
            return
        loss = replace(loss, owed=loss.owed - worth[unit], hit=(*loss.hit, unit))


@rule("combat.losses", "A force loses steps one at a time, from any of its units", slot="losses")
async def lose_steps(game: Game, units: Sequence[Any], steps: int) -> None:
    """Take the steps that a combat costs a force."""
    await take_loss(game, Loss(tuple(units), steps, cite(game, lose_steps), in_combat=True))


async def lose_strength(game: Game, units: Sequence[Any], points: Points) -> None:
    """Take the strength points that a combat costs a force."""
    cited = cite(game, lose_steps)
    await take_loss(game, Loss(tuple(units), points, cited, in_combat=True, in_strength=True))


async def pay_steps(game: Game, units: Sequence[Any], steps: int, cited: str) -> None:
    """Take steps from a force under some other rule than the result of a combat."""
    await take_loss(game, Loss(tuple(units), steps, cited))

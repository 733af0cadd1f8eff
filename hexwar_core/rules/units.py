"""What a host says about its units, and the orders by which a part harms them."""

from collections.abc import Iterable, Sequence
from typing import Any

from hexwar_core.engine.caching import cached
from hexwar_core.engine.pieces import U, UnitSet
from hexwar_core.engine.rules import rule
from hexwar_core.grid.board import Hex
from hexwar_core.grid.mobility import Points
from hexwar_core.rules.parts import Game

TRAITS = {
    "cavalry": "horse and other mounted troops",
    "disordered": "units that are disrupted, disorganized, demoralized or in panic",
    "fast": "units that can exploit a success",
    "guns": "artillery",
    "irregulars": "guerrillas and tribesmen",
    "leaders": "leaders and headquarters",
    "line": "infantry, cavalry and armour",
    "machine guns": "machine-gun units",
    "ships": "units that are afloat",
    **{f"class {name}": f"troops of {name} quality" for name in ("irregular", "reserve")},
    **{f"class {name}": f"troops of {name} quality" for name in ("professional", "elite")},
}
"""A trait is a named set of units. If a host lacks a trait, none of its units has it."""


@rule("unit.trait", "A part knows a game's units by their traits")
def with_trait(game: Game, trait: str) -> UnitSet[Any]:
    """The counters that have a trait now. `GameDefinition.traits` gives them."""
    find = game._ruleset._traits.get(trait)
    return find(game) if find else game.group(())


@rule("unit.attack", "A unit shows an attack strength")
def printed_attack(game: Game, unit: Any) -> Points:
    """The attack strength on the face that a unit shows."""
    return int(unit.strength(game.steps(unit)))


@rule("unit.defence", "A unit shows a defence strength")
def printed_defence(game: Game, unit: Any) -> Points:
    """The defence strength on the face that a unit shows."""
    return int(unit.strength(game.steps(unit)))


def printed_strength(game: Game, unit: Any) -> Points:
    """A unit's printed attack in its own team's turn, and its printed defence in the enemy's."""
    attacks = unit.side in game.team(game.side)
    return printed_attack(game, unit) if attacks else printed_defence(game, unit)


@cached
@rule("unit.fighting", "A unit that shows an attack strength is a combat unit")
def combat_units(game: Game) -> UnitSet[Any]:
    """The counters that could attack."""
    return game.group([u for u in game.counters if game.steps(u) and printed_attack(game, u)])


@rule("unit.vulnerable", "Any unit may take a loss", idle=True)
def takes_losses(game: Game, unit: Any) -> bool:
    """Whether a step loss may fall on a unit."""
    return True


@rule("unit.step", "A unit that loses its last step is eliminated")
async def lose_step(game: Game, unit: Any, cited: str) -> None:
    """Take one step from a unit."""
    if game.steps(unit) > 1:
        game.lose_step(unit, cited)
    else:
        await eliminate(game, unit, cited)


@rule("unit.elimination", "An eliminated unit leaves the map")
async def eliminate(game: Game, unit: Any, cited: str) -> None:
    """Remove a unit, whatever steps it has."""
    game.destroy(unit, cited)


@rule("unit.surrender", "Units that surrender are eliminated")
async def surrender(game: Game, units: Sequence[Any], cited: str) -> None:
    """Remove a force that is trapped or broken."""
    for unit in units:
        await eliminate(game, unit, cited)


@rule("unit.disorder", "A game with no disorder ignores that result")
def disorder(game: Game, units: Sequence[Any], kind: str, cited: str) -> None:
    """Give units the trait `disordered`. `kind` is `disrupted` or, if it is worse, `panic`."""


def survivors(game: Game, units: Iterable[U]) -> list[U]:
    """Those of some units that are on the map."""
    return [unit for unit in units if game.on_map(unit)]


def stacks(game: Game, units: Iterable[U]) -> list[list[U]]:
    """Units on the map, grouped by their hexes."""
    found: dict[Hex, list[U]] = {}
    for unit in units:
        found.setdefault(game.hex(unit), []).append(unit)
    return list(found.values())


def owner(game: Game, units: Iterable[Any]) -> str:
    """Who decides for a force. Where allies share one, it is the first of them in play."""
    side: str = min((unit.side for unit in units), key=game.sides.index)
    return side

"""The house rules that every game has, if it has their slot."""

from collections.abc import Callable
from typing import Any

from hexwar_core.engine.rules import rule
from hexwar_core.grid.board import Hex
from hexwar_core.plugin.definition import GameDefinition
from hexwar_core.plugin.patches import replace_rule, wrap_rule
from hexwar_core.plugin.variants import Variant
from hexwar_core.rules.advance import advance_length
from hexwar_core.rules.battle import Combat, shifts
from hexwar_core.rules.dice.tables import Modifier
from hexwar_core.rules.parts import Game
from hexwar_core.rules.retreat import Retreat, penalty

_CONCENTRIC = "Friendly units on opposite sides of the defender give the attacker a notch"


@rule("concentric", _CONCENTRIC, provenance="original", ruling="They need not join the attack.")
def is_between(game: Game, side: str, hex: Hex) -> bool:
    friends = game.friendly_hexes(side)
    # Hexes are numbered so that opposite directions are opposite differences.
    directions = {each - hex for each in hex.neighbours if each in friends}
    return any(-direction in directions for direction in directions)


@wrap_rule(shifts)
def concentric(
    inner: Callable[[Game, Any], list[Modifier]], game: Game, combat: Any
) -> list[Modifier]:
    between = any(is_between(game, combat.side, hex) for hex in combat.targets)
    return [*inner(game, combat), Modifier(int(between), "concentric attack", "concentric")]


@replace_rule(penalty)
def stand_fast(game: Game, order: Retreat) -> int:
    return 1


@replace_rule(advance_length)
def no_advance(game: Game, unit: Any, combat: Combat[Any]) -> int:
    return 0


_BY_SLOT = {
    "combat": Variant("concentric", _CONCENTRIC, patches=[concentric], declares=[is_between]),
    "retreat": Variant(
        "stand_fast", "A force with no retreat loses a step and stays", patches=[stand_fast]
    ),
    "advance": Variant("no_advance", "Nobody advances after combat", patches=[no_advance]),
}

NAMES = {variant.name: slot for slot, variant in _BY_SLOT.items()}
"""The slot that each house rule needs."""


def house_rules(game: GameDefinition) -> dict[str, Variant]:
    """The house rules for the slots that a game has, by name."""
    slots = {part.slot for part in game.parts}
    return {variant.name: variant for slot, variant in _BY_SLOT.items() if slot in slots}

"""One attack, and what its host says about it: strengths, notches, and what comes before and after.

A *notch* is one column of a results table, or the like in another system. A positive notch, like
a positive die modifier, favours the attacker.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Generic

from hexwar_core.engine.events import EventType
from hexwar_core.engine.pieces import U, Var
from hexwar_core.engine.rules import rule
from hexwar_core.grid.board import Hex
from hexwar_core.grid.mobility import Points
from hexwar_core.rules.dice.tables import Modifier, Resolution, ResultsTable
from hexwar_core.rules.outcomes import Outcome
from hexwar_core.rules.parts import Game, cite
from hexwar_core.rules.units import printed_attack, printed_defence

TABLE = Var("table", "", until="phase")
"""The name of the table chosen for the combat under way, in a system that has several."""

ATTACKS = EventType(
    "attacked",
    "{units} {units:attacks|attack} {defenders} in {hexes}: {attack} to {defence}{base:comma}",
)


@dataclass(frozen=True)
class Combat(Generic[U]):
    """One attack. A game may subclass it, to carry facts for its own rules.

    Attributes:
        targets: The hexes attacked.
        attackers: The units that attack from beside them.
        defenders: The units in them.
        supporters: The units of either side that fire from a distance.
        origins: The hexes that the attack is made from. `fight` fills them in.
    """

    targets: tuple[Hex, ...]
    attackers: tuple[U, ...]
    defenders: tuple[U, ...]
    supporters: tuple[U, ...] = ()
    origins: tuple[Hex, ...] = field(default=(), kw_only=True)

    @property
    def target(self) -> Hex:
        """The hex that the attack is named for."""
        return min(self.targets)

    @property
    def side(self) -> str:
        """The attacking side."""
        return self.attackers[0].side


@rule("combat.attack", "A unit attacks with its strength, less for terrain, weather and supply")
def attack_strength(game: Game, unit: Any, combat: Any) -> Points:
    """What one attacker adds."""
    return printed_attack(game, unit)


@rule("combat.defence", "A unit defends with its strength, multiplied by its terrain")
def defence_strength(game: Game, unit: Any, combat: Any) -> Points:
    """What one defender adds."""
    return printed_defence(game, unit)


@rule("combat.support", "A ranged unit out of contact lends its strength, and suffers no result")
def support_strength(game: Game, unit: Any, combat: Any) -> Points:
    """What one supporter adds, to either side."""
    return printed_attack(game, unit)


def support_for(game: Game, combat: Combat[Any], side: str) -> Points:
    """What the supporters of a side and its allies add."""
    guns = [unit for unit in combat.supporters if unit.side in game.team(side)]
    return sum([support_strength(game, unit, combat) for unit in guns])


@rule("combat.attack_total", "The attackers and their support add up")
def attack_total(game: Game, combat: Any) -> Points:
    """The whole attack."""
    strength = sum([attack_strength(game, unit, combat) for unit in combat.attackers])
    return strength + support_for(game, combat, combat.side)


@rule("combat.defence_total", "The defenders and their support add up")
def defence_total(game: Game, combat: Any) -> Points:
    """The whole defence."""
    strength = sum([defence_strength(game, unit, combat) for unit in combat.defenders])
    return strength + support_for(game, combat, game.opponent(combat.side))


@rule("combat.shifts", "Terrain and weather shift the column")
def shifts(game: Game, combat: Any) -> list[Modifier]:
    """The notches. A positive one favours the attacker."""
    return []


@rule("combat.modifiers", "Terrain modifies the roll")
def modifiers(game: Game, combat: Any) -> list[Modifier]:
    """What is added to the dice."""
    return []


def standard_shift(game: Game) -> Modifier:
    """The option `combat.shift`."""
    return Modifier(game.options.combat.shift, "by the option combat.shift", None)


def all_shifts(game: Game, combat: Combat[Any]) -> list[Modifier]:
    """The host's notches, and the option's."""
    return [*shifts(game, combat), standard_shift(game)]


@rule("combat.commit", "Nothing is committed to a combat once it is declared")
async def commit_support(game: Game, combat: Any) -> Any:
    """Let the sides add guns, air points or cards. It returns the combat with those in it."""
    return combat


@rule("combat.totals", "The log names the two forces and their totals")
def announce(game: Game, combat: Any, attack: Points, defence: Points, odds: str) -> None:
    """Log an attack. `odds` is the heading of its column, if the system has columns."""
    log_attack(game, combat, attack, defence, odds, cite(game, announce))


def log_attack(
    game: Game,
    combat: Combat[Any],
    attack: Points,
    defence: Points,
    odds: str,
    cited: str,
    event: EventType = ATTACKS,
) -> None:
    """The usual line for an attack."""
    game.emit(
        event, cited, units=combat.attackers, defenders=combat.defenders,
        hexes=combat.targets, attack=attack, defence=defence, base=odds,
    )  # fmt: skip


@rule("combat.dice", "The dice are rolled once, and stand")
async def roll_dice(
    game: Game,
    table: ResultsTable[Outcome],
    column: int,
    shifts: Sequence[Modifier],
    modifiers: Sequence[Modifier],
    combat: Any,
) -> Resolution[Outcome]:
    """Roll on a table. `combat` is `None` in a question about bare strengths."""
    purpose, ids = game[TABLE] or "combat", [combat.target] if combat else []
    return await table.resolve(game, column, purpose, *ids, shifts=shifts, modifiers=modifiers)


@rule("combat.after", "Nothing more hangs on who won")
async def after_combat(game: Game, combat: Any, outcome: Outcome) -> None:
    """Is awaited after losses and retreats, and before the advance. See `Outcome.winner`."""


@rule("combat.success", "An attack succeeds if a defender loses a step or its hex")
def standing(game: Game, combat: Any) -> object:
    """The defence as it stands. If a combat changes this, the metrics count it a success."""
    return [(game.where(unit), game.steps(unit)) for unit in combat.defenders]

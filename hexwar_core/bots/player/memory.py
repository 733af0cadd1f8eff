"""What the player keeps between decisions."""

from collections.abc import Hashable, Mapping
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Any, Self

from hexwar_core.bots.player.supply import Dependence
from hexwar_core.bots.player.threats import Threats
from hexwar_core.bots.player.trials import Habit
from hexwar_core.bots.player.values import Prize, Values
from hexwar_core.bots.player.weights import Plan
from hexwar_core.grid.board import Hex, HexSet


@dataclass
class Memory:
    """What the player keeps for one side. Each field is replaced, or else copied by `copy`.

    Attributes:
        orders: The hex of each unit that has still to move in this phase.
        aims: The hex that each unit was moved to attack.
        goals: The prize of each of the troops, in this turn.
        planned: The units that this phase's plan covers.
        passed: What has been considered in this phase, and need not be again.
        force: The units of the attack that it is declaring.
        targets: The hexes that it may yet attack in this phase, the best first.
        notes: What `Player.note` has worked out in this player turn.
    """

    plan: Plan = field(default_factory=Plan)
    supply: Dependence = field(default_factory=Dependence)
    habits: dict[str, Habit] = field(default_factory=dict)
    turn: object = None
    values: Values | None = None
    threats: Threats | None = None
    reaches: dict[Any, HexSet] = field(default_factory=dict)
    goals: Mapping[Any, Prize] | None = None
    aims: Mapping[Any, Hex] = field(default_factory=dict)
    phase: object = None
    orders: dict[Any, Hex] = field(default_factory=dict)
    planned: frozenset[Any] = frozenset()
    passed: frozenset[Any] = frozenset()
    force: tuple[Any, ...] = ()
    targets: tuple[Hex, ...] = ()
    notes: dict[Hashable, Any] = field(default_factory=dict)

    def copy(self) -> Self:
        habits, reaches = deepcopy(self.habits), dict(self.reaches)
        values = self.values and self.values.copy()
        twin = replace(self, habits=habits, reaches=reaches, orders={**self.orders}, values=values)
        twin.notes = dict(self.notes)
        return twin

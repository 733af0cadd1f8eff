"""What the stock rules work with: counters and charts."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import ceil
from typing import Any, TypeAlias

from hexwar_core.data.sheets import Row
from hexwar_core.engine.formatting import say
from hexwar_core.engine.pieces import Unit
from hexwar_core.engine.play import Play
from hexwar_core.gamefile.combat_part import Table
from hexwar_core.gamefile.settings import PhaseSettings, Settings, Terrain, VictorySettings
from hexwar_core.grid.board import HexSet
from hexwar_core.grid.mobility import Mobility, Points
from hexwar_core.rules import battle
from hexwar_core.rules.deployment import Deployment


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Counter(Unit):
    """A row of the counter sheet.

    Attributes:
        attack: Its attack strength with 1, 2... steps left.
        defence: Its defence strength, likewise.
        move: Its movement allowance.
        range: How far it supports a combat; under 2 if it does not.
        support: The strength that it lends at full strength.
        stacking: What it counts for in a stack.
        points: What it is worth, destroyed or exited.
        zoc: Whether it has a zone of control.
        row: Its whole row, for a game's own columns: `unit.row.flag("guards")`.
    """

    attack: tuple[Points, ...]
    defence: tuple[Points, ...]
    move: Points
    range: int
    support: Points
    stacking: int
    points: Points
    zoc: bool
    row: Row

    def strength(self, steps: int) -> float:
        """The mean of its two strengths."""
        return float(self.attack[steps - 1] + self.defence[steps - 1]) / 2 if steps else 0

    def face(self, steps: int, markers: Collection[str]) -> str:
        """Attack, defence and allowance; one strength if they are the same, and `(3)` for guns."""
        left = max(steps, 1) - 1
        sides = [self.attack] if self.attack == self.defence else [self.attack, self.defence]
        values = [say(value) for value in (*(side[left] for side in sides), self.move)]
        if self.range > 1 and self.support and not self.attack[left]:
            values[0] = f"({say(self.support_at(left + 1))})"
        return "-".join(values)

    def support_at(self, steps: int) -> Points:
        """The strength that it lends with this many steps left."""
        return in_proportion(self.support, steps, self.steps)


def in_proportion(full: Points, steps: int, of: int) -> Points:
    """A full strength's share for some of its steps, rounded up."""
    return full if steps == of else min(full, ceil(Fraction(full * steps, of)))


@dataclass(frozen=True)
class Arrival:
    """A reinforcement."""

    unit: Counter
    turn: int
    where: str
    steps: int


@dataclass(frozen=True)
class Plan:
    """One scenario's forces and aims. `contested` is every hex whose holder matters."""

    deployments: Mapping[str, Sequence[Deployment[Counter]]]
    arrivals: Sequence[Arrival]
    victory: VictorySettings
    contested: HexSet


@dataclass(frozen=True)
class Charts:
    """A classic game's data. `zones` has the hexes of each zone that its files name."""

    settings: Settings
    terrain: Mapping[str, Terrain]
    table: Table
    mobility: Mapping[tuple[str, tuple[str, ...]], Mobility]
    zoc_reach: Mobility
    zones: Mapping[str, HexSet]
    phases: Mapping[str, PhaseSettings]
    plans: Mapping[str, Plan]
    tables: Mapping[str, Table]
    longest_range: int
    own: Any = None


Game: TypeAlias = Play[Counter, Any, Charts]
"""The game in play, as every stock rule receives it."""

Combat: TypeAlias = battle.Combat[Counter]


def plan(game: Game) -> Plan:
    return game.charts.plans[game.scenario.base]


def this_phase(game: Game) -> PhaseSettings:
    """A phase that Python code added has no restrictions."""
    return game.charts.phases.get(game.phase) or game.charts.phases[""]

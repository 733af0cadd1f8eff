"""All that the player learns once about a scenario, and keeps with the loaded game."""

from collections.abc import Hashable
from functools import cached_property
from statistics import mean
from typing import Any

from hexwar_core.bots.player.hints import Hints
from hexwar_core.bots.player.odds import Odds
from hexwar_core.bots.player.sandbox import Sandbox, has_slot
from hexwar_core.bots.player.terrain import Terrain
from hexwar_core.bots.player.victory import Stakes
from hexwar_core.grid.board import Hex
from hexwar_core.rules.parts import Game
from hexwar_core.rules.units import printed_attack


class Facts:
    """One side's facts. Each is learnt when it is first needed, on an empty table."""

    def __init__(self, game: Game, hints: Hints, side: str) -> None:
        self._hints, self._side = hints, side
        self.sandbox = Sandbox(game, hints)
        self.extra = {u: hints.extra_strength(self.sandbox.table, u) for u in game.counters}
        self.learnt: dict[Hashable, Any] = {}

    @cached_property
    def has_odds(self) -> bool:
        """Whether the game has a combat part, and both sides have troops to try it with."""
        table = self.sandbox.table
        sides = (self._side, table.opponent(self._side))
        fights = self._hints.has_odds and has_slot(table, "combat")
        return fights and all(self.sandbox.fighters[side] for side in sides)

    @cached_property
    def typical_attack(self) -> float:
        table = self.sandbox.table
        units = [unit for side in table.sides for unit in self.sandbox.fighters[side]]
        return mean([float(printed_attack(table, unit)) for unit in units] or [1])

    @cached_property
    def open_ground(self) -> Hex:
        return self.sandbox.open_ground()

    @cached_property
    def stakes(self) -> Stakes:
        return Stakes(self.sandbox, self._hints, self._side)

    @cached_property
    def odds(self) -> Odds:
        """What its attacks do."""
        return Odds(self.sandbox, self._side, self.open_ground)

    @cached_property
    def terrain(self) -> Terrain:
        """How the ground hinders its attacks."""
        stakes, board = self.stakes, self.sandbox.table.board
        prizes = board.set([*stakes.points, *stakes.income, *stakes.decisive])
        return Terrain(self.sandbox, self.odds, self._side, self.open_ground, prizes)


def facts_of(game: Game, hints: Hints, side: str) -> Facts:
    cache, key = game._ruleset._learnt, (type(hints), game.scenario.name, side)
    if key not in cache:
        cache[key] = Facts(game, hints, side)
    facts: Facts = cache[key]
    return facts

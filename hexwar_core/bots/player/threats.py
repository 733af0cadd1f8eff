"""What the enemy could do next turn, and what standing in a hex would cost."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from hexwar_core.bots.player.maps import Indices, Numbers, filled, indices
from hexwar_core.bots.player.odds import MOST_STEPS, column
from hexwar_core.bots.player.sandbox import attack_on
from hexwar_core.bots.player.values import Values
from hexwar_core.grid.board import Hex, HexSet
from hexwar_core.rules.movement import allowance
from hexwar_core.rules.parts import Game

_SURROUNDED = 0.3
"""How often the enemy is expected to cut off the retreat of a force that it attacks."""

_HELP = 6
"""Friends deter an attack if they could come up, from no more than this many hexes off."""


class Threats:
    """The enemy's reach in one position.

    Attributes:
        strength: For each hex, the attack strength that can come next to it.
        cover: For each hex, what it multiplies the defence by.
        heeded: For each hex, the share of an expected loss there that the player counts.
    """

    def __init__(self, values: Values, game: Game, reaches: dict[Any, HexSet]) -> None:
        """`reaches` is a cache of the enemy's moves, which may be kept for a turn."""
        self._values, board, weights = values, game.board, values.weights
        self.strength, self.cover = filled(board), filled(board, 1)
        self.heeded, self._attack = filled(board), filled(board)
        self._tables = np.zeros((3, MOST_STEPS + 1, 1))
        self.is_quiet = values.last_word or not values.facts.has_odds
        if self.is_quiet:
            return
        enemies = game.units() - game.friends(values.side)
        strengths: dict[Any, float] = {}
        for unit in enemies:
            if attack := values.attack(game, unit):
                key = game.hex(unit), allowance(game, unit), values.hints.marching(game, unit)
                if key not in reaches:
                    reaches[key] = board.within(values.hints.enemy_moves(game, unit), 1)
                strengths[key] = strengths.get(key, 0) + attack
                # A second move takes it farther, though it then has less support.
                if (more := int(values.hints.speed(game, unit) - key[1])) > 0:
                    if (key, more) not in reaches:
                        reaches[key, more] = board.within(reaches[key], more) - reaches[key]
                    strengths[key, more] = strengths.get((key, more), 0) + attack * weights.second
        for key, attack in strengths.items():
            self.strength[indices(reaches[key])] += attack
        friends = filled(board, 1)
        for hex in game.friendly_hexes(values.side):
            stack = game.stack(hex)
            radius = min(_HELP, 1 + int(allowance(game, stack[0])))
            friends[indices(board.within(hex, radius))] += sum(
                [values.attack(game, u) for u in stack]
            )
        outnumbered = self.strength / (self.strength + friends)
        self.heeded = weights.risk * outnumbered
        # Far from its friends, a unit has the enemy's whole attention.
        focus = np.where(values.prize_at > 0, weights.guard, weights.focus)
        self._attack = self.strength * np.maximum(focus, outnumbered * outnumbered * outnumbered)
        self._stake = values.prize_at * weights.hold * (self.strength > 0)
        self.cover = values.enemy_facts.terrain.cover.copy()
        self._tabulate(values.step_worth(game, enemies))

    def _tabulate(self, step: float) -> None:
        """By steps and odds: the share of a stack that is lost, the enemy's cost, and `clears`."""
        odds = self._values.enemy_facts.odds
        harm, driven, clears, steps, ruin, exchange = odds.smooth
        sizes = np.arange(MOST_STEPS + 1)[:, None]
        traps = np.array([odds.trap(size) for size in range(MOST_STEPS + 1)])[:, None]
        lost = harm - exchange + driven * traps * _SURROUNDED
        self._tables = np.array([lost, (steps + 2 * ruin * sizes) * step, clears])

    def loss(
        self, at: Indices | Hex, defence: Any, steps: Any, worth: Any, heeded: float | None = None
    ) -> Numbers:
        """What stacks expect to lose in some hexes, with the prizes there, in the enemy's turn.

        `at`, `defence`, `steps` and `worth` are each one value, or an array with one a stack.
        """
        if self.is_quiet:
            return np.zeros(np.broadcast(at, defence).shape)
        attack = (self._attack if heeded is None else self.strength)[at]
        columns = column(attack / (defence * self.cover[at] + 0.01))
        columns += np.minimum(steps, MOST_STEPS) * self._tables.shape[2]
        lost, paid, clears = self._tables.reshape(3, -1).take(columns, 1)
        share = self.heeded[at] if heeded is None else heeded * (self.strength[at] > 0)
        found: Numbers = np.maximum(0, (lost * worth - paid) * share + clears * self._stake[at])
        return found

    def expect_attack(self, hex: Hex) -> None:
        """Take it that all who can will attack a hex, as they would a gun or a leader."""
        self._attack[hex], self.heeded[hex] = self.strength[hex], self._values.weights.escort

    def shelter(self, game: Game, hex: Hex) -> float:
        """The cover of the stack that stands in a hex, by the rules, with its works and leaders."""
        values, facts = self._values, self._values.enemy_facts
        origin = max(hex.neighbours, key=lambda each: facts.terrain.across(each, hex))
        game, combat = attack_on(game, facts.sandbox.fighters[values.foe][0], origin, hex)
        defence = sum([values.defence(game, unit) for unit in combat.defenders])
        edge = facts.odds.edge(game, combat) if defence else 0
        attack = values.attack(game, combat.attackers[0])
        return attack / defence / edge if attack and edge else float(self.cover[hex])

    def exposure(self, game: Game, hex: Hex, units: Sequence[Any]) -> float:
        """What some units expect to lose if they stand in a hex."""
        values = self._values
        defence = sum([values.defence(game, unit) for unit in units])
        worth = sum([values.worth(game, unit) for unit in units])
        return float(self.loss(hex, defence, sum(map(game.steps, units)), worth))

    def worst_exposure(self, game: Game, hex: Hex) -> float:
        """What a stack would lose to a quarter, a half or all of the enemies in reach, on average.

        No weight enters it, so tuning for bold play cannot make the player blind to shelter.
        """
        units = game.stack(hex)
        if self.is_quiet or not units:
            return 0
        shelter = self.shelter(game, hex)
        defence = sum([self._values.defence(game, unit) for unit in units]) * shelter
        columns = column(self.strength[hex] * np.array([0.25, 0.5, 1]) / (defence + 0.01))
        lost, paid, clears = self._tables[:, min(sum(map(game.steps, units)), MOST_STEPS), columns]
        worth = sum([self._values.worth(game, unit) for unit in units])
        losses = np.maximum(0, lost * worth - paid + clears * self._stake[hex])
        return float(losses.mean()) + 0.001 / shelter  # shelter is welcome with no enemy near, too

"""A phase's moves as they are planned: where each unit can go, and where it has been sent."""

from collections.abc import Mapping, Sequence
from math import inf
from typing import Any, NamedTuple

import numpy as np

from hexwar_core.bots.player.maps import Indices, Numbers, distances, filled, hex_at, indices
from hexwar_core.bots.player.sandbox import ASIDE, copy_of
from hexwar_core.bots.player.supply import is_traced
from hexwar_core.bots.player.threats import Threats
from hexwar_core.bots.player.values import Values
from hexwar_core.grid.board import Hex, HexSet
from hexwar_core.rules import stacking
from hexwar_core.rules.attacks import obligation
from hexwar_core.rules.movement import allowance
from hexwar_core.rules.parts import Game
from hexwar_core.rules.supply import supplied_hexes

_STAYING = 0.012
"""A move has to gain more than this share of a unit's worth, to be worth making."""

_FORCED_ATTACK = 0.4
"""The share of its worth that a unit loses by having to make an attack that was not planned."""


class Mover(NamedTuple):
    """A unit that is free to move, and its figures.

    Attributes:
        size: What it counts for in a stack.
        room: The most that a hex may hold already, if it is to enter.
        hexes: Where it can end the phase.
        at: Their places in an array.
        merits: What each is worth to it, before danger.
    """

    unit: Any
    attack: float
    defence: float
    steps: int
    worth: float
    size: int
    room: float
    hexes: HexSet
    at: Indices
    merits: Numbers


class Layout:
    """The units that have a place, and those that are still free.

    Attributes:
        game: The position as the phase stands.
        planned: A copy with each unit where it is to be, and without those that are free.
        reaches: The hexes open to each unit that may move.
        free: The units that have no place yet.
        orders: The place of each that has been given one, in order.
        steps: For each hex, the steps that are to be in it.
    """

    def __init__(
        self, values: Values, threats: Threats, game: Game, reaches: Mapping[Any, HexSet]
    ) -> None:
        self.values, self.threats, self.game = values, threats, game
        self.planned, self.reaches, board = copy_of(game), reaches, game.board
        self.free: dict[Any, Mover] = {}
        self.orders: dict[Any, Hex] = {}
        self._defence, self._worth, self._load = filled(board), filled(board), filled(board)
        self.steps: Indices = np.zeros(len(self._load), np.intp)
        self._supplied: dict[str, HexSet] = {}
        self._dry: dict[HexSet, Numbers] = {}
        self._regrets: dict[Any, Numbers] = {}
        for unit in game.units() & game.friends(values.side):
            if unit in reaches:
                self.planned.put(unit, ASIDE)
            else:
                self._add(unit, game.hex(unit))
        self._contact = filled(board)
        if obligation(game):
            self._contact[indices(board.within(game.enemy_hexes(values.side), 1))] = _FORCED_ATTACK

    def dryness(self, unit: Any) -> Numbers:
        """For each hex: 0 in supply, 1 far from it, and a half where supply may yet follow."""
        board = self.game.board
        if unit.type not in self._supplied:
            is_on = is_traced(self.game)
            self._supplied[unit.type] = supplied_hexes(self.game, unit) if is_on else board.all
        if (supplied := self._supplied[unit.type]) not in self._dry:
            dry = self._dry[supplied] = filled(board, 1)
            dry[indices(board.within(supplied, 3))] = 0.5 if self.values.supply.leaders else 1
            dry[indices(supplied)] = 0
        return self._dry[supplied]

    def enlist(self, unit: Any, goal: HexSet, pull: float) -> Mover:
        """Make a unit free, to be drawn towards a goal by this share of its worth for a move."""
        values, game, hexes = self.values, self.game, self.reaches[unit]
        at, worth = indices(hexes), values.worth(game, unit)
        costs = self.dryness(unit)[at] * (values.weights.dry * min(1, values.turns_left / 2))
        if goal:
            speed = max(1, float(allowance(game, unit)))
            costs += distances(values.hints.marching(game, unit), goal)[at] * (pull / speed)
        merits = ((at == game.where(unit)) * _STAYING - costs) * max(worth, 0.05)
        attack, defence = values.attack(game, unit), values.defence(game, unit)
        size = stacking.load(game, [unit])
        room = stacking.limit_for(game, unit) - size if size else inf
        mover = Mover(unit, attack, defence, game.steps(unit), worth, size, room, hexes, at, merits)
        self.free[unit] = mover
        return mover

    def _add(self, unit: Any, hex: Hex) -> None:
        self._defence[hex] += self.values.defence(self.game, unit)
        self._worth[hex] += self.values.worth(self.game, unit)
        self._load[hex] += stacking.load(self.game, [unit])
        self.steps[hex] += self.game.steps(unit)

    def send(self, unit: Any, hex: Hex) -> None:
        """Give a free unit its place."""
        del self.free[unit]
        self.orders[unit] = hex
        self.planned.put(unit, hex)
        self._add(unit, hex)

    def able_to_enter(self, hex: Hex) -> list[Mover]:
        """The free units that can reach a hex, unless it is full."""
        load = self._load[hex]
        return [mover for mover in self.free.values() if load <= mover.room and hex in mover.hexes]

    def fits(self, unit: Any, hex: Hex) -> bool:
        return stacking.has_room(self.planned, [unit], hex)

    def danger(self, mover: Mover, at: Indices, heeded: float | None = None) -> Numbers:
        """How much more the side expects to lose if a unit joins each of some hexes."""
        defence, steps, worth = self._defence[at], self.steps[at], self._worth[at]
        loss = self.threats.loss
        after = loss(at, defence + mover.defence, steps + mover.steps, worth + mover.worth, heeded)
        held = (steps + self.values.prize_at[at]).nonzero()[0]  # elsewhere nothing is at risk yet
        if len(held):
            after[held] -= loss(at[held], defence[held], steps[held], worth[held], heeded)
        return after

    def dangers(self, movers: Sequence[Mover], hex: Hex) -> Numbers:
        """Likewise for each of some units in one hex."""
        added = np.array([(0, 0, 0), *((m.defence, m.steps, m.worth) for m in movers)]).T
        losses = self.threats.loss(
            hex,
            self._defence[hex] + added[0],
            self.steps[hex] + added[1].astype(np.intp),
            self._worth[hex] + added[2],
        )
        return losses[1:] - float(losses[0])

    def regret(self, mover: Mover, hex: Hex) -> float:
        """What a unit gives up by going to a hex and not to its best, if each had company."""
        if mover.unit not in self._regrets:
            pair = 2 * mover.defence, 2 * mover.steps, 2 * mover.worth
            loss = self.threats.loss(mover.at, *pair) * (self.values.prize_at[mover.at] == 0)
            merits = mover.merits - loss / 2 * self.values.weights.wary
            self._regrets[mover.unit] = merits.max() - merits
        return float(self._regrets[mover.unit][mover.at.searchsorted(hex)])

    def merits(self, mover: Mover, heeded: float | None = None) -> Numbers:
        """What each of a unit's hexes is worth, with the units that have been sent so far."""
        at = mover.at
        merits = mover.merits - self.danger(mover, at, heeded) - self._contact[at] * mover.worth
        merits[self._load[at] > mover.room] = -1e6
        return merits

    def best_hex(self, mover: Mover, merits: Numbers) -> Hex:
        """The hex of the greatest merit that has room."""
        best = hex_at(self.game.board, mover.at[merits.round(9).argmax()])
        if not self.planned.stack(best) or self.fits(mover.unit, best):
            return best
        ranked = (
            hex_at(self.game.board, at) for at in mover.at[np.argsort(-merits, kind="stable")]
        )
        return next((hex for hex in ranked if self.fits(mover.unit, hex)), best)

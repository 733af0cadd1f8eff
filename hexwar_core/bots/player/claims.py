"""Sharing whole stacks among the prizes, where only a concentrated force can win one."""

from collections.abc import Mapping, Sequence
from math import ceil
from typing import Any, NamedTuple

import numpy as np

from hexwar_core.bots.player.maps import FAR, Numbers, distances
from hexwar_core.bots.player.values import Prize, Values
from hexwar_core.grid.board import Hex, HexSet
from hexwar_core.rules.parts import Game

_PATIENCE, _RESOLVE = 3, 2.2
"""The turns that are added to every march, and how much more last turn's claim is worth."""

_MARGIN, _COLUMN = 1.8, 2.7
"""An attack is sent so many times its need, and any rest that is under so many typical units."""


class Temper(NamedTuple):
    """How a side weighs keeping prizes against taking them.

    Attributes:
        guard: The share of a prize that guarding it is worth, if it is in danger.
        caution: Likewise if it is not.
        horizon: An enemy this many movement points from a prize is no danger to it.
        reach: It makes for no enemy prize that is more movement points away than this.
        pace: The movement points that its troops cover in a turn, mishaps included.
    """

    guard: float
    caution: float
    horizon: float
    reach: float = FAR
    pace: float = 4.5


class Claim(NamedTuple):
    """What a prize is worth now, the strength that it needs, and the turns that a siege adds."""

    worth: float
    need: float
    delay: float
    is_attack: bool


class Claims:
    """Each stack serves the claim that best repays its march. Only `share_out` changes it."""

    def __init__(
        self, values: Values, game: Game, claims: Mapping[Prize, Claim], temper: Temper
    ) -> None:
        self._values, self._game, self._temper, self._prizes = values, game, temper, list(claims)
        self._worths, self._needs, self._delays, attacks = np.array(list(claims.values())).T
        self._attacks, self._bound = attacks > 0, np.zeros(len(claims))
        self._column = _COLUMN * values.facts.typical_attack
        self._sizes: dict[Any, float] = {}

    def entrance(self, unit: Any, hexes: HexSet) -> Hex:
        """The hex from which fresh troops would do most for what the claims still lack."""
        bids = self._rates(unit, list(hexes)) * self._appeals(self._column / 2, 1)
        return hexes[int(bids.max(1).round(9).argmax())]

    def share_out(self, troops: Sequence[Any], earlier: Mapping[Any, HexSet]) -> dict[Any, Prize]:
        """Attacks that lack troops are called off, the worse half first, and their troops freed."""
        game, stacks, sent = self._game, dict[Hex, list[Any]](), dict[Any, int]()
        self._sizes = {unit: max(0.1, self._values.attack(game, unit)) for unit in troops}
        for unit in sorted(troops, key=self._sizes.__getitem__):
            stacks.setdefault(game.hex(unit), []).append(unit)
        kept = [{earlier.get(unit) for unit in stack} for stack in stacks.values()]
        is_kept = np.array([[prize.hexes in each for prize in self._prizes] for each in kept])
        rates = self._rates(troops[0], list(stacks)) * np.where(is_kept, _RESOLVE, 1)
        for share in (0, 0.5, 1):
            met = self._bound / self._needs
            short = [n for n in met.argsort(kind="stable") if self._attacks[n] and 0 < met[n] < 1]
            dropped = short[: ceil(share * len(short))]
            rates[:, dropped] = self._bound[dropped] = 0
            sent = {unit: claim for unit, claim in sent.items() if claim not in dropped}
            free = [[unit for unit in each if unit not in sent] for each in stacks.values()]
            sent |= self._bid(free, rates)
        return {unit: self._prizes[claim] for unit, claim in sent.items()}

    def _rates(self, unit: Any, hexes: Sequence[Hex]) -> Numbers:
        """Each claim's worth for the time that it takes: a row for a hex, a column for a claim."""
        values, temper, at = self._values, self._temper, np.array(hexes, np.intp)
        way = values.hints.marching(self._game, unit)
        far = np.array([distances(way, prize.hexes)[at] for prize in self._prizes]).T
        with_luck = (far - 1) / (temper.pace + 1) + np.maximum(0, self._delays - 1)
        is_open = (with_luck <= values.turns_left + 1) & ~(self._attacks & (far > temper.reach))
        found: Numbers = is_open * self._worths / (far / temper.pace + self._delays + _PATIENCE)
        return found

    def _appeals(self, power: Any, least: Any) -> Numbers:
        """From 0 to 1, what a force adds to each claim, if it can part with `least` at a time."""
        needs, bound = self._needs, self._bound
        lack = np.maximum(0, needs - bound)
        guarding = np.maximum(0.02, lack / needs * np.minimum(1, 2 * lack / least))
        filling, more = np.minimum(1, (power + bound) / needs) ** 2, 0.15 * needs / (bound + 0.01)
        found: Numbers = np.where(self._attacks, np.where(lack, filling, more), guarding)
        return found

    def _power(self, units: Sequence[Any]) -> float:
        return sum([self._sizes[unit] for unit in units])

    def _bid(self, stacks: list[list[Any]], rates: Numbers) -> dict[Any, int]:
        """Meet the highest bid, again and again. Each stack has its weakest unit first."""
        sent: dict[Any, int] = {}
        sizes = np.array([(self._power(each), self._power(each[:1]) or 1) for each in stacks])
        power, least = sizes[:, :1], sizes[:, 1:]
        while power.any():
            bids = rates * self._appeals(power, least) * (power > 0)
            place, claim = divmod(int(bids.round(9).argmax()), len(self._prizes))
            if bids[place, claim] <= 0:
                break
            stack = stacks[place]
            sent |= dict.fromkeys(self._detach(stack, claim), claim)
            sizes[place] = self._power(stack), self._power(stack[:1]) or 1
        return sent

    def _detach(self, stack: list[Any], claim: int) -> list[Any]:
        """The weakest go to guard, and the strongest to attack. A surplus keeps together."""
        attacks, need, gone = self._attacks[claim], self._needs[claim], []
        is_there = self._game.hex(stack[0]) in self._prizes[claim].hexes
        is_surplus = self._bound[claim] >= need and (attacks or is_there)
        while stack:
            gone.append(stack.pop(-1 if attacks and need > self._column / 4 else 0))
            self._bound[claim] += self._sizes[gone[-1]]
            is_met = self._bound[claim] >= need * (_MARGIN if attacks else 1)
            if is_met and not is_surplus and (not attacks or self._power(stack) >= self._column):
                break
        return gone

"""What units, hexes and attacks are worth to one side in one player turn."""

from collections.abc import Iterable
from copy import copy
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from hexwar_core.bots.player.facts import facts_of
from hexwar_core.bots.player.hints import Hints, Role
from hexwar_core.bots.player.maps import Numbers, distances, filled, indices
from hexwar_core.bots.player.odds import Prospect, prospect
from hexwar_core.bots.player.sandbox import attack_on, clear, copy_of, has_slot
from hexwar_core.bots.player.supply import Dependence, Source, starved
from hexwar_core.bots.player.timing import enemy_plays_again
from hexwar_core.bots.player.victory import standing
from hexwar_core.bots.player.weights import VARIED, Plan
from hexwar_core.bots.toolkit import narrow
from hexwar_core.engine.chance import keyed
from hexwar_core.grid.board import Hex, HexSet
from hexwar_core.rules import battle
from hexwar_core.rules.combat import with_origins
from hexwar_core.rules.deployment import ARRIVING
from hexwar_core.rules.ground import entry, mobility, roads
from hexwar_core.rules.outcomes import Outcome
from hexwar_core.rules.parts import Game
from hexwar_core.rules.units import printed_attack, printed_defence
from hexwar_core.rules.victory import verdict
from hexwar_core.rules.zones import zones_against

_MOST_PRIZES = 48
_LEAST_SOURCE = 0.04
"""A source that feeds a smaller share of its army than this is no prize."""

_CUT_OFF = 0.2
"""A source is cut off if the enemy there keeps more than this share of an army from supply."""


class Prize(NamedTuple):
    """Hexes worth taking or keeping.

    Attributes:
        source_of: The side that they supply, if any.
        rate: Once the army is shared out, what each typical unit that is sent there earns.
    """

    name: str
    hexes: HexSet
    worth: float
    source_of: str = ""
    rate: float = 0


class Values:
    """One side's scale of values, on which a typical unit is worth 1.

    Attributes:
        side: Whose they are.
        weights: The weights in force.
        turns_left: The turns after this one.
        last_word: Whether no enemy will play again.
        army: What an army is worth.
        at_stake: The victory points that there are to play for.
        point: What a victory point is worth, once it cannot be taken back.
        point_now: What one is worth that can.
    """

    def __init__(
        self, game: Game, hints: Hints, side: str, plan: Plan, supply: Dependence, seed: int
    ) -> None:
        self.game, self.hints, self.side, self.plan, self.supply = game, hints, side, plan, supply
        self.foe, self._seed = game.opponent(side), seed
        self.facts, self.enemy_facts = facts_of(game, hints, side), facts_of(game, hints, self.foe)
        varied = {name: 4 ** (self.whim(name) - 0.5) for name in VARIED if plan.variation}
        daring = hints.weights_for(game, side).scaled(daring=plan.daring, risk=1 / plan.daring)
        self.weights = daring.scaled(**varied)
        self.turns_left = hints.last_turn(game) - game.turn
        self.last_word = not enemy_plays_again(game, side)
        self._friends, self._typical = game.friends(side), self.facts.sandbox.typical
        ours, theirs = (self._strength_of(game, each) for each in (side, self.foe))
        self.army = max(1.0, (ours + theirs) / 2 / self._typical)
        # What counts is the ratio of the armies, so an even exchange hurts the smaller one.
        self._scarcity = min(2, max(0.5, (theirs + 1) / (ours + 1))) ** (self.weights.scarce / 2)
        stakes, weights = self.facts.stakes, self.weights
        at_stake = sum(stakes.points.values()) + sum(stakes.bounties.values()) / 2
        at_stake += sum(stakes.income.values()) * (1 + self.turns_left) / 2
        self.at_stake = max(at_stake, 1)
        self.point = weights.points * (1 + weights.late) * self.army / self.at_stake
        # A hex can still change hands, so it is worth less the longer the game has to run.
        lateness = weights.late / (1 + self.turns_left) ** weights.rise
        self._firm = (1 + lateness) / (1 + weights.late)
        self.point_now = self.point * self._firm
        # In the last turn only the result counts: a side that is not winning has nothing to lose.
        self._material = 1 if self.turns_left else 0.03 if self.last_word else 0.5
        self._caution = 1.0
        if not self.turns_left and has_slot(game, "victory"):
            is_winning = standing(game, verdict(game), side) > 0
            self._caution = (20 if self.last_word else 1.5) if is_winning else 0.1
        self._worths: dict[tuple[Any, int], float] = {}
        self._factors: dict[tuple[Any, ...], tuple[float, float]] = {}
        self._figures: dict[Any, tuple[float, float]] = {}

    @staticmethod
    def _strength_of(game: Game, side: str) -> float:
        """A team's strength on the map, and half of what is still to come."""
        units, coming = game.friends(side), game.in_box(ARRIVING)
        here, due = (
            sum(u.strength(game.steps(u)) for u in units & each) for each in (game.units(), coming)
        )
        return float(here + due / 2)

    def copy(self) -> "Values":
        """The same values, for an imagined game that must not change these."""
        twin = copy(self)
        twin._figures, twin._factors = {**self._figures}, {**self._factors}
        twin._worths = {**self._worths}
        return twin

    def whim(self, *key: object) -> float:
        """A number from 0 to 1 that is fixed for this game, this plan and this key."""
        return keyed(self._seed, self.plan.variation, *map(str, key)) / 2**64

    def role(self, unit: Any) -> Role:
        return self.facts.sandbox.roles[unit]

    def strength_worth(self, game: Game, unit: Any) -> float:
        """What a unit is worth for fighting and for supply."""
        worth = (unit.strength(game.steps(unit)) + self.facts.extra[unit]) / self._typical
        feeding = min(3, 0.15 * self.army * self.supply.leaders.get(unit, 0))
        if unit in self._friends:
            return float((worth + feeding * self.weights.leader) * self._scarcity * self._material)
        return float((worth + feeding) * (1 / self._scarcity) * self._material)

    def worth(self, game: Game, unit: Any) -> float:
        """A unit's worth as it stands: its strength, what it supplies, and its victory points."""
        steps = game.steps(unit)
        if (worth := self._worths.get((unit, steps))) is None:
            stakes, weights = self.facts.stakes, self.weights
            points = self.point * stakes.bounties.get(unit, 0)
            points += weights.decisive * self.army * stakes.vital.get(unit, 0)
            if errand := self.hints.errand(game, unit):
                points += self.point * errand.points / 2
            points *= (self._caution if unit in self._friends else 1) * (1 + steps / unit.steps) / 2
            worth = self._worths[unit, steps] = self.strength_worth(game, unit) + points
        return worth

    def step_worth(self, game: Game, units: Iterable[Any]) -> float:
        """The mean worth of a step of some units."""
        pairs = [(self.worth(game, unit), game.steps(unit)) for unit in units]
        return sum(worth for worth, _ in pairs) / max(1, sum(steps for _, steps in pairs))

    def attack(self, game: Game, unit: Any) -> float:
        """A unit's attack strength in the open, as it stands."""
        return (self._figures.get(unit) or self._figure(game, unit))[0]

    def defence(self, game: Game, unit: Any) -> float:
        """Likewise in defence, with no shelter that it would lose by moving."""
        return (self._figures.get(unit) or self._figure(game, unit))[1]

    def forget_strengths(self) -> None:
        """Call this when units may have lost steps or gained markers."""
        self._figures = {}

    def _figure(self, game: Game, unit: Any) -> tuple[float, float]:
        if game._position.side is None:  # a strength may depend on whose turn it is
            (game := copy_of(game))._position.side = unit.side
        if given := self.hints.strengths(game, unit):
            return self._figures.setdefault(unit, given)
        attack, defence = float(printed_attack(game, unit)), float(printed_defence(game, unit))
        key = (bool(attack), bool(defence), unit.side, unit.type, *game.markers(unit))
        if key not in self._factors and self.facts.has_odds:
            self._factors[key] = (
                attack and self._strength(game, unit, attacks=True) / attack,
                defence and min(1, self._strength(game, unit, attacks=False) / defence),
            )
        attacking, defending = self._factors.get(key, (1, 1))
        return self._figures.setdefault(unit, (attack * attacking, defence * defending))

    def _strength(self, game: Game, unit: Any, *, attacks: bool) -> float:
        """What the rules make of a unit, with its markers, in a combat on open ground."""
        game, target = copy_of(game), self.facts.open_ground
        other = self.facts.sandbox.fighters[game.opponent(unit.side)][0]
        attacker, defender = (unit, other) if attacks else (other, unit)
        clear(game, target)
        game.put(defender, target, game.steps(defender) or defender.steps)
        game, combat = attack_on(game, attacker, target.neighbours[0], target)
        ask = battle.attack_strength if attacks else battle.defence_strength
        return float(ask(game, unit, combat))

    @cached_property
    def prizes(self) -> list[Prize]:
        """The best first."""
        game, stakes, weights, left = self.game, self.facts.stakes, self.weights, self.turns_left
        worths: dict[Hex, float] = {}
        for amounts, each in (
            (stakes.points, self.point_now),
            (self.hints.goals(game, self.side), self.point_now),
            (stakes.income, self.point * min(1 + left, 3)),
            (stakes.decisive, weights.decisive * self.army * (0.5 + self._firm)),
        ):
            for hex, amount in amounts.items():
                worths[hex] = worths.get(hex, 0) + amount * each
        spread = 0.3 if self.plan.variation else 0.1
        prizes = [
            Prize(hex.label, game.board.set([hex]), worth * (1 + spread * (2 * self.whim(hex) - 1)))
            for hex, worth in worths.items()
        ]
        for source in self.supply.sources if left else ():
            if source.share > _LEAST_SOURCE or source.hexes[0].label == self.plan.rush:
                prizes.append(self._prize_of(source))
        prizes += self._enemy_errands()
        prizes = [
            prize._replace(worth=3 * prize.worth) if prize.name in self.plan.favour else prize
            for prize in prizes
            if prize.name not in self.plan.abandon
        ]
        return sorted(prizes, key=lambda prize: -prize.worth)[:_MOST_PRIZES]

    def _prize_of(self, source: Source) -> Prize:
        """One hex of its own source is enough to keep. If it is cut off, all must be cleared."""
        game, weights, (hexes, side, share) = self.game, self.weights, source
        name, army = hexes[0].label, self.army * min(1, self.turns_left / 4) ** 2
        if side not in game.team(self.side):
            return Prize(name, hexes, weights.raid * share * army, side)
        if weights.supply and (cut := starved(game, side, hexes)) > _CUT_OFF:
            return Prize(name, hexes, weights.supply * weights.relief * cut * army)
        free = hexes - game.enemy_hexes(self.side)
        best = narrow(hexes, free, roads(game), game.friendly_hexes(self.side))
        kept = game.board.set([best[len(best) // 2]])
        return Prize(name, kept, weights.supply * share * army, side)

    def _enemy_errands(self) -> list[Prize]:
        """An enemy's exit is to be blocked."""
        points: dict[HexSet, float] = {}
        for unit in self.game.units() - self._friends:
            if errand := self.hints.errand(self.game, unit):
                points[errand.hexes] = points.get(errand.hexes, 0) + errand.points
        return [Prize(at[0].label, at, self.point * n / 2, self.side) for at, n in points.items()]

    @cached_property
    def prize_at(self) -> Numbers:
        """What each hex is worth in itself."""
        worths = filled(self.game.board)
        for prize in self.prizes:
            worths[indices(prize.hexes)] += prize.worth / len(prize.hexes) ** 0.5
        return worths

    @cached_property
    def near_prize(self) -> Numbers:
        """What each hex is worth for lying near a prize."""
        worths, table = filled(self.game.board), self.facts.sandbox.table
        for unit in self.facts.sandbox.troops[self.side][: not self.last_word]:
            for prize in self.prizes:
                worth = prize.worth * self.weights.near / len(prize.hexes) ** 0.5
                far = distances(self.hints.marching(table, unit), prize.hexes)
                worths = np.maximum(worths, worth / (1 + far))
        return worths

    def hex_worth(self, hex: Hex) -> float:
        """What it is worth to drive the enemy from a hex."""
        return float(self.prize_at[hex] + self.near_prize[hex])

    def worth_in(self, game: Game, unit: Any, hex: Hex) -> float:
        """A unit's worth, with its part in holding the prize that it stands in, if it does."""
        guarding = self.prize_at[hex] * self.weights.garrison * (not self.last_word)
        return self.worth(game, unit) + float(guarding)

    def escapes(self, game: Game, unit: Any) -> HexSet:
        """The hexes into which a unit could retreat, clear of enemy units and their zones."""
        hexes = mobility(game, unit).beside(game.hex(unit)) & entry(game, unit)
        return hexes - zones_against(game, unit.side)

    def gain(
        self, game: Game, combat: Any, *, exactly: bool = False, result: Outcome | None = None
    ) -> float:
        """What an attacker expects: at the odds, `exactly` by the forecast, or from one result."""
        odds = (self.facts if combat.side in game.team(self.side) else self.enemy_facts).odds
        combat, steps = with_origins(game, combat), sum(map(game.steps, combat.defenders))
        if result:
            expected = prospect({result: Fraction(1)}, steps, trades=odds.trades)
        elif exactly:
            expected = prospect(odds.forecast(game, combat), steps, trades=odds.trades)
        else:
            expected = odds.at(odds.edge(game, combat), steps)
        is_trapped = bool(combat.defenders) and not self.escapes(game, combat.defenders[0])
        worths = {u: self.worth_in(game, u, game.hex(u)) for u in combat.attackers}
        return self.balance(
            expected,
            theirs=sum(self.worth(game, unit) for unit in combat.defenders),
            trap=odds.trap(steps) * is_trapped,
            ground=sum(map(self.hex_worth, combat.targets)),
            ours=sum(worths.values()),
            step=max(worth / game.steps(unit) for unit, worth in worths.items()),
        )

    def balance(
        self,
        expected: Prospect,
        theirs: float,
        trap: float,
        ground: float,
        ours: float,
        step: float,
    ) -> float:
        """An attack's gains less its costs, given what each force, the hex and a step are worth."""
        gains = (expected.harm + expected.driven * trap) * theirs + expected.clears * ground
        gains += expected.clears * trap * theirs * self.weights.capture
        costs = expected.steps * step + expected.ruin * ours + expected.exchange * theirs
        return gains * self.weights.daring - min(ours, costs) * self.weights.losses

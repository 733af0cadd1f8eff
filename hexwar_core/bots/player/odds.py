"""What attacks come to, learnt from the forecasts of staged combats."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from math import log
from typing import Any, NamedTuple

import numpy as np

from hexwar_core.bots.player.maps import Indices, Numbers
from hexwar_core.bots.player.sandbox import Sandbox, patched
from hexwar_core.engine.actions import Action, Actions
from hexwar_core.engine.odds import answering, outcomes
from hexwar_core.engine.requests import Decision
from hexwar_core.engine.verbs import TRADE
from hexwar_core.grid.board import Hex
from hexwar_core.rules import battle
from hexwar_core.rules.combat import forecast
from hexwar_core.rules.dice.tables import Modifier, total
from hexwar_core.rules.outcomes import Fate, Outcome
from hexwar_core.rules.parts import Game
from hexwar_core.rules.retreat import retreat_force
from hexwar_core.rules.units import printed_attack

Forecast = Mapping[Outcome, Fraction]

RATIOS = (0.25, 0.34, 0.5, 0.67, 1, 1.5, 2, 2.5, 3, 3.5, 4, 5, 6, 8, 12)
"""The odds at which combats are staged."""

MOST_STEPS = 24
"""A larger force is taken to lose the same share as one of this many steps."""

_COLUMNS, _PER_ROOT = 64, 18
"""The smooth tables have a column for each eighteenth of the square root of the odds."""

_GIVES_WAY = 0.2
"""How often a force that could pay to stay is expected to retreat."""

_DISORDER, _GROUND_LOST = 0.2, 0.04
"""The shares of its worth that a force loses by falling into disorder, and by retreating."""


class Prospect(NamedTuple):
    """What an attack is expected to do.

    Attributes:
        harm: The share of their worth that the defenders lose.
        driven: The share of them that has to retreat.
        clears: The chance that the hex is emptied.
        steps: The steps that the attackers lose.
        ruin: The share of their worth that the attackers lose besides.
        exchange: The share of the defenders' worth that the attackers pay in exchanges.
    """

    harm: float
    driven: float
    clears: float
    steps: float
    ruin: float
    exchange: float


class Toll(NamedTuple):
    """What an attack is expected to do to one unit.

    Attributes:
        steps: The steps that it loses.
        destroyed: The chance that those are all that it has.
        driven: The chance that it survives, and has to retreat.
        shaken: The share of its worth that it loses besides, by disorder.
    """

    steps: float
    destroyed: float
    driven: float
    shaken: float


def toll(fates: Iterable[tuple[Fate, float]], steps: int) -> Toll:
    """Some fates, each with its chance, summed up for a unit of so many steps."""
    paid = destroyed = driven = shaken = 0.0
    for fate, chance in fates:
        lost = steps if fate.destroyed else min(steps, fate.steps + fate.steps_each)
        paid += chance * lost
        destroyed += chance * (lost == steps)
        driven += chance * (lost < steps and bool(fate.retreat))
        shaken += chance * (lost < steps and bool(fate.disorder)) * _DISORDER
    return Toll(paid, destroyed, driven, shaken)


def _share_lost(fate: Fate, lost: float) -> float:
    lost = 1 if fate.destroyed else min(1, lost + 0.6 * fate.steps_each)
    shaken = _DISORDER * bool(fate.disorder) + _GROUND_LOST * bool(fate.retreat)
    return lost + (1 - lost) * shaken


def prospect(chances: Forecast, steps: int, scale: float = 1, *, trades: bool = False) -> Prospect:
    """A forecast summed up, for defenders of so many steps.

    `scale` multiplies its steps lost, and `trades` says that they may pay steps and not retreat.
    """
    harm = driven = clears = paid = ruin = exchange = 0.0
    for outcome, exact in chances.items():
        chance, fate = float(exact), outcome.defender
        lost = 1 if outcome.exchange else _share_lost(fate, fate.steps * scale / max(steps, 1))
        harm += chance * lost
        driven += chance * (1 - lost) * bool(fate.retreat)
        can_stay = trades and steps > fate.steps * scale + fate.retreat
        clears += chance * (lost > 0.999 or bool(fate.retreat)) * (_GIVES_WAY if can_stay else 1)
        paid += chance * outcome.attacker.steps * scale
        ruin += chance * _share_lost(outcome.attacker, 0)
        exchange += chance * float(outcome.exchange)
    return Prospect(harm, driven, clears, paid, ruin, exchange)


def column(odds: Numbers) -> Indices:
    """Where some odds lie in the smooth tables."""
    found: Indices = np.minimum(np.sqrt(odds) * _PER_ROOT, _COLUMNS - 1).astype(np.intp)
    return found


class Odds:
    """One side's attacks in the open, by the combat part that is loaded.

    Attributes:
        answers: The best answer to each decision that comes up inside a forecast.
        trades: Whether the defenders may pay steps in place of a retreat.
        notch: What one notch multiplies the odds by.
        pip: Likewise for one point on the dice.
        smooth: Each figure of a `Prospect`, by the defenders' steps and by `column`.
    """

    def __init__(self, sandbox: Sandbox, side: str, ground: Hex) -> None:
        self._sandbox, self._ground = sandbox, ground
        self._ours = sandbox.fighters[side]
        self._theirs = sandbox.fighters[sandbox.table.opponent(side)]
        self._size = 1 + (self._theirs[0].steps < 3 and len(self._theirs) > 1)
        self._steps = sum(unit.steps for unit in self._theirs[: self._size])
        self.answers: dict[str, str] = {}
        self._learn_answers(side)
        self.trades = False
        self._trapped = self._steps_lost_in_retreat(surrounded=True)
        self._steps_lost_in_retreat(surrounded=False)
        staged = [self._forecast(ratio) for ratio in RATIOS]
        growth = self._growth(staged[RATIOS.index(2)])
        self._rows = [
            [
                prospect(each, steps, (max(steps, 1) / self._steps) ** growth, trades=self.trades)
                for each in staged
            ]
            for steps in range(MOST_STEPS + 1)
        ]
        self._rows[0] = [Prospect(0, 0, 1, 0, 0, 0)] * len(RATIOS)
        roots, known = np.arange(_COLUMNS) / _PER_ROOT, np.sqrt(RATIOS)
        figures = np.array(self._rows).transpose(2, 0, 1)
        self.smooth = np.array([[np.interp(roots, known, row) for row in f] for f in figures])
        self._merits = [self._merit(each) for each in staged]
        self.notch, self.pip = self._factor("shift"), self._factor("modifier")

    def at(self, odds: float, steps: int) -> Prospect:
        """What an attack at these odds does to defenders of so many steps."""
        place = bisect_right(RATIOS, odds * 1.02, 1) - 1
        return self._rows[min(steps, MOST_STEPS)][place]

    def trap(self, steps: int) -> float:
        """The share of a surrounded force that a retreat costs it."""
        return min(1, self._trapped / max(steps, 1))

    def edge(self, game: Game, combat: battle.Combat[Any]) -> float:
        """A combat's odds, with its notches and die modifiers turned into odds too."""
        odds = float(battle.attack_total(game, combat))
        odds /= float(battle.defence_total(game, combat)) or 0.3
        extra = self._sandbox.hints.extra_notches(game, combat)
        odds *= self.notch ** (total(battle.shifts(game, combat)) + extra)
        return float(odds * self.pip ** total(battle.modifiers(game, combat)))

    def forecast(self, game: Game, combat: battle.Combat[Any]) -> Forecast:
        """The rules' own forecast, with each side's best answers."""
        with answering(self._answer):
            return forecast(game, combat)

    def _answer(self, decision: Decision, actions: Actions) -> Action:
        text = self.answers.get(decision.kind)
        return next((each for each in actions if each.text == text), actions[0])

    def _staged(
        self, ratio: float, size: int, shift: int, modifier: int
    ) -> tuple[Game, battle.Combat[Any]]:
        """As many attackers as come nearest to the odds, scaled to make them exactly."""
        sandbox, defenders = self._sandbox, self._theirs[:size]
        wanted = ratio * sum(printed_attack(sandbox.table, unit) for unit in defenders)
        count = round(wanted / printed_attack(sandbox.table, self._ours[0]))
        attackers, target = self._ours[: min(max(count, 1), 24)], self._ground
        game, combat = sandbox.stage(attackers, target.neighbours[0], defenders, target)
        attack, defence = battle.attack_total(game, combat), battle.defence_total(game, combat)
        scale = Fraction(str(ratio)) * defence / (attack or 1)
        wrappers: dict[Any, Callable[..., Any]] = {
            battle.attack_total: lambda inner, *rest: inner(*rest) * scale,
            battle.shifts: lambda *_: [Modifier(shift, "", None)],
            battle.modifiers: lambda *_: [Modifier(modifier, "", None)],
        }
        return patched(game, wrappers), combat

    def _forecast(self, ratio: float, size: int = 0, shift: int = 0, modifier: int = 0) -> Forecast:
        return self.forecast(*self._staged(ratio, size or self._size, shift, modifier))

    def _merit(self, chances: Forecast) -> float:
        each = prospect(chances, self._steps)
        return each.harm + each.clears / 4 - each.steps / self._steps - each.ruin - each.exchange

    def _learn_answers(self, side: str) -> None:
        met: dict[str, tuple[str, list[Action]]] = {}

        def note(decision: Decision, actions: Actions) -> Action:
            if all(isinstance(each.argument, str | None) for each in actions):
                met.setdefault(decision.kind, (decision.side, list(actions)))
            return actions[0]

        with answering(note):
            forecast(*self._staged(2, self._size, 0, 0))
        for kind, (chooser, actions) in met.items():
            merits = {}
            for action in actions:
                self.answers[kind] = action.text
                merits[action.text] = self._merit(self._forecast(2))
            best = max if chooser in self._sandbox.table.team(side) else min
            self.answers[kind] = best(merits, key=merits.__getitem__)

    def _growth(self, usual: Forecast) -> float:
        """0 if a result takes so many steps from any force, and 1 if it takes a share of it."""
        larger = self._forecast(2, 3 * self._size)
        times = sum(unit.steps for unit in self._theirs[: 3 * self._size]) / self._steps
        lost = [
            sum(chance * (each.attacker.steps + each.defender.steps) for each, chance in f.items())
            for f in (usual, larger)
        ]
        if times == 1 or not all(lost):
            return 0
        growth = round(max(0, log(lost[1] / lost[0]) / log(times)), 1)
        return 1 if growth > 0.7 else growth  # a share that is rounded up seems to grow less

    def _factor(self, kind: str) -> float:
        """How much higher odds would do as much as one more point of this kind."""
        gain = sum(
            self._merit(self._forecast(ratio, **{kind: 1}))
            - self._merit(self._forecast(ratio, **{kind: -1}))
            for ratio in (1.5, 3)
        )
        low, high = (self._merits[RATIOS.index(ratio)] for ratio in (1, 4))
        return round(4.0 ** min(0.5, max(-0.5, gain / 4 / (high - low))), 2) if high > low else 1

    def _steps_lost_in_retreat(self, *, surrounded: bool) -> float:
        """A number of steps, or all. It also notes whether steps are taken in place of hexes."""
        target, defenders = self._ground, self._theirs[: self._size]
        game, _ = self._sandbox.stage(self._ours[:1], target.neighbours[0], defenders, target)
        for unit in self._ours[1 : 1 + surrounded]:
            game.put(unit, target.neighbours[len(target.neighbours) // 2])

        async def retreat(copy: Game) -> int:
            await retreat_force(copy, defenders, 1, target.neighbours[:1])
            return sum(copy.steps(unit) for unit in defenders if copy.on_map(unit))

        def note(decision: Decision, actions: Actions) -> Action:
            self.trades |= TRADE in actions.verbs
            return actions[0]

        with answering(note):
            left = sum(steps * float(chance) for steps, chance in outcomes(game, retreat).items())
        return self._steps - left if left else MOST_STEPS

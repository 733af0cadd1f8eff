"""Judging a choice that the player does not know, by trying each answer in imagined games."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import inf, sqrt
from statistics import fmean
from typing import Protocol

from hexwar_core.bots.player.sandbox import has_slot, loaded
from hexwar_core.bots.player.threats import Threats
from hexwar_core.bots.player.values import Values
from hexwar_core.bots.player.victory import lead, standing
from hexwar_core.bots.player.worlds import World, Worlds
from hexwar_core.engine.actions import Action
from hexwar_core.engine.pieces import DESTROYED, Unit
from hexwar_core.engine.state import View
from hexwar_core.engine.verbs import END
from hexwar_core.grid.board import Hex, HexSet
from hexwar_core.rules.parts import Game

_WORLDS, _LONG_WORLDS = 8, 4
_SHORT_TRIAL = 60
"""The most decisions in a short trial."""

_SURE, CHECK = 6, 8
"""An answer that has won six trials, and nine in ten, is tried again only one time in eight."""

_TIE = 1e-6


def kind_of(action: Action) -> str:
    """An answer without its hex or unit, so that what is learnt of it holds for the others."""
    return action.verb.name if isinstance(action.argument, Hex | Unit) else action.text


@dataclass
class Habit:
    """What the trials of one question have shown.

    Attributes:
        wins: How many short trials each kind of answer has won; under "", how many were tied.
        long_runs: What each kind has been worth in each long trial.
        in_the_long_run: The kind that leads in those.
        next_long_trial: The turn from which there may be another, while the lead is in doubt.
    """

    wins: Counter[str] = field(default_factory=Counter)
    asked: int = 0
    long_runs: dict[str, list[float]] = field(default_factory=dict)
    in_the_long_run: str = ""
    next_long_trial: float = -inf

    def note_long_trial(self, worths: dict[str, list[float]], turn: int) -> None:
        for kind, more in worths.items():
            self.long_runs.setdefault(kind, []).extend(more)
        best, second = sorted(self.long_runs, key=lambda kind: -fmean(self.long_runs[kind]))[:2]
        gains = [a - b for a, b in zip(self.long_runs[best], self.long_runs[second], strict=False)]
        self.in_the_long_run = best if sum(gains) > _TIE else ""
        is_clear = sum(gains) > 1.6 * sqrt(sum(gain * gain for gain in gains))
        self.next_long_trial = inf if is_clear or len(gains) >= 3 * _LONG_WORLDS else turn + 1

    def is_sure(self) -> bool:
        decided = self.wins.total() - self.wins[""]
        most = max((n for kind, n in self.wins.items() if kind), default=0)
        return (most >= _SURE and most >= 0.9 * decided) or (not most and self.wins[""] >= _SURE)

    def liking(self, kind: str) -> tuple[bool, int]:
        return kind == self.in_the_long_run, self.wins[kind]


class Imaginer(Protocol):
    """The player, as a trial needs it."""

    def imagined(self, question: str = "", answer: str = "") -> Callable[[View], Action]:
        """A copy that plays every side, makes no trials, and always gives one answer."""


def judge(values: Values, game: Game) -> float:
    """What a position is worth: the units on each side, the points, and any result."""
    friends, worth = game.friends(values.side), 0.0
    for unit in game.counters - game.in_box(DESTROYED):
        worth += values.strength_worth(game, unit) * (1 if unit in friends else -1)
    worth += values.point_now * lead(game, values.side)
    if (evaluate := loaded(game)._definition.evaluate) is not None:
        worth += 2 * values.army * evaluate(game, values.side)
    return float(worth + 2 * values.army * standing(game, game._position.result, values.side))


class Trial:
    """One decision, and some answers to it. The `idle` one is judged without being taken."""

    def __init__(
        self,
        player: Imaginer,
        view: View,
        values: Values,
        answers: Sequence[Action],
        seed: int,
        idle: Action | None = None,
    ) -> None:
        self._player, self._view, self._values = player, view, values
        self._answers, self._idle, self._worlds = answers, idle, Worlds(view, seed)
        # To end a phase may score points, so then every answer is followed to the end of it.
        self._passes = any(each.verb is END and each is not idle for each in answers)

    def best(self, question: str, habit: Habit, threats: Callable[[], Threats]) -> list[Action]:
        """The answers that did best. It notes what it has found in `habit`."""
        if not self._worlds.exist():
            return list(self._answers)
        ends = [self._short(answer, 0) for answer in self._answers]
        worths = [judge(self._values, end.game) for end in ends]
        if any(end.game._revelations for end in ends) or self._view._hidden:
            for number in range(1, _WORLDS):
                for place, answer in enumerate(self._answers):
                    worths[place] += judge(self._values, self._short(answer, number).game)
            worths = [worth / _WORLDS for worth in worths]
        for hex in self._marked_differently([end.game for end in ends]):
            for place, end in enumerate(ends):
                worths[place] -= threats().worst_exposure(end.game, hex)
        best = [place for place, worth in enumerate(worths) if worth > max(worths) - _TIE]
        kinds = {kind_of(self._answers[place]): self._answers[place] for place in best}
        habit.wins[next(iter(kinds)) if len(kinds) == 1 else ""] += 1
        traces = {_trace(ends[place].game) for place in best}
        turn = self._view.game.turn
        if len(kinds) > 1 and len(traces) > 1 and turn >= habit.next_long_trial:
            habit.note_long_trial(
                {k: self._long(question, each) for k, each in kinds.items()}, turn
            )
        return [self._answers[place] for place in best]

    def _short(self, answer: Action, number: int) -> World:
        """Take an answer, and play on until the step is over."""
        world, choose, left = self._worlds[number], self._player.imagined(), _SHORT_TRIAL
        if answer is self._idle:
            return world
        position = world.game._position
        moment = position.turn, position.side, position.phase

        def next_action(view: View) -> Action | None:
            nonlocal left
            if not (left := left - 1) or moment != (position.turn, position.side, position.phase):
                return None
            if not world.answers and (end := view.legal_actions().find(END)):
                return end if self._passes else None
            return choose(view)

        world.run(answer)
        world.play(next_action)
        return world

    def _long(self, question: str, answer: Action) -> list[float]:
        """Give an answer whenever it is offered, and play on through the next turn."""
        game, worths = self._view.game, []
        # With no score to go by, only the result tells.
        has_score = has_slot(game, "victory") or loaded(game)._definition.score
        last = game.turn + 1 if has_score else game.scenario.last_turn
        for number in range(_LONG_WORLDS if has_slot(game, "movement") else 4 * _LONG_WORLDS):
            world, choose = self._worlds[number], self._player.imagined(question, kind_of(answer))
            world.run(answer)
            world.play(lambda view: choose(view) if world.game.turn <= last else None)  # noqa: B023
            worths.append(judge(self._values, world.game))
        return worths

    def _marked_differently(self, games: Sequence[Game]) -> HexSet:
        """The side's stacks that stand alike after every answer, but with different markers."""
        first, board = games[0]._position, games[0].board
        units = hexes = 0
        for other in (game._position for game in games[1:]):
            if other.where != first.where or not self._values.facts.has_odds:
                return board.none
            for key in first.marks.keys() | other.marks.keys():
                units |= first.marks.get(key, 0) ^ other.marks.get(key, 0)
            for key in first.hex_marks.keys() | other.hex_marks.keys():
                hexes |= first.hex_marks.get(key, 0) ^ other.hex_marks.get(key, 0)
        marked = games[0].group(unit for unit in games[0].units() if units >> unit.index & 1)
        ours = games[0].friendly_hexes(self._values.side)
        return (games[0].hexes_of(marked) | board.from_bits(hexes)) & ours


def _trace(game: Game) -> object:
    """What an answer has left behind that may matter later."""
    at = game._position
    tables = (frozenset(table.items()) for table in (at.marks, at.hex_marks, at.vars))
    return (*tables, tuple(at.where))

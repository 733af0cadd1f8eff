"""The two things whose odds can be asked for: bare strengths, and a staged position."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias

from hexwar_core.errors import HexwarError, RuleError
from hexwar_core.grid.mobility import Points
from hexwar_core.lab.odds import formulas
from hexwar_core.lab.odds.enumeration import Walk, key_of
from hexwar_core.lab.odds.goals import Goal, Outcomes, Parts, table_parts
from hexwar_core.lab.odds.staged_position import StagedWalk
from hexwar_core.match.setup import Setup
from hexwar_core.plugin.game import Game

SHIFTS = range(-10, 11)

_MOST_STATES = 1000
_Moves: TypeAlias = dict[Hashable, dict[Hashable, Fraction]]


@dataclass(frozen=True)
class Answer:
    """The odds of one attack. The fields are those of `Odds`."""

    question: str
    column: str | None
    outcomes: Outcomes
    log: list[str] = field(default_factory=list)
    assumed: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class BareAttack:
    """One strength against another, with no map."""

    game: Game
    attack: Points
    defend: Points
    shift: int
    roll: int

    @cached_property
    def answer(self) -> Answer:
        column, outcomes = self.game.odds(self.attack, self.defend, self.shift)
        question = f"{self.attack} against {self.defend}{_modifiers(self)}"
        return Answer(question, column, self._with_modified_roll() if self.roll else outcomes)

    def _with_modified_roll(self) -> Outcomes:
        resolve, outcomes = self.game._definition.odds, dict[str, Fraction]()
        assert resolve is not None
        walk = Walk(self.game, self.game.scenario(), modifier=self.roll)
        ways = walk.endings(walk.blank, lambda g: resolve(g, self.attack, self.defend, self.shift))
        if not any(way.position.vars.keys() - walk.blank.vars.keys() for way in ways):
            raise HexwarError(f"{self.game.name} rolls no numbered dice to add {self.roll} to.")
        for (_, result), _, chance in ways:
            outcomes[result] = outcomes.get(result, Fraction(0)) + chance
        return outcomes

    def table(self) -> dict[str, Outcomes]:
        """The odds on each column. Where a shift changes them but not the heading, it is named."""
        answers = dict(along(self, "shift", SHIFTS))
        last = {each.column: each.outcomes for each in answers.values()}
        varied = {each.column for each in answers.values() if each.outcomes != last[each.column]}
        return {
            f"{each.column} {shift:+}" if each.column in varied else str(each.column): each.outcomes
            for shift, each in answers.items()
        }

    def parts(self, result: str) -> Parts:
        return table_parts(result)

    def possible(self) -> Iterator[str]:
        for _, answer in along(replace(self, roll=0), "shift", SHIFTS):
            yield from answer.outcomes

    def repeat(self, goal: Goal) -> tuple[formulas.Attempts, list[str]]:
        """Every attempt is the same, so repeating adds no result."""
        success = goal.chance(self.answer.outcomes)
        row: dict[Hashable, Fraction] = {"goal": success, "again": 1 - success}
        moves: _Moves = {"again": {state: chance for state, chance in row.items() if chance}}
        return formulas.attempts(moves, "again", "goal"), []


@dataclass(frozen=True)
class StagedAttack:
    """A player's moves in a position, played by the full rules."""

    game: Game
    position: str | Path | Mapping[str, Any]
    shift: int
    roll: int

    @cached_property
    def _walk(self) -> StagedWalk:
        game = self.game
        if self.shift:
            total = game.settings.get("combat.shift", 0) + self.shift
            game = Setup.of(game).plus(options={"combat.shift": total}).load()
        return StagedWalk(game, self.position, self.roll)

    @cached_property
    def answer(self) -> Answer:
        walk = self._walk
        outcomes = walk.outcomes()
        return Answer(walk.name + _modifiers(self), None, outcomes, walk.log(), [*walk.assumed])

    def parts(self, result: str) -> Parts:
        return self._walk.parts(result)

    def possible(self) -> Iterator[str]:
        return self._walk.possible_losses()

    def repeat(self, goal: Goal) -> tuple[formulas.Attempts, list[str]]:
        """The chain of attempts, and each result that it meets."""
        walk, moves, results = self._walk, _Moves(), []
        waiting = [walk.start]
        while waiting:
            position = waiting.pop()
            if (key := key_of(position)) in moves:
                continue
            if len(moves) >= _MOST_STATES:
                raise HexwarError(f"The chain has over {_MOST_STATES:,} states. Stage fewer units.")
            row = moves.setdefault(key, {})
            for _, after, chance in walk.next_attempt(position):
                results.append(result := walk.describe(after))
                reached = goal.counts(result)
                to = "goal" if reached else key_of(after)
                row[to] = row.get(to, Fraction(0)) + chance
                waiting += [] if reached else [after]
        return formulas.attempts(moves, key_of(walk.start), "goal"), results


Question: TypeAlias = BareAttack | StagedAttack


def _modifiers(question: Question) -> str:
    shift = f", shifted {question.shift:+}" if question.shift else ""
    return shift + (f", with {question.roll:+} on the roll" if question.roll else "")


def along(question: Question, name: str, values: range) -> Iterator[tuple[int, Answer]]:
    """The answers for consecutive values of one number, as far as the game allows them."""
    answered, refusal = 0, None
    for value in values:
        changed: dict[str, Any] = {name: value}
        try:
            answer = replace(question, **changed).answer
        except RuleError:
            raise
        except HexwarError as error:
            refusal = error
            if answered:
                break
        else:
            answered += 1
            yield value, answer
    if refusal is not None and answered < 2:
        raise refusal

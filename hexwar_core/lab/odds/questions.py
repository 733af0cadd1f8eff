"""The two things whose odds can be asked for: bare strengths, and a staged position."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias, TypeVar

from hexwar_core.engine.chance import Dice
from hexwar_core.errors import HexwarError, RuleError
from hexwar_core.grid.mobility import Points
from hexwar_core.lab.odds.enumeration import MODIFIED, Walk, key_of
from hexwar_core.lab.odds.goals import Consequence, Goal, Outcomes, Parts, table_parts
from hexwar_core.lab.odds.repeats import Attempts, attempts
from hexwar_core.lab.odds.staged_position import StagedWalk
from hexwar_core.match.setup import Setup
from hexwar_core.plugin.game import Game
from hexwar_core.rules.dice.tables import ON_READ, ResultsTable

Key = TypeVar("Key")

SHIFTS = range(-10, 11)

_MOST_STATES = 1000


class Way(NamedTuple):
    """One result, with the first dice and their face if the walk noted those."""

    result: Consequence
    chance: Fraction
    dice: Dice[Any] | None
    face: Any


def _added(chances: Iterable[tuple[Key, Fraction]]) -> dict[Key, Fraction]:
    found: dict[Key, Fraction] = defaultdict(Fraction)
    for key, chance in chances:
        found[key] += chance
    return dict(found)


@dataclass(frozen=True)
class Answer:
    """The odds of one attack, and the table that it was read on. The rest is as in `Odds`."""

    question: str
    column: str | None
    ways: Sequence[Way]
    log: list[str] = field(default_factory=list)
    assumed: list[str] = field(default_factory=list)
    table: ResultsTable[Any] | None = None

    @cached_property
    def results(self) -> dict[Consequence, Fraction]:
        return _added((way.result, way.chance) for way in self.ways if way.chance)

    @property
    def outcomes(self) -> Outcomes:
        return _added((each.result, chance) for each, chance in self.results.items())

    def chance(self, counts: Callable[[Consequence], bool]) -> Fraction:
        return sum((p for result, p in self.results.items() if counts(result)), Fraction(0))

    def faces(self, counts: Callable[[Consequence], bool]) -> dict[Dice[Any], dict[Any, Fraction]]:
        """For each face of the first dice, the chance of a result that counts once they show it."""
        odds = {dice: dice.odds() for dice in {way.dice for way in self.ways} if dice}
        found = {dice: dict.fromkeys(faces, Fraction(0)) for dice, faces in odds.items()}
        counted = set(filter(counts, self.results))
        for result, chance, dice, face in self.ways:
            if dice and result in counted:
                found[dice][face] += chance / odds[dice][face]
        return found

    @property
    def can_be_modified(self) -> bool:
        """Whether dice were noted, and no modifier can give a number that they lack."""
        rolled = {way.dice for way in self.ways if way.dice}
        return bool(rolled) and all(len(d.faces) == max(d.faces) - min(d.faces) + 1 for d in rolled)

    def modified(self, modifier: int) -> Answer:
        """The same, with this added to the first dice."""
        shares: dict[tuple[Dice[Any], int], Fraction] = {}
        for dice in {way.dice for way in self.ways if way.dice}:
            odds, least, most = dice.odds(), min(dice.faces), max(dice.faces)
            moved = _added((min(max(face + modifier, least), most), p) for face, p in odds.items())
            shares |= {(dice, face): moved.get(face, 0) / p for face, p in odds.items()}
        ways = [
            w._replace(chance=w.chance * shares[w.dice, w.face]) if w.dice else w for w in self.ways
        ]
        return replace(self, ways=ways)


@dataclass(frozen=True)
class BareAttack:
    """One strength against another, with no map. `notes` is as for a `Walk`."""

    game: Game
    attack: Points
    defend: Points
    shift: int
    roll: int
    notes: str = ""

    @cached_property
    def answer(self) -> Answer:
        walk, tables = Walk(self.game, self.game.scenario(), None, self.roll, self.notes), []
        resolve = self.game._bare_attack(self.attack, self.defend, self.shift)
        token = ON_READ.set(lambda table, column: tables.append(table))
        try:
            endings = walk.endings(walk.blank, resolve)
        finally:
            ON_READ.reset(token)
        if self.roll and not any(MODIFIED in way.position.vars for way in endings):
            raise HexwarError(f"{self.game.name} rolls no numbered dice to add {self.roll} to.")
        ways = [
            Way(Consequence.of(result), chance, *walk.first_roll(position))
            for (_, result), position, chance in endings
        ]
        question = f"{self.attack} against {self.defend}{_modifiers(self)}"
        return Answer(question, endings[0].value[0], ways, table=next(iter(tables), None))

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

    def repeat(self, goal: Goal) -> tuple[Attempts, list[Consequence]]:
        """Every attempt is the same, so repeating adds no result."""
        success = self.answer.chance(goal.counts)
        row: dict[Hashable, Fraction] = {"goal": success, "again": 1 - success}
        return attempts({"again": {to: p for to, p in row.items() if p}}, "again", "goal"), []


@dataclass(frozen=True)
class StagedAttack:
    """A player's moves from a game's starting position, played by the full rules."""

    game: Game
    actions: Sequence[str]
    shift: int
    roll: int
    notes: str = ""

    @cached_property
    def _walk(self) -> StagedWalk:
        game = self.game
        if self.shift:
            total = game.settings.get("combat.shift", 0) + self.shift
            game = Setup.of(game).plus(options={"combat.shift": total}).load()
        return StagedWalk(game, self.actions, self.roll, self.notes)

    @cached_property
    def answer(self) -> Answer:
        walk = self._walk
        ways = [Way(walk.consequence(at), p, *walk.first_roll(at)) for _, at, p in walk.attempt()]
        totals = _added((way.result.result, way.chance) for way in ways)
        ways.sort(key=lambda way: (-totals[way.result.result], way.result.result))
        return Answer(walk.name + _modifiers(self), None, ways, walk.log(), [*walk.assumed])

    def parts(self, result: str) -> Parts:
        return self._walk.parts(result)

    def possible(self) -> Iterator[str]:
        return self._walk.possible_losses()

    def repeat(self, goal: Goal) -> tuple[Attempts, list[Consequence]]:
        """The chain of attempts, and each result that it meets."""
        walk, moves, results = self._walk, dict[Hashable, dict[Hashable, Fraction]](), []
        waiting = [walk.start]
        while waiting:
            position = waiting.pop()
            if (key := key_of(position)) in moves:
                continue
            if len(moves) >= _MOST_STATES:
                raise HexwarError(f"The chain has over {_MOST_STATES:,} states. Stage fewer units.")
            row = moves.setdefault(key, {})
            for result, after, chance in walk.next_attempt(position):
                results.append(result)
                reached = goal.counts(result)
                to = "goal" if reached else key_of(after)
                row[to] = row.get(to, Fraction(0)) + chance
                waiting += [] if reached else [after]
        return attempts(moves, key_of(walk.start), "goal"), results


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

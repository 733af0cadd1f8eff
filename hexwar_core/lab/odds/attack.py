"""`odds`: exact fractions from the game's own combat code, and what algebra makes of them."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from hexwar_core.errors import HexwarError, RuleError, unknown
from hexwar_core.grid.mobility import Points
from hexwar_core.lab.odds import formulas
from hexwar_core.lab.odds.enumeration import Walk, key_of
from hexwar_core.lab.odds.formulas import Attempts, BreakEven, Piece
from hexwar_core.lab.odds.staged_position import StagedWalk
from hexwar_core.lab.results import Reportable
from hexwar_core.lab.runner.study import dataframe, reconstruction_warning
from hexwar_core.match.setup import GameSpec, Setup
from hexwar_core.plugin.game import Game

if TYPE_CHECKING:
    from hexwar_core.render.report import Document

Outcomes: TypeAlias = dict[str, Fraction]
Free: TypeAlias = Literal["shift", "roll", "attack"]

_SPANS = {"shift": range(-10, 11), "roll": range(-10, 11), "attack": range(1, 21)}
_MOST_STATES, _MOST_VALUES = 1000, 401


@dataclass(frozen=True)
class ClosedForm:
    """A chance as a function of one free whole number.

    Attributes:
        pieces: The ranges, each with its sympy expression.
        formula: The same as one sympy `Piecewise`, which holds for the values that were walked.
        break_even: Where the chance wanted is reached.
    """

    pieces: list[Piece]
    formula: Any
    break_even: BreakEven


@dataclass(frozen=True)
class Odds(Reportable):
    """The results of `odds`. What was not asked for is empty.

    Attributes:
        question: What was asked, in words.
        column: The column on which bare strengths are resolved.
        outcomes: Each result's exact probability.
        table: The same for every column.
        log: For a staged position, the log up to the first roll.
        assumed: The kinds of decision that were answered with their first legal action.
        goal: The results that count as success.
        chance: The probability of the goal.
        free: The name of the free number, which is also its sympy symbol's.
        closed_forms: A `ClosedForm` for the goal or, with no goal, for each result.
        attempts: What repeating the attempt gives.
        warning: Says so if any of the data is reconstructed.
    """

    question: str
    column: str | None
    outcomes: Outcomes
    table: dict[str, Outcomes] = field(default_factory=dict)
    log: list[str] = field(default_factory=list)
    assumed: list[str] = field(default_factory=list)
    goal: list[str] = field(default_factory=list)
    chance: Fraction | None = None
    free: str | None = None
    closed_forms: dict[str, ClosedForm] = field(default_factory=dict)
    attempts: Attempts | None = None
    warning: str = ""

    def to_dict(self) -> dict[str, Any]:
        """What `hexwar odds --json` prints: the parts that were asked for."""
        data = super().to_dict()
        return {k: v for k, v in data.items() if v and k not in ("question", "warning")}

    def to_dataframe(self) -> Any:
        """A pandas table with a row for each column and result."""
        return dataframe(
            {"column": column, "result": result, "exact": chance, "chance": float(chance)}
            for column, outcomes in (self.table or {self.column or "": self.outcomes}).items()
            for result, chance in outcomes.items()
        )

    def _document(self) -> Document:
        from hexwar_core.lab.odds.report import of_odds

        return of_odds(self)


def odds(
    game: GameSpec,
    attack: Points | None = None,
    defend: Points | None = None,
    shift: int = 0,
    *,
    roll: int = 0,
    position: str | Path | Mapping[str, Any] | None = None,
    table: bool = False,
    goal: str | Iterable[str] = (),
    free: Free | None = None,
    over: range | None = None,
    chance: Fraction = Fraction(1, 2),
    repeat: bool = False,
) -> Odds:
    """Give an attack's exact odds, by walking the game's own combat code.

    Args:
        game: A loaded game, or its name or path.
        attack: The attacking strength.
        defend: The defending strength.
        shift: Notches in the attacker's favour.
        roll: Is added to the first numbered roll, which stays within the dice's range.
        position: In place of strengths, a position file or its content as a dict.
        table: Give every column that shifts can reach.
        goal: Text that a successful result holds, or a pattern with `*`, or several such.
        free: Give closed forms in `shift`, `roll` or `attack`.
        over: The values of the free number; by default -10 to 10, or 1 to 20 for `attack`.
        chance: The chance whose break-even point is wanted.
        repeat: Work out repeated attempts at the goal as a Markov chain.
    """
    goals = [goal] if isinstance(goal, str) else list(goal)
    if position is not None and (table or free == "attack" or (attack, defend) != (None, None)):
        raise HexwarError("A position has its own strengths, and no table. Give one or the other.")
    if position is None and None in (attack, defend) and not table:
        raise HexwarError("Give --attack and --defend, or --table, or --position FILE.")
    if free is not None and free not in _SPANS:
        raise HexwarError(unknown("free number", free, _SPANS))
    if repeat and not goals:
        raise HexwarError("To repeat an attempt, say which results end it with --goal.")
    if not 0 < chance <= 1:
        raise HexwarError(f"A chance must be above 0 and at most 1, not {chance}.")
    loaded = game if isinstance(game, Game) else Setup.of(game).load()
    strengths = (1 if attack is None else attack), (1 if defend is None else defend)
    asked = _Question(loaded, *strengths, shift, roll, position)
    found = replace(asked.answer(), goal=goals, warning=reconstruction_warning([loaded]))
    if table:
        columns = asked.along("shift", _SPANS["shift"]).values()
        found = replace(found, table={str(each.column): each.outcomes for each in columns})
    if goals:
        found = replace(found, chance=_chance(found.outcomes, goals))
    if free is not None:
        walked = asked.along(free, _SPANS[free] if over is None else over)
        found = replace(
            found, free=free, closed_forms=_forms(walked, goals, free, Fraction(chance))
        )
    return replace(found, attempts=asked.attempts(found, goals)) if repeat else found


def _matches(result: str, goals: Sequence[str]) -> bool:
    return any(fnmatchcase(result, goal) if "*" in goal else goal in result for goal in goals)


def _chance(outcomes: Outcomes, goals: Sequence[str]) -> Fraction:
    return sum((p for result, p in outcomes.items() if _matches(result, goals)), Fraction(0))


def _forms(
    walked: Mapping[int, Odds], goals: Sequence[str], name: str, wanted: Fraction
) -> dict[str, ClosedForm]:
    def form(chance: Callable[[Outcomes], Fraction]) -> ClosedForm:
        chances = {value: chance(each.outcomes) for value, each in walked.items()}
        pieces = formulas.pieces(chances, name)
        even = formulas.break_even(chances, name, wanted)
        return ClosedForm(pieces, formulas.piecewise(pieces, name), even)

    def of(result: str) -> ClosedForm:
        return form(lambda outcomes: outcomes.get(result, Fraction(0)))

    if goals:
        return {" or ".join(goals): form(lambda outcomes: _chance(outcomes, goals))}
    results = dict.fromkeys(result for each in walked.values() for result in each.outcomes)
    return {result: of(result) for result in results}


@dataclass(frozen=True)
class _Question:
    game: Game
    attack: Points
    defend: Points
    shift: int
    roll: int
    position: str | Path | Mapping[str, Any] | None

    def _walk(self) -> StagedWalk:
        assert self.position is not None
        game = self.game
        if self.shift:
            total = game.settings.get("combat.shift", 0) + self.shift
            game = Setup.of(game).plus(options={"combat.shift": total}).load()
        return StagedWalk(game, self.position, self.roll)

    def answer(self) -> Odds:
        twists = (("shifted {:+}", self.shift), ("with {:+} on the roll", self.roll))
        how = "".join(f", {words.format(amount)}" for words, amount in twists if amount)
        if self.position is not None:
            walk = self._walk()
            outcomes = walk.outcomes()
            return Odds(walk.name + how, None, outcomes, log=walk.story(), assumed=[*walk.assumed])
        column, outcomes = self.game.odds(self.attack, self.defend, self.shift)
        if self.roll:
            resolve, outcomes = self.game._definition.odds, {}
            assert resolve is not None
            bare = Walk(self.game, self.game.scenario(), modifier=self.roll)
            ways = bare.endings(
                bare.blank, lambda g: resolve(g, self.attack, self.defend, self.shift)
            )
            if not any(way.position.vars.keys() - bare.blank.vars.keys() for way in ways):
                raise HexwarError(f"{self.game.name} rolls no numbered dice to add {self.roll} to.")
            for (_, result), _, chance in ways:
                outcomes[result] = outcomes.get(result, Fraction(0)) + chance
        return Odds(f"{self.attack} against {self.defend}{how}", column, outcomes)

    def along(self, name: str, values: range) -> dict[int, Odds]:
        """The answers for consecutive values, as far as the game allows them."""
        if values.step != 1 or not 1 < len(values) <= _MOST_VALUES:
            raise HexwarError(f"The free number needs 2 to {_MOST_VALUES} values, rising by 1.")
        found: dict[int, Odds] = {}
        refusal = None
        for value in values:
            changed: dict[str, Any] = {name: value}
            try:
                found[value] = replace(self, **changed).answer()
            except RuleError:
                raise
            except HexwarError as error:
                refusal = error
                if found:
                    break
        if refusal is not None and len(found) < 2:
            raise refusal
        return found

    def attempts(self, once: Odds, goals: Sequence[str]) -> Attempts:
        moves: dict[Hashable, dict[Hashable, Fraction]] = {}
        if self.position is None:
            success = _chance(once.outcomes, goals)
            row: dict[Hashable, Fraction] = {"goal": success, "again": 1 - success}
            return formulas.attempts(
                {"again": {k: p for k, p in row.items() if p}}, "again", "goal"
            )
        walk = self._walk()
        waiting = [walk.start]
        while waiting:
            position = waiting.pop()
            if (key := key_of(position)) in moves:
                continue
            if len(moves) >= _MOST_STATES:
                raise HexwarError(f"The chain has over {_MOST_STATES:,} states. Stage fewer units.")
            moves[key] = row = {}
            for _, after, chance in walk.next_attempt(position):
                reached = _matches(walk.describe(after), goals)
                to = "goal" if reached else key_of(after)
                row[to] = row.get(to, Fraction(0)) + chance
                waiting += [] if reached else [after]
        return formulas.attempts(moves, key_of(walk.start), "goal")

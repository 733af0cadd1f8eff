"""`odds`: exact fractions from the game's own combat code, and closed forms for them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from pathlib import Path
from typing import Any, Literal, TypeAlias

from hexwar_core.data.sheets import parse_number
from hexwar_core.errors import HexwarError, unknown
from hexwar_core.grid.mobility import Points
from hexwar_core.lab.odds import report
from hexwar_core.lab.odds.formulas import Attempts, ClosedForm, closed_form
from hexwar_core.lab.odds.goals import Goal, Outcomes
from hexwar_core.lab.odds.questions import SHIFTS, BareAttack, Question, StagedAttack, along
from hexwar_core.lab.reports.wording import changes_in_force
from hexwar_core.lab.results import Reportable, dataframe, reconstruction_warning
from hexwar_core.match.setup import GameSpec, Setup
from hexwar_core.plugin.game import Game
from hexwar_core.render.report import Block, Code, Document, Section

Number: TypeAlias = int | float | Fraction | str
Free: TypeAlias = Literal["shift", "roll", "attack"]

_RANGES = {"shift": SHIFTS, "roll": range(-10, 11), "attack": range(1, 21)}
_MOST_VALUES = 401


@dataclass(frozen=True)
class Odds(Reportable):
    """The results of `odds`. What was not asked for is empty.

    Attributes:
        question: What was asked, in words.
        column: The column on which bare strengths are resolved.
        outcomes: Each result's exact probability.
        game: The game's name.
        changes: The variants, options and data in force that the standard game does not have.
        table: The outcomes on every column.
        log: For a staged position, the log up to the first roll.
        assumed: The kinds of decision that were answered with their first legal action.
        goal: The texts that say which results count as success.
        counted: The results that they match.
        chance: The probability of the goal.
        free: The name of the free number, which is also its sympy symbol's.
        closed_forms: A `ClosedForm` for the goal or, with no goal, for each result.
        attempts: What repeating the attempt gives.
        warning: Says so if any of the data is reconstructed.
    """

    question: str
    column: str | None
    outcomes: Outcomes
    game: str
    changes: list[str]
    table: dict[str, Outcomes] = field(default_factory=dict)
    log: list[str] = field(default_factory=list)
    assumed: list[str] = field(default_factory=list)
    goal: list[str] = field(default_factory=list)
    counted: list[str] = field(default_factory=list)
    chance: Fraction | None = None
    free: str | None = None
    closed_forms: dict[str, ClosedForm] = field(default_factory=dict)
    attempts: Attempts | None = None
    warning: str = ""

    def to_dict(self) -> dict[str, Any]:
        """What `hexwar odds --json` prints: the parts that were asked for."""
        data = super().to_dict()
        return {k: v for k, v in data.items() if v and k not in ("question", "game", "warning")}

    def to_dataframe(self) -> Any:
        """A pandas table with a row for each column and result."""
        return dataframe(
            {"column": column, "result": result, "exact": chance, "chance": float(chance)}
            for column, outcomes in (self.table or {self.column or "": self.outcomes}).items()
            for result, chance in outcomes.items()
        )

    def _document(self) -> Document:
        title = f"{self.question} is resolved at {self.column}." if self.column else self.question
        if self.table:
            title = f"Every column that shifts can reach from {self.question}."
        outcomes: list[Block] = [Code("\n".join(self.log))] if self.log else []
        outcomes += report.columns(self.table) if self.table else [report.results(self.outcomes)]
        outcomes += report.assumptions(self.assumed)
        forms = report.closed_forms(self.closed_forms, str(self.free), bool(self.goal))
        return Document(
            f"{report.with_changes(self.game, self.changes)}: {title}",
            "" if self.chance is None else report.goal(self.goal, self.chance, self.counted),
            [self.warning],
            [
                Section("Outcomes", outcomes),
                Section("Closed forms", list(forms)),
                Section("Repeated attempts", list(report.attempts(self.attempts))),
            ],
        )


def odds(
    game: GameSpec,
    attack: Number | None = None,
    defend: Number | None = None,
    shift: int = 0,
    *,
    roll: int = 0,
    position: str | Path | Mapping[str, Any] | None = None,
    table: bool = False,
    goal: str | Iterable[str] = (),
    free: Free | None = None,
    over: range | None = None,
    chance: Number | None = None,
    repeat: bool = False,
) -> Odds:
    """Give an attack's exact odds, by walking the game's own combat code.

    A float is read as it is written, so `0.9` is exactly 9/10.

    Args:
        game: A loaded game, or its name or path.
        attack: The attacking strength.
        defend: The defending strength.
        shift: Notches in the attacker's favour.
        roll: Is added to the first numbered roll, which stays within the dice's range.
        position: In place of strengths, a position file or its content as a dict.
        table: Give every column that shifts can reach.
        goal: Text that a successful result holds, or a pattern with `*`, or several such. After
            `defender:` or `attacker:`, it matches only that force's part of a result.
        free: Give closed forms in `shift`, `roll` or `attack`.
        over: The values of the free number; by default -10 to 10, or 1 to 20 for `attack`.
        chance: The chance whose break-even point is wanted; by default 1/2.
        repeat: Work out repeated attempts at the goal as a Markov chain.
    """
    if position is not None and (table or free == "attack" or (attack, defend) != (None, None)):
        raise HexwarError("A position has its own strengths, and no table. Give one or the other.")
    if position is None and None in (attack, defend) and not table:
        raise HexwarError("Give --attack and --defend, or --table, or --position FILE.")
    goals, free_number = _goal_texts(goal), _FreeNumber.of(free, over, chance)
    if repeat and not goals:
        raise HexwarError("To repeat an attempt, say which results end it with --goal.")
    modifiers = _whole("shift", shift), _whole("roll", roll)
    loaded = game if isinstance(game, Game) else Setup.of(game).load()
    if position is not None:
        return _analyse(StagedAttack(loaded, position, *modifiers), goals, free_number, repeat)
    bare = BareAttack(loaded, _number("attack", attack), _number("defend", defend), *modifiers)
    return replace(_analyse(bare, goals, free_number, repeat), table=bare.table() if table else {})


def _number(name: str, value: object) -> Points:
    """Any kind of number, read as the command reads its text. It is 1 if none is given."""
    text = repr(round(float(value), 12)) if isinstance(value, float) else str(value)
    try:
        return 1 if value is None else parse_number(text)
    except HexwarError as error:
        raise HexwarError(f"{name}: {error}") from None


def _whole(name: str, value: object) -> int:
    if value is None or not isinstance(number := _number(name, value), int):
        raise HexwarError(f"{name} must be a whole number, not {value}.")
    return number


def _goal_texts(goal: str | Iterable[str]) -> list[str]:
    texts = list(goal) if isinstance(goal, Iterable) and not isinstance(goal, str) else [goal]
    if not all(isinstance(text, str) for text in texts):
        raise HexwarError(f"goal must be text or a list of texts, not {goal!r}.")
    return texts


@dataclass(frozen=True)
class _FreeNumber:
    """The number that closed forms leave open, its values, and the chance to break even at."""

    name: str
    values: range
    chance: Fraction

    @classmethod
    def of(cls, name: str | None, over: object, chance: object) -> _FreeNumber | None:
        if name is None:
            if over is not None or chance is not None:
                raise HexwarError(f"--{'chance' if over is None else 'over'} needs --free.")
            return None
        if name not in _RANGES:
            raise HexwarError(unknown("free number", name, _RANGES))
        values = _RANGES[name] if over is None else over
        if not isinstance(values, range):
            raise HexwarError(f"over must be a range, such as range(-5, 6), not {over!r}.")
        if values.step != 1 or not 1 < values.stop - values.start <= _MOST_VALUES:
            raise HexwarError(f"The free number needs 2 to {_MOST_VALUES} values, rising by 1.")
        wanted = Fraction(1, 2) if chance is None else Fraction(_number("chance", chance))
        if not 0 < wanted <= 1:
            raise HexwarError(f"A chance must be above 0 and at most 1, not {chance}.")
        return cls(name, values, wanted)

    def forms(self, walked: Mapping[int, Outcomes], goal: Goal) -> dict[str, ClosedForm]:
        """One for the goal or, if there is none, one for each result."""
        results = dict.fromkeys(result for outcomes in walked.values() for result in outcomes)
        curves = (
            {" or ".join(goal.texts): {n: goal.chance(each) for n, each in walked.items()}}
            if goal.texts
            else {r: {n: each.get(r, Fraction(0)) for n, each in walked.items()} for r in results}
        )
        return {label: closed_form(c, self.name, self.chance) for label, c in curves.items()}


def _analyse(question: Question, texts: list[str], free: _FreeNumber | None, repeat: bool) -> Odds:
    answer, goal = question.answer, Goal(texts, question.parts)
    answers = along(question, free.name, free.values) if free else ()
    walked = {value: each.outcomes for value, each in answers}
    attempts, later = question.repeat(goal) if repeat else (None, [])
    groups = (answer.outcomes, *walked.values(), later)
    results = dict.fromkeys(result for group in groups for result in group)
    goal.check(results, question.possible)
    return Odds(
        **vars(answer),
        game=question.game.name,
        changes=changes_in_force(question.game),
        goal=texts,
        counted=list(filter(goal.counts, results)),
        chance=goal.chance(answer.outcomes) if texts else None,
        free=free.name if free else None,
        closed_forms=free.forms(walked, goal) if free else {},
        attempts=attempts,
        warning=reconstruction_warning([question.game]),
    )

"""`odds`: exact fractions from the game's own combat code, and closed forms for them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from math import inf
from pathlib import Path
from typing import Any, TypeAlias

from hexwar_core.data.sheets import parse_number
from hexwar_core.errors import HexwarError, located, unknown
from hexwar_core.grid.mobility import Points
from hexwar_core.lab.odds import report
from hexwar_core.lab.odds.formulas import ClosedForm
from hexwar_core.lab.odds.free_numbers import Counts, FreeNumbers
from hexwar_core.lab.odds.goals import COLUMNS, Goal, GoalSpec, Outcomes
from hexwar_core.lab.odds.questions import SHIFTS, BareAttack, Question, StagedAttack
from hexwar_core.lab.odds.repeats import Attempts
from hexwar_core.lab.reports.wording import START, changes_in_force
from hexwar_core.lab.results import Reportable, dataframe, reconstruction_warning
from hexwar_core.lab.runner.options import several
from hexwar_core.match.setup import GameSpec, Setup
from hexwar_core.plugin.game import Game
from hexwar_core.records.positions import is_record, moves_to_next_roll, open_record
from hexwar_core.render.report import Block, Code, Document, Section

Number: TypeAlias = int | float | Fraction | str

_RANGES = {"shift": SHIFTS, "roll": range(-10, 11), "attack": range(1, 21), "defend": range(1, 11)}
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
        rows: For each outcome, its `result`, `chance`, `attacker_loss`, `defender_loss`,
            `attacker_retreat`, `defender_retreat` and `hex_taken`.
        expected: The mean of each of those columns, but for a loss that may be all.
        table: The outcomes on every column.
        log: For a staged position, the log up to the first roll.
        assumed: The kinds of decision that were answered with their first legal action.
        goal: The conditions and texts that say which results count as success.
        counted: The results that they match.
        chance: The probability of the goal.
        free: The names of the free numbers, and of their sympy symbols, with a comma between.
        closed_forms: A `ClosedForm` for the goal or, with no goal, for each result.
        curve: For each closed form and each value of the free numbers, its exact chance.
        attempts: What repeating the attempt gives.
        warning: Says so if any of the data is reconstructed.
    """

    question: str
    column: str | None
    outcomes: Outcomes
    game: str
    changes: list[str]
    rows: list[dict[str, Any]] = field(default_factory=list)
    expected: dict[str, Fraction] = field(default_factory=dict)
    table: dict[str, Outcomes] = field(default_factory=dict)
    log: list[str] = field(default_factory=list)
    assumed: list[str] = field(default_factory=list)
    goal: list[str] = field(default_factory=list)
    counted: list[str] = field(default_factory=list)
    chance: Fraction | None = None
    free: str | None = None
    closed_forms: dict[str, ClosedForm] = field(default_factory=dict)
    curve: list[dict[str, Any]] = field(default_factory=list, repr=False)
    attempts: Attempts | None = None
    warning: str = ""

    def to_dict(self) -> dict[str, Any]:
        """What `hexwar odds --json` prints: the parts that were asked for."""
        data = super().to_dict()
        return {k: v for k, v in data.items() if v and k not in ("question", "game", "warning")}

    def to_dataframe(self) -> Any:
        """A pandas table of what was asked: the curve, the attempts, the table or the outcomes."""
        rows: Iterable[dict[str, Any]] = self.curve or self.rows
        if self.attempts and not self.curve:
            rows = ({"attempts": n, "chance": p} for n, p in enumerate(self.attempts.within, 1))
        elif not self.curve and (self.table or not self.rows):
            rows = (
                {"column": column, "result": result, "chance": chance}
                for column, outcomes in (self.table or {self.column or "": self.outcomes}).items()
                for result, chance in outcomes.items()
            )
        elif not self.curve:
            rows = ({"column": self.column or "", **row} for row in rows)
        return dataframe({**r, "exact": r["chance"], "chance": float(r["chance"])} for r in rows)

    def _document(self) -> Document:
        title = f"{self.question} is resolved at {self.column}." if self.column else self.question
        if self.table:
            title = f"Every column that shifts can reach from {self.question}."
        outcomes: list[Block] = [Code("\n".join(self.log))] if self.log else []
        if self.table:
            outcomes += report.columns(self.table)
        elif self.outcomes:
            outcomes += report.results(self.outcomes, self.rows, self.expected)
        outcomes += report.assumptions(self.assumed)
        forms = report.closed_forms(self.closed_forms, self.curve, bool(self.goal))
        return Document(
            f"{report.with_changes(self.game, self.changes)}: {title}",
            "" if self.chance is None else report.goal(self.goal, self.chance, self.counted),
            [self.warning],
            [
                Section("Closed forms", list(forms)),
                Section("Repeated attempts", list(report.attempts(self.attempts))),
                Section("Outcomes", outcomes),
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
    at: int | None = None,
    actions: str | Iterable[str] = (),
    table: bool = False,
    goal: GoalSpec | Iterable[GoalSpec] = (),
    free: str | Iterable[str] | None = None,
    over: range | Sequence[range] | None = None,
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
        position: In place of strengths, a position file, its content as a dict, or a record.
        at: In a record, after how many decisions.
        actions: Moves to make from the position. For a record, by default those that were made.
        table: Give every column that shifts can reach.
        goal: What counts as success, or several such: a condition like `defender_loss >= 2`, a
            function of an outcome, or text that a result holds. After `defender:` or `attacker:`,
            a text matches only that force's part of a result.
        free: Give closed forms in one or two of `shift`, `roll`, `attack` and `defend`.
        over: The values of each free number; by default -10 to 10, 1 to 20 for `attack`, and 1 to
            10 for `defend`.
        chance: The chance whose break-even point is wanted; by default 1/2.
        repeat: Work out repeated attempts at the goal as a Markov chain.
    """
    goals, ranges, moves = _goals(goal), _ranges(free, over, chance), several(actions)
    strengths = {"attack": attack, "defend": defend}
    if position is not None and (table or any(strengths.values()) or ranges.keys() & strengths):
        raise HexwarError("A position has its own strengths, and no table. Give one or the other.")
    if position is None and (moves or at is not None):
        raise HexwarError(f"--{'action' if moves else 'at'} needs --position FILE.")
    lacking = {name for name, value in strengths.items() if value is None}
    if position is None and not table and lacking - ranges.keys():
        raise HexwarError("Give --attack and --defend, or --table, or --position FILE.")
    if repeat and position is None and lacking:
        raise HexwarError("To repeat an attempt, give both strengths.")
    if repeat and not goals:
        raise HexwarError("To repeat an attempt, say which results end it with --goal.")
    modifiers, wanted = (_whole("shift", shift), _whole("roll", roll)), _wanted(chance)
    if position is not None:
        loaded = Setup.of(game, position=position, at=at).load()
        if is_record(position) and not moves:
            moves = moves_to_next_roll(open_record(Path(str(position))), at)
        return _analyse(StagedAttack(loaded, moves, *modifiers), goals, ranges, wanted, repeat)
    loaded = game if isinstance(game, Game) else Setup.of(game).load()
    bare = BareAttack(loaded, _number("attack", attack), _number("defend", defend), *modifiers)
    found = _analyse(bare, goals, ranges, wanted, repeat)
    if open_ := lacking & ranges.keys():
        named = ("any strength" if k in open_ else str(v) for k, v in strengths.items())
        asked = " against ".join(named)
        found = replace(
            found, question=asked, column=None, outcomes={}, rows=[], expected={}, chance=None
        )
    return replace(found, table=bare.table(), rows=[], expected={}) if table else found


def _number(name: str, value: object) -> Points:
    """Any kind of number, read as the command reads its text. It is 1 if none is given."""
    text = repr(round(float(value), 12)) if isinstance(value, float) else str(value)
    with located(name):
        return 1 if value is None else parse_number(text)


def _whole(name: str, value: object) -> int:
    if value is None or not isinstance(number := _number(name, value), int):
        raise HexwarError(f"{name} must be a whole number, not {value}.")
    return number


def _goals(goal: object) -> list[GoalSpec]:
    if not all(isinstance(each, str) or callable(each) for each in several(goal)):
        raise HexwarError(f"goal must be text, a function or a list of those, not {goal!r}.")
    return several(goal)


def _wanted(chance: object) -> Fraction:
    wanted = Fraction(1, 2) if chance is None else Fraction(_number("chance", chance))
    if not 0 < wanted <= 1:
        raise HexwarError(f"A chance must be above 0 and at most 1, not {chance}.")
    return wanted


def _ranges(free: str | Iterable[str] | None, over: object, chance: object) -> dict[str, range]:
    """The values of each free number."""
    if free is None:
        if over is not None or chance is not None:
            raise HexwarError(f"--{'chance' if over is None else 'over'} needs --free.")
        return {}
    names = [name.strip() for name in (free.split(",") if isinstance(free, str) else free)]
    for name in (name for name in names if name not in _RANGES):
        raise HexwarError(unknown("free number", name, _RANGES))
    if not 0 < len(set(names)) == len(names) <= (2 if chance is None else 1):
        raise HexwarError("Leave one number free, or two different ones with no --chance.")
    given = [over] * len(names) if over is None or isinstance(over, range) else several(over)
    if len(given) != len(names) or not all(isinstance(each, range | None) for each in given):
        raise HexwarError(f"over must be one range, or one for each free number, not {over!r}.")
    ranges = {k: _RANGES[k] if v is None else v for k, v in zip(names, given, strict=True)}
    if any(each.step != 1 or not each[1:] or each[_MOST_VALUES:] for each in ranges.values()):
        raise HexwarError(f"A free number needs 2 to {_MOST_VALUES} values, rising by 1.")
    return ranges


def _analyse(
    question: Question,
    specs: list[GoalSpec],
    ranges: dict[str, range],
    wanted: Fraction,
    repeat: bool,
) -> Odds:
    answer, goal = question.answer, Goal(specs, question.parts)
    free = FreeNumbers(question, ranges, wanted)
    attempts, later = question.repeat(goal) if repeat else (None, [])
    results = dict.fromkeys([*answer.results, *(free.results() if ranges else ()), *later])
    texts = dict.fromkeys(each.result for each in results)
    goal.check(texts, question.possible)
    tests = {" or ".join(goal.names): goal.counts} if specs else {t: _is(t) for t in texts}
    tests = tests if ranges else {}
    rows = [{**each._asdict(), "chance": p} for each, p in answer.results.items()]
    rows = rows if all(row["hex_taken"] is not None for row in rows) else []
    finite = [name for name in COLUMNS if rows and all(row[name] != inf for row in rows)]
    return Odds(
        question=answer.question,
        column=answer.column,
        outcomes=answer.outcomes,
        game=question.game.name,
        changes=[each for each in changes_in_force(question.game) if not each.startswith(START)],
        rows=rows,
        expected={name: Fraction(sum(r[name] * r["chance"] for r in rows)) for name in finite},
        log=answer.log,
        assumed=answer.assumed,
        goal=goal.names,
        counted=list(dict.fromkeys(each.result for each in results if goal.counts(each))),
        chance=answer.chance(goal.counts) if specs else None,
        free=",".join(ranges) or None,
        closed_forms={label: free.form(counts) for label, counts in tests.items()},
        curve=[
            {"result": label, **dict(zip(ranges, point, strict=True)), "chance": chance}
            for label, counts in tests.items()
            for point, chance in free.curve(counts).items()
        ],
        attempts=attempts,
        warning=reconstruction_warning([question.game]),
    )


def _is(text: str) -> Counts:
    return lambda each: each.result == text

"""What an attack comes to, and goals: the conditions or texts that say what counts as success."""

import ast
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from fractions import Fraction
from functools import cache
from itertools import chain
from math import inf
from typing import Any, NamedTuple, Self, TypeAlias

from hexwar_core.errors import HexwarError, unknown
from hexwar_core.rules.outcomes import Fate, Outcome

ATTACKER, DEFENDER, EITHER = "attacker", "defender", "either"

Outcomes: TypeAlias = dict[str, Fraction]
Parts: TypeAlias = Iterator[tuple[str, str]]
"""The parts of a result's text that are about one force, each after that force's role."""

_MOST_NAMED = 20
_ROLES = {"A": [ATTACKER], "D": [DEFENDER], "B": [ATTACKER, DEFENDER]}
_CODE = re.compile(r"\d*([ABD])\d*(?:[CE-Za-z]\d*){0,2}")
_CODES = re.compile(rf"\b(?:{_CODE.pattern})+\b")
_HALVES = re.compile(r"([^/AD ]+) ?/ ?([^/AD ]+)")
_PHRASE = re.compile(r"(attacker|defender).*?(?=attacker|defender|[,;]|$)", re.IGNORECASE)


class Consequence(NamedTuple):
    """A result as numbers. They are `None` if the game gives only its text.

    Attributes:
        result: The result in the game's words.
        attacker_loss: The steps that the attacker loses. For bare strengths, `inf` is all.
        defender_loss: The same for the defender.
        attacker_retreat: The hexes that the attacker retreats.
        defender_retreat: The same for the defender.
        hex_taken: Whether the defender has lost the hex, and an attacker is left to take it.
    """

    result: str
    attacker_loss: float | None = None
    defender_loss: float | None = None
    attacker_retreat: int | None = None
    defender_retreat: int | None = None
    hex_taken: bool | None = None

    @classmethod
    def of(cls, result: object) -> Self:
        """From a table's cell. In an exchange, the attacker is taken to pay one step."""
        if not isinstance(result, Outcome):
            return cls(str(result))
        ours, theirs, paid = result.attacker, result.defender, int(bool(result.exchange))
        is_taken = result.winner == ATTACKER and not result.stalemate
        losses = _steps(ours) + paid, inf if paid else _steps(theirs)
        return cls(result.code, *losses, ours.retreat, theirs.retreat, is_taken)


COLUMNS = Consequence._fields[1:]
GoalSpec: TypeAlias = str | Callable[[Consequence], object]

_SYNTAX = (
    ast.Expression, ast.BoolOp, ast.UnaryOp, ast.BinOp, ast.Compare, ast.Name, ast.Constant,
    ast.Load, ast.boolop, ast.cmpop, ast.Not, ast.USub, ast.Add, ast.Sub, ast.Mult,
)  # fmt: skip


def _steps(fate: Fate) -> float:
    return inf if fate.destroyed and not fate.steps else fate.steps + fate.steps_each


def is_condition(text: str) -> bool:
    return bool(re.search(r"\b(attacker|defender|hex)_\w|[<>]", text))


@cache
def _compiled(text: str) -> Any:
    """A condition such as `defender_loss >= 2 and not hex_taken`. It can call nothing."""
    advice = 'Write a condition such as "defender_loss >= 2 and attacker_loss == 0".'
    try:
        tree = ast.parse(re.sub(r"(?<![<>=!])=(?!=)", "==", text.strip()), mode="eval")
    except (SyntaxError, ValueError):
        raise HexwarError(f'The goal "{text}" cannot be read. {advice}') from None
    for node in ast.walk(tree):
        is_number = not isinstance(node, ast.Constant) or isinstance(node.value, int | float)
        if not isinstance(node, _SYNTAX) or isinstance(node, ast.In | ast.NotIn) or not is_number:
            raise HexwarError(f'The goal "{text}" cannot be read. {advice}')
        if isinstance(node, ast.Name) and node.id not in (*COLUMNS, "all"):
            raise HexwarError(f'In the goal "{text}": {unknown("column", node.id, COLUMNS)}')
    return compile(tree, "the goal", "eval")


def table_parts(result: str) -> Parts:
    """Reads a result as tables print them: `A1D2r1`, `1DE`, `BR`, `1/2R` or `attacker wins`."""
    if halves := _HALVES.fullmatch(result):
        yield from zip((ATTACKER, DEFENDER), halves.groups(), strict=True)
    for word in _CODES.finditer(result):
        for code in _CODE.finditer(word[0]):
            yield from ((role, code[0]) for role in _ROLES[code[1]])
    yield from ((phrase[1].lower(), phrase[0]) for phrase in _PHRASE.finditer(result))


@dataclass(frozen=True)
class Goal:
    """A result counts if any of the specs holds: a function, a condition, or a text in it."""

    specs: Sequence[GoalSpec]
    parts: Callable[[str], Parts]

    @property
    def names(self) -> list[str]:
        return [s if isinstance(s, str) else getattr(s, "__name__", "goal") for s in self.specs]

    def counts(self, result: Consequence) -> bool:
        return any(self._holds(spec, result) for spec in self.specs)

    def _holds(self, spec: GoalSpec, result: Consequence) -> bool:
        if not isinstance(spec, str):
            return bool(spec(result))
        if not is_condition(spec):
            return self._matches(spec, result.result)
        condition = _compiled(spec)
        if result.hex_taken is None:
            raise HexwarError(
                f'The goal "{spec}" needs numbers, and this game gives bare results only as text, '
                f'such as "{result.result}". Name a text, or stage a --position.'
            )
        return bool(eval(condition, {"all": inf}, result._asdict()))

    def check(self, results: Collection[str], possible: Callable[[], Iterable[str]]) -> None:
        """Refuse a text that matches nothing, or that could be read of either force.

        Args:
            results: Those from which the answer is worked out.
            possible: Gives others that such an attack can have. It may be slow.
        """
        for text in (s for s in self.specs if isinstance(s, str) and not is_condition(s)):
            if not any(self._matches(text, result) for result in chain(results, possible())):
                raise HexwarError(
                    f'The goal "{text}" matches no result. Here the results are {quoted(results)}. '
                    f"A goal may also be a condition on {', '.join(COLUMNS)}."
                )
            if strays := self._mistaken_for_defenders(text, results, possible):
                raise HexwarError(
                    f'The goal "{text}" could mean what happens to the defender, but would also '
                    f'count {quoted(strays)}. Write "{DEFENDER}:{text}" or "{ATTACKER}:{text}" '
                    f'for one force\'s part of a result, or "{EITHER}:{text}" for any of it.'
                )

    def _mistaken_for_defenders(
        self, text: str, results: Collection[str], possible: Callable[[], Iterable[str]]
    ) -> list[str]:
        def about(role: str, some: Iterable[str]) -> bool:
            return any(self._matches(f"{role}:{text}", result) for result in some)

        strays = [r for r in results if _holds(r, text) and not about(DEFENDER, [r])]
        others = possible() if about(ATTACKER, strays) else ()
        return strays if about(DEFENDER, chain(results, others)) else []

    def _matches(self, text: str, result: str) -> bool:
        role, colon, wanted = text.partition(":")
        if colon and role in (ATTACKER, DEFENDER):
            return any(_holds(part, wanted) for owner, part in self.parts(result) if owner == role)
        return _holds(result, wanted if colon and role == EITHER else text)


def _holds(result: str, wanted: str) -> bool:
    """A number must match whole, so that `1 flag` does not count `11 flags`."""
    if "*" in wanted:
        return fnmatchcase(result, wanted)
    before = r"(?<!\d)" if wanted[:1].isdecimal() else ""
    after = r"(?!\d)" if wanted[-1:].isdecimal() else ""
    return bool(wanted and re.search(before + re.escape(wanted) + after, result))


def quoted(results: Collection[str]) -> str:
    named = ", ".join(f'"{result}"' for result in list(results)[:_MOST_NAMED])
    return named + (f" and {more} more" if (more := len(results) - _MOST_NAMED) > 0 else "")

"""Goals: the text by which a user says which results count as success."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from fractions import Fraction
from itertools import chain
from typing import TypeAlias

from hexwar_core.errors import HexwarError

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
    """A result counts if any of the texts matches it, or the part of it that the text names."""

    texts: Sequence[str]
    parts: Callable[[str], Parts]

    def counts(self, result: str) -> bool:
        return any(self._matches(text, result) for text in self.texts)

    def chance(self, outcomes: Outcomes) -> Fraction:
        return sum((p for result, p in outcomes.items() if self.counts(result)), Fraction(0))

    def check(self, results: Collection[str], possible: Callable[[], Iterable[str]]) -> None:
        """Refuse a text that matches nothing, or that could be read of either force.

        Args:
            results: Those from which the answer is worked out.
            possible: Gives others that such an attack can have. It may be slow.
        """
        for text in self.texts:
            if not any(self._matches(text, result) for result in chain(results, possible())):
                raise HexwarError(
                    f'The goal "{text}" matches no result. Here the results are {quoted(results)}.'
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

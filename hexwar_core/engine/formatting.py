"""Values as text for a player, and as plain JSON."""

from collections.abc import Mapping
from fractions import Fraction
from string import Formatter
from typing import Any

from hexwar_core.engine.pieces import Unit
from hexwar_core.grid.bitset import BitSet
from hexwar_core.grid.board import Hex

FACE_DOWN = Unit(id="?", name="a hidden unit", side="")
"""Stands in an event or a view for a unit that the reader may not identify."""

_MANY = (tuple, list, BitSet)
_SIMPLE = frozenset({str, int, bool, type(None)})
"""Most values are of these types, and testing for a `Fraction` or a `Mapping` is slow."""


def say(value: Any) -> str:
    """A unit by name, a hex with its place name, a fraction as a decimal, several with "and"."""
    if type(value) in _SIMPLE:
        return str(value)
    if isinstance(value, Unit):
        return value.name
    if isinstance(value, Hex):
        return f"{value.name} ({value.label})" if value.name else value.label
    if isinstance(value, _MANY):
        *others, last = [say(item) for item in value] or ["nothing"]
        return f"{', '.join(others)} and {last}" if others else last
    return f"{float(value):g}" if isinstance(value, float | Fraction) else str(value)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def title_case(name: str) -> str:
    """An id such as `red_army` as `Red Army`. A name with any capital, such as `USA`, is kept."""
    words = name.replace("_", " ")
    return words.title() if words.islower() else words


def phase_heading(side: str | None, phase: str) -> str:
    """A phase as it follows "Turn 2, ": `Allied combat`, but `Allied SS Movement`."""
    if phase[1:].islower():
        phase = phase.lower()
    return f"{title_case(side)} {phase}" if side else phase


_PUNCTUATION = {"comma": ", ", "colon": ": "}


class _TemplateFormatter(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        if "|" in format_spec:
            one, _, several = format_spec.partition("|")
            count = len(value) if isinstance(value, _MANY) else value
            return one if isinstance(count, Unit) or count == 1 else several
        if format_spec in _PUNCTUATION:
            return _PUNCTUATION[format_spec] + say(value) if value else ""
        if format_spec == "title":
            return say(value) if isinstance(value, Unit | Hex) else title_case(say(value))
        return format(value, format_spec) if format_spec else say(value)


def tell(template: str, facts: Mapping[str, Any]) -> str:
    """Fill in a template.

    `{n:step|steps}` agrees with a number, `{side:title}` capitalizes, and `{odds:comma}` or
    `{odds:colon}` puts that mark before a fact unless it is empty.
    """
    return _TemplateFormatter().vformat(template, (), facts)


def plain(value: Any) -> Any:
    """A value as JSON for people and pages: hexes by label, units by id."""
    if type(value) in _SIMPLE:
        return value
    if isinstance(value, (Hex, Unit)):
        return str(value)
    if isinstance(value, _MANY):
        return [plain(item) for item in value]
    if isinstance(value, (dict, Mapping)):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, Fraction):
        return int(value) if value.denominator == 1 else float(value)
    return value


def copied(value: Any) -> Any:
    """`value` with its lists, sets and dicts copied, so that a bot cannot change the game's own."""
    kind = type(value)
    if kind is list or kind is tuple or kind is set:
        return kind(map(copied, value))
    if isinstance(value, dict):
        return {key: copied(item) for key, item in value.items()}
    return value


def masked(value: Any, hidden: int) -> Any:
    """`value` with each unit whose bit is in `hidden` turned face down."""
    if isinstance(value, Unit):
        return FACE_DOWN if value.index >= 0 and hidden >> value.index & 1 else value
    if isinstance(value, _MANY):
        items = [masked(item, hidden) for item in value]
        # Face-down units go last, or their place in the list would hint at who they are.
        if FACE_DOWN in items:
            items.sort(key=lambda item: item is FACE_DOWN)
        return tuple(items)
    return value

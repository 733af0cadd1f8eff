"""`off=RULE`: a replacement for a rule that does nothing, made from the rule's return type."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from inspect import iscoroutinefunction, unwrap
from types import NoneType, SimpleNamespace, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

from hexwar_core.engine.rules import RuleInfo
from hexwar_core.errors import HexwarError
from hexwar_core.grid.bitset import BitSet
from hexwar_core.grid.board import Hex
from hexwar_core.rules.parts import Function

_EMPTY: dict[object, Callable[[], object]] = {
    **{kind: kind for kind in (NoneType, bool, int, float, list, dict, set)},
    **dict.fromkeys((Sequence, Iterable, Iterator), list),
}
_DISPENSABLE = (NoneType, bool, list, Sequence, Iterable, Iterator, BitSet)
"""The answers that play can go on without, even from a rule that others go by."""


def _return_type(function: Function) -> Any:
    """One that is not stated is taken for a number, and one that cannot be found for any object."""
    stated = SimpleNamespace(__annotations__={"": function.__annotations__.get("return", int)})
    try:
        return get_type_hints(stated, unwrap(function).__globals__)[""]
    except NameError:
        return object


def _mentions(kind: Any, part: type) -> bool:
    return kind is part or any(_mentions(each, part) for each in get_args(kind))


def _empty_of(kind: Any) -> Callable[[Any], object] | None:
    """What gives a type's empty value in a game, if it has one. A union's is its first member's."""
    origin = get_origin(kind) or kind
    if origin in (Union, UnionType):
        return next(filter(None, map(_empty_of, get_args(kind))), None)
    if origin is BitSet:
        return lambda game: game.board.none if _mentions(kind, Hex) else game.group(())
    return (lambda game: _EMPTY[origin]()) if origin in _EMPTY else None


def switched_off(info: RuleInfo, is_needed: bool) -> Function:
    """A rule that does nothing. It gives its idle value, or else the empty one of its type.

    A rule `is_needed` if others go by its answer, so that 0 or no hexes would not mean "off".
    """
    empty = _empty_of(kind := _return_type(info.function))
    if is_needed and ((get_origin(kind) or kind) not in _DISPENSABLE or _mentions(kind, Hex)):
        raise HexwarError(
            f"rule {info.id} gives an answer that play needs, so it cannot be switched off. Set an "
            "option, or write a variant with @replace_rule."
        )
    if info.idle is None and empty is None:
        raise HexwarError(f"rule {info.id} cannot be switched off: it states no idle value.")

    def off(game: Any, *args: Any, **kwargs: Any) -> object:
        return empty(game) if empty and info.idle is None else info.idle

    async def awaited(*args: Any, **kwargs: Any) -> object:
        return off(*args, **kwargs)

    return awaited if iscoroutinefunction(info.function) else off

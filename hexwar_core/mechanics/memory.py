"""`@remembered`: a cache of answers that is valid until certain units or markers change."""

from collections.abc import Callable, Hashable
from functools import wraps
from inspect import signature
from typing import Any, TypeVar, cast

from hexwar_core.engine.pieces import HexMarker, Marker

Question = TypeVar("Question", bound=Callable[..., Any])

_ANSWERS = -1
"""The key of `_Answers` in a side's cache, where the other keys are sets of units."""


class _Answers:
    """Cached answers. They are dropped when one of the side's units moves, and are not pickled."""

    __slots__ = ("answers",)

    def __init__(self) -> None:
        self.answers: dict[Hashable, Any] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return _Answers, ()


def _team_cache(caches: dict[str, dict[int, Any]], team: tuple[str, ...]) -> dict[Hashable, Any]:
    """The answers that hold while none of a team's units moves."""
    cache = caches[team[-1]]
    answers: dict[Hashable, Any] = (cache.get(_ANSWERS) or _new_answers(cache)).answers
    if len(team) > 1:
        for ally in team[:-1]:
            answers = answers.setdefault(
                caches[ally].get(_ANSWERS) or _new_answers(caches[ally]), {}
            )
    return answers


def _new_answers(cache: dict[int, Any]) -> _Answers:
    made = cache[_ANSWERS] = _Answers()
    return made


def remembered(
    side: str | Callable[..., str],
    *markers: Marker | HexMarker,
    also: Callable[..., Hashable] | None = None,
) -> Callable[[Question], Question]:
    """Cache a function's answers, such as zones of control, until a unit of one team moves.

    The function takes the game and then hashable arguments. Besides those and the game's fixed
    data, it may depend only on what is named here, and callers must not change what it returns.
    A view and a sample each have a cache of their own. Nothing is cached in a game where
    a variant has changed any rule's code.

    Args:
        side: The side whose units' places, with its allies', the answer depends on; or a function
            that gives that side from the arguments after the game.
        markers: The markers that it depends on.
        also: Given the same arguments as the function, returns whatever else it depends on.
    """
    on_units = [marker.key for marker in markers if isinstance(marker, Marker)]
    on_hexes = [marker.key for marker in markers if isinstance(marker, HexMarker)]

    def decorate(function: Question) -> Question:
        @wraps(function)
        def cached(*args: Any, **kwargs: Any) -> Any:
            if kwargs:
                args = _by_position(function, args, kwargs)
            game, rest = args[0], args[1:]
            if game._rules:
                return function(*args)
            position = game._position
            team = game._ruleset._teams[side if isinstance(side, str) else side(*rest)]
            answers = _team_cache(position.caches, team)
            key: tuple[Hashable, ...] = (function, rest, also and also(*args))
            if markers:
                key += (*map(position.marks.get, on_units), *map(position.hex_marks.get, on_hexes))
            answer = answers.get(key, answers)
            if answer is answers:
                answer = answers[key] = function(*args)
            return answer

        return cast("Question", cached)

    return decorate


def _by_position(
    function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]
) -> tuple[Any, ...]:
    call = signature(function).bind(*args, **kwargs)
    if call.kwargs:
        raise TypeError(f"{function.__name__} is cached, so it takes its arguments by position.")
    return call.args

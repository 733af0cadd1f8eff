"""`@rule`: a numbered rule as a plain function that a variant can wrap or replace."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from inspect import signature
from typing import Any, Literal, ParamSpec, TypeAlias, TypeVar, cast

P = ParamSpec("P")
R = TypeVar("R")

Provenance: TypeAlias = Literal["rulebook", "public", "reconstructed", "original"]


@dataclass(frozen=True)
class RuleInfo:
    """The arguments of `@rule`, with the function that it decorates."""

    id: str
    title: str
    provenance: Provenance | None
    ruling: str
    idle: object
    function: Callable[..., Any]


def rule(
    id: str,
    title: str,
    *,
    provenance: Provenance | None = None,
    ruling: str = "",
    idle: object = None,
) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Mark a function, whose first argument is the game in play, as a numbered rule.

    Calls go through the loaded game's table of implementations, so a variant can change the rule
    for one game without touching another. Several functions may share an id.

    Args:
        id: Its number as printed.
        title: A one-line paraphrase.
        provenance: Where it comes from; by default, where the game's rules do.
        ruling: How an ambiguity was settled.
        idle: The value that it returns when it has no effect, if that is not a false value. A
            rule has *fired* when an event cites it or it returns anything else.
    """

    def decorate(function: Callable[P, R]) -> Callable[P, R]:
        plain: Callable[..., R] = function

        @wraps(function)
        def dispatch(*args: Any, **kwargs: Any) -> Any:
            if not kwargs:
                rules = args[0]._rules
                return rules.get(plain, plain)(*args) if rules else plain(*args)
            if args and plain not in args[0]._rules:
                return plain(*args, **kwargs)
            # A replacement may give its parameters other names, so pass them by position.
            call = signature(plain).bind(*args, **kwargs)
            return call.args[0]._rules.get(plain, plain)(*call.args, **call.kwargs)

        dispatch.__dict__["rule"] = RuleInfo(id, title, provenance, ruling, idle, function)
        return cast("Callable[P, R]", dispatch)

    return decorate


def is_changed(game: Any, rule: Any) -> bool:
    """Whether a rule is wrapped or replaced in this game, so that no fast path may skip it.

    It holds for every rule while `hexwar check` counts the rules that fire.
    """
    return rule.rule.function in game._rules


def rule_info(value: object) -> RuleInfo | None:
    """The arguments that `@rule` was given for `value`, if it is a rule."""
    info = getattr(value, "rule", None) if callable(value) else None
    return info if isinstance(info, RuleInfo) else None

"""`@rule`: a numbered rule as a plain function that a variant can wrap or replace."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from inspect import Parameter, Signature, signature
from typing import Any, Literal, ParamSpec, TypeAlias, TypeVar, cast

from hexwar_core.errors import RuleError

P = ParamSpec("P")
R = TypeVar("R")

Provenance: TypeAlias = Literal["rulebook", "public", "reconstructed", "original"]


@dataclass(frozen=True, eq=False)
class RuleInfo:
    """The arguments of `@rule`, with the function that it decorates."""

    id: str
    title: str
    provenance: Provenance | None
    ruling: str
    idle: object
    function: Callable[..., Any]
    slot: str = ""


def rule(
    id: str,
    title: str,
    *,
    provenance: Provenance | None = None,
    ruling: str = "",
    idle: object = None,
    slot: str = "",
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
        slot: For a shared rule that is lent with a part, that part's slot.
    """

    def decorate(function: Callable[P, R]) -> Callable[P, R]:
        dispatch = _dispatcher(function)
        dispatch.__dict__["rule"] = RuleInfo(id, title, provenance, ruling, idle, function, slot)
        return cast("Callable[P, R]", dispatch)

    return decorate


_DISPATCH = "lambda {parameters}: {game}._rules.get(_plain, _plain)({arguments})"


def _dispatcher(function: Callable[..., Any]) -> Callable[..., Any]:
    """A function with the same parameters, which calls the loaded game's version of `function`.

    It is compiled, because a wrapper that takes `*args` makes a whole game up to 15% slower. It
    passes arguments by position where it can, since a replacement may give them other names.
    """
    parameters = list(signature(function).parameters.values())
    if not parameters:
        raise RuleError(f"The rule {function.__name__} must take the game as its first argument.")
    forms: dict[object, str] = {
        Parameter.VAR_POSITIONAL: "*{0}",
        Parameter.KEYWORD_ONLY: "{0}={0}",
        Parameter.VAR_KEYWORD: "**{0}",
    }
    bare = Signature(
        [each.replace(annotation=each.empty, default=each.empty) for each in parameters]
    )
    source = _DISPATCH.format(
        parameters=str(bare)[1:-1],
        game=parameters[0].name + "[0]" * (parameters[0].kind is Parameter.VAR_POSITIONAL),
        arguments=", ".join(forms.get(each.kind, "{0}").format(each.name) for each in parameters),
    )
    dispatch = eval(compile(source, __file__, "eval"), {"_plain": function})
    defaults = [each for each in parameters if each.default is not each.empty]
    dispatch.__defaults__ = tuple(p.default for p in defaults if p.kind is not p.KEYWORD_ONLY)
    dispatch.__kwdefaults__ = {p.name: p.default for p in defaults if p.kind is p.KEYWORD_ONLY}
    return wraps(function)(dispatch)


def rule_info(value: object) -> RuleInfo | None:
    """The arguments that `@rule` was given for `value`, if it is a rule."""
    info = getattr(value, "rule", None) if callable(value) else None
    return info if isinstance(info, RuleInfo) else None

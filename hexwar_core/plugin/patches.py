"""Code variants: wrapping or replacing a rule, and inserting or removing a phase."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from inspect import Parameter, Signature, iscoroutinefunction, signature, unwrap
from typing import Any, Concatenate, ParamSpec, TypeAlias, TypeVar, overload

from hexwar_core.engine.rules import RuleInfo, rule_info
from hexwar_core.engine.sequence import Node, Phase, Step
from hexwar_core.errors import HexwarError, located, unknown

P = ParamSpec("P")
R = TypeVar("R")
F = TypeVar("F", bound=Callable[..., Any])
Function: TypeAlias = Callable[..., Any]

_MARK = "hexwar_patch"


@dataclass(frozen=True)
class _RulePatch:
    target: str
    wraps: bool


@dataclass(frozen=True)
class InsertPhase:
    """A patch that adds a phase `before` or `after` the phase of that name."""

    phase: Phase
    before: str | None = None
    after: str | None = None


@dataclass(frozen=True)
class RemovePhase:
    """A patch that takes a phase out of the sequence."""

    name: str


Patch: TypeAlias = Function | InsertPhase | RemovePhase


def full_name(info: RuleInfo) -> str:
    return f"{info.id}:{info.function.__name__}"


def _marking(rule: str | Function, wraps: bool) -> Callable[[F], F]:
    info = rule_info(rule)
    if info is None and not isinstance(rule, str):
        raise HexwarError(f"{rule!r} is neither a rule nor a rule's id.")

    def mark(function: F) -> F:
        setattr(function, _MARK, _RulePatch(full_name(info) if info else str(rule), wraps))
        return function

    return mark


@overload
def wrap_rule(rule: str) -> Callable[[F], F]: ...
@overload
def wrap_rule(
    rule: Callable[P, R],
) -> Callable[
    [Callable[Concatenate[Callable[P, R], P], R]], Callable[Concatenate[Callable[P, R], P], R]
]: ...
def wrap_rule(rule: str | Function) -> Callable[[Any], Any]:
    """Mark a function as a wrapper. It receives the inner rule, then that rule's own arguments.

    `rule` is the rule itself, its id, or `id:function` where several functions share the id.
    `GAME/ID` names one game's rule, and the patch is then left out in other games.
    """
    return _marking(rule, wraps=True)


@overload
def replace_rule(rule: str) -> Callable[[F], F]: ...
@overload
def replace_rule(rule: Callable[P, R]) -> Callable[[Callable[P, R]], Callable[P, R]]: ...
def replace_rule(rule: str | Function) -> Callable[[Any], Any]:
    """Mark a function as the replacement for a rule. It takes the same arguments."""
    return _marking(rule, wraps=False)


def is_patch(value: object) -> bool:
    marked = isinstance(getattr(value, _MARK, None), _RulePatch)
    return marked or isinstance(value, InsertPhase | RemovePhase)


@dataclass(frozen=True)
class Change:
    """A patch to one rule, and the variant or game that it comes from."""

    source: str
    function: Function
    rule: RuleInfo
    wraps: bool


def changes_of(
    patches: Iterable[tuple[str, Patch]], find: Callable[[str], RuleInfo | None]
) -> list[Change]:
    """The patches to rules, each checked against the rule that `find` gives for its target."""
    changes = []
    for source, patch in patches:
        if callable(patch):
            mark = getattr(patch, _MARK)
            with located(f'Variant "{source}"'):
                if (info := find(mark.target)) is not None:
                    check_signature(patch, info, wraps=mark.wraps)
                    changes.append(Change(source, patch, info, mark.wraps))
    return changes


def written(info: RuleInfo) -> str:
    """A rule's signature, without its types."""
    bare = [p.replace(annotation=p.empty) for p in signature(info.function).parameters.values()]
    return (
        f"{'async ' * iscoroutinefunction(info.function)}{info.function.__name__}{Signature(bare)}"
    )


def check_signature(function: Function, info: RuleInfo, *, wraps: bool) -> None:
    """Refuse a function that could not be called in place of a rule, or around it."""
    name, asked = getattr(function, "__name__", "a patch"), signature(info.function).parameters
    positional = [p for p in asked.values() if p.kind < Parameter.VAR_POSITIONAL]
    named = {key: None for key, p in asked.items() if p.kind is Parameter.KEYWORD_ONLY}
    is_async, must_be = iscoroutinefunction(unwrap(function)), iscoroutinefunction(info.function)
    try:
        signature(function).bind(*[None] * (wraps + len(positional)), **named)
    except TypeError:
        advice = f"take {'the inner rule, and then ' * wraps}those arguments"
    else:
        if is_async == must_be:
            return
        advice = "be async too" if must_be else "not be async"
    raise HexwarError(f"rule {info.id} is `{written(info)}`, so {name} must {advice}.")


def patched(
    table: Mapping[Function, Function], *layers: Sequence[Change]
) -> dict[Function, Function]:
    """A table of implementations with layers of changes in it.

    Replacements go innermost, and a later layer's wins. Wrappers nest outward in the order given.
    """
    table = dict(table)
    for layer in layers:
        replaced: dict[Function, str] = {}
        for change in (each for each in layer if not each.wraps):
            original = change.rule.function
            if original in replaced:
                raise HexwarError(
                    f'The variants "{replaced[original]}" and "{change.source}" clash: both '
                    f"replace rule {full_name(change.rule)}."
                )
            table[original], replaced[original] = change.function, change.source
    for change in (each for layer in layers for each in layer if each.wraps):
        original = change.rule.function
        table[original] = partial(change.function, table.get(original, original))
    return table


def patch_sequence(sequence: Node, patches: Iterable[tuple[str, Patch]]) -> Node:
    """The sequence with phases inserted and removed."""
    patches = list(patches)
    removed = {p.name.casefold(): name for name, p in patches if isinstance(p, RemovePhase)}
    for variant, patch in patches:
        if isinstance(patch, InsertPhase):
            sequence = _insert(sequence, patch, variant, removed)
    for variant, patch in patches:
        if isinstance(patch, RemovePhase) and removed[patch.name.casefold()] == variant:
            sequence = _rewrite(sequence, patch.name, variant, lambda phase: [])
    return sequence


def _insert(sequence: Node, patch: InsertPhase, variant: str, removed: Mapping[str, str]) -> Node:
    anchor = patch.before or patch.after
    if anchor is None or (patch.before and patch.after):
        raise HexwarError(f'Variant "{variant}": InsertPhase needs one of before= and after=.')
    remover = removed.get(anchor.casefold(), variant)
    if remover != variant:
        raise HexwarError(
            f'The variants "{variant}" and "{remover}" clash: one inserts a phase beside '
            f'"{anchor}", which the other removes.'
        )
    return _rewrite(
        sequence,
        anchor,
        variant,
        lambda phase: [patch.phase, phase] if patch.before else [phase, patch.phase],
    )


def _rewrite(
    sequence: Node, name: str, variant: str, change: Callable[[Phase], list[Node | Step]]
) -> Node:
    seen: list[str] = []

    def visit(node: Node | Step) -> list[Node | Step]:
        if not isinstance(node, Node):
            return [node]
        if isinstance(node, Phase):
            seen.append(node.name)
            if node.name.casefold() == name.casefold():
                return change(node)
        return [node.with_children([new for child in node.children for new in visit(child)])]

    rewritten = Node(*visit(sequence))
    if name.casefold() not in map(str.casefold, seen):
        raise HexwarError(f'Variant "{variant}": {unknown("phase", name, seen)}')
    return rewritten

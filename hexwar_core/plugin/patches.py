"""Code variants: wrapping or replacing a rule, and inserting or removing a phase."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Concatenate, ParamSpec, TypeAlias, TypeVar, overload

from hexwar_core.engine.rules import RuleInfo, rule_info
from hexwar_core.engine.sequence import Node, Phase, Step
from hexwar_core.errors import HexwarError, unknown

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


def _target(name: str, rules: Sequence[RuleInfo], variant: str) -> RuleInfo:
    found = [info for info in rules if name in (info.id, full_name(info))]
    if len(found) == 1:
        return found[0]
    if found:
        choices = ", ".join(map(full_name, found))
        raise HexwarError(
            f'Variant "{variant}": rule {name} has several parts. Name one: {choices}.'
        )
    names = [full_name(info) if ":" in name else info.id for info in rules]
    raise HexwarError(f'Variant "{variant}": {unknown("rule", name, dict.fromkeys(names))}')


def patch_rules(
    rules: Sequence[RuleInfo],
    patches: Iterable[tuple[str, Patch]],
    base: Mapping[Function, Function] | None = None,
) -> tuple[dict[Function, Function], list[str]]:
    """The table of implementations, and the ids of the rules changed.

    A replacement goes innermost; wrappers nest outward in the order given. `base` is the table
    to start from.
    """
    marks = [(name, patch, getattr(patch, _MARK)) for name, patch in patches if callable(patch)]
    table = dict(base or {})
    replaced_by: dict[Function, str] = {}
    changed = []
    for variant, function, mark in sorted(marks, key=lambda entry: entry[2].wraps):
        info = _target(mark.target, rules, variant)
        original = info.function
        changed.append(info.id)
        if mark.wraps:
            table[original] = partial(function, table.get(original, original))
        elif original in replaced_by:
            raise HexwarError(
                f'The variants "{replaced_by[original]}" and "{variant}" clash: both replace '
                f"rule {full_name(info)}."
            )
        else:
            table[original], replaced_by[original] = function, variant
    return table, list(dict.fromkeys(changed))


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

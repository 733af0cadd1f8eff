"""The sequence of play, declared as a tree that reads like the rulebook's first page."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Iterator, Sequence
from copy import copy
from typing import Any, Self, TypeAlias, TypeVar

from hexwar_core.engine.rules import rule_info
from hexwar_core.errors import HexwarError

Step: TypeAlias = Callable[[Any], Awaitable[bool | None] | bool | None]
"""A leaf of the tree: a function of the game in play, `async` if it awaits a player or a die."""

S = TypeVar("S", bound=Step)


class Node:
    """A part of the sequence: its children, in order."""

    name = ""

    def __init__(self, *children: Node | Step) -> None:
        self.children = children

    def with_children(self, children: Sequence[Node | Step]) -> Self:
        node = copy(self)
        node.children = tuple(children)
        return node

    def outline(self, depth: int = 0) -> Iterator[str]:
        """The tree as indented lines."""
        if self.name:
            yield "  " * depth + self.name
            depth += 1
        for child in self.children:
            if isinstance(child, Node):
                yield from child.outline(depth)
            else:
                yield "  " * depth + describe(child)


class InOrder(Node):
    """Its children, one after another."""


class Turns(Node):
    """Its children, once for each turn of the scenario."""

    name = "Each turn"


class PlayerTurns(Node):
    """Its children, once for each side: in the game's order, or as `order(game)` returns them."""

    name = "Each player"

    def __init__(
        self, *children: Node | Step, order: Callable[[Any], Sequence[str]] | None = None
    ) -> None:
        super().__init__(*children)
        self.order = order


class Phase(Node):
    """A named phase. Markers and variables with `until="phase"` lapse when it ends."""

    def __init__(self, name: str, *children: Node | Step, rule: str | None = None) -> None:
        super().__init__(*children)
        self.name, self.rule = name, rule


class When(Node):
    """Its children, if `condition(game)` holds."""

    def __init__(self, condition: Callable[[Any], object], *children: Node | Step) -> None:
        super().__init__(*children)
        self.condition = condition
        self.name = f"When {describe(condition)}"


class While(When):
    """Its children, again and again for as long as `condition(game)` holds."""

    def __init__(self, condition: Callable[[Any], object], *children: Node | Step) -> None:
        super().__init__(condition, *children)
        self.name = f"While {describe(condition)}"


class Repeat(Node):
    """One step, again and again until it returns a false value.

    Keep the step to one activation or one combat: a clone replays it from its first line.
    """

    def __init__(self, step: Step) -> None:
        if isinstance(step, Node):
            raise HexwarError("Repeat takes one step. To repeat phases, use While(condition, ...).")
        super().__init__(step)
        self.step = step

    def outline(self, depth: int = 0) -> Iterator[str]:
        yield "  " * depth + f"repeat: {describe(self.step)}"


def step_id(id: str) -> Callable[[S], S]:
    """Give a step the id by which records and digests know it, in place of its function's name.

    The function may then be renamed, and an unfinished record still finds its place.
    """

    def mark(step: S) -> S:
        step.__dict__["step_id"] = id
        return step

    return mark


def id_of(step: Step) -> str:
    return str(getattr(step, "step_id", step_name(step)))


def step_name(step: Callable[..., Any]) -> str:
    return str(getattr(step, "__name__", type(step).__name__))


def describe(step: Callable[..., Any]) -> str:
    info = rule_info(step)
    return step_name(step).replace("_", " ") + (f" ({info.id})" if info else "")

"""A die of many faces that is resolved lazily, only as far as the rules examine it.

A rule that asks `roll + 10 <= 55` of a d100 splits the walk two ways, not a hundred. Any use but
arithmetic and comparison fixes the number itself, so the odds are exact whatever a rule does.
"""

import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, TypeAlias

Options: TypeAlias = Sequence[tuple[Any, Fraction]]
Pick: TypeAlias = Callable[[Callable[[], Options]], Any]


class Die:
    """The faces that one roll may still turn out to be, with their weights."""

    def __init__(self, weights: dict[int, int], pick: Pick) -> None:
        self._weights, self._pick = weights, pick

    def settle(self, question: Callable[[int], Any]) -> Any:
        """Branch on the answers that the remaining faces give, and drop the other faces."""
        groups: dict[Any, dict[int, int]] = {}
        for face, weight in self._weights.items():
            groups.setdefault(question(face), {})[face] = weight
        if len(groups) == 1:
            return next(iter(groups))
        total = sum(self._weights.values())
        answer = self._pick(
            lambda: [(each, Fraction(sum(faces.values()), total)) for each, faces in groups.items()]
        )
        self._weights = groups[answer]
        return answer


class Unrolled:
    """Stands for a number that is a function of a die."""

    __slots__ = ("_die", "_of")

    def __init__(self, die: Die, of: Callable[[int], Any] = int) -> None:
        self._die, self._of = die, of

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        kind: type = self._die.settle(lambda face: type(self._of(face)))
        return kind

    def __getattr__(self, name: str) -> Any:
        return getattr(known(self), name)

    def __bool__(self) -> bool:
        return bool(self._die.settle(lambda face: bool(self._of(face))))


def known(value: Any) -> Any:
    """A plain value, with any lazy die in it resolved."""
    if type(value) is Unrolled:
        return value._die.settle(value._of)
    return tuple(map(known, value)) if type(value) is tuple else value


def _arithmetic(apply: Callable[[Any, Any], Any]) -> Callable[[Unrolled, Any], Any]:
    def method(self: Unrolled, other: Any) -> Any:
        other = known(other)
        if type(other) not in (int, bool, float, Fraction):
            return apply(known(self), other)
        return Unrolled(self._die, lambda face: apply(self._of(face), other))

    return method


def _comparison(apply: Callable[[Any, Any], Any]) -> Callable[[Unrolled, Any], Any]:
    def method(self: Unrolled, other: Any) -> Any:
        other = known(other)
        return self._die.settle(lambda face: apply(self._of(face), other))

    return method


def _resolved(apply: Callable[..., Any]) -> Callable[..., Any]:
    return lambda self, *more: apply(known(self), *more)


def _reflected(apply: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    return lambda right, left: apply(left, right)


def _add_number_methods() -> None:
    from math import ceil, floor, trunc

    methods: dict[str, Any] = {}
    for name in ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "and", "or", "xor"):
        apply = getattr(operator, f"__{name}__")
        methods |= {name: _arithmetic(apply), f"r{name}": _arithmetic(_reflected(apply))}
    for name in ("lt", "le", "eq", "ne", "ge", "gt"):
        methods[name] = _comparison(getattr(operator, name))
    whole: Any = (
        int, float, str, repr, format, hash, abs, round, divmod, floor, ceil, trunc, operator.index,
        operator.neg, operator.pos,
    )  # fmt: skip
    methods |= {apply.__name__: _resolved(apply) for apply in whole}
    for name, method in methods.items():
        setattr(Unrolled, f"__{name}__", method)


_add_number_methods()

"""`@cached`: a function's last answer is kept for as long as all that it read stays the same."""

from collections.abc import Callable, Iterator, Mapping
from functools import wraps
from typing import Any, TypeVar, cast

Question = TypeVar("Question", bound=Callable[..., Any])

_TABLES = ("marks", "hex_marks", "vars", "occupied", "boxes", "caches")
"""The parts of a position that are read one entry at a time."""

_WHOLE, _KEYS, _ABSENT = object(), object(), object()
_Reads = dict[tuple[str, object], object]


class _Table(Mapping[Any, Any]):
    """Stands in for one table of a position, and notes each entry that is read."""

    def __init__(self, name: str, table: Mapping[Any, Any], reads: _Reads) -> None:
        self._name, self._table, self._reads = name, table, reads

    def get(self, key: Any, default: Any = None) -> Any:
        value = self._reads[self._name, key] = self._table.get(key, _ABSENT)
        return default if value is _ABSENT else value

    def __getitem__(self, key: Any) -> Any:
        value = self._reads[self._name, key] = self._table[key]
        return value

    def __iter__(self) -> Iterator[Any]:
        keys = self._reads[self._name, _KEYS] = tuple(self._table)
        return iter(keys)

    def __len__(self) -> int:
        return len(tuple(self.__iter__()))


class _Reader:
    """Stands in for a position, and notes what is read from it."""

    def __init__(self, position: Any) -> None:
        self._position, self.answers = position, position.answers
        self.reads: _Reads = {}

    def __getattr__(self, name: str) -> Any:
        value = getattr(self._position, name)
        if name in _TABLES:
            value = _Table(name, value, self.reads)
        elif name in ("where", "stacks", "steps"):
            source = "where" if name == "stacks" else name
            self.reads[source, _WHOLE] = getattr(self._position, source).copy()
        else:
            # A method, such as `copy`, may read anything, so its answer is never used again.
            self.reads[name, _WHOLE] = _ABSENT if callable(value) else value
        setattr(self, name, value)
        return value


def _still_hold(reads: _Reads, position: Any) -> bool:
    for (name, key), then in reads.items():
        now = getattr(position, name)
        if key is not _WHOLE:
            now = tuple(now) if key is _KEYS else now.get(key, _ABSENT)
        # A side's entry in `caches` is replaced by a new dict whenever one of its units moves.
        if now is not then and (name == "caches" or now != then):
            return False
    return True


def cached(function: Question) -> Question:
    """Keep a costly answer, such as a supply trace, until something that it read has changed.

    The function takes the game, and then hashable arguments by position. It must change nothing,
    and its callers must not change what it returns. Put `@cached` above `@rule`, so that it also
    covers a variant's version of the rule.
    """

    @wraps(function)
    def answer(game: Any, *arguments: Any) -> Any:
        position, key = game._position, (function, arguments)
        known = position.answers.get(key)
        if known is not None and _still_hold(known[0], position):
            return known[1]
        reader = game._position = _Reader(position)
        try:
            value = function(game, *arguments)
        finally:
            game._position = position
        position.answers[key] = reader.reads, value
        return value

    return cast("Question", answer)

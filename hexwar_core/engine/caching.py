"""`@cached`: a function's last answer is kept for as long as all that it read stays the same."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import wraps
from itertools import chain
from typing import Any, TypeVar, cast

from hexwar_core.engine.pieces import UnitSet
from hexwar_core.engine.snapshots import changed_units
from hexwar_core.grid.board import Hex, HexSet

Question = TypeVar("Question", bound=Callable[..., Any])

_TABLES = ("marks", "hex_marks", "vars", "occupied", "boxes", "caches")
"""The parts of a position that are read one entry at a time."""

_MOST_ANSWERS = 2000
"""Arguments may be sets, of which a long search meets any number, so the answers are capped."""

_WHOLE, _KEYS, _ABSENT = object(), object(), object()
_Reads = dict[Any, object]
"""What was found, by a part of the position and a key, or by a cached function and arguments."""

_NEVER: _Reads = {("answers", _WHOLE): _ABSENT}
"""Reads that hold in no position."""


class _Table(Mapping[Any, Any]):
    """Stands in for one table of a position, and notes each entry that is read."""

    __slots__ = ("_name", "_reads", "_table")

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


class _Places(_Table):
    """Stands in for a table by unit or by hex, and notes which entries are read, but not values."""

    __slots__ = ()

    def get(self, key: Any, default: Any = None) -> Any:
        self._reads[key] = None
        return self._table.get(key, default)

    def __getitem__(self, key: Any) -> Any:
        self._reads[_WHOLE if type(key) is slice else key] = None
        return self._table[key]

    def __iter__(self) -> Iterator[Any]:
        self._reads[_WHOLE] = None
        return iter(self._table)


class _Reader:
    """Stands in for a position, and notes what is read from it."""

    def __init__(self, position: Any) -> None:
        self._position = position
        self.reads: _Reads = {}
        # Nearly every question reads these two, and `__getattr__` is slow to reach.
        self.marks = _Table("marks", position.marks, self.reads)
        self.caches = _Table("caches", position.caches, self.reads)

    def __getattr__(self, name: str) -> Any:
        value = getattr(self._position, name)
        if name in _TABLES:
            value = _Table(name, value, self.reads)
        elif name in ("where", "stacks"):
            self.reads["where", _WHOLE] = self._position.places()
        elif name == "steps":
            self.reads[name, _WHOLE] = value.copy()
        else:
            # A method, such as `copy`, may read anything, so its answer is never used again.
            self.reads[name, _WHOLE] = _ABSENT if callable(value) else value
        setattr(self, name, value)
        return value


def _still_hold(reads: _Reads, game: Any) -> bool:
    position = game._position
    for (name, key), then in reads.items():
        if type(name) is not str:
            now = name(game, *key)
        elif key is _WHOLE:
            now = getattr(position, name)
        else:
            table = getattr(position, name)
            now = tuple(table) if key is _KEYS else table.get(key, _ABSENT)
        # A side's entry in `caches` is replaced by a new dict whenever one of its units moves.
        if now is not then and (name == "caches" or now != then):
            return False
    return True


def _flattened(reads: _Reads, answers: dict[Any, Any]) -> _Reads:
    """These reads, with each cached function among them replaced by all that it read in turn."""
    flat: _Reads = {}
    for read, found in reads.items():
        if type(read[0]) is str:
            flat[read] = found
        else:
            flat |= answers[read][0] if read in answers else _NEVER
    return reads if flat.keys() == reads.keys() else flat


def _moment(at: Any) -> list[object]:
    """All that a rule can read from a position."""
    return [
        at.turn, at.phase, at.side, at.face_down, at.places(), at.marks, at.vars, at.hex_marks,
        at.steps,
    ]  # fmt: skip


def _saved(moment: list[Any]) -> list[object]:
    return moment[:5] + [table.copy() for table in moment[5:]]


def cached(function: Question) -> Question:
    """Keep a costly answer, such as a supply trace, until something that it read has changed.

    The function takes the game, and then hashable arguments by position. It must change nothing,
    and its callers must not change what it returns. Put `@cached` above `@rule`, so that it also
    covers a variant's version of the rule.

    Where one cached function calls another, it depends only on that one's answer. So a costly
    trace survives a move, if the cheap questions that it asks about units come out the same.
    """

    @wraps(function)
    def answer(game: Any, *arguments: Any) -> Any:
        position, key = game._position, (answer, arguments)
        if type(position) is _Reader:
            game._position = position._position
            try:
                value = position.reads[key] = answer(game, *arguments)
            finally:
                game._position = position
            return value
        if (known := position.answers.get(key)) is not None:
            flat, reads, value = known
            if _still_hold(flat, game):
                return value
            # Something changed, but the cached functions that it asked may still answer the same.
            if flat is not reads and _still_hold(reads, game):
                position.answers[key] = _flattened(reads, position.answers), reads, value
                return value
        reader = game._position = _Reader(position)
        try:
            value = function(game, *arguments)
        finally:
            game._position = position
        if len(position.answers) > _MOST_ANSWERS:
            position.answers.clear()
        position.answers[key] = _flattened(reader.reads, position.answers), reader.reads, value
        return value

    return cast("Question", answer)


def hexes_with(
    game: Any, find: Callable[[Any, Any, Hex], Iterable[Any]], units: UnitSet[Any], hexes: HexSet
) -> HexSet:
    """Those of `hexes` for which `find(game, units, hex)` finds any of `units` in the stacks.

    A hex is asked about again only once a unit or a stack that was read for it has changed, or
    anything else that was read for any hex. So one combat does not cost a walk of the whole front.
    """
    position, board = game._position, game.board
    if type(position) is _Reader:
        return cast("HexSet", board.set(hex for hex in hexes if any(find(game, units, hex))))
    kept = position.answers.pop(find, None)
    if kept is None or not _still_hold(kept[0], game):
        kept = {}, defaultdict(set), position, units, board.none, board.none
    reads, readers, then, before, asked, found = kept
    changed = changed_units(game._units, then, position) | (before - units) | (units - before)
    keys = ((u.index, then.where[u.index], position.where[u.index], _WHOLE) for u in changed)
    asked -= board.set(hex for key in chain(*keys) for hex in readers.pop(key, ()))
    reader, passed, entries = _Reader(position), [], _Reads()
    for name in ("where", "steps", "stacks"):
        setattr(reader, name, _Places(name, getattr(position, name), entries))
    game._position = reader
    try:
        for hex in hexes - asked:
            if any(find(game, units, hex)):
                passed.append(hex)
            while entries:
                readers[entries.popitem()[0]].add(hex)
    finally:
        game._position = position
    found, then = (found & asked) | board.set(passed), position.copy()
    then.detach()
    position.answers[find] = reads | reader.reads, readers, then, units, asked | hexes, found
    return cast("HexSet", found & hexes)


def cached_briefly(function: Question) -> Question:
    """Keep only the last answer, and only until anything in the position changes.

    It costs less than `cached` for a question that is asked twice in a row and then not again, as
    a unit's routes are: once to offer its move, and once to make it.
    """

    @wraps(function)
    def answer(game: Any, *arguments: Any) -> Any:
        if type(at := game._position) is _Reader:
            return function(game, *arguments)
        known, now = at.answers.get(function), _moment(at)
        if known is None or known[0] != arguments or known[1] != now:
            known = at.answers[function] = arguments, _saved(now), function(game, *arguments)
        return known[2]

    return cast("Question", answer)

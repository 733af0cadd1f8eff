"""Every marker and variable that a game can set, found before any play."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache, partial
from types import FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple

from hexwar_core.engine.pieces import HexMarker, Marker, Unit, Var
from hexwar_core.plugin.game import Game

Slot = Marker | HexMarker | Var[Any]

OTHER = "other"
"""The name that stands for every slot that a variant adds, or that is made inside a function."""

_CORE = "hexwar_core."
_CORE_WITH_SLOTS = (f"{_CORE}rules.", f"{_CORE}gamefile.")


class Key(NamedTuple):
    """What a key of a position stands for. `owner` is the side or unit whose copy it is."""

    stem: str
    owner: str | Unit | None


class Slots:
    """The slots of one kind, by stem: the key without its owner and audience."""

    def __init__(self, game: Game, slots: Iterable[Slot]) -> None:
        self._owners: dict[str, str | Unit] = {unit.id: unit for unit in game.units}
        self._owners |= {side: side for side in game.sides}
        by_stem: dict[str, Slot] = {}
        # Where two share a stem, the one that the enemy may have a visible copy of prevails.
        for slot in sorted(slots, key=lambda slot: (not slot.secret, slot.key)):
            stem = slot.key.partition("@")[0]
            head, _, tail = stem.rpartition(".")
            by_stem[head if head and tail in game.sides else stem] = slot
        self.by_stem = dict(sorted(by_stem.items()))
        self._keys: dict[str, Key] = {}

    def label(self, stem: str) -> str:
        """The slot's name, with its lifetime only if another has the same name."""
        name = stem.rpartition(":")[2]
        twins = sum(other.rpartition(":")[2] == name for other in self.by_stem)
        return name if twins == 1 else stem

    def read(self, key: str) -> Key:
        if key not in self._keys:
            self._keys[key] = self._parse(key.partition("@")[0])
        return self._keys[key]

    def _parse(self, name: str) -> Key:
        if name in self.by_stem:
            return Key(name, None)
        stems = [stem for stem in self.by_stem if name.startswith(f"{stem}.")]
        if not stems:
            return Key(OTHER, self._owners.get(name.partition(".")[2]))
        stem = max(stems, key=len)
        return Key(stem, self._owners.get(name[len(stem) + 1 :]))


@lru_cache(8)
def declared(game: Game) -> list[Slot]:
    """The slots that the game's code and the shared rules that it uses can reach by name."""
    found: list[Slot] = [Marker(OTHER), HexMarker(OTHER), Var(OTHER, None)]
    waiting: list[object] = [
        game._definition,
        game._ledger,
        game._rules,
        game.variants,
        game._secrets,
    ]
    # The values keep each object alive, so that its id is not given to another.
    seen: dict[int, object] = {}
    while waiting:
        value = waiting.pop()
        if id(value) not in seen:
            seen[id(value)] = value
            if isinstance(value, Marker | HexMarker | Var):
                found.append(value)
            else:
                waiting.extend(_parts(value))
    return found


def _parts(value: object) -> Iterator[object]:
    if isinstance(value, tuple | list | set | frozenset):
        yield from value
    elif isinstance(value, Mapping):
        yield from value.values()
    elif isinstance(value, ModuleType):
        if _may_hold_slots(value.__name__, vars(value)):
            yield from _named(vars(value))
    elif isinstance(value, MethodType):
        yield from (value.__self__, value.__func__)
    elif isinstance(value, partial):
        yield from (value.func, value.args, value.keywords)
    elif isinstance(value, FunctionType):
        yield getattr(value, "__wrapped__", None)
        if _may_hold_slots(value.__globals__.get("__name__", ""), value.__globals__):
            yield from _named(value.__globals__)
    elif isinstance(value, type):
        yield sys.modules.get(value.__module__)
    elif type(value).__module__.startswith(_CORE) or _is_a_games(type(value).__module__):
        yield type(value)
        yield from getattr(value, "__dict__", {}).values()
        yield from (getattr(value, name, None) for name in getattr(value, "__slots__", ()))


def _named(names: Mapping[str, object]) -> list[object]:
    return [value for name, value in names.items() if not name.startswith("__")]


def _is_a_games(name: str) -> bool:
    module = sys.modules.get(name)
    return module is not None and _may_hold_slots(name, vars(module))


def _may_hold_slots(name: str, names: Mapping[str, object]) -> bool:
    """A module of shared rules, or one outside the core that takes something from it."""
    if f"{name}.".startswith(_CORE):
        return name.startswith(_CORE_WITH_SLOTS)
    if name.partition(".")[0] in sys.stdlib_module_names:
        return False
    kinds = (v if isinstance(v, type | FunctionType) else type(v) for v in _named(names))
    return any(str(kind.__module__).startswith(_CORE) for kind in kinds)

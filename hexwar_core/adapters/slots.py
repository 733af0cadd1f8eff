"""Every marker and variable that a game can set, found before any play."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from hexwar_core.engine.pieces import HexMarker, Marker, Unit, Var
from hexwar_core.plugin.game import Game
from hexwar_core.plugin.shared_rules import reachable

Slot = Marker | HexMarker | Var[Any]

OTHER = "other"
"""The name that stands for every slot that a variant adds, or that is made inside a function."""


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


def declared(game: Game) -> list[Slot]:
    """The slots that the game's code, and the shared rules that it uses, can reach by name."""
    rules = game._rulebook
    roots = [rules.sequence, game._definition.prepare, game._markers, game._secrets, game.charts]
    values = [*game._assembly.declared, *reachable(roots, rules.table)]
    found = [each for each in values if isinstance(each, Marker | HexMarker | Var)]
    return [*found, Marker(OTHER), HexMarker(OTHER), Var(OTHER, None)]

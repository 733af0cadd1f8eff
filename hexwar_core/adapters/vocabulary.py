"""What each plane, column and feature of an observation is called, and where it lies."""

import re
from collections.abc import Collection, Iterable
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

from hexwar_core.adapters.crop import Crop
from hexwar_core.adapters.slots import OTHER, Slot, Slots, declared
from hexwar_core.engine.pieces import HexMarker, Marker, Unit, Var
from hexwar_core.grid.board import Board, Hex
from hexwar_core.plugin.game import Game

OWN, ALLY, ENEMY = "own", "ally", "enemy"
CONTEXT_PLACES = 3

_DECISION_BITS, _CONTEXT_NUMBERS, _VAR_NUMBERS = 32, 4, 2
_MOST_VALUES, _MOST_FACE_WORDS, _OTHER_WORDS = 4, 40, 8
_NUMBER = re.compile(r"\d+(\.\d+)?")


class Names(dict[str, int]):
    """The place of each name along one axis of an array."""

    def add(self, *names: str) -> int:
        """Append names, which stay next to each other, and return the place of the first."""
        first = len(self)
        for name in names:
            while name in self:
                name += "'"
            self[name] = len(self)
        return first


class Tally(NamedTuple):
    """Where the features of a value lie. Its words follow `entries`, which a number lacks."""

    numbers: range
    entries: int | None


class VarPlaces(NamedTuple):
    """A variable's plane, its column, and its tallies for the side's team and for the enemy."""

    plane: int | None
    column: int
    tallies: tuple[Tally, ...]
    zero: int | float | Fraction


@lru_cache(4096)
def read_face(face: str) -> tuple[tuple[float, ...], tuple[str, ...]]:
    """The numbers and the words of a counter's face, such as `8-5-14` or `HKC 4`."""
    parts = [part for part in re.split(r"[-\s/()\[\]*]+", face) if part]
    numbers = [float(part) for part in parts if _NUMBER.fullmatch(part)]
    return tuple(numbers), tuple(part for part in parts if not _NUMBER.fullmatch(part))


def ground(board: Board) -> dict[str, list[Hex]]:
    """The hexes of each plane of the map. A hex is listed once for each of its hexsides."""
    areas = {"map": list(board.all), "shifted": []}
    if (shifted := board.layout.shifted) in ("odd", "even"):
        areas["shifted"] = [hex for hex in board.all if hex.axial[0] % 2 == (shifted == "odd")]
    areas |= {f"terrain:{name}": list(board.terrain(name)) for name in board.terrains}
    for pair, feature in sorted(board.hexsides.items(), key=lambda each: each[1]):
        areas.setdefault(f"hexside:{feature}", []).extend(pair)
    kinds = sorted({route.kind for route in board.routes})
    areas |= {f"route:{kind}": list(board.along(kind)) for kind in kinds}
    return areas | {f"region:{name}": list(board.regions[name]) for name in sorted(board.regions)}


class Vocabulary:
    """It depends on the game's code and data and on the crop, so every side shares it."""

    def __init__(self, game: Game, crop: Crop) -> None:
        self.planes, self.columns, self.features = Names(), Names(), Names()
        self._game = game
        slots = declared(game)
        self.markers = Slots(game, [slot for slot in slots if isinstance(slot, Marker)])
        self.hex_markers = Slots(game, [slot for slot in slots if isinstance(slot, HexMarker)])
        self.vars = Slots(game, [slot for slot in slots if isinstance(slot, Var)])
        arguments = (a for v, among in game._book._arguments.items() for a in among if v.takes)
        self._words = Names()
        self._words.add(*dict.fromkeys([OWN, ENEMY, *(a for a in arguments if isinstance(a, str))]))
        self._name_the_ground(crop)
        self._name_the_units([game.unit(id) for id in crop.units])
        self._name_the_slots()
        self._name_the_moment()

    def word(self, text: str, team: Collection[str]) -> int:
        """A word's place in a tally. One that no action names shares a place with others."""
        if text in self._game.sides:
            text = OWN if text in team else ENEMY
        known = self._words.get(text)
        return len(self._words) + crc32(text.encode()) % _OTHER_WORDS if known is None else known

    def kinds_of(self, unit: Unit) -> list[str]:
        """The names for a unit's type, and for the words on its face."""
        words = dict.fromkeys([unit.type, *read_face(unit.face(unit.steps, ()))[1]])
        return [name for name in _each("type", words) if name in self.columns]

    def _name_the_ground(self, crop: Crop) -> None:
        """A plane that is empty in the window says nothing, nor does a region that fills it."""
        areas = ground(self._game.board)
        counts = {name: sum(map(crop.holds, hexes)) for name, hexes in areas.items()}
        for name, count in counts.items():
            fills = name.startswith("region:") and count == counts["map"]
            if name == "shifted" or (count and not fills):
                self.planes.add(name)

    def _name_the_units(self, units: list[Unit]) -> None:
        game = self._game
        faces = [read_face(unit.face(unit.steps, ())) for unit in units]
        self.values = min(_MOST_VALUES, max((len(numbers) for numbers, _ in faces), default=0))
        sizes = ["steps", "strength", *(f"value {n + 1}" for n in range(self.values))]
        teams = any(len(game.team(side)) > 1 for side in game.sides)
        self.forces = {
            whose: self.planes.add(*_each(whose, ["units", *sizes]))
            for whose in ((OWN, ALLY, ENEMY) if teams else (OWN, ENEMY))
        }
        self.forces.setdefault(ALLY, self.forces[OWN])  # a variant may add an ally
        words = {word for _, face in faces for word in face}
        types = {unit.type for unit in units if unit.type}
        kinds = _each("type", sorted(types | words if len(words) <= _MOST_FACE_WORDS else types))
        self.planes.add("face down", *kinds)
        self.columns.add(OWN, ALLY, ENEMY, "on map", "out", "destroyed", "hidden", "other box")
        self.columns.add("row", "column", "rows beyond", "columns beyond", *sizes, *kinds)

    def _name_the_slots(self) -> None:
        self.marker_columns = {
            stem: self.columns.add(f"marker:{self.markers.label(stem)}")
            for stem in self.markers.by_stem
        }
        self.hex_marker_planes = {
            stem: tuple(map(self.planes.add, _copies(f"hex:{self.hex_markers.label(stem)}", slot)))
            for stem, slot in self.hex_markers.by_stem.items()
        }
        self.var_places = {
            stem: self._name_a_variable(f"var:{self.vars.label(stem)}", slot)
            for stem, slot in self.vars.by_stem.items()
        }

    def _name_a_variable(self, name: str, slot: Slot) -> VarPlaces:
        default, names = getattr(slot, "default", None), _copies(name, slot)
        column = self.columns.add(name)
        if isinstance(default, int | float | Fraction):
            places = map(self.features.add, names)
            tallies = tuple(Tally(range(place, place + 1), None) for place in places)
            return VarPlaces(None, column, tallies, default)
        if isinstance(default, str):
            return VarPlaces(None, column, tuple(self._tally(each, 0) for each in names), 0)
        tallies = tuple(self._tally(each, _VAR_NUMBERS) for each in names)
        return VarPlaces(self.planes.add(name), column, tallies, 0)

    def _tally(self, name: str, numbers: int) -> Tally:
        first = self.features.add(*_each(name, [f"number {n + 1}" for n in range(numbers)]))
        others = (f"other {n + 1}" for n in range(_OTHER_WORDS))
        entries = self.features.add(*_each(name, ["entries", *self._words, *others]))
        return Tally(range(first, entries), entries)

    def _name_the_moment(self) -> None:
        game, features = self._game, self.features
        places = [f"context {n + 1}" for n in range(CONTEXT_PLACES)]
        self.context_planes = self.planes.add(*places, "legal")
        self.context_columns = self.columns.add(*places, "legal")
        self.context = self._tally("context", _CONTEXT_NUMBERS)
        features.add("turn", "turns left", "to act", "own turn", "enemy turn", "over")
        features.add(*_each("side", game.sides), *_each("scenario", game.scenarios))
        phases = dict.fromkeys(phase.name for phase in game._machine.phases)
        features.add(*_each("phase", [*phases, OTHER]))
        features.add(*_each("verb", [*(verb.name for verb in game._book._arguments), OTHER]))
        self.decision = features.add(*(f"decision:bit {n}" for n in range(_DECISION_BITS)))

    def feature(self, prefix: str, name: str) -> int:
        """The place of a phase or a verb. Those that a variant adds share one."""
        return self.features.get(f"{prefix}:{name}") or self.features[f"{prefix}:{OTHER}"]


def _each(prefix: str, names: Iterable[str]) -> list[str]:
    return [f"{prefix}:{name}" for name in names]


def _copies(name: str, slot: Slot) -> list[str]:
    """No view holds the enemy's copy of a secret."""
    return [name] if slot.secret else [name, f"{name}:{ENEMY}"]

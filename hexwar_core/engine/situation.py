"""The questions that rules and bots ask of a game in play."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, Generic, cast, overload

from typing_extensions import TypeVar

from hexwar_core.engine.pieces import HexMarker, Marker, Scenario, U, Unit, UnitSet, V, Var
from hexwar_core.engine.position import Position
from hexwar_core.engine.ruleset import Ruleset
from hexwar_core.errors import HexwarError
from hexwar_core.grid.bitset import BitSet, _blank, bits_of, bitset, members
from hexwar_core.grid.board import Hex, HexSet

Opts = TypeVar("Opts", covariant=True, default=Any)
Charts = TypeVar("Charts", covariant=True, default=Any)


class Situation(Generic[U, Opts, Charts]):
    """The read-only half of `Play`: questions about a `Position`, under one loaded `Game`.

    Attributes:
        board: The map.
        sides: The names of the sides.
        options: The game's options.
        charts: The tables and other data that the game loaded.
        scenario: The scenario being played.
        counters: Every unit of the game, in play or not.
    """

    def __init__(self, ruleset: Ruleset, scenario: Scenario, position: Position) -> None:
        self._ruleset, self._position, self._rules = ruleset, position, ruleset._rules
        self._units = cast("tuple[U, ...]", ruleset.units)
        self._hexes, self._nobody = ruleset.board._table, ruleset._nobody
        self.board, self.sides, self.scenario = ruleset.board, ruleset.sides, scenario
        self.options: Opts = ruleset.options
        self.charts: Charts = ruleset.charts
        self.counters = cast("UnitSet[U]", ruleset._counters)

    @property
    def turn(self) -> int:
        """The number of the game turn."""
        return self._position.turn

    @property
    def phase(self) -> str:
        """The name of the phase."""
        return self._position.phase

    @property
    def side(self) -> str:
        """The side whose player turn it is."""
        side = self._position.side
        if side is None:
            raise HexwarError(f'The phase "{self.phase}" is in no side\'s player turn.')
        return side

    def opponent(self, side: str) -> str:
        """The first enemy that plays after `side`: in a game for two, the other one."""
        try:
            return self._ruleset._opponents[side]
        except KeyError:
            raise ValueError(f"{side!r} is not a side") from None

    def team(self, side: str) -> tuple[str, ...]:
        """A side and its allies. They are not each other's enemies, and they win together."""
        return self._ruleset._teams.get(side) or (side,)

    def friends(self, side: str) -> UnitSet[U]:
        """The counters of a side and its allies, in play or not."""
        return bitset(self._ruleset._friends[side], self._units)

    def friendly_hexes(self, side: str) -> HexSet:
        """The hexes that hold a unit of a side or its allies."""
        bits = 0
        for member in self._ruleset._teams[side]:
            bits |= self._position.occupied[member]
        return bitset(bits, self._hexes)

    def unit(self, id: str) -> U:
        """The unit with this id."""
        return cast("U", self._ruleset.unit(id))

    def units(self, side: str | None = None) -> UnitSet[U]:
        """The units on the map: all of them, or one side's."""
        bits, made = self._position.on_map, _blank()
        made.bits = bits if side is None else bits & self._ruleset._owned[side]
        made._table, made._filters = self._units, None
        return made

    def such_that(self, test: Callable[[U], object]) -> UnitSet[U]:
        """Every counter that passes a test of its printed values.

        The answer is cached by the function, so a named one is quicker than a new lambda.
        """
        return self._ruleset._select(test)

    def group(self, units: Iterable[U]) -> UnitSet[U]:
        """These units as a set."""
        bits = 0
        for unit in units:
            bits |= 1 << unit.index
        return bitset(bits, self._units) if bits else self._nobody

    def in_box(self, box: str) -> UnitSet[U]:
        """The units in an off-map box."""
        return bitset(self._position.boxes.get(box, 0), self._units)

    def reduced(self) -> UnitSet[U]:
        """The units below full strength."""
        return bitset(self._position.reduced, self._units)

    def where(self, unit: Unit) -> Hex | str:
        """A unit's hex, or the name of its box."""
        return self._position.where[unit.index]

    def on_map(self, unit: Unit) -> bool:
        """Whether a unit is in a hex."""
        return isinstance(self._position.where[unit.index], Hex)

    def hex(self, unit: Unit) -> Hex:
        """The hex of a unit that is on the map."""
        place = self._position.where[unit.index]
        if isinstance(place, Hex):
            return place
        raise HexwarError(f'{unit.name} is not on the map: it is in the box "{place}".')

    def steps(self, unit: Unit) -> int:
        """The steps that a unit has left."""
        return self._position.steps[unit.index]

    def stack(self, hex: Hex) -> tuple[U, ...]:
        """The units in a hex, in the order of the counter list."""
        return self._position.stacks.get(hex, ())

    def face_down(self, hex: Hex) -> int:
        """In a view, how many more units the hex holds than `stack` shows."""
        return self._position.face_down.get(hex, 0)

    def units_in(self, hexes: HexSet) -> UnitSet[U]:
        """The units in any of these hexes."""
        stacks, taken, bits = self._position.stacks, 0, 0
        for occupied in self._position.occupied.values():
            taken |= occupied & hexes.bits
        while taken:
            top = taken.bit_length() - 1
            taken ^= 1 << top
            for unit in stacks[self._hexes[top]]:
                bits |= 1 << unit.index
        return bitset(bits, self._units)

    def occupied(self, side: str | None = None) -> HexSet:
        """The hexes that hold a unit: of any side, or of one."""
        if side is not None:
            return bitset(self._position.occupied[side], self._hexes)
        return self.enemy_hexes("")

    def enemy_hexes(self, side: str) -> HexSet:
        """The hexes that hold a unit of any side but this one and its allies."""
        bits, occupied = 0, self._position.occupied
        for other in self._ruleset._foes.get(side, occupied):
            bits = bits | occupied[other] if bits else occupied[other]
        return bitset(bits, self._hexes)

    def hexes_of(self, units: UnitSet[U]) -> HexSet:
        """The hexes that hold any of these units."""
        position, bits = self._position, 0
        if not (placed := units.bits & position.on_map):
            return self.board.none
        for side, owned in self._ruleset._owned.items():
            if key := placed & owned:
                cache = position.caches[side]
                hexes = cache.get(key)
                if hexes is None:
                    others = (owned & position.on_map) ^ key
                    hexes = cache[key] = self._find_hexes(side, key, others)
                bits = bits | hexes if bits else hexes
        return bitset(bits, self._hexes)

    def _find_hexes(self, side: str, units: int, others: int) -> int:
        """The hexes of some of a side's units, found from them or from the rest, if fewer."""
        position, bits = self._position, 0
        where: list[Any] = position.where
        if units.bit_count() <= 2 * others.bit_count() or position.face_down:
            for hex in members(units, where):
                bits |= 1 << hex
            return bits
        for hex in members(others, where):
            stack = position.stacks[hex]
            if len(stack) == 1 or not bits_of(stack) & units:
                bits |= 1 << hex
        return position.occupied[side] ^ bits

    def has(self, unit: Unit, marker: Marker) -> bool:
        """Whether a unit carries a marker."""
        return self._position.marks.get(marker.key, 0) >> unit.index & 1 == 1

    def markers(self, unit: Unit) -> list[str]:
        """The names of a unit's markers, but for those that lapse with the phase or turn."""
        marks = self._position.marks
        return sorted(
            key
            for key, bits in marks.items()
            if bits >> unit.index & 1 and ":" not in key and "@" not in key
        )

    @overload
    def marked(self, marker: Marker) -> UnitSet[U]: ...
    @overload
    def marked(self, marker: HexMarker) -> HexSet: ...
    def marked(self, marker: Marker | HexMarker) -> BitSet[Any]:
        """The units or hexes that carry a marker."""
        if isinstance(marker, Marker):
            if not (bits := self._position.marks.get(marker.key)):
                return self._nobody
            made = _blank()
            made.bits, made._table, made._filters = bits, self._units, None
            return made
        bits = self._position.hex_marks.get(marker.key)
        return bitset(bits, self._hexes) if bits else self.board.none

    def __getitem__(self, var: Var[V]) -> V:
        """The value of a variable."""
        value: V = self._position.vars.get(var.key, var.default)
        return value

"""A game's unchanging parts, as the engine needs them."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from hexwar_core.engine.actions import Action, ActionBook, Verb
from hexwar_core.engine.chance import CHANCE
from hexwar_core.engine.machine import Machine
from hexwar_core.engine.pieces import Scenario, Unit
from hexwar_core.engine.protocols import GameInPlay
from hexwar_core.engine.secrets import Secrets
from hexwar_core.engine.sequence import Node
from hexwar_core.engine.verbs import STANDARD_VERBS
from hexwar_core.errors import HexwarError, unknown
from hexwar_core.grid.bitset import BitSet, bits_of
from hexwar_core.grid.board import Board, HexSet

_CACHED_SELECTIONS = 256


def number_units(units: Sequence[Unit]) -> dict[str, Unit]:
    """Give each unit its bit, and index them by id."""
    by_id: dict[str, Unit] = {}
    for index, unit in enumerate(units):
        if by_id.setdefault(unit.id.casefold(), unit) is not unit:
            raise HexwarError(f'Two units have the id "{unit.id}".')
        object.__setattr__(unit, "index", index)
    return by_id


def _selector(units: Sequence[Unit]) -> Callable[[Callable[[Any], object]], BitSet[Any]]:
    """Finds the units that pass a test. The cache is bounded, since each lambda is a new key."""

    @lru_cache(_CACHED_SELECTIONS)
    def select(test: Callable[[Any], object]) -> BitSet[Any]:
        return BitSet(bits_of(filter(test, units)), units)

    return select


class _Owners(dict[str, int]):
    """For the key of a variable that is not secret, the bit of the unit whose copy it is, or 0."""

    def __init__(self, by_id: Mapping[str, Unit]) -> None:
        self._by_id = by_id

    def __missing__(self, key: str) -> int:
        owner = self._by_id.get(key.partition(".")[2].casefold())
        return self.setdefault(key, 0 if owner is None else 1 << owner.index)


class Ruleset:
    """The board, counters, charts, scenarios, options, sequence and rules of one loaded game.

    It is the part of `Game` that the engine needs, and knows nothing of plugins or files.

    Attributes:
        name: The game's short name.
        sides: The names of the sides.
        scenarios: The scenarios' names. The first is the default.
        board: The map.
        units: Every counter.
        options: The options in force, as a pydantic model.
        charts: The game's own tables and other data.
        borrowed: The donor of each slot whose part is not the game's own.
    """

    def __init__(
        self,
        *,
        name: str,
        sides: Sequence[str],
        board: Board,
        units: Sequence[Unit],
        scenarios: Sequence[Scenario],
        sequence: Node,
        verbs: Iterable[Verb],
        options: Any,
        charts: Any,
        rules: Mapping[Callable[..., Any], Callable[..., Any]],
        secrets: Secrets | None,
        status: Callable[[Any], Mapping[str, str]] | None,
        teams: Sequence[Sequence[str]] = (),
    ) -> None:
        if CHANCE in sides:
            raise HexwarError(f'A side cannot be called "{CHANCE}".')
        self.name, self.sides, self.board, self.units = name, tuple(sides), board, tuple(units)
        self.options, self.charts = options, charts
        self._teams: dict[str, tuple[str, ...]] = {side: (side,) for side in sides}
        self._teams |= {side: tuple(team) for team in teams for side in team}
        self.scenarios = tuple(scenario.name for scenario in scenarios)
        self._scenarios = {scenario.name: scenario for scenario in scenarios}
        self._by_id = number_units(self.units)
        self._owners = _Owners(self._by_id)
        for unit in self.units:
            self.side(unit.side)
        self._counters = BitSet(bits_of(self.units), self.units)
        self._nobody: BitSet[Any] = BitSet(0, self.units)
        self._owned = {side: bits_of(u for u in self.units if u.side == side) for side in sides}
        self._friends = {side: sum(self._owned[s] for s in self._teams[side]) for side in sides}
        self._foes = {side: [s for s in sides if s not in self._teams[side]] for side in sides}
        self._opponents = {
            side: next((s for s in (*sides[n:], *sides[:n]) if s in self._foes[side]), side)
            for n, side in enumerate(sides)
        }
        self._citations: Mapping[Callable[..., Any], str] = {}
        self._part_data: Mapping[Callable[..., Any], Any] = {}
        self._traits: Mapping[str, Callable[[Any], BitSet[Any]]] = {}
        self._automata: Mapping[str, Callable[..., Action]] = {}
        self._patched: Collection[Callable[..., Any]] = ()
        self._learnt: dict[object, Any] = {}  # a cache of what players have found out
        self.borrowed: Mapping[str, str] = {}
        self._select = _selector(self.units)
        self._machine = Machine(sequence)
        self._book = ActionBook((*STANDARD_VERBS, *verbs), board, self.units, charts)
        self._rules, self._secrets, self._status = rules, secrets, status

    def unit(self, id: str) -> Unit:
        """The unit with this id."""
        unit = self._by_id.get(id.casefold())
        if unit is None:
            raise HexwarError(unknown("unit", id, map(str, self.units), self.name))
        return unit

    def side(self, name: str) -> str:
        """`name`, checked to be one of the sides."""
        if name not in self.sides:
            raise HexwarError(unknown("side", name, self.sides, self.name))
        return name

    @property
    def players(self) -> tuple[str, ...]:
        """The sides that a person or a bot plays: all but those that the rules play."""
        return tuple(side for side in self.sides if side not in self._automata)

    def team(self, side: str) -> tuple[str, ...]:
        """A side and its allies, who win when any of them is the winner."""
        return self._teams[self.side(side)]

    def scenario(self, name: str | None = None) -> Scenario:
        """The scenario with this name, or the first."""
        if name is None:
            name = self.scenarios[0]
        if name not in self._scenarios:
            raise HexwarError(unknown("scenario", name, self.scenarios, self.name))
        return self._scenarios[name]

    def action(self, text: str) -> Action:
        """The action that a person means by this text, whether or not it is legal now."""
        return self._book.read(text)

    def action_id(self, action: Action | str) -> int:
        """A number below `action_count` that means the same in every state. Rolls are negative."""
        return self._book.id(action)

    @property
    def action_count(self) -> int:
        """How many actions the game has, legal or not."""
        return self._book.size

    def _other_objectives(self, scenario: str) -> HexSet:
        """The hexes that are objectives only in other scenarios. `Game` overrides it."""
        return self.board.none

    def _draw(self, game: GameInPlay, viewer: str | None) -> str | None:
        """A game in play as SVG, for a notebook. `Game` overrides it, since it has the style."""
        return None

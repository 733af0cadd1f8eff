"""What every mechanism has: the conditions under which it applies, and its place in the ledger."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from inspect import getmembers_static, isfunction
from typing import Any, ClassVar

from pydantic import PrivateAttr

from hexwar_core.data.sheets import heading_key
from hexwar_core.engine.pieces import UnitSet
from hexwar_core.engine.rules import rule
from hexwar_core.gamefile.conditions import conditions_hold
from hexwar_core.gamefile.settings import Conditions, Words
from hexwar_core.grid.board import HexSet
from hexwar_core.rules.parts import LOCAL, Function, Game, cite, local_rule

Inner = Callable[..., Any]
"""The rule that a mechanism wraps."""
_LOCAL_KEYS = {*Conditions.model_fields, "phases", "sides", "types"}


class Mechanism(Conditions):
    """A table of the game file, whose methods wrap shared rules. Its docstring is its title.

    A field is checked against the game by its name: see `checks`.
    """

    is_lent: ClassVar[bool] = False
    """Whether it goes with the part for advance, if it has no condition."""

    rule: str = ""
    phases: Words = []
    _name: str = PrivateAttr("")
    _id: str = PrivateAttr("")

    @property
    def title(self) -> str:
        return (self.__doc__ or "").partition("\n")[0].rstrip(".")

    @property
    def travels(self) -> bool:
        """Whether it goes with its part. One that names anything of its own game stays there."""
        return self.is_lent and not self.model_fields_set & _LOCAL_KEYS

    def declares(self) -> list[object]:
        return [self.applies]

    @cached_property
    def applies(self) -> Callable[[Game], bool]:
        """A numbered rule, so that the ledger lists it and a variant can switch it off."""

        name = getattr(self, "name", "")

        @rule(self._id, f"{self.title} ({name})" if name else self.title)
        def applies(game: Game) -> bool:
            in_phase = not self.phases or heading_key(game.phase) in self.phases
            return in_phase and conditions_hold(game, self)

        return applies

    def cited(self, game: Game) -> str:
        return cite(game, self.applies)

    def wrappers(self) -> Iterator[Function]:
        for _, method in getmembers_static(type(self), isfunction):
            if hasattr(method, LOCAL):
                yield local_rule(getattr(method, LOCAL))(partial(method, self))


class UnitMechanism(Mechanism):
    """A mechanism that may be limited to some sides and some types of unit."""

    sides: Words = []
    types: Words = []

    def _is_named(self, unit: Any) -> bool:
        return unit.side in (self.sides or [unit.side]) and unit.type in (self.types or [unit.type])

    def covers(self, game: Game, unit: Any) -> bool:
        """Whether it applies to this unit now."""
        return self._is_named(unit) and self.applies(game)

    def covered(self, game: Game) -> UnitSet[Any]:
        return game.such_that(self._is_named) if self.applies(game) else game.group(())


def hexes_of_terrain(game: Game, names: list[str]) -> HexSet:
    hexes = game.board.none
    for name in names:
        hexes |= game.board.terrain(name)
    return hexes


def of_types(game: Game, side: str, types: list[str]) -> list[Any]:
    """The units of these types that a side and its allies have on the map."""
    return [unit for unit in game.units() & game.friends(side) if unit.type in types]

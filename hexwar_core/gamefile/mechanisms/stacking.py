"""Mechanisms for `[stacking]`: limits that depend on terrain, type and leaders."""

from collections.abc import Sequence

from hexwar_core.gamefile.components import Counter, Game
from hexwar_core.gamefile.mechanisms.base import Inner, UnitMechanism
from hexwar_core.gamefile.settings import Positive, Words
from hexwar_core.grid.board import Hex
from hexwar_core.rules import stacking
from hexwar_core.rules.parts import local_rule


def _together(game: Game, units: Sequence[Counter], hex: Hex) -> list[Counter]:
    return list(dict.fromkeys([*units, *game.stack(hex)]))


class More(UnitMechanism):
    """A hex holds more, in some terrain or with a leader."""

    limit: Positive
    terrain: Words = []
    leaders: Words = []

    @local_rule(stacking.has_room)
    def has_room(self, inner: Inner, game: Game, units: Sequence[Counter], hex: Hex) -> bool:
        if inner(game, units, hex):
            return True
        stack = _together(game, units, hex)
        return (
            hex.terrain in (self.terrain or [hex.terrain])
            and (not self.leaders or any(unit.type in self.leaders for unit in stack))
            and all(self.covers(game, unit) or unit.type in self.leaders for unit in stack)
            and stacking.load(game, stack) <= self.limit + stacking.stacking_delta(game)
        )


class Fewer(UnitMechanism):
    """A hex holds fewer, in some terrain or of some types."""

    limit: Positive
    terrain: Words = []

    @local_rule(stacking.has_room)
    def has_room(self, inner: Inner, game: Game, units: Sequence[Counter], hex: Hex) -> bool:
        counted = [unit for unit in _together(game, units, hex) if self.covers(game, unit)]
        is_over = (
            hex.terrain in (self.terrain or [hex.terrain])
            and len(counted) > 1
            and any(unit in counted for unit in units)
            and stacking.load(game, counted) > self.limit
        )
        return not is_over and bool(inner(game, units, hex))

"""Mechanisms for `[advance]`: who must advance, who else may, and where."""

from collections.abc import Sequence
from typing import Any

from hexwar_core.engine.events import MOVED, RETREATED, EventType
from hexwar_core.engine.pieces import HexMarker, Var
from hexwar_core.gamefile.mechanisms.base import Inner, Mechanism, UnitMechanism, hexes_of_terrain
from hexwar_core.gamefile.settings import Positive, Words
from hexwar_core.grid.board import HexSet
from hexwar_core.rules import advance, ground
from hexwar_core.rules import combat as shared
from hexwar_core.rules.battle import Combat
from hexwar_core.rules.ground import Path
from hexwar_core.rules.parts import Game, local_rule

_TRAIL = HexMarker("trail", until="phase")
_ADVANCED = Var("advanced", 0, until="phase")


class Forced(Mechanism):
    """One attacker must advance into each hex that is emptied."""

    is_lent = True
    all: bool = False

    @local_rule(advance.must_advance)
    def must_advance(self, inner: Inner, game: Game, combat: Combat[Any]) -> bool:
        is_bound = self.all or not all(map(game.stack, combat.targets))
        return bool(inner(game, combat)) or (is_bound and self.applies(game))


class Defender(Mechanism):
    """Defenders that stood their ground may advance into a hex that the attackers have left."""

    is_lent = True

    @local_rule(advance.advance_after)
    async def advance_after(
        self, inner: Inner, game: Game, combat: Combat[Any], firm: Sequence[Any]
    ) -> None:
        await inner(game, combat, firm)
        for hex in combat.origins if self.applies(game) else ():
            units = [u for u in firm if u in combat.defenders and game.where(u) in combat.targets]
            if not game.stack(hex):
                await advance.advance_into(game, combat, units, game.board.set([hex]))


class Pursuit(UnitMechanism):
    """Attackers may follow the path of the enemy's retreat."""

    is_lent = True

    @local_rule(ground.go)
    def go(
        self, inner: Inner, game: Game, units: Sequence[Any], path: Path, cited: str,
        event: EventType = MOVED,
    ) -> None:  # fmt: skip
        inner(game, units, path, cited, event)
        if event is RETREATED:
            game.mark(path, _TRAIL)

    @local_rule(advance.advance_length)
    def advance_length(self, inner: Inner, game: Game, unit: Any, combat: Combat[Any]) -> int:
        length: int = inner(game, unit, combat)
        if length and self.covers(game, unit):
            return max(length, advance.ground_given(game, combat))
        return length

    @local_rule(advance.advance_hexes)
    def advance_hexes(self, inner: Inner, game: Game, unit: Any, path: Path) -> HexSet:
        hexes: HexSet = inner(game, unit, path)
        if len(path) == 1 or not self.covers(game, unit):
            return hexes
        trail = game.marked(_TRAIL) - game.board.set(path)
        return hexes.only(trail, self.cited(game), "is off the path of the retreat")

    @local_rule(shared.fight)
    async def fight(self, inner: Inner, game: Game, combat: Combat[Any]) -> None:
        game.mark(game.marked(_TRAIL), _TRAIL, on=False)
        await inner(game, combat)


class Limit(Mechanism):
    """Only so many units may advance after one combat."""

    is_lent = True
    units: Positive = 1

    @local_rule(shared.fight)
    async def fight(self, inner: Inner, game: Game, combat: Combat[Any]) -> None:
        game[_ADVANCED.of(self._id)] = 0
        await inner(game, combat)

    @local_rule(advance.make_advance)
    async def make_advance(self, inner: Inner, game: Game, unit: Any, path: Path) -> None:
        game[_ADVANCED.of(self._id)] += 1
        await inner(game, unit, path)

    @local_rule(advance.advance_hexes)
    def advance_hexes(self, inner: Inner, game: Game, unit: Any, path: Path) -> HexSet:
        is_spent = game[_ADVANCED.of(self._id)] >= self.units and self.applies(game)
        hexes: HexSet = game.board.none if is_spent else inner(game, unit, path)
        return hexes


class OnlyInto(UnitMechanism):
    """Some units advance only into some terrain, or not at all."""

    terrain: Words = []

    @local_rule(advance.advance_hexes)
    def advance_hexes(self, inner: Inner, game: Game, unit: Any, path: Path) -> HexSet:
        hexes: HexSet = inner(game, unit, path)
        if not self.covers(game, unit):
            return hexes
        open_ = hexes_of_terrain(game, self.terrain)
        return hexes.only(open_, self.cited(game), "is not terrain that it may advance into")

"""Mechanisms for fire at a distance: units that attack alone, and line of sight."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from hexwar_core.engine.pieces import UnitSet
from hexwar_core.gamefile import combat_part, strengths
from hexwar_core.gamefile.attacks import supporters
from hexwar_core.gamefile.components import Combat, Counter, Game
from hexwar_core.gamefile.mechanisms.base import Inner, UnitMechanism, hexes_of_terrain
from hexwar_core.gamefile.settings import Words
from hexwar_core.grid.board import Hex
from hexwar_core.grid.mobility import Points
from hexwar_core.grid.sight import Sight
from hexwar_core.rules import attacks, battle
from hexwar_core.rules import combat as shared
from hexwar_core.rules.outcomes import Fate
from hexwar_core.rules.parts import local_rule

_sight = lru_cache(4)(Sight)


def is_afar(game: Game, unit: Counter, combat: Combat) -> bool:
    """Whether an attacker fires from a distance. One that has retreated is no longer in its hex."""
    fires = unit in combat.attackers and game.on_map(unit)
    in_place = fires and game.hex(unit) in (combat.origins or [game.hex(unit)])
    return in_place and min(map(game.hex(unit).distance, combat.targets)) > 1


class Bombardment(UnitMechanism):
    """A ranged unit with no enemy beside it may attack alone, and suffers no result."""

    @local_rule(attacks.attack_range)
    def attack_range(self, inner: Inner, game: Game) -> Any:
        return max(inner(game), game.charts.longest_range)

    @local_rule(attacks.may_attack)
    def may_attack(self, inner: Inner, game: Game, unit: Counter, target: Hex) -> bool:
        here = game.hex(unit)
        if not (1 < here.distance(target) <= unit.range and self.covers(game, unit)):
            return bool(inner(game, unit, target))
        is_engaged = game.board.within(here, 1) & game.enemy_hexes(unit.side)
        return bool(unit.support and game.charts.terrain[target.terrain].attack and not is_engaged)

    @local_rule(strengths.fire_strength)
    def fire_strength(self, inner: Inner, game: Game, unit: Counter, combat: Combat) -> Any:
        fires = is_afar(game, unit, combat) and self.covers(game, unit)
        return (battle.support_strength if fires else inner)(game, unit, combat)

    def _in_contact(self, game: Game, combat: Combat, units: Sequence[Counter]) -> Sequence[Any]:
        return tuple(u for u in units if not (self.covers(game, u) and is_afar(game, u, combat)))

    @local_rule(shared.suffer)
    async def suffer(
        self, inner: Inner, game: Game, combat: Combat, force: Sequence[Counter], fate: Fate
    ) -> None:
        await inner(game, combat, self._in_contact(game, combat, force), fate)

    @local_rule(combat_part.exchange)
    async def exchange(self, inner: Inner, game: Game, combat: Combat, share: Points) -> None:
        if attackers := tuple(self._in_contact(game, combat, combat.attackers)):
            await inner(game, replace(combat, attackers=attackers), share)


class LineOfSight(UnitMechanism):
    """Fire at a distance needs a clear line from centre to centre."""

    terrain: Words = []
    units: bool = False

    def _sees(self, game: Game, unit: Counter, target: Hex) -> bool:
        if target in game.hex(unit).neighbours or not self.covers(game, unit):
            return True
        obstacles = hexes_of_terrain(game, self.terrain)
        obstacles |= game.occupied() if self.units else game.board.none
        return _sight(game.board).clear(game.hex(unit), target, obstacles)

    @local_rule(attacks.may_attack)
    def may_attack(self, inner: Inner, game: Game, unit: Counter, target: Hex) -> bool:
        return bool(inner(game, unit, target)) and self._sees(game, unit, target)

    @local_rule(supporters)
    def supporters(
        self, inner: Inner, game: Game, side: str, targets: Sequence[Hex]
    ) -> UnitSet[Counter]:
        def sees_one(unit: Counter) -> bool:
            near = (hex for hex in targets if game.hex(unit).distance(hex) <= unit.range)
            return any(self._sees(game, unit, hex) for hex in near)

        return game.group(filter(sees_one, inner(game, side, targets)))

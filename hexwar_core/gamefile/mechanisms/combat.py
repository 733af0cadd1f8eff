"""Mechanisms for `[combat]`: cover, bonuses, leaders and other tables."""

from typing import Any, Literal

from hexwar_core.gamefile import combat_part, strengths
from hexwar_core.gamefile.components import Combat, Counter, Game
from hexwar_core.gamefile.mechanisms.base import Inner, Mechanism, UnitMechanism, of_types
from hexwar_core.gamefile.mechanisms.ranged import is_afar
from hexwar_core.gamefile.settings import Count, Number, SomeWords, Word, Words
from hexwar_core.grid.board import Hex
from hexwar_core.grid.mobility import Points
from hexwar_core.rules import battle
from hexwar_core.rules import combat as shared
from hexwar_core.rules.dice.tables import Modifier
from hexwar_core.rules.parts import is_borrowed, local_rule


class BestCover(Mechanism):
    """Only the best of a hex's terrain and its hexside helps the defender."""

    @local_rule(strengths.cover)
    def cover(self, inner: Inner, game: Game, combat: Combat, target: Hex) -> list[str]:
        def worth(name: str) -> tuple[Points, int, int]:
            terrain = game.charts.terrain[name]
            return terrain.defence, -terrain.shift, abs(terrain.modifier)

        names: list[str] = inner(game, combat, target)
        return [max(names, key=worth)] if self.applies(game) else names


class _Advantage(UnitMechanism):
    """Shifts and die modifiers, once for each force that earns them. The defender's are turned."""

    shift: int = 0
    modifier: int = 0
    when: Literal["attacking", "defending", "both"] = "both"
    name: str = ""

    def earns(self, game: Game, unit: Counter, combat: Combat) -> bool:
        raise NotImplementedError

    def _edge(self, game: Game, combat: Combat, amount: int) -> list[Modifier]:
        forces = ("attacking", combat.attackers, amount), ("defending", combat.defenders, -amount)
        return [
            Modifier(signed, self.name or f"{role} {type(self).__name__.lower()}", self.cited(game))
            for role, units, signed in forces
            if signed
            and self.when in (role, "both")
            and any(self.covers(game, unit) and self.earns(game, unit, combat) for unit in units)
        ]

    @local_rule(battle.shifts)
    def shifts(self, inner: Inner, game: Game, combat: Combat) -> list[Modifier]:
        return [*inner(game, combat), *self._edge(game, combat, self.shift)]

    @local_rule(battle.modifiers)
    def modifiers(self, inner: Inner, game: Game, combat: Combat) -> list[Modifier]:
        up = 1 if is_borrowed(game, "combat") else combat_part.table_in_use(game).direction
        return [*inner(game, combat), *self._edge(game, combat, self.modifier * up)]


class Bonus(_Advantage):
    """Some units fight better or worse, in some terrain or against some enemies."""

    times: Number = 1
    terrain: Words = []
    across: Words = []
    enemy_types: Words = []
    when: Literal["attacking", "defending", "both"] = "attacking"

    def earns(self, game: Game, unit: Counter, combat: Combat) -> bool:
        enemies = combat.defenders if unit in combat.attackers else combat.attackers
        origins = map(game.hex, [unit] if unit in combat.attackers else combat.attackers)
        conditions = (
            (self.terrain, (hex.terrain for hex in combat.targets)),
            (self.across, (game.board.hexside(a, b) for a in origins for b in combat.targets)),
            (self.enemy_types, (enemy.type for enemy in enemies)),
        )
        return all(each in named for named, found in conditions if named for each in found)

    def _times(self, game: Game, unit: Counter, combat: Combat, role: str) -> Points:
        counts = self.when in (role, "both") and self.covers(game, unit)
        return self.times if counts and self.earns(game, unit, combat) else 1

    @local_rule(battle.attack_strength)
    def attack_strength(self, inner: Inner, game: Game, unit: Counter, combat: Combat) -> Any:
        return inner(game, unit, combat) * self._times(game, unit, combat, "attacking")

    @local_rule(battle.defence_strength)
    def defence_strength(self, inner: Inner, game: Game, unit: Counter, combat: Combat) -> Any:
        return inner(game, unit, combat) * self._times(game, unit, combat, "defending")


class Leadership(_Advantage):
    """A leader helps a force that he is with, or near."""

    leaders: SomeWords
    range: Count = 0

    def earns(self, game: Game, unit: Counter, combat: Combat) -> bool:
        if is_afar(game, unit, combat) and not all(
            is_afar(game, u, combat) for u in combat.attackers
        ):
            return False  # guns that join from a distance do not lead the assault
        leaders = of_types(game, unit.side, self.leaders)
        return any(game.hex(leader).distance(game.hex(unit)) <= self.range for leader in leaders)


class OtherTable(UnitMechanism):
    """Some attacks are rolled on another table."""

    table: Word
    at_range: bool = False

    def _is_used(self, game: Game, combat: Combat) -> bool:
        def fits(unit: Counter) -> bool:
            is_far = game.hex(unit).distance(combat.target) > 1
            return self.covers(game, unit) and (is_far or not self.at_range)

        return not is_borrowed(game, "combat") and all(map(fits, combat.attackers))

    @local_rule(battle.commit_support)
    async def commit_support(self, inner: Inner, game: Game, combat: Combat) -> Any:
        """A table that goes by the attack's strength alone gives defending guns nothing to do."""
        ignores_defence = game.charts.tables[self.table].settings.by == "strength"
        if ignores_defence and self._is_used(game, combat):
            return combat
        return await inner(game, combat)

    @local_rule(shared.roll_result)
    async def roll_result(self, inner: Inner, game: Game, combat: Combat) -> Any:
        if self._is_used(game, combat):
            game[battle.TABLE] = self.table
        return await inner(game, combat)

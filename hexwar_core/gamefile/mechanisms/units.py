"""Mechanisms for `[units]`: states such as disorder, and command range."""

from collections.abc import Sequence
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import Field

from hexwar_core.engine.chance import D6
from hexwar_core.engine.events import EventType
from hexwar_core.engine.pieces import Marker, UnitSet
from hexwar_core.gamefile import forces
from hexwar_core.gamefile.components import Combat, Counter, Game
from hexwar_core.gamefile.mechanisms.base import Inner, UnitMechanism, of_types
from hexwar_core.gamefile.mechanisms.ranged import is_afar
from hexwar_core.gamefile.settings import Count, Listed, Number, SomeWords, Word
from hexwar_core.rules import attacks, battle, movement, retreat, units, zones
from hexwar_core.rules.outcomes import Outcome
from hexwar_core.rules.parts import local_rule

_BECAME = EventType("became", "{unit} is {state}", 2)
_RECOVERY = EventType("recovery", "{unit} is {how} {state}{roll}")
_Codes = Annotated[list[str], Listed]


class _Handicap(UnitMechanism):
    """Factors for the units that it holds for."""

    move: Number = 1
    attack: Number = 1
    defence: Number = 1

    def holds_for(self, game: Game, unit: Counter) -> bool:
        raise NotImplementedError

    @local_rule(movement.allowance)
    def allowance(self, inner: Inner, game: Game, unit: Counter) -> Any:
        return inner(game, unit) * (self.move if self.holds_for(game, unit) else 1)

    @local_rule(attacks.ready_units)
    def ready_units(self, inner: Inner, game: Game) -> UnitSet[Counter]:
        ready: UnitSet[Counter] = inner(game)
        barred = game.group(() if self.attack else (u for u in ready if self.holds_for(game, u)))
        return ready.unless(barred, self.cited(game), "may not attack")

    @local_rule(battle.attack_strength)
    def attack_strength(self, inner: Inner, game: Game, unit: Counter, combat: Combat) -> Any:
        return inner(game, unit, combat) * (self.attack if self.holds_for(game, unit) else 1)

    @local_rule(battle.defence_strength)
    def defence_strength(self, inner: Inner, game: Game, unit: Counter, combat: Combat) -> Any:
        return inner(game, unit, combat) * (self.defence if self.holds_for(game, unit) else 1)


class Command(_Handicap):
    """A unit that is too far from its leaders is slower or weaker."""

    leaders: SomeWords
    range: Count
    own_formation: bool = False

    def holds_for(self, game: Game, unit: Counter) -> bool:
        return (
            game.on_map(unit)
            and self.covers(game, unit)
            and not any(
                game.hex(leader).distance(game.hex(unit)) <= self.range
                for leader in of_types(game, unit.side, self.leaders)
                if not self.own_formation or leader.formation in ("", unit.formation)
            )
        )


class State(_Handicap):
    """Units can fall into a state, such as disorder, that hinders them until they recover."""

    name: Word
    zoc: bool = True
    after: Annotated[list[Literal["attack", "retreat", "loss", "disorder"]], Listed] = []
    attacker_results: _Codes = []
    defender_results: _Codes = []
    again: Literal["nothing", "step", "destroyed"] = "nothing"
    recover: Annotated[int, Field(ge=0, le=6)] = 0
    recover_in_zoc: bool = True

    @cached_property
    def marker(self) -> Marker:
        return Marker(self.name)

    def declares(self) -> list[object]:
        return [self.applies, self.marker]

    def holds_for(self, game: Game, unit: Counter) -> bool:
        return game.has(unit, self.marker)

    def _mark(self, game: Game, force: Sequence[Counter]) -> None:
        for unit in units.survivors(game, force):
            if self.covers(game, unit) and not game.has(unit, self.marker):
                game.mark(unit, self.marker)
                game.emit(_BECAME, self.cited(game), unit=unit, state=self.name.replace("_", " "))

    @local_rule(battle.after_combat)
    async def after_combat(self, inner: Inner, game: Game, combat: Combat, result: Outcome) -> None:
        await inner(game, combat, result)
        afar = [u for u in combat.attackers if u.range > 1 and is_afar(game, u, combat)]
        hit: list[Counter] = []
        if result.code in map(str.upper, self.attacker_results):
            hit += [u for u in combat.attackers if u not in afar]
        if result.code in map(str.upper, self.defender_results):
            hit += combat.defenders
        for unit in hit if self.again != "nothing" else ():
            if game.has(unit, self.marker):
                harm = units.lose_step if self.again == "step" else units.eliminate
                await harm(game, unit, self.cited(game))
        self._mark(game, [*hit, *(combat.attackers if "attack" in self.after else ())])

    @local_rule(retreat.fall_back)
    async def fall_back(self, inner: Inner, game: Game, order: retreat.Retreat) -> None:
        await inner(game, order)
        self._mark(game, order.units if "retreat" in self.after else ())

    @local_rule(units.lose_step)
    async def lose_step(self, inner: Inner, game: Game, unit: Counter, cited: str) -> None:
        await inner(game, unit, cited)
        self._mark(game, [unit] if "loss" in self.after else ())

    @local_rule(units.disorder)
    def disorder(self, inner: Inner, game: Game, force: Sequence[Counter], *why: str) -> None:
        inner(game, force, *why)
        self._mark(game, force if "disorder" in self.after else ())

    @local_rule(units.with_trait)
    def with_trait(self, inner: Inner, game: Game, trait: str) -> Any:
        is_mine = trait == "disordered" and "disorder" in self.after
        return inner(game, trait) | game.marked(self.marker) if is_mine else inner(game, trait)

    @local_rule(zones.may_exert)
    def may_exert(self, inner: Inner, game: Game) -> Any:
        return inner(game) if self.zoc else inner(game) - game.marked(self.marker)

    @local_rule(forces.recover)
    async def recovery(self, inner: Inner, game: Game) -> None:
        await inner(game)
        able = game.marked(self.marker) & game.units(game.side)
        if not self.recover_in_zoc:
            able -= game.units_in(zones.zones_against(game, game.side))
        for unit in able if self.recover else ():
            roll = (
                await game.roll(D6, f"recovery from {self.name}", unit) if self.recover > 1 else 1
            )
            game.mark(unit, self.marker, roll < self.recover)
            game.emit(
                _RECOVERY, self.cited(game), unit=unit, state=self.name.replace("_", " "),
                how="still" if roll < self.recover else "no longer",
                roll=f", on a roll of {roll}" * (self.recover > 1),
            )  # fmt: skip

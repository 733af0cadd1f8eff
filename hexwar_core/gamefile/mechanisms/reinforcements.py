"""Mechanisms for `[reinforcements]`: paying to enter, holding back and diverting."""

from typing import Any

from hexwar_core.engine.events import EventType
from hexwar_core.engine.pieces import Marker, UnitSet, Var
from hexwar_core.engine.verbs import DONE, SELECT
from hexwar_core.gamefile import victory
from hexwar_core.gamefile.components import Counter, Game
from hexwar_core.gamefile.mechanisms.base import Inner, UnitMechanism
from hexwar_core.gamefile.settings import Positive
from hexwar_core.grid.board import Hex, HexSet
from hexwar_core.grid.mobility import Points
from hexwar_core.rules import deployment, ground, movement
from hexwar_core.rules.parts import local_rule

_PAID: Var[Points] = Var("entry_cost", 0, until="phase")
_AHEAD = Var("entered_by", 0, until="phase")
_MOVED_ON = Marker("moved_on", until="turn")
_PAYS = EventType("paid", "{unit} pays {points} to enter the map", 2)
_HELD = EventType("held_back", "{unit} is held back")


class EntryCost(UnitMechanism):
    """A reinforcement pays for its entry hex and moves on at once, in place of its usual move."""

    column: bool = False

    def _price(self, game: Game, unit: Counter, hex: Hex) -> Points:
        costs = ground.mobility(game, unit).costs
        rates = [rate for kind, rate in costs.routes.items() if hex in game.board.along(kind)]
        price = min(rates, default=costs.terrain[hex.terrain] or 0)
        return price * (1 + self.column * game[_AHEAD.of(hex.label)])

    @local_rule(deployment.place)
    async def place(
        self, inner: Inner, game: Game, unit: Counter, hex: Hex, cited: str, verb: str
    ) -> None:
        await inner(game, unit, hex, cited, verb)
        if verb == "arrives" and self.covers(game, unit):
            game[_PAID.of(unit)] = price = self._price(game, unit, hex)
            game[_AHEAD.of(hex.label)] += 1
            game.emit(_PAYS, self.cited(game), unit=unit, points=price)
            game.mark(unit, _MOVED_ON)
            await movement.move_unit(game, unit)

    @local_rule(movement.allowance)
    def allowance(self, inner: Inner, game: Game, unit: Counter) -> Any:
        paid = game[_PAID.of(unit)] if self._is_named(unit) else 0
        return max(0, inner(game, unit) - paid)

    @local_rule(movement.minimum_move)
    def minimum_move(self, inner: Inner, game: Game, unit: Counter) -> Any:
        return game.board.none if game[_PAID.of(unit)] else inner(game, unit)

    @local_rule(movement.movers)
    def movers(self, inner: Inner, game: Game) -> UnitSet[Counter]:
        units: UnitSet[Counter] = inner(game)
        return units.unless(game.marked(_MOVED_ON), self.cited(game), "moved as it entered")

    @local_rule(victory.end_phase)
    def end_phase(self, inner: Inner, game: Game) -> None:
        if (phase := game.charts.phases.get(game.phase)) and phase.kind == "movement":
            game.mark(game.units(game.side), _MOVED_ON, on=False)
        inner(game)


class HoldBack(UnitMechanism):
    """A reinforcement may be held back until a later turn."""

    @local_rule(deployment.arrive)
    async def arrive(self, inner: Inner, game: Game) -> Any:
        if (due := deployment.next_arrival(game)) and self.covers(game, unit := due[0]):
            cited = self.cited(game)
            choice = await game.choose(
                unit.side, "entry", lambda: [SELECT.among([unit]), DONE], rule=cited, unit=unit
            )
            if choice.verb is DONE:
                deployment.schedule(game, unit, game.turn + 1, due[1], game.steps(unit))
                game.emit(_HELD, cited, unit=unit)
                return True
        return await inner(game)


class Divert(UnitMechanism):
    """A reinforcement whose area is blocked enters by the nearest open hex of the map's edge."""

    hexes: Positive = 1000

    @local_rule(deployment.arrival_hexes)
    def arrival_hexes(self, inner: Inner, game: Game, unit: Counter, area: HexSet) -> HexSet:
        hexes: HexSet = inner(game, unit, area)
        if hexes or not self.covers(game, unit):
            return hexes
        edge = game.board.set(hex for hex in game.board.all if len(hex.neighbours) < 6)
        open_: HexSet = inner(game, unit, edge & game.board.within(area, self.hexes))
        far = {hex: min(map(hex.distance, area)) for hex in open_}
        nearest = game.board.set(hex for hex in far if far[hex] == min(far.values()))
        return open_.only(nearest, self.cited(game), "is not the nearest open hex")

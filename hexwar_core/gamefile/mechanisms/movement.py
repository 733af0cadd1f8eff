"""Mechanisms for `[movement]`: terrain that stops a unit, and changes to allowances."""

from hexwar_core.gamefile.components import Counter, Game
from hexwar_core.gamefile.mechanisms.base import Inner, Mechanism, UnitMechanism, hexes_of_terrain
from hexwar_core.gamefile.settings import Number, SomeWords, Words
from hexwar_core.grid.board import Hex, HexSet
from hexwar_core.grid.mobility import Points
from hexwar_core.rules import ground, movement, zones
from hexwar_core.rules.parts import local_rule


class Stop(Mechanism):
    """A unit that enters some terrain ends its move there."""

    terrain: SomeWords
    except_along: Words = []

    def hexes(self, game: Game) -> HexSet:
        return hexes_of_terrain(game, self.terrain) - game.board.along(*self.except_along)

    @local_rule(zones.halting_hexes)
    def halting_hexes(self, inner: Inner, game: Game, start: Hex) -> HexSet:
        hexes: HexSet = inner(game, start)
        return hexes | self.hexes(game) if self.applies(game) else hexes


class WholeMove(Stop):
    """Entering some terrain takes a unit's whole move."""

    @local_rule(movement.destinations)
    def destinations(self, inner: Inner, game: Game, unit: Counter) -> HexSet:
        hexes: HexSet = inner(game, unit)
        if not self.applies(game):
            return hexes
        far = self.hexes(game) - ground.steps(game, unit, (game.hex(unit),))
        return hexes.unless(far, self.cited(game), "can be entered only from the next hex")


class Closed(UnitMechanism):
    """Some units may not enter some terrain."""

    terrain: SomeWords

    @local_rule(ground.entry)
    def entry(self, inner: Inner, game: Game, unit: Counter) -> HexSet:
        hexes: HexSet = inner(game, unit)
        closed = hexes_of_terrain(game, self.terrain if self.covers(game, unit) else [])
        return hexes.unless(closed, self.cited(game), "is closed to this unit now")


class Pace(UnitMechanism):
    """Some units have more or fewer movement points."""

    times: Number = 1
    plus: int = 0

    @local_rule(movement.allowance)
    def allowance(self, inner: Inner, game: Game, unit: Counter) -> Points:
        points: Points = inner(game, unit)
        if points and self.covers(game, unit):
            return max(0, points * self.times + self.plus)
        return points

"""Mechanisms for `[victory]`: points for a line, an area or an early exit, and a ratio."""

from fractions import Fraction
from typing import Any

from pydantic import Field

from hexwar_core.engine.actions import Action
from hexwar_core.engine.formatting import title_case
from hexwar_core.engine.pieces import Result, Var
from hexwar_core.gamefile.components import Counter, Game, plan
from hexwar_core.gamefile.mechanisms.base import Inner, Mechanism, UnitMechanism
from hexwar_core.gamefile.movement import EXITED
from hexwar_core.gamefile.parts import blocking_zones, network
from hexwar_core.gamefile.settings import Number, Word, Words
from hexwar_core.gamefile.victory import sources
from hexwar_core.grid.mobility import Points
from hexwar_core.rules import movement, victory
from hexwar_core.rules.parts import local_rule

_EXITS: Var[Points] = Var("exit_points", 0)
_Sources = dict[str, Points]


def _plus(points: _Sources, source: str, more: Points) -> _Sources:
    return points | {source: points.get(source, 0) + more}


class Line(Mechanism):
    """A side scores if it can trace a line between two zones, clear of the enemy."""

    side: Word
    start: str
    end: str
    along: Words = []
    points: Number = 1

    @local_rule(sources)
    def sources(self, inner: Inner, game: Game, side: str) -> Any:
        if side != self.side or not self.applies(game):
            return inner(game, side)
        charts = game.charts
        ways = network(game.board, tuple(self.along)) if self.along else charts.mobility["", ()]
        clear = ways.passable - game.enemy_hexes(side) - blocking_zones(game, side, charts.settings)
        is_open = bool(ways.flood(charts.zones[self.start] & clear, clear) & charts.zones[self.end])
        return _plus(inner(game, side), "for open lines", self.points * is_open)


class Area(UnitMechanism):
    """A side scores for each of its units in an area."""

    where: str
    points: Number = 1

    @local_rule(sources)
    def sources(self, inner: Inner, game: Game, side: str) -> _Sources:
        units = game.units_in(game.charts.zones[self.where]) & game.friends(side)
        worth = sum(unit.points for unit in units & self.covered(game))
        return _plus(inner(game, side), "for units in place", self.points * worth)


class ExitBonus(UnitMechanism):
    """A unit that leaves the map on some turns scores more."""

    points: Number = 1

    @local_rule(movement.travel)
    async def travel(self, inner: Inner, game: Game, unit: Counter, choice: Action) -> None:
        await inner(game, unit, choice)
        if game.where(unit) == EXITED and self.covers(game, unit):
            game[_EXITS.of(unit.side)] += self.points * unit.points

    @local_rule(sources)
    def sources(self, inner: Inner, game: Game, side: str) -> Any:
        return inner(game, side) | {"for early exits": game[_EXITS.of(side)]}


class Ratio(Mechanism):
    """The winner's points must be so many times the loser's."""

    levels: dict[str, Number] = Field(min_length=1)

    @local_rule(victory.final_result)
    def final_result(self, inner: Inner, game: Game) -> Result:
        if not self.applies(game):
            result: Result = inner(game)
            return result
        points = victory.scores(game)
        first, second = sorted(game.sides, key=lambda side: -points[side])[:2]
        lead, trail = Fraction(points[first]), points[second]
        reached = [name for name, least in self.levels.items() if trail < lead >= least * trail]
        winner = first if reached else plan(game).victory.tie
        level = max(reached, key=self.levels.__getitem__, default="victory")
        return victory.result_for(
            game, winner, f"{title_case(winner)} {level}" if winner else "Draw"
        )

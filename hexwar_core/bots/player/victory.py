"""What wins, found by changing an empty table and asking the victory rule again."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import reduce
from itertools import cycle
from operator import or_
from random import Random
from typing import Any

from hexwar_core.bots.player.hints import Hints
from hexwar_core.bots.player.sandbox import Sandbox, copy_of, has_slot, loaded
from hexwar_core.engine.pieces import DESTROYED, Result
from hexwar_core.engine.requests import GameOver
from hexwar_core.grid.board import Hex, HexSet
from hexwar_core.rules import victory
from hexwar_core.rules.control import give
from hexwar_core.rules.ground import contested, entry, take_hexes
from hexwar_core.rules.parts import Game

_MOST_HEXES = 250
"""Besides the objectives, so many hexes are tried: named places first, then small regions."""

_ORDERS = 24


def lead(game: Game, side: str) -> float:
    """A side's points less its opponent's."""
    if (own := loaded(game)._definition.score) is not None and not has_slot(game, "victory"):
        points = own(game)
        return float(points[side] - points[game.opponent(side)])
    first, foe = game.team(side)[0], game.team(game.opponent(side))[0]
    return float(victory.score(game, first) - victory.score(game, foe))


def standing(game: Game, result: Result | None, side: str) -> int:
    """1 if a side wins by this result, -1 if it loses, and otherwise 0."""
    if result is None or result.winner is None:
        return 0
    return 1 if result.winner in game.team(side) else -1


def outright(game: Game) -> Result | None:
    results = (victory.outright_result(game, when) for when in ("phase", "turn", "end"))
    return game._position.result or next(filter(None, results), None)


def _turning_points(
    things: Sequence[Any], result_of: Callable[[Sequence[Any]], int]
) -> dict[Any, float]:
    """The things that change the result when they are added in some order, sharing 1."""
    first, rng, found = result_of(()), Random(0), dict[Any, None]()
    last = result_of(things)
    for number in range(_ORDERS if first != last else 0):
        order, low, high = rng.sample(things, len(things)), 0, len(things)
        while high - low > 1:
            middle = (low + high) // 2
            result = result_of(order[:middle])
            is_past = result != first if number % 2 else result == last
            low, high = (low, middle) if is_past else (middle, high)
        found[order[low]] = None
    return dict.fromkeys(found, 1 / max(len(found), 1))


class Stakes:
    """What one side has to win or lose.

    Attributes:
        points: For each hex, how much its holder changes the lead.
        income: Likewise, for each turn that it is held.
        decisive: For each hex, its share of an outright victory or defeat.
        bounties: For each unit of either side, the points that its loss is worth.
        vital: For each unit, its share of an outright victory or defeat.
    """

    def __init__(self, sandbox: Sandbox, hints: Hints, side: str) -> None:
        self._sandbox, self._side = sandbox, side
        table, hexes = sandbox.table, self._candidates()
        self.points: dict[Hex, float] = {}
        self.income: dict[Hex, float] = {}
        alone: dict[Hex, float] = {}
        for hex in hexes:
            ours, theirs = self._holding([hex], []), self._holding([], [hex])
            points = lead(ours, side) - lead(theirs, side)
            if self._outright(ours) > self._outright(theirs):
                alone[hex] = 1.0
            for game in (ours, theirs):
                with suppress(GameOver):
                    hints.score_turn(game)
            income = lead(ours, side) - lead(theirs, side) - points
            self.points |= {hex: points} if points > 0 else {}
            self.income |= {hex: income} if income > 0 else {}
        judge = outright if self.points or self.income else victory.verdict

        def by_hexes(ours: Sequence[Hex]) -> int:
            game = self._holding(ours, [hex for hex in hexes if hex not in ours])
            return standing(game, judge(game), side)

        self.decisive: dict[Hex, float] = _turning_points(hexes, by_hexes) | alone
        before = lead(table, side)
        changes = ((u, abs(lead(self._without([u]), side) - before)) for u in table.counters)
        self.bounties = {unit: points for unit, points in changes if points}
        self.vital: dict[Any, float] = {}
        for owner in (side, table.opponent(side)):
            units = list(table.friends(owner))
            found = _turning_points(units, lambda dead: self._outright(self._without(dead)))
            # Where most trials end on a different unit, it is the number of losses that counts.
            is_a_count = len(found) > min(_ORDERS, len(units)) / 2
            self.vital |= dict.fromkeys(units, 1 / len(units)) if is_a_count else found

    def _outright(self, game: Game) -> int:
        return standing(game, outright(game), self._side)

    def _candidates(self) -> list[Hex]:
        table = self._sandbox.table
        board, objectives = table.board, loaded(table)._definition.objectives
        known = contested(table) | board.set(table.scenario.victory_hexes)
        known |= objectives(table) if objectives else board.none
        others = [hex for hex in board.all if hex.name]
        for region in sorted([*board.regions.values(), board.all], key=len):
            others += region if len(region) <= _MOST_HEXES else ()
        in_play = self._in_play()
        hexes = [hex for hex in dict.fromkeys([*known, *others]) if hex in in_play]
        return hexes[: len(known) + _MOST_HEXES]

    def _in_play(self) -> HexSet:
        """The hexes that some troops may enter. A scenario can leave part of the map out."""
        table = self._sandbox.table
        if not has_slot(table, "movement"):
            return table.board.all
        troops = [unit for units in self._sandbox.troops.values() for unit in units]
        return reduce(or_, (entry(table, unit) for unit in troops), table.board.none)

    def _holding(self, ours: Sequence[Hex], theirs: Sequence[Hex]) -> Game:
        game = copy_of(self._sandbox.table)
        for side, hexes in ((game.opponent(self._side), theirs), (self._side, ours)):
            for unit, hex in zip(cycle(self._sandbox.troops[side]), hexes, strict=False):
                game.put(unit, hex)
                with suppress(GameOver):
                    take_hexes(game, [unit], [hex])
            give(game, side, game.board.set(hexes) & contested(game))
        game._position.result = None
        return game

    def _without(self, units: Sequence[Any]) -> Game:
        game = copy_of(self._sandbox.table)
        for unit in units:
            game.put(unit, DESTROYED, 0)
        return game

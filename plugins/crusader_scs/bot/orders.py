"""The orders for one phase's moves, as they are being drawn up."""

from collections.abc import Iterable
from typing import NamedTuple

from hexwar_core.api import Hex, HexSet, Points, ThreatMap, UnitSet, stock

from ..counters import MOVING_MODE, Counter, is_artillery, is_hq, is_rommel
from ..units import condition
from .judgement import Judgement, circle


class Order(NamedTuple):
    units: tuple[Counter, ...]
    hex: Hex
    flip: bool = False


class Orders:
    """Who goes where. A unit takes up room where it stands until it is sent elsewhere.

    Attributes:
        free: The units that may move and have no order yet.
        threat: The enemy strength that could attack each hex in its next turn.
    """

    def __init__(self, judge: Judgement, movers: UnitSet[Counter]) -> None:
        self.judge, self.game = judge, judge.game
        game, board = judge.game, judge.game.board
        self.free = [unit for unit in movers if not is_rommel(unit)]
        self._fighters = {unit for unit in self.free if not is_artillery(unit) and not is_hq(unit)}
        self.place = {u: game.hex(u) for u in game.units(judge.side) if not is_rommel(u)}
        self.stacks: dict[Hex, list[Counter]] = {}
        for unit, hex in self.place.items():
            self.stacks.setdefault(hex, []).append(unit)
        self.limit = stock.stacking_limit(game)
        self.full = board.set(hex for hex, units in self.stacks.items() if len(units) >= self.limit)
        self.zones = stock.zones_against(game, judge.side)
        self.threat = ThreatMap(board, self._threats())
        self.targets: list[Hex] = []
        self.reserved: set[Counter] = set()
        self._flips: list[Counter] = []
        self._reaches: dict[tuple[Hex, Points], HexSet] = {}
        self._options: dict[Counter, HexSet] = {}

    def _threats(self) -> Iterable[tuple[HexSet, int]]:
        game, judge = self.game, self.judge
        for hex in game.occupied(judge.enemy):
            fighters = [unit for unit in game.stack(hex) if unit.attack[-1]]
            if fighters:
                strength = sum(u.attack[game.steps(u)] for u in fighters) + 3 * game.face_down(hex)
                # Entering a zone of control costs about what the last hex of the approach saves.
                yield circle(game.board, hex, max(1, max(u.move for u in fighters) - 1)), strength

    def fighters(self) -> list[Counter]:
        """The free units that are neither guns, HQs nor their guards."""
        return [unit for unit in self.free if unit in self._fighters and unit not in self.reserved]

    def reach(self, unit: Counter, points: Points | None = None) -> HexSet:
        """Where a unit can get to, its own hex included, full or not."""
        if points is None and unit in self._options:
            return self._options[unit]
        game = self.game
        key = game.hex(unit), stock.allowance(game, unit) if points is None else points
        if key not in self._reaches:
            hexes = stock.reach(game, unit, key[1]).hexes | stock.minimum_move(game, unit)
            self._reaches[key] = hexes - game.enemy_hexes(unit.side)
        if points is None:
            self._options[unit] = self._reaches[key]
        return self._reaches[key]

    def limbered_reach(self, gun: Counter) -> HexSet:
        return self.reach(gun, (gun.moving_move or gun.move) * condition(self.game, gun))

    def with_room(self, unit: Counter, hexes: HexSet) -> HexSet:
        """Those of `hexes` where the unit fits."""
        here = self.place[unit]
        if len(self.stacks[here]) <= self.limit and here in hexes:
            return (hexes - self.full) | self.game.board.set([here])
        return hexes - self.full

    def settled(self, hex: Hex) -> list[Counter]:
        """The units that will certainly end the phase in a hex."""
        return [unit for unit in self.stacks.get(hex, ()) if unit not in self.free]

    def send(self, unit: Counter, hex: Hex) -> None:
        self.free.remove(unit)
        origin, self.place[unit] = self.place[unit], hex
        self.stacks[origin].remove(unit)
        self.stacks.setdefault(hex, []).append(unit)
        board = self.game.board
        if len(self.stacks[origin]) < self.limit:
            self.full -= board.set([origin])
        if len(self.stacks[hex]) >= self.limit:
            self.full |= board.set([hex])

    def set_mode(self, gun: Counter, *, moving: bool) -> None:
        if gun.moving_move is not None and self.game.has(gun, MOVING_MODE) != moving:
            self._flips.append(gun)

    def finished(self) -> list[Order]:
        """The orders to carry out, with units that share a route travelling as one stack."""
        routes: dict[tuple[Hex, Hex], list[Counter]] = {}
        for unit, hex in self.place.items():
            if hex != self.game.hex(unit):
                routes.setdefault((self.game.hex(unit), hex), []).append(unit)
        flips = [Order((gun,), self.place[gun], flip=True) for gun in self._flips]
        return flips + [Order(tuple(units), hex) for (_, hex), units in routes.items()]

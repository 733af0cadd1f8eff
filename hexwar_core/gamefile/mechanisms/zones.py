"""Mechanisms for `[zoc]`: zones that are deep, frontal, ignored or closed to direct steps."""

from functools import lru_cache
from heapq import heappop, heappush
from typing import Any

from hexwar_core.engine.events import EventType
from hexwar_core.engine.pieces import UnitSet
from hexwar_core.engine.verbs import TARGET
from hexwar_core.gamefile.components import Counter, Game
from hexwar_core.gamefile.mechanisms.base import Inner, Mechanism, UnitMechanism
from hexwar_core.gamefile.settings import Positive, Words
from hexwar_core.grid.board import Board, Hex, HexSet
from hexwar_core.grid.facing import NAMES, Compass
from hexwar_core.grid.mobility import Mobility, Points, Reach
from hexwar_core.rules import deployment, movement, zones
from hexwar_core.rules.facing import Facing
from hexwar_core.rules.ground import Path
from hexwar_core.rules.parts import local_rule

FACINGS = {orientation: Facing(names) for orientation, names in NAMES.items()}
_compass = lru_cache(4)(Compass)
_FACES = EventType("faces", "{unit} faces {direction}", 2)


class NoZone(UnitMechanism):
    """Some units have no zone of control."""

    @local_rule(zones.may_exert)
    def may_exert(self, inner: Inner, game: Game) -> UnitSet[Counter]:
        units: UnitSet[Counter] = inner(game)
        return units - self.covered(game)


class Ignored(UnitMechanism):
    """Some units ignore the zones of some enemies."""

    enemy_types: Words = []

    @local_rule(zones.hindering)
    def hindering(self, inner: Inner, game: Game, unit: Counter) -> UnitSet[Counter]:
        enemies: UnitSet[Counter] = inner(game, unit)
        if not self.covers(game, unit):
            return enemies
        return game.group(e for e in enemies if e.type not in (self.enemy_types or [e.type]))


class Deep(UnitMechanism):
    """Some units' zones of control reach more than one hex."""

    hexes: Positive = 2

    @local_rule(zones.zone_of)
    def zone_of(self, inner: Inner, game: Game, units: UnitSet[Counter]) -> HexSet:
        zone: HexSet = inner(game, units & self.covered(game))
        deep = game.charts.zoc_reach.flood(zone, game.board.all, self.hexes - 1)
        whole: HexSet = inner(game, units)
        return whole | deep


def _facing(board: Board) -> Facing:
    return FACINGS[board.layout.orientation]


@lru_cache(4)
def _middle(board: Board) -> HexSet:
    """The hex in the middle of the map, towards which an enemy who has yet to set up will be."""
    ends = (board.all[0], board.all[len(board.all) - 1])
    return board.set([min(board.all, key=lambda hex: sum(hex.distance(e) ** 2 for e in ends))])


class Frontal(UnitMechanism):
    """A unit faces a hexside, and its zone covers only the three hexes to its front."""

    def declares(self) -> list[object]:
        return [self.applies, *FACINGS.values()]

    @local_rule(zones.zone_of)
    def zone_of(self, inner: Inner, game: Game, units: UnitSet[Counter]) -> HexSet:
        turned = units & self.covered(game) & game.units()
        zone: HexSet = inner(game, units - turned)
        for unit in turned:
            here, facing = game.hex(unit), _facing(game.board).of(game, unit)
            front = (h for h in here.neighbours if _compass(game.board).in_arc(here, facing, h, 60))
            zone |= inner(game, game.group([unit])) & game.board.set(front)
        return zone

    async def _turn(self, game: Game, unit: Counter) -> None:
        if not (game.on_map(unit) and self._is_named(unit)):
            return
        here, enemy = game.hex(unit), game.enemy_hexes(unit.side) or _middle(game.board)
        # A bot takes the first answer, so the hex that is nearest to the enemy comes first.
        hexes = sorted(here.neighbours, key=lambda hex: min(map(hex.distance, enemy)))
        choice = await game.choose(
            unit.side, "facing", lambda: [TARGET.among(hexes)], rule=self.cited(game), unit=unit
        )
        compass = _compass(game.board)
        direction = compass.sextant(here, choice.hex)
        if not game.has(unit, _facing(game.board).markers[direction]):
            _facing(game.board).turn(game, unit, direction)
            game.emit(_FACES, self.cited(game), unit=unit, direction=compass.names[direction])

    @local_rule(deployment.place)
    async def place(self, inner: Inner, game: Game, unit: Counter, *where: Any) -> None:
        await inner(game, unit, *where)
        await self._turn(game, unit)

    @local_rule(movement.move_unit)
    async def move_unit(self, inner: Inner, game: Game, unit: Counter) -> bool:
        moved: bool = await inner(game, unit)
        await self._turn(game, unit)
        return moved


class _KnownPaths(Reach):
    """A reach whose paths were found one step at a time."""

    def __init__(self, costs: Mobility, found: dict[Hex, tuple[Points, Path]]) -> None:
        levels = [0] * (costs._ticks(max(spent for spent, _ in found.values())) + 1)
        for hex, (spent, _) in found.items():
            levels[costs._ticks(spent)] |= 1 << hex
        super().__init__(costs, levels, 0, 0, 0)
        self._found = found

    def path(self, hex: Hex) -> Path:
        return self._found[hex][1]


class NoDirectSteps(Mechanism):
    """No unit steps from one enemy zone straight into another."""

    @local_rule(zones.past_zones)
    def past_zones(
        self, inner: Inner, game: Game, costs: Mobility, start: Hex, points: Points,
        through: HexSet, enemy: HexSet,
    ) -> Reach:  # fmt: skip
        plain: Reach = inner(game, costs, start, points, through, enemy)
        if not (enemy & plain.hexes and self.applies(game)):
            return plain
        toll, stops = zones.zone_cost(game), zones.halting_hexes(game, start)
        if zones.stops_moves(game):
            toll, stops = 0, stops | enemy
        found: dict[Hex, tuple[Points, Path]] = {}
        queue: list[tuple[Points, Path]] = [(0, (start,))]
        while queue:
            spent, path = heappop(queue)
            if (here := path[-1]) in found or spent > points:
                continue
            found[here] = spent, path
            onward = costs.beside(here) & plain.hexes
            if here == start or here not in stops:
                for hex in onward - enemy if here in enemy else onward:
                    price = (costs.cost(here, hex) or 0) + toll * (hex in enemy)
                    heappush(queue, (spent + price, (*path, hex)))
        return _KnownPaths(costs, found)

    @local_rule(movement.minimum_move)
    def minimum_move(self, inner: Inner, game: Game, unit: Counter) -> HexSet:
        hexes: HexSet = inner(game, unit)
        enemy = zones.zones_for(game, unit)
        return hexes - enemy if game.hex(unit) in enemy and self.applies(game) else hexes

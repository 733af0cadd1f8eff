"""The March Table, and marches over land."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from hexwar_core.api import (
    EventType,
    Hex,
    HexSet,
    Mobility,
    Modifier,
    Reach,
    cached,
    rule,
    stock,
)

from .charts import FORCED, MODES, NORMAL, SEA
from .components import Force, Game
from .counters import (
    CLASSES,
    ENEMY,
    Counter,
    has_cf,
    is_fleet,
    is_guerrilla,
    is_riverine,
)
from .fog import FACE_DOWN, conceal, confide, only, seen_enemies
from .ground import (
    WORKS,
    all_zones,
    clear_harbour,
    enemy_fortresses,
    in_good_order,
    in_sight,
    is_winter,
    may_enter_mountains,
    mobility,
    open_ground,
    patrolled,
    room_for,
    seen_zones,
    with_room,
)
from .morale import cf, shake, steady, total
from .supply import sources

ORDERED = EventType("ordered", "{units}, {mode} march to {hex}: {roll}, {result}")
HALTED = EventType("halted", "the march halts in {hex}", 2)

_RESULTS = {
    "N": "N, a normal march",
    "X": "X, no move",
    "F": "F, a forced march",
    "FD": "FD, a forced march with straggling",
    "B": "B, fall back",
    "I": "I, impetuous",
    "S": "S, sea movement",
}


def _main_class(game: Game, force: Force) -> int:
    """The class with the most CF, or the lowest of those that tie."""
    if len(force) == 1:
        return force[0].rank
    strengths: dict[int, int] = {}
    for unit in force:
        strengths[unit.rank] = strengths.get(unit.rank, 0) + cf(game, unit)
    return max(sorted(strengths), key=strengths.__getitem__)


@rule("base.march", "A force rolls on the March Table, modified by its main class and by winter")
async def consult_table(
    game: Game, force: Force, mode: str, goal: Hex, bought: str = "", cited: str = "base.march"
) -> str:
    """The result, which is `bought` if a marker has paid for one."""
    result, side, roll, modifiers = bought, game.side, 0, {}
    if not bought:
        # With the roll in the open, the way that a force then moves would betray its class.
        table, place = game.charts.march, game.where(force[0])
        roll = await game.roll(table.dice, "march", side, place, seen_by=only(game, side))
        if mode != SEA:
            rank = _main_class(game, force)
            modifiers[f"class {CLASSES[rank]}"] = game.charts.march_modifiers[rank]
            modifiers["winter"] = -is_winter(game)
        result = table.cell(MODES.index(mode), roll + sum(modifiers.values()))
    if game.listening(ORDERED):
        listed = [str(Modifier(amount, why, None)) for why, amount in modifiers.items() if amount]
        told = "no roll" if bought else " ".join([f"roll {roll}", *listed])
        facts = {"mode": mode, "hex": goal, "roll": told, "result": _RESULTS[result]}
        confide(game, side, ORDERED, cited, units=tuple(force), **facts)
    return result


@rule(
    "base.move",
    "A force moves at its slowest rate, 1 less in winter, half as far again if forced",
    ruling="It may always move one hex. Hidden units that the order ran into halt it there.",
)
def allowance(game: Game, force: Force, mode: str) -> int:
    points = min([unit.move for unit in force]) - is_winter(game)
    return points * 3 // 2 if mode == FORCED else points


@rule("36.2b", "Riverines may use normal or forced march", provenance="rulebook")
def on_the_river(game: Game, force: Force) -> bool:
    """Whether a force marches along the banks of the Danube, at 1 point a hex."""
    return all(map(is_riverine, force))


def _holds_ground(unit: Counter) -> bool:
    return has_cf(unit) and not is_fleet(unit)


class _Sighting(NamedTuple):
    """What a side makes of the enemy."""

    patrols: HexSet
    exposed: HexSet  # stacks that might hold no CF, for all that it can see
    risky: HexSet  # next to hidden stacks


@cached
def _sighting(game: Game, side: str) -> _Sighting:
    guarded = game.hexes_of(seen_enemies(game, side) & game.such_that(_holds_ground))
    unknown = game.hexes_of(game.marked(FACE_DOWN[ENEMY[side]]))
    return _Sighting(
        patrols=patrolled(game, side, in_sight(game, side)) & game.charts.map.banks,
        exposed=game.occupied(ENEMY[side]) - guarded,
        risky=game.charts.map.guerrillas[False].beside(unknown),
    )


@cached
def _country(
    game: Game, side: str, riverine: bool, costs: Mobility
) -> tuple[HexSet, HexSet, _Sighting]:
    """Where such a force may be, the stacks that it might overrun, and what it sees of others."""
    sighting = _sighting(game, side)
    prey = (sighting.exposed - enemy_fortresses(game, side)) & costs.passable
    return open_ground(game, side, riverine, costs, game.board.all), prey, sighting


class Outlook:
    """The ground around a force, as its owner sees it. It holds until something moves."""

    def __init__(self, game: Game, force: Force) -> None:
        side, board = force[0].side, game.board
        self._game, self.force, self._start = game, force, game.hex(force[0])
        self._costs = mobility(game, force)
        self._open, prey, sighting = _country(game, side, is_riverine(force[0]), self._costs)
        patrols, _, self._risky = sighting
        self._zones = seen_zones(game, force)
        self._patrols = self._prey = board.none
        if patrols.bits:
            turkey = board.regions["turkey"]
            self._patrols = patrols - turkey if self._start in turkey else patrols & turkey
        if any(map(has_cf, force)) and not on_the_river(game, force):
            self._prey = prey
        self._through = board.from_bits((self._open.bits | self._prey.bits) & ~self._patrols.bits)
        self._next = self._costs.beside(self._start)
        self._kind = game.options.zoc.kind
        self._allowed = self._at_any_distance(board.none)
        self._reaches: dict[str, Reach] = {}

    def _reach(self, mode: str, zones: HexSet) -> Reach:
        game, start, through = self._game, self._start, self._through
        points = allowance(game, self.force, mode)
        if self._kind == "fluid":
            toll = stock.zone_cost(game)
            return self._costs.reach(
                start, points, through, tolled=zones, toll=toll, stops=self._prey
            )
        return self._costs.reach(start, points, through, stops=zones | self._prey)

    def _in_reach(self, mode: str) -> Reach:
        if mode not in self._reaches:
            self._reaches[mode] = self._reach(mode, self._zones)
        return self._reaches[mode]

    def destinations(self, mode: str) -> HexSet:
        """Where the force may be sent."""
        near, hexes = self._in_reach(mode).hexes | self._next, self._allowed
        if self._prey.bits & near.bits:
            hexes = self._at_any_distance(self._prey & near)
        return hexes.only(near, "base.move", "is out of reach")

    def _at_any_distance(self, prey: HexSet) -> HexSet:
        board, hexes = self._game.board, with_room(self._game, self.force, self._open)
        if prey.bits:
            hexes |= prey
        hexes = hexes.unless(board.set([self._start]), "base.move", "is where the force is")
        if self._kind == "locking" and self._start in self._zones:
            reason = "is barred to a force that a zone locks in place"
            hexes = hexes.unless(board.all, "base.zones", reason)
        return hexes.unless(self._patrols, "base.danube", "is patrolled by a riverine")

    def route(self, goal: Hex, mode: str) -> tuple[Hex, ...]:
        """A cheapest way there, which gives hidden stacks a wide berth if it can."""
        reach = self._in_reach(mode)
        if goal not in reach.hexes:
            return self._start, goal
        path, risky = reach.path(goal), (self._risky & reach.hexes) - self._zones
        if risky.bits and risky & self._game.board.set(path):
            wary = self._reach(mode, self._zones | risky)
            return wary.path(goal) if goal in wary.hexes else path
        return path


def _as_far_as_it_gets(game: Game, force: Force, path: Sequence[Hex], points: int) -> list[Hex]:
    side, kind, costs = force[0].side, game.options.zoc.kind, mobility(game, force)
    zones, enemies = all_zones(game, force), game.occupied(ENEMY[side])
    way, spent, banks = [path[0]], 0.0, game.charts.map.banks
    if kind == "locking" and path[0] in zones:
        return way
    for origin, hex in pairwise(path):
        in_zone = zones.bits >> hex & 1
        spent += costs.cost(origin, hex) or 0
        if kind == "fluid" and in_zone:
            spent += stock.zone_cost(game)
        if spent > points and len(way) > 1:
            break
        if enemies.bits >> hex & 1 and any(map(_holds_ground, game.stack(hex))):
            break
        crosses = banks.bits >> hex & 1 and game.board.hexside(origin, hex)
        if crosses and hex in patrolled(game, side, in_good_order(game)):
            break
        way.append(hex)
        if kind != "fluid" and in_zone:
            break
    return way


@rule("base.overrun", "A stack with no CF outside a fortress is eliminated when it is entered")
def overrun(game: Game, side: str, hex: Hex) -> None:
    if hex in game.occupied(ENEMY[side]):
        clear_harbour(game, hex)
        for unit in game.stack(hex):
            game.destroy(unit, "base.overrun")
        game.mark(hex, WORKS, False)


def _legs(game: Game, force: Force, path: Sequence[Hex]) -> list[Sequence[Hex]]:
    """The path, cut where a border eliminates a guerrilla. Any other cut would give it away."""
    if not any(map(is_guerrilla, force)):
        return [tuple(path)]
    borders = [n for n, hex in enumerate(path) if n and hex in game.charts.map.borders]
    spare_lives = {len(steady(game, [unit])) for unit in force if is_guerrilla(unit)}
    cuts = {0, len(path) - 1, *(borders[n] for n in spare_lives if n < len(borders))}
    return [tuple(path[first : last + 1]) for first, last in pairwise(sorted(cuts))]


def travel(game: Game, force: Force, path: Sequence[Hex], cited: str) -> None:
    """Move, and turn face down."""
    conceal(game, force)
    for leg in _legs(game, force, path):
        if force := stock.survivors(game, force):
            overrun(game, force[0].side, leg[-1])
            stock.go(game, force, tuple(leg), cited)


def _is_clear(game: Game, force: Force, path: Sequence[Hex]) -> bool:
    """Whether a path keeps away from all that can halt a march, seen or not."""
    side = force[0].side
    hazards = all_zones(game, force).bits | game.occupied(ENEMY[side]).bits
    return not game.board.set(path).bits & (hazards | game.charts.map.banks.bits)


def _walk(
    game: Game, outlook: Outlook, goal: Hex, ordered: str, mode: str, drops: Mapping[Counter, Hex]
) -> None:
    """Follow the route of a march in the mode `ordered`, at the pace of `mode`."""
    force, path = outlook.force, outlook.route(goal, ordered)
    way: Sequence[Hex] = path
    if mode != ordered or not _is_clear(game, force, path):
        way = _as_far_as_it_gets(game, force, path, allowance(game, force, mode))
    stops = [n for n, hex in enumerate(way[:-1]) if n and hex in drops.values()] if drops else []
    for first, last in pairwise([0, *stops, len(way) - 1]):
        if first:
            force = [unit for unit in stock.survivors(game, force) if drops.get(unit) != way[first]]
        if last > first and (total(game, force) or way[last] not in game.enemy_hexes(game.side)):
            travel(game, force, way[first : last + 1], "base.move")
    if len(way) < len(path):
        game.reveal()
        confide(game, game.side, HALTED, "base.move", hex=way[-1])


@rule(
    "21.2c",
    "A Fall Back result demoralizes the force, even on a normal march",
    provenance="rulebook",
    ruling="It steps one hex toward the nearest supply source, if it can without crossing water.",
)
def fall_back(game: Game, force: Force) -> None:
    shake(game, force, "21.2c")
    start = game.where(force[0])
    if not isinstance(start, Hex):
        return
    homes = sources(game, game.side) & game.board.map_of(start)
    steps = room_for(game, force, mobility(game, force, crossing=False).beside(start))
    if homes and steps:
        home = min(homes, key=start.distance)
        hex = min(steps, key=home.distance)
        if home.distance(hex) < home.distance(start):
            travel(game, force, (start, hex), "base.move")


@rule(
    "base.impetuous",
    "An impetuous force marches at the nearest enemy stack until it is next to it or spent",
)
def rush(game: Game, force: Force) -> bool:
    start, outlook = game.hex(force[0]), Outlook(game, force)
    enemies = game.enemy_hexes(game.side) & game.board.map_of(start) & game.charts.map.land
    hexes = outlook.destinations(NORMAL) - enemies
    if not enemies or not hexes:
        return False
    foe = min(enemies, key=start.distance)
    gaps = {hex: foe.distance(hex) for hex in hexes}
    least = min(gaps.values())
    goal = min([hex for hex in gaps if gaps[hex] == least], key=start.distance)
    if foe.distance(goal) >= foe.distance(start):
        return False
    _walk(game, outlook, goal, NORMAL, NORMAL, {})
    return True


async def march(
    game: Game, outlook: Outlook, goal: Hex, mode: str, bought: str, drops: Mapping[Counter, Hex]
) -> None:
    force, cited = outlook.force, "base.march"
    if on_the_river(game, force):
        cited = "36.2b"
    elif may_enter_mountains(game, force) and game.listening(ORDERED):
        climbs = any(hex.terrain == "mountain" for hex in outlook.route(goal, mode)[1:])
        cited = "30.2b" if climbs else cited
    result = await consult_table(game, force, mode, goal, bought, cited)
    if result == "B":
        fall_back(game, force)
    elif result == "I":
        rush(game, force)
    elif result != "X":
        _walk(game, outlook, goal, mode, NORMAL if result == "N" else FORCED, drops)
    if result == "FD" and (left := stock.survivors(game, force)):
        shake(game, [max(left, key=lambda unit: cf(game, unit))], "base.march")

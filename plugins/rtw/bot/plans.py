"""A turn's orders: each town claims troops, and the claims that repay the march best are met."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import ceil, sqrt
from typing import NamedTuple

from hexwar_core.api import DistanceMap, Hex, held_by

from ..components import Game
from ..counters import DEMORALIZED, ENEMY, RUSSIA, TURKEY, Counter, is_guerrilla, is_hq, is_line
from ..ground import FORTRESS, is_winter
from ..morale import cf
from ..sieges import walls
from ..transport import gates
from .tactics import FAR, distances, needed, obstacles, prizes, punch, strength


class Temper(NamedTuple):
    """How a side weighs taking towns against keeping them.

    Attributes:
        horizon: An enemy this many movement points from a town no longer menaces it.
        caution: The worth of guarding a town that nobody menaces, as a share of its value.
        guard: The worth of guarding one that is in danger.
        garrison: The CF that it keeps in a town of value 1 for each that menaces it.
        reach: The movement points beyond which it does not attack.
        siege: The turns that it expects each step of a fortress to take.
    """

    horizon: int
    caution: float
    guard: float
    garrison: float
    reach: int
    siege: float


TEMPERS = {RUSSIA: Temper(9, 0.0, 0.35, 0.3, FAR, 2.3), TURKEY: Temper(15, 0.25, 0.7, 0.3, 22, 4.0)}

_POINTS_A_TURN = 4
_PATIENCE = 1
_RESOLVE = 1.6
_TOP_VALUE = 5
_MOST_GARRISON = 6
_MARGIN = 1.7
_COLUMN = 4
_VOYAGE = 5
_GIVEN_UP = (0.5, 1.0)
_SIEGE_RANGE = 6


class Order(NamedTuple):
    """Units by id, and the label of their goal or the id of the unit that they follow."""

    units: tuple[str, ...]
    goal: str = ""
    leader: str = ""


@dataclass
class _Claim:
    """A town to take or to guard, the CF that this needs, and the CF that are bound for it."""

    town: Hex
    ways: DistanceMap
    attack: bool
    worth: float
    need: float
    delay: float = 0
    bound: float = 0

    def appeal(self, power: float, least: int) -> float:
        """From 0 to 1, what troops of this strength add, if they part with `least` CF at a time."""
        if not self.attack:
            lack = max(0, self.need - self.bound)
            return max(0.02, lack / self.need * min(1, 2 * lack / least))
        if self.bound >= self.need:
            return 0.15 * self.need / self.bound
        return min(1, (power + self.bound) / self.need) ** 2


@dataclass
class _Stack:
    """The units of one hex. `free` are the good-order troops with no orders yet, weakest first."""

    hex: Hex
    free: list[Counter]
    others: list[Counter]
    power: int
    rates: list[tuple[float, _Claim]]
    columns: dict[Hex, list[Counter]] = field(default_factory=dict)


class Planner:
    """One side's thinking at the start of one Movement segment."""

    def __init__(self, game: Game, side: str, tastes: Mapping[str, float]) -> None:
        self._game, self._side, self._temper = game, side, TEMPERS[side]
        self._turns = game.scenario.last_turn - game.turn + 1
        self._enemies = game.occupied(ENEMY[side]) & game.charts.map.land
        self._foes = {hex: strength(game, hex, ENEMY[side]) for hex in self._enemies}
        ports = game.charts.map.ports & held_by(game, side) if side == TURKEY else game.board.none
        self._ports = ports - game.board.within(self._enemies, 1)
        self._avoided = obstacles(game, side)
        towns, forts = prizes(game, side), game.marked(FORTRESS)
        # A garrison is less likely to come than a force in the field.
        self._rovers = {
            hex: power * (0.3 if hex in forts else 0.7 if hex in towns else 1)
            for hex, power in self._foes.items()
        }
        claims = [*map(self._conquest, towns), *map(self._defence, held_by(game, side))]
        self._claims = [claim for claim in claims if claim.worth]
        for claim in self._claims:
            claim.worth *= tastes[claim.town.label]
        maps = game.board.maps.values()
        self._by_map = {hexes: [c for c in self._claims if c.town in hexes] for hexes in maps}

    def _menace(self, ways: DistanceMap, horizon: int) -> float:
        if not (near := ways.within(horizon) & self._enemies):
            return 0
        return sum([self._rovers[hex] * min(1, 1.5 - 1.5 * ways[hex] / horizon) for hex in near])

    def _conquest(self, town: Hex) -> _Claim:
        game, held = self._game, self._foes.get(town, 0)
        ways, value = distances(game, town, self._avoided), game.charts.map.values[town]
        escort = self._menace(ways, 4) - self._rovers.get(town, 0)
        delay = (self._temper.siege if held else 0.7) * walls(game, town) + 0.7 * bool(held)
        need = needed(game, town, held) + escort
        return _Claim(town, ways, True, min(value, _TOP_VALUE), need, delay)

    def _defence(self, town: Hex) -> _Claim:
        game, temper = self._game, self._temper
        ways, value = distances(game, town, self._avoided), game.charts.map.values[town]
        menace = self._menace(ways, temper.horizon)
        danger = temper.caution + temper.guard * min(1, menace / 2)
        need = min(max(1, menace * temper.garrison * sqrt(value)), _MOST_GARRISON, 1 + value)
        irregulars = sum(map(is_guerrilla, game.stack(town)))
        return _Claim(town, ways, False, min(value, _TOP_VALUE) * danger, need, bound=irregulars)

    def _rates(self, hex: Hex, aims: set[str]) -> list[tuple[float, _Claim]]:
        """The best claims for troops in a hex, each with its worth for the time that it takes."""
        game, side, rates = self._game, self._side, []
        landings = list(self._ports) if hex in self._ports else []
        pace = _POINTS_A_TURN - is_winter(game) + (hex in game.charts.map.railways[side].passable)
        for claim in self._claims if landings else self._by_map[game.board.map_of(hex)]:
            points = claim.ways[hex]
            for port in () if claim.attack else landings:
                points = min(points, _VOYAGE + claim.ways[port])
            turns = points / pace + claim.delay
            if points < (self._temper.reach if claim.attack else FAR) and turns < self._turns + 1:
                rate = claim.worth / (turns + _PATIENCE)
                rates.append((rate * _RESOLVE if claim.town.label in aims else rate, claim))
        return sorted(rates, key=lambda pair: -pair[0])

    def _muster(self, hex: Hex, units: list[Counter], aims: Mapping[str, str]) -> _Stack:
        game = self._game
        free = [unit for unit in units if is_line(unit) and not game.has(unit, DEMORALIZED)]
        free.sort(key=lambda unit: (cf(game, unit), unit.rank))
        rates = self._rates(hex, {aims.get(unit.id, "") for unit in free}) if free else []
        others = [unit for unit in units if unit not in free]
        return _Stack(hex, free, others, punch(game, free), rates)

    def _detach(self, stack: _Stack, claim: _Claim) -> None:
        """Send a claim what it lacks: the weakest units to guard, the strongest to attack."""
        column = stack.columns.setdefault(claim.town, [])
        wanted = claim.need * (_MARGIN if claim.attack else 1)
        met = claim.bound >= claim.need and (claim.attack or claim.town == stack.hex)
        while stack.free:
            unit = stack.free.pop(-1 if claim.attack and claim.need > 2 else 0)
            column.append(unit)
            claim.bound += cf(self._game, unit)
            stack.power -= cf(self._game, unit)
            if claim.bound >= wanted and not met and (stack.power >= _COLUMN or not claim.attack):
                break

    def _share_out(self, stacks: list[_Stack]) -> None:
        def best(stack: _Stack) -> tuple[float, _Claim]:
            top, chosen, least = -1.0, stack.rates[0][1], cf(self._game, stack.free[0])
            for rate, claim in stack.rates:
                if rate <= top:
                    break
                if (score := rate * claim.appeal(stack.power, least)) > top:
                    top, chosen = score, claim
            return top, chosen

        waiting = [stack for stack in stacks if stack.rates and stack.free]
        while waiting:
            bids = [best(stack) for stack in waiting]
            n = max(range(len(bids)), key=lambda n: bids[n][0])
            self._detach(waiting[n], bids[n][1])
            if not waiting[n].free:
                del waiting[n]

    def _give_up(self, stacks: list[_Stack], share: float) -> None:
        """Call off a share of the attacks that lack troops, and give their troops other work."""
        short = [claim for claim in self._claims if claim.attack and 0 < claim.bound < claim.need]
        short.sort(key=lambda claim: claim.bound / claim.need)
        for claim in short[: ceil(share * len(short))]:
            claim.bound = 0
            for stack in stacks:
                stack.rates = [pair for pair in stack.rates if pair[1] is not claim]
                stack.free += stack.columns.pop(claim.town, [])
        for stack in stacks:
            if stack.free:
                stack.free.sort(key=lambda unit: cf(self._game, unit))
                stack.power = punch(self._game, stack.free)
        self._share_out(stacks)

    def _attach(self, stack: _Stack) -> list[Counter]:
        """Put HQs, guns and the demoralized in a stack's columns, and return those left over."""
        game, forts, left = self._game, self._game.marked(FORTRESS), []
        goals = sorted(stack.columns, key=lambda goal: -punch(game, stack.columns[goal]))
        sieges = [goal for goal in goals if goal in forts & prizes(game, self._side)]
        for unit in stack.others:
            if is_hq(unit) and goals:
                goal = min(goals, key=lambda goal: sum(map(is_hq, stack.columns[goal])))
                goal = goal if punch(game, stack.columns[goal]) >= _COLUMN else goals[0]
                stack.columns[goal].append(unit)
            elif unit.type == "artillery" and sieges:
                if stack.hex.distance(sieges[0]) <= _SIEGE_RANGE:
                    stack.columns[sieges[0]].append(unit)
                else:
                    left.append(unit)
            elif not unit.cf:
                left.append(unit)
        return left

    def _leader(self, unit: Counter, hex: Hex, stacks: list[_Stack], old: str) -> Counter | None:
        """Whom a lone HQ or gun should follow: a strong column nearby, for a gun to a siege."""
        game, top, leader = self._game, 0.0, None
        here, forts = game.board.map_of(hex), game.marked(FORTRESS) & prizes(game, self._side)
        for stack in stacks:
            for goal, column in stack.columns.items() if stack.hex in here else ():
                if is_hq(unit) or goal in forts:
                    worth = punch(game, column) / (hex.distance(stack.hex) + 3)
                    worth /= 1 + sum([other.type == unit.type for other in column])
                    worth *= _RESOLVE if old in [other.id for other in column] else 1
                    top, leader = (worth, column[0]) if worth > top else (top, leader)
        return leader

    def orders(self, units: Mapping[Hex, list[Counter]], aims: Mapping[str, str]) -> list[Order]:
        """Orders for these units, the farthest from its goal first. `aims` are last turn's."""
        stacks = [self._muster(hex, stack, aims) for hex, stack in units.items()]
        self._share_out(stacks)
        for share in _GIVEN_UP:
            self._give_up(stacks, share)
        strays = [(unit, stack.hex) for stack in stacks for unit in self._attach(stack)]
        ways = {claim.town: claim.ways for claim in self._claims}
        marches = [
            (-ways[goal][stack.hex], Order(tuple(unit.id for unit in column), goal.label))
            for stack in stacks
            for goal, column in stack.columns.items()
        ]
        orders = [order for _, order in sorted(marches)]
        for unit, hex in strays:
            if leader := self._leader(unit, hex, stacks, aims.get(unit.id, "")):
                orders.append(Order((unit.id,), leader=leader.id))
        return orders

    def gate(self) -> str:
        """The gate where fresh troops would do most, once the orders are given."""

        def use(gate: Hex) -> float:
            rates = self._rates(gate, set())
            return max((rate * claim.appeal(_COLUMN, 2) for rate, claim in rates), default=0)

        open_ = gates(self._game, self._side)
        return max(open_, key=use).label if open_ else ""

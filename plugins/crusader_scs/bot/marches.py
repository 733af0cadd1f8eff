"""Sending the units that have nothing to hold or attack towards where they are needed."""

from dataclasses import dataclass, field

from hexwar_core.api import Hex, HexSet, narrow, stock

from ..components import opening
from ..counters import ALLIED, AXIS, Counter, is_artillery, is_hq, is_mobile
from ..victory import tobruk_relieved
from .garrisons import SLOW, lines
from .judgement import circle
from .orders import Orders

_NEIGHBOURHOOD = 4


@dataclass
class Goal:
    hex: Hex
    worth: float
    need: float
    units: list[Counter] = field(default_factory=list)


def _goals(orders: Orders) -> list[Goal]:
    judge, game = orders.judge, orders.game
    goals, enemy = [], game.occupied(judge.enemy)

    def foes(hex: Hex, radius: int) -> float:
        return judge.power(game.units_in(circle(game.board, hex, radius) & enemy))

    for hex, points in opening(game).objectives.items():
        if judge.holds(hex):
            need = 0 if judge.last_word else 0.8 * foes(hex, _NEIGHBOURHOOD + 2) + 2
        else:
            need = foes(hex, 1) + 1.2 * foes(hex, _NEIGHBOURHOOD) + 4
        near = [u for at, stack in orders.stacks.items() if stack and at.distance(hex) < 4
                for u in orders.settled(at)]  # fmt: skip
        taste = 0.7 + 0.6 * judge.knowledge.whim("goal", hex)
        goals.append(Goal(hex, points * taste, need - judge.power(near)))
    posts = lines(game, judge.side)
    if judge.side == AXIS:
        goals += [Goal(hex, 0.25, 2) for hex in posts if not orders.settled(hex)]
    elif posts and not tobruk_relieved(game):
        gate = min(posts, key=lambda hex: sum(map(hex.distance, opening(game).objectives)))
        goals.append(Goal(gate, 1.5, foes(gate, _NEIGHBOURHOOD) + 8))
    return goals


def _assign(orders: Orders, units: list[Counter]) -> list[Goal]:
    """Serve first the goals that give the most for the least strength and time."""
    judge, goals = orders.judge, _goals(orders)
    power = {unit: max(judge.power([unit]), 0.5) for unit in units}

    starts = [(u, orders.place[u], max(u.move * (1 + 0.6 * u.exploits), 1)) for u in units]
    turns, queues = {}, {}
    for goal in goals:
        distance = judge.knowledge.distance_to(goal.hex)
        turns[goal.hex] = {unit: distance[hex] / speed for unit, hex, speed in starts}
        queues[goal.hex] = sorted([(t, unit.index, unit) for unit, t in turns[goal.hex].items()])
    waiting, left = [goal for goal in goals if goal.need > 0], set(units)

    def muster(goal: Goal) -> tuple[float, list[Counter]]:
        party, strength, time = [], 0.0, 0.0
        for march, _, unit in queues[goal.hex]:
            if strength >= goal.need or march > judge.turns_left + 1:
                break
            if unit in left:
                party.append(unit)
                strength += power[unit]
                time += march * power[unit]
        if not party:
            return 0, party
        ready = min(1.0, strength / goal.need) ** 2
        return goal.worth * ready / ((1 + time / strength) * (5 + goal.need) ** 0.5), party

    while waiting and left:
        (merit, party), goal = max(((muster(g), g) for g in waiting), key=lambda o: o[0][0])
        if not merit:
            break
        waiting.remove(goal)
        goal.units = party
        left.difference_update(party)
    busy = [goal for goal in goals if goal.units and goal.worth > 0.5] or goals
    for unit in units:
        if unit in left and busy:
            min(
                busy,
                key=lambda goal: (
                    turns[goal.hex][unit] / (5 + goal.need) ** 0.3 if goal.need > 0 else 99
                ),
            ).units.append(unit)
    return [goal for goal in goals if goal.units]


def march(orders: Orders, *, exploiting: bool) -> None:
    """In the Exploitation Phase the slower units count in each group, though they stand still."""
    judge, game = orders.judge, orders.game
    units = orders.fighters()
    if exploiting:
        units = [
            unit
            for unit, hex in orders.place.items()
            if is_mobile(unit) and not is_artillery(unit) and not is_hq(unit)
            and unit not in orders.reserved
            and (unit in orders.free or (unit.move > SLOW and not judge.hex_worth(hex)))
        ]  # fmt: skip
    # The HQs will follow, so the supplied ground is taken to reach a little farther than it does.
    supplied = game.board.within(judge.supplied, 0 if exploiting else 4)
    if judge.turns_left < 2:
        supplied = game.board.all
    for goal in _assign(orders, units):
        _advance(orders, goal, supplied)


def _advance(orders: Orders, goal: Goal, supplied: HexSet) -> None:
    judge, game, board = orders.judge, orders.game, orders.game.board
    distance = judge.knowledge.distance_to(goal.hex)

    def closest(unit: Counter) -> float:
        speed = float(stock.allowance(game, unit)) if unit in orders.free else 0
        return distance[orders.place[unit]] - speed

    # Nobody runs ahead of the point that enough of the group can reach together.
    units, strength, pace = sorted(goal.units, key=closest), 0.0, 0.0
    enough = min(goal.need, 0.7 * judge.power(units))
    for unit in units:
        strength, pace = strength + judge.power([unit]), closest(unit)
        if strength >= enough:
            break
    ahead = distance.within(int(pace) - 1) if pace > 1 else board.none
    company = board.set(hex for hex in orders.stacks if orders.settled(hex))
    for unit in sorted(set(units) & set(orders.free), key=lambda u: (-closest(u), u.index)):
        hexes = orders.with_room(unit, orders.reach(unit))
        if unit.side == ALLIED and game.hex(unit) in game.charts.fortress and _too_early(orders):
            hexes = narrow(hexes, game.charts.fortress)
        hexes = narrow(hexes, board.all - orders.zones, supplied, board.all - ahead)
        if not hexes:
            continue
        best = distance.nearest(hexes) or hexes
        nearly = hexes & distance.within(int(distance[best[0]]) + 2)
        choice = narrow(nearly or best, company, best)
        hex = orders.threat.lowest(choice)[0]
        orders.send(unit, hex)
        company |= board.set([hex])


def _too_early(orders: Orders) -> bool:
    """The garrison sorties only once the relieving army is near."""
    game, fortress = orders.game, orders.game.charts.fortress
    outside = game.units_in(game.board.within(fortress, 8) - fortress) & game.units(ALLIED)
    return orders.judge.power(outside) < 15 and orders.judge.turns_left > 2

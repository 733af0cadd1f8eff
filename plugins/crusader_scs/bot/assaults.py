"""Choosing what to attack, and moving enough strength next to it."""

from typing import NamedTuple

from hexwar_core.api import Hex, HexSet, ThreatMap, UnitSet, stock

from ..air import AIR_POINTS
from ..counters import ALLIED, Counter, is_artillery, is_hq, is_rommel
from ..movement import stack_allowance
from ..odds import hexside_factor
from ..overrun import overrun_targets
from .garrisons import SLOW
from .judgement import Defence, Judgement
from .orders import Orders

_ENOUGH = 3.5
"""Odds at which more attackers are better used elsewhere."""

_LEAST_GAIN = 1.0


class Overrun(NamedTuple):
    gain: float
    units: tuple[Counter, ...]
    target: Hex


def plan_attacks(orders: Orders) -> None:
    judge, game, board = orders.judge, orders.game, orders.game.board
    reachable = ThreatMap(board)
    for unit in orders.fighters():
        reachable.add(board.within(orders.reach(unit), 1), round(judge.attack(unit)))
    ranked = []
    for target in game.enemy_hexes(judge.side) - reachable.at_most(0):
        defence = judge.defence_of(target)
        odds = min(reachable[target] / max(defence.strength, 0.5), _ENOUGH)
        prospect = judge.knowledge.prospect(
            judge.column(odds * 2, defence._replace(strength=2)), defence.steps
        )
        worth = prospect.defender_steps * defence.step_worth + prospect.clears * _urgency(
            judge, target
        )
        taste = 0.8 + 0.4 * judge.knowledge.whim(game.turn, target)
        ranked.append((worth * taste / (4 + defence.strength) ** 0.5, target, defence))
    committed: set[Counter] = set()
    for _, target, defence in sorted(ranked, reverse=True):
        _try_attack(orders, target, defence, committed)


def _approaches(judge: Judgement) -> HexSet:
    return judge.game.charts.circle(judge.game.charts.fortress, 3)


def _urgency(judge: Judgement, target: Hex) -> float:
    """The worth of the hex, or a share of that of a prize which its units threaten or screen."""
    near = max(judge.hex_worth(hex) / (1 + 2 * hex.distance(target)) for hex in judge.prizes())
    relieves = judge.side == ALLIED and target in _approaches(judge)
    return near + (judge.hex_worth(judge.game.charts.tobruk) / 10 if relieves else 0)


def _is_a_sideshow(judge: Judgement, target: Hex) -> bool:
    """Whether the mobile units should leave a target alone, and make for the victory hexes."""
    charts = judge.game.charts
    if judge.side != ALLIED and target in charts.fortress:
        return True
    near = judge.knowledge.nearest_prize(target)
    if judge.side == ALLIED and target in _approaches(judge):
        return False
    return near > 0 if judge.last_word else judge.turns_left < 4 and near > 2


def _try_attack(orders: Orders, target: Hex, defence: Defence, committed: set[Counter]) -> None:
    judge, game = orders.judge, orders.game
    sides = {h: float(hexside_factor(game, h, target)) for h in target.neighbours}
    beside = game.board.set(hex for hex, factor in sides.items() if factor)
    helpers = [
        u for h in beside for u in orders.settled(h) if judge.attack(u) and u not in committed
    ]
    strength = sum(judge.attack(unit) * sides[orders.place[unit]] for unit in helpers)
    able = [u for u in orders.fighters() if judge.attack(u) and orders.reach(u).bits & beside.bits]
    if _is_a_sideshow(judge, target):
        able = [unit for unit in able if unit.move <= SLOW]
    able.sort(key=lambda unit: game.hex(unit).distance(target) / 4 - judge.attack(unit))
    load = {hex: len(orders.stacks.get(hex, ())) for hex in beside}
    moves: dict[Counter, Hex] = {}
    wanted = defence.strength * (_ENOUGH + defence.shift)
    for unit in able:
        if strength >= wanted:
            break
        here = orders.place[unit]
        room = [h for h in orders.reach(unit) & beside if load[h] - (h == here) < orders.limit]
        if room:
            hex = max(room, key=lambda h: (sides[h], load[h] - (h == here), -orders.threat[h]))
            load[hex] += 1
            if here in load:
                load[here] -= 1
            moves[unit] = hex
            strength += judge.attack(unit) * sides[hex]
    if moves and _worth_it(orders, target, defence, strength, [*helpers, *moves]):
        for unit, hex in moves.items():
            orders.send(unit, hex)
        committed.update(helpers, moves)
        orders.targets.append(target)


def _worth_it(
    orders: Orders, target: Hex, defence: Defence, strength: float, attackers: list[Counter]
) -> bool:
    judge, game = orders.judge, orders.game
    air = game[AIR_POINTS.of(judge.side)] > len(orders.targets)
    column = judge.column(strength, defence, air)
    gain = judge.gain(target, column, defence, attackers) + _urgency(judge, target) / 2
    dug_in = judge.side != ALLIED and target in game.charts.fortress
    if strength < defence.strength * (1 + 2 * dug_in) or gain <= _LEAST_GAIN:
        return False
    return gain > _LEAST_GAIN + _exposure(judge, target, attackers)


def _exposure(judge: Judgement, target: Hex, attackers: list[Counter]) -> float:
    """What it may cost to be left standing among stronger enemies."""
    game, circle = judge.game, judge.game.charts.circle
    if judge.last_word:
        return 0
    near, own = game.units_in(circle(target, 9)), game.units(judge.side)
    enemies, friends = judge.power(near - own), judge.power(near & own | game.group(attackers))
    cut_off = judge.turns_left > 0 and not circle(target, 3) & judge.supplied
    return min(3.0, max(0.0, enemies / friends - 1.2) * 2) + cut_off * judge.power(attackers) / 2


def best_overrun(judge: Judgement, movers: UnitSet[Counter], passed: set[Hex]) -> Overrun | None:
    """The best overrun by a stack that has not been `passed` over for having none."""
    game, found = judge.game, []
    zones, enemy = stock.zones_against(game, judge.side), game.enemy_hexes(judge.side)
    for hex in game.hexes_of(movers):
        if hex in passed:
            continue
        stack = [u for u in game.stack(hex) if u in movers and not is_artillery(u) and not is_hq(u)]
        troops = [unit for unit in stack if judge.attack(unit) and unit.move > 6]
        leader = [unit for unit in stack if is_rommel(unit)]
        if sum(map(judge.attack, troops)) < 4 or (hex in zones and not leader):
            continue
        keeps = judge.hex_worth(hex) and len(game.stack(hex)) == len(troops) + len(leader)
        if keeps or any(map(is_hq, game.stack(hex))):
            continue
        units, points = (*troops, *leader), stack_allowance(game, troops)
        targets = enemy & game.charts.circle(hex, int(points))
        if targets:
            reach = stock.reach(game, troops[0], points)
            targets &= overrun_targets(game, units, reach, points)
        options = _overruns(judge, units, troops, targets)
        found += options
        if not options:
            passed.add(hex)
    return max(found, key=lambda overrun: overrun.gain, default=None)


def _overruns(
    judge: Judgement, units: tuple[Counter, ...], troops: list[Counter], targets: HexSet
) -> list[Overrun]:
    strength, found = sum(map(judge.attack, troops)), []
    for target in targets:
        defence = judge.defence_of(target)
        if strength >= 2 * defence.strength and not _is_a_sideshow(judge, target):
            column = judge.column(strength, defence, len(units) > len(troops))
            gain = judge.gain(target, column, defence, troops) + _urgency(judge, target) / 2
            if gain > _LEAST_GAIN:
                gain -= 1.5 * _exposure(judge, target, troops)
            if gain > _LEAST_GAIN:
                found.append(Overrun(gain, units, target))
    return found

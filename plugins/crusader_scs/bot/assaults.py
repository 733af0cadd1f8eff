"""Choosing what to overrun, shell and attack, and moving enough strength next to it."""

from collections.abc import Sequence
from typing import NamedTuple

from hexwar_core.api import Hex, HexSet, ThreatMap, UnitSet, stock

from ..air import AIR_POINTS
from ..barrage import barrage_points, barrage_range, barrage_shifts, ready_guns
from ..combat import may_join
from ..counters import ALLIED, DG, Counter, is_artillery, is_hq, is_rommel
from ..movement import stack_allowance
from ..odds import hexside_factor
from ..overrun import overrun_targets
from ..table import COMBAT
from .garrisons import SLOW
from .judgement import Defence, Judgement, circle
from .orders import Orders

_ENOUGH = 3.5
"""Odds at which more attackers are better used elsewhere."""

_ENOUGH_POINTS = 18
_LEAST_GAIN = 1.0


class Strike(NamedTuple):
    """An overrun, a barrage or an attack."""

    gain: float
    target: Hex
    units: tuple[Counter, ...]


def plan_attacks(orders: Orders) -> None:
    judge, game, board = orders.judge, orders.game, orders.game.board
    reachable = ThreatMap(board)
    for unit in orders.fighters():
        reachable.add(board.within(orders.reach(unit), 1), round(judge.attack(unit)))
    ranked = []
    for target in game.enemy_hexes(judge.side) - reachable.at_most(0):
        defence = judge.defence_of(target)
        odds = min(reachable[target] / max(defence.strength, 0.5), _ENOUGH)
        column = judge.column(odds * 2, defence._replace(strength=2))
        prospect = judge.knowledge.prospect(column, defence.steps)
        worth = prospect.defender_steps * defence.step_worth
        worth += prospect.clears * _urgency(judge, target)
        taste = 0.8 + 0.4 * judge.knowledge.whim(game.turn, target)
        ranked.append((worth * taste / (4 + defence.strength) ** 0.5, target, defence))
    committed: set[Counter] = set()
    for _, target, defence in sorted(ranked, reverse=True):
        _try_attack(orders, target, defence, committed)


def _approaches(judge: Judgement) -> HexSet:
    return circle(judge.game.board, judge.game.charts.fortress, 3)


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
    game = judge.game
    if judge.last_word:
        return 0
    near, own = game.units_in(circle(game.board, target, 9)), game.units(judge.side)
    enemies, friends = judge.power(near - own), judge.power(near & own | game.group(attackers))
    cut_off = judge.turns_left > 0 and not circle(game.board, target, 3) & judge.supplied
    return min(3.0, max(0.0, enemies / friends - 1.2) * 2) + cut_off * judge.power(attackers) / 2


def best_overrun(judge: Judgement, movers: UnitSet[Counter], passed: set[Hex]) -> Strike | None:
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
        targets = enemy & circle(game.board, hex, int(points))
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
) -> list[Strike]:
    strength, found = sum(map(judge.attack, troops)), []
    for target in targets:
        defence = judge.defence_of(target)
        if strength >= 2 * defence.strength and not _is_a_sideshow(judge, target):
            column = judge.column(strength, defence, len(units) > len(troops))
            gain = judge.gain(target, column, defence, troops) + _urgency(judge, target) / 2
            if gain > _LEAST_GAIN:
                gain -= 1.5 * _exposure(judge, target, troops)
            if gain > _LEAST_GAIN:
                found.append(Strike(gain, target, units))
    return found


def _neighbours(judge: Judgement, target: Hex) -> list[Counter]:
    """The units that are placed to attack a hex, strongest first."""
    game = judge.game
    beside = [unit for hex in target.neighbours for unit in game.stack(hex)]
    units = [u for u in beside if u.side == judge.side and judge.punch(u, game.hex(u), target)]
    return sorted(units, key=lambda unit: -judge.punch(unit, game.hex(unit), target))


def best_barrage(judge: Judgement, targets: HexSet) -> Strike | None:
    """Soften what is about to be attacked; failing that, hit what is strongest."""
    game, table, found = judge.game, judge.game.charts.barrage, []
    guns = ready_guns(game)
    for target in targets & barrage_range(game, game.hexes_of(guns)):
        shift = sum(each.amount for each in barrage_shifts(game, target, judge.side))
        in_range = guns & game.units_in(barrage_range(game, target))
        firing: list[Counter] = []
        for gun in sorted(in_range, key=lambda gun: -gun.barrage):
            if barrage_points(game, firing, 0) < _ENOUGH_POINTS - 4 * shift:
                firing.append(gun)
        column = table.clamp(table.column_for(barrage_points(game, firing, 0))) + shift
        steps, disorganized = judge.knowledge.shelling(table.clamp(column))
        defence = judge.defence_of(target)
        fresh = [unit for unit in game.stack(target) if not game.has(unit, DG)]
        attack = sum(map(judge.attack, _neighbours(judge, target)))
        softening = 3 + judge.hex_worth(target) / 4 if attack >= defence.strength else 0
        gain = steps * defence.step_worth + disorganized * (softening + judge.power(fresh) / 5)
        found.append(Strike(gain, target, tuple(firing)))
    best = max(found, key=lambda strike: strike.gain, default=None)
    return best if best is not None and best.gain > 0 else None


def best_attack(judge: Judgement, targets: HexSet) -> Strike | None:
    game, found = judge.game, []
    air = min(game[AIR_POINTS.of(judge.side)], 1)
    for target in targets:
        defence, top = judge.defence_of(target), len(COMBAT.data(game).headings) - 1
        units: list[Counter] = []
        strength, column = 0.0, 0
        for unit in _neighbours(judge, target):
            if column == top and _has_other_targets(judge, unit, target, targets):
                continue
            units.append(unit)
            strength += judge.punch(unit, game.hex(unit), target)
            column = judge.column(strength, defence, leaders(judge, units))
        if not units:
            continue
        hqs = may_join(game, stock.combat_for(game, [target], units)) & game.such_that(is_hq)
        units += list(hqs)[:1]
        column = judge.column(strength, defence, leaders(judge, units) + air)
        last_chance = not judge.turns_left and judge.hex_worth(target)
        if last_chance or (2 * strength > defence.strength and column >= judge.knowledge.even_odds):
            found.append(Strike(judge.gain(target, column, defence, units), target, tuple(units)))
    best = max(found, key=lambda strike: strike.gain, default=None)
    return best if best is not None and best.gain > _LEAST_GAIN / 2 else None


def _has_other_targets(judge: Judgement, unit: Counter, target: Hex, targets: HexSet) -> bool:
    return any(hex != target and hex in targets for hex in judge.game.hex(unit).neighbours)


def leaders(judge: Judgement, attackers: Sequence[Counter]) -> int:
    """The shifts that an HQ and Rommel give these attackers."""
    game = judge.game
    led = any(is_rommel(other) for unit in attackers for other in game.stack(game.hex(unit)))
    return led + any(map(is_hq, attackers))


def air_for(
    judge: Judgement, target: Hex, attackers: Sequence[Counter], against: int | None
) -> int:
    """Spend air points while each is worth more than keeping it. `against` is None in defence."""
    game, defence = judge.game, judge.defence_of(target)
    strength = sum(judge.punch(unit, game.hex(unit), target) for unit in attackers)
    shift, sign = leaders(judge, attackers) - (against or 0), -1 if against is None else 1
    left = game[AIR_POINTS.of(judge.side)]
    # The side that plays first must keep something for the rest of the turn.
    price = 1.5 if game.side == game.sides[0] else 0.9

    def profit(points: int) -> float:
        column = judge.column(strength, defence, shift + sign * points)
        return sign * judge.gain(target, column, defence, attackers) - price * points

    return max(range(left + 1), key=profit)

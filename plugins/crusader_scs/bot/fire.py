"""Choosing barrages and attacks with the units as they stand."""

from typing import NamedTuple

from hexwar_core.api import Hex, HexSet, stock

from ..air import AIR_POINTS
from ..barrage import barrage_points, barrage_range, barrage_shifts, ready_guns
from ..combat import may_join
from ..counters import DG, Counter, is_hq, is_rommel
from ..odds import hexside_factor
from ..table import COMBAT
from .judgement import Judgement

_ENOUGH_POINTS = 18
_LEAST_GAIN = 0.5


class Strike(NamedTuple):
    gain: float
    target: Hex
    units: tuple[Counter, ...]


def _neighbours(judge: Judgement, target: Hex) -> list[Counter]:
    """The units that could still attack a hex, strongest first."""
    game = judge.game
    units = [
        unit
        for hex in target.neighbours
        for unit in game.stack(hex)
        if unit.side == judge.side
        and judge.attack(unit)
        and not game.has(unit, stock.SELECTED)
        and hexside_factor(game, hex, target)
    ]
    return sorted(units, key=lambda unit: -judge.punch(unit, game.hex(unit), target))


def best_barrage(judge: Judgement, targets: HexSet) -> Strike | None:
    """Soften what is about to be attacked; failing that, hit what is strongest."""
    game, table, found = judge.game, judge.game.charts.barrage, []
    guns = ready_guns(game)
    for target in targets & barrage_range(game, game.hexes_of(guns)):
        shift = sum(each.amount for each in barrage_shifts(game, target, judge.side))
        firing: list[Counter] = []
        for gun in sorted(
            guns & game.units_in(barrage_range(game, target)), key=lambda g: -g.barrage
        ):
            if barrage_points(game, firing, 0) < _ENOUGH_POINTS - 4 * shift:
                firing.append(gun)
        column = table.clamp(table.column_for(barrage_points(game, firing, 0))) + shift
        steps, disorganized = judge.knowledge.shelling(table.clamp(column))
        defence, fresh = (
            judge.defence_of(target),
            [u for u in game.stack(target) if not game.has(u, DG)],
        )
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
        units += [
            unit for unit in may_join(game, stock.combat_for(game, [target], units)) if is_hq(unit)
        ][:1]
        column = judge.column(strength, defence, leaders(judge, units) + air)
        last_chance = not judge.turns_left and judge.hex_worth(target)
        if last_chance or (2 * strength > defence.strength and column >= judge.knowledge.even_odds):
            found.append(Strike(judge.gain(target, column, defence, units), target, tuple(units)))
    best = max(found, key=lambda strike: strike.gain, default=None)
    return best if best is not None and best.gain > _LEAST_GAIN else None


def _has_other_targets(judge: Judgement, unit: Counter, target: Hex, targets: HexSet) -> bool:
    return any(hex != target and hex in targets for hex in judge.game.hex(unit).neighbours)


def leaders(judge: Judgement, attackers: list[Counter]) -> int:
    """The shifts that an HQ and Rommel give these attackers."""
    game = judge.game
    led = any(is_rommel(other) for unit in attackers for other in game.stack(game.hex(unit)))
    return led + any(map(is_hq, attackers))


def air_for(judge: Judgement, target: Hex, attackers: list[Counter], against: int | None) -> int:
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

"""What a shot is worth."""

from collections.abc import Iterator, Mapping
from math import ceil
from typing import NamedTuple

from hexwar_core.api import UnitSet, Verb

from ..components import Game
from ..counters import ABOARD, GUN, TANK, Piece, Weapon
from ..fire import ASSAULT, FIRE, FIRE_RAPID, MG, MG_RAPID, assault_on, assault_test, may_assault
from ..gunnery import AIMED, RAPID, Shot, can_hit, may_fire_rapidly, shots_fired, to_hit
from ..hits import HULL, TURRET, hull_down, soft_number, thickness
from ..sight import seen_by

_TELLING = 0.7
"""The share of penetrations that count as kills."""
_HULL_SHARE = (0.6, 0.3, 0.0)
_CONSIDERED = 4


class Order(NamedTuple):
    worth: float
    kill: float
    verb: Verb
    target: Piece


def value(game: Game, unit: Piece) -> float:
    hex = game.hex(unit)
    if unit.weapon is None:
        laden = unit.carrier and any(game.has(other, ABOARD) for other in game.stack(hex))
        return 0.9 if laden else 0.1
    worth = {TANK: 1.6, GUN: 1.3}.get(unit.kind, 1.0)
    return worth + 0.5 * (hex in game.charts.town)


def pierces(penetration: int, plate: float) -> float:
    if not penetration:
        return 0
    return max(0, min(10, 11 - ceil((100 * plate / penetration - 75) / 5))) / 10


def lethality(game: Game, shot: Shot) -> float:
    """The chance that a hit puts the target out of action."""
    target = shot.target
    if target.armour is None:
        return soft_number(game, shot.weapon, target) / 100
    power = shot.weapon.bands[game.hex(shot.firer).distance(game.hex(target))].penetration
    turret = 0.4 * pierces(power, thickness(game, shot, TURRET))
    hull = _HULL_SHARE[hull_down(game, target)] * pierces(power, thickness(game, shot, HULL))
    return _TELLING * (turret + hull)


def can_hurt(unit: Piece, target: Piece) -> bool:
    """Whether it is worth closing with a target."""
    if unit.weapon is None or target.armour is None:
        return unit.weapon is not None
    return pierces(unit.weapon.bands[0].penetration, target.armour.side) >= 0.5


def _ways(game: Game, unit: Piece, target: Piece) -> Iterator[tuple[float, Verb]]:
    arms: list[tuple[Weapon | None, Verb, Verb]] = [(unit.weapon, FIRE, FIRE_RAPID)]
    if target.armour is None:
        arms.append((unit.machine_gun, MG, MG_RAPID))
    for weapon, single, rapid in arms:
        if weapon is None or not can_hit(game, unit, weapon, target):
            continue
        shot = Shot(unit, target, weapon, AIMED)
        if deadly := lethality(game, shot):
            needs = to_hit(game, shot).needs
            yield deadly * needs / 100, single
            if may_fire_rapidly(game, unit, weapon):
                each = deadly * max(1, needs - game.charts.modifiers.rapid_fire) / 100
                yield 1 - (1 - each) ** shots_fired(game, shot._replace(manner=RAPID)), rapid
    if may_assault(game, unit, target):
        risk = (101 - game.charts.numbers.assault_fails_from) / 100
        yield assault_test(game, assault_on(game, unit, target)).needs / 100 - risk / 2, ASSAULT


def best_order(
    game: Game, unit: Piece, foes: UnitSet[Piece], survival: Mapping[Piece, float]
) -> Order | None:
    """The best attack from where a unit stands, given the fire that each foe is under already."""
    hex, best = game.hex(unit), None

    def promise(target: Piece) -> float:
        share = survival.get(target, 1) * (1 if can_hurt(unit, target) else 0.1)
        return -share * (1 if target.weapon else 0.4) / (8 + hex.distance(game.hex(target)))

    for target in sorted(seen_by(game, unit, foes), key=promise)[:_CONSIDERED]:
        for kill, verb in _ways(game, unit, target):
            worth = kill * value(game, target) * survival.get(target, 1)
            if best is None or worth > best.worth:
                best = Order(worth, kill, verb, target)
    return best

"""Rolling a shot: hit, location, penetration and damage. Nothing here changes the table."""

from dataclasses import dataclass, field

from hexwar_core.api import D10, D100, RollUnder, rule

from .charts import TOWN
from .components import Game
from .counters import EMPLACED, REFEREE, SOFT_VEHICLE, Piece, Weapon
from .gunnery import FRONT, REAR, Shot, aspect, to_hit

MISS, HIT, NO_EFFECT, PIERCED = "miss", "hit", "no effect", "penetrates"
TURRET, HULL = "turret", "hull"
PIN, IMMOBILISE, DISARM, DESTROY = "pinned", "immobilised", "disarmed", "destroyed"
LASTING = (IMMOBILISE, DISARM)
BEST_SHOT = 10


@dataclass(frozen=True)
class Rolled:
    """What some dice did. Two are equal whatever their `account`, so exact odds can merge them."""

    outcome: str
    account: str = field(compare=False, repr=False)


@rule("K9", "A vehicle in a deir is hull down one", provenance="rulebook")
def hull_down(game: Game, unit: Piece) -> int:
    return game.charts.terrain[game.hex(unit).terrain].hull_down


def part_hit(game: Game, target: Piece, roll: int) -> str:
    numbers, level = game.charts.numbers, hull_down(game, target)
    if level and roll >= (numbers.hull_down_1_from if level == 1 else numbers.hull_down_2_from):
        return MISS
    return TURRET if roll <= numbers.turret_up_to else HULL


def thickness(game: Game, shot: Shot, part: str) -> float:
    armour, side = shot.target.armour, aspect(game, shot.target, game.hex(shot.firer))
    assert armour is not None
    if side == FRONT:
        return armour.turret_front if part == TURRET else armour.hull_front
    return armour.side * (game.charts.numbers.rear_armour_percent if side == REAR else 100) / 100


def punch(game: Game, shot: Shot, roll: int) -> float:
    distance = game.hex(shot.firer).distance(game.hex(shot.target))
    base = game.charts.base
    percent = base.penetration_percent + base.penetration_percent_per_pip * roll
    return shot.weapon.bands[distance].penetration * percent / 100


def can_penetrate(game: Game, shot: Shot) -> bool:
    parts = {part_hit(game, shot.target, roll) for roll in D10.faces} - {MISS}
    return any(punch(game, shot, BEST_SHOT) >= thickness(game, shot, part) for part in parts)


def soft_number(game: Game, weapon: Weapon, target: Piece) -> int:
    number = weapon.soft + game.charts.numbers.soft_vehicle_bonus * (target.kind == SOFT_VEHICLE)
    sheltered = game.has(target, EMPLACED) or game.hex(target).terrain == TOWN
    return number * game.charts.base.shelter_percent // 100 if sheltered else number


@rule("B8", "A hit on a soft target destroys it on the weapon's soft value, and otherwise pins")
async def hit_soft(game: Game, firer: Piece, weapon: Weapon, target: Piece) -> Rolled:
    test = RollUnder(soft_number(game, weapon, target))
    destroyed, roll = await test.roll(game, "effect", firer, target, seen_by=REFEREE)
    outcome = DESTROY if destroyed else PIN
    return Rolled(outcome, f"effect {roll} against {test.needs}: {outcome}")


@rule("B8", "A d10 finds turret or hull, and hull down turns low hits into misses")
async def locate(game: Game, shot: Shot) -> Rolled:
    roll = await game.roll(D10, "location", shot.firer, seen_by=REFEREE)
    part = part_hit(game, shot.target, roll)
    side = aspect(game, shot.target, game.hex(shot.firer))
    told = "hull down, a miss (K9)" if part == MISS else f"{part} {side}"
    return Rolled(part, f"location {roll}: {told}")


@rule("B8", "A shot penetrates if 80% to 125% of its penetration, by a d10, matches the armour")
async def penetrate(game: Game, shot: Shot, part: str) -> Rolled:
    roll = await game.roll(D10, "penetration", shot.firer, seen_by=REFEREE)
    depth, plate = punch(game, shot, roll), thickness(game, shot, part)
    outcome = PIERCED if depth >= plate else NO_EFFECT
    return Rolled(outcome, f"{depth:g} mm against {plate:g}: {outcome}")


@rule("B8", "A penetration destroys on 1-60, immobilises or disarms on 61-80, and otherwise pins")
async def damage(game: Game, shot: Shot, part: str) -> Rolled:
    numbers = game.charts.numbers
    roll = await game.roll(D100, "effect", shot.firer, seen_by=REFEREE)
    outcome = DESTROY if roll <= numbers.destroyed_up_to else PIN
    if numbers.destroyed_up_to < roll <= numbers.damaged_up_to:
        outcome = DISARM if part == TURRET else IMMOBILISE
    return Rolled(outcome, f"effect {roll}: {outcome}")


@rule("B7", "Each shot is rolled by itself")
async def strike(game: Game, shot: Shot) -> Rolled:
    hit, roll = await to_hit(game, shot).roll(game, "hit", shot.firer, seen_by=REFEREE)
    outcome = HIT if hit else MISS
    return Rolled(outcome, f"roll {roll}: {outcome}")


@rule("B8", "Against armour, a hit is located, and must penetrate to do damage")
async def one_shot(game: Game, shot: Shot) -> Rolled:
    stages = [await strike(game, shot)]
    if stages[-1].outcome == HIT and shot.target.armour is None:
        stages.append(await hit_soft(game, shot.firer, shot.weapon, shot.target))
    elif stages[-1].outcome == HIT:
        stages.append(part := await locate(game, shot))
        if part.outcome != MISS:
            stages.append(await penetrate(game, shot, part.outcome))
        if stages[-1].outcome == PIERCED:
            stages.append(await damage(game, shot, part.outcome))
    outcome = NO_EFFECT if stages[-1].outcome == MISS else stages[-1].outcome
    return Rolled(outcome, "; ".join(stage.account for stage in stages))

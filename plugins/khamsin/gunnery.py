"""Aiming: what a unit has plotted, what it can fire at, and the number that it needs."""

from dataclasses import dataclass, field
from typing import NamedTuple

from hexwar_core.api import (
    EventType,
    Hex,
    Marker,
    Modifier,
    RollUnder,
    UnitSet,
    Var,
    Verb,
    override,
    rule,
    stock,
)

from .components import Game
from .counters import (
    ABOARD,
    DIRECTIONS,
    DISARMED,
    FACING,
    FIRE_USED,
    HAS_FIRED,
    MOVED,
    PINNED,
    TURN_USED,
    Piece,
    Weapon,
    is_armed,
    is_crew,
)
from .hearing import is_alert
from .sight import cab_hides, in_sight
from .sightings import is_hidden

WATCH = Verb("watch", DIRECTIONS)
REGISTER = Verb("register", "hex")
BOMBARD = Verb("bombard", "hex")

WATCHES: Var[tuple[tuple[Piece, str], ...]] = Var("watches", (), until="turn", secret=True)
"""A side's plots of opportunity fire: each unit and its sextant."""
MISSIONS: Var[tuple[tuple[Piece, str, Hex], ...]] = Var("missions", (), until="turn", secret=True)
"""A side's artillery orders: each gun, the name of its verb, and the hex."""
REGISTERED: Var[Hex | None] = Var("registered", None, secret=True)
ROUNDS = Var("rounds", 0, secret=True)


def plotters(game: Game, side: str) -> UnitSet[Piece]:
    return game.group([unit for unit, _ in game[WATCHES.of(side)]])


def cancel_plot(game: Game, unit: Piece) -> None:
    watches = WATCHES.of(unit.side)
    if unit in dict(game[watches]):
        game[watches] = tuple([plot for plot in game[watches] if plot[0] is not unit])


AIMED, RAPID, OPPORTUNITY, REACT_B, REACT_C = "aimed", "rapid", "opportunity", "B", "C"
FRONT, SIDE, REAR = "front", "side", "rear"

REACTED = Marker("reacted", until="turn", secret=True)
LAST_SHOT: Var[tuple[Piece, int, Hex, Hex] | None] = Var("last_shot", None, secret=True)
"""A unit's last target, the turn, and where the two stood."""

UNREGISTERED = EventType("unregistered", "{unit} must register again to fire as artillery", 2)


class Shot(NamedTuple):
    """One unit's fire for the turn. A `fleeing` target counts as moving."""

    firer: Piece
    target: Piece
    weapon: Weapon
    manner: str
    fleeing: bool = False


@dataclass(frozen=True)
class Volley(stock.Combat[Piece]):
    """Direct fire, as the shared rules see it."""

    shot: Shot = field(kw_only=True)


def volley_of(game: Game, shot: Shot) -> Volley:
    origins, targets = (game.hex(shot.firer),), (game.hex(shot.target),)
    return Volley(targets, (shot.firer,), (shot.target,), origins=origins, shot=shot)


def able_to_fire(game: Game, units: UnitSet[Piece]) -> UnitSet[Piece]:
    return (
        units.only(game.such_that(is_armed), "B7", "is unarmed")
        .unless(game.marked(ABOARD), "B3", "is aboard a truck")
        .unless(game.marked(TURN_USED), "B3", "has spent its turn unloading")
        .unless(game.marked(DISARMED), "B8", "is disarmed")
        .unless(game.marked(FIRE_USED), "B7", "has fired this turn")
    )


@rule("B1", "The front is within 60 degrees of the facing, and the rear within 30 of dead astern")
def aspect(game: Game, unit: Piece, other: Hex) -> str:
    in_arc, hex, facing = game.charts.compass.in_arc, game.hex(unit), FACING.of(game, unit)
    if in_arc(hex, facing, other, game.charts.base.front_arc):
        return FRONT
    return REAR if in_arc(hex, (facing + 3) % 6, other, game.charts.base.rear_arc) else SIDE


@rule("B1", "A gun that does not traverse fires to its front, or pivots and fires at +20")
def must_pivot(game: Game, unit: Piece, target: Hex) -> bool:
    return unit.fixed and aspect(game, unit, target) != FRONT


@rule(
    "K15",
    "A 25-pounder spends an anti-tank round on each shot at armour",
    provenance="rulebook",
    ruling="It traverses freely. It has one box of 2d6 rounds: see `boxes_per_gun`.",
)
def spends_rounds(game: Game, firer: Piece, target: Piece) -> bool:
    return firer.artillery and target.armour is not None


def lacks_rounds(game: Game, firer: Piece, target: Piece) -> bool:
    return spends_rounds(game, firer, target) and not game[ROUNDS.of(firer)]


@override(stock.may_attack)
def may_attack(game: Game, unit: Piece, target: Hex) -> bool:
    """Whether a hex is in a unit's sight and range. Every attack but a barrage asks this."""
    start, weapons = game.hex(unit), (unit.weapon, unit.machine_gun)
    if not any(weapon and start.distance(target) <= weapon.reach for weapon in weapons):
        return False
    is_blind = unit.cab and cab_hides(game, unit, target)
    return not is_blind and bool(in_sight(game, start, game.board.set([target])))


def can_hit(game: Game, firer: Piece, weapon: Weapon, target: Piece) -> bool:
    """Whether a target is in range, and the weapon has shot for that kind of target."""
    distance = game.hex(firer).distance(game.hex(target))
    if distance > weapon.reach or lacks_rounds(game, firer, target):
        return False
    return target.armour is None or weapon.bands[distance].penetration > 0


def best_weapon(game: Game, firer: Piece, target: Piece) -> Weapon | None:
    """What a crew uses when there is no time for orders: the likeliest to destroy the target."""
    if not stock.may_attack(game, firer, game.hex(target)):
        return None
    distance = game.hex(firer).distance(game.hex(target))

    def worth(weapon: Weapon) -> int:
        band = weapon.bands[distance]
        return band.hit * (band.penetration if target.armour else weapon.soft)

    weapons = [
        w for w in (firer.weapon, firer.machine_gun) if w and can_hit(game, firer, w, target)
    ]
    return max(weapons, key=worth, default=None)


@rule("B7", "A weapon that has not moved and is not pinned may fire its rate in shots, each at +10")
def may_fire_rapidly(game: Game, firer: Piece, weapon: Weapon) -> bool:
    """Nor may a unit that has been in a REACT this turn (K22)."""
    unsettled = (MOVED, PINNED, REACTED.of(firer.side))
    return weapon.rate > 1 and not any(game.has(firer, marker) for marker in unsettled)


def shots_fired(game: Game, shot: Shot) -> int:
    count = shot.weapon.rate if shot.manner == RAPID else 1
    if spends_rounds(game, shot.firer, shot.target):
        return min(count, game[ROUNDS.of(shot.firer)])
    return count


@rule(
    "K22",
    "In a REACT, B is at +45 and C at +35 on top of other modifiers, with no rapid fire",
    provenance="rulebook",
    ruling="They are penalties, so a low roll hits.",
)
def react_penalty(game: Game, shot: Shot) -> Modifier | None:
    if shot.manner not in (REACT_B, REACT_C) or is_alert(game, shot.firer):
        return None
    table = game.charts.modifiers
    amount = table.react_b if shot.manner == REACT_B else table.react_c
    return Modifier(amount, f"REACT {shot.manner}", "K22")


def notches(game: Game, combat: stock.Combat[Piece]) -> tuple[Modifier, ...]:
    """An attack's notches, as modifiers to its d100."""
    shifts = stock.all_shifts(game, combat)
    return tuple(
        [
            Modifier(-game.charts.base.notch * count, why, cited)
            for count, why, cited in shifts
            if count
        ]
    )


@rule(
    "B7",
    "A shot hits if a d100 plus its modifiers is at most the hit number; 1 hits and 100 misses",
    ruling="Turning on the spot counts as moving.",
)
def to_hit(game: Game, shot: Shot) -> RollUnder:
    firer, target, table = shot.firer, shot.target, game.charts.modifiers
    start, end = game.hex(firer), game.hex(target)
    firer_moves = game.has(firer, MOVED) or shot.manner == REACT_B
    target_moves = game.has(target, MOVED) or shot.fleeing
    ranged_in = game[LAST_SHOT.of(firer)] == (target, game.turn - 1, start, end)
    cover = game.charts.terrain[end.terrain].cover
    conditions = (
        (firer_moves, table.firer_moved, "firer moving"),
        (target_moves, table.target_moved, "target moving"),
        (shot.manner == RAPID, table.rapid_fire, "rapid"),
        (shot.manner == OPPORTUNITY, table.opportunity_fire, "opportunity"),
        (game.has(firer, PINNED), table.firer_pinned, "pinned"),
        (must_pivot(game, firer, end), table.pivot, "pivot"),
        (is_crew(target), table.small_target, "small target"),
        (cover == "all" or (cover == "soft" and not target.armour), table.cover, "cover"),
        (ranged_in and not (firer_moves or target_moves), table.same_target, "same target"),
    )
    modifiers = [
        Modifier(amount, reason, None) for holds, amount, reason in conditions if holds and amount
    ]
    if penalty := react_penalty(game, shot):
        modifiers.insert(0, penalty)
    number = shot.weapon.bands[start.distance(end)].hit
    return RollUnder(number, (*modifiers, *notches(game, volley_of(game, shot))), naturals=True)


def give_away(game: Game, unit: Piece) -> None:
    """Firing uses a unit's fire for the turn, and ends its concealment for good."""
    game.mark(unit, FIRE_USED)
    game.mark(unit, HAS_FIRED)


def note_fire(game: Game, shot: Shot) -> None:
    """What firing does to the firer."""
    firer, start, end = shot.firer, game.hex(shot.firer), game.hex(shot.target)
    if spends_rounds(game, firer, shot.target):
        game[ROUNDS.of(firer)] -= shots_fired(game, shot)
        lose_registration(game, firer)
    if must_pivot(game, firer, end):
        FACING.turn(game, firer, game.charts.compass.sextant(start, end))
    known = not is_hidden(game, shot.target)
    game[LAST_SHOT.of(firer)] = (shot.target, game.turn, start, end) if known else None
    # An opportunity shot carries out the plot, which goes on holding the unit in its place.
    if shot.manner != OPPORTUNITY:
        cancel_plot(game, firer)


@rule(
    "K16",
    "A 25-pounder that fires anti-tank is not artillery that turn, and must register again",
    provenance="rulebook",
    ruling="Anti-tank fire is a shot at armour. The period of action is the turn.",
)
def lose_registration(game: Game, gun: Piece) -> None:
    if game[REGISTERED.of(gun)] is not None:
        game[REGISTERED.of(gun)] = None
        game.emit(UNREGISTERED, "K16", seen_by=[gun.side], unit=gun)

"""Carrying out a leg of a move, hex by hex, until it ends or something interrupts it."""

from collections.abc import Sequence
from typing import NamedTuple

from hexwar_core.api import EventType, Hex, Var, override, rule, stock

from .components import Game
from .contact import after_step, encounter, is_under_way, reactions
from .counters import EMPLACED, FACING, MOVED, Piece, is_vehicle
from .gunnery import cancel_plot
from .hammada import FOUND, JOLTED, ROCKS, discovers, found, must_roll
from .legs import (
    Path,
    can_move,
    gear_factor,
    heading,
    hexes_left,
    open_hexes,
    points_left,
    row_to,
    spend,
    stride,
    terrain_cost,
    turning_cost,
)
from .sight import is_watched
from .sightings import (
    is_hidden,
    lose_sight,
    put_on_table,
    reporters,
    return_to_map,
    slip_away,
    witnesses,
)
from .transport import party

UNDER_WAY: Var[tuple[Piece, Path, bool, bool] | None] = Var("under_way", None, secret=True)
"""A side's leg in progress, as the fields of a `Leg`."""
TRAIL: Var[Path] = Var("trail", (), secret=True)
"""The part of the present leg that a side has watched, and that its log has yet to tell."""

FOLLOWED = EventType("followed", "The {side:title} side keeps {units} in sight as far as {hex}")
BLOCKED = EventType("blocked", "{unit} runs into the enemy, and stops short of {hex}")


class Leg(NamedTuple):
    unit: Piece
    route: Path
    backwards: bool = False
    fleeing: bool = False


def start_leg(game: Game, leg: Leg) -> None:
    game[UNDER_WAY.of(leg.unit.side)] = (leg.unit, leg.route, leg.backwards, leg.fleeing)
    for side in game.sides:
        game[TRAIL.of(side)] = ()


def leg_of(game: Game, side: str) -> Leg | None:
    fields = game[UNDER_WAY.of(side)]
    return None if fields is None else Leg(*fields)


def order_leg(game: Game, unit: Piece, hex: Hex, backwards: bool) -> None:
    start_leg(game, Leg(unit, row_to(game, unit, hex), backwards))


def tell_leg(game: Game, leg: Leg) -> None:
    """Tell each side what it has watched. A pause that it did not notice leaves no trace."""
    side, enemy = leg.unit.side, game.opponent(leg.unit.side)
    units, cited = party(game, leg.unit), "K17" if leg.fleeing else "B2"
    if trail := game[TRAIL.of(side)]:
        audience = game.sides if game[TRAIL.of(enemy)] == trail else (side,)
        game.move(units, trail[-1], cited, path=trail, seen_by=audience)
        for each in audience:
            game[TRAIL.of(each)] = ()
    _tell_part(game, enemy, units)


def _tell_part(game: Game, side: str, units: Sequence[Piece]) -> None:
    """Tell a side the part of an enemy's leg that it has watched."""
    if trail := game[TRAIL.of(side)]:
        game[TRAIL.of(side)] = ()
        game.emit(
            FOLLOWED, "K3", seen_by=[side], side=side, units=tuple(units), origin=trail[0],
            hex=trail[-1], path=trail,
        )  # fmt: skip


def end_leg(game: Game, leg: Leg) -> None:
    game[UNDER_WAY.of(leg.unit.side)] = None
    if game.on_map(leg.unit):
        tell_leg(game, leg)


@rule(
    "K20",
    "A unit that gets out of sight, and into no other enemy's, goes back to map movement",
    provenance="rulebook",
    ruling=(
        "It leaves the table in the last hex where it is seen, and the enemy keeps that as a dated "
        "sighting. A mover may go on with what it has left."
    ),
)
def get_away(game: Game, units: Sequence[Piece], hex: Hex) -> None:
    """Call this before the units enter the hex."""
    enemy = game.opponent(units[0].side)
    on_show = game.options.fog.enabled and not is_hidden(game, units[0])
    if on_show and hex != game.hex(units[0]) and not is_watched(game, hex, reporters(game, enemy)):
        _tell_part(game, enemy, units)
        return_to_map(game, enemy, units, "K20")


def stir(game: Game, unit: Piece) -> None:
    """What any movement does to a unit and its load."""
    for each in party(game, unit):
        slip_away(game, each)
    game.mark(unit, MOVED)
    game.mark(unit, EMPLACED, False)
    cancel_plot(game, unit)


@rule(
    "B2",
    "No unit enters an enemy's hex",
    ruling="One that is ordered into a hidden enemy stops short, and that enemy is sighted.",
)
def runs_into_enemy(game: Game, unit: Piece, hex: Hex) -> bool:
    return hex in game.enemy_hexes(unit.side)


def blunder(game: Game, unit: Piece, hex: Hex) -> None:
    game.emit(BLOCKED, "B2", seen_by=[unit.side], unit=unit, hex=hex)
    put_on_table(game, unit.side, game.stack(hex), "B2")


@override(stock.go)
def go(
    game: Game, units: Sequence[Piece], path: Path, cited: str, event: EventType = stock.MOVED
) -> None:
    """The log waits for `tell_leg`, and a town hex is taken once it is known who saw the step."""
    get_away(game, units, path[-1])
    for unit in units:
        game.put(unit, path[-1])
    for side in witnesses(game, units[0]):
        trail = TRAIL.of(side)
        game[trail] = (game[trail] or path[:1]) + path[1:]


def feel_the_ground(game: Game, unit: Piece) -> bool:
    """Say whether a unit has found hammada, and note whether it owes a breakdown roll."""
    if must_roll(game, unit):
        game[JOLTED.of(unit.side)] = unit
    return discovers(game, unit, game.hex(unit))


def tell_of_hammada(game: Game, unit: Piece) -> None:
    game.emit(FOUND, "K8", seen_by=[unit.side], unit=unit, hex=game.hex(unit))


def settle(game: Game, unit: Piece) -> None:
    """A unit that is set down in hammada learns of it, but owes no roll."""
    if discovers(game, unit, game.hex(unit)):
        game.reveal()
        tell_of_hammada(game, unit)


async def drive_on(game: Game, side: str) -> None:
    """Go on with a side's leg. It stays under way if a roll, a REACT or a shot must come first."""
    leg = leg_of(game, side)
    assert leg is not None
    if not can_move(game, unit := leg.unit):
        end_leg(game, leg)
        return lose_sight(game, side)
    open_ = open_hexes(game, unit, game.board.set(leg.route))
    now, origin, facing = encounter(game, unit), game.hex(unit), FACING.of(game, unit)
    rocks, jolted, gear = game.marked(ROCKS), JOLTED.of(side), gear_factor(game, leg.backwards)
    known = found(game, side)
    for number, hex in enumerate(leg.route, 1):
        direction = heading(game.charts.survey.bearing(origin, hex), leg.backwards)
        turn = turning_cost(game, unit, facing, direction)
        too_dear = turn + gear * terrain_cost(game, unit, hex, known) > points_left(game, unit)
        if hex not in open_ or too_dear or stride(game, unit, hex, known) > hexes_left(game, unit):
            break
        if runs_into_enemy(game, unit, hex):
            end_leg(game, leg)
            if number > 1:
                lose_sight(game, side)
            return blunder(game, unit, hex)
        if number == 1:
            stir(game, unit)
        cost = turn + gear * terrain_cost(game, unit, hex, rocks)
        spend(game, unit, cost, stride(game, unit, hex, rocks))
        if (number == 1 or direction != facing) and is_vehicle(unit):
            FACING.turn(game, unit, facing := direction)
        stock.go(game, party(game, unit), (origin, hex), "B2")
        origin, surprised = hex, feel_the_ground(game, unit)
        before, now = now, encounter(game, unit)
        sights = now.seen and any(is_hidden(game, other) for other in now.seen)
        if surprised or game[jolted] or (sights and unit.radio) or hex in game.charts.town:
            tell_leg(game, leg)
        if surprised:
            tell_of_hammada(game, unit)
        stopped = after_step(game, unit, before, now) or surprised
        if stopped and (not leg.fleeing or reactions(game, side)):
            break
        if game[jolted] or is_under_way(game):
            game[UNDER_WAY.of(side)] = (unit, leg.route[number:], leg.backwards, leg.fleeing)
            return None
    end_leg(game, leg)
    return lose_sight(game, side)

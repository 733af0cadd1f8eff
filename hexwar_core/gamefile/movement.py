"""A game file's movement: its phases' limits, zones, and leaving the map."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from hexwar_core.engine.actions import Action, Offers, Verb
from hexwar_core.engine.caching import cached_briefly
from hexwar_core.engine.events import EventType
from hexwar_core.engine.pieces import UnitSet, Var
from hexwar_core.engine.rules import rule
from hexwar_core.gamefile.components import Counter, Game, this_phase
from hexwar_core.gamefile.conditions import supply_factor, weather_effect
from hexwar_core.gamefile.ground import of_the_phase
from hexwar_core.gamefile.settings import Settings
from hexwar_core.grid.board import Hex, HexSet
from hexwar_core.grid.mobility import Points, Reach
from hexwar_core.rules import movement
from hexwar_core.rules.ground import entry, mobility
from hexwar_core.rules.parts import Part, local_rule, override
from hexwar_core.rules.stacking import with_room
from hexwar_core.rules.supply import UNSUPPLIED
from hexwar_core.rules.zones import halting_hexes, past_zones, zone_kind, zones_against, zones_for

MOVEMENT = Part[Settings](
    "movement",
    movement.move,
    needs={movement.allowance: "movement allowances"},
)

DEPART = Verb("depart", "hex")
"""Move to an exit hex, and leave the map from it."""

EXITED = "exited"
"""The box of units that have left the map."""

_MOVES = Var("moves", 0, until="phase")
_LEFT = EventType("exited", "{unit} leaves the map at {hex}")


@override(movement.allowance)
def allowance(game: Game, unit: Counter) -> Points:
    weather, phase = weather_effect(game), this_phase(game)
    points: Points = phase.points if phase.points is not None and unit.move else unit.move
    points *= phase.allowance * supply_factor(game, unit, "move")
    return points * weather.move if weather else points


@local_rule(movement.movers)
def within_the_phase(inner: Callable[[Game], UnitSet[Counter]], game: Game) -> UnitSet[Counter]:
    phase, units = this_phase(game), of_the_phase(game, inner(game), "move.units")
    if phase.limit is not None and game[_MOVES] >= phase.limit:
        return units.unless(units, "move.units", f"is one more than the {phase.limit} allowed")
    if phase.along:
        aboard = game.units_in(game.board.along(*phase.along))
        units = units.only(aboard, "move.units", f"is not on a {' or '.join(phase.along)}")
    if phase.avoid_zoc or zone_kind(game) == "locking":
        near = units & game.units_in(zones_against(game, game.side))
        held = game.group(unit for unit in near if game.hex(unit) in zones_for(game, unit))
        units = units.unless(held, "zoc", "is held by an enemy zone of control")
    return units


@override(movement.minimum_move)
def minimum_move(game: Game, unit: Counter) -> HexSet:
    allowed = MOVEMENT.data(game).movement.minimum
    return mobility(game, unit).beside(game.hex(unit)) if allowed else game.board.none


class _Routes:
    """Where one unit can get to, and by which paths."""

    def __init__(self, game: Game, unit: Counter) -> None:
        settings, terrain, start = MOVEMENT.data(game), mobility(game, unit), game.hex(unit)
        self._start, self._points = start, movement.allowance(game, unit)
        zones, open_ = zones_for(game, unit), entry(game, unit)
        beside = movement.minimum_move(game, unit) & open_
        search = partial(past_zones, game, terrain)
        self._legs: list[tuple[Points, Reach]] = []
        if this_phase(game).avoid_zoc:
            beside -= zones
            self._legs.append((0, search(start, self._points, open_ - zones, zones)))
        elif start in zones and zone_kind(game) == "rigid" and not settings.zoc.direct:
            # The unit may step out and in again, so each first step starts a search of its own.
            beside -= zones
            for hex in (terrain.beside(start) & open_) - zones:
                cost = terrain.cost(start, hex) or 0
                if cost <= self._points:
                    left = 0 if hex in halting_hexes(game, start) else self._points - cost
                    leg = search(hex, left, open_, zones)
                    self._legs.append((cost, leg))
        else:
            self._legs.append((0, movement.reach(game, unit, self._points)))
        self._none = game.board.none
        self.hexes = self.with_points_left(0) | beside

    def with_points_left(self, points: Points) -> HexSet:
        hexes = self._none
        for spent, leg in self._legs:
            if spent + points <= self._points:
                hexes |= leg.within(self._points - spent - points)
        return hexes

    def path(self, hex: Hex) -> tuple[Hex, ...]:
        legs = [(spent, leg) for spent, leg in self._legs if hex in leg.hexes]
        if not legs:
            return self._start, hex
        spent, leg = min(legs, key=lambda each: each[0] + each[1].cost(hex))
        return (self._start, *leg.path(hex)) if spent else leg.path(hex)


@cached_briefly
def _routes(game: Game, unit: Counter) -> _Routes:
    return _Routes(game, unit)


@override(movement.destinations)
def destinations(game: Game, unit: Counter) -> HexSet:
    start, reached = game.hex(unit), _routes(game, unit).hexes
    hexes = entry(game, unit).unless(game.board.set([start]), "move", "is where it stands")
    points = movement.allowance(game, unit)
    unhindered = mobility(game, unit).reach(start, points, hexes).hexes
    if halts := halting_hexes(game, start):
        free = mobility(game, unit).reach(start, points, hexes, stops=halts).hexes
        hexes = hexes.unless(
            unhindered - free - reached, "terrain", "is beyond terrain that stops it"
        )
    hexes = hexes.unless(unhindered - reached, "zoc", "is beyond an enemy zone of control")
    return with_room(game, [unit], hexes.only(reached, "move.allowance", "is too far"))


@override(movement.paths)
def paths(game: Game, unit: Counter) -> Callable[[Hex], Sequence[Hex]]:
    return _routes(game, unit).path


def exit_hexes(game: Game, unit: Counter) -> HexSet:
    hexes = game.board.none
    for way in game.charts.settings.exit:
        if way.side == unit.side and (not way.types or unit.type in way.types):
            hexes |= game.charts.zones[way.where]
    return hexes


@rule("exit", "A unit in an exit hex, outside enemy zones, may leave the map for one point")
def exits(game: Game, unit: Counter) -> HexSet:
    """The hexes from which a unit could leave the map in this move."""
    hexes = game.board.all.only(exit_hexes(game, unit), "exit", "is not this unit's exit")
    if not hexes:
        return hexes
    hexes = hexes.unless(zones_for(game, unit), "exit", "is in an enemy zone of control")
    near = _routes(game, unit).with_points_left(min(1, movement.allowance(game, unit)))
    return hexes.only(near, "exit", "is too far to leave the map from")


@local_rule(movement.destination_offers)
def with_exits(inner: Callable[[Game, Counter], Offers], game: Game, unit: Counter) -> Offers:
    *moves, stay = inner(game, unit)
    return [*moves, DEPART.among(exits(game, unit)) if game.charts.settings.exit else None, stay]


@local_rule(movement.travel)
async def and_depart(
    inner: Callable[..., Awaitable[None]], game: Game, unit: Counter, choice: Action
) -> None:
    game[_MOVES] += 1
    await inner(game, unit, choice)
    if choice.verb is DEPART and game.where(unit) == choice.hex:
        game.emit(_LEFT, "exit", unit=unit, hex=choice.hex)
        game.mark(unit, UNSUPPLIED, on=False)
        game.put(unit, EXITED)

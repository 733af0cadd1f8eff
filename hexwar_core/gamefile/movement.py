"""The movement phase, and leaving the map."""

from collections.abc import Callable, Sequence

from hexwar_core.engine.actions import Offers, Verb
from hexwar_core.engine.events import EventType
from hexwar_core.engine.pieces import Marker, UnitSet, Var
from hexwar_core.engine.rules import is_changed, rule
from hexwar_core.engine.sequence import step_id
from hexwar_core.engine.verbs import DONE, END, MOVE, SELECT
from hexwar_core.gamefile.components import Counter, Game, this_phase
from hexwar_core.gamefile.conditions import UNSUPPLIED, supply_factor, weather_effect
from hexwar_core.gamefile.ground import MOVEMENT, STACKING, ZONES, mobility, own_units
from hexwar_core.grid.board import Hex, HexSet
from hexwar_core.grid.mobility import Points, Reach

DEPART = Verb("depart", "hex")
"""Move to an exit hex, and leave the map from it."""

EXITED = "exited"
"""The box of units that have left the map."""

_SELECTED = Marker("selected", until="phase")
_MOVES = Var("moves", 0, until="phase")
_LEFT = EventType("exited", "{unit} leaves the map at {hex}")


@rule("move.allowance", "A unit has its printed allowance, less for weather and lack of supply")
def allowance(game: Game, unit: Counter) -> Points:
    """A unit's movement points in this phase."""
    weather, phase = weather_effect(game), this_phase(game)
    points: Points = phase.points if phase.points is not None and unit.move else unit.move
    points *= phase.allowance * supply_factor(game, unit, "move")
    return points * weather.move if weather else points


def _is_fixed(unit: Counter) -> bool:
    return not unit.move


def _without_points(game: Game, units: UnitSet[Counter]) -> UnitSet[Counter]:
    """The stock allowance is a product, so one unit speaks for all that share its factors."""
    if is_changed(game, allowance):
        return game.group(unit for unit in units if not allowance(game, unit))
    still, cut_off = units & game.such_that(_is_fixed), game.marked(UNSUPPLIED)
    for alike in ((units - still) & cut_off, units - still - cut_off):
        if alike and not allowance(game, alike[len(alike) - 1]):
            still |= alike
    return still


@rule("move.units", "Each unit that the phase allows may move once")
def movers(game: Game) -> UnitSet[Counter]:
    """The units that may still move. Narrow it with `unless`, and the refusal cites your rule."""
    phase = this_phase(game)
    units = own_units(game, "move.units")
    units = units.unless(game.marked(_SELECTED), "move.units", "has already moved")
    if phase.limit is not None and game[_MOVES] >= phase.limit:
        return units.unless(units, "move.units", f"is one more than the {phase.limit} allowed")
    units = units.unless(_without_points(game, units), "move.allowance", "has no movement points")
    if phase.along:
        aboard = game.units_in(game.board.along(*phase.along))
        units = units.only(aboard, "move.units", f"is not on a {' or '.join(phase.along)}")
    if phase.avoid_zoc or ZONES.kind(game) == "locking":
        held = game.units_in(ZONES.against(game, game.side))
        units = units.unless(held, "zoc", "is held by an enemy zone of control")
    return units


class Ways:
    """Where one unit can get to, and by which paths."""

    def __init__(self, game: Game, unit: Counter) -> None:
        settings, terrain, start = game.charts.settings, mobility(game, unit), game.hex(unit)
        self._start, self._points = start, allowance(game, unit)
        zones, open_ = ZONES.against(game, unit.side), MOVEMENT.entry(game, unit)
        beside = terrain.beside(start) & open_
        self._legs: list[tuple[Points, Reach]] = []
        if this_phase(game).avoid_zoc:
            beside -= zones
            self._legs.append((0, terrain.reach(start, self._points, open_ - zones)))
        elif start in zones and ZONES.kind(game) == "rigid" and not settings.zoc.direct:
            # The unit may step out and in again, so each first step starts a search of its own.
            beside -= zones
            for hex in beside:
                cost = terrain.cost(start, hex) or 0
                if cost <= self._points:
                    leg = terrain.reach(hex, self._points - cost, open_, stops=zones)
                    self._legs.append((cost, leg))
        else:
            self._legs.append((0, MOVEMENT.reach(game, unit, self._points)))
        self._none = game.board.none
        self.hexes = self.with_points_left(0) | (
            beside if settings.movement.minimum else self._none
        )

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


@rule("move.hexes", "A unit may end its move in any hex that it can reach and that has room")
def destinations(game: Game, unit: Counter) -> HexSet:
    """Where a unit may move to. Narrow it with `unless`, and the refusal cites your rule."""
    start, reached = game.hex(unit), Ways(game, unit).hexes
    hexes = MOVEMENT.entry(game, unit).unless(game.board.set([start]), "move", "is where it stands")
    unhindered = mobility(game, unit).reach(start, allowance(game, unit), hexes).hexes
    hexes = hexes.unless(unhindered - reached, "zoc", "is beyond an enemy zone of control")
    return STACKING.with_room(game, [unit], hexes.only(reached, "move.allowance", "is too far"))


@rule("move.path", "A move takes the cheapest path to its hex")
def paths(game: Game, unit: Counter) -> Callable[[Hex], Sequence[Hex]]:
    """For any destination, the path from where the unit stands now, with both its ends."""
    return Ways(game, unit).path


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
    hexes = hexes.unless(ZONES.against(game, unit.side), "exit", "is in an enemy zone of control")
    near = Ways(game, unit).with_points_left(min(1, allowance(game, unit)))
    return hexes.only(near, "exit", "is too far to leave the map from")


@step_id("move")
@rule("move", "The phasing side moves its units, one at a time")
async def move(game: Game) -> bool:
    """A step to `Repeat`."""
    choice = await game.choose(
        game.side, "mover", lambda: [SELECT.among(movers(game)), END], rule="move", always_ask=True
    )
    if choice.verb is END:
        return False
    game.mark(choice.argument, _SELECTED)
    await move_unit(game, choice.argument)
    return True


@rule("move.unit", "A unit moves by the cheapest path to the hex chosen, or stays")
async def move_unit(game: Game, unit: Counter) -> bool:
    """One unit's move. It returns whether the unit moved."""

    def offers() -> Offers:
        leave = DEPART.among(exits(game, unit)) if game.charts.settings.exit else None
        return [MOVE.among(destinations(game, unit)), leave, DONE]

    choice = await game.choose(unit.side, "destination", offers, rule="move", unit=unit)
    if choice.verb is DONE:
        return False
    game[_MOVES] += 1
    if choice.hex != game.hex(unit):
        path = tuple(paths(game, unit)(choice.hex))
        if len(path) > 1:
            MOVEMENT.go(game, [unit], path, "move.unit")
    if choice.verb is DEPART and game.where(unit) == choice.hex:
        game.emit(_LEFT, "exit", unit=unit, hex=choice.hex)
        game.mark(unit, UNSUPPLIED, on=False)
        game.put(unit, EXITED)
    return True

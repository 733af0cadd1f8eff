"""Making a move: who goes first, to which hex, and what is done on the way."""

from hexwar_core.api import Action, Actions, HexSet, Points, Verb, narrow, stock

from ..components import Game, Units
from ..counters import BRITISH, ENTRAINED, GUARD, TURKISH, Counter
from ..march import DETRAIN, ENTRAIN, RECON, TAKE, VIA
from ..places import controlled_by
from ..railways import obstacles, own_rails
from ..scenarios import special_rules
from ..units import face_value, ground_hexes
from . import pursuit, raids, withdrawal
from .routes import defence, only


def offered(game: Game, actions: Actions, verb: Verb) -> HexSet:
    return actions.arguments(verb) or game.board.none


def waiting(game: Game) -> Units:
    """The cavalry waits for the gap that the infantry is about to make."""
    front = game.board.regions["front_line"]
    if game.phase != "Infantry movement" or not front <= ground_hexes(game, TURKISH):
        return game.group(())
    return game.such_that(Counter.is_british_mounted)


def precedence(game: Game, unit: Counter) -> tuple[int, ...]:
    """Who moves first: the foremost troops, and last those who only follow them."""
    here = game.hex(unit)
    if unit.army == TURKISH:
        city = game.board.regions["damascus"]
        away = min(map(here.distance, city))
        if special_rules(game) == "lawrence_alone":
            return (-face_value(game, unit), away)
        return unit.stacks_free(), not away, away, -face_value(game, unit)
    follows = unit.is_leader() or unit.is_dummy() or unit.is_gun() or game.has(unit, GUARD)
    return follows, unit.is_arab(), not unit.is_swift(), here.row, -face_value(game, unit)


def crowded_out(game: Game, units: Units) -> Counter | None:
    """The weakest unit that can leave an overstacked hex."""
    crowded = game.board.set(stock.overstacked(game)) & ground_hexes(game, game.side)
    able = [unit for unit in game.units_in(crowded) & units if not unit.stacks_free()]
    return min(able, key=lambda unit: withdrawal.standing(game, unit), default=None)


def stays(game: Game, unit: Counter) -> bool:
    """Whether a unit is best left where it is, which spares working out its move."""
    if unit.army == TURKISH:
        return withdrawal.stays(game, unit)
    return raids.stays(game, unit) if unit.is_arab() else pursuit.stays(game, unit)


def destinations(game: Game, unit: Counter, hexes: HexSet) -> HexSet:
    """The best of the hexes in which a move may end."""
    if unit.army == TURKISH and (relief := hexes & withdrawal.relief(game, unit)):
        return only(game, min(relief, key=lambda hex: defence(game, hex)))
    hexes = stock.with_room(game, [unit], hexes) or hexes
    hexes = narrow(hexes, hexes - game.charts.land.split)
    if unit.army == TURKISH:
        return withdrawal.destinations(game, unit, hexes)
    return (raids.destinations if unit.is_arab() else pursuit.destinations)(game, unit, hexes)


def on_the_way(game: Game, actions: Actions, unit: Counter, hexes: HexSet) -> Action | None:
    """What a regular does before its move: take prisoners off cavalry, or a town in passing."""
    here, waypoints = game.hex(unit), offered(game, actions, VIA)
    if pursuit.is_garrison(game, unit):
        return None
    for guard in actions.arguments(TAKE):
        if pursuit.relieves(game, unit, guard):
            return actions.find(TAKE, guard)
    for guard in game.units_in(waypoints & game.board.within(here, 3)) & game.marked(GUARD):
        if pursuit.relieves(game, unit, guard):
            return actions.find(VIA, game.hex(guard))
    if actions.find(RECON) and pursuit.should_reconnoitre(game, unit, hexes):
        return actions.find(RECON)
    passing = waypoints & game.charts.key_hexes & game.board.within(here, 3)
    passing -= controlled_by(game, BRITISH)
    if not game.has(unit, GUARD) and (passing := stock.with_room(game, [unit], passing)):
        return actions.find(VIA, passing[0])
    return None


def by_rail(
    game: Game, actions: Actions, unit: Counter, hexes: HexSet, points: Points
) -> Action | None:
    """Turks ride where that is faster than walking, and get off at the end of the line."""
    here = game.hex(unit)
    if not actions.find(ENTRAIN) and not game.has(unit, ENTRAINED):
        return None
    _, way = withdrawal.route(game, unit)
    if actions.find(ENTRAIN):
        clear = own_rails(game, TURKISH) - obstacles(game, TURKISH)
        steps = int(points - 1) * game.charts.numbers.rail_hexes_per_point
        ride = way.nearest(game.charts.land.railway.flood(here, clear, steps))
        walk = way.nearest(hexes)
        faster = ride and walk and way[ride[0]] < way[walk[0]]
        return actions.find(ENTRAIN) if faster else None
    stop = way.nearest(stock.with_room(game, [unit], hexes))
    return actions.find(VIA, stop[0]) if stop and here not in stop else actions.find(DETRAIN)

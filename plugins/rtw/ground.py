"""Where units may be, who stops them, and what happens in each hex that they enter."""

from collections.abc import Sequence
from itertools import pairwise

from hexwar_core.api import (
    EventType,
    Hex,
    HexMarker,
    HexSet,
    Mobility,
    UnitSet,
    Var,
    cached,
    held_by,
    override,
    rule,
    stock,
)

from .components import Force, Game, opening
from .counters import (
    DEMORALIZED,
    ENEMY,
    SIDES,
    Counter,
    is_fleet,
    is_guerrilla,
    is_riverine,
    is_ship,
)
from .fog import concealed, seen_enemies
from .morale import shake
from .will import take_town

FORTRESS, WORKS = HexMarker("fortress"), HexMarker("works")
WALLS = Var("walls", 0)
"""`WALLS.of(label)` is the steps that the fortress in a hex has left."""

_MARCHING: Var[tuple[Counter, ...]] = Var("marching", (), "phase", secret=True)
MARCHING = {side: _MARCHING.of(side) for side in SIDES}
"""For each side, the force that is being given its order."""

PUT_TO_SEA = EventType("put_to_sea", "{units} {units:puts|put} to sea at {hex}", 2)


def is_winter(game: Game) -> bool:
    return game.turn >= game.charts.numbers.winter_turn


def in_good_order(game: Game) -> UnitSet[Counter]:
    return game.units() - game.marked(DEMORALIZED)


def in_sight(game: Game, side: str) -> UnitSet[Counter]:
    """The good-order enemies that a side can see."""
    return seen_enemies(game, side) - game.marked(DEMORALIZED)


def enemy_fortresses(game: Game, side: str) -> HexSet:
    return game.marked(FORTRESS) - held_by(game, side)


@rule(
    "base.danube",
    "The Danube costs 3 more, and is neither crossed nor fought over before turn 4",
    ruling="Riverines keep to their own bank until then. Artillery may bombard across it.",
)
def danube_is_open(game: Game) -> bool:
    return game.turn >= game.charts.numbers.crossing_turn


@rule("base.danube", "Nobody crosses into a hex next to a good-order enemy riverine")
def patrolled(game: Game, side: str, among: UnitSet[Counter]) -> HexSet:
    riverines = (among & game.such_that(is_riverine)) - game.units(side)
    return game.board.ring(game.hexes_of(riverines), 1) if riverines else game.board.none


def barred_crossings(game: Game, side: str, path: Sequence[Hex]) -> HexSet:
    """The hexes of a path into which an enemy riverine, seen or not, bars a crossing."""
    if landings := [hex for origin, hex in pairwise(path) if game.board.hexside(origin, hex)]:
        return game.board.set(landings) & patrolled(game, side, in_good_order(game))
    return game.board.none


def over_the_danube(game: Game, start: Hex) -> HexSet:
    return game.board.set([hex for hex in start.neighbours if game.board.hexside(start, hex)])


def force_of(game: Game, unit: Counter) -> tuple[Counter, ...]:
    """The force that a unit moves with. Until it joins one, it is alone."""
    force = game[MARCHING[unit.side]]
    return force if unit in force else (unit,)


@rule(
    "30.2b",
    "A force of guerrillas alone may enter mountains without road or railway",
    provenance="rulebook",
)
def may_enter_mountains(game: Game, force: Force) -> bool:
    return all(map(is_guerrilla, force))


def mobility(game: Game, force: Force, crossing: bool) -> Mobility:
    """How a force moves, with or without leave to cross the Danube."""
    chart = game.charts.map
    if is_ship(force[0]):
        return chart.fleets if is_fleet(force[0]) else chart.riverines[crossing]
    return (chart.guerrillas if may_enter_mountains(game, force) else chart.troops)[crossing]


@override(stock.mobility)
def unit_mobility(game: Game, unit: Counter) -> Mobility:
    return mobility(game, force_of(game, unit), danube_is_open(game))


@override(stock.rear)
def rear(game: Game, side: str) -> HexSet:
    return game.charts.map.sources[side]


@override(stock.may_exert)
def may_exert(game: Game) -> UnitSet[Counter]:
    return game.counters - game.such_that(is_ship)


@override(stock.zone_of)
def zone_of(game: Game, units: UnitSet[Counter]) -> HexSet:
    """No zone reaches over the Danube."""
    return game.charts.map.guerrillas[False].beside(game.hexes_of(units))


@override(stock.is_in_zone)
def is_in_zone(game: Game, unit: Counter, path: stock.Path) -> bool:
    """Only a march runs into the zones of hidden units."""
    return path[-1] in stock.zone_of(game, stock.hindering(game, unit) - concealed(game))


@rule(
    "30.2b-border",
    "A guerrilla that enters any border hex is demoralized, or eliminated if it already was",
    provenance="rulebook",
    ruling="There is no roll. It holds for each hex of a march, a retreat or an advance.",
)
def cross_border(game: Game, units: Force, hex: Hex) -> None:
    if hex not in game.charts.map.borders:
        return
    for unit in filter(is_guerrilla, stock.survivors(game, units)):
        if game.has(unit, DEMORALIZED):
            game.destroy(unit, "30.2b-border")
        else:
            shake(game, [unit], "30.2b-border")


def settle(game: Game) -> None:
    """Works vanish when vacated."""
    if (works := game.marked(WORKS)) and (vacated := works - game.occupied()):
        game.mark(vacated, WORKS, False)


@override(stock.take_hexes)
def take_hexes(game: Game, units: Force, hexes: Sequence[Hex]) -> None:
    settle(game)
    for hex in hexes:
        cross_border(game, units, hex)
        take_town(game, units, hex)


@cached
def _open_ground(game: Game, side: str, costs: Mobility) -> HexSet:
    return (
        game.board.all.only(costs.passable, "base.move", "is prohibited terrain")
        .unless(game.occupied(ENEMY[side]), "base.move", "holds an enemy unit")
        .only(opening(game).hexes, "base.move", "is not on this scenario's maps")
        .unless(enemy_fortresses(game, side), "base.siege", "is an enemy fortress")
    )


@override(stock.entry)
def entry(game: Game, unit: Counter) -> HexSet:
    hexes = _open_ground(game, unit.side, stock.mobility(game, unit))
    if is_riverine(unit):
        return hexes.only(game.charts.map.banks, "base.move", "is not on the Danube")
    return hexes


def room_for(game: Game, force: Force, hexes: HexSet) -> HexSet:
    """Those of `hexes` where a force may end a move."""
    if not hexes:
        return hexes
    for unit in force:
        hexes = hexes.only(stock.entry(game, unit), "base.move", "is closed to this force")
    return stock.with_room(game, force, hexes)


@rule("base.fleet", "A fleet cannot be attacked, and puts to sea when the enemy enters its port")
def clear_harbour(game: Game, hex: Hex) -> None:
    if fleets := [unit for unit in game.stack(hex) if is_fleet(unit)]:
        open_sea = stock.entry(game, fleets[0]) & game.board.terrain("sea")
        berth = min(open_sea & game.board.map_of(hex), key=hex.distance)
        game.move(fleets, berth, "base.fleet", event=PUT_TO_SEA)
        settle(game)

"""What must hold at every decision. `hexwar check` tests it throughout its games."""

from collections.abc import Iterator

from .components import Game
from .contact import is_under_way
from .counters import ABOARD, AXIS, BRITISH, EMPLACED, FOOT, is_crew
from .fire import ORDERS
from .ground import SPENT, STACKING, left
from .hammada import ROCKS, found
from .plots import ROUNDS
from .sight import seen_by
from .sightings import is_hidden
from .transport import cargo


def invariants(game: Game) -> Iterator[str]:
    for hex in game.occupied(BRITISH) & game.occupied(AXIS):
        yield f"both sides are in {hex}"
    for hex in STACKING.overstacked(game):
        yield f"{hex} is overstacked"
    loads = []
    for unit in game.units():
        passable = game.charts.mobility[unit.drive or FOOT].passable
        if game.hex(unit) not in passable and not game.has(unit, ABOARD):
            yield f"{unit.name} is in prohibited terrain"
        if any(game[SPENT.of(unit)]) and min(left(game, unit)) < 0:
            yield f"{unit.name} has moved farther than its points or the storm allow"
        if unit.artillery and game[ROUNDS.of(unit)] < 0:
            yield f"{unit.name} has fired more rounds than it had"
        if load := cargo(game, unit):
            loads.append(load)
            if game.where(load) != game.hex(unit):
                yield f"{load.name} is not with {unit.name}, which carries it"
    if game.group(loads) != game.marked(ABOARD):
        yield "a passenger has no truck, or a truck's load is not aboard"
    for unit in game.marked(EMPLACED) - (game.such_that(is_crew) - game.marked(ABOARD)):
        yield f"{unit.name} is emplaced, but is a vehicle or aboard one"
    for side in game.sides:
        if not found(game, side) <= game.marked(ROCKS):
            yield f"the {side} side has found hammada where there is none"
        for unit, _, target in game[ORDERS.of(side)] if game.phase == "Fire orders" else ():
            if is_hidden(game, target) or not seen_by(game, unit, game.group([target])):
                yield f"{unit.name} is to fire at {target.name}, which it does not see"
    if is_under_way(game) and game.phase != "Movement":
        yield "a REACT has outlasted the movement phase"

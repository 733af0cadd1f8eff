"""What must hold at every decision. `hexwar check` tests it throughout its games."""

from collections.abc import Iterator

from hexwar_core.api import stock

from .components import Game
from .contact import is_under_way
from .counters import ABOARD, EMPLACED, is_crew
from .fire import ORDERS
from .hammada import ROCKS, found
from .legs import SPENT, hexes_left, points_left
from .plots import ROUNDS
from .sight import seen_by
from .sightings import is_hidden
from .transport import cargo


def invariants(game: Game) -> Iterator[str]:
    for hex in stock.overstacked(game):
        yield f"{hex} is overstacked"
    loads = []
    for unit in game.units():
        if any(game[SPENT.of(unit)]) and min(points_left(game, unit), hexes_left(game, unit)) < 0:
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

"""What must hold at every decision. `hexwar check` tests it throughout its games."""

from collections.abc import Iterator

from hexwar_core.api import DESTROYED, stock

from .air import AIR_POINTS
from .components import Game
from .counters import DG, MOVING_MODE, UNSUPPLIED, has_two_modes, is_rommel
from .ground import IN_TOBRUK, TOBRUK_ENTERED, troops

_SETTLED_PHASES = ("Barrage", "Victory")


def invariants(game: Game) -> Iterator[str]:
    for unit in game.marked(MOVING_MODE) - game.such_that(has_two_modes):
        yield f"{unit.name} is in a mode that it does not have"
    for unit in (game.marked(DG) | game.marked(UNSUPPLIED)) - game.units():
        yield f"{unit.name} keeps a marker off the map"
    for unit in game.such_that(is_rommel):
        if game.where(unit) == DESTROYED or game.has(unit, DG) or game.has(unit, UNSUPPLIED):
            yield "Rommel is destroyed, DG or out of supply"
        if game.phase == "Victory" and game.on_map(unit) and not troops(game, game.hex(unit)):
            yield "Rommel has ended a phase alone"
    if any(game[AIR_POINTS.of(side)] < 0 for side in game.sides):
        yield "a side has spent more air points than it had"
    if game[TOBRUK_ENTERED] and any(
        area == IN_TOBRUK for _, area in stock.turn_track(game).values()
    ):
        yield "a unit is due in Tobruk after the Axis entered it"
    for hex in stock.overstacked(game) if game.phase in _SETTLED_PHASES else ():
        yield f"{hex} stayed overstacked past the end of a phase"

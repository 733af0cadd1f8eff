"""The plotting phase, and the opportunity fire that it leads to."""

from hexwar_core.api import END, SELECT, EventType, UnitSet, rule, step_id

from .components import Game
from .counters import DIRECTIONS, Piece
from .gunnery import (
    OPPORTUNITY,
    WATCH,
    WATCHES,
    Shot,
    able_to_fire,
    best_weapon,
    plotters,
)
from .hits import can_penetrate
from .sight import in_line, notices

WATCHING = EventType("plotted", "{unit} plots opportunity fire to the {direction}")


def own_units(game: Game, side: str) -> UnitSet[Piece]:
    """The start of every offer of units. It refuses all enemies alike, hidden or not."""
    return game.counters.only(game.units(side), None, f"is not a {side.title()} unit in play")


def may_plot(game: Game, side: str) -> UnitSet[Piece]:
    armed = able_to_fire(game, own_units(game, side))
    return armed.unless(plotters(game, side), "K11", "has plotted already")


@step_id("plot")
@rule(
    "K11",
    "Only opportunity fire is plotted, that of machine guns included",
    provenance="rulebook",
    ruling="A unit that has plotted stays put, even after its shot, unless a REACT moves it.",
)
async def plot(game: Game) -> bool:
    side = game.side
    choice = await game.choose(
        side, "plot", lambda: [END, SELECT.among(may_plot(game, side))], rule="K11", secret=True
    )
    if choice.verb is END:
        return False
    unit: Piece = choice.argument
    choice = await game.choose(
        side, "fire plan", lambda: [WATCH.among(DIRECTIONS)], rule="K11", secret=True, unit=unit
    )
    game[WATCHES.of(side)] += ((unit, choice.argument),)
    game.emit(WATCHING, "K11", seen_by=[side], unit=unit, direction=choice.argument)
    return True


@rule(
    "B6",
    "A plotted unit fires once, at the first enemy that it can harm and sees move in its sextant",
    ruling=(
        "That is its fire for the turn. If the step causes a REACT, the plot takes the place of "
        "the unit's choice: it fires along with the REACT's shots, and without their penalty."
    ),
)
def opportunity_shots(game: Game, mover: Piece) -> list[Shot]:
    watches, shots = dict(game[WATCHES.of(game.opponent(mover.side))]), []
    arc = game.charts.base.watch_arc
    for unit in in_line(game, mover, game.group(watches)) if watches else ():
        direction = DIRECTIONS.index(watches[unit])
        if not game.charts.compass.in_arc(game.hex(unit), direction, game.hex(mover), arc):
            continue
        ready = able_to_fire(game, game.group([unit])) and notices(game, unit, mover)
        if ready and (weapon := best_weapon(game, unit, mover)):
            shot = Shot(unit, mover, weapon, OPPORTUNITY)
            if mover.armour is None or can_penetrate(game, shot):
                shots.append(shot)
    return shots

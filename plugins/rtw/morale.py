"""Strength, demoralization and surrender."""

from collections.abc import Callable

from hexwar_core.api import EventType, UnitSet, override, stock

from .components import Force, Game
from .counters import (
    CLASSES,
    DEMORALIZED,
    SURRENDERED,
    Counter,
    is_artillery,
    is_cavalry,
    is_guerrilla,
    is_hq,
    is_line,
    is_ship,
)
from .fog import reveal, witnesses
from .totals import steady

SHAKEN = EventType("demoralized", "{units} {units:is|are} demoralized", 2)
GAVE_UP = EventType("surrendered", "{units} {units:surrenders|surrender}", 2)


def cf(game: Game, unit: Counter) -> int:
    return game.steps(unit) if unit.cf else 0


def total(game: Game, units: Force) -> int:
    return sum([game.steps(unit) for unit in units if unit.cf])


def shake(game: Game, units: Force, cited: str) -> None:
    """Demoralize those in good order. The others do not surrender for it."""
    stock.disorder(game, units, "disrupted", cited)


@override(stock.disorder)
def disorder(game: Game, units: Force, kind: str, cited: str) -> None:
    if fresh := steady(game, units):
        game.mark(fresh, DEMORALIZED)
        game.emit(SHAKEN, cited, seen_by=witnesses(game, fresh), units=tuple(fresh))


@override(stock.takes_losses)
def takes_losses(game: Game, unit: Counter) -> bool:
    return unit.cf > 0


@override(stock.surrender)
async def surrender(game: Game, units: Force, cited: str) -> None:
    """Take units out of the game for good."""
    if units:
        reveal(game, units)
        game.emit(GAVE_UP, cited, units=tuple(units))
    for unit in units:
        game.destroy(unit, cited, seen_by=())
        game.put(unit, SURRENDERED)


def _printed(test: Callable[[Counter], bool]) -> Callable[[Game], UnitSet[Counter]]:
    return lambda game: game.such_that(test)


TRAITS = {
    "cavalry": _printed(is_cavalry),
    "disordered": lambda game: game.marked(DEMORALIZED),
    "fast": _printed(is_cavalry),
    "guns": _printed(is_artillery),
    "irregulars": _printed(is_guerrilla),
    "leaders": _printed(is_hq),
    "line": _printed(is_line),
    "machine guns": _printed(lambda unit: unit.type == "mitrailleuse"),
    "ships": _printed(is_ship),
    "class irregular": _printed(lambda unit: CLASSES[unit.rank] == "I"),
    "class reserve": _printed(lambda unit: CLASSES[unit.rank] == "R"),
    "class professional": _printed(lambda unit: CLASSES[unit.rank] == "P"),
    "class elite": _printed(lambda unit: CLASSES[unit.rank] == "E"),
}

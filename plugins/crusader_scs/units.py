"""A unit's values as they stand: its steps, its mode, supply and disorganization."""

from collections.abc import Callable, Iterable
from fractions import Fraction

from hexwar_core.api import Points, UnitSet, override, rule, stock

from .components import Game
from .counters import DG, MOVING_MODE, UNSUPPLIED, Counter

HALF = Fraction(1, 2)


@override(stock.printed_attack)
@rule("1.4b", "A unit has one or two steps, and shows lower values once it has lost one")
def printed_attack(game: Game, unit: Counter) -> int:
    return unit.attack[game.steps(unit)]


def can_attack(game: Game, units: Iterable[Counter]) -> bool:
    """Whether any of them shows an attack strength."""
    return any(stock.printed_attack(game, unit) for unit in units)


@override(stock.printed_defence)
def printed_defence(game: Game, unit: Counter) -> int:
    return unit.defence[game.steps(unit)]


@rule(
    "1.8g",
    "Out of supply, a unit attacks, defends and moves at half",
    ruling="It keeps its zone of control and an HQ keeps its shift. See `unsupplied_exploit`.",
    idle=1,
)
def supply_factor(game: Game, unit: Counter) -> Points:
    return HALF if game.has(unit, UNSUPPLIED) else 1


@rule("1.9a", "A DG unit attacks, barrages, defends and moves at half", idle=1)
def disorganization_factor(game: Game, unit: Counter) -> Points:
    return HALF if game.has(unit, DG) else 1


def condition(game: Game, unit: Counter) -> Points:
    """Halvings multiply, and fractions are kept."""
    return supply_factor(game, unit) * disorganization_factor(game, unit)


@override(stock.allowance)
def allowance(game: Game, unit: Counter) -> Points:
    printed = unit.moving_move or 0 if game.has(unit, MOVING_MODE) else unit.move
    return printed * condition(game, unit)


def _has_yellow_box(unit: Counter) -> bool:
    return unit.exploits


@rule("1.4a", "Only units marked for it can exploit")
def exploit_capable(game: Game) -> UnitSet[Counter]:
    units = game.such_that(_has_yellow_box) - game.marked(DG)
    return units if game.options.unsupplied_exploit else units - game.marked(UNSUPPLIED)


def _of_type(*types: str) -> Callable[[Game], UnitSet[Counter]]:
    def is_of_type(unit: Counter) -> bool:
        return unit.type in types

    return lambda game: game.such_that(is_of_type)


TRAITS = {
    "cavalry": _of_type("cavalry", "recon", "armour"),
    "disordered": lambda game: game.marked(DG),
    "fast": exploit_capable,
    "guns": _of_type("artillery", "infantry_gun", "anti_tank", "flak"),
    "leaders": _of_type("hq", "leader"),
    "line": _of_type(
        "armour", "recon", "cavalry", "infantry", "motorised", "motorcycle", "machine_gun",
        "engineer", "parachute",
    ),
    "machine guns": _of_type("machine_gun"),
}  # fmt: skip

"""What a game file says about its map and its units, for whichever parts it plays with."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from hexwar_core.engine.pieces import UnitSet
from hexwar_core.engine.rules import rule
from hexwar_core.gamefile.components import Counter, Game, plan, this_phase
from hexwar_core.gamefile.settings import Settings
from hexwar_core.grid.board import Hex, HexSet
from hexwar_core.grid.mobility import Mobility, Points
from hexwar_core.plugin.staging import StagingRules
from hexwar_core.rules import advance, ground, stacking, units, zones
from hexwar_core.rules.battle import Combat
from hexwar_core.rules.control import capture
from hexwar_core.rules.parts import local_rule, override

_HORSE = ("cavalry", "horse", "dragoons", "hussars", "lancers")
_ARMOUR = ("armour", "armor", "tank", "tanks", "panzer", "mechanized", "mechanised", "recon")
_TYPES = {
    "cavalry": _HORSE,
    "fast": (*_HORSE, *_ARMOUR),
    "guns": ("artillery", "guns"),
    "irregulars": ("irregulars", "guerrilla", "partisan"),
    "leaders": ("leader", "hq"),
    "machine guns": ("machine_gun", "mg"),
    "ships": ("ship", "fleet", "gunboat"),
}
"""The types of unit that have each trait, unless a game file's `[traits]` says otherwise."""


def traits(settings: Settings) -> dict[str, Callable[[Game], UnitSet[Counter]]]:
    """A unit is of the line unless it is a gun, a leader, a ship or an irregular."""
    types = _TYPES | {
        name.replace("_", " "): tuple(kinds) for name, kinds in settings.traits.items()
    }
    others = [kind for name in ("guns", "leaders", "ships", "irregulars") for kind in types[name]]
    tests = {"line": lambda unit: unit.type not in others}
    tests |= {name: partial(_is_of, kinds) for name, kinds in types.items()}
    return {name: partial(_passing, test) for name, test in tests.items()}


def _is_of(kinds: Sequence[str], unit: Counter) -> bool:
    return unit.type in kinds


def _passing(test: Callable[[Counter], bool], game: Game) -> UnitSet[Counter]:
    return game.such_that(test)


@override(units.printed_attack)
def printed_attack(game: Game, unit: Counter) -> Points:
    return unit.attack[game.steps(unit) - 1]


@override(units.printed_defence)
def printed_defence(game: Game, unit: Counter) -> Points:
    return unit.defence[game.steps(unit) - 1]


@override(ground.mobility)
def mobility(game: Game, unit: Counter) -> Mobility:
    return game.charts.mobility[unit.type, tuple(this_phase(game).along)]


@override(ground.take_hexes)
def take_hexes(game: Game, units: Sequence[Counter], hexes: Sequence[Hex]) -> None:
    capture(game, units[0].side, game.board.set(hexes) & plan(game).contested, "victory.hexes")


@override(ground.rear)
def rear(game: Game, side: str) -> HexSet:
    """A side's sources of supply or, if it has none, where it sets up and arrives."""
    supply, zones = game.charts.settings.supply, game.charts.zones
    if supply and side in supply.sources:
        return zones[supply.sources[side]]
    areas = [each.zone for each in plan(game).deployments.get(side, ())]
    areas += [zones[each.where] for each in plan(game).arrivals if each.unit.side == side]
    return game.board.set(hex for area in areas for hex in area)


def _has_zone(unit: Counter) -> bool:
    return unit.zoc


@override(zones.may_exert)
def may_exert(game: Game) -> UnitSet[Counter]:
    return game.such_that(_has_zone)


@override(zones.zone_of)
def zone_of(game: Game, units: UnitSet[Counter]) -> HexSet:
    return game.charts.zoc_reach.beside(game.hexes_of(units))


@override(stacking.takes_room)
def takes_room(game: Game, unit: Counter) -> bool:
    return unit.stacking > 0


@local_rule(advance.advance_length)
def unless_immobile(
    inner: Callable[..., int], game: Game, unit: Counter, combat: Combat[Any]
) -> int:
    return inner(game, unit, combat) if unit.move else 0


@rule("phase.units", "A phase may be for some types of unit alone")
def of_the_phase(game: Game, units: UnitSet[Counter], cited: str) -> UnitSet[Counter]:
    """Those of some units that this phase lets act."""
    if not (types := this_phase(game).types):
        return units
    allowed = game.group(unit for unit in units if unit.type in types)
    return units.only(allowed, cited, f"is not {' or '.join(types)}")


STAGING = StagingRules(
    may_stand=lambda game, unit, hex: hex in game.charts.mobility[unit.type, ()].passable,
)

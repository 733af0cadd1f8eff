"""The parts for zones of control (chapter 6) and stacking (4.3)."""

from functools import partial
from typing import Any, NamedTuple

from hexwar_core.api import (
    AnyGame,
    DataFolder,
    OptionGroup,
    Part,
    UnitSet,
    ZocOptions,
    numbered,
    override,
    read_number,
    rule,
    stock,
)

from .counters import TURKISH


@override(stock.exerting_zones)
@rule(
    "6.1",
    "Ground units in good order have a zone of control",
    ruling="So do leaders, dummies and guards.",
)
def exerting_zones(game: AnyGame) -> UnitSet[Any]:
    return stock.may_exert(game) - stock.with_trait(game, "disordered")


@rule("6.1.1", "Every zone holds infantry, which is all but British cavalry and armoured cars")
def _holding_infantry(game: AnyGame, unit: Any, enemies: UnitSet[Any]) -> UnitSet[Any]:
    return enemies


@rule(
    "6.1.2",
    "Only machine guns, cavalry, and infantry with a leader or HQ hold cavalry and armoured cars",
)
def _holding_cavalry(game: AnyGame, unit: Any, enemies: UnitSet[Any]) -> UnitSet[Any]:
    staff = stock.with_trait(game, "leaders")
    led = game.hexes_of(enemies - staff) & game.hexes_of(staff - game.friends(unit.side))
    strong = stock.with_trait(game, "machine guns") | stock.with_trait(game, "cavalry")
    return enemies & (strong | game.units_in(led))


@override(stock.hindering)
def hindering(game: AnyGame, unit: Any) -> UnitSet[Any]:
    holding = _holding_cavalry if unit in stock.with_trait(game, "fast") else _holding_infantry
    return holding(game, unit, stock.exerting_against(game, unit.side))


class ZoneOptions(OptionGroup):
    zoc: ZocOptions = ZocOptions(kind="rigid")


ZONES = Part(
    "zones",
    exerting_zones,
    load=partial(read_number, name="fluid_zone_cost"),
    options=ZoneOptions,
    traits={
        "disordered": "no unit loses its zone through disorder",
        "fast": "no unit rides through the zones of infantry (6.1.2)",
        "leaders": "infantry never holds cavalry (6.1.2)",
    },
)


@override(stock.zone_cost)
def zone_cost(game: AnyGame) -> int:
    return ZONES.data(game)


past_zones = numbered(
    stock.past_zones,
    "6.2",
    "A unit stops on entering an enemy zone, but may start in one and enter another",
)


class Limits(NamedTuple):
    british: int
    turkish: int


@override(stock.stacking_limit)
@rule("4.3", "A hex holds three British units or two Turkish, besides leaders, HQs and wagons")
def stacking_limit(game: AnyGame) -> int:
    return max(1, STACKING.data(game).british + stock.stacking_delta(game))


@override(stock.limit_for)
def limit_for(game: AnyGame, unit: Any) -> int:
    limits = STACKING.data(game)
    fewer = limits.british - limits.turkish if unit.side == TURKISH else 0
    return max(1, stock.stacking_limit(game) - fewer)


def _read_limits(data: DataFolder) -> Limits:
    return Limits(read_number(data, "british_stacking"), read_number(data, "turkish_stacking"))


STACKING: Part[Limits] = Part("stacking", stacking_limit, load=_read_limits)

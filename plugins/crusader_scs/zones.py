"""The parts for zones of control and stacking."""

from functools import partial
from typing import Any

from hexwar_core.api import (
    AnyGame,
    OptionGroup,
    Part,
    UnitSet,
    ZocOptions,
    override,
    read_number,
    rule,
    stock,
)


class ZoneOptions(OptionGroup):
    zoc: ZocOptions = ZocOptions(kind="fluid")


@override(stock.exerting_zones)
@rule(
    "scs.zoc",
    "A unit that can attack, and is not DG, controls the hexes that it could step into",
    provenance="reconstructed",
    ruling="Entering an enemy zone costs 2 more points, and leaving one is free.",
)
def exert_zones(game: AnyGame) -> UnitSet[Any]:
    able = stock.may_exert(game) & stock.combat_units(game)
    return able - stock.with_trait(game, "disordered")


ZONES = Part(
    "zones",
    exert_zones,
    load=partial(read_number, name="zoc_cost"),
    options=ZoneOptions,
    traits={"disordered": "no unit loses its zone through disorder"},
)


@override(stock.zone_cost)
def zone_cost(game: AnyGame) -> int:
    return ZONES.data(game)


@override(stock.stacking_limit)
@rule("1.2", "A hex holds three units, of any size or nation")
def stacking_limit(game: AnyGame) -> int:
    return max(1, STACKING.data(game) + stock.stacking_delta(game))


STACKING: Part[int] = Part(
    "stacking", stacking_limit, load=partial(read_number, name="stacking_limit")
)

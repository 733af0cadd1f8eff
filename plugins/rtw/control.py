"""The parts for zones of control and stacking."""

from functools import partial
from typing import Any

from pydantic import Field

from hexwar_core.api import (
    AnyGame,
    OptionGroup,
    Part,
    UnitSet,
    ZocOptions,
    cached,
    override,
    read_number,
    rule,
    stock,
)


@override(stock.exerting_zones)
@cached
@rule("base.zones", "A force stops next to good-order infantry or cavalry, but not over the Danube")
def exert_zones(game: AnyGame) -> UnitSet[Any]:
    line = stock.may_exert(game) & stock.with_trait(game, "line")
    return line - stock.with_trait(game, "disordered")


class ZoneOptions(OptionGroup):
    zoc: ZocOptions = ZocOptions(kind="rigid")


ZONES = Part(
    "zones",
    exert_zones,
    load=partial(read_number, name="zone_cost"),
    options=ZoneOptions,
    traits={
        "line": "no unit has a zone",
        "disordered": "no unit loses its zone through disorder",
    },
)


@override(stock.zone_cost)
def zone_cost(game: AnyGame) -> int:
    return ZONES.data(game)


class LimitOptions(OptionGroup):
    stacking_limit: int = Field(
        0, ge=0, le=100, description="The most counters that may be sent to one hex; 0 for any"
    )


@override(stock.stacking_limit)
@rule(
    "base.stacking",
    "Any number of friendly units may share a hex",
    ruling="A `stacking_limit` bars sending units to a full hex. Those that halt there stay.",
)
def stacking_limit(game: AnyGame) -> int:
    return STACKING.settings(game).stacking_limit or len(game.counters)


STACKING: Part[None, LimitOptions] = Part("stacking", stacking_limit, options=LimitOptions)

"""Supply (1.8): from a source along the roads to an HQ, and from there by range."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from hexwar_core.api import (
    EventType,
    HexSet,
    Part,
    Points,
    UnitSet,
    cached,
    held_by,
    is_borrowed,
    local_rule,
    override,
    rule,
    stock,
    trace_network,
    trace_range,
)

from .components import Game, Source
from .counters import Counter, is_hq, is_rommel
from .fog import in_confidence

NO_TRACE = EventType("no_trace", "{units} cannot trace to a source, and {units:feeds|feed} nobody")


@override(stock.open_to_supply)
@rule(
    "scs.supply",
    "A supply path avoids enemy units, and enemy zones where no friendly unit stands",
    provenance="reconstructed",
)
def open_to_supply(game: Game, side: str) -> HexSet:
    return (
        game.charts.mobility.passable - game.enemy_hexes(side) - stock.unopposed_zones(game, side)
    )


@rule(
    "1.8f",
    "A source serves only its own side, and only while that side holds it",
    ruling="A unit that can attack captures a source's hex by stopping in it, not by passing.",
)
def working_sources(game: Game, side: str) -> list[Source]:
    held = held_by(game, side)
    own = [source for source in game.charts.sources if source.side == side]
    return [replace(source, hexes=source.hexes & held) for source in own]


@cached
@rule(
    "1.8a",
    "An HQ traces any distance by road to a source, with up to ten hexes to go round the enemy",
    ruling="Tracks count as roads. See `tracks_carry_supply` and `hq_off_road`.",
)
def road_net(game: Game, sources: tuple[Source, ...], through: HexSet, detour: int) -> HexSet:
    """The hexes from which an HQ can trace."""
    starts = game.board.set(hex for source in sources if source.feeds_hqs for hex in source.hexes)
    mobility, roads = game.charts.mobility, game.charts.supply_roads
    reached = trace_network(mobility, starts, roads, through, detour)
    with_no_enemy = trace_network(mobility, starts, roads, game.board.all)
    return reached if game.options.hq_off_road else reached & with_no_enemy


@rule(
    "1.8b",
    "A supplied HQ supplies units next to any hex within its range in movement points",
    ruling="Enemy zones block the count but add no cost.",
)
def in_range(game: Game, origins: HexSet, points: Points, through: HexSet) -> HexSet:
    return game.board.within(trace_range(game.charts.mobility, origins, points, through), 1)


@rule("1.8e", "A source with a range supplies units directly, as an HQ does")
def direct_supply(game: Game, sources: Iterable[Source], through: HexSet) -> HexSet:
    ranged = [(source.range, source.hexes) for source in sources if source.range]
    return _in_any_range(game, ranged, through)


def _in_any_range(game: Game, origins: Iterable[tuple[Points, HexSet]], through: HexSet) -> HexSet:
    by_range: dict[Points, HexSet] = {}
    for points, hexes in origins:
        by_range[points] = by_range.get(points, game.board.none) | hexes
    supplied = game.board.none
    for points, hexes in by_range.items():
        supplied |= in_range(game, hexes, points, through)
    return supplied


def supplied_hqs(game: Game, side: str, sources: Sequence[Source], detour: int) -> UnitSet[Counter]:
    net = road_net(game, tuple(sources), stock.open_to_supply(game, side), detour)
    return game.units(side) & game.such_that(is_hq) & game.units_in(net)


def hq_supply(game: Game, side: str, sources: Sequence[Source], detour: int) -> HexSet:
    """The hexes supplied by the HQs that can trace to these sources."""
    hqs = supplied_hqs(game, side, sources, detour)
    origins = [(hq.supply_range, game.board.set([game.hex(hq)])) for hq in hqs]
    return _in_any_range(game, origins, stock.open_to_supply(game, side))


@cached
def _supplied_hexes(game: Game, side: str) -> HexSet:
    sources = working_sources(game, side)
    direct = direct_supply(game, sources, stock.open_to_supply(game, side))
    return direct | hq_supply(game, side, sources, game.charts.numbers.off_road_hexes)


@override(stock.trace_supply)
@rule("1.8", "In its Supply Phase, each unit must be reached by a supplied HQ or by a source")
def trace_supply(game: Game, unit: Counter) -> HexSet:
    return _supplied_hexes(game, unit.side)


SUPPLY = Part("supply", trace_supply, not_lent="it runs through HQs whose counters show a range")


@override(stock.supply_sources)
def supply_sources(game: Game, side: str) -> HexSet:
    return game.board.set(hex for source in working_sources(game, side) for hex in source.hexes)


@override(stock.needs_supply)
def needs_supply(game: Game, unit: Counter) -> bool:
    return not is_rommel(unit)


@override(stock.checked_sides)
def checked_sides(game: Game) -> tuple[str, ...]:
    return (game.side,)


@local_rule(stock.check_supply)
def naming_stranded_hqs(inner: Callable[[Game], None], game: Game) -> None:
    if game.options.supply.enabled and game.listening(NO_TRACE) and not is_borrowed(game, "supply"):
        side, detour = game.side, game.charts.numbers.off_road_hexes
        fed = supplied_hqs(game, side, working_sources(game, side), detour)
        if stranded := (game.units(side) & game.such_that(is_hq)) - fed:
            game.emit(NO_TRACE, "1.8a", seen_by=in_confidence(game, side), units=tuple(stranded))
    inner(game)

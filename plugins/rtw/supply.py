"""The part for supply, and then foraging and attrition, which hold under any part."""

from collections.abc import Callable

from hexwar_core.api import (
    D10,
    DONE,
    LOSE,
    EventType,
    Hex,
    HexSet,
    Part,
    UnitSet,
    Var,
    cached,
    held_by,
    is_borrowed,
    local_rule,
    override,
    rule,
    step_id,
    stock,
)

from .components import Game
from .counters import Counter, has_cf, is_guerrilla, is_line, is_park
from .fog import ask, confide, only
from .ground import FORTRESS, enemy_fortresses, in_good_order, is_winter, settle
from .morale import shake, total

WASTING: Var[tuple[tuple[Hex, str], ...]] = Var("wasting", ())
"""For each CF that is owed, its stack and the rule that takes it."""

FORAGED = EventType("foraged", "{hex} {plight}: rolls {roll}, and suffers on {needs} or less")
WASTED = EventType("wasted", "The stack in {hex} loses 1 CF")


@override(stock.supply_sources)
def sources(game: Game, side: str) -> HexSet:
    return game.charts.map.sources[side] & held_by(game, side)


@override(stock.needs_supply)
def needs_supply(game: Game, unit: Counter) -> bool:
    return unit.type not in ("guerrilla", "riverine", "fleet")


def menaced(game: Game, side: str, among: UnitSet[Counter]) -> HexSet:
    """The hexes next to these of the enemy's units, guerrillas aside, on their own bank."""
    enemies = among - game.units(side) - game.such_that(is_guerrilla)
    return game.charts.map.guerrillas[False].beside(game.hexes_of(enemies))


@rule(
    "map.rail",
    "The railways at Rustchuk and Giurgevo never connect, even through supply parks",
    provenance="rulebook",
    ruling="No railway or supply line crosses the Danube anywhere.",
)
def reached_from(game: Game, depots: HexSet, through: HexSet) -> HexSet:
    short_of_the_river = game.charts.map.troops[False]
    return short_of_the_river.flood(depots & through, through, game.charts.numbers.supply_hexes)


def own_track(game: Game, side: str) -> HexSet:
    """A side's railways, but for enemy units and towns."""
    track = game.charts.map.railways[side].passable
    return track - game.enemy_hexes(side) - held_by(game, game.opponent(side))


@override(stock.open_to_supply)
def open_to_supply(game: Game, side: str) -> HexSet:
    cut = menaced(game, side, in_good_order(game) & game.such_that(has_cf)) - game.occupied(side)
    return game.board.all - cut - game.enemy_hexes(side)


@cached
@rule(
    "base.supply",
    "A supply line runs 6 hexes to a source, a railway linked to one, or a supplied park",
    ruling=(
        "An enemy fortress blocks a line, and a town that the enemy holds cuts a railway. "
        "An enemy across the Danube does not hinder it."
    ),
)
def supplied_hexes(game: Game, side: str) -> HexSet:
    if (bases := stock.supply_sources(game, side)) is None:
        return game.board.all
    through = stock.open_to_supply(game, side)
    depots = game.charts.map.railways[side].flood(bases & through, own_track(game, side) & through)
    parks = game.hexes_of(game.units(side) & game.such_that(is_park))
    while True:
        supplied = reached_from(game, depots, through)
        if parks & supplied <= depots:
            return supplied
        depots |= parks & supplied


SUPPLY = Part("supply", supplied_hexes, not_lent="it runs along its own railways and supply parks")


@override(stock.trace_supply)
def trace_supply(game: Game, unit: Counter) -> HexSet:
    return supplied_hexes(game, unit.side)


@local_rule(stock.open_to_supply)
def on_the_near_bank(inner: Callable[..., HexSet], game: Game, side: str) -> HexSet:
    """An enemy fortress blocks the lines of any part, and so does the Danube."""
    hexes = inner(game, side) - enemy_fortresses(game, side)
    if is_borrowed(game, "supply") and (bases := stock.supply_sources(game, side)):
        return game.charts.map.troops[False].flood(bases & hexes, hexes)
    return hexes


@rule(
    "base.investment",
    "A fortress is invested if it has no supply line and a good-order enemy is next to it",
)
def is_invested(game: Game, hex: Hex, side: str) -> bool:
    if hex not in game.marked(FORTRESS):
        return False
    besiegers = game.hexes_of(in_good_order(game) - game.units(side))
    if hex not in game.board.within(besiegers, 1):
        return False
    # An empty fortress traces as the side's troops would.
    troops = game.friends(side) & game.such_that(is_line)
    return bool(troops) and hex not in stock.supplied_hexes(game, troops[0])


@rule("base.forage", "A hex feeds so many CF: more in a town or with a park, half in winter")
def forage_limit(game: Game, hex: Hex) -> int:
    numbers = game.charts.numbers
    limit = game.charts.map.forage[hex.terrain]
    limit += numbers.town_forage * (hex in game.charts.map.towns)
    limit += numbers.park_forage * any(map(is_park, game.stack(hex)))
    return limit * game.charts.effects.winter_forage_percent // 100 if is_winter(game) else limit


@step_id("roll_attrition")
@rule(
    "base.attrition", "An unsupplied stack may lose 1 CF; an invested one may also be demoralized"
)
async def roll_attrition(game: Game) -> None:
    side, numbers, effects, wasting = game.side, game.charts.numbers, game.charts.effects, []
    for hex in game.hexes_of(game.units(side) & game.such_that(has_cf)):
        eaters = (unit for unit in game.stack(hex) if stock.needs_supply(game, unit))
        if (first := next(eaters, None)) is None or stock.in_supply(game, first):
            continue
        if not (strength := total(game, units := [first, *eaters])):
            continue
        invested, limit = is_invested(game, hex, side), forage_limit(game, hex)
        needs = min(numbers.worst_attrition, effects.least_attrition + max(0, strength - limit))
        plight = f"forages for {strength} CF where {limit} can live"
        if invested:
            needs, plight = numbers.siege_attrition, "is invested"
        roll = await game.roll(D10, "attrition", hex, seen_by=only(game, side))
        confide(
            game, side, FORAGED, "base.attrition", hex=hex, plight=plight, roll=roll, needs=needs
        )
        if roll <= needs:
            wasting += [(hex, "base.attrition")] * effects.attrition_cf
        if invested and roll <= effects.siege_demoralization:
            shake(game, units, "base.investment")
    game[WASTING] = tuple(wasting)


@step_id("waste_away")
async def waste_away(game: Game) -> bool:
    """The owner of the next stack that owes 1 CF chooses who loses it."""
    if not game[WASTING]:
        return False
    (hex, cited), *rest = game[WASTING]
    stack = game.stack(hex)
    able = [u for u in stack if u.cf and (cited != "base.attrition" or stock.needs_supply(game, u))]
    choice = await ask(
        game, stack[0].side, "wastage", lambda: [LOSE.among(able) if able else DONE], cited, hex=hex
    )
    if choice.verb is LOSE:
        game.emit(WASTED, cited, hex=hex)
        game.lose_step(choice.argument, cited)
        settle(game)
    game[WASTING] = tuple(owed for owed in rest if game.stack(owed[0]))
    return True

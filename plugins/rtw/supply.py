"""Supply lines, foraging and attrition."""

from hexwar_core.api import (
    D10,
    DONE,
    LOSE,
    EventType,
    Hex,
    HexSet,
    UnitSet,
    Var,
    held_by,
    rule,
    step_id,
)

from .components import Force, Game
from .counters import RUSSIA, Counter, has_cf, is_guerrilla, is_park, is_ship
from .fog import ask, confide, only
from .ground import FORTRESS, enemy_fortresses, in_good_order, is_winter, settle
from .morale import shake, total

WASTING: Var[tuple[tuple[Hex, str], ...]] = Var("wasting", ())
"""The stacks that owe 1 CF, each with the rule that takes it."""

FORAGED = EventType("foraged", "{hex} {plight}: rolls {roll}, and suffers on {needs} or less")
WASTED = EventType("wasted", "The stack in {hex} loses 1 CF")


def sources(game: Game, side: str) -> HexSet:
    return game.charts.map.sources[side] & held_by(game, side)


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


@rule(
    "base.supply",
    "A supply line runs 4 hexes to a source, a railway linked to one, or a supplied park",
    ruling=(
        "An enemy fortress blocks a line, and a town that the enemy holds cuts a railway. "
        "An enemy across the Danube does not hinder it."
    ),
)
def supplied_hexes(game: Game, side: str) -> HexSet:
    if not game.options.supply.enabled:
        return game.board.all
    cut = menaced(game, side, in_good_order(game) & game.such_that(has_cf)) - game.occupied(side)
    through = game.board.all - cut - game.enemy_hexes(side) - enemy_fortresses(game, side)
    start = sources(game, side) & through
    depots = game.charts.map.linked(side, start, own_track(game, side) & through)
    parks = game.hexes_of(game.units(side) & game.such_that(is_park))
    while True:
        supplied = reached_from(game, depots, through)
        if parks & supplied <= depots:
            return supplied
        depots |= parks & supplied


@rule(
    "base.investment",
    "A fortress is invested if it has no supply line and a good-order enemy is next to it",
)
def is_invested(game: Game, hex: Hex, side: str) -> bool:
    if hex not in game.marked(FORTRESS):
        return False
    besiegers = game.hexes_of(in_good_order(game) - game.units(side))
    return hex in game.board.within(besiegers, 1) and hex not in supplied_hexes(game, side)


def must_eat(units: Force) -> list[Counter]:
    return [unit for unit in units if not is_guerrilla(unit) and not is_ship(unit)]


def _is_over_the_danube(game: Game, side: str, hex: Hex) -> bool:
    board = game.board
    return side == RUSSIA and hex in board.regions["turkey"] & board.map_of(board["Constantinople"])


@rule("base.forage", "A hex feeds so many CF: more in a town or with a park, half in winter")
def forage_limit(game: Game, hex: Hex) -> int:
    numbers = game.charts.numbers
    limit = game.charts.map.forage[hex.terrain]
    limit += numbers.town_forage * (hex in game.charts.map.towns)
    limit += numbers.park_forage * any(map(is_park, game.stack(hex)))
    return limit // 2 if is_winter(game) else limit


@step_id("roll_attrition")
@rule(
    "base.attrition", "An unsupplied stack may lose 1 CF; an invested one may also be demoralized"
)
async def roll_attrition(game: Game) -> None:
    side, numbers, wasting = game.side, game.charts.numbers, []
    for hex in game.occupied(side) - supplied_hexes(game, side):
        units = must_eat(game.stack(hex))
        if not (strength := total(game, units)):
            continue
        invested, limit = is_invested(game, hex, side), forage_limit(game, hex)
        needs = min(numbers.worst_attrition, 1 + max(0, strength - limit))
        plight = f"forages for {strength} CF where {limit} can live"
        if invested:
            needs, plight = numbers.siege_attrition, "is invested"
        roll = await game.roll(D10, "attrition", hex, seen_by=only(game, side))
        facts = {"hex": hex, "plight": plight, "roll": roll, "needs": needs}
        cited = "map.rail" if _is_over_the_danube(game, side, hex) else "base.attrition"
        confide(game, side, FORAGED, cited, **facts)
        if roll <= needs:
            wasting.append((hex, "base.attrition"))
        if invested and roll == 1:
            shake(game, units, "base.investment")
    game[WASTING] = tuple(wasting)


@step_id("waste_away")
async def waste_away(game: Game) -> bool:
    """The owner of the next stack that owes 1 CF chooses who loses it."""
    if not game[WASTING]:
        return False
    (hex, cited), *rest = game[WASTING]
    stack = game.stack(hex)
    able = list(filter(has_cf, must_eat(stack) if cited == "base.attrition" else stack))
    choice = await ask(
        game, stack[0].side, "wastage", lambda: [LOSE.among(able) if able else DONE], cited, hex=hex
    )
    game[WASTING] = tuple(rest)
    if choice.verb is LOSE:
        game.emit(WASTED, cited, hex=hex)
        game.lose_step(choice.argument, cited)
        settle(game)
    return True

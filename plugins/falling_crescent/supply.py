"""Supply (4.1, 7.3, 8.2) and Turkish command (7.2)."""

from collections.abc import Sequence

from hexwar_core.api import (
    HexSet,
    Marker,
    Part,
    cached,
    numbered,
    override,
    rule,
    stock,
    trace_network,
)

from .cards import in_effect
from .components import Game
from .counters import (
    BEDOUIN,
    BRITISH,
    TURKISH,
    Counter,
    is_arab,
    is_british_mounted,
    is_hq,
    is_leader,
    is_wagon,
    stacks_free,
)
from .land import BANKS
from .leaders import inspired_by, is_ignored
from .network import broken, own_rails
from .units import bank, disordered, forces, ground_hexes, troops
from .zones import (
    Places,
    british_zones,
    either_bank,
    in_reach_of,
    is_in,
    on_each_bank,
    open_to_paths,
    places_of,
    trace,
)

STORES = Marker("hidden_stores", "turn")


@rule("4.1.1", "Wagons, leaders, HQs, Bedouin, Arabs and ships need no supply")
def is_exempt(game: Game, unit: Counter) -> bool:
    return stacks_free(unit) or is_arab(unit) or unit.nation == BEDOUIN


@rule("4.1.5", "Everybody is in supply on the first turn")
def is_first_turn(game: Game) -> bool:
    return game.turn == game.scenario.first_turn


@override(stock.needs_supply)
def needs_supply(game: Game, unit: Counter) -> bool:
    return not (is_first_turn(game) or is_exempt(game, unit) or game.has(unit, STORES))


def friendly_towns(game: Game) -> HexSet:
    """The towns behind the first trench line, unless a British unit or zone is in any of one."""
    hostile = ground_hexes(game, BRITISH) | british_zones(game)
    damascus = game.board.regions["damascus"]  # the only town of two hexes
    return game.charts.land.turkish_towns - (hostile | damascus if damascus & hostile else hostile)


@cached
def supply_units(game: Game) -> Places:
    """The wagons, even if they are in panic or disrupted."""
    return places_of(game, game.such_that(is_wagon))


def unobstructed_rails(game: Game) -> HexSet:
    """Those with no cut, interdiction, British unit or zone. A friend negates only the zone."""
    return (own_rails(game, TURKISH) & stock.open_to_supply(game, TURKISH)) - broken(game)


def rail_lines(game: Game, depots: HexSet) -> HexSet:
    """The rails that lead back to a town or a wagon, by any number of unobstructed rail hexes."""
    rails = unobstructed_rails(game)
    return trace_network(game.charts.land.railway, depots, rails, rails)


@rule(
    "4.1.3",
    "Turkish sources are friendly towns, wagons, and rail lines that lead back to either",
    ruling="A garrison does not keep a town a source while a British zone reaches into it.",
)
def turkish_sources(game: Game) -> Places:
    towns, wagons = friendly_towns(game), supply_units(game)
    lines = rail_lines(game, towns | either_bank(wagons))
    return {side: towns | wagons[side] | lines for side in BANKS}


@override(stock.supply_sources)
def supply_sources(game: Game, side: str) -> HexSet:
    return either_bank(turkish_sources(game)) if side == TURKISH else game.charts.land.british_bases


@override(stock.open_to_supply)
def open_to_supply(game: Game, side: str) -> HexSet:
    return either_bank(open_to_paths(game, side))


def _supply_lines(game: Game, army: str, length: int | None) -> Places:
    if (hexes := stock.supply_sources(game, army)) is None:
        return dict.fromkeys(BANKS, game.board.all)
    wagons = supply_units(game) if army == TURKISH else dict.fromkeys(BANKS, game.board.none)
    open_ = on_each_bank(stock.open_to_supply(game, army), open_to_paths(game, army))
    return trace(game, on_each_bank(hexes, wagons), open_, length)


@cached
@rule("4.1.2", "A Turkish unit is in supply within six hexes of a source")
def turkish_supply(game: Game) -> Places:
    return _supply_lines(game, TURKISH, game.charts.numbers.supply_range)


@cached
@rule("4.1.4", "A British unit traces any distance to a route off the south or west edge")
def british_supply(game: Game) -> Places:
    return _supply_lines(game, BRITISH, None)


@override(stock.trace_supply)
def trace_supply(game: Game, unit: Counter) -> HexSet:
    return (turkish_supply if unit.army == TURKISH else british_supply)(game)[bank(game, unit)]


in_supply = numbered(stock.in_supply, "7.3.1", "Supply is judged at the moment that it matters")

SUPPLY = Part(
    "supply",
    in_supply,
    about="Turks trace six hexes to a town, a wagon or a railway, and the British any distance",
    not_lent="it has one rule for the Turks and one for the British, traced by the Jordan's banks",
)


@rule("4.1", "Infantry out of supply moves at half its allowance, rounded down")
def moves_unsupplied(game: Game, unit: Counter) -> bool:
    return not is_british_mounted(unit) and not stock.in_supply(game, unit)


@rule("8.2", "In combat every unit traces supply, cavalry as infantry does")
def fights_unsupplied(game: Game, unit: Counter) -> bool:
    return not stock.in_supply(game, unit)


@cached
@rule("7.2.1", "An HQ in good order commands an attack if any attacker is within six hexes")
def commanded_by_hq(game: Game) -> Places:
    reach = game.charts.numbers.command_range + 2 * in_effect(game, "Staff Work")
    able = (forces(game, TURKISH) & game.such_that(is_hq)) - disordered(game)
    return in_reach_of(game, able, reach)


@rule("7.2.2", "A leader commands the units in his own hex, unless he is a Turk in panic")
def commanded_by_leader(game: Game, unit: Counter) -> bool:
    return inspired_by(game, unit) is not None or any(
        is_leader(other) and not is_ignored(game, other) for other in troops(game, game.hex(unit))
    )


@rule("7.2", "Turks attack only under command")
def in_command(game: Game, units: Sequence[Counter]) -> bool:
    if all(commanded_by_leader(game, unit) for unit in units):
        return True
    reach = commanded_by_hq(game)
    return any(is_in(game, unit, reach) for unit in units)

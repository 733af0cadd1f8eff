"""Supply (4.1, 7.3, 8.2) and Turkish command (7.2)."""

from collections.abc import Sequence

from hexwar_core.api import Marker, Var, cached, rule, trace_network

from .cards import in_effect
from .components import Game
from .counters import (
    BEDOUIN,
    BRITISH,
    PANICKED,
    TURKISH,
    Counter,
    is_arab,
    is_british_mounted,
    is_german,
    is_hq,
    is_leader,
    is_wagon,
    stacks_free,
)
from .land import BANKS
from .network import broken, own_rails
from .units import disordered, forces, ground_hexes, troops
from .zones import (
    Places,
    british_zones,
    either_bank,
    in_reach_of,
    is_in,
    open_to_paths,
    places_of,
    touches,
    trace,
)

STORES = Marker("hidden_stores", "turn")
ATATURK = Var("ataturk", False, "phase")


@rule("4.1.1", "Wagons, leaders, HQs, Bedouin, Arabs and ships need no supply")
def is_exempt(game: Game, unit: Counter) -> bool:
    return stacks_free(unit) or is_arab(unit) or unit.nation == BEDOUIN


@rule("4.1.5", "Everybody is in supply on the first turn")
def is_first_turn(game: Game) -> bool:
    return game.turn == game.scenario.first_turn


@rule(
    "4.1.3",
    "Turkish sources are wagons, towns free of British units and zones, and rails open to either",
    ruling="A garrison does not keep a town a source while a British zone reaches into it.",
)
def turkish_sources(game: Game) -> Places:
    land, damascus = game.charts.land, game.board.regions["damascus"]
    hostile = ground_hexes(game, BRITISH) | british_zones(game)
    towns = land.turkish_towns - hostile - (damascus if damascus & hostile else game.board.none)
    wagons = places_of(game, game.such_that(is_wagon))
    open_ = either_bank(open_to_paths(game, TURKISH)) - broken(game)
    rails = own_rails(game, TURKISH)
    lines = trace_network(land.railway, (towns | either_bank(wagons)) & rails, rails, open_)
    return {bank: towns | lines | wagons[bank] for bank in BANKS}


@cached
@rule("4.1.2", "A Turkish unit is in supply within six hexes of a source")
def turkish_supply(game: Game) -> Places:
    return trace(game, TURKISH, turkish_sources(game), game.charts.numbers.supply_range)


@cached
@rule("4.1.4", "A British unit traces any distance to a route off the south or west edge")
def british_supply(game: Game) -> Places:
    return trace(game, BRITISH, dict.fromkeys(BANKS, game.charts.land.british_bases), None)


@rule("7.3.1", "Supply is judged at the moment that it matters", idle=True)
def in_supply(game: Game, unit: Counter) -> bool:
    if not game.options.supply.enabled or is_first_turn(game) or is_exempt(game, unit):
        return True
    if unit.army == TURKISH:
        return game.has(unit, STORES) or is_in(game, unit, turkish_supply(game))
    return is_in(game, unit, british_supply(game))


@rule("4.1", "Infantry out of supply moves at half its allowance, rounded down")
def moves_unsupplied(game: Game, unit: Counter) -> bool:
    return not is_british_mounted(unit) and not in_supply(game, unit)


@rule("8.2", "In combat, cavalry traces supply as infantry does")
def fights_unsupplied(game: Game, unit: Counter) -> bool:
    return not in_supply(game, unit)


@cached
@rule("7.2.1", "An HQ in good order commands an attack if any attacker is within six hexes")
def commanded_by_hq(game: Game) -> Places:
    reach = game.charts.numbers.command_range + 2 * in_effect(game, "Staff Work")
    able = (forces(game, TURKISH) & game.such_that(is_hq)) - disordered(game)
    return in_reach_of(game, able, reach)


def inspired_by(game: Game, unit: Counter) -> Counter | None:
    """Kemal, if the Ataturk Combat card extends his leadership to this unit."""
    if not game[ATATURK] or unit.army != TURKISH:
        return None
    kemal = game.unit("Kemal")
    if not game.on_map(kemal) or game.has(kemal, PANICKED):
        return None
    return kemal if game.hex(kemal) == game.hex(unit) or touches(game, unit, [kemal]) else None


@rule("7.2.2", "A leader commands the units in his own hex, unless he is a Turk in panic")
def commanded_by_leader(game: Game, unit: Counter) -> bool:
    return inspired_by(game, unit) is not None or any(
        is_leader(other) and (is_german(other) or not game.has(other, PANICKED))
        for other in troops(game, game.hex(unit))
    )


@rule("7.2", "Turks attack only under command")
def in_command(game: Game, units: Sequence[Counter]) -> bool:
    if all(commanded_by_leader(game, unit) for unit in units):
        return True
    reach = commanded_by_hq(game)
    return any(is_in(game, unit, reach) for unit in units)

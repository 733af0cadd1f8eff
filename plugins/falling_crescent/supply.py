"""Supply (4.1, 7.3, 8.2), and cavalry's water and forage (5.1)."""

from functools import partial

from hexwar_core.api import (
    JOIN,
    RESOLVE,
    EventType,
    HexSet,
    Marker,
    Offers,
    Part,
    cached,
    numbered,
    override,
    rule,
    stock,
    trace_network,
)

from .cards import chart_modifiers, in_effect, roll_on, told
from .components import Game, Units
from .counters import ATTACKED, BEDOUIN, BRITISH, BUSY, MOVED, TURKISH, Counter
from .land import BANKS
from .railways import broken, own_rails
from .units import bank, clear, ground_hexes, nearest, troops
from .zones import (
    Places,
    beside,
    british_zones,
    either_bank,
    on_each_bank,
    open_to_paths,
    places_of,
    trace,
    zones_for,
)

STORES = Marker("hidden_stores", "turn")

FORAGED = EventType("foraged", "{units} {units:looks|look} for water, {roll}: {result}")

_CHECKED = Marker("water_checked", "phase")
NO_RECON, THIRSTY = Marker("no_recon", "phase"), Marker("thirsty", "phase")
PARCHED, _LEFT_OUT = Marker("parched", "phase"), Marker("left_out", "phase")
_WORDS = {
    "-": "enough is found",
    "N": "no reconnaissance",
    "W": "the move must make for water",
    "H": "half a move, which must make for water",
}


@rule("4.1.1", "Wagons, leaders, HQs, Bedouin, Arabs and ships need no supply")
def is_exempt(game: Game, unit: Counter) -> bool:
    return unit.stacks_free() or unit.is_arab() or unit.nation == BEDOUIN


@override(stock.needs_supply)
@rule("4.1.5", "Everybody is in supply on the first turn", idle=True)
def needs_supply(game: Game, unit: Counter) -> bool:
    is_first_turn = game.turn == game.scenario.first_turn
    return not (is_first_turn or is_exempt(game, unit) or game.has(unit, STORES))


def use_up_stores(game: Game) -> None:
    clear(game, STORES)


def friendly_towns(game: Game) -> HexSet:
    """The towns behind the first trench line, unless a British unit or zone is in any of one."""
    hostile = ground_hexes(game, BRITISH) | british_zones(game)
    damascus = game.board.regions["damascus"]  # the only town of two hexes
    towns = game.charts.land.towns & game.board.regions["turkish_ground"]
    return towns - (hostile | damascus if damascus & hostile else hostile)


@cached
def supply_units(game: Game) -> Places:
    """The wagons, even if they are in panic or disrupted."""
    return places_of(game, game.such_that(Counter.is_wagon))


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
    return not unit.is_british_mounted() and not stock.in_supply(game, unit)


@rule("8.2", "In combat every unit traces supply, cavalry as infantry does")
def fights_unsupplied(game: Game, unit: Counter) -> bool:
    return not stock.in_supply(game, unit)


@rule(
    "5.1.1",
    "A wadi, river or town waters cavalry on or beside it, unless Turks or their zones hold it",
    ruling="A friendly unit in the hex clears a zone.",
)
def is_watered(game: Game, unit: Counter) -> bool:
    water, side = game.charts.land.water, bank(game, unit)
    if game.hex(unit) in water:
        return True
    near = (beside(game, game.group([unit]))[side] & water) - ground_hexes(game, TURKISH)
    return bool(near and near - (zones_for(game, unit)[side] - ground_hexes(game, BRITISH)))


@rule("5.1.3", "No cavalry checks for water on the first turn")
def _starts_watered(game: Game) -> bool:
    return game.turn == game.scenario.first_turn


@rule("5.1.4", "Water for All spares all cavalry the roll, and Rest is Good those that rested")
def _spared(game: Game, unit: Counter) -> bool:
    rested = in_effect(game, "Rest is Good") and not game.has(unit, BUSY)
    return unit.nation == BRITISH and (rested or in_effect(game, "Water for All"))


def note_who_rested(game: Game) -> None:
    clear(game, BUSY)
    busy = game.marked(MOVED) | game.marked(ATTACKED)
    game.mark(busy & game.such_that(Counter.is_british_mounted), BUSY)


@rule(
    "5.1",
    "Cavalry that starts its move away from water checks the Water/Forage Chart",
    ruling="So do horse artillery, armoured cars and the French, but not the Arabs.",
)
def must_check(game: Game, unit: Counter) -> bool:
    if not unit.is_british_mounted() or not game.options.supply.enabled or game.has(unit, _CHECKED):
        return False
    return not (_starts_watered(game) or _spared(game, unit) or is_watered(game, unit))


def _water_offers(game: Game, others: list[Counter]) -> Offers:
    return [RESOLVE, JOIN.among(game.group(others))]


def left_out(game: Game) -> Units:
    """Those who stayed out of their stack's roll, and still have no water."""
    marked = game.marked(_LEFT_OUT)
    return marked and game.group(unit for unit in marked & game.units() if must_check(game, unit))


@rule(
    "5.1.2",
    "The units of a stack that are to move roll together, and if penalized must move",
    ruling="A unit that stays out of the roll does not move in that phase.",
)
async def check_water(game: Game, unit: Counter, movable: list[Counter]) -> None:
    hex, units = game.hex(unit), [unit]
    others = [
        u for u in troops(game, hex) if u is not unit and u in movable and must_check(game, u)
    ]
    while others:
        offers = partial(_water_offers, game, others)
        choice = await game.choose(unit.side, "water", offers, rule="5.1.2", units=tuple(units))
        if choice.verb is RESOLVE:
            break
        units.append(choice.argument)
        others.remove(choice.argument)
    conditions = {
        "desert": hex.terrain == "desert",
        "Fouled Wells": in_effect(game, "Fouled Wells"),
    }
    modifiers = chart_modifiers(game, "water", conditions)
    strength = int(sum(stock.printed_attack(game, each) for each in units))
    outcome = await roll_on(game, "water", unit, units, strength=strength, modifiers=modifiers)
    result = outcome.result
    game.emit(FORAGED, "5.1.2", units=tuple(units), roll=told(outcome), result=_WORDS[result])
    game.mark(units, _CHECKED)
    game.mark(others, _LEFT_OUT)
    game.mark(units, NO_RECON, result != "-")
    game.mark(units, THIRSTY, result in "WH")
    game.mark(units, PARCHED, result == "H")


def towards_water(game: Game, unit: Counter, hexes: HexSet) -> HexSet:
    """A thirsty unit's choice: water if any is in reach, or else a hex nearer to some."""
    water, here = game.charts.land.water, game.hex(unit)
    if hexes & water:
        return hexes.only(water, "5.1.2", "has no water")
    wells = nearest(game, here, water - game.board.set([here]))
    nearer = game.board.within(wells, here.distance(wells[0]) - 1)
    return hexes.only(nearer, "5.1.2", "is no nearer to water") or hexes

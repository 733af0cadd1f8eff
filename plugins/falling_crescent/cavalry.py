"""Chapter 5: cavalry's water and forage, and reconnaissance."""

from functools import partial

from hexwar_core.api import JOIN, RESOLVE, EventType, HexSet, Marker, Modifier, Offers, rule, stock

from .cards import in_effect, roll_on, told
from .casualties import nearest
from .components import Game, Units
from .counters import (
    ATTACKED,
    BRITISH,
    BUSY,
    DISRUPTED,
    GUARD,
    MOVED,
    TURKISH,
    Counter,
    is_british_mounted,
)
from .units import bank, clear, ground_hexes, troops
from .zones import beside, zones_for

FORAGED = EventType("foraged", "{units} {units:looks|look} for water, {roll}: {result}")

_CHECKED = Marker("water_checked", "turn")
NO_RECON, THIRSTY = Marker("no_recon", "phase"), Marker("thirsty", "phase")
PARCHED, _LEFT_OUT = Marker("parched", "phase"), Marker("left_out", "phase")
_WORDS = {
    "-": "enough is found",
    "N": "no reconnaissance",
    "W": "the move must make for water",
    "H": "half a move, which must make for water",
}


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
    game.mark(busy & game.such_that(is_british_mounted), BUSY)


@rule(
    "5.1",
    "Cavalry that starts its move away from water checks the Water/Forage Chart",
    ruling="So do horse artillery, armoured cars and the French, but not the Arabs.",
)
def must_check(game: Game, unit: Counter) -> bool:
    if not is_british_mounted(unit) or not game.options.supply.enabled or game.has(unit, _CHECKED):
        return False
    return not (_starts_watered(game) or _spared(game, unit) or is_watered(game, unit))


def _offers(game: Game, others: list[Counter]) -> Offers:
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
        offers = partial(_offers, game, others)
        choice = await game.choose(unit.side, "water", offers, rule="5.1.2", units=tuple(units))
        if choice.verb is RESOLVE:
            break
        units.append(choice.argument)
        others.remove(choice.argument)
    modifiers = [
        Modifier(int(hex.terrain == "desert"), "desert", "5.1.2"),
        Modifier(int(in_effect(game, "Fouled Wells")), "Fouled Wells", "10.3.1"),
    ]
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


@rule("5.4.3", "Disrupted cavalry moves at half its allowance, and thirst does not halve it again")
def is_halved(game: Game, unit: Counter) -> bool:
    return game.has(unit, DISRUPTED) or game.has(unit, PARCHED)


@rule(
    "5.4.2",
    "British cavalry in good order may move eleven points, if it does not attack that turn",
)
def may_reconnoitre(game: Game, unit: Counter) -> bool:
    barred = (DISRUPTED, NO_RECON, ATTACKED, GUARD)
    return unit.recon > 0 and not any(game.has(unit, marker) for marker in barred)

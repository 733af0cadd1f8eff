"""Setting a scenario up, and guessing at hidden units."""

from random import Random

from hexwar_core.api import EventType, Hex, HiddenStacks, give, override, rule, stock

from .components import Game, opening
from .counters import (
    HOLDING,
    POOL,
    RUSSIA,
    TURKEY,
    Counter,
    is_fleet,
    is_guerrilla,
    is_riverine,
    is_ship,
)
from .fog import CONCEALED, conceal, confide
from .ground import WORKS
from .mobilization import bring_on
from .options import WarOptions
from .politics import CUPS
from .sieges import set_walls
from .will import WILL

POOLED = EventType("pooled", "{unit} starts in the mobilization pool")


def prepare(game: Game) -> None:
    """Hand out the towns, and set the fortresses and National Will."""
    start, chart = opening(game), game.charts.map
    towns = chart.towns & start.hexes
    give(game, RUSSIA, towns)
    give(game, TURKEY, (towns & game.board.regions["turkey"]) - start.russia_holds)
    for hex, steps in chart.fortresses.items():
        set_walls(game, hex, steps if hex in towns - start.razed else 0)
    for side in game.sides:
        game[WILL.of(side)] = start.will[side]


async def _deploy(game: Game, correction: str) -> None:
    """Place the units whose rows of the set-up cite this correction."""
    start, cited = opening(game), correction or "base.setup"
    for unit, place in start.places.items():
        if start.corrections[unit] != correction:
            continue
        if place != POOL:
            await bring_on(game, unit, place, unit.steps, cited)
            continue
        game.put(unit, POOL)
        conceal(game, [unit])
        if correction:
            confide(game, unit.side, POOLED, cited, unit=unit)


@rule("base.setup", "Each scenario fixes where every unit starts")
async def deploy(game: Game) -> None:
    await _deploy(game, "")
    game.mark(opening(game).works, WORKS)


@rule(
    "s1.setup",
    "Scenario 1: Hobart starts in Constantinople, 7th Corps in Odessa, 40th Division in the pool",
    provenance="rulebook",
)
async def correct_scenario_1(game: Game) -> None:
    await _deploy(game, "s1.setup")


@rule("s4.6", "Scenario 4: the Russian pool is divisions 20, 21 and 40", provenance="rulebook")
async def fill_caucasus_pool(game: Game) -> None:
    await _deploy(game, "s4.6")


@rule("s5.todleben", "Scenario 5: Todleben starts in the pool", provenance="rulebook")
async def pool_todleben(game: Game) -> None:
    await _deploy(game, "s5.todleben")


@rule(
    "s5.guerrillas",
    "Scenario 5: of Turkey's three guerrilla cavalry, one starts in the pool",
    provenance="rulebook",
)
async def pool_third_guerrilla(game: Game) -> None:
    await _deploy(game, "s5.guerrillas")


@override(stock.set_up)
async def set_up(game: Game) -> bool:
    """No player has a choice, so one step places both sides."""
    await deploy(game)
    await correct_scenario_1(game)
    await fill_caucasus_pool(game)
    await pool_todleben(game)
    await pool_third_guerrilla(game)
    return False


def could_be_in(game: Game, unit: Counter, hex: Hex) -> bool:
    chart = game.charts.map
    if hex.terrain == "sea":
        return is_fleet(unit) or "admiral" in unit.special
    if is_ship(unit):
        return hex in (chart.banks if is_riverine(unit) else chart.ports)
    return hex in stock.mobility(game, unit).passable


def _reserve(game: Game, unit: Counter, rng: Random) -> tuple[float, str]:
    """Ships are surely on the map, and units that started there most likely."""
    start = opening(game).places.get(unit)
    doubt = -1 if is_ship(unit) else 0.9 if start == POOL else 0.6 if start == HOLDING else 0
    in_pool = start == POOL or is_guerrilla(unit) or is_ship(unit)
    return doubt + rng.random(), POOL if in_pool else HOLDING


def secrets(options: WarOptions) -> HiddenStacks | None:
    hidden = HiddenStacks(CONCEALED, could_be_in, _reserve, tuple(CUPS.values()))
    return hidden if options.fog.enabled else None

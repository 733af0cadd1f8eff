"""Setting up a scenario, a staged position or the reference battle; guessing at hidden units."""

from fractions import Fraction
from math import ceil
from random import Random

from hexwar_core.api import (
    Engagement,
    Hex,
    HexwarError,
    HiddenStacks,
    StagingRules,
    give,
    override,
    rule,
    stock,
)

from .components import Game, opening
from .counters import (
    CLASSES,
    HOLDING,
    POOL,
    RUSSIA,
    TURKEY,
    Counter,
    is_fleet,
    is_guerrilla,
    is_line,
    is_riverine,
    is_ship,
)
from .fog import CONCEALED, conceal
from .ground import WORKS
from .mobilization import bring_on
from .options import WarOptions
from .politics import CUPS
from .sieges import set_walls
from .will import WILL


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


async def _deploy(game: Game, correction: str) -> bool:
    """Place the units whose rows of the set-up cite this correction, and say if there were any."""
    start = opening(game)
    units = [unit for unit in start.places if start.corrections[unit] == correction]
    for unit in units:
        if (place := start.places[unit]) == POOL:
            game.put(unit, POOL)
            conceal(game, [unit])
        else:
            await bring_on(game, unit, place, unit.steps, correction or "base.setup")
    return bool(units)


@rule("base.setup", "Each scenario fixes where every unit starts")
async def deploy(game: Game) -> None:
    await _deploy(game, "")
    game.mark(opening(game).works, WORKS)


@rule(
    "s1.setup",
    "Scenario 1: Hobart starts in Constantinople, 7th Corps in Odessa, 40th Division in the pool",
    provenance="rulebook",
)
async def correct_scenario_1(game: Game) -> bool:
    return await _deploy(game, "s1.setup")


@rule("s4.6", "Scenario 4: the Russian pool is divisions 20, 21 and 40", provenance="rulebook")
async def fill_caucasus_pool(game: Game) -> bool:
    return await _deploy(game, "s4.6")


@rule("s5.todleben", "Scenario 5: Todleben starts in the pool", provenance="rulebook")
async def pool_todleben(game: Game) -> bool:
    return await _deploy(game, "s5.todleben")


@rule(
    "s5.guerrillas",
    "Scenario 5: of Turkey's three guerrilla cavalry, one starts in the pool",
    provenance="rulebook",
)
async def pool_third_guerrilla(game: Game) -> bool:
    return await _deploy(game, "s5.guerrillas")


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


def _may_stand(game: Game, unit: Counter, hex: Hex) -> bool:
    return hex in opening(game).hexes and could_be_in(game, unit, hex)


def _occupy(game: Game, unit: Counter) -> None:
    """National Will stays as the scenario sets it."""
    if is_line(unit) and game.hex(unit) in game.charts.map.towns:
        give(game, unit.side, [game.hex(unit)])


STAGING = StagingRules(may_stand=_may_stand, occupy=_occupy)


_PROFESSIONAL = CLASSES.index("P")
_DEFENCE, _ROOM_TO_RETREAT = 4, 3


def _raise(game: Game, side: str, strength: int) -> dict[Counter, int]:
    """Professional infantry of exactly this strength, the largest units first."""
    force = {}
    for unit in sorted(game.counters, key=lambda unit: -unit.cf):
        if strength and (unit.side, unit.type, unit.rank) == (side, "infantry", _PROFESSIONAL):
            force[unit] = min(unit.cf, strength)
            strength -= force[unit]
    if strength:
        raise HexwarError(f"{side.title()} has too little Professional infantry for the reference.")
    return force


def reference(game: Game, ratio: Fraction) -> Engagement:
    board = game.board
    features = board.all - board.terrain("clear") | game.charts.map.banks
    features |= board.set(hex for hex in board.all if len(hex.neighbours) < 6)
    plain = board.all - board.within(features, _ROOM_TO_RETREAT - 1) - game.charts.map.towns
    if not plain:
        raise HexwarError("The map has no open plain for the reference engagement.")
    target = plain[0]
    origin = target.neighbours[0]
    ours, theirs = _raise(game, RUSSIA, ceil(ratio * _DEFENCE)), _raise(game, TURKEY, _DEFENCE)
    for force, hex in ((ours, origin), (theirs, target)):
        for unit, steps in force.items():
            game.put(unit, hex, steps)

    async def attack(game: Game) -> None:
        await stock.fight(game, stock.combat_for(game, [target], list(ours)))

    about = (
        f"{sum(ours.values())} CF of Russian infantry attack {_DEFENCE} CF of Turkish in clear "
        "terrain. All are Professional, there is no HQ, and the defender fires first."
    )
    return Engagement(about=about, attacker=RUSSIA, hex=target, steps=[attack])

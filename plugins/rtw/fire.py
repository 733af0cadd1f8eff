"""One side's fire: drawing a combat marker and reading it."""

from collections.abc import Iterable
from dataclasses import dataclass

from hexwar_core.api import SELECT, EventType, Hex, Modifier, PercentageLosses, rule

from .charts import Chit
from .components import Force, Game
from .counters import (
    CLASSES,
    DEMORALIZED,
    Counter,
    is_artillery,
    is_cavalry,
    is_riverine,
)
from .ground import FORTRESS, WORKS
from .morale import cf, demoralize, shake, steady, surrender, survivors, total

LOSSES = PercentageLosses(cf, "15.3")

RETURNED = EventType("returned", "{marker} goes back into the cup", None)
READ_AS = EventType("read_as", "{code} is read as {meaning}", 2)
VOID = EventType("void", "{code} has no effect: every unit that it needs is demoralized", 2)

_NEEDS = {
    **dict.fromkeys(("B1", "B2", "CB", "H"), is_artillery),
    "CD": is_cavalry,
    "M": lambda unit: unit.type == "mitrailleuse",
}


@dataclass(frozen=True)
class Attack:
    """A battle or a bombardment, once it has been declared."""

    origin: Hex
    target: Hex
    attackers: tuple[Counter, ...]
    defenders: tuple[Counter, ...]
    invested: bool = False


@rule("14.4", "A combat marker returns to the cup once it is applied", provenance="rulebook")
async def draw_marker(game: Game, side: str, *where: Hex) -> Chit:
    chit = await game.charts.cup.draw(game, "combat marker", side, *where)
    game.emit(RETURNED, "14.4", marker=str(chit))
    return chit


@rule("markers.cd", "Cd on a combat marker means CD", provenance="rulebook")
def codes(game: Game, chit: Chit) -> list[str]:
    for code in chit.printed:
        if not code.isupper():
            game.emit(READ_AS, "markers.cd", code=code, meaning=code.upper())
    return [code.upper() for code in chit.printed]


@rule(
    "21.3c",
    "A result that needs a type of unit is void if all firers of that type are demoralized",
    provenance="rulebook",
    ruling="B1, B2, CB and H need artillery, CD cavalry, and M a mitrailleuse.",
)
def live_codes(game: Game, printed: Iterable[str], firers: Force) -> list[str]:
    live = []
    for code in printed:
        needed = list(filter(_NEEDS[code], firers))
        if steady(game, needed):
            live.append(code)
        elif needed:
            game.emit(VOID, "21.3c", code=code)
    return live


@rule(
    "36.2d",
    "Riverines fire as siege artillery, but take losses like infantry",
    provenance="rulebook",
    ruling="So their CF adds nothing to fire, and alone they can only bombard.",
)
def silent_cf(game: Game, units: Force) -> int:
    return total(game, list(filter(is_riverine, units)))


def firepower(game: Game, units: Force) -> int:
    return total(game, units) - silent_cf(game, units)


@rule(
    "21.3",
    "One demoralized unit, even of 0 CF or from this very battle, costs its side 20 points",
    provenance="rulebook",
    idle=Modifier(0, "demoralized", "21.3"),
)
def disorder(game: Game, any_demoralized: bool) -> Modifier:
    return Modifier(-game.charts.numbers.demoralized_fire * any_demoralized, "demoralized", "21.3")


@rule("base.cover", "Terrain, the Danube, works and a fortress cover the defender, by at most 40")
def cover(game: Game, origin: Hex, target: Hex) -> list[Modifier]:
    numbers = game.charts.numbers
    parts = {
        target.terrain: game.charts.map.cover[target.terrain],
        "Danube": numbers.danube_cover * bool(game.board.hexside(origin, target)),
        "works": numbers.works_cover * (target in game.marked(WORKS)),
        "fortress": numbers.fortress_cover * (target in game.marked(FORTRESS)),
    }
    points = min(sum(parts.values()), numbers.most_cover)
    reason = " and ".join(name for name, part in parts.items() if part)
    return [Modifier(-points, reason, "base.cover")] if points else []


@rule(
    "15.3",
    "The loss is a percentage of the firer's current CF, and its owner spreads it",
    provenance="rulebook",
    ruling="It rounds up. Rough ground takes 10 points off, and M adds only with a mitrailleuse.",
)
def percentage(game: Game, chit: Chit, modifiers: Iterable[Modifier]) -> int:
    return max(0, chit.percent + sum([modifier.amount for modifier in modifiers]))


@rule(
    "base.class",
    "A class letter exposes that class and those below; works or a fortress raise a class by one",
    ruling="See `class_cascade`.",
)
def exposes(game: Game, letter: str, rank: int, sheltered: bool = False) -> bool:
    if not letter:
        return False
    rank, named = min(rank + sheltered, len(CLASSES) - 1), CLASSES.index(letter)
    return rank <= named if game.options.class_cascade else rank == named


@rule(
    "14.6a",
    "The exposed units with the largest total CF not above the firer's are demoralized",
    provenance="rulebook",
    ruling=(
        "The owner breaks ties. Example 15.3 takes less than the largest total: see `demoralise`. "
        "Exposed units of 0 CF are hit once no good-order CF remains."
    ),
)
async def break_ranks(game: Game, exposed: Force, force: Force, cap: int, cited: str) -> None:
    hit: list[Counter] = []
    if game.options.demoralise == "cavalry_first":
        horse = list(filter(is_cavalry, exposed))
        hit = await LOSSES.largest_group(game, horse, cap, "demoralization", "14.6a")
    rest = [unit for unit in exposed if unit not in hit]
    hit += await LOSSES.largest_group(game, rest, cap - total(game, hit), "demoralization", "14.6a")
    if not total(game, [unit for unit in steady(game, force) if unit not in hit]):
        hit += [unit for unit in exposed if not unit.cf]
    demoralize(game, hit, cited)


async def one_of(game: Game, units: Force, kind: str, cited: str) -> Counter:
    choice = await game.choose(units[0].side, kind, lambda: [SELECT.among(units)], rule=cited)
    unit: Counter = choice.argument
    return unit


@rule(
    "15.3",
    "CD demoralizes one of the firer's own cavalry units",
    provenance="rulebook",
    ruling="If all are demoralized already it does nothing; see `cd_surrenders`.",
)
async def cavalry_disorder(game: Game, firers: Force, steady_at_first: Force) -> None:
    horse = list(filter(is_cavalry, survivors(game, firers)))
    if fit := steady(game, horse):
        shake(game, [await one_of(game, fit, "own demoralization", "15.3")], "15.3")
    elif game.options.cd_surrenders:
        blown = [unit for unit in horse if unit in steady_at_first and game.has(unit, DEMORALIZED)]
        if blown:
            surrender(game, [await one_of(game, blown, "own demoralization", "21.5")], "21.5")

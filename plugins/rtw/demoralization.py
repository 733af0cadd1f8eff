"""Whom a combat marker demoralizes, in any game that uses the combat part."""

from math import ceil
from typing import Any

from hexwar_core.api import AnyGame, cite, rule, stock

from .counters import CLASSES
from .markers import COMBAT
from .totals import Force, having, largest_group, one_of, steady, strength_of

_CLASS_TRAITS = ("class irregular", "class reserve", "class professional", "class elite")


@rule(
    "base.class",
    "A class letter exposes that class and those below; works or a fortress raise a class by one",
    ruling="See `class_cascade`.",
)
def exposes(game: AnyGame, letter: str, rank: int, sheltered: bool = False) -> bool:
    if not letter:
        return False
    rank += COMBAT.data(game).shelter_classes * sheltered
    rank, named = min(rank, len(CLASSES) - 1), CLASSES.index(letter)
    return rank <= named if COMBAT.settings(game).class_cascade else rank == named


def exposed_by(game: AnyGame, letter: str, units: Force, sheltered: bool) -> list[Any]:
    """The survivors of the classes that a letter exposes."""
    if not letter:
        return []
    hit = [t for rank, t in enumerate(_CLASS_TRAITS) if exposes(game, letter, rank, sheltered)]
    exposed = {unit for trait in hit for unit in having(game, trait, units)}
    return [unit for unit in units if unit in exposed]


@rule(
    "21.5",
    "A demoralized unit that combat demoralizes again, even by B1 or B2, surrenders",
    provenance="rulebook",
)
async def demoralize(game: AnyGame, units: Force, cited: str) -> None:
    broken = having(game, "disordered", units)
    if fresh := steady(game, units):
        stock.disorder(game, fresh, "disrupted", cited)
    await stock.surrender(game, broken, cite(game, demoralize))


@rule(
    "14.6a",
    "The exposed units with the largest total CF not above the firer's are demoralized",
    provenance="rulebook",
    ruling=(
        "The owner breaks ties. Example 15.3 takes less than the largest total: see `demoralise`. "
        "Exposed units of 0 CF are hit once no good-order CF remains."
    ),
)
async def break_ranks(game: AnyGame, exposed: Force, force: Force, cap: int, cited: str) -> None:
    if not exposed:
        return
    hit, asking = [], cite(game, break_ranks)
    if COMBAT.settings(game).demoralise == "cavalry_first":
        hit = await largest_group(game, having(game, "cavalry", exposed), cap, asking)
    rest = [unit for unit in exposed if unit not in hit]
    hit += await largest_group(game, rest, cap - ceil(strength_of(game, hit)), asking)
    if not strength_of(game, [unit for unit in steady(game, force) if unit not in hit]):
        hit += [unit for unit in exposed if not stock.printed_strength(game, unit)]
    await demoralize(game, hit, cited)


@rule(
    "15.3",
    "CD demoralizes one of the firer's own cavalry units",
    provenance="rulebook",
    ruling="If all are demoralized already it does nothing; see `cd_surrenders`.",
)
async def cavalry_disorder(game: AnyGame, firers: Force, steady_at_first: Force) -> None:
    horse, cited = having(game, "cavalry", firers), cite(game, cavalry_disorder)
    blown = [unit for unit in horse if unit in steady_at_first]
    if fit := steady(game, horse):
        unit = await one_of(game, fit, "own demoralization", cited)
        stock.disorder(game, [unit], "disrupted", cited)
    elif blown and COMBAT.settings(game).cd_surrenders:
        cited = cite(game, demoralize)
        await stock.surrender(game, [await one_of(game, blown, "own demoralization", cited)], cited)

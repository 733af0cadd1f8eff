"""What the combat part asks of a force in any game: its strength, its order and its groups."""

from collections.abc import Sequence
from math import ceil
from typing import Any

from hexwar_core.api import SELECT, AnyGame, Points, stock

Force = Sequence[Any]


def strength_of(game: AnyGame, units: Force) -> Points:
    return sum([stock.printed_strength(game, unit) for unit in units])


def steady(game: AnyGame, units: Force) -> list[Any]:
    """Those in good order."""
    shaken = stock.with_trait(game, "disordered")
    return [unit for unit in units if unit not in shaken]


def having(game: AnyGame, trait: str, units: Force) -> list[Any]:
    """The survivors that have a trait."""
    marked = stock.with_trait(game, trait)
    return stock.survivors(game, [unit for unit in units if unit in marked])


def _totals(sizes: Sequence[int], cap: int) -> int:
    """A mask with a bit for each total up to `cap` that some of `sizes` make."""
    totals, within = 1, (2 << cap) - 1
    for size in sizes:
        totals |= totals << size & within
    return totals


def largest_total(sizes: Sequence[int], cap: int) -> int:
    """The highest sum of some of `sizes` that does not exceed `cap`."""
    return _totals(sizes, max(0, min(cap, sum(sizes)))).bit_length() - 1


def _usable(sizes: list[int], total: int) -> set[int]:
    """The sizes that are part of some group that makes exactly `total`."""
    found = set()
    for size in set(sizes):
        others = sizes.copy()
        others.remove(size)
        if size <= total and _totals(others, total - size) >> total - size:
            found.add(size)
    return found


async def largest_group(game: AnyGame, units: Force, cap: int, cited: str) -> list[Any]:
    """Where several groups tie, the owner picks one, a unit at a time. Units of 0 are left out."""
    left = {unit: size for unit in units if (size := ceil(stock.printed_strength(game, unit)))}
    owed, group = largest_total(list(left.values()), cap), []
    while owed:
        usable = _usable(list(left.values()), owed)
        able = [unit for unit, size in left.items() if size in usable]
        unit = able[0]
        if sum([left[each] for each in able]) > owed:
            unit = await one_of(game, able, "demoralization", cited, owed=owed)
        group.append(unit)
        owed -= left.pop(unit)
    return group


async def one_of(game: AnyGame, units: Force, kind: str, cited: str, **context: Any) -> Any:
    side = stock.owner(game, units)
    choice = await game.choose(side, kind, lambda: [SELECT.among(units)], rule=cited, **context)
    return choice.argument

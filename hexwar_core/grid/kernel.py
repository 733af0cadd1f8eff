"""Cheapest paths on bit masks: every hex at one cost advances in a handful of big-integer steps.

The kernel sees only integers. Costs are whole ticks; `mobility` scales fractions of a point.
"""

from collections.abc import Sequence
from typing import TypeAlias

Exits: TypeAlias = tuple[int, int, int, int, int, int]
"""For each of the six directions, the hexes that may be left that way."""

CostClass: TypeAlias = tuple[int, int, Exits]
"""A cost, the hexes that have any exit at that cost, and those exits."""


def step(front: int, exits: Exits, stride: int) -> int:
    """The hexes one step from `front` through `exits`."""
    a, b, c, d, e, f = exits
    return (
        (front & a) << 1
        | (front & b) << stride
        | (front & c) << (stride - 1)
        | (front & d) >> 1
        | (front & e) >> stride
        | (front & f) >> (stride - 1)
    )


def levels(
    classes: Sequence[CostClass],
    stride: int,
    start: int,
    budget: int,
    open_: int,
    tolled: int,
    toll: int,
    stops: int,
) -> list[int]:
    """For each cost from 0 to `budget`, the hexes whose cheapest path from `start` costs that.

    Paths keep to `open_`, pay `toll` more to enter `tolled`, and end on entering `stops`.
    `classes` is sorted by cost, and no cost is 0.
    """
    found = [0] * (budget + 1)
    arriving = [0] * (budget + 1)
    found[0] = start
    unseen = open_ ^ (open_ & start)
    slant = stride - 1
    for spent in range(budget + 1):
        front = arriving[spent] & unseen
        if front:
            unseen ^= front
            # The toll is the same from every side, so the first arrival is the cheapest.
            if paying := front & tolled:
                front ^= paying
                if spent + toll <= budget:
                    found[spent + toll] |= paying
        if found[spent]:
            front |= found[spent]
        elif not front:
            continue
        found[spent] = front
        if stops and spent:
            front ^= front & stops
        for cost, sources, (a, b, c, d, e, f) in classes:
            total = spent + cost
            if total > budget:
                break
            if leaving := front & sources:
                arriving[total] |= (
                    (leaving & a) << 1
                    | (leaving & b) << stride
                    | (leaving & c) << slant
                    | (leaving & d) >> 1
                    | (leaving & e) >> stride
                    | (leaving & f) >> slant
                )
    return found


def flood(exits: Exits, stride: int, start: int, open_: int, limit: int) -> list[int]:
    """The hexes first reached after 0, 1, 2... steps, up to `limit` steps (negative: no limit)."""
    rings = [start]
    unseen = open_ ^ (open_ & start)
    while limit and (start := step(start, exits, stride) & unseen):
        unseen ^= start
        rings.append(start)
        limit -= 1
    return rings

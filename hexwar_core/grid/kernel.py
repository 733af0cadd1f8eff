"""Cheapest paths on bit masks: every hex at one cost advances in a handful of big-integer steps.

The kernel sees only integers. Costs are whole ticks; `mobility` scales fractions of a point.
"""

from typing import NamedTuple, TypeAlias

Exits: TypeAlias = tuple[int, int, int, int, int, int]
"""For each of the six directions, the hexes that may be left that way."""

CostClass: TypeAlias = tuple[int, int, Exits]
"""A cost, the hexes that have any exit at that cost, and where those lead in each direction."""


class Chart(NamedTuple):
    """The costs of all steps, in two lists that are each sorted by cost. No cost is 0.

    Attributes:
        plain: A cost, and the hexes that can be entered for it from every side.
        special: The steps that `plain` leaves out or overprices: roads, and beside hexsides.
    """

    plain: list[tuple[int, int]]
    special: list[CostClass]

    def above(self, offset: int) -> "Chart":
        """The same without its lowest bits. Short masks keep a search on a great map fast."""
        return Chart(
            [(cost, hexes >> offset) for cost, hexes in self.plain if hexes >> offset],
            [
                (cost, sources >> offset, (a >> offset, b >> offset, c >> offset, d >> offset,
                                           e >> offset, f >> offset))
                for cost, sources, (a, b, c, d, e, f) in self.special
                if sources >> offset
            ],
        )  # fmt: skip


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
    chart: Chart,
    stride: int,
    start: int,
    budget: int,
    open_: int,
    tolled: int,
    toll: int,
    stops: int,
    cheapest: int = 1,
) -> list[int]:
    """For each cost from 0 to `budget`, the hexes whose cheapest path from `start` costs that.

    Paths keep to `open_`, pay `toll` more to enter `tolled`, and end on entering `stops`. No step
    costs less than `cheapest`.
    """
    found = [0] * (budget + 1)
    arriving = [0] * (budget + 1)
    found[0] = start
    unseen = open_ ^ (open_ & start)
    slant, (plain, special) = stride - 1, chart
    for spent in range(budget + 1):
        if front := arriving[spent] and arriving[spent] & unseen:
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
        if spent + cheapest > budget:
            continue
        if stops and spent:
            front ^= front & stops
        u, v, w = front << 1, front << stride, front << slant
        x, y, z = front >> 1, front >> stride, front >> slant
        around = u | v | w | x | y | z
        for cost, hexes in plain:
            total = spent + cost
            if total > budget:
                break
            arriving[total] |= around & hexes
        for cost, sources, (a, b, c, d, e, f) in special:
            total = spent + cost
            if total > budget:
                break
            if front & sources:
                arriving[total] |= u & a | v & b | w & c | x & d | y & e | z & f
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

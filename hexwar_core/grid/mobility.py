"""Movement costs as data, compiled to masks: reach, cheapest paths and floods."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, lru_cache, partial, reduce
from math import lcm
from operator import or_
from typing import NamedTuple, TypeAlias, cast

from hexwar_core.errors import HexwarError
from hexwar_core.grid import kernel
from hexwar_core.grid.bitset import bitset
from hexwar_core.grid.board import Board, Hex, HexSet

Points: TypeAlias = int | Fraction
"""Movement or combat points, exact."""

_CACHED_REACHES = 32
_LONG_SEARCH, _LONGEST_SEARCH = 1000, 20_000_000
_WINDOW = 1024
"""A search leaves out the part of the map that it cannot reach, in blocks of this many bits."""


@dataclass(frozen=True)
class Costs:
    """The terrain chart for one class of unit. `None` means prohibited.

    Attributes:
        terrain: The cost to enter a hex of each terrain.
        hexsides: The extra cost to cross each feature. A feature left out costs nothing.
        routes: The cost of a step along each kind of route, in place of the other two.
            Prohibited terrain that a route crosses is entered and left only by the route.
    """

    terrain: Mapping[str, Points | None]
    hexsides: Mapping[str, Points | None] = field(default_factory=dict)
    routes: Mapping[str, Points] = field(default_factory=dict)


def _union(masks: Iterable[int]) -> int:
    return reduce(or_, masks, 0)


def _moved(bits: int, shift: int) -> int:
    return bits << shift if shift > 0 else bits >> -shift


def _exits(masks: Iterable[int]) -> kernel.Exits:
    return cast("kernel.Exits", tuple(masks))


def _steps_from(origins: Iterable[Hex]) -> Iterator[tuple[Hex, Hex]]:
    return ((origin, hex) for origin in origins for hex in origin.neighbours)


class Search(NamedTuple):
    """The arguments of one call of `Mobility.reach`."""

    mobility: Mobility
    start: Hex | HexSet
    points: Points
    through: HexSet | None
    tolled: HexSet | None
    toll: Points
    stops: HexSet | None

    def run(self) -> Reach:
        """Make the call again."""
        return self.mobility.reach(
            self.start,
            self.points,
            self.through,
            tolled=self.tolled,
            toll=self.toll,
            stops=self.stops,
        )


SEARCHES: ContextVar[list[Search] | None] = ContextVar("searches", default=None)
"""While a move is being explained, the list to which `Mobility.reach` adds each call."""


class Mobility:
    """How one class of unit crosses one board.

    Attributes:
        passable: The hexes that such a unit may ever be in.
    """

    def __init__(
        self,
        board: Board,
        costs: Costs,
        *,
        surcharges: Iterable[Points] = (),
        dearest: Points | None = None,
        price: Callable[[Hex, Hex], Points | None] | None = None,
        priced: Iterable[tuple[Hex, Hex]] | None = None,
    ) -> None:
        """Compile a terrain chart for a board.

        Args:
            board: The map.
            costs: The chart.
            surcharges: The tolls that `reach` will be given, so that they stay exact.
            dearest: If given, a step that costs more than this is prohibited.
            price: If given, the cost of each step, for rules that a chart cannot express. Its
                fractions must be those of the chart or the surcharges.
            priced: The only steps to ask `price` about, each from a hex to its neighbour. The chart
                prices the others.
        """
        self.board, self.costs = board, costs
        if missing := [name for name in board.terrains if name not in costs.terrain]:
            raise HexwarError(f'The terrain chart has no movement cost for "{missing[0]}".')
        figures = (*costs.terrain.values(), *costs.hexsides.values(), *costs.routes.values())
        self._scale = lcm(*(n.denominator for n in (*figures, *surcharges) if n is not None))
        self._dearest = dearest
        # Most steps cost what their terrain does, so only the others are kept one by one.
        self._by_terrain = {name: self._allowed(costs.terrain[name]) for name in board.terrains}
        self._irregular = {} if price and priced is None else self._price_irregular_steps()
        if price is not None:
            steps = _steps_from(board.all) if priced is None else priced
            self._irregular |= {(a, b): self._asked(a, b, price(a, b)) for a, b in steps}
        leaving = self._group_steps()
        self._cheapest, self._highest_cost = min(leaving, default=1), max(leaving, default=0)
        self._exits = _exits(_union(each[way] for each in leaving.values()) for way in range(6))
        self._charts = {0: self._compile(leaving)}
        # The least that a step costs, and the hexes that cost that from every side.
        least = self._cheapest
        self._easy_going = self._points(least), dict(self._charts[0].plain).get(least, 0)
        lawful = (board.terrain(n).bits for n in board.terrains if costs.terrain[n] is not None)
        self.passable = board.from_bits(_union(lawful)) | self._step(board.all.bits)
        self._origins, self._out = cache(self._find_origins), cache(self._find_steps_out)
        self._levels = lru_cache(_CACHED_REACHES)(self._search)
        self._beside = lru_cache(_CACHED_REACHES)(self._step)
        self._floods = lru_cache(_CACHED_REACHES)(partial(kernel.flood, self._exits, board.stride))
        self._latest: tuple[tuple[int, ...], Reach] | None = None

    def _allowed(self, points: Points | None) -> int:
        """A cost in ticks, or 0 if the step is prohibited."""
        is_barred = points is None or (self._dearest is not None and points > self._dearest)
        return 0 if points is None or is_barred else self._ticks(points)

    def _asked(self, origin: Hex, hex: Hex, points: Points | None) -> int:
        if points is not None and (points <= 0 or self._scale % points.denominator):
            raise HexwarError(f"A step from {origin} to {hex} cannot cost {points}.")
        return 0 if points is None else self._ticks(points)

    def _price_irregular_steps(self) -> dict[tuple[Hex, Hex], int]:
        """The steps over a hexside, along a route, out of prohibited terrain, or at no cost."""
        board, costs = self.board, self.costs
        closed = [hex for hex in board.along(*costs.routes) if costs.terrain[hex.terrain] is None]
        prices = dict.fromkeys(_steps_from(closed), 0)
        free = (n for n in board.terrains if (cost := costs.terrain[n]) is not None and cost <= 0)
        crossings = [*board.hexsides, *_steps_from(h for n in free for h in board.terrain(n))]
        found = {
            step: self.cross_country(*step)
            for a, b in crossings
            for step in ((a, b), (b, a))
            if step not in prices
        }
        for step, kinds in board._links.items() if costs.routes else ():
            if rates := [costs.routes[kind] for kind in kinds if kind in costs.routes]:
                found[step] = min(rates)
        allowed = cache(self._allowed)
        for (origin, hex), points in found.items():
            if points is not None and points.numerator <= 0:
                raise HexwarError(f"A step from {origin} to {hex} must cost more than 0.")
            prices[origin, hex] = allowed(points)
        return prices

    def _group_steps(self) -> dict[int, list[int]]:
        """For each cost and each direction, the hexes that can be left that way at that cost."""
        board, leaving = self.board, defaultdict[int, list[int]](lambda: [0] * 6)
        listed = defaultdict[tuple[int, int], list[Hex]](list)
        for (origin, hex), ticks in self._irregular.items():
            listed[ticks, hex - origin].append(origin)
        regular = [board.all.bits] * 6
        for (ticks, shift), origins in listed.items():
            way, bits = board.shifts.index(shift), board.set(origins).bits
            leaving[ticks][way] |= bits
            regular[way] ^= bits
        for name, ticks in self._by_terrain.items():
            for way, shift in enumerate(board.shifts):
                leaving[ticks][way] |= _moved(board.terrain(name).bits, -shift) & regular[way]
        return {ticks: masks for ticks, masks in leaving.items() if ticks and any(masks)}

    def _compile(self, leaving: dict[int, list[int]]) -> kernel.Chart:
        """A hex that is open from every side is plain at its dearest step. The rest is special."""
        board, everywhere = self.board, self.board.all.bits
        taken = kernel.step(everywhere, _exits(~each for each in self._exits), board.stride)
        plain, special = [], []
        for ticks, masks in sorted(leaving.items(), reverse=True):
            hexes = kernel.step(everywhere, _exits(masks), board.stride) & ~taken
            taken |= hexes
            rest = _exits(m & ~_moved(hexes, -s) for m, s in zip(masks, board.shifts, strict=True))
            if hexes:
                plain.append((ticks, hexes))
            if any(rest):
                special.append((ticks, _union(rest), _exits(map(_moved, rest, board.shifts))))
        return kernel.Chart(plain[::-1], special[::-1])

    def _find_origins(self, hex: Hex) -> dict[Hex, int]:
        """The hexes from which a step leads into this one, each with its cost."""
        usual, price = self._by_terrain[hex.terrain], self._irregular.get
        return {each: ticks for each in hex.neighbours if (ticks := price((each, hex), usual))}

    def _find_steps_out(self, origin: Hex) -> int:
        """The bits of the hexes one step away, counted from one line before this one."""
        line = self.board.stride
        return kernel.step(1 << origin, self._exits, line) << line >> origin

    def _ticks(self, points: Points) -> int:
        return points.numerator * self._scale // points.denominator

    def _points(self, ticks: int) -> Points:
        whole, part = divmod(ticks, self._scale)
        return Fraction(ticks, self._scale) if part else whole

    def cross_country(self, origin: Hex, hex: Hex) -> Points | None:
        """The cost of a step with routes ignored, or `None` if it is prohibited."""
        terrain = self.costs.terrain[hex.terrain]
        extra = self.costs.hexsides.get(self.board.hexside(origin, hex) or "", 0)
        return None if terrain is None or extra is None else terrain + extra

    def cost(self, origin: Hex, hex: Hex) -> Points | None:
        """The cost of a step, or `None` if it is prohibited or the hexes do not touch."""
        ticks = self._origins(hex).get(origin)
        return None if ticks is None else self._points(ticks)

    def connects(self, origin: Hex, hex: Hex) -> bool:
        """Whether a step from `origin` to `hex` is possible at any cost."""
        return origin in self._origins(hex)

    def beside(self, hexes: Hex | HexSet) -> HexSet:
        """The hexes one possible step away from any of `hexes`."""
        if isinstance(hexes, Hex):
            return bitset(self._out(hexes) << hexes >> self.board.stride, self.board._table)
        return self._beside(hexes.bits)

    def _step(self, bits: int) -> HexSet:
        return self.board.from_bits(kernel.step(bits, self._exits, self.board.stride))

    def rings(self, start: Hex | HexSet, through: HexSet, steps: int | None = None) -> list[HexSet]:
        """The hexes first reached after 0, 1, 2... possible steps, whatever they cost."""
        return [self.board.from_bits(bits) for bits in self._flood(start, through, steps)]

    def flood(self, start: Hex | HexSet, through: HexSet, steps: int | None = None) -> HexSet:
        """`start` and all that can be reached from it in `steps` steps, or in any number."""
        return self.board.from_bits(_union(self._flood(start, through, steps)))

    def _flood(self, start: Hex | HexSet, through: HexSet, steps: int | None) -> list[int]:
        bits = 1 << start if isinstance(start, Hex) else start.bits
        limit = -1 if steps is None else steps
        return self._floods(bits, through.bits, limit)

    def reach(
        self,
        start: Hex | HexSet,
        points: Points,
        through: HexSet | None = None,
        *,
        tolled: HexSet | None = None,
        toll: Points = 0,
        stops: HexSet | None = None,
    ) -> Reach:
        """Where `points` lead from `start`.

        Args:
            start: One hex or several.
            points: What may be spent.
            through: The hexes that may be entered; by default, any.
            tolled: Hexes that cost `toll` more to enter.
            toll: That extra cost.
            stops: Hexes that end a path that enters them.
        """
        if toll and self._scale % toll.denominator:
            raise HexwarError(f"A toll of {toll} must be among this Mobility's surcharges.")
        if (searches := SEARCHES.get()) is not None:
            searches.append(Search(self, start, points, through, tolled, toll, stops))
        budget = points * self._scale if type(points) is int else self._ticks(points)
        return self._levels(
            1 << start if isinstance(start, Hex) else start.bits,
            budget if budget > 0 else 0,
            (self.board.all if through is None else through).bits,
            tolled.bits if toll and tolled else 0,
            toll * self._scale if type(toll) is int else self._ticks(toll),
            stops.bits if stops else 0,
        )

    def _search(
        self, start: int, budget: int, open_: int, tolled: int, toll: int, stops: int
    ) -> Reach:
        if budget > _LONG_SEARCH:
            budget = self._limit_budget(budget, toll)
        asked, latest = (start, open_, tolled, toll, stops), self._latest
        if latest is not None and latest[0] == asked and budget < len(latest[1]._levels) - 1:
            # The last search had the same arguments and a larger budget, so reuse its levels.
            far = latest[1]
            return Reach(
                self, far._levels[: budget + 1], far._tolled, toll, far._stops, far._offset
            )
        stride, offset = self.board.stride, 0
        span = budget // self._cheapest * stride
        open_ &= (1 << min(start.bit_length() + span, open_.bit_length())) - 1
        if start.bit_length() - span > _WINDOW:
            offset = max(0, (start & -start).bit_length() - 1 - span) // _WINDOW * _WINDOW
            if offset not in self._charts:
                self._charts[offset] = self._charts[0].above(offset)
            start, open_ = start >> offset, open_ >> offset
            tolled, stops = tolled >> offset, stops >> offset
        chart = self._charts[offset]
        found = kernel.levels(
            chart, stride, start, budget, open_, tolled, toll, stops, self._cheapest
        )
        reach = Reach(self, found, tolled, toll, stops, offset)
        self._latest = asked, reach
        return reach

    def _limit_budget(self, budget: int, toll: int) -> int:
        """Cap a budget at the cost of the longest path, since each tick takes time and memory."""
        budget = min(budget, len(self.board.all) * (self._highest_cost + max(toll, 0)))
        if budget > _LONGEST_SEARCH:
            raise HexwarError(
                f"A search may go up to {_LONGEST_SEARCH // self._scale:,} points on this chart. "
                "Give fewer points, or use smaller costs or simpler fractions."
            )
        return budget


class Reach:
    """The hexes within some number of movement points, with their cheapest paths.

    It is read-only, because a `Mobility` caches it for every game and view on its board.
    """

    __slots__ = ("_hexes", "_levels", "_mobility", "_offset", "_stops", "_toll", "_tolled")

    def __init__(
        self,
        mobility: Mobility,
        levels: list[int],
        tolled: int,
        toll: int,
        stops: int,
        _offset: int = 0,
    ) -> None:
        # Each mask here lacks the board's lowest `_offset` bits.
        self._mobility, self._levels, self._offset = mobility, levels, _offset
        self._tolled, self._toll, self._stops = tolled, toll, stops
        bits = 0
        for level in levels:
            if level:
                bits |= level
        self._hexes = bitset(bits << _offset if _offset else bits, mobility.board._table)

    @property
    def hexes(self) -> HexSet:
        """All of them, the start included."""
        return self._hexes

    def within(self, points: Points) -> HexSet:
        """Those that cost at most `points`."""
        levels = self._levels[: max(0, self._mobility._ticks(points) + 1)]
        return self._mobility.board.from_bits(_union(filter(None, levels)) << self._offset)

    def levels(self) -> Iterator[tuple[Points, HexSet]]:
        """Each cost, from the lowest, with the hexes whose cheapest path has it."""
        for ticks, bits in enumerate(self._levels):
            if bits:
                yield (
                    self._mobility._points(ticks),
                    bitset(bits << self._offset, self._hexes._table),
                )

    def nearest(self, hexes: HexSet) -> HexSet:
        """The cheapest of `hexes`; empty if none is in reach."""
        wanted = hexes.bits >> self._offset
        found = next(filter(None, map(wanted.__and__, self._levels)), 0)
        return self._mobility.board.from_bits(found << self._offset)

    def _level(self, hex: Hex) -> int:
        bit, levels = 1 << hex >> self._offset, self._levels
        for ticks in range(len(levels) - 1, -1, -1):  # The outer levels hold the most hexes.
            if levels[ticks] & bit:
                return ticks
        raise HexwarError(f"{hex} is out of reach.")

    def cost(self, hex: Hex) -> Points:
        """What the cheapest path to `hex` costs."""
        return self._mobility._points(self._level(hex))

    def path(self, hex: Hex) -> tuple[Hex, ...]:
        """A cheapest path, from the start to `hex`, both included."""
        origins, levels, offset = self._mobility._origins, self._levels, self._offset
        path, ticks, tolled, stops = [hex], self._level(hex), self._tolled, self._stops
        while ticks:
            if tolled and tolled >> hex - offset & 1:
                ticks -= self._toll
            for hex, cost in origins(path[-1]).items():
                if cost > ticks or not levels[ticks - cost] >> hex - offset & 1:
                    continue
                if cost == ticks or not (stops and stops >> hex - offset & 1):
                    break
            path.append(hex)
            ticks -= cost
        return tuple(reversed(path))

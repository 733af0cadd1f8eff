"""The bit-mask kernel against a plain Dijkstra, on random ragged maps."""

from fractions import Fraction
from heapq import heappop, heappush
from itertools import pairwise
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import create_model

from hexwar_core import HexwarError, api
from toys import race_with

PRICES = [1, 1, 2, 3, Fraction(1, 2), Fraction(4, 3)]
ANYWHERE = api.StagingRules(may_stand=lambda *_: True)
seeds = st.integers(0, 2**32)


def zones_of_kind(kind):
    return create_model("Zones", zoc=(api.ZocOptions, api.ZocOptions(kind=kind)))


class Country:
    def __init__(self, seed, size=7):
        self.rng = rng = Random(seed)
        layout = api.Layout(
            rng.choice(["flat", "pointy"]), rng.choice(["odd", "even", "forward", "backward"])
        )
        cells = rng.sample([(c, r) for c in range(size) for r in range(size)], size * size * 6 // 7)
        terrains = ["clear"] * 4 + ["woods", "hill", "lake"]
        self.board = board = api.Board(layout, {cell: rng.choice(terrains) for cell in cells})
        self.terrain = {name: rng.choice(PRICES) for name in terrains} | {"lake": None}
        self.crossings = {"river": rng.choice(PRICES), "cliff": None}
        self.rates = {"road": Fraction(1, 3), "track": Fraction(1, 2)}
        self.features, self.routes = {}, {}
        for a, b in [(x, y) for x in board.all for y in x.neighbours if x < y]:
            if rng.random() < 0.2:
                feature = self.features[a, b] = rng.choice(["river", "cliff", "hedge"])
                board.add_hexside(a, b, feature)
            for kind in ("road", "track", "border"):
                if rng.random() < 0.1:
                    self.routes.setdefault((a, b), []).append(kind)
                    board.add_route(kind, "", [a, b])
        costs = api.Costs(self.terrain, self.crossings, self.rates)
        self.mobility = api.Mobility(board, costs, surcharges=[Fraction(3, 5)])

    def price(self, a, b):
        side = min(a, b), max(a, b)
        if rates := [self.rates[k] for k in self.routes.get(side, ()) if k in self.rates]:
            return min(rates)
        kinds = [kind for side, kinds in self.routes.items() if a in side for kind in kinds]
        if self.terrain[a.terrain] is None and self.rates.keys() & kinds:
            return None
        parts = self.terrain[b.terrain], self.crossings.get(self.features.get(side), 0)
        return None if None in parts else sum(parts)

    def some(self, share):
        return self.board.set(hex for hex in self.board.all if self.rng.random() < share)

    def pick(self, count):
        return self.rng.sample(list(self.board.all), count)

    def dijkstra(self, starts, budget, through, charge=lambda price, hex: price, stops=()):
        best, queue = {}, sorted((0, hex) for hex in starts)
        while queue:
            spent, hex = heappop(queue)
            if hex in best or spent > budget:
                continue
            best[hex] = spent
            if hex in stops and hex not in starts:
                continue
            for other in hex.neighbours:
                if other in through and (price := self.price(hex, other)) is not None:
                    heappush(queue, (spent + charge(price, other), other))
        return best


@given(seeds, st.integers(0, 70), st.sampled_from([0, 1, 2, Fraction(3, 5)]), st.integers(1, 3))
def test_reach_gives_the_costs_and_paths_that_dijkstra_does(seed, sevenths, toll, origins):
    land, points = Country(seed), Fraction(sevenths, 7)
    starts, through, tolled, stops = land.pick(origins), *map(land.some, (0.9, 0.3, 0.15))

    def charge(price, hex):
        return price + toll * (hex in tolled)

    best = land.dijkstra(starts, points, through, charge, stops)
    reach = land.mobility.reach(
        land.board.set(starts), points, through, tolled=tolled, toll=toll, stops=stops
    )
    assert {hex: reach.cost(hex) for hex in reach.hexes} == best
    assert set(reach.within(points / 2)) == {hex for hex in best if best[hex] <= points / 2}
    for hex, cost in best.items():
        path = reach.path(hex)
        assert path[0] in starts and path[-1] == hex
        assert all(b in a.neighbours and b in through for a, b in pairwise(path))
        assert not any(step in stops for step in path[1:-1])
        assert sum(charge(land.price(a, b), b) for a, b in pairwise(path)) == cost


@pytest.mark.parametrize("seed", range(4))
def test_a_search_far_from_the_corner_of_a_great_map_is_as_exact(seed):
    land = Country(seed, size=64)
    through, tolled, stops = map(land.some, (0.9, 0.3, 0.15))
    for start in [*land.pick(12), land.board.all[len(land.board.all) - 1]]:
        best = land.dijkstra([start], 4, through, lambda cost, hex: cost + (hex in tolled), stops)
        reach = land.mobility.reach(start, 4, through, tolled=tolled, toll=1, stops=stops)
        assert {hex: reach.cost(hex) for hex in reach.hexes} == best
        assert set(reach.within(2)) == {hex for hex in best if best[hex] <= 2}
        assert list(reach.nearest(land.board.all)) == [start]
        for hex, cost in best.items():
            assert (
                sum(land.price(a, b) + (b in tolled) for a, b in pairwise(reach.path(hex))) == cost
            )


@given(seeds, st.sampled_from([0, 1, 3, None]))
def test_a_flood_counts_possible_steps_whatever_they_cost(seed, steps):
    land = Country(seed)
    [start], through = land.pick(1), land.some(0.85)
    best = land.dijkstra([start], 99 if steps is None else steps, through, lambda price, hex: 1)
    rings = land.mobility.rings(start, through, steps)
    assert {hex: n for n, ring in enumerate(rings) for hex in ring} == best
    assert set(land.mobility.flood(start, through, steps)) == set(best)


@given(seeds, st.integers(0, 4))
def test_supply_traces_agree_with_dijkstra(seed, allowed):
    land = Country(seed)
    sources, network, through = land.board.set(land.pick(2)), land.some(0.45), land.some(0.85)
    starts = list(sources & through)
    along = land.dijkstra(starts, allowed, through, lambda price, hex: int(hex not in network))
    assert set(api.trace_network(land.mobility, sources, network, through, allowed)) == set(along)
    in_range = land.dijkstra(starts, allowed, through)
    assert set(api.trace_range(land.mobility, sources, allowed, through)) == set(in_range)


@pytest.mark.parametrize("kind", ["none", "fluid", "rigid", "locking"])
@given(seed=seeds)
def test_zones_of_control_hinder_as_their_kind_says(kind, seed):
    land = Country(seed)
    start, *enemies = land.pick(5)
    units = [api.Unit(id="hare", name="", side="hare")]
    units += [api.Unit(id=f"foe{n}", name="", side="tortoise") for n in range(4)]
    box = api.Components(
        board=land.board, units=units, scenarios=[api.Scenario(name="sprint", last_turn=1)]
    )
    places = {unit.id: hex.label for unit, hex in zip(units, [start, *enemies], strict=True)}
    own_rules = (
        api.override(api.stock.mobility)(lambda game, unit: land.mobility),
        api.override(api.stock.exerting_zones)(lambda game: game.group(units[:4])),
        api.override(api.stock.zone_cost)(lambda game: 2),
    )
    zones = api.Part("zones", api.stock.exerting_zones, options=zones_of_kind(kind))
    rules = race_with(*own_rules, load=lambda data, options: box, parts=[zones], staging=ANYWHERE)
    game = rules.position(places).game

    zone = {b for a in enemies[:3] for b in a.neighbours if land.price(a, b) is not None}
    best = land.dijkstra(
        [start],
        0 if kind == "locking" and start in zone else 5,
        set(land.board.all) - set(enemies),
        lambda price, hex: price + 2 * (kind == "fluid" and hex in zone),
        zone if kind in ("rigid", "locking") else (),
    )
    reach = api.stock.reach(game, units[0], 5)
    assert set(api.stock.zones_against(game, "hare")) == (set() if kind == "none" else zone)
    assert {hex: reach.cost(hex) for hex in reach.hexes} == best


@given(seeds)
def test_a_distance_map_gives_the_cost_from_the_nearest_goal(seed):
    land = Country(seed)
    goals, wanted = land.pick(2), land.some(0.2)
    best = land.dijkstra(goals, 4, land.board.all)
    distances = api.DistanceMap(land.mobility, land.board.set(goals), 4)
    assert all(distances[hex] == float(best.get(hex, 4)) for hex in land.board.all)
    least = min((best[hex] for hex in wanted if hex in best), default=-1)
    assert set(distances.nearest(wanted)) == {hex for hex in wanted if best.get(hex) == least}
    assert set(distances.within(2)) == {hex for hex in best if best[hex] <= 2}


@given(seeds, st.lists(st.integers(0, 40), max_size=6), st.integers(-1, 130))
def test_a_threat_map_adds_up_like_a_dict(seed, amounts, limit):
    land = Country(seed)
    threats, wanted = [(land.some(0.5), amount) for amount in amounts], land.some(0.5)
    totals = {hex: sum(n for hexes, n in threats if hex in hexes) for hex in land.board.all}
    threat = api.ThreatMap(land.board, threats)
    assert {hex: threat[hex] for hex in land.board.all} == totals
    assert set(threat.at_most(limit)) == {hex for hex in totals if totals[hex] <= limit}
    for found, extreme in ((threat.lowest(wanted), min), (threat.highest(wanted), max)):
        value = extreme(totals[hex] for hex in wanted)
        assert set(found) == {hex for hex in wanted if totals[hex] == value}


def test_a_chart_that_cannot_be_exact_or_complete_is_refused():
    board = api.Board(api.Layout(), {(1, 1): "clear", (1, 2): "clear"})
    with pytest.raises(HexwarError, match='no movement cost for "clear"'):
        api.Mobility(board, api.Costs({}))
    with pytest.raises(HexwarError, match="must cost more than 0"):
        api.Mobility(board, api.Costs({"clear": 0}))
    mobility = api.Mobility(board, api.Costs({"clear": 1}))
    with pytest.raises(HexwarError, match="toll of 1/2"):
        mobility.reach(board["0101"], 2, tolled=board.all, toll=Fraction(1, 2))


def test_any_number_of_points_reaches_the_end_of_the_map_or_is_refused():
    board = api.Board(api.Layout(), {(1, row): "clear" for row in range(1, 10)})
    first, last = board["0101"], board["0109"]
    walking = api.Mobility(board, api.Costs({"clear": 500}))
    assert walking.reach(first, 10**15, tolled=board.all, toll=700).cost(last) == 8 * 1200
    with pytest.raises(HexwarError, match="up to 20,000,000 points"):
        api.Mobility(board, api.Costs({"clear": 10**9})).reach(first, 10**15)


@given(seeds)
def test_a_short_search_after_a_long_one_is_that_of_a_fresh_map(seed):
    def search(*budgets):
        country = Country(seed)
        start, through, zones = country.pick(1)[0], country.some(0.9), country.some(0.2)
        limits = {"tolled": zones, "toll": Fraction(3, 5), "stops": country.some(0.1)}
        *_, reach = [country.mobility.reach(start, n, through, **limits) for n in budgets]
        return {hex: (reach.cost(hex), reach.path(hex)) for hex in reach.hexes}

    assert search(6, 3) == search(3)


@pytest.mark.parametrize("seed", range(12))
def test_a_row_is_followed_as_far_as_its_steps_can_be_paid_for(seed):
    country, toll = Country(seed), Fraction(3, 5)
    (start,), through, tolled = country.pick(1), country.some(0.9), country.some(0.3)
    rows, budgets = api.Rows(country.board), [country.rng.randint(-1, 7) for _ in range(6)]
    expected = set()
    for row, points in zip(rows.of(start), budgets, strict=True):
        prices = [country.price(a, b) if b in through else None for a, b in pairwise((start, *row))]
        for length in range(1, len(row) + 1):
            tolls = toll * sum(hex in tolled for hex in row[:length])
            if None not in prices[:length] and sum(prices[:length]) + tolls <= points:
                expected.add(row[length - 1])
    found = rows.reach(country.mobility, start, budgets, through, tolled=tolled, toll=toll)
    assert set(found) == expected


def test_a_row_over_even_ground_is_as_long_as_its_points():
    cells = {(column, row): "clear" for column in range(9) for row in range(9)}
    board = api.Board(api.Layout("flat", "odd"), cells)
    start = next(hex for hex in board.all if (hex.column, hex.row) == (4, 4))
    mobility, rows = api.Mobility(board, api.Costs({"clear": 2})), api.Rows(board)
    found = rows.reach(mobility, start, [5, 0, 0, 99, 0, 0], board.all)
    assert {(hex.column, hex.row) for hex in found} == {(4, row) for row in (2, 3, 5, 6, 7, 8)}


def test_only_the_listed_steps_are_priced_by_the_function():
    board = api.Board(api.Layout(), {(column, 1): "clear" for column in range(1, 4)})
    a, b, c = board.all
    way = api.Mobility(
        board, api.Costs({"clear": 1}), price=lambda origin, hex: None, priced=[(b, c)]
    )
    assert [way.cost(*step) for step in ((a, b), (b, c), (c, b), (a, c))] == [1, None, 1, None]
    assert list(way.reach(a, 9).hexes) == [a, b] and way.reach(c, 9).path(a) == (c, b, a)


def test_the_sets_of_a_great_board_hold_the_hexes_that_they_were_given():
    cells = {(c, r): "lake" if c * r % 7 else "clear" for c in range(1, 96) for r in range(1, 96)}
    board = api.Board(api.Layout(), cells)
    for name in board.terrains:
        found = {(hex.column, hex.row) for hex in board.terrain(name)}
        assert found == {cell for cell, terrain in cells.items() if terrain == name}

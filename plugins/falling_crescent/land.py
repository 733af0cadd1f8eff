"""The map as the rules see it: what a step costs, and the two banks of the Jordan.

A hex of the Jordan is two places, one on each bank. So each class of unit has two `Mobility`s, one
in which those hexes belong to the west bank and one in which they belong to the east.
"""

from fractions import Fraction
from functools import cached_property, lru_cache, partial

from hexwar_core.api import Board, Costs, Hex, HexSet, HexwarError, Mobility, Points, TerrainChart

WEST, EAST = "west", "east"
BANKS = (WEST, EAST)
CLASSES = ("foot", "horse", "wheel", "arab")
ROUTES = ["road", "track", "rail", "river", "wadi", "jordan", "trench"]
_FEATURES = ("wadi", "river", "trench", "crossing", "road", "track", "mountain_track")
_REGIONS = (
    "coast", "bridges", "fords", "front_line", "turkish_ground", "british_ground", "west", "east",
    "british_rails", "north_of_huleh", "north_of_deraa", "north_exits", "hejaz_entry",
    "first_railhead", "damascus", "victory_towns", "samakh_towns", "race_towns", "uprising_towns",
    "race_turks", "race_british", "race_arabs", "race_cuts_south", "race_cuts_north",
)  # fmt: skip
_PLACES = ("Deraa", "Amman", "Haifa", "Samakh", "Azrak")


def northing(hex: Hex) -> int:
    """Half hexes from the north edge."""
    return 2 * hex.row + (hex.column % 2 == 0)


class Land:
    """All that is fixed about the map. Costly parts are worked out when first needed."""

    def __init__(self, board: Board, chart: TerrainChart, bridges_only: bool) -> None:
        chart.require(*_FEATURES)
        if missing := [name for name in _REGIONS if not board.regions.get(name)]:
            raise HexwarError(f'regions.csv must have a region "{missing[0]}".')
        if missing := [name for name in _PLACES if board.find(name) is None]:
            raise HexwarError(f"places.csv must name {missing[0]}.")
        self.board, regions = board, board.regions
        self.modifiers = {name: row.integer("modifier") for name, row in chart.rows.items()}
        self.shifts = {name: row.integer("shift") for name, row in chart.rows.items()}
        self._costs = {kind: {n: chart.cost(n, kind) for n in chart.rows} for kind in CLASSES}
        self.dry = board.all - board.terrain("sea") - board.terrain("lake")
        self.jordan = board.along("jordan")
        self.crossings = regions["bridges"] | (board.none if bridges_only else regions["fords"])
        self.split = self.jordan - self.crossings
        self.west, self.east = regions["west"] - self.jordan, regions["east"] - self.jordan
        self.banks = dict.fromkeys(board.all - self.jordan, EAST) | dict.fromkeys(self.west, WEST)
        self.trenches, self.rivers, self.wadis = map(board.along, ("trench", "river", "wadi"))
        self.towns, self.rails = board.terrain("town"), board.along("rail")
        self.roads = board.along("road", "track")
        self._routes = self.roads | self.rails
        self.shelter = self.towns | self.trenches | board.terrain("mountain")
        self.water = self.towns | self.rivers | self.wadis | self.jordan
        rows = [hex.row for hex in board.all]
        top, bottom, left = min(rows), max(rows), min(hex.column for hex in board.all)
        self.north_edge = board.set(hex for hex in self.dry if hex.row == top)
        self.south_edge = board.set(hex for hex in self.dry if hex.row == bottom)
        self.rear_edges = self.south_edge | board.set(h for h in self.dry if h.column == left)
        self.british_rails = self.rails & regions["british_rails"]
        self.british_bases = self.rear_edges & (self.roads | self.british_rails)
        self._mobilities: dict[tuple[str, str], Mobility] = {}
        self._kinds: dict[Mobility, str] = {}
        self.spread = lru_cache(256)(self._spread)
        self.zones = lru_cache(256)(self._zones)
        self.trains = lru_cache(self._trains)

    def mobility(self, kind: str, bank: str) -> Mobility:
        if (kind, bank) not in self._mobilities:
            costs, far_bank = self._costs[kind], self.east if bank == WEST else self.west
            walk = Mobility(self.board, Costs(costs), price=partial(self._price, costs, far_bank))
            self._mobilities[kind, bank], self._kinds[walk] = walk, kind
        return self._mobilities[kind, bank]

    def on_bank(self, walk: Mobility, bank: str) -> Mobility:
        """The same costs for one bank. Those that know no banks, such as a ship's, are kept."""
        return self.mobility(self._kinds[walk], bank) if walk in self._kinds else walk

    @cached_property
    def approaches(self) -> dict[str, HexSet]:
        """For each bank, the crossings and the other hexes that lead on to it."""
        beside = {bank: self.mobility("foot", bank).beside(self.split) for bank in BANKS}
        return {bank: (beside[bank] - self.split) | self.crossings for bank in BANKS}

    @cached_property
    def _extras(self) -> dict[Hex, list[str]]:
        found: dict[Hex, list[str]] = {}
        lying = (self.wadis, self.rivers, self.trenches, self.crossings)
        for name, hexes in zip(_FEATURES, lying, strict=False):
            for hex in hexes:
                found.setdefault(hex, []).append(name)
        return found

    def features(self, hex: Hex) -> list[str]:
        """What lies in a hex besides its terrain."""
        return self._extras.get(hex, [])

    def _price(
        self, costs: dict[str, Points | None], far_bank: HexSet, origin: Hex, hex: Hex
    ) -> Points | None:
        if origin.terrain in ("sea", "lake"):
            return None
        if hex.column != origin.column and (
            (hex in self.split and origin in far_bank) or (origin in self.split and hex in far_bank)
        ):
            return None
        extras, links = self.features(hex), self.board.links(origin, hex)
        if "road" in links or "track" in links or "rail" in links:
            route = "road" if "road" in links else "track"
            cost = costs.get(f"{hex.terrain}_{route}", costs[route])
            extras = ["trench"] if "trench" in extras else []
        elif costs[origin.terrain] is None and origin in self._routes:
            return None  # Terrain that is entered only by a route is left only by one.
        else:
            cost = costs[hex.terrain]
        for extra in extras:
            more = costs[extra]
            cost = None if cost is None or more is None else cost + more
        return cost

    @cached_property
    def sailing(self) -> Mobility:
        afloat = self.board.terrain("sea") | self.board.regions["coast"]
        return Mobility(
            self.board,
            Costs(dict.fromkeys(self.board.terrains)),
            price=lambda origin, hex: 1 if origin in afloat and hex in afloat else None,
        )

    def _trains(self, hexes_a_point: int) -> Mobility:
        rates = {"rail": Fraction(1, hexes_a_point)}
        return Mobility(self.board, Costs(dict.fromkeys(self.board.terrains), routes=rates))

    @cached_property
    def railway(self) -> Mobility:
        """One point a hex along the rails."""
        return self.trains(1)

    def _zones(self, hexes: HexSet, west: HexSet, east: HexSet) -> dict[str, HexSet]:
        """What touches `hexes` and those on each bank of the split hexes, as met from each bank."""
        found = {
            WEST: self.mobility("foot", WEST).beside(hexes | west),
            EAST: self.mobility("foot", EAST).beside(hexes | east),
        }
        shared = (found[WEST] | found[EAST]) - self.split
        return {bank: found[bank] | shared for bank in BANKS}

    def _spread(
        self, west: HexSet, east: HexSet, open_west: HexSet, open_east: HexSet, steps: int | None
    ) -> dict[str, HexSet]:
        """Where a path of some number of hexes, or any, leads from places on each bank."""
        walk_west, walk_east = self.mobility("foot", WEST), self.mobility("foot", EAST)
        stride, left = (None, -1) if steps is None else (1, steps)
        while left:
            before = west, east
            west = walk_west.flood(west, open_west, stride)
            if steps is None:
                east |= west - self.split
            east = walk_east.flood(east, open_east, stride)
            shared = (west | east) - self.split
            west, east, left = west | shared, east | shared, left - 1
            if (west, east) == before:
                break
        return {WEST: west, EAST: east}

    def rear_arc(self, hex: Hex, depth: int) -> HexSet:
        """The hexes within `depth` that lie farther north."""
        near = self.board.within(hex, depth)
        return self.board.set(other for other in near if northing(other) < northing(hex))

"""Where the bot sends each unit: the pursuit, the raid on the railway, and the withdrawal."""

from hexwar_core.api import DistanceMap, Hex, HexSet, Mobility, held_by, narrow

from ..components import Game
from ..counters import (
    ATTACKED,
    BRITISH,
    GUARD,
    MOVED,
    PANICKED,
    TURKISH,
    Counter,
    is_arab,
    is_british_mounted,
    is_engineer,
    is_gun,
    is_leader,
    is_regular,
    is_ship,
    is_swift,
    is_von_sanders,
    stacks_free,
)
from ..ground import STACKING, mobility
from ..land import EAST, northing
from ..network import HEAVY_CUT, own_rails
from ..places import REGULARS_IN_DAMASCUS, UPRISING
from ..railways import railhead
from ..units import ground_hexes, is_dash, special_rules, troops
from ..zones import british_zones

_FAR = 110
_COLUMNS = {
    "5 Cav": ("Nazareth", "Haifa"),
    "4 Cav": ("Beisan", "Samakh", "Deraa"),
    "Aus Mtd": ("El Affule", "Tiberias"),
    "ANZ Mtd": ("Amman", "Deraa"),
    "Desert Mtd": ("Nazareth", "Haifa", "Tiberias"),
    "Jordan Valley": ("Amman",),
    "53 Div": ("Nablus", "Amman"),
    "10 Div": ("Nablus", "Deraa"),
    "75 Div": ("Tulkarm", "Haifa", "Beirut"),
    "XX Corps": ("Nablus", "Amman"),
}
"""The towns that each formation makes for on its way to Damascus."""
_RESERVE = ("146 Regt", "63 Regt", "Jemal", "Kemal", "HQ-VIII", "TArt-7", "Mule Regt")
"""The formations and units that leave for Damascus at once."""
_GARRISONS = ("Amman", "Hauran", "Depot", "Army Res")


class Staff:
    """Keeps distance maps, and the towns that the British have reached, for one game."""

    def __init__(self) -> None:
        self._maps: dict[tuple[Mobility, HexSet], DistanceMap] = {}
        self._reached: set[Hex] = set()

    def towards(self, game: Game, unit: Counter, goals: HexSet, hexes: HexSet) -> HexSet:
        walk = mobility(game, unit, EAST)
        if (walk, goals) not in self._maps:
            self._maps[walk, goals] = DistanceMap(walk, goals, _FAR)
        return self._maps[walk, goals].nearest(hexes) or hexes

    def british_goal(self, game: Game, unit: Counter) -> HexSet:
        board, land = game.board, game.charts.land
        if game.has(unit, GUARD):
            return land.rear_edges
        british = game.hexes_of(game.such_that(is_regular))
        self._reached.update(british & land.towns)
        if is_dash(game):
            sanders = game.unit("Von-Sanders")
            if game.on_map(sanders) and unit.formation in ("5 Cav", "Aus Mtd", "Desert Mtd"):
                return board.set([game.hex(sanders)])
            return (board.regions["samakh_towns"] - british) or board.regions["samakh_towns"]
        for town in filter(None, map(board.find, _COLUMNS.get(unit.formation, ()))):
            lost = town in game.charts.key_hexes and town not in held_by(game, BRITISH)
            behind = town not in game.charts.key_hexes and game.hex(unit).row < town.row
            if lost or not (town in self._reached or behind):
                return board.set([town])
        damascus = board.regions["damascus"]
        if damascus <= british:
            open_ = board.regions["victory_towns"] - held_by(game, BRITISH)
            return open_ or damascus
        return damascus - british

    def british(self, game: Game, unit: Counter, hexes: HexSet) -> HexSet:
        board, here = game.board, game.hex(unit)
        turks, stay = ground_hexes(game, TURKISH), board.set([here])
        if is_ship(unit):
            return narrow(
                hexes, board.within(turks, 2) & board.within(game.occupied(BRITISH), 3), stay
            )
        if is_engineer(unit) and not game.has(unit, GUARD):
            line = game.charts.land.railway.reach(railhead(game), 2, own_rails(game, TURKISH))
            return narrow(hexes, line.hexes - line.within(1), line.hexes - line.within(0), stay)
        goal = self.british_goal(game, unit)
        if game.has(unit, GUARD):
            return self.towards(game, unit, goal, narrow(hexes, hexes - board.within(turks, 1)))
        if self._is_garrison(game, unit):
            return narrow(hexes, stay)
        if prize := hexes & goal:
            return prize
        if is_gun(unit):
            safe = (hexes - board.within(turks, 1)) | game.occupied(unit.side)
            return self.towards(game, unit, goal, narrow(hexes, safe, board.within(turks, 2)))
        near_goal = board.within(goal, 1)
        if siege := hexes & near_goal & board.within(goal & turks, 1):
            return self._closing(game, siege, goal & turks)
        ahead = self.towards(game, unit, goal, hexes)
        prey = turks & board.within(hexes, 1)
        if is_swift(unit):
            prey &= board.within(ahead, 2)
        else:
            prey &= board.within(ahead, 3) | board.within(here, 2)
        if prey and not (is_swift(unit) and game.has(unit, ATTACKED)):
            return self.towards(game, unit, goal, self._closing(game, hexes, prey))
        return narrow(ahead, game.charts.land.water) if is_british_mounted(unit) else ahead

    @staticmethod
    def _is_garrison(game: Game, unit: Counter) -> bool:
        here, regions = game.hex(unit), game.board.regions
        if here in regions["damascus"]:
            return True
        kept = regions["samakh_towns"] if is_dash(game) else regions["victory_towns"]
        threatened = is_dash(game) or game.board.within(here, 7) & ground_hexes(game, TURKISH)
        others = [u for u in troops(game, here) if u is not unit and not is_arab(u)]
        relieved = any(not game.has(u, GUARD) for u in others)
        return here in kept and bool(threatened) and not relieved

    @staticmethod
    def _closing(game: Game, hexes: HexSet, prey: HexSet) -> HexSet:
        """The hexes beside the prey that shut the most of its ways out."""
        board = game.board
        settled = game.hexes_of(game.marked(MOVED) & game.friends(BRITISH))
        shut = board.within(settled, 1) | ground_hexes(game, TURKISH)
        gaps = (board.within(prey, 1) & game.charts.land.dry) - shut
        beside = hexes & board.within(prey, 1)
        scores = {
            hex: len(board.within(hex, 1) & gaps) + 2 * bool(board.within(hex, 2) & settled)
            for hex in beside
        }
        top = max(scores.values(), default=0)
        return board.set(hex for hex in beside if scores[hex] == top) or hexes

    def arab(self, game: Game, unit: Counter, hexes: HexSet) -> HexSet:
        board, turks = game.board, ground_hexes(game, TURKISH)
        damascus, alone = board.regions["damascus"], special_rules(game) == "lawrence_alone"
        if not game[REGULARS_IN_DAMASCUS] and not alone:
            hexes = narrow(hexes, hexes - board.within(damascus, 5))
        safe = narrow(hexes, hexes - board.within(turks, 1))
        if is_leader(unit):
            company = game.hexes_of(game.such_that(is_arab) - game.such_that(is_leader))
            return narrow(hexes, company, safe, own_rails(game, TURKISH))
        towns = (game.charts.key_hexes & game.charts.land.east) - held_by(game, BRITISH) - turks
        towns -= board.none if alone else damascus
        if game[UPRISING] is None:
            towns |= board.regions["uprising_towns"] - turks
        if prize := hexes & towns:
            return prize
        if alone and unit.type == "cavalry":
            places = ("Haifa", "Samakh", "Deraa")
            number = unit.index % (len(places) + 1)
            goal = board.set([board[places[number]]]) if number < len(places) else damascus
            if not board.within(goal, 2) & game.hexes_of(game.group([unit])):
                return self.towards(game, unit, goal, safe)
        line = own_rails(game, TURKISH) - game.marked(HEAVY_CUT) - turks
        line &= board.within(board["Deraa"], 11) & game.charts.land.east
        if not line:
            return narrow(safe, board.set([game.hex(unit)]))
        if sites := safe & line:
            return narrow(sites, sites - game.hexes_of(game.marked(MOVED)))
        return self.towards(game, unit, board.set([board["Deraa"]]), safe)

    def turkish(self, game: Game, unit: Counter, hexes: HexSet) -> HexSet:
        board, here = game.board, game.hex(unit)
        stay, damascus = board.set([here]), board.regions["damascus"]
        if self.holds(game, unit):
            return narrow(hexes, stay)
        safe = narrow(hexes, hexes - british_zones(game))
        if special_rules(game) == "damascus" or is_von_sanders(unit):
            return self.towards(game, unit, board.regions["north_exits"], safe)
        if stacks_free(unit):
            safe = narrow(safe, game.hexes_of(game.marked(MOVED)) | damascus)
        return self.towards(game, unit, damascus, safe)

    @staticmethod
    def holds(game: Game, unit: Counter) -> bool:
        """Garrisons stay, and the front holds until the British are through or upon it."""
        here, board = game.hex(unit), game.board
        if special_rules(game) == "damascus":
            return here in board.regions["damascus"]
        if here in board.regions["damascus"]:
            return STACKING[TURKISH].room(game, here) >= 0
        if here in game.charts.key_hexes and unit.formation in _GARRISONS:
            return True
        if special_rules(game) == "lawrence_alone":
            return True
        regulars = game.hexes_of(game.such_that(is_regular))
        if unit.formation in _RESERVE or unit.id in _RESERVE:
            return False
        passed = any(northing(hex) < northing(here) - 2 for hex in regulars)
        rear_guard = unit.type in ("infantry", "machine_gun") and not game.has(unit, PANICKED)
        return not passed and here.row > 30 and (rear_guard or not board.within(here, 3) & regulars)

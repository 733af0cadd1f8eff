"""Where the British regulars go: through the coast, by columns to the towns, then to Damascus."""

from hexwar_core.api import HexSet, narrow

from ..casualties import prisoners_of, spare_hands
from ..components import Game
from ..counters import ATTACKED, BRITISH, GUARD, TURKISH, Counter
from ..places import controlled_by
from ..railways import own_rails, railhead
from ..scenarios import is_dash, special_rules
from ..units import face_value, ground_hexes, have_moved, regular_hexes, troops
from .routes import close_in, distances, only, places, touching, towards, turns_left

_COLUMNS = {
    "5 Cav": ("Haifa",),
    "4 Cav": ("El Affule", "Sheikh Hussein", "Deraa"),
    "Aus Mtd": ("El Affule",),
    "ANZ Mtd": ("Amman", "Deraa"),
    "Jordan Valley": ("Amman",),
    "53 Div": ("Amman",),
    "10 Div": ("Jenin", "Deraa"),
    "XX Corps": ("Amman",),
    "75 Div": ("Haifa", "Beirut"),
}
"""The towns and bridges that each formation takes on its way to Damascus."""
_RACE_COLUMNS = {
    "5 Cav": ("Baalbek",),
    "Desert Mtd": ("Beirut", "Baalbek"),
    "4 Cav": ("Deraa",),
    "ANZ Mtd": ("Amman",),
    "Jordan Valley": ("Amman",),
    "7 Div": ("Beirut",),
}
_SANDERS_HUNTERS = ("5 Cav", "Aus Mtd", "Desert Mtd")
_TURNING_BACK = 6
"""How many rows south a column will go again for a town that it has missed or lost."""
_THREAT = 7
_ADVANCE = 2


def escorts(game: Game, unit: Counter) -> bool:
    """Whether a guard has time to bring its prisoners in. One that has not fights on."""
    if not game.has(unit, GUARD) or special_rules(game) != "campaign":
        return False
    way = distances(game, unit, game.charts.land.rear_edges)[game.hex(unit)]
    return way < game.charts.numbers.guard_allowance * turns_left(game)


def _dash_goal(game: Game, unit: Counter) -> HexSet:
    sanders, towns = game.unit("Von-Sanders"), game.board.regions["samakh_towns"]
    if game.on_map(sanders) and unit.formation in _SANDERS_HUNTERS:
        return only(game, game.hex(sanders))
    return (towns - regular_hexes(game)) or towns


def _race_goal(game: Game, unit: Counter) -> HexSet:
    regions, held = game.board.regions, regular_hexes(game)
    for name in _RACE_COLUMNS.get(unit.formation, ()):
        if town := places(game, name) - held:
            return town
    exits = regions["north_exits"] - game.board.within(held, 1)
    return (exits if unit.is_swift() and regions["damascus"] & held else None) or regions[
        "damascus"
    ]


def goal(game: Game, unit: Counter) -> HexSet:
    regions, rules = game.board.regions, special_rules(game)
    if escorts(game, unit):
        return game.charts.land.rear_edges
    if is_dash(game):
        return _dash_goal(game, unit)
    if rules == "damascus":
        return _race_goal(game, unit)
    taken, land = controlled_by(game, BRITISH), game.charts.land
    passed = land.crossings & regular_hexes(game) if game.hex(unit) in land.west else land.crossings
    for name in _COLUMNS.get(unit.formation, ()) if rules == "campaign" else ():
        for town in places(game, name) - taken - passed:
            if town.row - game.hex(unit).row <= _TURNING_BACK:
                return only(game, town)
    if city := regions["damascus"] - regular_hexes(game):
        return city
    towns = regions["victory_towns"] - taken
    near = game.board.within(regions["damascus"], 4)
    if not towns or (game.hex(unit) in near and near & ground_hexes(game, TURKISH)):
        return regions["damascus"]
    return only(game, min(towns, key=game.hex(unit).distance))


def is_garrison(game: Game, unit: Counter) -> bool:
    """Whether a unit must stay to keep the town that it is in."""
    here, regions, rules = game.hex(unit), game.board.regions, special_rules(game)
    to_the_end = is_dash(game) or rules == "damascus"
    kept = "samakh_towns" if is_dash(game) else "race_towns" if to_the_end else "victory_towns"
    if here not in regions[kept] | regions["damascus"] or escorts(game, unit):
        return False
    threatened = game.board.within(here, _THREAT) & ground_hexes(game, TURKISH)
    if here in regions["damascus"] and threatened:
        return True
    others = [u for u in troops(game, here) if u is not unit and u.is_regular()]
    relieved = any(not escorts(game, other) and not other.is_gun() for other in others)
    return (to_the_end or bool(threatened) or here in regions["damascus"]) and not relieved


def stays(game: Game, unit: Counter) -> bool:
    if unit.is_ship():
        afloat = game.charts.land.sailing.passable
        return not game.board.within(afloat, 2) & ground_hexes(game, TURKISH)
    if is_garrison(game, unit):
        return True
    if unit.is_engineer() or escorts(game, unit):
        return False
    aim, here, turks = goal(game, unit), game.hex(unit), ground_hexes(game, TURKISH)
    if aim <= regular_hexes(game):
        return not game.board.within(here, unit.move) & turks
    # A unit that can no longer get there has only the Turks on its way to deal with.
    way = distances(game, unit, aim)[here]
    late = way > (max(unit.move, unit.recon) + _ADVANCE) * turns_left(game)
    return late and not game.board.within(here, unit.move) & turks


def should_reconnoitre(game: Game, unit: Counter, hexes: HexSet) -> bool:
    """Cavalry rides the extra distance when that costs it no attack."""
    aim = goal(game, unit)
    ahead, turks = towards(game, unit, aim, hexes), ground_hexes(game, TURKISH)
    near = game.board.within(ahead, 1) | (game.board.within(aim, 2) & touching(game, hexes))
    return not hexes & aim and not turks & near


def destinations(game: Game, unit: Counter, hexes: HexSet) -> HexSet:
    board, here = game.board, game.hex(unit)
    turks, stay = ground_hexes(game, TURKISH), only(game, here)
    if unit.is_ship():
        return narrow(hexes, board.within(turks, 2) & board.within(regular_hexes(game), 3), stay)
    if unit.is_engineer() and not game.has(unit, GUARD):
        line = game.charts.land.railway.reach(railhead(game), 2, own_rails(game, TURKISH) - turks)
        return narrow(hexes, line.hexes - line.within(1), line.hexes - line.within(0), stay)
    aim = goal(game, unit)
    if escorts(game, unit):
        return towards(game, unit, aim, narrow(hexes, hexes - board.within(turks, 1)))
    if is_garrison(game, unit):
        return narrow(hexes, stay)
    if unit.is_gun():
        safe = narrow(hexes, (hexes - board.within(turks, 1)) | (regular_hexes(game) - stay))
        # A gun leaves the hexes beside the enemy to those who can attack from them.
        firing = board.within(aim & turks, 2) - board.within(turks, 1)
        ahead = board.within(towards(game, unit, aim, safe), 3)
        return towards(game, unit, aim, narrow(safe, firing, board.within(turks, 2) & ahead))
    if prize := hexes & aim:
        return prize
    ahead = towards(game, unit, aim, hexes)
    prey = turks & touching(game, hexes)
    if unit.is_swift():
        prey &= board.within(ahead, 1) | board.within(aim, 2)
    else:
        prey &= board.within(ahead, 3) | board.within(here, 2)
    if prey and not game.has(unit, ATTACKED):
        order = sorted(prey, key=distances(game, unit, aim).__getitem__)
        if spots := close_in(game, unit, hexes, order, board.within(aim, 1)):
            return towards(game, unit, aim, spots)
    return narrow(ahead, game.charts.land.water) if unit.is_british_mounted() else ahead


def relieves(game: Game, unit: Counter, guard: Counter) -> bool:
    """Whether a unit should take over prisoners, to set cavalry or a second guard free."""
    if guard is unit or unit.is_swift() or unit.is_engineer() or guard in have_moved(game):
        return False
    fits = spare_hands(game, unit) >= len(prisoners_of(game, guard))
    weaker = face_value(game, unit) < face_value(game, guard)
    return fits and escorts(game, guard) and (guard.is_swift() or game.has(unit, GUARD) or weaker)

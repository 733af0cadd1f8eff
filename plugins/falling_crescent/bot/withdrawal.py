"""Where the Turks go: rear guards to the towns and bridges, and everybody else to Damascus."""

from hexwar_core.api import DistanceMap, Hex, HexSet, narrow, stock

from ..components import Game
from ..counters import BRITISH, PANICKED, TURKISH, Counter
from ..scenarios import special_rules
from ..units import face_value, ground_hexes, has_guns, have_moved, troops
from ..zones import british_zones
from .routes import FAR, defence, distances, only, places, solidity, touching, towards, turns_left

_TOWNS = {"Amman": 2, "Deraa": 2, "Es Salt": 1, "Haifa": 1, "Beirut": 1, "1846": 2, "1845": 1}
"""How many weak regiments hold each town, and the hexes that face the Ghoraniye bridge."""
_BRIDGES = {"Benat Yakub": 2}
"""How many machine guns hold each bridge. They stop cavalry, and add nothing to a defence."""
_CALL = 8
"""How many hexes away a town draws its garrison from. A bridge draws from twice as far."""
_DETOUR = 3
"""The movement points that a leader or HQ gives up to stay with troops."""


def _fights(unit: Counter) -> bool:
    return unit.is_turkish() and not unit.stacks_free()


def _is_light(unit: Counter) -> bool:
    """The units that Damascus can best spare."""
    return unit.type == "infantry" and _fights(unit) and unit.values[-1] <= 2


def post_of(game: Game, unit: Counter) -> HexSet:
    """The town or bridge that this unit is among the nearest to, if any."""
    board, here, gunner = game.board, game.hex(unit), unit.is_machine_gun()
    if not (gunner or _is_light(unit)) or special_rules(game) in ("damascus", "small"):
        return board.none
    wanted, able = (_BRIDGES, Counter.is_machine_gun) if gunner else (_TOWNS, _is_light)
    posts = places(game, *wanted) - ground_hexes(game, BRITISH)
    for post in sorted(posts & board.within(here, _CALL * (1 + gunner)), key=here.distance):
        nearer = (board.within(post, here.distance(post)) - posts) | only(game, post)
        rivals = game.units_in(nearer) & game.such_that(able) & game.units(TURKISH)
        order = sorted(rivals - game.marked(PANICKED), key=lambda u: game.hex(u).distance(post))
        # Nobody turns back for a post.
        if unit in order[: wanted[post.name or post.label]] and post.row <= here.row + 1:
            return only(game, post)
    return board.none


def route(game: Game, unit: Counter) -> tuple[HexSet, DistanceMap]:
    """Where a unit is bound, and how far that is by a way that keeps clear of the enemy."""
    regions, here = game.board.regions, game.hex(unit)
    if unit.is_von_sanders() or special_rules(game) == "damascus":
        aim = regions["north_exits"]
    elif special_rules(game) == "lawrence_alone":
        aim = places(game, "Deraa")
    elif gives_up(game) and here.row <= unit.move * turns_left(game):
        aim = game.charts.land.north_edge
    else:
        aim = post_of(game, unit) or regions["damascus"]
        if here.distance(aim[0]) > unit.move * turns_left(game):
            aim = only(game, min(regions["victory_towns"], key=here.distance))
    british = ground_hexes(game, BRITISH)
    barred = (british | british_zones(game)) - game.board.within(aim, 2)
    clear, straight = distances(game, unit, aim, barred), distances(game, unit, aim)
    way = min(map(clear.__getitem__, (here, *here.neighbours)))
    return aim, clear if way < min(FAR, straight[here] + 2 * unit.move) else straight


def _garrison(game: Game, hex: Hex) -> list[Counter]:
    """The troops in a hex, weakest first."""
    units = [unit for unit in troops(game, hex) if _fights(unit)]
    return sorted(units, key=lambda unit: standing(game, unit))


def standing(game: Game, unit: Counter) -> int:
    return -1 if game.has(unit, PANICKED) else solidity(game, unit)


def relief(game: Game, unit: Counter) -> HexSet:
    """The hexes of Damascus in which a unit would take the place of a weaker one, who can leave."""
    here, city = game.hex(unit), game.board.regions["damascus"]
    if not _fights(unit) or here not in game.board.within(city, unit.move):
        return game.board.none
    if here in city:
        # The two strongest units should not share a hex.
        own = _garrison(game, here)
        return game.board.set(
            hex
            for hex in city & ground_hexes(game, TURKISH)
            if hex != here and len(own) > 1 and unit is own[0]
            if all(standing(game, other) < standing(game, unit) for other in _garrison(game, hex))
            if any(other not in have_moved(game) for other in _garrison(game, hex))
        )
    free = game.board.within(city, 1) - city - ground_hexes(game, BRITISH)
    free = stock.with_room(game, [unit], free)
    return game.board.set(
        hex
        for hex in city & touching(game, free) & ground_hexes(game, TURKISH)
        if stock.room(game, unit, hex) == 0
        and any(
            other not in have_moved(game) and standing(game, other) < standing(game, unit)
            for other in _garrison(game, hex)
        )
    )


def _manned(game: Game, unit: Counter) -> HexSet:
    return game.hexes_of(game.such_that(_fights) - game.group([unit]))


def _in_the_walls(game: Game, unit: Counter, hexes: HexSet) -> HexSet:
    """A place in Damascus or beside it: the city first, then each gap in the ring around it."""
    board, here = game.board, game.hex(unit)
    city = board.regions["damascus"]
    if inside := hexes & city:
        if here in inside and not (inside - _manned(game, unit) and here in _manned(game, unit)):
            return only(game, here)
        return narrow(inside, inside - _manned(game, unit))
    ring, british = hexes & touching(game, city), ground_hexes(game, BRITISH)
    if has_guns(game, unit):
        return narrow(ring, ring - board.within(british, 1), only(game, here))
    lost = touching(game, city & british)
    # An enemy to the north of a hex makes its garrison test for panic.
    rear = board.set(h for hex in city for h in game.charts.land.rear_arc(hex, 1))
    return narrow(ring, lost, ring - _manned(game, unit), rear, only(game, here))


def _at_headquarters(game: Game, unit: Counter, hexes: HexSet) -> HexSet:
    """A place in Damascus for a leader, HQ or wagon. Only one leader counts in a hex."""
    board, here = game.board, game.hex(unit)
    city = board.regions["damascus"]
    if unit.is_leader():
        betters = game.group(
            other
            for other in game.units_in(board.within(city, 1))
            if other.is_leader() and other is not unit
            if face_value(game, other) >= face_value(game, unit)
        )
        free = (hexes & board.within(city, 1) & _manned(game, unit)) - game.hexes_of(betters)
        return narrow(free, city, only(game, here)) or hexes & city
    if unit.is_hq() and (rally := _rallying_points(game, unit) & hexes):
        return narrow(rally, city, _manned(game, unit))
    if not (inside := hexes & city):
        return inside
    return only(game, min(inside, key=lambda hex: defence(game, hex) - 2 * (hex == here)))


def _rallying_points(game: Game, unit: Counter) -> HexSet:
    """Where an HQ would rally those who have fled from Damascus beyond the reach of the others."""
    board, reach = game.board, game.charts.numbers.rally_range
    others = game.hexes_of(
        game.such_that(Counter.is_hq) - game.marked(PANICKED) - game.group([unit])
    )
    city = board.regions["damascus"]
    fled = game.hexes_of(game.marked(PANICKED)) & board.within(city, 7)
    fled -= board.within(others, reach - 1)
    if not fled or not others & city:
        return board.none
    return board.within(fled, 1) - british_zones(game)


def destinations(game: Game, unit: Counter, hexes: HexSet) -> HexSet:
    board = game.board
    aim, way = route(game, unit)
    if aim == board.regions["damascus"]:
        place = _at_headquarters if unit.stacks_free() else _in_the_walls
        if spots := place(game, unit, hexes):
            return spots
    elif arrived := hexes & aim:
        return narrow(arrived, only(game, game.hex(unit)))
    best = way.nearest(hexes) or distances(game, unit, aim).nearest(hexes) or hexes
    zones, company = british_zones(game), _manned(game, unit)
    if unit.stacks_free():
        detour = _DETOUR
    else:
        company &= game.hexes_of(have_moved(game))
        detour = int(bool(board.within(best, _CALL) & ground_hexes(game, BRITISH)))
    near = way.within(int(way[best[0]]) + detour)
    return way.nearest(hexes & company & near) or narrow(best, best - zones)


def stays(game: Game, unit: Counter) -> bool:
    board, here, rules = game.board, game.hex(unit), special_rules(game)
    city = board.regions["damascus"]
    if rules == "lawrence_alone":
        # Few may move each turn, so only the best of the east bank go to save Deraa.
        able = unit.is_leader() or (solidity(game, unit) > 1 and not has_guns(game, unit))
        near = board.within(board["Deraa"], 2 * _CALL) & game.charts.land.east
        return not able or here not in near - game.charts.key_hexes
    if rules == "damascus" or unit.is_von_sanders():
        return here in board.regions["north_exits"] and unit.is_von_sanders()
    if gives_up(game):
        return here in game.charts.land.north_edge and game.turn < game.charts.numbers.exit_turn
    if here in board.within(city, 1):
        if relief(game, unit):
            return False
        open_ = board.within(city, 1) - ground_hexes(game, BRITISH)
        if unit.stacks_free():
            safe = (board.all - british_zones(game)) | open_
            return _at_headquarters(game, unit, safe) == only(game, here)
        room = board.set(h for h in open_ if h == here or stock.room(game, unit, h) > 0)
        return _in_the_walls(game, unit, room) == only(game, here)
    return here in post_of(game, unit)


def refuge(game: Game, unit: Counter, hexes: HexSet) -> Hex:
    """Where to flee or retreat to: near an HQ if in panic, and otherwise nearest to Damascus."""
    city = game.board.regions["damascus"]
    if _fights(unit) or game.hex(unit) in city:
        # One who joins the garrison adds nothing to it this phase, and shares its fate.
        hexes = narrow(hexes, hexes - city)
    if game.has(unit, PANICKED):
        staff = game.hexes_of(game.such_that(Counter.is_hq) - game.marked(PANICKED))
        hexes = narrow(hexes, game.board.within(staff, game.charts.numbers.rally_range))
    home = game.board.regions["north_exits"] if gives_up(game) else city
    return towards(game, unit, home, hexes)[0]


def gives_up(game: Game) -> bool:
    """Whether there is more to gain by leaving the map than by staying for Damascus."""
    city = game.board.regions["damascus"]
    if special_rules(game) != "campaign":
        return special_rules(game) == "damascus"
    if not city <= ground_hexes(game, BRITISH):
        return False
    near = game.units_in(game.board.within(city, 2)) & game.such_that(_fights)
    able = sum(solidity(game, unit) for unit in near - game.marked(PANICKED))
    return able < min(defence(game, hex) for hex in city)

"""Posting units: in victory hexes, in and around Tobruk, and where guns and HQs are needed."""

from math import atan2

from hexwar_core.api import Hex, HexSet, ThreatMap, held_by, narrow, stock

from ..barrage import barrage_range
from ..components import Game, opening
from ..counters import ALLIED, Counter, is_artillery, is_hq
from ..odds import cover
from ..supply import direct_supply, open_to_supply, road_net, working_sources
from .judgement import circle, is_striker
from .orders import Orders

Guards = dict[Counter, list[Counter]]

SLOW = 6
"""Units with this allowance or less are the ones to leave in the lines."""


def perimeter(game: Game) -> list[Hex]:
    """The hexes of the fortress that can be attacked from outside."""
    fortress, mobility = game.charts.fortress, game.charts.mobility
    return list(fortress & mobility.beside(mobility.passable - fortress))


def siege_posts(game: Game) -> list[Hex]:
    """Every third hex of a line two hexes outside the fortress: their zones close the ring."""
    charts, point = game.charts, game.board.layout.point
    x, y = point(*charts.tobruk.axial)

    def bearing(hex: Hex) -> float:
        hx, hy = point(*hex.axial)
        return atan2(hx - x, hy - y)

    line = sorted(game.board.ring(charts.fortress, 2) & charts.mobility.passable, key=bearing)
    return line[1::3]


def lines(game: Game, side: str) -> list[Hex]:
    if not opening(game).tobruk_scores or game.charts.tobruk not in held_by(game, ALLIED):
        return []
    return perimeter(game) if side == ALLIED else siege_posts(game)


def occupy_prizes(orders: Orders) -> None:
    """Put a unit in every victory hex that is free, then add to those under threat."""
    judge, game = orders.judge, orders.game
    open_ = [hex for hex in judge.prizes() if hex not in game.enemy_hexes(judge.side)]
    for wave in range(orders.limit):
        for hex in open_:
            if _needs_more(orders, hex, wave):
                _post(orders, hex, _candidates(orders, hex))


def _needs_more(orders: Orders, hex: Hex, wave: int) -> bool:
    judge, there = orders.judge, orders.settled(hex)
    if len(there) > wave:
        return False
    if not judge.holds(hex) and not any(map(judge.attack, there)):
        return True
    if judge.last_word:
        return False
    threat = orders.threat[hex]
    if hex == orders.game.charts.tobruk and judge.side == ALLIED:
        return wave < 2 or judge.turns_left < 2
    if not there:
        return threat > 0 or judge.turns_left < 2
    if judge.turns_left > 3 and len(there) > 1:
        return False
    strength = sum(map(judge.defence, there)) * cover(orders.game, hex, judge.side).defence
    return bool(threat > strength * (1 if judge.turns_left < 2 else 2))


def _candidates(orders: Orders, hex: Hex) -> list[Counter]:
    judge, game = orders.judge, orders.game
    must_capture = not judge.holds(hex) and not any(map(judge.attack, orders.settled(hex)))
    # Until the end is near, the tanks have better things to do than sit.
    spare_tanks = judge.turns_left < 2 or must_capture
    inside = hex in game.charts.fortress
    return [
        unit
        for unit in orders.fighters()
        if game.hex(unit).distance(hex) <= 2 * unit.move
        and (stock.printed_attack(game, unit) or not must_capture)
        and (spare_tanks or not is_striker(unit))
        and (inside or judge.turns_left < 2 or not _in_tobruk(orders, unit))
        and hex in orders.with_room(unit, orders.reach(unit))
    ]


def _post(orders: Orders, hex: Hex, candidates: list[Counter]) -> None:
    judge, game = orders.judge, orders.game
    wanted = 1.0 if orders.threat[hex] > 8 else 0.2

    def suits(unit: Counter) -> float:
        stays = game.hex(unit) == hex
        return wanted * judge.defence(unit) - 0.7 * judge.attack(unit) - unit.move / 5 + 1.5 * stays

    if candidates:
        orders.send(max(candidates, key=suits), hex)


def hold_forts(orders: Orders) -> None:
    """Axis infantry stays in its trenches, until the last turns call for every unit."""
    judge = orders.judge
    for unit in orders.fighters() if judge.side != ALLIED and judge.turns_left > 1 else ():
        here = orders.place[unit]
        if unit.move <= SLOW and cover(orders.game, here, judge.side).defence > 1:
            orders.send(unit, here)


def man_the_lines(orders: Orders) -> None:
    """One slow unit for each post; those already at one stay."""
    game, enemy = orders.game, orders.game.enemy_hexes(orders.judge.side)
    posts = [hex for hex in lines(game, orders.judge.side) if hex not in enemy]
    for only_holders in (True, False):
        for hex in posts:
            if any(unit.attack[-1] for unit in orders.settled(hex)):
                continue
            able = [
                unit
                for unit in orders.fighters()
                if (unit.move <= SLOW or _in_tobruk(orders, unit))
                and unit.attack[-1]
                and game.hex(unit).distance(hex) <= (0 if only_holders else 2 * unit.move)
                and hex in orders.with_room(unit, orders.reach(unit))
            ]
            _post(orders, hex, able)


def _manned(orders: Orders, least: int = 1) -> HexSet:
    """The hexes that will hold at least so many fighting units."""
    stacks = orders.stacks.items()
    return orders.game.board.set(
        hex for hex, units in stacks if sum(unit.attack[-1] > 0 for unit in units) >= least
    )


def _closest(orders: Orders, hexes: HexSet, to: HexSet, spare: int = 0) -> HexSet:
    """Those of `hexes` within `spare` of `to`, or else the nearest."""
    board = orders.game.board
    near = board.within(to, spare)
    while to and not hexes & near and near != (wider := board.within(near, 1)):
        near = wider
    return (hexes & near) or hexes


def _in_tobruk(orders: Orders, unit: Counter) -> bool:
    return unit.side == ALLIED and orders.game.hex(unit) in orders.game.charts.fortress


def place_guns(orders: Orders) -> None:
    """A gun stays to fire if it has a mark and is not left alone; otherwise it seeks both."""
    judge, game, board = orders.judge, orders.game, orders.game.board
    manned, enemy = _manned(orders), game.enemy_hexes(judge.side)
    exposed = board.set(hex for hex in enemy if cover(game, hex, judge.enemy).barrage > -3)
    marks = board.set(orders.targets) | (exposed & board.within(manned, 2))
    front = marks or (board.within(exposed, 12) & manned) or manned
    in_range = barrage_range(game, marks)
    for gun in [unit for unit in orders.free if is_artillery(unit)]:
        safe = manned | orders.threat.at_most(0)
        if _in_tobruk(orders, gun):
            safe = game.charts.fortress - orders.zones | (manned & game.charts.fortress)
        here = board.set([game.hex(gun)])
        if posts := orders.with_room(gun, orders.reach(gun, 1)) & in_range & safe:
            orders.set_mode(gun, moving=False)
            orders.send(gun, narrow(posts, here)[0])
        elif hexes := orders.with_room(gun, orders.limbered_reach(gun)):
            hexes = hexes & safe or orders.threat.lowest(narrow(hexes, board.within(manned, 1)))
            hexes = _closest(orders, hexes, front, game.charts.numbers.barrage_range - 1)
            hex = orders.threat.lowest(narrow(hexes, here))[0]
            orders.set_mode(gun, moving=hex not in here)
            orders.send(gun, hex)


def detail_guards(orders: Orders) -> Guards:
    """Set aside, for each HQ in the field, the nearby units that defend best and attack least."""
    judge, game = orders.judge, orders.game
    guards: Guards = {}
    for hq in game.units(judge.side) & game.such_that(is_hq):
        if _in_tobruk(orders, hq) or judge.last_word:
            continue
        merit = {}
        for unit in orders.fighters():
            far = game.hex(unit).distance(game.hex(hq))
            if far <= unit.move and not is_striker(unit) and not _in_tobruk(orders, unit):
                merit[unit] = (
                    2 * judge.defence(unit) - judge.attack(unit) + min(unit.move, 10) - far
                )
        guards[hq] = sorted(merit, key=lambda unit: -merit[unit])[: min(2, orders.limit - 1)]
        orders.reserved.update(guards[hq])
    return guards


def place_hqs(orders: Orders, guards: Guards) -> None:
    """Each HQ stays on the road net, and covers the most units that it can."""
    judge, game, board = orders.judge, orders.game, orders.game.board
    sources = working_sources(game, judge.side)
    through = open_to_supply(game, judge.side) | _manned(orders)
    net = road_net(game, sources, through, game.charts.numbers.off_road_hexes // 2)
    served = direct_supply(game, sources, through)
    for hq in [unit for unit in orders.free if is_hq(unit)]:
        hexes, party = narrow(orders.with_room(hq, orders.reach(hq)), net), guards.get(hq, [])
        if not hexes:
            continue
        if _in_tobruk(orders, hq):
            orders.send(hq, _closest(orders, hexes, board.set([game.charts.tobruk]))[0])
            continue
        crowded = [h for h, units in orders.stacks.items() if set(units) - {hq, *party}]
        together = [orders.reach(guard) for guard in party]
        hexes = narrow(hexes, *together, board.all - board.set(crowded))
        hex = _best_post(orders, hq, hexes, served)
        orders.send(hq, hex)
        for guard in party:
            if steps := orders.with_room(guard, orders.reach(guard)):
                orders.send(guard, _closest(orders, steps, board.set([hex]))[0])
        if hex in net:
            served |= game.charts.mobility.reach(hex, hq.supply_range - 2, through).hexes


def _best_post(orders: Orders, hq: Counter, hexes: HexSet, served: HexSet) -> Hex:
    board = orders.game.board
    demand = ThreatMap(board)
    for hex, units in orders.stacks.items():
        if others := sum(unit.attack[-1] + 1 for unit in units if unit is not hq):
            # The outer circle draws the HQ towards units that it cannot reach this turn.
            for radius in (hq.supply_range - 3, hq.supply_range + 4):
                demand.add(circle(board, hex, radius), others * (1 if hex in served else 8))
    good = hexes - demand.at_most(int(demand[demand.highest(hexes)[0]] * 0.85) - 1)
    leading = good & board.within(board.set(orders.targets), 1) & orders.threat.at_most(40)
    return orders.threat.lowest(leading or narrow(good, board.all - orders.zones))[0]

"""Holding things: victory hexes, Tobruk's perimeter, and the siege lines around it."""

from math import atan2

from hexwar_core.api import Hex, held_by, stock

from ..components import Game, opening
from ..counters import ALLIED, Counter
from ..odds import cover
from .judgement import is_striker
from .orders import Orders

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
        and (inside or judge.turns_left < 2 or not _guards_tobruk(orders, unit))
        and hex in orders.with_room(unit, orders.reach(unit))
    ]


def _guards_tobruk(orders: Orders, unit: Counter) -> bool:
    return unit.side == ALLIED and orders.game.hex(unit) in orders.game.charts.fortress


def _post(orders: Orders, hex: Hex, candidates: list[Counter]) -> None:
    judge, game = orders.judge, orders.game
    wanted = 1.0 if orders.threat[hex] > 8 else 0.2

    def suits(unit: Counter) -> float:
        stays = game.hex(unit) == hex
        return wanted * judge.defence(unit) - 0.7 * judge.attack(unit) - unit.move / 5 + 1.5 * stays

    if candidates:
        orders.send(max(candidates, key=suits), hex)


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
                if (unit.move <= SLOW or _guards_tobruk(orders, unit))
                and unit.attack[-1]
                and game.hex(unit).distance(hex) <= (0 if only_holders else 2 * unit.move)
                and hex in orders.with_room(unit, orders.reach(unit))
            ]
            _post(orders, hex, able)

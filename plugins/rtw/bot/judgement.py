"""What the bot makes of the table: enemy strengths and the chances of an attack."""

from hexwar_core.api import Hex, HexSet, held_by

from ..components import Force, Game
from ..counters import DEMORALIZED, RUSSIA, TURKEY, is_ship
from ..fire import cover, firepower
from ..ground import WORKS, enemy_fortresses
from ..morale import steady
from ..sieges import walls

_CF_A_COUNTER = {RUSSIA: 2.0, TURKEY: 1.4}


def strength(game: Game, hex: Hex, owner: str) -> float:
    """A stack's fighting strength, with a typical value for each hidden counter."""
    seen = sum(
        game.steps(unit) * (0.5 if game.has(unit, DEMORALIZED) else 1)
        for unit in game.stack(hex)
        if unit.cf and unit.side == owner and not is_ship(unit)
    )
    return seen + game.face_down(hex) * _CF_A_COUNTER[owner]


def punch(game: Game, units: Force) -> int:
    return firepower(game, steady(game, units))


def needed(game: Game, hex: Hex, enemy: str) -> float:
    """The strength that makes an attack on a hex worth while."""
    held = strength(game, hex, enemy)
    if walls(game, hex):
        return 3 * held + 2 if held else 1
    return held * (2.2 if hex in game.marked(WORKS) else 1.6)


def edge(game: Game, force: Force, target: Hex, enemy: str) -> float:
    """Above 1, a battle is worth fighting."""
    protection = -sum(modifier.amount for modifier in cover(game, game.hex(force[0]), target))
    wanted = max(
        needed(game, target, enemy), strength(game, target, enemy) * (1.5 + protection / 50)
    )
    return punch(game, force) / max(wanted, 0.5)


def hostile(game: Game, side: str) -> HexSet:
    return (game.enemy_hexes(side) | enemy_fortresses(game, side)) & game.charts.map.land


def threat(game: Game, hex: Hex, side: str, radius: int) -> float:
    enemy = game.opponent(side)
    near = game.board.within(hex, radius) & game.enemy_hexes(side) & game.charts.map.land
    return sum(strength(game, other, enemy) for other in near)


def prizes(game: Game, side: str) -> HexSet:
    return held_by(game, game.opponent(side))

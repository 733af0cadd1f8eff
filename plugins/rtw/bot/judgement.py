"""What the bot makes of the table: enemy strengths and the chances of an attack."""

from hexwar_core.api import DistanceMap, Hex, HexSet, held_by

from ..battle import cover
from ..components import Force, Game, opening
from ..counters import DEMORALIZED, ENEMY, RUSSIA, TURKEY, is_ship
from ..ground import FORTRESS, WORKS, enemy_fortresses

_CF_A_COUNTER = {RUSSIA: 2.0, TURKEY: 1.4}


def strength(game: Game, hex: Hex, owner: str) -> float:
    """A stack's fighting strength, with a typical value for each hidden counter."""
    found = game.face_down(hex) * _CF_A_COUNTER[owner]
    for unit in game.stack(hex):
        if unit.cf and unit.side == owner and not is_ship(unit):
            found += game.steps(unit) * (0.5 if game.has(unit, DEMORALIZED) else 1)
    return found


def punch(game: Game, units: Force) -> int:
    """The good-order CF that would fire."""
    fit = [unit for unit in units if unit.cf and not game.has(unit, DEMORALIZED)]
    return sum([game.steps(unit) for unit in fit if not is_ship(unit)])


def needed(game: Game, hex: Hex, held: float) -> float:
    """The strength that makes an attack on a garrison of `held` worth while."""
    if not held:
        return 1
    if hex in game.marked(FORTRESS):
        return 2.5 * held + 1.5
    return held * (2.2 if hex in game.marked(WORKS) else 1.6)


def edge(game: Game, force: Force, target: Hex) -> float:
    """Above 1, a battle is worth fighting."""
    held = strength(game, target, ENEMY[force[0].side])
    protection = -sum(modifier.amount for modifier in cover(game, game.hex(force[0]), target))
    return punch(game, force) / max(needed(game, target, held), held * (1.5 + protection / 50))


def hostile(game: Game, side: str) -> HexSet:
    return (game.occupied(ENEMY[side]) | enemy_fortresses(game, side)) & game.charts.map.land


def threat(game: Game, hex: Hex, side: str, radius: int) -> float:
    enemy = ENEMY[side]
    near = game.board.within(hex, radius) & game.occupied(enemy) & game.charts.map.land
    return sum([strength(game, other, enemy) for other in near])


def prizes(game: Game, side: str) -> HexSet:
    return held_by(game, ENEMY[side])


def obstacles(game: Game, side: str) -> HexSet:
    """Enemy fortresses, the river bank that their gunboats may patrol, and what is out of play."""
    board, banks, forts = game.board, game.charts.map.banks, enemy_fortresses(game, side)
    patrols = board.within(forts & banks, 1) & banks & board.regions["turkey"]
    free = patrols - game.charts.map.towns - game.occupied(side)
    return forts | free | (board.all - opening(game).hexes)


def distances(game: Game, goal: Hex, avoided: HexSet) -> DistanceMap:
    return game.charts.map.approaches(goal, avoided & game.board.map_of(goal))

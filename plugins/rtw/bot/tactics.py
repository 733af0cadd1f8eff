"""What the bot makes of the table: enemy strengths, the chances of an attack, and the way to go."""

from functools import lru_cache

from hexwar_core.api import Action, Actions, DistanceMap, Hex, HexSet, Mobility, held_by, narrow

from ..battle import cover
from ..charts import BOLD_ACTION, STAFF
from ..components import Force, Game, opening
from ..counters import DEMORALIZED, ENEMY, RUSSIA, TURKEY, is_fleet, is_ship
from ..ground import FORTRESS, WORKS, enemy_fortresses
from ..morale import total
from ..operations import markers_left
from ..verbs import ENTRENCH, FORCE, MARCH, PLAY, RAIL, SAIL

FAR = 70
"""More movement points than any march across a map takes."""

_CF_A_COUNTER = {RUSSIA: 2.3, TURKEY: 2.3}


def strength(game: Game, hex: Hex, owner: str) -> float:
    """A stack's fighting strength, with a typical value for each hidden counter."""
    found = game.face_down(hex) * _CF_A_COUNTER[owner]
    for unit in game.stack(hex):
        if unit.cf and unit.side == owner and not is_fleet(unit):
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
    return _distances(game.charts.map.troops[True], goal, game.board.map_of(goal) - avoided)


@lru_cache(512)
def _distances(costs: Mobility, goal: Hex, through: HexSet) -> DistanceMap:
    return DistanceMap(costs, goal, FAR, through)


_WORTH_A_MARKER = 4
_STAFF_FOR_BATTLE = 1


def _staff(game: Game, actions: Actions, side: str) -> Action | None:
    return (
        actions.find(PLAY, STAFF) if markers_left(game, side, STAFF) > _STAFF_FOR_BATTLE else None
    )


def dig_in(game: Game, actions: Actions, force: Force) -> Action | None:
    dig = actions.find(ENTRENCH)
    return dig and (_staff(game, actions, force[0].side) or dig)


def camp(game: Game, goal: Hex, side: str) -> Hex | None:
    """Where troops gather to attack a hex, since only one hex attacks at a time."""
    friends = game.occupied(side)
    around = [hex for hex in goal.neighbours if hex in friends]
    return max(around, key=lambda hex: strength(game, hex, side), default=None)


def head_for(game: Game, actions: Actions, force: Force, marker: str, goal: Hex) -> Action | None:
    """The order that gains most ground, round enemy stacks if need be; or else entrenching."""
    side, hex = force[0].side, game.hex(force[0])
    enemies, avoided = game.occupied(ENEMY[side]), obstacles(game, side)
    rendezvous = camp(game, goal, side) if goal in enemies else None
    if rendezvous and (join := actions.find(MARCH, rendezvous)):
        return _staff(game, actions, side) or join
    if hex in game.board.within(enemies - game.board.set([goal]), 1):
        avoided |= enemies
    ways = distances(game, goal, avoided)
    return _best_way(game, actions, force, marker, ways) or dig_in(game, actions, force)


def _may_be_cut(game: Game, side: str, start: Hex, end: Hex) -> bool:
    """Whether an enemy stack stands by the railway between two hexes."""
    chart, length = game.charts.map, start.distance(end)
    watched = chart.troops[False].beside(game.occupied(ENEMY[side])) & chart.railways[side].passable
    return any(max(start.distance(hex), end.distance(hex)) <= length for hex in watched)


def _best_way(
    game: Game, actions: Actions, force: Force, marker: str, ways: DistanceMap
) -> Action | None:
    side, hex, power = force[0].side, game.hex(force[0]), total(game, force)
    board, friends, enemies = game.board, game.occupied(side), game.occupied(ENEMY[side])
    barred = enemies if power else board.within(enemies, 2) - friends
    # A forced march picks its own crossing of the Danube, which may be a patrolled one.
    bold = marker == BOLD_ACTION or (
        actions.find(PLAY, BOLD_ACTION) and hex not in game.charts.map.banks
    )
    gain, step = dict.fromkeys((MARCH, FORCE, RAIL, SAIL), 0.0), {}
    for verb in (MARCH, RAIL, SAIL, *([FORCE] if bold else [])):
        if (hexes := actions.arguments(verb)) and (best := ways.nearest(hexes - barred)):
            step[verb] = narrow(best, prizes(game, side), friends)[0]
            gain[verb] = ways[hex] - ways[step[verb]]
    if gain[RAIL] > 0 and _may_be_cut(game, side, hex, step[RAIL]):
        gain[RAIL] = 0
    carrier = max((RAIL, SAIL), key=gain.__getitem__)
    if gain[carrier] > 0 and gain[carrier] >= gain[MARCH]:
        return actions.find(carrier, step[carrier])
    verb = FORCE if marker == BOLD_ACTION else MARCH
    if gain[verb] <= 0:
        return None
    if power >= _WORTH_A_MARKER or not ways[step[verb]]:
        dash = actions.find(PLAY, BOLD_ACTION) if gain[FORCE] > gain[MARCH] else None
        if play := dash or _staff(game, actions, side):
            return play
    return actions.find(verb, step[verb])


def stations(game: Game, side: str) -> HexSet:
    """The sea hexes from which a fleet could shell the strongest enemy on the coast."""
    board, enemy = game.board, ENEMY[side]
    coast = game.occupied(enemy) & board.within(board.terrain("sea"), 1) & game.charts.map.land
    if not coast:
        return coast
    target = max(coast, key=lambda hex: strength(game, hex, enemy))
    return board.ring(target, 1) & board.terrain("sea")

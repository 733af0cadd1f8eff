"""What one unit's attack does to another, learnt by staging it on an empty table."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

from hexwar_core.api import Verb, copy_of, is_patched, narrow, sampled_outcomes, stock

from .. import fire, gunnery, hits
from ..components import Game
from ..counters import EMPLACED, FACING, MOVED, Piece, Weapon, is_crew

_SHARES = {hits.DESTROY: 1, hits.DISARM: 0.7, hits.IMMOBILISE: 0.35, hits.PIN: 0.15}
"""The share of its worth that a unit loses by each result."""
Pose = tuple[int, str, int, bool]
"""The range; and the target's terrain, the hexsides that it is turned away, and if it has moved."""
Ways = list[tuple[float, Verb]]


def _staged(table: Game, firer: Piece, target: Piece, pose: Pose) -> Game:
    far, terrain, turn, moved = pose
    game, board, end = copy_of(table), table.board, table.board.terrain(terrain)[0]
    start = narrow(board.within(end, far), board.ring(end, far), game.charts.rows.star(end))[0]
    for unit, hex, facing in (firer, start, 0), (target, end, 3 + turn):
        game.put(unit, hex)
        FACING.turn(game, unit, (game.charts.compass.sextant(start, end) + facing) % 6)
    game.mark(target, MOVED if moved else EMPLACED, moved or is_crew(target))
    game[gunnery.ROUNDS.of(firer)] = 99
    return game


@lru_cache(1 << 13)
def _of_a_hit(table: Game, weapon: Weapon, target: Piece, pose: Pose) -> float:
    """Each of the rules' rolls is sampled by itself, since a few samples cover its whole range."""
    foes = table.counters - table.friends(target.side)
    firer = next(unit for unit in foes if weapon in (unit.weapon, unit.machine_gun))
    game, shot = _staged(table, firer, target, pose), gunnery.Shot(firer, target, weapon, "")

    def roll(rule: Any, samples: int, **facts: Any) -> list[tuple[str, float]]:
        chances = sampled_outcomes(game, partial(rule, **facts), samples)
        return [(rolled.outcome, float(chance)) for rolled, chance in chances.items()]

    if target.armour is None:
        results = roll(hits.hit_soft, 20, firer=firer, weapon=weapon, target=target)
        return sum(p * _SHARES.get(result, 0) for result, p in results)
    return sum(
        p * q * r * _SHARES.get(result, 0)
        for part, p in roll(hits.locate, 10, shot=shot)
        for depth, q in roll(hits.penetrate, 10, shot=shot, part=part)
        if part != hits.MISS and depth == hits.PIERCED
        for result, r in roll(hits.damage, 5, shot=shot, part=part)
    )


def _of_a_volley(game: Game, shot: gunnery.Shot, harm: Callable[[], float]) -> float:
    """It follows from the harm of a hit, unless a patch has changed how the rolls go together."""
    if any(is_patched(game, rule) for rule in (stock.roll_result, hits.one_shot, hits.strike)):
        chances = stock.sampled_forecast(game, gunnery.volley_of(game, shot), 50)
        return sum(float(p) * _SHARES.get(each.code, 0) for each, p in chances.items())
    each = harm() * gunnery.to_hit(game, shot).needs / 100
    return 1 - (1 - each) ** gunnery.shots_fired(game, shot)


@lru_cache(1 << 16)
def ways(table: Game, firer: Piece, moved: bool, target: Piece, pose: Pose) -> Ways:
    """Each way to attack, the best first, with the share of the target that it destroys."""
    game, found = _staged(table, firer, target, pose), Ways([(0, fire.FIRE)])
    game.mark(firer, MOVED, moved)
    plain = (*pose[:3], False) if target.armour else (1, pose[1], 0, pose[3])
    arms = (firer.weapon, fire.FIRE, fire.FIRE_RAPID), (firer.machine_gun, fire.MG, fire.MG_RAPID)
    for weapon, *verbs in arms:
        if weapon and gunnery.can_hit(game, firer, weapon, target):
            harm = partial(_of_a_hit, table, weapon, target, plain)
            for verb in verbs[: 1 + gunnery.may_fire_rapidly(game, firer, weapon)]:
                shot = fire.shot_of(firer, verb.name, target)
                found.append((_of_a_volley(game, shot, harm), verb))
    if fire.may_assault(game, firer, target):
        results = stock.sampled_forecast(game, fire.assault_on(game, firer, target), 20).items()
        net = sum(p * (r.defender.destroyed - r.attacker.destroyed / 2) for r, p in results)
        found.append((float(net), fire.ASSAULT))
    return sorted(found, key=lambda way: -way[0])

"""Sharing the army among the prizes."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from hexwar_core.bots.player.maps import FAR, Numbers, distances
from hexwar_core.bots.player.values import Prize, Values
from hexwar_core.grid.board import HexSet
from hexwar_core.rules.parts import Game


def _marches(values: Values, game: Game, prizes: Sequence[Prize], units: Sequence[Any]) -> Numbers:
    """How many moves each unit is from each prize: a row for a prize, and a column for a unit."""
    hexes = np.array([game.hex(unit) for unit in units], np.intp)
    kinds: dict[Any, list[int]] = {}
    for place, unit in enumerate(units):
        kinds.setdefault(values.hints.marching(game, unit), []).append(place)
    far = np.zeros((len(prizes), len(units)))
    for mobility, places in kinds.items():
        far[:, places] = [distances(mobility, prize.hexes)[hexes[places]] for prize in prizes]
    speeds = np.array([max(0.3, values.hints.speed(game, unit)) for unit in units])
    return np.where(far < FAR, far / speeds, FAR)


def _power(values: Values, game: Game, units: Sequence[Any]) -> Numbers:
    sums = [values.attack(game, unit) + values.defence(game, unit) for unit in units]
    return np.array([max(0.05, each / 2 / values.facts.typical_attack) for each in sums])


def opposition(values: Values, game: Game, prizes: Sequence[Prize], side: str) -> Numbers:
    """The strength of a side's enemies near each prize. Each counts mostly for its nearest."""
    enemies = [u for u in game.units() - game.friends(side) if values.role(u) == "troops"]
    moves, power = _marches(values, game, prizes, enemies), _power(values, game, enemies)
    near = values.weights.decay ** (2 * moves) * (moves <= values.turns_left + 1)
    shares = near * near / (near.sum(0) + 0.05)
    found: Numbers = ((shares * values.weights.need + (moves == 0)) * power).sum(1)
    return found


def _chance(odds: Numbers, enough: float) -> Numbers:
    """The share of a prize that a force earns at these odds, which is all of it at `enough`."""
    squares: Numbers = np.minimum(odds, enough) ** 2
    return squares / (squares + 1) * (1 + 1 / enough**2)


def raiders(values: Values, game: Game, troops: Sequence[Any]) -> dict[Any, HexSet]:
    """The troops that can get there soonest, with the hexes that the plan has them rush."""
    hex = game.board[values.plan.rush]
    alone = Prize(hex.label, game.board.set([hex]), 0)
    prize = next((each for each in values.prizes if hex in each.hexes), alone)
    order = np.argsort(_marches(values, game, [prize], troops)[0], kind="stable")
    count = max(1, round(values.plan.share * len(troops)))
    return {troops[place]: prize.hexes for place in order[:count]}


def allot(values: Values, game: Game, troops: Sequence[Any]) -> dict[Any, Prize]:
    """Give each unit a prize, always serving next the group that earns most for its strength."""
    prizes = values.prizes
    if not prizes or not troops:
        return {}
    moves, power = _marches(values, game, prizes, troops), _power(values, game, troops)
    enemies = opposition(values, game, prizes, values.side)
    held = values.hints.held(game, values.side)
    is_ours = np.array([p.hexes <= held or p.source_of == values.side for p in prizes])
    # What is held needs a guard only as far as it is threatened.
    worths = np.array([p.worth for p in prizes]) * np.where(is_ours, enemies / (enemies + 0.1), 1)
    enemies *= np.where(is_ours, values.weights.keep, 1)
    uses = values.weights.decay ** np.maximum(0, moves - 0.5) * (moves <= values.turns_left + 1)
    order = np.argsort(moves, axis=1, kind="stable")
    uses, sizes = np.take_along_axis(uses * power, order, 1), power[order]
    needs, forces, enough = (
        enemies[:, None] + 0.3,
        np.zeros((len(prizes), 1)),
        values.weights.enough,
    )
    goals, is_free = np.argmin(moves - worths[:, None] / (worths.max() + 1e-9), 0), power > 0
    earnings, sent = np.zeros(len(prizes)), np.zeros(len(prizes))
    while is_free.any():
        free = is_free[order]
        after = _chance((forces + np.cumsum(uses * free, 1)) / needs, enough)
        earned = worths[:, None] * (after - _chance(forces / needs, enough))
        rates = earned / (np.cumsum(sizes * free, 1) + 1e-6) * free
        best, last = divmod(int(rates.round(9).argmax()), len(troops))
        if rates[best, last] <= 1e-6:
            break
        # In a great army, a group is never so small that sharing it out takes long.
        last = max(last, int(np.searchsorted(np.cumsum(free[best]), len(troops) // 100)))
        group = order[best, : last + 1][free[best, : last + 1]]
        forces[best] += (uses[best] * free[best])[: last + 1].sum()
        goals[group], is_free[group] = best, False
        earnings[best] += earned[best, last]
        sent[best] += power[group].sum()
    prizes = [p._replace(rate=e / (s or 1)) for p, e, s in zip(prizes, earnings, sent, strict=True)]
    return {unit: prizes[goal] for unit, goal in zip(troops, goals, strict=True)}

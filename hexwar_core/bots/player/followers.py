"""Placing leaders, guns and baggage, once the troops have their places."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from hexwar_core.bots.player.layout import Layout
from hexwar_core.bots.player.maps import Numbers, filled, indices
from hexwar_core.bots.player.sandbox import copy_of
from hexwar_core.bots.player.supply import unfed
from hexwar_core.grid.board import Board, Hex, HexSet
from hexwar_core.rules.ground import roads

_RINGS = (3, 5, 7, 10, 13, 17, 22, 28, 36)
"""A follower gains a little for each of these circles round the front that it is inside."""

_LEADER_TRIALS = 3


def _marked(board: Board, *areas: tuple[HexSet, float]) -> Numbers:
    found = filled(board)
    for hexes, amount in areas:
        found[indices(hexes)] += amount
    return found


def follow(layout: Layout, units: Sequence[Any], aims: Mapping[Any, Hex]) -> None:
    """Send each unit where it can do its work, with an escort if the enemy is near."""
    values, planned, board = layout.values, layout.planned, layout.game.board
    if not units:
        return
    troops = planned.group(u for u in planned.units(values.side) if values.role(u) == "troops")
    manned, targets = planned.hexes_of(troops), board.set(aims.values())
    enemy, work = planned.enemy_hexes(values.side), values.weights.work
    front = targets | (enemy & board.within(manned, 2)) or manned
    draw = _marked(board, (manned, values.weights.company)) * (layout.threats.strength > 0)
    draw += _marked(board, *((board.within(front, radius), work / 8) for radius in _RINGS))
    draws: dict[int, Numbers] = {}
    for unit in sorted(units, key=lambda unit: values.role(unit) != "leader"):
        mover, reach = layout.enlist(unit, board.none, 0), values.hints.work_range(planned, unit)
        if (near := int(not reach) if values.role(unit) == "leader" else reach) not in draws:
            marks = [(board.within(hexes, near), work) for hexes in (targets, front & enemy)]
            draws[near] = draw + _marked(board, *marks[: 2 if near > 1 else near])
        # These cannot fight for themselves, so no boldness of the weights applies to them.
        merits = layout.merits(mover, heeded=1) + draws[near][mover.at] * mover.worth
        hex = layout.best_hex(mover, merits)
        layout.send(unit, hex)
        if hex not in manned and layout.threats.strength[hex]:
            for each in draws.values():
                each[hex] -= 0.5  # guns are no company for each other


def gives_supply(layout: Layout, unit: Any) -> bool:
    values = layout.values
    is_leader = values.role(unit) == "leader"
    return is_leader and bool(values.turns_left and values.hints.work_range(layout.game, unit))


def place_for_supply(layout: Layout, unit: Any) -> Hex:
    """Send a leader where he supplies the most, reckoning on an escort of the troops still free."""
    values, game = layout.values, copy_of(layout.planned)
    reach, board = values.hints.work_range(game, unit), game.board
    for other in layout.reaches:
        if other not in layout.orders and other is not unit:
            game.put(other, layout.game.where(other))
    here = layout.game.hex(unit)
    guards = sorted(layout.free.values(), key=lambda m: game.hex(m.unit).distance(here) - m.defence)
    mover = layout.enlist(unit, board.none, 0)
    merits = layout.merits(mover, heeded=1)
    if guards := guards[:2]:
        steps, defence = sum(m.steps for m in guards), sum(m.defence for m in guards)
        escorted = mover._replace(steps=mover.steps + steps, defence=mover.defence + defence)
        is_open = _marked(board, (guards[0].hexes & guards[-1].hexes, 1))[mover.at] > 0
        is_open &= layout.steps[mover.at] == 0
        merits = np.maximum(merits, np.where(is_open, layout.merits(escorted, 1) - 0.1, -1e6))
    needs: dict[Hex, float] = {}
    for other in unfed(game, values.side):
        worth = values.weights.feed * values.worth(game, other)
        needs[game.hex(other)] = needs.get(game.hex(other), 0) + worth
    # He also keeps up with the troops that have supply for now.
    front = board.within(game.enemy_hexes(values.side), 3) & game.occupied(values.side)
    draws = (roads(game), 0.1), *((board.within(front, radius), 0.04) for radius in _RINGS[1:])
    merits += _marked(board, *draws)[mover.at]
    circles = [(board.within(h, r), n / 2) for h, n in needs.items() for r in (reach - 3, reach)]
    # A leader's own supply is likeliest to hold on a road, or where he is.
    likely = _marked(board, (board.all, 0.3), (roads(game) | board.set([here]), 0.7))
    hopes, options = merits + (_marked(board, *circles) * likely)[mover.at], dict[Hex, float]()
    for _ in range(_LEADER_TRIALS if needs else 0):
        hex = layout.best_hex(mover, hopes)
        place = mover.at.searchsorted(hex)
        if hopes[place] <= max(options.values(), default=-1e5):
            break
        game.put(unit, hex)
        still = game.hexes_of(game.group(unfed(game, values.side)))
        options[hex] = merits[place] + sum(n for each, n in needs.items() if each not in still)
        hopes[mover.at.searchsorted(indices(board.within(hex, 3) & mover.hexes))] = -1e6
    hex = max(options, key=options.__getitem__) if options else layout.best_hex(mover, merits)
    layout.send(unit, hex)
    return hex

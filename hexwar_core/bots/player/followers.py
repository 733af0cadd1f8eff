"""Placing leaders, guns and baggage, once the troops have their places."""

from collections.abc import Mapping, Sequence
from typing import Any

from hexwar_core.bots.player.layout import Layout, Mover
from hexwar_core.bots.player.maps import Numbers, filled, indices
from hexwar_core.bots.player.sandbox import copy_of
from hexwar_core.bots.player.supply import unfed
from hexwar_core.grid.board import Board, Hex, HexSet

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
        is_leader = values.role(unit) == "leader"
        if (near := int(not reach) if is_leader else reach) not in draws:
            marks = [(board.within(hexes, near), work) for hexes in (targets, front & enemy)]
            draws[near] = draw + _marked(board, *marks[: 2 if near > 1 else near])
        # These cannot fight for themselves, so no boldness of the weights applies to them.
        merits = layout.merits(mover, heeded=1) + draws[near][mover.at] * mover.worth
        if is_leader and reach and values.turns_left:
            layout.send(unit, _supply_post(layout, mover, merits, reach, units))
        else:
            layout.send(unit, layout.best_hex(mover, merits))


def _supply_post(
    layout: Layout, mover: Mover, merits: Numbers, reach: int, followers: Sequence[Any]
) -> Hex:
    """Of a few good hexes that lie apart, the one from which a leader supplies the most."""
    values, game = layout.values, copy_of(layout.planned)
    for unit in followers:
        if unit not in layout.orders and unit is not mover.unit:
            game.put(unit, layout.game.where(unit))
    needs: dict[Hex, float] = {}
    for unit in unfed(game, values.side):
        worth = values.weights.dry * values.worth(game, unit)
        needs[game.hex(unit)] = needs.get(game.hex(unit), 0) + 2 * worth
    circles = [
        (game.board.within(h, r), n / 2) for h, n in needs.items() for r in (reach - 3, reach)
    ]
    hopes, options = merits + _marked(game.board, *circles)[mover.at], dict[Hex, float]()
    for _ in range(_LEADER_TRIALS if needs else 0):
        hex = layout.best_hex(mover, hopes)
        place = mover.at.searchsorted(hex)
        if hopes[place] <= max(options.values(), default=-1e5):
            break
        game.put(mover.unit, hex)
        still = game.hexes_of(game.group(unfed(game, values.side)))
        options[hex] = merits[place] + sum(n for each, n in needs.items() if each not in still)
        hopes[mover.at.searchsorted(indices(game.board.within(hex, 3) & mover.hexes))] = -1e6
    return max(options, key=options.__getitem__, default=layout.best_hex(mover, merits))

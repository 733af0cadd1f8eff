"""Finding the narrow place on the enemy's way to a prize, and the posts that close it."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from hexwar_core.bots.player.maps import groups
from hexwar_core.bots.player.values import Values
from hexwar_core.grid.board import Hex, HexSet
from hexwar_core.grid.mobility import Mobility
from hexwar_core.rules.parts import Game
from hexwar_core.rules.zones import stops_moves, zone_kind

_FARTHEST = 10
_NARROW = 0.55
"""A gap is no wider than this share of a full circle at its distance."""


class Gap(NamedTuple):
    """The hexes at one distance from a prize by which it is reached from the ground beyond."""

    hexes: HexSet
    beyond: HexSet
    within: HexSet
    distance: int


@lru_cache(128)
def _gaps(mobility: Mobility, prize: HexSet) -> list[list[Gap]]:
    """For each distance from a prize, a gap for each separate piece of the ground beyond."""
    board, found, within = mobility.board, [], prize
    for distance, ring in enumerate(mobility.rings(prize, mobility.passable, _FARTHEST)[1:], 1):
        within |= ring
        pieces = groups(board, mobility.passable - within)
        found.append([Gap(mobility.beside(each) & ring, each, within, distance) for each in pieces])
    return found


def _posts(values: Values, game: Game, gap: HexSet, troops: int) -> list[Hex]:
    """Hexes that close a gap: by their zones where those hold, and shoulder to shoulder if not."""
    cover, posts, open_ = values.enemy_facts.terrain.cover, [], gap
    reach = int(zone_kind(game) != "none" and (stops_moves(game) or troops < len(gap)))
    while open_:
        closes = {hex: game.board.within(hex, reach) & open_ for hex in gap}
        # The line is built from one end, so that no single hex is left over in the middle.
        end = min(open_, key=lambda hex: len(game.board.within(hex, 1) & open_))
        able = [hex for hex in gap if end in closes[hex]]
        posts.append(max(able, key=lambda hex: (len(closes[hex]), cover[hex])))
        open_ -= closes[posts[-1]]
    return posts


def _hexes_between(game: Game, hexes: HexSet, others: HexSet) -> int:
    return next((n for n in range(_FARTHEST * 3) if game.board.within(hexes, n) & others), 99)


def line_for(values: Values, game: Game, prize: HexSet, troops: Sequence[Any]) -> list[Hex]:
    """The posts of the strongest line that these troops can form before the enemy gets there."""
    enemy, terrain = game.enemy_hexes(values.side), values.enemy_facts.terrain
    sandbox = values.facts.sandbox
    mobility = values.hints.marching(sandbox.table, sandbox.troops[values.foe][0])
    ours, lines = game.hexes_of(game.group(troops)), []
    for gaps in _gaps(mobility, prize):
        if not gaps or gaps[0].within & enemy:
            break
        hexes = beyond = game.board.none
        for gap in gaps:
            if gap.beyond & enemy:
                hexes, beyond = hexes | gap.hexes, beyond | gap.beyond
        if not 0 < len(hexes) <= min(3 * len(troops), _NARROW * 6 * gaps[0].distance):
            continue
        ours_off, theirs_off = (_hexes_between(game, hexes, force) for force in (ours, enemy))
        posts = _posts(values, game, hexes, len(troops))
        if len(posts) <= len(troops) and ours_off <= theirs_off + 1:
            weakness = sum(
                max(terrain.across(each, hex) for each in hex.neighbours if each in beyond)
                / terrain.cover[hex]
                for hex in hexes
            )
            lines.append((weakness + 0.05 * ours_off, posts))
    return min(lines, default=(0, []))[1]

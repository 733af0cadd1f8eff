"""The part of the map, and the units, that a short scenario uses."""

from collections.abc import Iterable
from functools import lru_cache
from random import Random
from typing import NamedTuple

from hexwar_core.engine.pieces import OUT
from hexwar_core.grid.bitset import BitSet
from hexwar_core.grid.board import Hex
from hexwar_core.plugin.game import Game

_GAMES, _MOST_DECISIONS, _MARGIN = 8, 1000, 2


class Crop(NamedTuple):
    """A window of printed rows and columns, and the ids of some units."""

    rows: range
    columns: range
    units: tuple[str, ...]

    def cell(self, hex: Hex) -> tuple[int, int]:
        """A hex's row and column in the window or, for a hex outside it, the nearest ones."""
        row, column = hex.row - self.rows.start, hex.column - self.columns.start
        return min(max(row, 0), len(self.rows) - 1), min(max(column, 0), len(self.columns) - 1)

    def holds(self, hex: Hex) -> bool:
        return hex.row in self.rows and hex.column in self.columns


def whole(game: Game) -> Crop:
    """All of the map, and every unit."""
    rows, columns = zip(*((hex.row, hex.column) for hex in game.board.all), strict=True)
    return Crop(_span(rows), _span(columns), tuple(unit.id for unit in game.units))


@lru_cache(8)
def crop_to(game: Game, scenario: str) -> Crop:
    """The units that some random games bring into play, and a window about where they start.

    No game declares these, since its set-up and reinforcements are rules. A few games are no fair
    sample of a long scenario, so that is left whole.
    """
    hexes, used = game.board.none, 0
    for seed in range(_GAMES):
        state, rng, placed = game.start(scenario, seed, events=()), Random(seed), 0
        while state.result is None:
            if state.decisions > _MOST_DECISIONS:
                return whole(game)
            table, legal = state.game, state.legal_actions()
            hexes |= table.hexes_of(BitSet(table.units().bits & ~placed, game.units))
            placed |= table.units().bits
            used |= (table.counters - table.in_box(OUT)).bits
            state.apply(rng.choice(legal))
        if game._definition.objectives is not None:
            hexes |= game._definition.objectives(state.game)
        hexes |= game.board.set(state.game.scenario.victory_hexes)
    near, units = game.board.within(hexes or game.board.all, _MARGIN), BitSet(used, game.units)
    rows, columns = _span(hex.row for hex in near), _span(hex.column for hex in near)
    crop = whole(game)
    # Whatever is left out is lost to the agent, so a small saving is not worth it.
    if 2 * len(rows) * len(columns) <= len(crop.rows) * len(crop.columns):
        crop = crop._replace(rows=rows, columns=columns)
    if 0 < 2 * len(units) <= len(crop.units):
        crop = crop._replace(units=tuple(unit.id for unit in units))
    return crop


def _span(numbers: Iterable[int]) -> range:
    ordered = sorted(numbers)
    return range(ordered[0], ordered[-1] + 1)

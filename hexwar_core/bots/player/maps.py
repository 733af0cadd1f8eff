"""A number for each hex, held in an array, so that all of a unit's hexes are scored at once."""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from hexwar_core.grid.board import Board, Hex, HexSet
from hexwar_core.grid.mobility import Mobility

Numbers: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]

FAR = 400
"""The distance, in movement points, of any hex that is farther or cut off."""

_CACHED_HEXES = 1_500_000
"""The distance maps of one size are cached until they have so many hexes in all."""


def filled(board: Board, value: float = 0.0) -> Numbers:
    return np.full(len(board._table), float(value))


def flags(bits: int, length: int) -> NDArray[np.bool_]:
    """Whether each of the first bits of a number is set."""
    packed = np.frombuffer(bits.to_bytes(length // 8 + 1, "little"), np.uint8)
    return np.unpackbits(packed, count=length, bitorder="little").view(np.bool_)


def indices(hexes: HexSet) -> Indices:
    """The places of some hexes in an array, in order. The caller must not change them."""
    return _indices(hexes.bits)


@lru_cache(256)
def _indices(bits: int) -> Indices:
    low = max(0, (bits & -bits).bit_length() - 1)
    return flags(bits >> low, bits.bit_length() - low).nonzero()[0] + low


def hex_at(board: Board, index: int | np.intp) -> Hex:
    return board._table[index]


def distances(mobility: Mobility, goals: HexSet) -> Numbers:
    """The movement points between each hex and the nearest goal, with no unit in the way."""
    return _cache_for(len(mobility.board._table))(mobility, goals)


@lru_cache(8)
def _cache_for(size: int) -> Callable[[Mobility, HexSet], Numbers]:
    return lru_cache(max(128, _CACHED_HEXES // size))(_distances)


def _distances(mobility: Mobility, goals: HexSet) -> Numbers:
    found = filled(mobility.board, FAR)
    for points, hexes in mobility.reach(goals, FAR).levels():
        found[_indices.__wrapped__(hexes.bits)] = points
    return found


@lru_cache(2)
def gaps(board: Board) -> NDArray[np.int16]:
    """The number of hexes between any two, whatever lies between."""
    axial = np.zeros((2, len(board._table)), np.int16)
    axial[:, indices(board.all)] = np.array([hex.axial for hex in board.all]).T
    lines, places = (each[:, None] - each for each in axial)
    found: NDArray[np.int16] = (abs(lines) + abs(places) + abs(lines + places)) // 2
    return found


def groups(board: Board, hexes: HexSet) -> list[HexSet]:
    """Some hexes, split into the groups that touch."""
    found = []
    while hexes:
        group = board.set([hexes[0]])
        while (wider := board.within(group, 1) & hexes) != group:
            group = wider
        found.append(group)
        hexes -= group
    return found

"""Line of sight: its symmetries, and an independent calculation in fractions."""

from fractions import Fraction
from itertools import pairwise, product
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hexwar_core.api import Board, HexwarError, Layout, Sight
from hexwar_core.grid.sight import crossings

QUICK = settings(derandomize=True, max_examples=150, deadline=None, database=None)
SPINES = [(1, 1), (2, -1), (1, -2), (-1, -1), (-2, 1), (-1, 2)]
POLICIES = list(product(["either", "both"], [False, True]))


def offsets(limit):
    along_hexsides = st.builds(
        lambda spine, n: (spine[0] * n, spine[1] * n),
        st.sampled_from(SPINES),
        st.integers(1, limit // 2),
    )
    return st.tuples(st.integers(-limit, limit), st.integers(-limit, limit)) | along_hexsides


def rotated(cell):
    return -cell[1], cell[0] + cell[1]


def mirrored(cell):
    return cell[1], cell[0]


def mapped(entries, change):
    return [set(map(change, cells)) for cells in entries]


def by_nearest_centre(lines, places):
    """Cut the line wherever it may change hex, and find the centres nearest to each piece."""
    steps = [abs(n) for n in (lines - places, lines + 2 * places, 2 * lines + places) if n]
    cuts = sorted({Fraction(k, n) for n in steps for k in range(n + 1)})
    found = []
    for before, after in pairwise(cuts):
        x, y = lines * (before + after) / 2, places * (before + after) / 2
        cells = product(range(int(x) - 1, int(x) + 2), range(int(y) - 1, int(y) + 2))
        squares = {(a, b): (a - x) ** 2 + (a - x) * (b - y) + (b - y) ** 2 for a, b in cells}
        least = min(squares.values())
        nearest = {cell for cell, square in squares.items() if square == least}
        if nearest not in found:
            found.append(nearest)
    return found[1:-1]


def board_of(cells, **layout):
    return Board(Layout(label="{column}.{row}", **layout), dict.fromkeys(cells, "clear"))


SQUARE = board_of(product(range(1, 41), repeat=2), shifted="forward")
AT = {(hex.axial[0] - 20, hex.axial[1] - 20): hex for hex in SQUARE.all}
SIGHTS = {policy: Sight(SQUARE, hexside=policy) for policy in ("either", "both")}


@settings(QUICK, max_examples=60)
@given(offsets(20))
def test_the_crossed_hexes_are_those_nearest_to_the_line(offset):
    assert mapped(crossings(*offset), tuple) == by_nearest_centre(*offset)


@QUICK
@given(offsets(40))
def test_a_line_is_the_same_reversed_rotated_and_mirrored(offset):
    line, (a, b) = crossings(*offset), offset
    assert mapped(crossings(-a, -b), lambda c: (c[0] + a, c[1] + b))[::-1] == mapped(line, tuple)
    for change in (rotated, mirrored):
        assert mapped(crossings(*change(offset)), tuple) == mapped(line, change)


@QUICK
@given(offsets(6), offsets(6), st.sampled_from(list(SIGHTS)), st.data())
def test_sight_is_the_same_reversed_shifted_rotated_and_mirrored(end, shift, policy, data):
    near = [(0, 0), end, (1, 0), *(cell for cells in crossings(*end) for cell in cells)]
    obstacles = data.draw(st.lists(st.sampled_from(near), max_size=3))

    def clear(change, a=(0, 0), b=end):
        blocked = SQUARE.set(AT[change(cell)] for cell in obstacles)
        return SIGHTS[policy].clear(AT[change(a)], AT[change(b)], blocked)

    changes = (rotated, mirrored, lambda c: (c[0] + shift[0], c[1] + shift[1]))
    assert {clear(tuple, end, (0, 0)), *map(clear, changes)} == {clear(tuple)}


@pytest.mark.parametrize(("policy", "off_map"), POLICIES)
@pytest.mark.parametrize("orientation", ["flat", "pointy"])
def test_the_masks_agree_with_a_walk_on_a_ragged_map(policy, off_map, orientation):
    rng = Random(1)
    bay = set(product(range(3, 9), range(3, 7)))
    board = board_of(set(product(range(1, 9), repeat=2)) - bay, orientation=orientation)
    sight, at = Sight(board, hexside=policy, off_map_obstructs=off_map), {}
    at.update((hex.axial, hex) for hex in board.all)
    for start, end in product(board.all, repeat=2):
        obstacles = board.set(rng.sample(list(board.all), 6))
        (a, b), expected = start.axial, True
        for cells in crossings(end.axial[0] - a, end.axial[1] - b):
            hexes = [at.get((a + x, b + y)) for x, y in cells]
            count = sum(off_map if hex is None else hex in obstacles for hex in hexes)
            expected &= count < (1 if policy == "either" else len(hexes))
        assert sight.clear(start, end, obstacles) == expected


def test_a_hexside_is_blocked_by_either_hex_or_only_by_both():
    start, end, left, right = AT[0, 0], AT[1, 1], AT[0, 1], AT[1, 0]
    assert SIGHTS["both"].between(start, end) == ((left, right),)
    assert SIGHTS["both"].clear(start, end, SQUARE.set([left, start, end]))
    assert not SIGHTS["either"].clear(start, end, SQUARE.set([left]))
    assert SIGHTS["both"].obstruction(start, end, SQUARE.set([left, right])) == (left, right)


def test_a_hex_touched_at_a_corner_is_not_crossed():
    assert crossings(1, 4) == (((0, 1),), ((0, 2),), ((1, 2),), ((1, 3),))


def test_visible_keeps_the_hexes_in_sight():
    hexes = SQUARE.set([AT[0, 1], AT[0, 2], AT[2, 0]])
    seen = SIGHTS["both"].visible(AT[0, 0], hexes, SQUARE.set([AT[0, 1]]))
    assert set(seen) == {AT[0, 1], AT[2, 0]}


def test_a_straight_row_runs_to_the_edge():
    sight = SIGHTS["both"]
    assert sight.straight(AT[0, 17], AT[0, 19]) == (AT[0, 18], AT[0, 19], AT[0, 20])
    assert sight.straight(AT[0, 0], AT[1, 1]) == sight.straight(AT[0, 0], AT[0, 0]) == ()


def test_an_unknown_policy_is_refused():
    with pytest.raises(HexwarError, match='Did you mean "both"'):
        Sight(SQUARE, hexside="boht")


@pytest.mark.parametrize("policy", ["either", "both"])
@pytest.mark.parametrize("shifted", ["odd", "even", "forward"])
def test_shadows_hide_the_same_hexes_as_tracing_each_line(policy, shifted):
    rng, board = Random(1), board_of(product(range(1, 15), repeat=2), shifted=shifted)
    sight, hexes = Sight(board, hexside=policy), list(board.all)
    for start in rng.sample(hexes, 20):
        # Neighbours, so that some lines run between two obstacles.
        obstacles = board.set(h for one in rng.sample(hexes, 4) for h in one.neighbours[:3])
        traced = [hex for hex in hexes if sight.clear(start, hex, obstacles)]
        assert list(sight.visible(start, board.all, obstacles)) == traced

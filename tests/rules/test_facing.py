"""Directions and arcs against trigonometry, and percentile rolls against counting."""

from fractions import Fraction
from itertools import product
from math import atan2, degrees

import pytest

from hexwar_core import HexwarError
from hexwar_core.api import Board, Compass, Layout, Modifier, RollUnder

LAYOUTS = [
    Layout(*choice)
    for choice in product(("flat", "pointy"), ("odd", "even"), ("top", "bottom"), ("left", "right"))
]


def bearing(board, start, end):
    (x, y), (to_x, to_y) = (board.layout.point(*hex.axial) for hex in (start, end))
    return round(degrees(atan2(to_x - x, y - to_y)), 6) % 360


@pytest.mark.parametrize("layout", LAYOUTS)
def test_arcs_and_sextants_agree_with_the_angles_on_the_page(layout):
    board = Board(layout, dict.fromkeys(product(range(1, 12), repeat=2), "clear"))
    compass, middle = Compass(board), board["0606"]
    first = 0 if layout.orientation == "flat" else 30
    for direction in range(6):
        angle = first + 60 * direction
        assert bearing(board, middle, compass.ahead(middle, direction)) == angle
        assert compass.angle(direction) == angle
        for hex in board.all - board.set([middle]):
            off = (bearing(board, middle, hex) - angle + 180) % 360 - 180
            assert (compass.sextant(middle, hex) == direction) == (-30 <= off < 30)
            for spread in (0, 30, 60, 90, 150):
                assert compass.in_arc(middle, direction, hex, spread) == (abs(off) <= spread)


def test_names_turns_and_edges():
    board = Board(Layout(), dict.fromkeys(product((1, 2), repeat=2), "clear"))
    compass, corner = Compass(board), board["0101"]
    assert (compass.direction("se"), compass.ahead(corner, 0)) == (2, None)
    assert [compass.turn(5, end) for end in range(6)] == [1, 2, 3, 2, 1, 0]
    with pytest.raises(HexwarError, match="Unknown direction"):
        compass.direction("E")
    with pytest.raises(HexwarError, match="multiple of 30"):
        compass.in_arc(corner, 0, board["0102"], 45)
    with pytest.raises(HexwarError, match="from itself"):
        compass.sextant(corner, corner)


@pytest.mark.parametrize(("number", "plus"), list(product((5, 60, 95), (-70, -10, 0, 35, 70))))
def test_a_roll_under_succeeds_on_the_faces_that_counting_gives(number, plus):
    modifiers = (Modifier(plus, "dust", "4"),)
    faces = {roll for roll in range(1, 101) if roll + plus <= number}
    assert RollUnder(number, modifiers).chance == Fraction(len(faces), 100)
    assert RollUnder(number, modifiers, naturals=True).needs == len((faces | {1}) - {100})


def test_a_roll_under_lists_its_modifiers():
    modifiers = (
        Modifier(35, "surprise", "7"),
        Modifier(0, "calm", None),
        Modifier(-10, "aim", None),
    )
    assert str(RollUnder(90, modifiers)) == "65 or less [90, +35 surprise (7), -10 aim]"

from math import dist

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hexwar_core import HexwarError
from hexwar_core.api import Board, Layout
from hexwar_core.data.maps import parse_zone

LAYOUTS = [
    Layout(orientation, shifted)
    for orientation in ("flat", "pointy")
    for shifted in ("odd", "even", "forward", "backward")
]


def block(layout, columns=7, rows=7):
    cells = [(c, r) for c in range(1, columns + 1) for r in range(1, rows + 1)]
    return Board(layout, dict.fromkeys(cells, "clear"))


def labels(hexes):
    return " ".join(sorted(map(str, hexes)))


@pytest.mark.parametrize(
    ("format", "column", "row", "label"),
    [
        ("{column:02}.{row:02}", 27, 23, "27.23"),
        ("{column:02}{row:02}", 1, 1, "0101"),
        ("{column:A}{row}", 7, 1, "G1"),
        ("{row:A}{column}", 12, 26, "Z12"),
        ("{row:A}{column}", 12, 27, "AA12"),
        ("{row:A}{column}", 12, 28, "BB12"),
        ("{row:AB}{column}", 12, 28, "AB12"),
        ("{row:AB}{column}", 12, 53, "BA12"),
    ],
)
def test_a_hex_is_found_by_its_printed_label(format, column, row, label):
    hex = Board(Layout(label=format), {(column, row): "clear"})[f" {label.lower()} "]
    assert (str(hex), f"{hex}", hex.column, hex.row) == (label, label, column, row)


@pytest.mark.parametrize(
    ("orientation", "shifted", "hex", "neighbours"),
    [
        ("flat", "even", "0202", "0102 0103 0201 0203 0302 0303"),
        ("flat", "even", "0302", "0201 0202 0301 0303 0401 0402"),
        ("flat", "odd", "0202", "0101 0102 0201 0203 0301 0302"),
        ("pointy", "even", "0202", "0102 0201 0203 0301 0302 0303"),
        ("pointy", "odd", "0202", "0101 0102 0103 0201 0203 0302"),
        ("pointy", "forward", "0303", "0203 0204 0302 0304 0402 0403"),
        ("pointy", "backward", "0303", "0202 0203 0302 0304 0403 0404"),
        ("flat", "even", "0101", "0102 0201"),
    ],
)
def test_neighbours_follow_the_stagger(orientation, shifted, hex, neighbours):
    assert labels(block(Layout(orientation, shifted))[hex].neighbours) == neighbours


@pytest.mark.parametrize("orientation", ["flat", "pointy"])
@pytest.mark.parametrize("rows_from", ["top", "bottom"])
@pytest.mark.parametrize("columns_from", ["left", "right"])
def test_numbers_rise_away_from_the_named_edges(orientation, rows_from, columns_from):
    layout = Layout(orientation, "even", rows_from, columns_from)
    (x, y), (far_x, far_y) = (layout.point(*layout.axial(n, n)) for n in (1, 5))
    assert (far_x > x, far_y > y) == (columns_from == "left", rows_from == "top")


@given(
    st.sampled_from(LAYOUTS), st.sets(st.tuples(st.integers(0, 7), st.integers(0, 7)), min_size=1)
)
def test_on_a_ragged_map_hexes_touch_exactly_when_they_do_on_paper(layout, cells):
    board = Board(layout, dict.fromkeys(cells, "clear"))
    centres = {hex: layout.point(*hex.axial) for hex in board.all}
    assert {(hex.column, hex.row) for hex in board.all} == cells
    for hex in board.all:
        touching = {other for other in board.all if 0 < dist(centres[hex], centres[other]) < 1.01}
        assert hex and set(hex.neighbours) == set(board.ring(hex, 1)) == touching


@pytest.mark.parametrize("layout", LAYOUTS)
def test_rings_hold_six_more_hexes_each_and_agree_with_distance(layout):
    board = block(layout)
    centre = board["0404"]
    for radius, size in enumerate([1, 6, 12, 18]):
        ring = board.ring(centre, radius)
        assert len(ring) == size
        assert set(ring) == {hex for hex in board.all if hex.distance(centre) == radius}
    assert len(board.within(centre, 3)) == 37
    assert board.within(centre, 99) == board.all


def test_a_map_refuses_what_cannot_be_drawn():
    board = block(Layout())
    with pytest.raises(HexwarError, match="0101 and 0303 do not touch"):
        board.add_route("road", "", [board["0101"], board["0303"]])
    board.add_hexside(board["0101"], board["0102"], "river")
    with pytest.raises(HexwarError, match="listed twice"):
        board.add_hexside(board["0102"], board["0101"], "river")
    with pytest.raises(HexwarError, match="two hexes one label"):
        block(Layout(label="{column}{row}"), 11, 11)


@pytest.mark.parametrize(
    ("text", "hexes"),
    [
        ("0101 mill", "0101 0302"),
        ("101", "0101"),
        ("0202-0101", "0101 0102 0201 0202"),
        ("woods", "0203 0502"),
        ("within 1 of 0101 except 0102", "0101 0201"),
    ],
)
def test_a_zone_is_written_in_words(skirmish, text, hexes):
    assert labels(parse_zone(skirmish.board, text)) == hexes


BOARD = block(Layout(), 9, 9)
subsets = st.lists(st.booleans(), min_size=81, max_size=81).map(
    lambda flags: {hex for hex, flag in zip(BOARD.all, flags, strict=True) if flag}
) | st.sets(st.sampled_from(list(BOARD.all)), max_size=5)


@given(subsets, subsets)
def test_a_bit_set_behaves_like_a_sorted_set(a, b):
    x, y = BOARD.set(a), BOARD.set(b)
    assert list(x) == [x[n] for n in range(len(x))] == sorted(a)
    assert (set(x & y), set(x | y), set(x - y)) == (a & b, a | b, a - b)
    assert (x <= y, x == y, bool(x)) == (a <= b, a == b, bool(a))
    assert {hex for hex in BOARD.all if hex in x} == a
    with pytest.raises(IndexError):
        x[len(a)]


def test_a_bit_set_names_the_first_rule_that_left_a_member_out():
    near, wet = parse_zone(BOARD, "0101 0102"), parse_zone(BOARD, "0102 0909")
    hexes = BOARD.all.only(near, "1", "is far").unless(wet, "2", "is wet")
    assert labels(hexes) == "0101"
    assert hexes.why_not(BOARD["0909"]) == ("1", "is far")
    assert hexes.why_not(BOARD["0102"]) == ("2", "is wet")
    assert hexes.why_not(BOARD["0101"]) is None

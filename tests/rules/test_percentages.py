"""The chit cup, percentage losses and several maps."""

from fractions import Fraction
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hexwar_core.api import (
    Board,
    ChitCup,
    DataFolder,
    HexwarError,
    Layout,
    PercentageLosses,
    Unit,
    largest_total,
    read_board,
)
from hexwar_core.data.maps import board_from_dict, board_to_dict
from hexwar_core.engine.actions import Action
from hexwar_core.engine.odds import outcomes
from hexwar_core.engine.requests import Decision
from hexwar_core.render.terrain import PITCH, Page

SIZES = st.lists(st.integers(0, 9), max_size=8)


def best_groups(sizes, cap):
    able = [n for n, size in enumerate(sizes) if size]
    groups = [group for k in range(len(able) + 1) for group in combinations(able, k)]
    totals = {group: sum(sizes[n] for n in group) for group in groups}
    best = max(total for total in totals.values() if total <= cap)
    return best, {group for group, total in totals.items() if total == best}


class Table:
    """Just enough of a game to ask a question."""

    def choose(self, side, kind, offers, rule, **context):
        return Decision(side, kind, offers, rule, False, False, context)


def pick_group(sizes, cap, choose):
    units = [Unit(id=str(n), name="", side="red", steps=size) for n, size in enumerate(sizes)]
    losses = PercentageLosses(lambda game, unit: unit.steps, "1")
    step, answer = losses.largest_group(Table(), units, cap, "hit", "1"), None
    try:
        while True:
            ((verb, able),) = step.send(answer).offers()
            answer = Action(verb, choose(able))
    except StopIteration as stop:
        return tuple(sorted(int(unit.id) for unit in stop.value))


@given(SIZES, st.integers(0, 40), st.randoms(use_true_random=False))
def test_the_group_agrees_with_brute_force(sizes, cap, rng):
    best, groups = best_groups(sizes, cap)
    assert largest_total(sizes, cap) == best
    assert pick_group(sizes, cap, rng.choice) in groups
    for group in groups:

        def wanted(able, group=group):
            return next(unit for unit in able if int(unit.id) in group)

        assert pick_group(sizes, cap, wanted) == group


def test_an_army_far_beyond_brute_force():
    sizes = [2, 4, 6] * 40
    assert sum(sizes[n] for n in pick_group(sizes, 301, lambda able: able[-1])) == 300


@pytest.mark.parametrize(
    ("percent", "firer", "loss"), [(20, 9, 2), (10, 15, 2), (50, 4, 2), (0, 9, 0), (-10, 30, 0)]
)
def test_a_percentage_rounds_up(percent, firer, loss):
    assert PercentageLosses.due(percent, firer) == loss


def test_a_chit_goes_back_into_the_cup(skirmish):
    cup = ChitCup([0, 10, 10])

    async def twice(game):
        return await cup.draw(game, "fire") + await cup.draw(game, "fire")

    table = skirmish.start(seed=1).game
    assert outcomes(table, twice) == {0: Fraction(1, 9), 10: Fraction(4, 9), 20: Fraction(4, 9)}
    assert cup.mean(float) == 20 / 3


@pytest.mark.parametrize(("chits", "problem"), [([], "at least one"), ([1, "1"], "both read")])
def test_a_bad_cup_is_refused(chits, problem):
    with pytest.raises(HexwarError, match=problem):
        ChitCup(chits)


def two_maps(folder, maps="West,0101-0202\nEast,2001-2102\n"):
    (folder / "map.csv").write_text("row,1,2,20,21\n1,open,open,open,open\n2,open,open,open,open\n")
    (folder / "maps.csv").write_text(f"map,where\n{maps}")
    return read_board(DataFolder(folder), layout=Layout())


def test_several_maps_are_read_recorded_and_drawn_side_by_side(tmp_path):
    board = board_from_dict(board_to_dict(two_maps(tmp_path)))
    assert board.map_of(board["2102"]) == board.maps["East"]
    assert board.within(board["0101"], 50) == board.maps["West"]
    page = Page(board)
    assert page.centres[board["2001"]][0] - page.centres[board["0201"]][0] == pytest.approx(
        2 * PITCH
    )


def test_a_plain_board_is_one_map():
    board = Board(Layout(), {(1, 1): "open", (1, 2): "open"})
    assert board.map_of(board["0101"]) == board.all


@pytest.mark.parametrize(
    ("maps", "problem"),
    [
        ("West,0101-0202\n", "is on none of the maps"),
        ("West,0101-0102\n", "row 2.*touches the map"),
        ("West,0101-0202\nAll,0101-2102\n", "row 3.*already on the map"),
    ],
)
def test_maps_must_divide_the_board(tmp_path, maps, problem):
    with pytest.raises(HexwarError, match=problem):
        two_maps(tmp_path, maps)

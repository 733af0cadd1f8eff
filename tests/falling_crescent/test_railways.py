"""Cutting, repairing and riding the railways."""

import pytest

from falling_crescent.railways import set_cut
from staging import markers, offered, play, refusal, where

from .helpers import (
    BRITISH_MOVE,
    facts,
    hex_marks,
    stage,
    until,
)


def _cutting_beside(arab, players=2):
    options = {"players": players}
    units = f"19-Bde 3122, {arab} 3122, {'Sherifian' if arab == 'Dummy-1' else 'Dummy-1'} 3422"
    state = stage(units, BRITISH_MOVE, cards=["Gun Cotton"], dice=[1], options=options)
    return play(until(state, "rail cut"), "cut 3122")


def _cut(hex):
    return lambda game: set_cut(game, game.board[hex], 1, "4.8.6")


@pytest.mark.rule("4.8.6")
def test_any_unit_may_cut_the_railway_but_a_dummy_is_none():
    state = play(stage("Lawrence 3122, Dummy-1 3120", BRITISH_MOVE, dice=[4]), "end")
    assert offered(state, "cut") == {"3122"}
    assert hex_marks(play(state, "cut 3122"), "heavy_cut") == ["3122"]


@pytest.mark.rule("4.8.6", "10.2")
@pytest.mark.parametrize("players", [2, 3])
def test_gun_cotton_needs_a_real_arab(players):
    real = play(_cutting_beside("Sherifian", players), "play Gun Cotton")
    assert hex_marks(real, "heavy_cut") == ["3122"]
    assert list(map(str, _cutting_beside("Dummy-1", players).legal_actions())) == ["done"]


@pytest.mark.rule("4.4.1")
def test_the_question_about_gun_cotton_does_not_give_a_dummy_away():
    real, dummy = _cutting_beside("Sherifian"), _cutting_beside("Dummy-1")
    while real.phase == BRITISH_MOVE:
        assert real.view("turkish").to_dict() == dummy.view("turkish").to_dict()
        for state in (real, dummy):
            state.apply("done" if "done" in state.legal_actions() else "end")
    assert facts(dummy, "cut_tried") == [{"hex": "3122", "result": "no damage"}]


@pytest.mark.rule("4.8.6", "11.3")
def test_a_dummy_does_not_let_regulars_cut_before_they_are_freed():
    units = "19-Bde 2749, Dummy-1 2749"
    assert offered(play(stage(units, BRITISH_MOVE, turn=3), "end"), "cut") == {"2749"}
    assert refusal(play(stage(units, BRITISH_MOVE, turn=1), "end"), "cut 2749") == "4.8.6"


@pytest.mark.rule("7.4.8", "4.8.3")
def test_a_unit_leaves_its_train_to_take_prisoners_off_the_line():
    units = "19-Bde 0446 train, 21-Bde 0647, T7-1 0547"
    state = play(stage(units, BRITISH_MOVE, dice=[6]), "end; break 0547; select 19-Bde")
    until(state, "target")
    assert (where(state, "19-Bde"), markers(state, "19-Bde")) == ("0547", ["guard"])


@pytest.mark.rule("12.4.3", "4.8.6")
def test_a_division_that_may_not_move_yet_may_cut_the_railway():
    state = stage("29-Bde 1131", BRITISH_MOVE, scenario="damascus", turn=10, dice=[5])
    assert refusal(state, "select 29-Bde") == "12.4.3"
    assert hex_marks(play(state, "end; cut 1131"), "heavy_cut") == ["1131"]


@pytest.mark.rule("4.6")
def test_a_ship_does_not_keep_labour_gangs_from_a_cut():
    state = stage("Forester 0527, T7-1 3229", "Movement", cards=["Labour Gangs"], then=_cut("0527"))
    assert hex_marks(state, "light_cut") == ["0527"]
    assert hex_marks(play(state, "play Labour Gangs"), "light_cut") == []


@pytest.mark.rule("4.8.3", "4.8.4")
def test_a_train_needs_a_point_to_unload_before_an_obstacle():
    """Ezra is 25 rail hexes from Amman, so a point to entrain leaves none."""
    state = play(stage("T7-1 2644, 232-Bde 3123", "Movement"), "select T7-1; entrain")
    assert refusal(state, "move 3125") == "4.8.4"
    assert markers(play(state, "move 3126"), "T7-1") == ["train"]
    state = play(stage("T7-1 2644 train, 232-Bde 3123", "Movement"), "select T7-1; via 3125")
    assert (where(state, "T7-1"), markers(state, "T7-1")) == ("3125", [])

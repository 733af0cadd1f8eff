"""The house rules that every system shares, in a battle of dice and blocks."""

import pytest

import hexwar_core as hexwar
from staging import play, where

from .helpers import blocks, dice_due, dice_rolled, legal, stage

MISS_3 = "light light light"


def with_rule(name, pieces, *dice, **more):
    return stage(pieces, *dice, game=hexwar.load("crusader_blocks", [name]), **more)


@pytest.mark.parametrize(("friend", "dice"), [("G7", 4), ("G6", 3)])
def test_concentric_is_a_die_for_friends_on_opposite_sides(friend, dice):
    state = with_rule("concentric", f"MI-1 E6, MI-2 {friend}, MBC-1 F6", chance="manual")
    assert dice_due(play(state, "select MI-1; stand")) == dice


def test_concentric_adds_to_fire_but_not_to_a_battle_back():
    state = with_rule("concentric", "MXB-1 D6, MI-1 F5, MI-2 F7, MBC-1 F6", chance="manual")
    assert dice_due(play(state, "select MXB-1")) == 3
    state = with_rule("concentric", "MI-1 E6, MBC-1 F6, MBC-2 D5", MISS_3, MISS_3)
    assert dice_rolled(play(state, "select MI-1; target F6; stand; strike")) == [3, 3]


def test_stand_fast_costs_a_trapped_unit_one_block_and_not_one_for_each_hex():
    pieces, roll = "MI-1 E6, MBC-1 F6, MI-2 G6, MI-3 G7", "flag flag light"
    usual = play(stage(pieces, roll), "select MI-1; stand")
    state = play(with_rule("stand_fast", pieces, roll), "select MI-1; stand")
    assert where(usual, "MBC-1") == "destroyed"
    assert (where(state, "MBC-1"), blocks(state, "MBC-1")) == ("F6", 3)


def test_no_advance_takes_away_momentum_and_its_bonus_melee():
    state = with_rule("no_advance", "MC-1 E6, MBC-1 F6 1, MBC-2 G6", "sword sword sword")
    play(state, "select MC-1; stand")
    assert (where(state, "MBC-1"), where(state, "MC-1")) == ("destroyed", "E6")
    assert legal(state) == {"end"}

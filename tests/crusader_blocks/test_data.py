"""The reconstructed figures: the method behind the troops, and the bonuses as data."""

import pytest

import hexwar_core as hexwar
from hexwar_core.api import Edit
from staging import offered, play, where

from .helpers import blocks, dice_rolled, shaizar, stage

WEIGHT = {"light": 0, "medium": 1, "heavy": 2}
FOOT_BOWS, LIGHT_HORSE_BOWS = {"LB", "MXB"}, {"LBC", "TBC"}
SHORT_RANGE = {"AX", "LC", "MBC", "HBC"}
CODES = [*sorted(FOOT_BOWS | LIGHT_HORSE_BOWS | SHORT_RANGE), "MI", "HI", "MC", "HC", "HKC"]


@pytest.mark.parametrize("code", CODES)
def test_each_type_of_troops_follows_the_method_on_the_page(code):
    troop = next(unit.troop for unit in shaizar().units if unit.troop.code == code)
    weight, knights = WEIGHT[troop.symbol], code == "HKC"
    assert (troop.blocks, troop.armour, troop.ignore_flags) == (4, weight + knights, knights)
    assert troop.melee == (2 if code in FOOT_BOWS else 2 + weight)
    assert troop.swords == (code not in ("LB", "LBC"))
    ranges = ((FOOT_BOWS, 4), (LIGHT_HORSE_BOWS, 3), (SHORT_RANGE, 2))
    assert troop.range == next((hexes for codes, hexes in ranges if code in codes), 0)
    if troop.mounted:
        assert troop.move == troop.move_and_fight == troop.retreat == 4 - weight
    else:
        assert troop.move_and_fight == (1 if weight else 2)
        assert troop.move == troop.move_and_fight + (code == "MI")
        assert troop.retreat == 1 + (code == "LB")


def doubled(row, *edits):
    edit = Edit(file="bonuses.csv", row=row, set={"value": "2"})
    return hexwar.load("crusader_blocks", [hexwar.Variant("doubled", edits=[edit, *edits])])


CAMP = Edit(file="map.csv", row=5, set={"6": "camp"})


def test_the_battle_bonus_is_data():
    state = stage("MI-1 E6, MBC-1 F6", tokens=(1, 0), game=doubled("battle_bonus_dice"))
    assert dice_rolled(play(state, "select MI-1; stand; spend")) == [3 + 2]


@pytest.mark.parametrize(
    ("row", "friends", "tokens", "edits"),
    [
        ("bravery_flags", "", 1, []),
        ("leader_flags", ", Baldwin E6", 0, []),
        ("support_flags", ", MI-2 D5, MI-3 D6", 0, []),
        ("shelter_flags", "", 0, [CAMP]),
    ],
)
def test_the_flags_that_may_be_ignored_are_data(row, friends, tokens, edits):
    state = stage(
        f"MBC-1 F6, MI-1 E6{friends}", "flag flag flag",
        side="seljuk", tokens=(tokens, 0), game=doubled(row, *edits),
    )  # fmt: skip
    assert offered(play(state, "select MBC-1; stand"), "ignore") == {"0", "1", "2"}


def test_the_swords_that_shelter_stops_are_data():
    game = doubled("shelter_swords", CAMP)
    state = stage("MBC-1 F6, MI-1 E6", "sword sword sword", side="seljuk", game=game)
    assert blocks(play(state, "select MBC-1; stand"), "MI-1") == 4 - (3 - 2)


def test_the_extra_hexes_of_momentum_are_data():
    state = stage("MC-1 E6, MBC-1 F6 1", "sword sword sword", game=doubled("cavalry_extra_hexes"))
    assert where(play(state, "select MC-1; stand; select MC-1; move G6; move H6"), "MC-1") == "H6"

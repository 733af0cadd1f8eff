"""A staged position has the holders that play would give, and no unit where it cannot be."""

from functools import cache
from importlib.resources import files

import pytest

import hexwar_core as hexwar
from gamefile.kit import write
from hexwar_core import HexwarError
from hexwar_core.api import give, held_by
from toys import race_with

load = cache(hexwar.load)


def holder(state, label):
    game = state.game
    return next((side for side in game.sides if game.board[label] in held_by(game, side)), None)


@pytest.mark.parametrize(
    ("name", "unit", "hex", "side"),
    [
        ("crusader_scs", "7-Hus", "27.23", "allied"),
        ("crusader_scs", "2-RTR", "17.25", "allied"),
        ("crusader_scs", "Rommel", "Tobruk", "allied"),  # he has no attack strength
        ("rtw", "2-Div", "Varna", "russia"),
        ("rtw", "Gurko", "Varna", "turkey"),  # only infantry and cavalry take towns
        ("falling_crescent", "179-Bde", "1131", "british"),
    ],
)
def test_a_staged_unit_takes_its_hex_as_it_would_in_play(name, unit, hex, side):
    assert holder(load(name).position({unit: hex}), hex) == side


@pytest.mark.parametrize(
    ("units", "holders", "points"),
    [({"Rifles-1": "2717"}, {}, 1), ({"Bedford-1": "2717"}, {}, 0), ({}, {"2717": "british"}, 1)],
)
def test_khamsins_town_is_staged_too(units, holders, points):
    more = {"holders": holders} if holders else {}
    state = load("khamsin").position(units, phase="Movement", **more)
    markers = state.view("british").to_dict()["hex_markers"]
    assert len(markers.get("british_town.british@british", ())) == points


def test_a_game_file_and_a_game_with_no_staging_rules_give_hexes_to_staged_units(tmp_path):
    toml = '[[victory.objective]]\nwhere = "0505"\nheld_by = "blue"\n'
    game = hexwar.load(write(tmp_path, toml))
    assert holder(game.position({"r1": "0505"}), "0505") == "red"
    race = race_with(prepare=lambda game: give(game, "tortoise", [game.board["0501"]]))
    state = race.position({"hare": "0501", "tortoise": "0102"})
    assert (holder(state, "0501"), holder(state, "0102")) == ("hare", None)


def test_a_stated_holder_comes_before_the_unit_in_the_hex():
    holders = {"27.23": "axis", "17.25": "allied"}
    state = load("crusader_scs").position({"7-Hus": "27.23"}, holders=holders)
    assert {hex: holder(state, hex) for hex in holders} == holders


@pytest.mark.parametrize(
    ("holders", "named"), [({"10.08": "axis"}, "10.08"), ({"27.23": "axes"}, "axes")]
)
def test_a_holder_that_cannot_be_is_refused(holders, named):
    with pytest.raises(HexwarError, match=named):
        load("crusader_scs").position(holders=holders)


@pytest.mark.parametrize(
    ("name", "unit", "hex"),
    [
        ("crusader_scs", "7-Hus", "13.34"),
        ("crusader_blocks", "MXB-1", "G1"),
        ("rtw", "2-Div", "1724"),
        ("rtw", "Fleet", "1609"),
        ("falling_crescent", "179-Bde", "0101"),
    ],
)
def test_a_unit_where_it_could_never_be_is_refused(name, unit, hex):
    with pytest.raises(HexwarError, match=f"{unit}.*{hex}"):
        load(name).position({unit: hex})


def test_a_game_file_refuses_a_unit_in_terrain_that_is_closed_to_its_type(tmp_path):
    game = hexwar.load(write(tmp_path, ground={"woods": "0505"}))
    assert game.position({"r1": "0505"}).to_act == "red"
    with pytest.raises(HexwarError, match=r"tank.*0505"):
        game.position({"tank": "0505"})


def test_khamsin_refuses_a_unit_in_terrain_that_its_data_closes(tmp_path):
    chart = (files("khamsin") / "data" / "terrain.csv").read_text(encoding="utf-8")
    (tmp_path / "terrain.csv").write_text(chart.replace("wadi,2,3", "wadi,2,x"), encoding="utf-8")
    with pytest.raises(HexwarError, match=r"Bedford-1.*2001"):
        hexwar.load("khamsin", data=tmp_path).position({"Bedford-1": "2001"})

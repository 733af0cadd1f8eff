"""The game's own counters, cup and effects: their method, and the errata's examples."""

import csv
from collections import Counter
from pathlib import Path
from statistics import mean

import pytest

import rtw
from hexwar_core.api import stock
from rtw.markers import COMBAT
from staging import offered, play

from .helpers import FIELD, PLAIN, corrected, facts, fight, look, stage

MEN_A_CF = 4000
KM_A_DAY = {"foot": 12, "horse": 18, "train": 8}
DAYS_A_TURN, KM_A_HEX = 15, 30


def sheet(name):
    text = (Path(rtw.__file__).parent / "data" / name).read_text(encoding="utf-8")
    return list(csv.DictReader(text.splitlines()))


def is_mounted(row):
    return row["type"] == "cavalry" or row["special"] == "mounted"


def test_each_counters_cf_follows_from_its_men():
    for row in sheet("counters.csv"):
        if row["type"] in ("infantry", "cavalry", "guerrilla"):
            men = int(row["men"]) * (2 if is_mounted(row) else 1)
            expected = max(1, round(men / MEN_A_CF))
        else:
            expected = {"fleet": 5, "riverine": 1}.get(row["type"], 0)
        assert int(row["cf"]) == expected, row["id"]


def test_each_counters_allowance_follows_from_its_pace():
    paces = {"artillery": "train", "transport": "train", "hq": "horse", "riverine": "horse"}
    for row in sheet("counters.csv"):
        pace = "horse" if is_mounted(row) else paces.get(row["type"], "foot")
        expected = 0 if row["type"] == "fleet" else KM_A_DAY[pace] * DAYS_A_TURN / KM_A_HEX
        assert int(row["move"]) == expected, row["id"]


@pytest.mark.rule("base.supply")
def test_a_supply_line_is_a_turns_march_on_foot(game):
    assert game.charts.numbers.supply_hexes == KM_A_DAY["foot"] * DAYS_A_TURN / KM_A_HEX


@pytest.mark.rule("base.supply")
@pytest.mark.parametrize("scenario", ["campaign", "caucasus"])
def test_only_bayazid_is_out_of_supply_as_the_war_begins(game, scenario):
    table = game.start(scenario, 1).game
    hungry = {table.hex(unit) for unit in table.units() if not stock.in_supply(table, unit)}
    assert hungry == {game.board["Bayazid"]}


@pytest.mark.rule("15.3")
def test_there_are_corps_and_cavalry_divisions_of_the_sizes_in_example_15_3(game):
    sizes = {(unit.type, unit.cf) for unit in game.units}
    assert {("infantry", 5), ("infantry", 8), ("cavalry", 2)} <= sizes


@pytest.mark.rule("27.2a")
@pytest.mark.parametrize("scenario", ["campaign", "caucasus", "plevna"])
def test_every_unit_that_starts_off_the_map_can_leave_a_holding_area(game, scenario):
    table = game.start(scenario, 1).game
    assert max(unit.cf for unit in table.in_box("holding") | table.in_box("pool")) <= 5


def test_the_cup_follows_its_method_and_holds_the_erratas_markers(game):
    chits = COMBAT.data(game.position().game).cup.chits
    assert {"40-P", "40-P-M-CD", "50-R", "100-I"} <= set(map(str, chits))
    expected = dict(zip(range(10, 101, 10), "EPPPRRRIII", strict=True))
    found = Counter((chit.percent, chit.letter) for chit in chits)
    assert found == dict.fromkeys(expected.items(), 3)
    assert mean(chit.percent for chit in chits) == pytest.approx(mean([40, 40, 50, 100]), abs=5)


@pytest.mark.rule("18.4")
@pytest.mark.parametrize(
    ("russians", "turks", "level"),
    [
        ("8-Corps 9-Corps Legion Cossacks-1", "Nizam-1 Nizam-2 Mustahfiz-1", "tactical"),
        ("11-Corps 12-Corps 13-Corps Cossacks-4", "Nizam-3 Nizam-4 Suvari", "decisive"),
    ],
)
def test_the_armies_of_the_set_up_are_large_enough_for_each_level(game, russians, turks, level):
    units = dict.fromkeys(russians.split(), PLAIN) | dict.fromkeys(turks.split(), FIELD)
    table = game.position(units, phase="Combat").game
    combat = stock.combat_for(table, [game.board[FIELD]], table.stack(game.board[PLAIN]))
    assert level in {outcome.code for outcome in stock.forecast(table, combat)}


def test_an_owner_can_correct_winter_and_forced_marches():
    variants = corrected(winter_move=2, forced_percent=200)
    state = play(stage({"3002": "8-Corps"}, "Movement", turn=15, variants=variants), "stack 3002")
    column = {f"30{row:02}" for row in range(3, 10)}
    assert max(offered(state, "march") & column) == "3004"
    assert max(offered(state, "force") & column) == "3006"


def test_an_owner_can_correct_the_length_of_a_retreat():
    units = {PLAIN: "8-Corps", FIELD: "Nizam-1"}
    state = fight(
        units, ["0", "10-P-H"], "retreat 2621; retreat 2622", variants=corrected(retreat=2)
    )
    assert look(state, "Nizam-1") == "2622 1!"


def test_an_owner_can_correct_a_bombardment():
    units = {"3214": "Siege-1", "3215": "Egyptians"}
    state = stage(units, "Combat", dice=["10-R-B1"], variants=corrected(b1_steps=2))
    assert facts(play(state, "stack 3214; bombard Varna"), "battered", "left") == [1]


@pytest.mark.rule("base.rail")
@pytest.mark.parametrize(("load", "fits"), [(0, True), (1, False)])
def test_an_owner_can_correct_the_rail_load_of_a_unit_with_no_cf(load, fits):
    units = {"3002": "8-Corps 9-Corps Gurko"}
    state = stage(units, "Movement", variants=corrected(least_rail_load=load))
    assert bool(offered(play(state, "stack 3002"), "rail")) == fits


@pytest.mark.rule("36.2d")
def test_an_owner_can_give_siege_artillery_cf_to_fire_like_a_riverines():
    state = fight({PLAIN: "Siege-1", FIELD: "Nizam-1"}, ["0", "0"], counters={"Siege-1": "1P"})
    assert facts(state, "fired", "strength") == [2, 1]

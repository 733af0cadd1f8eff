"""What the missing charts would give is data, and is never credited to the rulebook."""

import csv
from pathlib import Path

import pytest

import falling_crescent
import hexwar_core
from falling_crescent.cards import DECKS
from hexwar_core.api import stock
from hexwar_core.plugin.ledger import ledger
from staging import markers, play

from .helpers import BRITISH_FIGHT, BRITISH_MOVE, crescent, die, facts, fight, stage, until

DATA = Path(falling_crescent.__file__).with_name("data")


def with_file(folder, name, text):
    (folder / name).write_text(text)
    return hexwar_core.load("falling_crescent", data=folder)


@pytest.mark.rule("charts", "cards")
def test_each_modifier_cites_a_rule_of_its_own_provenance():
    provenance = {entry.id: entry.provenance for entry in ledger(crescent())}
    rows = list(csv.DictReader((DATA / "modifiers.csv").read_text().splitlines()))
    assert rows and all(provenance[row["rule"]] == row["provenance"] for row in rows)


@pytest.mark.rule("charts", "4.7.2")
def test_an_owner_corrects_or_removes_a_modifier(tmp_path):
    """A 4 fails the test, unless a German's modifier brings it down."""
    units = {"702-Bn": "3229", "19-Bde": "3228"}
    for row, panics in (("panic,German,-1,charts", False), ("panic,disrupted,1,charts", True)):
        game = with_file(tmp_path, "modifiers.csv", f"chart,name,amount,rule\n{row}\n")
        state = game.position(units, phase="Movement", side="turkish", turn=4, dice=[4])
        assert ("panicked" in markers(state, "702-Bn")) == panics


@pytest.mark.parametrize("rows", ["panic,Germen,-1,charts", "panic,German,-1,charts\n" * 2])
def test_a_misspelt_or_repeated_modifier_is_refused(tmp_path, rows):
    with pytest.raises(hexwar_core.HexwarError, match=r'modifiers\.csv, row \d, column "name"'):
        with_file(tmp_path, "modifiers.csv", f"chart,name,amount,rule\n{rows}\n")


@pytest.mark.rule("cards")
def test_an_owner_corrects_what_a_card_gives(tmp_path):
    text = (DATA / "card_numbers.csv").read_text().replace("ride_points,3", "ride_points,5")
    game = with_file(tmp_path, "card_numbers.csv", text)

    def deal(table):
        DECKS["british"].give(table, "british", "Desert Ride")

    state = game.position({"Sherifian": "3852"}, phase=BRITISH_MOVE, turn=4, prepare=deal)
    table = play(state, "play Desert Ride").game
    assert stock.allowance(table, table.unit("Sherifian")) == 10 + 5


@pytest.mark.rule("charts")
def test_the_log_credits_invented_modifiers_to_the_charts():
    state = fight(stage("19-Bde 3230, T7-1 3229 panicked, HQ-II 3226", BRITISH_FIGHT), "3229")
    assert die(state) == 1 and "(charts)" in facts(state, "result")[-1]["modifiers"]


def test_a_town_shelters_less_than_a_mountain():
    land = crescent().start("small", 1).game.charts.land
    for column in (land.modifiers, land.shifts):
        assert column["mountain"] < column["town"] < column["clear"]


@pytest.mark.rule("3.5")
@pytest.mark.parametrize(("hex", "marker"), [("1131", "disrupted"), ("0434", "panicked")])
def test_squadrons_rout_troops_in_the_open_but_not_a_garrison(hex, marker):
    """The aircraft of 15.0 tie up retreats. The best roll of a strike of 7 or more is a 1."""
    state = stage(f"T7-1 {hex}, T7-2 {hex}", "Air missions", dice=[1])
    for plane in ("1-AFC", "144-Sqn", "14-Sqn"):
        play(state, f"select {plane}; target {hex}")
    until(state, "mover")
    assert markers(state, "T7-1") + markers(state, "T7-2") in ([marker], [marker] * 2)

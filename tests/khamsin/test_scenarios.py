"""The order of battle's method, and scenario files."""

from collections import Counter
from math import sqrt
from random import Random

import pytest

import hexwar_core as hexwar
from khamsin.components import taking_part

from .helpers import loaded, markers, pass_until, shown, status


def fighting_value(unit):
    weapons = [weapon for weapon in (unit.weapon, unit.machine_gun) if weapon]
    fire = max((w.rate * max(w.bands[5].penetration, w.soft) for w in weapons), default=0)
    armour = (unit.armour.hull_front + unit.armour.turret_front) / 2 if unit.armour else 10
    return round(sqrt(fire * armour))


def totals(options=None):
    values = Counter()
    for unit in taking_part(loaded(options).start().game):
        values[unit.nation] += fighting_value(unit)
    return values


def test_the_british_outweigh_the_garrison_threefold_and_the_relief_evens_the_sides():
    values = totals()
    assert values["british"] == pytest.approx(3 * values["italian"], rel=0.1)
    assert values["british"] == pytest.approx(values["italian"] + values["german"], rel=0.05)


def test_strong_british_adds_three_cruisers_and_a_matilda():
    assert totals({"strong_british": True}) - totals() == {"british": 3 * 85 + 111}


WELL = """game = "khamsin"
last_turn = 4

[setup]
Opel-1 = "0605"
Schuetzen-2 = "0606"
Opel-3 = { where = "0805", turn = 2 }
Crusader-3 = "2820"
25pdr-1 = "3830"
Rifles-3 = { where = "0630", turn = 3 }

[[victory.objective]]
where = "0606"
"""


@pytest.fixture(params=["small", "relief"])
def well(request, tmp_path):
    path = tmp_path / "well.toml"
    path.write_text(f'based_on = "{request.param}"\n{WELL}', encoding="utf-8")
    return hexwar.load("khamsin", [str(path)])


def start(well):
    return pass_until(well.start("well", seed=1), "Plotting")


def test_a_files_units_set_up_in_secret(well):
    state = well.start("well", seed=1)
    while state.phase == "Set-up":
        assert not any(place[0].isdigit() for place in shown(state, "british").values())
        state.apply(state.legal_actions()[0])
    for side in well.sides:
        entered = [event for event in state.view(side).events if event.kind == "entered"]
        assert {event.facts["unit"].side for event in entered} == {side}


def test_a_file_has_only_its_own_units_and_lasts_to_its_last_turn(well):
    state = pass_until(start(well), "no such phase")
    ids = {"Opel-1", "Schuetzen-2", "Opel-3", "Crusader-3", "25pdr-1", "Rifles-3"}
    assert ({unit.id for unit in state.game.units()}, state.turn) == (ids, 4)
    assert [e.facts["unit"].id for e in state.events if e.kind == "rounds"] == ["25pdr-1"]


def test_the_file_says_who_sets_up_emplaced_and_who_walks_on(well):
    state = start(well)
    assert "emplaced" in markers(state, "Schuetzen-2")
    assert "emplaced" not in markers(pass_until(state, "Fire orders", turn=3), "Rifles-3")


def test_the_town_counts_for_nothing_in_a_file(well):
    state = pass_until(start(well), "Movement", "british")
    state.apply("select Crusader-3")
    state.apply("move 2819")
    assert "Town" not in status(state, "british")
    assert not [event for event in state.events if event.kind == "captured"]


def test_a_sample_brings_on_a_files_hidden_reinforcement_in_its_turn(well):
    sample = start(well).view("axis").sample(Random(1))
    rifles = sample.game.unit("Rifles-3")
    assert not sample.game.on_map(rifles)
    assert pass_until(sample, "Plotting", turn=4).game.hex(rifles).label == "0630"

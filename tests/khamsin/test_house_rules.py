"""The house rules that every game shares. Only `concentric` has a slot here."""

import pytest

import hexwar_core as hexwar
from khamsin.gunnery import REGISTERED
from staging import play, where

from .helpers import MISS, alike, facts, loaded, log, pass_until, shoot, shown, stage

CONCENTRIC = ("concentric",)
OPPOSITE = {"Rifles-1": "0626", "Rifles-2": "0624"}
ONE_SIDE = {"Rifles-1": "0626", "Rifles-2": "0726"}


def needed(state, kind):
    return [int(test.split()[0]) for test in facts(state, kind, "test")]


@pytest.mark.parametrize(("squads", "notch"), [(OPPOSITE, 10), (ONE_SIDE, 0)])
@pytest.mark.parametrize(
    ("order", "kind", "number"),
    [("Stuart-1 fire Breda", "fired", 90 - 10), ("Rifles-1 assault Breda", "assault", 40)],
)
def test_friends_on_opposite_sides_give_ten_points(squads, notch, order, kind, number):
    units = {"Stuart-1": "0630", "Breda": "0625", **squads}
    assert needed(shoot(units, order, [60]), kind) == [number]
    assert needed(shoot(units, order, [60], variants=CONCENTRIC), kind) == [number + notch]


def test_the_notch_decides_an_assault():
    units = {"Breda": "0625", "PzII": "4001", **OPPOSITE}
    plain, helped = (
        shoot(units, "Rifles-1 assault Breda", [50], variants=each) for each in ((), CONCENTRIC)
    )
    assert (where(plain, "Breda"), where(helped, "Breda")) == ("0625", "destroyed")


def test_a_barrage_has_the_notch_too():
    def register(game):
        game[REGISTERED.of(game.unit("25pdr-1"))] = game.board["0625"]

    units = {"25pdr-1": "0635 emplaced", "Breda": "0625", **OPPOSITE}
    state = stage(units, "Fire orders", variants=CONCENTRIC, prepare=register, dice=[60, MISS])
    pass_until(play(state, "select 25pdr-1; bombard 0625"), "Plotting", turn=state.turn + 1)
    assert (needed(state, "barrage"), facts(state, "barrage", "fall")) == ([60], ["on target"])


def test_a_shot_in_a_react_has_the_notch_too():
    units = {"Stuart-1": "0631", "Breda": "0625", "Rifles-1": "0626", "Rifles-2": "0624"}
    state = stage(units, variants=CONCENTRIC, shown=True, dice=[MISS])
    play(state, "select Stuart-1; move 0630; fight; stand")
    # The machine gun hits on 80, less 35 for REACT C, 20 for moving and 10 for a small target.
    assert needed(state, "fired")[0] == 15 + 10


@pytest.mark.parametrize(
    ("order", "kind"),
    [("PzII fire Portee-1", "fired"), ("Fucilieri-1 assault Portee-1", "assault")],
)
def test_the_enemy_learns_nothing_of_a_hidden_unit_that_gives_the_notch(order, kind):
    units = {"Portee-1": "0625 facing-N", "PzII": "0630", "Fucilieri-1": "0626"}
    roll = MISS if kind == "fired" else 60
    alone, helped = (
        shoot(units | {"Fucilieri-2": hex}, order, [roll], "axis", variants=CONCENTRIC)
        for hex in ("0610", "0624")  # the portee's cab hides 0624
    )
    assert "Fucilieri-2" not in shown(helped, "british")
    assert needed(helped, kind)[0] == needed(alone, kind)[0] + 10
    alike("british", alone, helped)
    assert any("concentric" in line for line in log(helped, "axis"))
    assert "under_attack" in [event.kind for event in helped.view("british").events]


def test_with_no_fog_both_sides_see_the_notch():
    units, options = {"Stuart-1": "0630", "Breda": "0625", **OPPOSITE}, {"fog.enabled": False}
    state = shoot(units, "Stuart-1 fire Breda", [MISS], variants=CONCENTRIC, options=options)
    assert any("concentric" in line for line in log(state, "axis"))


@pytest.mark.parametrize("name", ["stand_fast", "no_advance"])
def test_the_rules_of_retreat_and_advance_do_not_apply(name):
    with pytest.raises(hexwar.NotApplicable, match=name):
        loaded(variants=[name])

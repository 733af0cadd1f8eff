"""With `fog.enabled`, nothing that a player is shown depends on a covered unit."""

from random import Random

import pytest

from staging import play

from .helpers import attack, stage

FOG = {"fog.enabled": True}
SEEN = {"7-Hus": "10.04", "4-RHA": "10.04", "1-8-Pz": "10.08", "2-8-Pz": "10.14"}
HERE = SEEN | {"33-PJ": "10.08", "21-HQ": "10.14"}
THERE = SEEN | {"21-HQ": "10.08", "33-PJ": "10.14"}


def known(state, side="allied"):
    view = state.view(side)
    return view.to_dict(), view.to_text(), list(view.legal_actions()), list(map(str, view.events))


@pytest.mark.rule("scs.fog")
@pytest.mark.parametrize("other", [THERE, SEEN | {"19-Inf": "10.08 reduced", "21-HQ": "10.14"}])
def test_states_that_differ_only_in_covered_units_look_alike(other):
    states = [stage(units, "Movement", options=FOG, dice=[10]) for units in (HERE, other)]
    script = "select 7-Hus, move 10.07, end, target 10.08, end, end, end, done, end, end, end, end"
    for action in script.split(", "):
        assert known(play(states[0], action)) == known(play(states[1], action))
    assert states[0].turn == 2
    assert "1-8 Pz and a hidden unit are DG (1.9)" in known(states[0])[3]
    assert known(states[0], "axis") != known(states[1], "axis")


@pytest.mark.rule("scs.fog")
def test_a_covered_unit_changes_mode_and_moves_between_stacks_unrecognised():
    gun = stage(SEEN | {"33-Arty": "10.08"}, "Movement", "axis", options=FOG)
    infantry = stage(SEEN | {"19-Inf": "10.08"}, "Movement", "axis", options=FOG)
    play(gun, "flip 33-Arty", "select 33-Arty")
    assert known(gun) == known(play(infantry, "select 19-Inf"))
    assert known(play(gun, "move 10.14")) == known(play(infantry, "move 10.14"))


@pytest.mark.rule("scs.fog")
def test_without_fog_they_differ():
    assert known(stage(HERE, "Movement")) != known(stage(THERE, "Movement"))


@pytest.mark.rule("scs.fog")
def test_a_combat_shows_the_stack_until_the_phase_ends():
    state = stage(HERE | {"7-Hus": "10.07"}, "Combat", options=FOG, dice=[7])
    hex = state.game.board["10.08"]
    assert state.view("allied").stack_text(hex) == "1-8-Pz 8-5-12, 1 hidden"
    assert "33-PJ" in attack(state, "10.08").view("allied").stack_text(hex)
    assert "33-PJ" not in play(state, "end").view("allied").stack_text(hex)


@pytest.mark.rule("scs.fog")
def test_the_unit_that_gives_a_dg_stack_its_zone_is_seen():
    state = stage(HERE | {"1-8-Pz": "10.08 DG"}, "Movement", options=FOG)
    assert "33-PJ" in state.view("allied").stack_text(state.game.board["10.08"])


def test_a_view_can_be_sampled_after_many_secret_choices():
    """The Axis saw neither the three joins nor which of some hundred actions the overrun was."""
    stack = ("2-RTR", "8-RTR", "7-Hus", "2-BW")
    units = dict.fromkeys(stack, "20.10") | {"27-MG": "20.12", "28-GAF": "20.12"}
    state = stage(units, "Movement", options=FOG | {"stacking.delta": 1}, air=(0, 1))
    play(state, f"select {stack[0]}", *(f"join {id}" for id in stack[1:]), "overrun 20.12")
    while state.to_act != "axis":
        state.apply(state.legal_actions()[0])
    view = state.view("axis")
    assert view.decision == "defensive air"
    for seed in range(2):
        assert view.sample(Random(seed)).view("axis").to_dict() == view.to_dict()


def test_a_view_can_be_sampled_when_a_tall_hidden_stack_overruns():
    units = dict.fromkeys(["8-Hus", "3-RTR", "5-RTR", "2-SG", "7-Hus"], "10.04")
    units |= {"18-NZ": "20.04", "2-RHA": "20.04", "19-Inf": "10.10"}
    state = stage(units, "Movement", options=FOG | {"stacking.delta": 2})
    play(state, "select 8-Hus; join 3-RTR; join 5-RTR; join 2-SG; join 7-Hus; overrun 10.10")
    view = state.view("axis")
    assert view.decision == "approach"
    assert view.sample(Random(1)).view("axis").to_dict() == view.to_dict()

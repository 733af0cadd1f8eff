"""`State.explain` knows only what the side to act knows."""

import pytest

import hexwar_core as hexwar

ATTACK = {"Guard": "0302", "Militia": "0402 reduced"}


def test_an_explanation_is_the_same_whatever_the_coming_roll(skirmish):
    states = [skirmish.position(ATTACK, phase="Combat", seed=seed) for seed in range(12)]
    states += [skirmish.position(ATTACK, phase="Combat", dice=[face]) for face in (1, 6)]
    verdicts = {state.explain("target 0402; end") for state in states}
    assert [verdict.legal for verdict in verdicts] == [None]


def test_an_explanation_goes_on_from_a_supposed_roll(skirmish):
    state = skirmish.position(ATTACK, phase="Combat")
    assert state.explain("target 0402; roll 6; end").legal is True
    assert state.explain("target 0402; roll 7; end").legal is False


@pytest.mark.parametrize(
    "actions", ["select Matilda; move 1011; move 1012; move 1013", "end; select Pak38"]
)
def test_an_explanation_is_the_same_wherever_the_hidden_enemy_is(actions):
    game = hexwar.load("khamsin")
    near, far = (
        game.position({"Matilda": "1010", **enemy}, phase="Movement", side="british")
        for enemy in ({"Pak38": "1012"}, {"Schuetzen-2": "2818"})
    )
    assert near.view("british").to_dict() == far.view("british").to_dict()
    assert near.explain(actions) == far.explain(actions)

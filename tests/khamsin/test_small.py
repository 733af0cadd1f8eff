"""The scenario `small`."""

from random import Random

import pytest

import hexwar_core as hexwar
from hexwar_core.api import DESTROYED, Edit

from .helpers import loaded

UNITS = {
    *("47mm-1", "Fucilieri-1", "Fucilieri-2", "M13-1", "M13-2"),
    *("Crusader-1", "Stuart-1", "Matilda", "Rifles-1", "Rifles-2"),
}


def test_only_its_own_units_play_or_are_guessed_at(game):
    state, rng, seen = game.start("small", seed=1), Random(1), set()
    while state.result is None:
        seen.update(state.game.units())
        if state.decisions % 10 == 0:
            seen.update(state.view(state.to_act).sample(rng).game.units())
        state.apply(rng.choice(state.legal_actions()))
    assert ({unit.id for unit in seen}, state.turn) == (UNITS, 12)


@pytest.mark.rule("B11")
@pytest.mark.parametrize(("lost", "winner"), [(3, None), (4, "british")])
def test_a_side_withdraws_at_70_percent_of_the_units_that_take_part(lost, winner):
    def prepare(table):
        for id in ("47mm-1", "Fucilieri-1", "Fucilieri-2", "M13-1")[:lost]:
            table.put(table.unit(id), DESTROYED, 0)

    units = {"M13-2": "2818", "Matilda": "4018"}
    game = loaded({"withdrawal": True})
    state = game.position(units=units, phase="Recovery", scenario="small", prepare=prepare)
    assert (state.result and state.result.winner) == winner


def test_it_opens_with_the_clock_running(game):
    assert (
        game.start("small").view("axis").to_dict()["status"]["Storm"].startswith("Contact turn 1;")
    )


def test_a_fault_in_its_files_is_refused():
    edit = Edit(file="setup_small.csv", add={"id": "PzII", "where": "2018"})
    with pytest.raises(hexwar.HexwarError, match=r"setup_small.csv.*PzII enters on a turn"):
        hexwar.load("khamsin", [hexwar.Variant("bad", edits=[edit])])


def test_forces_that_it_does_not_fit_load_without_it():
    edit = Edit(file="forces.csv", row="Matilda", remove=True)
    assert hexwar.load("khamsin", [hexwar.Variant("light", edits=[edit])]).scenarios == ("relief",)

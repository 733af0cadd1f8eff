"""Names are printed as their author wrote them."""

from dataclasses import replace

import pytest

from hexwar_core.api import InOrder, Phase, PlayerTurns, Turns, Unit
from toys import race, race_with


def run(names, sides=("hare", "tortoise"), phase="Running"):
    def load(data, options):
        units = [Unit(id=side, name=n, side=side) for side, n in zip(sides, names, strict=True)]
        return replace(race.load(data, options), units=units)

    sequence = InOrder(race.line_up, Turns(PlayerTurns(Phase(phase, race.run))), race.judge)
    return race_with(load=load, sides=sides, sequence=sequence).start(seed=1)


@pytest.mark.parametrize("name", ["'t Zand", "de Gaulle", "von Luck"])
def test_a_units_name_is_kept_at_the_start_of_a_line(name):
    assert run([name, "Other"]).events[0].text.startswith(name)


def test_the_capitals_of_a_side_and_a_phase_are_kept():
    state = run(["A", "B"], sides=("USA", "red_army"), phase="HQ orders")
    assert "USA HQ orders" in state.events[-1].text
    text = state.view("USA").to_text()
    assert "USA" in text and "Usa" not in text and "Red Army" in text

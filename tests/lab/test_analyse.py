"""`analyse` on a toy whose course is known."""

from pathlib import Path

import pytest

import hexwar_core as hexwar
from toys import SKIRMISH

CLIMB = Path(__file__).parents[1] / "toys" / "climb.py"


def course(plot, **more):
    found = hexwar.analyse(CLIMB, 60, options={"plot": plot}, bots="random", workers=1, **more)
    return found.games[0]


@pytest.mark.parametrize(
    ("plot", "turn", "changes"),
    [("first roll", 1, 0), ("last roll", 4, 0), ("see-saw", None, 3), ("walkover", None, 0)],
)
def test_the_turn_that_decides_and_the_changes_of_lead(plot, turn, changes):
    found = course(plot)
    assert (found.decided_turn, found.lead_changes.mean) == (turn, changes)


def test_what_never_matters_and_where_the_fighting_is():
    found = course("last roll")
    assert (list(found.idle_rules), found.idle_units) == (["3"], ["cook"])
    assert found.idle_columns == ["the table headed low, high: high"]
    assert (found.decisions_a_turn.mean, found.rolls_a_turn.mean) == (1, 1)
    assert found.combats == found.losses == {"0201": 1}


def test_a_bots_look_ahead_counts_for_nothing():
    class Curious:
        def choose(self, view, actions):
            table = view.game.charts.combat
            for column in range(len(table.headings)):
                table.read(column, 1, (), ())
            return actions[-1]

    found = hexwar.analyse(SKIRMISH, 1, bots=Curious, workers=1).games[0]
    assert len(found.idle_columns) == len(hexwar.load(SKIRMISH).charts.combat.headings)


def test_games_stand_side_by_side_and_a_stored_study_gives_the_same(cli, duel):
    words = ["analyse", CLIMB, duel, "--bot", "random", "-n", 12, "--out", "s", "--json"]
    first = cli(*words, "--workers", 2, "--html", "a.html").json
    assert [game["game"] for game in first["games"]] == ["climb", "duel"]
    assert first["games"][1]["lead_changes"] is None
    assert cli(*words, "--workers", 1).json == first
    assert Path("a.html").read_text(encoding="utf-8").count("<figure>") >= 4

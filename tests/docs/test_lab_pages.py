"""The examples in the lab's pages run, and do what the pages say."""

import re
import tomllib
from pathlib import Path

import pytest

import hexwar_core as hexwar


def blocks(name, language):
    page = (Path(__file__).parents[2] / "docs" / name).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", page, re.DOTALL | re.MULTILINE)


def test_the_comparison_and_the_metric_run(duel, capsys):
    names = {}
    exec("\n".join(blocks("lab.md", "python")).replace("n=200", "n=1"), names)
    assert "attack_success" in capsys.readouterr().out
    batch = hexwar.simulate(duel, 20, metrics=[names["units_destroyed"]], workers=1)
    assert all(row["units_destroyed"] == (row["losses.blue"] == 1) for row in batch.rows)


def test_the_example_tournament_runs(capsys):
    exec(blocks("tournaments.md", "python")[0], {})
    assert capsys.readouterr().out.startswith("heuristic")


def test_the_examples_of_odds_run():
    exec(blocks("odds.md", "python")[0], {})
    attack, stuck = map(tomllib.loads, blocks("odds.md", "toml"))
    assert 0 < hexwar.odds("crusader_scs", position=attack, goal="cleared").chance < 1
    found = hexwar.odds("khamsin", position=stuck, goal="no longer broken_down", repeat=True)
    # Armour is repaired on 20 or less of a d100 (K5).
    assert found.attempts.expected == pytest.approx(100 / 20)

"""The examples in the lab's pages run, and do what the pages say."""

import re
import tomllib
from pathlib import Path

import pytest

import hexwar_core as hexwar

PAGES = ("lab.md", "compare.md", "sweep.md")


def blocks(name, language):
    page = (Path(__file__).parents[2] / "docs" / name).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\b[^\n]*\n(.*?)^```", page, re.DOTALL | re.MULTILINE)


def test_the_comparison_and_the_metric_run(duel, capsys):
    names = {}
    code = "".join(each for page in PAGES for each in blocks(page, "python"))
    few = code.replace("n=200", 'n=1, bots="random"').replace("n=20", "n=2, workers=1")
    exec(few.replace("== 20", "== 2").replace('"__main__"', "__name__"), names)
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


def test_the_example_of_an_analysis_runs(capsys):
    exec(blocks("analyse.md", "python")[0].replace("n=100", 'n=2, bots="random"'), {})
    assert "scs.fog" in capsys.readouterr().out


def test_the_typed_position_and_the_typed_variants_load():
    (table,) = map(tomllib.loads, blocks("positions.md", "toml"))
    assert hexwar.play("crusader_scs", seed=1, bots="random", position=table).turns == 4
    cells = ["counters.csv:7-Hus:attack=6", "reinforcements.csv:formation@Trieste:turn=3"]
    assert len(hexwar.load("crusader_scs", [*cells, "off=1.4c"]).variants) == 3

"""Each dependency is used once. `run.py checks` repeats these on the lower bounds."""

from pathlib import Path

import pytest
from openpyxl import Workbook

import hexwar_core as hexwar
from hexwar_core.cli import make_app

BATCH = ["-n", 4, "--workers", 2]


@pytest.mark.parametrize("command", [each.name for each in make_app().registered_commands])
def test_a_command_gives_its_help(cli, command):
    run = cli(command, "--help")
    assert run.status == 0 and f"hexwar {command}" in run.out


def test_every_bundled_game_plays(cli):
    for game in cli("games", "--json").json:
        played = cli("play", game["name"], "--scenario", "small", "--seed", 1, "--json")
        assert played.json["level"]


def test_a_new_game_is_read_from_a_workbook_recorded_and_verified(cli):
    assert cli("new", "mine").status == 0
    sheet, book = Path("mine/data/places.csv"), Workbook()
    for line in sheet.read_text(encoding="utf-8-sig").splitlines():
        book.active.append(line.split(","))
    book.save(sheet.with_suffix(".xlsx"))
    sheet.unlink()
    assert cli("play", "mine", "--record", "game.jsonl", "--html", "game.html").status == 0
    assert cli("replay", "game.jsonl", "--game", "mine", "--verify", "--json").json["verified"]


def test_a_study_is_played_on_workers_stored_and_drawn(cli):
    assert cli("new", "mine").status == 0
    words = ["compare", "mine", "--variant", "combat.shift=1", *BATCH, "--out", "study"]
    words += ["--set", "turns.delta=-4"]
    first = cli(*words, "--html", "report.html", "--json").json
    assert first["n"] == 4 and "<svg" in Path("report.html").read_text(encoding="utf-8")
    assert cli(*words, "--json").json["rows"] == first["rows"]


def test_exact_odds_give_a_formula():
    found = hexwar.odds("crusader_scs", 10, 4, goal="D2", free="roll", over=range(5))
    assert sum(found.outcomes.values()) == 1 and found.closed_forms


def test_the_learning_environments_start():
    pytest.importorskip("pettingzoo")
    solo = hexwar.gym_env("crusader_blocks", scenario="small")
    assert solo.reset(seed=1)[0] in solo.observation_space
    table = hexwar.env("crusader_blocks", scenario="small")
    table.reset(seed=1)
    assert table.agent_selection in table.agents

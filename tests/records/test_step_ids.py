"""A record finds its place again after the game's functions have been renamed."""

import inspect
import json
from pathlib import Path

import pytest

import hexwar_core as hexwar
from toys import RACE

TESTS = Path(__file__).parents[1]
FORMAT_1 = json.loads((TESTS / "records/fixtures/format-1-steps.json").read_text())
RESUME = ("play", "race.py", "--resume", "game.jsonl", "--bot", "random", "--json")
RENAME = {"def run(": "def sprint(", '"Running", run)': '"Running", sprint)'}
OTHER_RULE = {'{lane:02}"], "1")': '{lane:02}"], "2")'}
"""The set-up cites another rule, so the record goes on from its position and not from its start."""


def write_race(changes):
    code = Path(RACE).read_text().replace("    rule,\n", "    rule,\n    step_id,\n")
    for old, new in changes.items():
        assert old in code
        code = code.replace(old, new)
    Path("race.py").write_text(code)


def begin(cli, changes):
    write_race(changes)
    cli("play", "race.py", "--bot", "hare=human", "--record", "game.jsonl", typed="walk; quit")


def test_a_record_verifies_and_resumes_after_a_step_with_no_id_is_renamed(cli):
    begin(cli, {})
    write_race(RENAME)
    assert cli("replay", "game.jsonl", "--game", "race.py", "--verify").status == 0
    assert cli(*RESUME).json["level"]


def test_a_step_with_an_id_keeps_its_place_and_digest_under_another_name(cli):
    with_id = {"async def": '@step_id("pace")\nasync def'}
    begin(cli, with_id)
    digest = hexwar.load("race.py").start(seed=1).digest()
    assert '"step":"Running/pace"' in Path("game.jsonl").read_text()
    write_race(with_id | RENAME | OTHER_RULE)
    assert hexwar.load("race.py").start(seed=1).digest() == digest
    run = cli(*RESUME)
    assert run.json["level"] and "position" in run.err


def test_a_former_path_leads_to_the_step_of_today(cli):
    begin(cli, {})
    write_race(RENAME | OTHER_RULE)
    assert "Running/run" in cli(*RESUME).refusal
    former = {"load=load,": 'load=load, former_steps={"Running/run": "Running/sprint"},'}
    write_race(RENAME | OTHER_RULE | former)
    assert cli(*RESUME).json["level"]


@pytest.mark.parametrize("name", FORMAT_1)
def test_every_step_at_which_a_record_of_format_1_can_stop_is_found_and_has_an_id(name):
    game = hexwar.load(TESTS / "gamefile/version_1" if name == "game_file" else name)
    for path in FORMAT_1[name]:
        game._machine.step_at(game._definition.former_steps.get(path, path))
    steps = [each.step for each in game._machine.program if each.step is not None]
    waiting = [step for step in steps if inspect.iscoroutinefunction(inspect.unwrap(step))]
    assert waiting and [step for step in waiting if not hasattr(step, "step_id")] == []

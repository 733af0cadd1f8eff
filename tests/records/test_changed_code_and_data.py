"""A record that is resumed with other code or data says so, and notes it."""

import json
import shutil
from pathlib import Path

import pytest

import hexwar_core as hexwar
from toys import SKIRMISH

RECORD = Path("game.jsonl")
RESUME = ("play", "./mine", "--resume", RECORD)
VERIFY = ("replay", RECORD, "--verify", "--game", "./mine")
STORED = Path(__file__).with_name("fixtures") / "unfinished"
PATCH = """
from hexwar_core.api import InsertPhase, Phase
BONUS = 0
def rest(game):
    return BONUS and None
REST = InsertPhase(Phase("Rest", rest), after="Combat")
"""


def begin(cli, *flags):
    """A game that has had one decision, in a copy of the toy game that a test may change."""
    shutil.copytree(SKIRMISH, "mine", ignore=shutil.ignore_patterns("__pycache__"))
    words = ("play", "./mine", "--seed", 5, "--bot", "red=human", "--record", RECORD, *flags)
    assert cli(*words, typed="select Guard; quit").status == 0


def edit(file, old, new):
    assert old in Path(file).read_text()
    Path(file).write_text(Path(file).read_text().replace(old, new))


def notes():
    lines = map(json.loads, RECORD.read_text().splitlines())
    return [line for line in lines if line.get("type") in ("changed", "resume")]


def remarks(run):
    """What a command said about the record."""
    return " ".join(line for line in run.err.splitlines() if line.startswith(str(RECORD)))


def other_data():
    Path("d").mkdir()
    Path("d/places.csv").write_text("hex,name\n0604,Farm\n0302,Mill\n")


@pytest.mark.parametrize(
    ("file", "old", "new", "named"),
    [
        ("mine/data/combat.csv", "6,D,D,D,D", "6,A,A,A,A", "data"),
        ("mine/__init__.py", "return 1 if game", "return 2 if game", "skirmish"),
        ("rest.py", "BONUS = 0", "BONUS = 3", "variant rest"),
    ],
)
def test_a_change_is_reported_once_even_if_every_decision_replays(cli, file, old, new, named):
    Path("rest.py").write_text(PATCH)
    begin(cli, *(variant := ("--variant", "rest.py")))
    assert not remarks(cli(*RESUME, *variant, typed="quit")) and not notes()
    edit(file, old, new)
    assert named in remarks(cli(*RESUME, *variant, typed="move 0302; quit"))
    assert not remarks(cli(*RESUME, *variant, typed="quit")) and len(notes()) == 1
    edit(file, new, old)
    verified = cli(*VERIFY, *variant, "--json")
    assert named in verified.err and named in verified.json["changed"]
    assert cli(*VERIFY, *variant, "--until", 1, "--json").json["changed"] is None


def test_data_that_is_added_on_resuming_is_asked_for_from_then_on(cli):
    begin(cli)
    other_data()
    assert "data" in remarks(cli(*RESUME, "--data", "d", typed="move 0302; quit"))
    assert "--data" in cli(*VERIFY).refusal and "--data" in cli(*RESUME).refusal
    assert "partly" in cli(*VERIFY, "--data", "d").err
    assert cli(*VERIFY, "--until", 1).status == 0


def test_a_decision_that_is_undone_and_made_again_counts_as_played_on_the_new_data(cli):
    begin(cli)
    other_data()
    cli(*RESUME, "--data", "d", typed="undo; select Scouts; quit")
    assert "--data" in cli(*VERIFY, "--until", 1).refusal


def test_a_record_that_no_longer_replayed_goes_on_quietly_the_next_time(cli):
    begin(cli)
    edit("mine/__init__.py", 'unit.start, "1"', 'unit.start, "2"')
    assert "difference" in cli(*RESUME, typed="move 0302; quit").err
    before = notes()
    again = cli(*RESUME, "--json", typed="undo; quit")
    assert "difference" not in again.err and again.json["decisions"] == 1 and notes() == before
    assert cli(*VERIFY).status == 1


def test_a_variant_that_python_adds_on_resuming_is_noted(cli, caplog):
    begin(cli)
    Path("rest.py").write_text(PATCH)
    hexwar.play(hexwar.load("./mine", ["rest.py"]), resume=RECORD, bots="random")
    assert "variant rest" in caplog.text and "--variant" in cli(*VERIFY).refusal


def test_a_finished_record_is_left_alone(cli):
    begin(cli)
    cli(*RESUME, "--bot", "random")
    whole = RECORD.read_bytes()
    other_data()
    assert "data" in remarks(cli(*RESUME, "--data", "d", "--bot", "search"))
    assert RECORD.read_bytes() == whole


@pytest.mark.parametrize(("old", "new"), [("move = 1", "move = 3"), ("true", "false")])
def test_a_variant_file_that_is_given_again_must_still_agree_with_the_record(cli, old, new):
    edits = '[[edit]]\nfile = "counters.csv"\nrow = "Guns"\nset = {move = 1}'
    Path("v.toml").write_text(f"[options]\nmud = true\n{edits}")
    begin(cli, "--variant", "v.toml")
    edit("v.toml", old, new)
    assert 'variant "v"' in cli(*RESUME, "--variant", "v.toml").refusal


@pytest.mark.parametrize("path", sorted(STORED.glob("*.jsonl")), ids=lambda path: path.stem)
def test_an_unfinished_record_of_an_earlier_release_goes_on_to_its_end(cli, path):
    """Never write these files again: release 0.2.0 wrote them."""
    shutil.copy(path, RECORD)
    game = [Path(__file__).parents[1] / "gamefile" / "version_1"] * (path.stem == "game_file")
    run = cli("play", *game, "--resume", RECORD, "--bot", "random", "--json")
    assert run.json["level"]
    assert RECORD.read_bytes().startswith(path.read_bytes())


def test_verifying_a_record_of_another_release_names_both_versions(cli):
    begin(cli)
    header, *lines = RECORD.read_text().splitlines(keepends=True)
    then = json.loads(header)
    running, then["versions"]["hexwar"] = then["versions"]["hexwar"], "0.1.0"
    del then["code"]
    RECORD.write_text("".join([json.dumps(then), "\n", *lines]))
    assert f"hexwar 0.1.0 (this is {running})" in cli(*VERIFY).err

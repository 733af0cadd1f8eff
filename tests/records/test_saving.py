"""A person's game is always saved, and a record has one writer at a time."""

import io
import re
import shlex
import sys
from pathlib import Path

import pytest

import hexwar_core as hexwar
from toys import RACE

RECORD = Path("game.jsonl")
HARE = ("play", RACE, "--seed", 1, "--bot", "hare=human")


def decisions(cli, file):
    return cli("replay", file, "--json").json["decisions"]


def go_on(run):
    return shlex.split(run.err.rpartition(": hexwar ")[2])


def test_each_game_of_a_persons_is_saved_to_a_new_file_whose_name_is_printed(cli):
    first = cli(*HARE, typed="walk; quit")
    [file] = Path().iterdir()
    assert file.name in first.err.partition("hare>")[0] and file.name in go_on(first)
    saved, second = file.read_bytes(), cli(*HARE, "--json", typed="walk;" * 3)
    [other] = set(Path().iterdir()) - {file}
    assert other.name in second.err.rpartition("hare>")[2] and file.read_bytes() == saved
    assert cli(*go_on(first), "--json", typed="walk;" * 2).json == second.json


def test_it_is_saved_from_python_too(cli, monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", io.StringIO("walk; quit"))
    outcome = hexwar.play(RACE, bots={"hare": "human"})
    assert list(Path().iterdir()) == [outcome.record]
    assert str(outcome.record) in capsys.readouterr().err and decisions(cli, outcome.record) == 2


def test_a_game_between_bots_is_not(cli):
    assert cli("play", RACE).status == 0 and not list(Path().iterdir())


@pytest.mark.skipif(sys.platform == "win32", reason="The current folder cannot be removed.")
def test_a_game_that_cannot_be_saved_is_not_begun(cli, monkeypatch, tmp_path):
    (folder := tmp_path / "gone").mkdir()
    monkeypatch.chdir(folder)
    folder.rmdir()
    run = cli(*HARE, typed="walk")
    assert run.status == 2 and "--record" in run.err and "hare>" not in run.err


def test_ctrl_c_leaves_the_record_and_the_page(cli):
    bot = "class Stop:\n    def choose(self, view, actions): raise KeyboardInterrupt"
    Path("stop.py").write_text(bot)
    run = cli(*HARE, "--bot", "tortoise=stop.py:Stop", "--html", "game.html", typed="walk")
    [file] = Path().glob("*.jsonl")
    assert run.status == 130 and file.name in go_on(run) and decisions(cli, file) == 1
    assert "Hare" in Path("game.html").read_text("utf-8")


def test_a_person_who_takes_a_side_over_is_asked_again(cli):
    cli("play", RACE, "--seed", 1, "--bot", "random", "--record", RECORD)
    RECORD.write_text("".join(RECORD.read_text().splitlines(keepends=True)[:2]))
    taken = cli("play", RACE, "--resume", RECORD, "--bot", "hare=human", typed="walk; quit")
    for words in (go_on(taken), ["play", RACE, "--resume", RECORD]):
        assert "hare>" in cli(*words, typed="quit").err and decisions(cli, RECORD) == 2
    assert cli("play", RACE, "--resume", RECORD, "--bot", "random", "--html", "g.html").status == 0
    assert re.search("random.{1,9}human.{1,9}random", Path("g.html").read_text("utf-8"))
    assert cli("replay", RECORD, "--verify", "--game", RACE).status == 0


@pytest.mark.parametrize(
    "second",
    [
        {"resume": RECORD},
        {"resume": "link.jsonl"},
        {"record": RECORD, "overwrite": True},
        {"resume": "other.jsonl", "record": RECORD, "overwrite": True},
    ],
    ids=str,
)
@pytest.mark.parametrize(
    "first", [{"resume": RECORD}, {"record": RECORD, "overwrite": True}], ids=str
)
def test_a_second_writer_is_refused(cli, first, second):
    cli(*HARE, "--record", RECORD, typed="quit")
    Path("other.jsonl").write_bytes(RECORD.read_bytes())
    Path("link.jsonl").symlink_to(RECORD)

    class Intruder:
        def choose(self, view, actions):
            with pytest.raises(hexwar.HexwarError, match="writing"):
                hexwar.play(RACE, bots="random", **second)
            return "walk"

    outcome = hexwar.play(RACE, bots=Intruder, **first)
    assert cli("replay", RECORD, "--json").json == outcome.to_dict()
    assert len(list(Path().iterdir())) == 3


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_record_that_an_editor_saved_again_resumes_with_every_line(cli, encoding):
    cli(*HARE, "--record", RECORD, typed="walk; quit")
    lines = RECORD.read_text().splitlines()
    RECORD.write_bytes("\r\n".join(lines).encode(encoding))
    assert cli("play", RACE, "--resume", RECORD, "--json", typed="walk; walk").json["level"]
    assert RECORD.read_text().splitlines()[: len(lines)] == lines

"""What is printed is safe to show and to paste."""

import shlex
import sys
from pathlib import Path

import pytest

from hexwar_core.cli.output import print_table
from hexwar_core.files.terminal import command_line

WORDS = ["hexwar", "play", r"C:\My Games\river war", "--bot", "red=a&b.py:Bot"]


def test_a_command_is_quoted_for_this_systems_shell(monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")
    assert shlex.split(command_line(WORDS)) == WORDS
    monkeypatch.setattr(sys, "platform", "win32")
    assert command_line(WORDS) == r'hexwar play "C:\My Games\river war" --bot red=a^&b.py:Bot'


@pytest.mark.parametrize("words", [["info"], ["play", "--seed", 1]])
def test_an_escape_sequence_in_a_games_text_is_shown_and_not_obeyed(cli, words):
    cli("new", "mine")
    file = Path("mine/data/game.toml")
    text = file.read_text(encoding="utf-8").replace('title = "', r'title = "\u001b]0;Owned\u0007')
    file.write_text(text, encoding="utf-8")
    run = cli(words[0], "mine", *words[1:])
    assert run.status == 0 and "Owned" in run.out
    assert not {"\x1b", "\x07"} & set(run.out + run.err)


@pytest.mark.parametrize("columns", [5, 12])
def test_a_piped_table_keeps_each_word_whole(capsys, columns):
    row = ["rules.retreat=crusader_scs", *["a sentence that is long enough to wrap"] * columns]
    print_table(["Heading"] * len(row), [row])
    assert set(" ".join(row).split()) <= set(capsys.readouterr().out.split())

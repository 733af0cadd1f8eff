"""What the hand-written pages show exists, and what is exported is shown."""

import re
import shlex
from pathlib import Path

import pytest
import typer

import hexwar_core as hexwar
from hexwar_core.cli import make_app

ROOT = Path(__file__).parents[2]
PAGES = {
    path: path.read_text(encoding="utf-8")
    for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md")))
}
MANUAL = "\n".join(PAGES.values())


def command_lines(page):
    """The words after `hexwar` in each command, in a block or in running text."""
    page = page.replace("\\\n", " ")
    found = re.findall(r"^(?:\$ )?hexwar (\w.*)", "\n".join(page.split("```")[1::2]), re.M)
    return [
        shlex.split(line, comments=True) for line in found + re.findall(r"`hexwar (.+?)`", page)
    ]


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_each_command_that_a_page_shows_has_those_flags(path):
    for words in command_lines(PAGES[path]):
        command = typer.main.get_command(make_app())
        if words[0] == "COMMAND":
            continue
        while words and hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        flags = {flag for each in command.params for flag in (*each.opts, *each.secondary_opts)}
        shown = {flag for word in words for flag in re.findall(r"^\[?(--?[a-z][\w-]*)", word)}
        assert shown <= flags | {"--help"}


def test_each_python_name_that_a_page_shows_is_exported():
    assert set(re.findall(r"\bhexwar\.([a-zA-Z]\w+)\(", MANUAL)) <= set(hexwar.__all__)


def test_each_name_for_running_games_is_shown():
    assert [name for name in hexwar.__all__ if not re.search(rf"\b{name}\b", MANUAL)] == []

"""The tutorial and the how-to pages run as written, and the reference leaves nothing out."""

import inspect
import re
import shlex
import sys
from pathlib import Path

import pytest

import hexwar_core as hexwar
from hexwar_core.api import stock
from hexwar_core.engine.rules import rule_info
from hexwar_core.gamefile import settings
from hexwar_core.gamefile.counters import COLUMNS
from hexwar_core.gamefile.mechanisms.catalogue import CATALOGUE

DOCS = Path(__file__).parents[2] / "docs"
BLOCK = re.compile(r'^```(\w+)(?: title="(add to )?(.*?)")?\n(.*?)^```', re.DOTALL | re.MULTILINE)
SMALL = {"check": 3, "compare": 2, "simulate": 2}


def page(name):
    return (DOCS / name).read_text(encoding="utf-8")


def follow(name, cli=None):
    """Save each titled block as that file and, given `cli`, run the others."""
    for language, adding, file, text in BLOCK.findall(page(name)):
        if file:
            Path(file).parent.mkdir(exist_ok=True)
            before = Path(file).read_text(encoding="utf-8") + "\n" if adding else ""
            Path(file).write_text(before + text, encoding="utf-8")
        elif cli and language == "python":
            assert "assert" in text
            exec(compile(text, f"{name}: {text.splitlines()[-1]}", "exec"), {})
        elif cli and language == "sh":
            for line in text.splitlines():
                _, command, *words = shlex.split(line, comments=True)
                if "-n" in words:
                    del words[words.index("-n") : words.index("-n") + 2]
                few = ("-n", SMALL[command], "--workers", 1) if command in SMALL else ()
                run = cli(command, *words, *few)
                assert run.status == 0, run.out + run.err


def test_the_tutorial(cli):
    follow("tutorial.md", cli)


@pytest.mark.parametrize("name", sorted(path.name for path in DOCS.glob("howto/*.md")))
def test_each_how_to(cli, name, monkeypatch):
    monkeypatch.syspath_prepend(Path.cwd())
    follow("tutorial.md")
    follow(f"howto/{name}", cli)
    sys.modules.pop("careful", None)
    assert cli("play", "saltings", "--seed", 1).status == 0


@pytest.mark.parametrize("name", ["running.md", "bots.md", "parts.md", "scenarios.md"])
def test_the_pages_that_need_no_game_of_their_own(cli, name):
    follow(name, cli)


def test_the_game_that_is_assembled_from_parts(cli):
    follow("writing.md", cli)
    report = hexwar.check("ford.py", n=20, workers=1)
    assert report.passed, report.checks
    assert report.never_fired == []
    assert all(check.name in page("debugging.md") for check in report.checks)


def test_the_orders_that_are_typed_at_the_terminal_are_legal():
    state = hexwar.load("crusader_scs").start("small", seed=7)
    while state.to_act == "axis":
        state.apply(state.legal_actions()[0])
    for line in re.findall(r"^allied> (.*)", page("terminal.md"), re.MULTILINE):
        for action in line.split("; "):
            state.apply(action)
    assert state.decision == "mover"


def test_every_mechanism_is_documented_with_its_keys():
    text = page("mechanisms.md")
    for name, kind in CATALOGUE.items():
        assert f"| `{name}`{'' if 'types' in kind.model_fields else '*'} |" in text
        assert [key for key in kind.model_fields if f"`{key}`" not in text] == []


def test_each_listed_stock_rule_has_those_arguments():
    rules = list(filter(None, (rule_info(getattr(stock, name)) for name in stock.__all__)))
    listed = re.findall(r"^\| `([\w.]+)` \| `(async )?(\w+)\((.*?)\)`", page("stock.md"), re.M)
    assert len(listed) > 40
    assert set(listed) <= {
        (
            info.id,
            "async " * inspect.iscoroutinefunction(info.function),
            info.function.__name__,
            ", ".join(inspect.signature(info.function).parameters),
        )
        for info in rules
    }


def test_every_key_and_column_of_the_game_file_is_documented():
    quoted = " ".join(re.findall(r"`([^`\n]+)`", page("game-file.md")))
    keys = {
        key
        for part in (*settings.Part.__subclasses__(), settings.PhaseSettings)
        for key in part.model_fields
    }
    assert {*keys, *COLUMNS} - set(re.findall(r"\w+", quoted)) == set()

"""Games that are given by their path, the hooks' descriptions and the rule ledger."""

import inspect
import shutil
from pathlib import Path

import pytest

import hexwar_core as hexwar
from hexwar_core.plugin import hooks
from toys import RACE, SKIRMISH

SOURCE = Path(RACE).read_text()


def test_a_file_plays_by_its_path_and_an_edit_to_it_is_seen(tmp_path):
    for turns in (3, 2):
        (path := tmp_path / "my game.py").write_text(SOURCE.replace("turn=3", f"turn={turns}"))
        assert hexwar.play(path, seed=1).turns == turns


@pytest.mark.parametrize(
    ("source", "status", "message"),
    [
        ("", 2, "needs a `hexwar_game` hook"),
        ("\ndef (", 2, "game.py, line 2: SyntaxError"),
        (SOURCE.replace("def hexwar_game", "def hexwar_gmae"), 2, 'Did you mean "hexwar_game"'),
        (SOURCE.replace('title="The race"', 'titel=""'), 1, "game.py, line"),
        (SOURCE.replace("range(1, LENGTH + 1)", "range(1 // 0)"), 1, "game.py, line"),
        (SOURCE.replace("hexes = 1 if", "hexes = [][0] if"), 1, "To see it again: hexwar play"),
        (
            SOURCE.replace("    runner = ", "    game.emit(ODD, None)\n    runner = ")
            + "from hexwar_core.api import EventType\nODD = EventType('odd', '{missing}')",
            1,
            'The event "odd" does not fit its template',
        ),
    ],
    ids=["no hook", "syntax", "misspelt hook", "definition", "load", "rule", "event"],
)
def test_an_authors_mistake_gets_a_message_and_no_traceback(cli, source, status, message):
    Path("game.py").write_text(source)
    run = cli("play", "game.py", "--seed", 1)
    assert run.status == status and message in run.err


def test_every_hook_is_described():
    specs = [spec for name, spec in vars(hooks).items() if name.startswith("hexwar_")]
    assert specs and all(map(inspect.getdoc, specs))


def test_the_ledger_lists_rules_in_printed_order_with_their_code_and_tests(cli):
    shutil.copytree(SKIRMISH, "mine")
    Path("mine/test_it.py").write_text('@pytest.mark.rule("3.2", "5")\ndef test_mud(): pass\n')
    entries = {entry["id"]: entry for entry in cli("rules", "mine", "--json").json}
    assert list(entries) == ["0", "1", "2", "3.1", "3.2", "4.2", "4.10", "5"]
    assert entries["3.2"] == {
        "id": "3.2",
        "title": "A unit has its printed allowance, or 1 in mud",
        "provenance": "original",
        "ruling": "Mud lasts all game.",
        "code": ["__init__.py:allowance"],
        "tests": ["test_it.py::test_mud"],
        "tests_known": True,
        "variant": "",
        "patched_by": [],
    }
    assert (entries["0"]["code"], entries["4.10"]["provenance"]) == ([], "reconstructed")
    assert "Mud lasts all game." in cli("rules", "mine", "3.2").out

"""Finding games by entry point and by path, and the rule ledger."""

import inspect
import shutil
import sys
from pathlib import Path

import pytest

import hexwar_core as hexwar
from hexwar_core.plugin import hooks
from toys import RACE, SKIRMISH

SOURCE = Path(RACE).read_text()
HOOK = "from hexwar_core.api import hookimpl\n@hookimpl\n"


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Installs plugins, given as source code, under their entry points."""

    def add(**sources):
        info = tmp_path / "site" / "toy-1.0.dist-info"
        info.mkdir(parents=True)
        (info / "METADATA").write_text("Metadata-Version: 2.1\nName: toy\nVersion: 1.0\n")
        points = "".join(f"{name} = {name}\n" for name in sources)
        (info / "entry_points.txt").write_text(f"[hexwar]\n{points}")
        for name, source in sources.items():
            (info.parent / f"{name}.py").write_text(source)
        monkeypatch.syspath_prepend(info.parent)

    yield add
    for name in ("race", "spoilt", "extra"):
        sys.modules.pop(name, None)


@pytest.mark.parametrize(
    "source",
    [
        "import no_such_library",
        "def (",
        "raise SystemExit(3)",
        HOOK + "def hexwar_game(): 1 / 0",
        HOOK + "def hexwar_variants(game): 1 / 0",
        HOOK + "def hexwar_variants(wrong): pass",
        HOOK + "def hexwar_variant(game): pass",
        SOURCE,
    ],
    ids=["import", "syntax", "exit", "game", "variants", "argument", "misspelt hook", "same name"],
)
def test_a_broken_plugin_is_named_and_the_others_run(cli, install, source):
    install(race=SOURCE, spoilt=source)
    listing = cli("games", "--json")
    assert "race" in [game["name"] for game in listing.json]
    assert '"spoilt"' in listing.err and listing.err.count("\n") == 1
    assert cli("play", "race", "--json").json["turns"] == 3


def test_asking_for_a_broken_plugin_gives_the_cause(cli, install):
    install(spoilt="import no_such_library")
    assert "no_such_library" in cli("play", "spoilt").refusal


def test_one_plugin_adds_variants_and_bots_to_anothers_game(cli, install):
    extra = (
        "from hexwar_core.api import Variant\n"
        "class Walker:\n    def choose(self, view, actions): return 'walk'\n"
        f"{HOOK}def hexwar_bots(game): return {{'walker': Walker}}\n"
        f"{HOOK}def hexwar_variants(game): return [Variant('long', options={{'turns.delta': 2}})]"
    )
    install(race=SOURCE, extra=extra)
    played = cli("play", "race", "--variant", "long", "--bot", "walker", "--record", "r", "--json")
    assert played.json["scores"] == {"hare": 6, "tortoise": 6}
    assert cli("replay", "r", "--verify").status == 0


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
    }
    assert (entries["0"]["code"], entries["4.10"]["provenance"]) == ([], "reconstructed")
    assert "Mud lasts all game." in cli("rules", "mine", "3.2").out

import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import hexwar_core as hexwar
from gamefile.kit import log
from staging import play


def test_the_new_game_plays_checks_compares_and_passes_its_own_test(cli):
    path = cli("new", "river-war", "--dir", "games", "--json").json["path"]
    assert Path(path) == Path("games/river-war").resolve()
    assert cli("play", path, "--seed", 1, "--json").json["game"] == "river-war"
    assert cli("check", path, "-n", 3, "--workers", 1, "--json").json["passed"]
    compared = cli("compare", path, "--variant", "charge=3", "-n", 4, "--workers", 1, "--json").json
    assert compared["rows"] and not compared["failed"]
    ledger = {entry["id"]: entry for entry in cli("rules", path, "--json").json}
    assert len(ledger["1"]["tests"]) == 1 and ledger["combat.shifts"]["code"] == [
        "strengths.py:shifts"
    ]
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "-q"], cwd=path, capture_output=True, text=True
    )
    assert "1 passed" in run.stdout, run.stdout


def test_its_packaging_names_its_entry_point(cli):
    cli("new", "river-war")
    file = tomllib.loads(Path("river-war/pyproject.toml").read_text())
    assert file["project"]["entry-points"] == {"hexwar": {"river-war": "hexwar_river_war"}}


def test_its_manual_page_is_its_ledger(cli):
    cli("new", "demo")
    written = Path("demo/RULES.md").read_text()
    assert written == cli("rules", "demo", "--markdown").out
    headings = [line[3:] for line in written.splitlines() if line.startswith("## ")]
    assert headings == [entry["id"] for entry in cli("rules", "demo", "--json").json]
    assert "test_a_cavalry_charge_gains_a_column" in written


def test_a_new_add_on_passes_its_own_test_and_its_bot_plays(cli):
    assert cli("new", "march", "--add-on", "khamsin").status == 0
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "-q"], cwd="march", capture_output=True, text=True
    )
    assert "1 passed" in run.stdout, run.stdout
    flags = ("--variant", "march/__init__.py", "--bot", "march/__init__.py:Sitter", "--seed", 1)
    assert cli("play", "khamsin", "--scenario", "small", *flags, "--json").json["level"]


@pytest.mark.parametrize(
    ("name", "game"), [("march", "nowhere"), ("heuristic", "rtw"), ("elan", "rtw")]
)
def test_an_add_on_needs_an_installed_game_and_a_name_that_is_free_in_it(cli, name, game):
    assert cli("new", name, "--add-on", game).refusal
    assert list(Path().iterdir()) == []


def test_its_package_holds_added_subpackages_and_data_but_no_tests_or_environment(cli):
    pytest.importorskip("setuptools", "65.5")
    cli("new", "demo")
    added = {"bot/__init__.py", "bot/plans/attack.py", "bot/data/book.csv", "data/setups/a.csv"}
    left_out = {
        "tests/data/case.csv", ".venv/bin/tool.py", "env/bin/tool.py", "env/Scripts/tool.py",
        "env/lib/python3.11/site-packages/six.py", "env/Lib/site-packages/x/data/a.csv",
        "build/lib/hexwar_demo/old.py", "game.jsonl", "study/manifest.json",
    }  # fmt: skip
    for name in added | left_out:
        Path("demo", name).parent.mkdir(parents=True, exist_ok=True)
        Path("demo", name).touch()
    # This is the step of a wheel's build that chooses its files.
    build = ["-c", "import setuptools; setuptools.setup()", "build", "--build-lib", "../built"]
    subprocess.run([sys.executable, *build], cwd="demo", check=True, capture_output=True)
    package = Path("built/hexwar_demo")
    built = {path.relative_to(package).as_posix() for path in package.rglob("*.*")}
    sheets = {f"data/{path.name}" for path in Path("demo/data").glob("*.*")}
    assert built == {"__init__.py", *sheets, *added}


def test_a_variant_goes_on_top_of_the_games_own_patch(cli):
    cli("new", "demo")
    Path("bold.py").write_text(
        "from hexwar_core.api import wrap_rule\n"
        '@wrap_rule("combat.shifts")\n'
        "def twice(inner, game, combat):\n"
        "    return 2 * inner(game, combat)\n"
    )
    state = hexwar.load("demo", ["bold.py"]).position(
        {"hussars": "0405", "militia": "0505"}, phase="Combat"
    )
    assert "+1 cavalry charge (1), +1 cavalry charge (1): 4:1" in log(play(state, "target 0505"))


@pytest.mark.parametrize("name", ["../up", "My Game", "9lives", "core", "crusader_scs", 'a"b'])
def test_a_bad_name_writes_nothing(cli, name):
    assert name in cli("new", name).refusal
    assert list(Path().iterdir()) == []


def test_nothing_is_overwritten(cli):
    Path("demo").mkdir()
    Path("demo/README.md").write_text("mine")
    assert "demo exists" in cli("new", "demo").refusal
    assert "Cannot write" in cli("new", "other", "--dir", "demo/README.md").refusal
    assert Path("demo/README.md").read_text() == "mine"


def test_the_readme_installs_pytest_and_tells_the_folder_from_the_installed_copy(cli):
    cli("new", "valley")
    text = Path("valley/README.md").read_text(encoding="utf-8")
    assert all(words in text for words in ("pip install pytest", "./valley", "installed:valley"))

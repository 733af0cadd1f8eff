"""A game in a folder is never mistaken for an installed one, nor mixed with it."""

import shutil
from pathlib import Path

import pytest

import hexwar_core as hexwar
from toys import RACE

SOURCE = Path(RACE).read_text()
RELATIVE, ABSOLUTE = (f"from {name}.rules import hexwar_game\n" for name in ("", "race"))


def race(turns, start=RELATIVE):
    return {"__init__.py": start, "rules.py": SOURCE.replace("turn=3", f"turn={turns}")}


def write(folder, files):
    Path(folder).mkdir()
    for name, text in files.items():
        Path(folder, name).write_text(text)


def test_a_name_that_is_installed_and_another_game_here_is_refused(cli, install):
    install(race=race(3))
    write("race", race(2))
    message = cli("play", "race").refusal
    for name, turns in (("./race", 2), ("installed:race", 3)):
        assert name in message
        assert cli("play", name, "--json").json["turns"] == turns


def test_an_installed_copy_of_a_folder_is_the_same_game_until_its_data_differs(cli, install):
    cli("new", "valley")
    install(valley={})
    shutil.copytree("valley", "site/valley", dirs_exist_ok=True)
    Path("valley/notes.txt").write_text("Only code and data count.")
    assert cli("info", "valley").status == 0
    with Path("valley/data/game.toml").open("a") as file:
        file.write("\n# changed\n")
    assert "./valley" in cli("info", "valley").refusal


def test_a_folder_with_a_game_file_is_another_game(cli, install):
    install(race=race(3))
    write("race", {"game.toml": ""})
    assert "./race" in cli("info", "race").refusal


@pytest.mark.parametrize("files", [{}, {"games.csv": ""}, {"__init__.py": "raise SystemExit"}])
def test_a_folder_that_is_no_game_does_not_hide_an_installed_one(cli, install, files):
    install(race=race(3))
    write("race", files)
    assert cli("play", "race", "--json").json["turns"] == 3


def test_an_installed_games_own_folder_is_that_game(cli, install, monkeypatch):
    install(race=race(3))
    monkeypatch.chdir("site")
    assert cli("play", "race", "--json").json["turns"] == 3


def test_a_record_names_the_installed_game_whatever_folder_is_here(cli, install):
    install(race=race(3))
    cli("play", "race", "--record", "game.jsonl")
    write("race", race(2))
    assert cli("replay", "game.jsonl", "--verify").status == 0


@pytest.mark.parametrize("installed", [False, True])
@pytest.mark.parametrize("folder", ["race", "my_copy"])
def test_a_folder_that_imports_itself_by_name_is_given_the_fix(cli, install, folder, installed):
    if installed:
        install(race=race(3, ABSOLUTE))
    write(folder, race(2, ABSOLUTE))
    message = cli("play", f"./{folder}").refusal
    assert "__init__.py, line 1" in message and "from .rules import" in message


def test_an_import_inside_a_function_is_refused_too(cli, install):
    install(race=race(3))
    write("my_copy", race(2, RELATIVE + "def later():\n    import race.rules\n"))
    assert "line 3" in cli("play", "my_copy").refusal


def test_a_folders_tests_may_import_it_by_name(cli):
    write("race", race(2) | {"test_it.py": ABSOLUTE})
    assert hexwar.play("race", seed=1).turns == 2


def test_a_game_may_build_on_an_installed_one(cli, install):
    install(race=race(3) | {"more.py": ""})
    write("sequel", race(2, ABSOLUTE))
    assert hexwar.load("sequel").scenario().last_turn == 3


def test_a_folder_beside_a_script_does_not_pass_for_the_installed_game(cli, install, monkeypatch):
    install(race=race(3))
    write("race", race(2))
    monkeypatch.syspath_prepend(Path.cwd())
    for name in ("race", "installed:race"):
        with pytest.raises(hexwar.HexwarError, match="installed"):
            hexwar.load(name)
    assert hexwar.play("./race", seed=1).turns == 2


@pytest.mark.parametrize("part", ["valley/data/game.toml", "valley/data"])
def test_a_game_file_is_not_played_without_the_python_around_it(cli, part):
    cli("new", "valley")
    assert cli("play", part).refusal.endswith(str(Path("valley").resolve()))


def test_only_the_game_file_that_the_python_beside_it_names_is_refused(cli):
    cli("new", "valley")
    code = Path("valley/__init__.py").read_text().replace('"data" / ', "")
    Path("valley/data").rename("flat")
    Path("flat/__init__.py").write_text(code)
    assert cli("info", "flat/game.toml").refusal.endswith(str(Path("flat").resolve()))
    Path("flat/game.toml").rename("flat/other.toml")
    assert cli("info", "flat/other.toml").status == 0


def test_inside_its_folder_a_game_that_is_not_installed_is_pointed_to(cli, monkeypatch):
    write("race", race(2))
    monkeypatch.chdir("race")
    assert 'write "."' in cli("play", "race").refusal

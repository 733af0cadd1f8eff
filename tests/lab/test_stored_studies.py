"""A study that another release played gives its report, and is never extended or misreported.

Never edit a stored study: add another. Beside each is the JSON that its command printed.
"""

import json
import shutil
from pathlib import Path

import pytest

import hexwar_core as hexwar

TESTS = Path(__file__).parents[1]
STORED = [*(TESTS / "stored").glob("format_*"), TESTS / "lab" / "stored" / "own_code"]
FINALE = [TESTS / "gamefile" / "version_1", "--scenario", "finale"]
OWN_CODE = ["--variant", "lull.py", "--bot", "north=mine.py:Last", "--metric", "mine.py:events"]
STUDIES = {
    "simulate": ["simulate", *FINALE],
    "compare": ["compare", *FINALE, "--variant", "variant.toml"],
    "sweep": ["sweep", *FINALE, "--vary", "combat.shift=0,1"],
    "tournament": ["tournament", *FINALE, "--bots", "heuristic", "random"],
    "installed": ["simulate", "crusader_blocks"],
    "study": ["compare", *FINALE, *OWN_CODE, "--confirm-with", "random"],
}
NOT_PROMISED = ("finding", "warning", "command", "text", "handicap")


@pytest.fixture
def run(cli):
    """Runs the command of a stored study on a copy of it."""

    def run(name, *more, n=2):
        return cli(*STUDIES[name], "-n", n, "--workers", 1, "--out", name, "--json", *more)

    for folder in STORED:
        shutil.copytree(folder, ".", dirs_exist_ok=True)
    return run


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def change(path, old, new):
    text = Path(path).read_text(encoding="utf-8")
    assert old in text
    Path(path).write_text(text.replace(old, new), encoding="utf-8")


def holds(today, then):
    """Whether every figure that was given then is given today."""
    if isinstance(then, dict):
        return all(holds(today[key], then[key]) for key in then if key not in NOT_PROMISED)
    if isinstance(then, list):
        return len(today) == len(then) and all(map(holds, today, then))
    return today == (pytest.approx(then) if isinstance(then, float) else then)


@pytest.mark.parametrize("name", STUDIES)
def test_an_earlier_releases_study_gives_its_report_and_no_more_games(run, name):
    before, then = contents(name), json.loads(Path(f"{name}.json").read_text(encoding="utf-8"))
    report = run(name).json
    assert holds(report, then)
    assert "release" in report["warning"]
    refusal = run(name, n=3).refusal
    assert "hexwar 0." in refusal and "-n 2" in refusal
    assert contents(name) == before


def test_a_study_that_took_over_another_releases_games_opens(run):
    change("study/manifest.json", '"version": 1,', '"version": 1, "inherited": 2,')
    assert run("study").json["n"] == 2


def test_a_study_that_called_a_changed_game_its_baseline_opens(run):
    change("simulate/manifest.json", '"combat.shift": 0', '"combat.shift": 1')
    assert run("simulate", "--set", "combat.shift=1").json["games"] == 2


def test_a_standard_metric_that_a_release_lacked_has_no_value(run):
    change("simulate/games.csv", "attack_success", "retired_metric")
    assert run("simulate").json["metrics"]["attack_success"]["mean"] is None


@pytest.mark.parametrize(
    ("name", "file", "old", "new", "named"),
    [
        ("study", "lull.py", "pass", "return", "variant lull"),
        ("study", "mine.py", "[-1]", "[0]", "bot north"),
        ("compare", "variant.toml", "CF = 6", "CF = 5", "fingerprint"),
    ],
)
def test_an_upgrade_excuses_no_edit_to_the_users_files(run, name, file, old, new, named):
    change(file, old, new)
    assert named in run(name).refusal


def test_an_upgrade_excuses_no_other_flags(run):
    assert "random" in run("installed", "--bot", "random").refusal
    assert "combat.shift" in run("installed", "--set", "combat.shift=1").refusal
    hexwar.load("crusader_blocks")._data.export(Path("mine"))
    assert "fingerprint" in run("installed", "--data", "mine").refusal
    change("installed/manifest.json", '"river": "impassable",', "")
    assert run("installed").status == 0
    assert "river" in run("installed", "--set", "river=impassable").refusal


@pytest.mark.parametrize(
    "changed", ["records.code_and_data.version", "lab.runner.study_arm.core_digest"]
)
def test_other_code_of_hexwar_only_reports(duel, tmp_path, monkeypatch, changed):
    def study(n, scale=1, **more):
        def length(state):
            return scale * state.turn

        return hexwar.simulate(duel, n, metrics=[length], out=tmp_path, workers=1, **more)

    first = study(2)
    monkeypatch.setattr(f"hexwar_core.{changed}", lambda *_: "99")
    again = study(2)
    assert again.rows == first.rows and "release" in again.warning
    with pytest.raises(hexwar.HexwarError, match="hexwar"):
        study(3)
    with pytest.raises(hexwar.HexwarError, match="metric length"):
        study(2, scale=2)
    with pytest.raises(hexwar.HexwarError, match="timeout"):
        study(2, bot_timeout=5)


def test_a_newer_manifest_is_refused_with_both_versions_whatever_else_it_holds(run):
    newer = {"format": "hexwar-study", "version": 7, "hyperspace": True}
    Path("tournament/manifest.json").write_text(json.dumps(newer))
    refusal = run("tournament").refusal
    assert "manifest.json" in refusal and "version 7" in refusal and "version 1" in refusal

"""Files that hexwar once wrote must open for ever. Never edit those in `stored`: add a folder.

Beside each record or study is the JSON that its command printed when it was made.
"""

import json
import shutil
from pathlib import Path

import pytest

import hexwar_core as hexwar
from hexwar_core.lab.runner import study, upgrades
from hexwar_core.lab.runner import study_arm as arms

STORED = Path(__file__).with_name("stored")
GAME = Path(__file__).parents[1] / "classic" / "version_1"
FINALE = [GAME, "--scenario", "finale"]
STUDIES = {
    "simulate": ["simulate", *FINALE],
    "compare": ["compare", *FINALE, "--variant", "variant.toml"],
    "sweep": ["sweep", *FINALE, "--vary", "combat.shift=0,1"],
    "tournament": ["tournament", *FINALE, "--bots", "heuristic", "random"],
    "installed": ["simulate", "crusader_blocks"],
}


def each(pattern):
    paths = sorted(STORED.glob(pattern))
    return pytest.mark.parametrize("path", paths, ids=[str(p.relative_to(STORED)) for p in paths])


def printed(path):
    return json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))


def copy(folder):
    shutil.copytree(STORED / folder, ".", dirs_exist_ok=True)


def run(cli, name, *more, n=2):
    return cli(*STUDIES[name], "-n", n, "--workers", 1, "--out", name, "--json", *more)


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).glob("[a-z]*")}


def holds(today, then):
    """Whether all that was said then is said today."""
    if isinstance(then, dict):
        return all(key in today and holds(today[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(today) == len(then) and all(map(holds, today, then))
    return today == (pytest.approx(then) if isinstance(then, float) else then)


@each("*/*.jsonl")
def test_a_record_is_told_and_shown(cli, path):
    assert holds(cli("replay", path, "--json").json, printed(path))
    sides = json.loads(path.read_text(encoding="utf-8").partition("\n")[0])["sides"]
    for who in ([], ["--side", sides[0]]):
        assert printed(path)["digest"] in cli("replay", path, *who).out
        assert cli("replay", path, *who, "--html", "game.html").status == 0


@each("*/record.jsonl")
def test_a_record_verifies_and_its_first_half_resumes_to_the_same_end(cli, path):
    assert cli("replay", path, "--verify", "--game", GAME, "--json").json["verified"]
    lines = path.read_bytes().splitlines(keepends=True)
    Path("half.jsonl").write_bytes(b"".join(lines[: len(lines) // 2]))
    assert holds(cli("play", GAME, "--resume", "half.jsonl", "--json").json, printed(path))


@each("*/variant.toml")
def test_a_variant_file_does_what_it_says(path):
    plain, game = hexwar.load(GAME), hexwar.load(GAME, [path])
    assert game.settings["combat.shift"] == 1 and game.unit("n1").face(2, ()).startswith("6")
    assert {u.id for u in plain.units} - {u.id for u in game.units} == {"s4"}
    assert len(game.board.hexsides) > len(plain.board.hexsides)


@each("*/*/manifest.json")
@pytest.mark.parametrize("release", ["0.1.0", "99.0"])
def test_a_study_gives_its_report_again_with_no_game_played(cli, monkeypatch, path, release):
    folder = path.parent
    copy(folder.parent)
    monkeypatch.setattr(arms, "version", lambda name: release)
    monkeypatch.setattr(arms.Arm, "play", None)
    report, then = run(cli, folder.name).json, printed(folder)
    assert then.pop("warning") in report["warning"] and then.pop("command")
    assert holds(report, then)
    assert "another release" in report["warning"] or release != "99.0"
    assert contents(folder.name) == contents(folder)


@pytest.fixture
def upgraded(cli, monkeypatch):
    copy("format_1")
    monkeypatch.setattr(arms, "version", lambda name: "99.0")


def test_another_releases_study_is_extended_if_its_games_go_the_same(cli, upgraded, monkeypatch):
    monkeypatch.setattr(upgrades, "CHECKED", 1)
    fresh = cli(*STUDIES["compare"], "-n", 3, "--workers", 1, "--json").json
    for _ in range(2):
        found = run(cli, "compare", n=3).json
        assert found["rows"] == fresh["rows"] and study._OUTDATED not in found["warning"]
        assert "Another release played 2 of the study's games" in found["warning"]


def test_it_is_left_whole_if_they_go_differently(cli, upgraded, monkeypatch):
    monkeypatch.setattr(hexwar.State, "digest", lambda state: "another end")
    refused = run(cli, "simulate", n=3)
    assert refused.status == 2
    assert "seed 1 of everything goes differently today. For its report, give -n 2." in refused.err
    assert contents("simulate") == contents(STORED / "format_1" / "simulate")


def test_an_upgrade_excuses_no_change_of_the_users(cli, upgraded):
    assert "bots (crusader)" in run(cli, "installed", "--bot", "random").refusal
    assert "options (combat.shift)" in run(cli, "installed", "--set", "combat.shift=1").refusal
    Path("variant.toml").write_text(Path("variant.toml").read_text().replace("CF = 6", "CF = 5"))
    assert "data fingerprint" in run(cli, "compare").refusal


@pytest.mark.parametrize(
    ("file", "words"),
    [
        ("record.jsonl", ["replay", "record.jsonl"]),
        ("variant.toml", ["info", GAME, "--variant", "variant.toml"]),
        ("tournament/manifest.json", [*STUDIES["tournament"], "--out", "tournament"]),
        ("game.toml", ["info", "game.toml"]),
    ],
)
def test_a_newer_file_is_refused_with_both_versions_whatever_else_it_holds(cli, file, words):
    copy("format_1_with_views")
    kind = {"record.jsonl": "hexwar-record"}.get(file, "hexwar-study")
    newer = json.dumps({"format": kind, "version": 7, "hyperspace": True})
    Path(file).write_text("version = 7\nhyperspace = true" if "toml" in file else newer)
    refusal = cli(*words).refusal
    assert Path(file).name in refusal and "version 7" in refusal and "up to version 1" in refusal

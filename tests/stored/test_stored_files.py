"""Files that hexwar once wrote must open for ever. Never edit those here: add a folder.

Beside each record is the JSON that its command printed when it was made.
"""

import json
import re
import shutil
from pathlib import Path

import pytest

import hexwar_core as hexwar

STORED = Path(__file__).parent
GAME = Path(__file__).parents[1] / "gamefile" / "version_1"


def each(pattern):
    paths = sorted(STORED.glob(pattern))
    return pytest.mark.parametrize("path", paths, ids=[str(p.relative_to(STORED)) for p in paths])


def printed(path):
    return json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))


def copy(folder):
    shutil.copytree(STORED / folder, ".", dirs_exist_ok=True)


def holds(today, then):
    """Whether all that was said then is said today."""
    if isinstance(then, dict):
        return all(key in today and holds(today[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(today) == len(then) and all(map(holds, today, then))
    return today == (pytest.approx(then) if isinstance(then, float) else then)


@each("*/*.jsonl")
def test_a_record_is_told_and_shown(cli, path):
    assert holds(cli("replay", path, "--referee", "--json").json, printed(path))
    sides = json.loads(path.read_text(encoding="utf-8").partition("\n")[0])["sides"]
    assert printed(path)["digest"] in cli("replay", path, "--referee").out
    for who in ([], ["--side", sides[0]]):
        assert cli("replay", path, *who, "--html", "game.html").status == 0


@each("*/record.jsonl")
def test_a_record_is_checked_and_any_part_of_it_resumes(cli, path):
    """It need not verify, since the rules may have been corrected."""
    assert cli("replay", path, "--verify", "--game", GAME).status in (0, 1)
    lines = path.read_bytes().splitlines(keepends=True)
    for count in range(12, len(lines) - 1, 9):
        Path("part.jsonl").write_bytes(b"".join(lines[:count]))
        assert cli("play", GAME, "--resume", "part.jsonl", "--json").json["level"]


@each("*/variant.toml")
def test_a_variant_file_does_what_it_says(path):
    plain, game = hexwar.load(GAME), hexwar.load(GAME, [path])
    assert game.settings["combat.shift"] == 1 and game.unit("n1").face(2, ()).startswith("6")
    assert {u.id for u in plain.units} - {u.id for u in game.units} == {"s4"}
    assert len(game.board.hexsides) > len(plain.board.hexsides)


@pytest.mark.parametrize(
    ("file", "words"),
    [
        ("record.jsonl", ["replay", "record.jsonl"]),
        ("variant.toml", ["info", GAME, "--variant", "variant.toml"]),
        ("game.toml", ["info", "game.toml"]),
    ],
)
def test_a_newer_file_is_refused_with_both_versions_whatever_else_it_holds(cli, file, words):
    copy("format_1_with_views")
    newer = json.dumps({"format": "hexwar-record", "version": 7, "hyperspace": True})
    Path(file).write_text("version = 7\nhyperspace = true" if "toml" in file else newer)
    refusal = cli(*words).refusal
    assert (
        Path(file).name in refusal and "version 7" in refusal and re.search("version [12]", refusal)
    )

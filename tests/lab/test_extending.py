"""A study is extended only by the code, data and limits that began it, and loses no game."""

import codecs
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import hexwar_core as hexwar

SCRIPT = """
import sys
import hexwar_core as hexwar
from hexwar_core.api import wrap_rule

BONUS, SCALE = {bonus}, {scale}

@wrap_rule("2")
async def more_points(inner, game, side):
    return await inner(game, side) + BONUS * (side == "red")

def length(state):
    return SCALE * state.turn

variant = hexwar.Variant("mine", patches=[more_points])
try:
    hexwar.compare(sys.argv[1], variant, {n}, metrics=[length], out="study", workers=1)
except hexwar.HexwarError as error:
    print(error)
"""
VARIANT = """
from hexwar_core.api import wrap_rule
import house_numbers

@wrap_rule("2")
async def more_points(inner, game, side):
    return await inner(game, side) + house_numbers.BONUS
"""
MAP = 'id="map0'


def snapshot(folder):
    files = [path for path in Path(folder).rglob("*") if path.is_file()]
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}


def seeds_in(folder):
    lines = (folder / "games.csv").read_text(encoding="utf-8-sig").splitlines()
    return [int(line.split(",")[3]) for line in lines[1:]]


def test_a_scripts_own_patch_and_metric_must_stay_the_same(duel, tmp_path):
    def run(remark="", bonus=0, scale=1, n=2):
        (tmp_path / "run.py").write_text(remark + SCRIPT.format(bonus=bonus, scale=scale, n=n))
        words = [sys.executable, "run.py", duel]
        return subprocess.check_output(words, cwd=tmp_path, text=True)

    assert run() == ""
    assert "variant mine" in run(bonus=3)
    assert "metric length" in run(scale=2, n=3)
    assert run("# Another line changes no game.\n", n=3) == ""


@pytest.mark.parametrize("n", [2, 4])
def test_a_module_that_a_variant_imports_must_stay_the_same(duel, tmp_path, monkeypatch, n):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "house.py").write_text(VARIANT)
    (tmp_path / "house_numbers.py").write_text("BONUS = 0\n")
    hexwar.compare(duel, tmp_path / "house.py", 2, out=tmp_path / "s", workers=1)
    (tmp_path / "house_numbers.py").write_text("BONUS = 3\n")
    with pytest.raises(hexwar.HexwarError, match="variant house"):
        hexwar.compare(duel, tmp_path / "house.py", n, out=tmp_path / "s", workers=1)


def test_a_bot_given_as_a_class_must_stay_the_same(duel, tmp_path):
    def bot(place):
        class Mine:
            def choose(self, view, actions):
                return actions[place]

        return Mine

    for n in (2, 3):
        hexwar.simulate(duel, n, bots=bot(0), out=tmp_path, workers=1)
    with pytest.raises(hexwar.HexwarError, match="bot red"):
        hexwar.simulate(duel, 4, bots=bot(-1), out=tmp_path, workers=1)


def test_a_bot_file_that_fills_a_cache_is_still_the_same_bot(duel, tmp_path):
    (tmp_path / "my.py").write_text(
        "SEEN = []\nclass Mine:\n    def choose(self, view, actions):\n"
        "        SEEN.append(1)\n        return actions[0]\n"
    )
    for n in (2, 3):
        hexwar.simulate(duel, n, bots=f"{tmp_path}/my.py:Mine", out=tmp_path / "s", workers=1)
    assert seeds_in(tmp_path / "s") == [1, 2, 3]


def test_the_bots_time_limit_must_stay_the_same(cli, duel):
    words = ["tournament", duel, "--bots", "heuristic", "random", "-n", 2, "--workers", 1]
    assert cli(*words, "--out", "t", "--bot-timeout", 20).status == 0
    assert "timeout" in cli(*words, "--out", "t", "--bot-timeout", 30).refusal


def test_games_outlive_the_sheet_of_combats(duel, tmp_path):
    whole = hexwar.simulate(duel, 12, out=tmp_path, workers=1)
    assert MAP in whole.to_html()
    (tmp_path / "combats.csv").unlink()
    assert hexwar.simulate(duel, 3, out=tmp_path, workers=1).rows == whole.rows[:3]
    assert seeds_in(tmp_path) == list(range(1, 13))
    more = hexwar.simulate(duel, 14, out=tmp_path, workers=1)
    assert seeds_in(tmp_path) == list(range(1, 15))
    # A map of two games' combats would pass for one of fourteen.
    assert MAP not in more.to_html()


def test_a_second_thread_may_read_a_study_but_not_write_to_it(duel, tmp_path):
    attempts = []

    def intrude(done, total):
        if done == 3:
            with ThreadPoolExecutor(1) as other:
                for n in (2, 9):
                    attempts.append(other.submit(hexwar.simulate, duel, n, out=tmp_path, workers=1))

    hexwar.simulate(duel, 6, out=tmp_path, workers=1, progress=intrude)
    assert attempts[0].result().games == 2
    with pytest.raises(hexwar.HexwarError, match="writing"):
        attempts[1].result()
    assert seeds_in(tmp_path) == [1, 2, 3, 4, 5, 6]


def test_a_run_that_only_reports_writes_nothing(duel, tmp_path):
    def study(n):
        return hexwar.compare(duel, "crash_on=6", n, jitter=1, out=tmp_path, workers=1)

    assert study(12).failed
    before, listed = snapshot(tmp_path), tmp_path.stat().st_mtime_ns
    assert study(12).failed and study(3).n == 3
    assert (snapshot(tmp_path), tmp_path.stat().st_mtime_ns) == (before, listed)


def test_a_read_only_study_gives_its_report_and_keeps_its_games(duel, tmp_path):
    hexwar.simulate(duel, 12, out=tmp_path, workers=1)
    tmp_path.chmod(0o555)
    try:
        if os.access(tmp_path, os.W_OK):
            pytest.skip("This user can write to a read-only folder.")
        assert hexwar.simulate(duel, 3, out=tmp_path, workers=1).games == 3
        with pytest.raises(hexwar.HexwarError, match=tmp_path.name):
            hexwar.simulate(duel, 13, out=tmp_path, workers=1)
    finally:
        tmp_path.chmod(0o755)
    assert seeds_in(tmp_path) == list(range(1, 13))


def test_each_sheet_starts_with_one_byte_order_mark(duel, tmp_path):
    for n in (1, 2):
        hexwar.tournament(duel, ["heuristic", "random"], n, out=tmp_path, workers=1)
    for name in ("games.csv", "combats.csv", "times.csv"):
        content = (tmp_path / name).read_bytes()
        assert content.startswith(codecs.BOM_UTF8) and content.count(codecs.BOM_UTF8) == 1

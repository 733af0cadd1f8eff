import json
import os
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import hexwar_core as hexwar

FILES = ("manifest.json", "games.csv", "combats.csv")


def contents(folder):
    return [(folder / name).read_bytes() for name in FILES]


def study(duel, out, n=40, **more):
    return hexwar.compare(duel, "combat.shift=1", n, out=out, **{"workers": 1} | more)


@pytest.fixture(scope="module")
def whole(duel, tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    return study(duel, folder), contents(folder)


def test_two_workers_write_the_very_same_files(duel, whole, tmp_path):
    assert (study(duel, tmp_path, workers=2), contents(tmp_path)) == whole


def test_a_larger_n_plays_only_the_new_seeds_and_a_smaller_uses_the_first(duel, whole, tmp_path):
    small, played = study(duel, tmp_path, 15), []
    found = study(duel, tmp_path, progress=lambda done, total: played.append(done))
    assert (found, contents(tmp_path)) == whole
    assert played == list(range(31, 81))
    again = study(duel, tmp_path, 15)
    assert (again, again.to_html()) == (small, small.to_html())
    assert json.loads(contents(tmp_path)[0])["seeds"] == {"first": 1, "count": 40}


@pytest.mark.parametrize("cut", [1, 3, 60, 1234])
def test_a_study_cut_off_in_mid_line_resumes(duel, whole, tmp_path, cut):
    study(duel, tmp_path, 30)
    (tmp_path / "games.csv").write_bytes(contents(tmp_path)[1][:-cut])
    with (tmp_path / "combats.csv").open("a") as file:
        file.write("duel,baseline,,3")
    assert (study(duel, tmp_path), contents(tmp_path)) == whole


def test_windows_line_ends_do_no_harm_but_a_changed_row_is_refused(duel, whole, tmp_path):
    study(duel, tmp_path, 30)
    games = tmp_path / "games.csv"
    games.write_bytes(games.read_bytes().replace(b"\n", b"\r\n"))
    assert study(duel, tmp_path) == whole[0]
    games.write_text(changed := games.read_text().replace(",red,", ",blue,", 1))
    with pytest.raises(hexwar.HexwarError, match=r"games.csv, row \d+"):
        study(duel, tmp_path)
    assert games.read_text() == changed


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"seed": 2}, "seed"),
        ({"bots": "random"}, "bots.*red"),
        ({"options": {"bonus": 1}}, "bonus"),
        ({"jitter": 1}, "repeats"),
    ],
)
def test_another_set_up_is_refused_and_nothing_is_lost(duel, tmp_path, change, named):
    study(duel, tmp_path, 3)
    before = contents(tmp_path)
    with pytest.raises(hexwar.HexwarError, match=named):
        study(duel, tmp_path, **change)
    assert contents(tmp_path) == before


def test_an_edited_bot_or_data_file_is_another_set_up(duel, tmp_path):
    bot, data = tmp_path / "bot.py", tmp_path / "data"
    bot.write_text("class Mine:\n    def choose(self, view, actions): return actions[0]\n")
    hexwar.load(duel)._data.export(data)
    same = {"bots": f"{bot}:Mine", "data": data}
    study(duel, tmp_path / "s", 3, **same)
    bot.write_text(bot.read_text().replace("[0]", "[-1]"))
    with pytest.raises(hexwar.HexwarError, match="bot red"):
        study(duel, tmp_path / "s", **same)
    (data / "counters.csv").write_text((data / "counters.csv").read_text().replace(",3,", ",4,"))
    with pytest.raises(hexwar.HexwarError, match="fingerprint"):
        study(duel, tmp_path / "s", **same)


def test_somebody_elses_files_are_not_overwritten(duel, tmp_path):
    (tmp_path / "games.csv").write_text("my collection")
    with pytest.raises(hexwar.HexwarError, match="manifest"):
        study(duel, tmp_path)
    assert (tmp_path / "games.csv").read_text() == "my collection"


def test_failures_are_grouped_with_records_and_commands(hexwar_says, duel, tmp_path):
    words = ["simulate", duel, "--set", "crash_on=6", "-n", 30, "--out", tmp_path, "--json"]
    found = hexwar_says(*words, "--workers", 2, status=1)
    ends = [hexwar.play(duel, seed=seed) for seed in range(1, 31)]
    failed = [game for failure in found["failures"] for game in failure["games"]]
    assert sorted(g["seed"] for g in failed) == [e.seed for e in ends if 6 in e.scores.values()]
    assert len(found["failures"]) == 1
    assert sum(found["wins"].values()) + found["draws"] + found["failed"] == 30
    for game in failed:
        assert json.loads(Path(game["record"]).read_text().splitlines()[-1])["type"] == "failure"
    assert "KeyError" in hexwar_says(*shlex.split(failed[0]["command"])[1:], status=1)
    assert hexwar_says(*words, "--workers", 1, status=1) == found


def test_a_jittered_failure_can_be_played_again(hexwar_says, duel, tmp_path):
    found = hexwar.compare(duel, "crash_on=6", 10, jitter=1, out=tmp_path, workers=1)
    command = found.failures[0].games[-1].command
    assert ".toml" in command
    assert "KeyError" in hexwar_says(*shlex.split(command)[1:], status=1)
    assert "KeyError" in found.to_html()


def test_a_bot_that_calls_exit_fails_its_game_and_not_the_study(duel, tmp_path):
    class Quitter:
        def choose(self, view, actions):
            sys.exit()

    assert hexwar.simulate(duel, 2, bots=Quitter, workers=1, out=tmp_path).failed == 2


def test_a_game_that_always_kills_its_worker_is_counted_as_failed(duel, tmp_path):
    game = hexwar.load(duel, options={"exit_on": 11})
    found = hexwar.simulate(game, 30, workers=2, out=tmp_path)
    totals = {seed: sum(hexwar.play(duel, seed=seed).scores.values()) for seed in range(1, 31)}
    assert [g.seed for g in found.failures[0].games] == [s for s, n in totals.items() if n == 11]


def test_a_worker_that_dies_once_costs_no_game(duel, whole, tmp_path):
    (tmp_path / "bot.py").write_text(
        "import os, pathlib\nclass Once:\n    def choose(self, view, actions):\n"
        "        flag = pathlib.Path(__file__).with_name('died')\n"
        "        if not flag.exists():\n            flag.touch()\n            os._exit(1)\n"
        "        return actions[0]\n"
    )
    found = study(duel, None, bots=f"{tmp_path}/bot.py:Once", workers=2)
    assert (tmp_path / "died").exists()
    assert (found.rows, found.failed) == (whole[0].rows, 0)


HALTING = """
import os, pathlib, time
class Halting:
    games = 0
    def choose(self, view, actions):
        Halting.games += 1
        if Halting.games > 30 and (folder := os.environ.get("HALT_IN")):
            pathlib.Path(folder, f"{os.getpid()}.pid").touch()
            time.sleep(120)
        time.sleep(0.01 if "HALT_IN" in os.environ else 0)
        return actions[0]
"""


def until(condition):
    for _ in range(3000):
        if condition():
            return
        time.sleep(0.02)
    raise AssertionError("It never happened.")


@pytest.mark.skipif(sys.platform == "win32", reason="It sends POSIX signals.")
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_a_stopped_parent_leaves_no_worker_and_resumes(duel, whole, tmp_path, name):
    (tmp_path / "bot.py").write_text(HALTING)
    bot, out = f"{tmp_path}/bot.py:Halting", tmp_path / "study"
    words = ["compare", duel, "--variant", "combat.shift=1", "-n", "40", "--bot", bot]
    with subprocess.Popen(
        [sys.executable, "-m", "hexwar_core", *words, "--workers", "2", "--out", out],
        env=os.environ | {"HALT_IN": str(tmp_path)},
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as parent:
        try:
            until(lambda: len(list(tmp_path.glob("*.pid"))) == 2)
            with pytest.raises(hexwar.HexwarError, match="writing"):
                study(duel, out, bots=bot)
            parent.send_signal(getattr(signal, name))
            # The workers share the pipe, so it closes only when they have gone too.
            _, said = parent.communicate(timeout=60)
        finally:
            parent.kill()
    assert "Traceback" not in said
    assert (str(out) in said) == (name == "SIGINT")
    assert 1 < len(contents(out)[1].splitlines()) < 81
    assert study(duel, out, bots=bot).rows == whole[0].rows
    assert contents(out)[1:] == whole[1][1:]

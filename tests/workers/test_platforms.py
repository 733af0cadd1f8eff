"""Spawned workers, a notebook, a locale that is not UTF-8, and an awkward path."""

import json
import os
import pickle
import shlex
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from unittest.mock import Mock

import pytest

import hexwar_core as hexwar
from hexwar_core.workers.local import local_pool
from toys import RACE, SKIRMISH

WALKER = "class Walker:\n    def choose(self, view, actions):\n        return actions[0]\n"

NOTEBOOK = """
import asyncio, multiprocessing, sys
import hexwar_core as hexwar

multiprocessing.set_start_method(sys.argv[1])
PACE = "walk"

class InACell:
    def choose(self, view, actions):
        return PACE

def short(state):
    return state.decisions

async def cell():
    found = hexwar.simulate(sys.argv[2], 6, bots={"hare": InACell}, metrics=[short], workers=2)
    print(found.digest, found.metrics["short"].mean)

asyncio.run(cell())
"""


@pytest.mark.parametrize("method", ["spawn", "fork"])
def test_a_bot_from_a_notebook_cell_reaches_the_workers(method, tmp_path):
    if method == "fork" and sys.platform != "linux":
        pytest.skip("Only Linux forks safely.")
    (tmp_path / "my.py").write_text(WALKER)
    here = hexwar.simulate(RACE, 6, bots={"hare": f"{tmp_path}/my.py:Walker"}, workers=1)
    # As in a notebook, this `__main__` has no file for a worker to import.
    said = subprocess.check_output([sys.executable, "-c", NOTEBOOK, method, RACE], text=True)
    assert said.split() == [here.digest, "6.0"]


SESSION = """
import json, multiprocessing, sys
from hexwar_core.cli import main

if __name__ == "__main__":
    multiprocessing.set_start_method("spawn")
    for words in " ".join(sys.argv[1:]).split(" ;; "):
        try:
            main(words.split(" , "))
        except SystemExit as stop:
            assert not stop.code, words
"""


@pytest.mark.skipif(sys.platform == "win32", reason="It sets a POSIX locale.")
def test_a_session_in_an_ascii_locale_and_a_path_with_spaces_and_accents(tmp_path):
    home = tmp_path / "mes études"
    game = shutil.copytree(SKIRMISH, home / "la mêlée")
    places = game / "data" / "places.csv"
    heading, first, *_ = places.read_text(encoding="utf-8").splitlines()
    name = next(cell for cell in first.split(",") if not cell.isdecimal())
    places.write_text(f"{heading}\n{first.replace(name, 'Łódź')}\n", encoding="utf-8")
    (home / "élève.py").write_text(WALKER)
    (home / "règle.toml").write_text("[options]\nturns.delta = 1\n")
    (home / "session.py").write_text(SESSION)
    (home / "à part.py").write_text(
        "import json, sys\nfor m in map(json.loads, sys.stdin):\n"
        "    if m['type'] == 'choose': print(json.dumps({'action': m['actions'][0]}))\n"
    )
    bots = [f"{home}/élève.py:Walker", "cmd:" + shlex.quote(str(home / "à part.py"))]
    batch = ["tournament", game, "--bots", *bots, "--out", "l'étude"]
    commands = [
        ["play", game, "--seed", 1, "--bot", bots[0], "--record", "partie é.jsonl"],
        ["replay", "partie é.jsonl", "--verify", "--game", game],
        ["info", game, "--export", "données"],
        ["map", game, "--data", "données", "--out", "carte é.svg"],
        ["new", "neuf", "--dir", home],
        ["play", home / "neuf", "--quiet"],
        ["compare", game, "--variant", "règle.toml", "-n", 1, "--workers", 1, "--out", "écart"],
        [*batch, "-n", 1, "--workers", 2],
        [*batch, "-n", 2, "--workers", 1, "--html", "résumé.html"],
    ]
    locale = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    script = " ;; ".join(" , ".join(map(str, words)) for words in commands)
    run = subprocess.run(
        [sys.executable, "session.py", script],
        cwd=home, env=os.environ | locale, capture_output=True, check=False,
    )  # fmt: skip
    assert run.returncode == 0, run.stderr.decode(errors="replace")
    assert b"already holds 2 games" in run.stderr and b"forfeit" not in run.stderr
    assert "Łódź" in (home / "carte é.svg").read_text(encoding="utf-8")
    assert "élève.py:Walker" in (home / "résumé.html").read_text(encoding="utf-8")
    manifest = json.loads(Path(home, "l'étude", "manifest.json").read_text(encoding="utf-8"))
    assert set(manifest["arms"][0]["bots"].values()) == {"élève.py:Walker", "cmd:à part.py"}


def test_windows_gets_no_more_workers_than_it_allows(monkeypatch):
    monkeypatch.setattr("hexwar_core.workers.local.sys", Mock(wraps=sys, platform="win32"))
    monkeypatch.setattr("hexwar_core.workers.local._pack", pickle.dumps)
    with closing(local_pool(abs, 100, 1000)) as pool:
        assert pool.size == 61  # the limit in the docs of ProcessPoolExecutor


def test_a_plugin_may_be_an_object_or_wrap_a_hook(tmp_path, monkeypatch):
    (info := tmp_path / "wraps-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Name: wraps\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[hexwar]\na = hexwar_wraps\nb = hexwar_wraps:one\n")
    (tmp_path / "hexwar_wraps.py").write_text(
        f"from hexwar_core.api import hookimpl\n{WALKER}"
        "class Plugin:\n    @hookimpl\n    def hexwar_bots(self):\n"
        "        return {'walker': Walker}\n"
        "one = Plugin()\n"
        "@hookimpl(wrapper=True)\ndef hexwar_bots(game):\n    results = yield\n"
        "    return [*results, {f'{k}2': v for found in results for k, v in found.items()}]\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    assert hexwar.play(RACE, seed=1, bots={"hare": "walker", "tortoise": "walker2"}).winner is None

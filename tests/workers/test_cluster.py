"""A real `dask scheduler` and real `dask worker`s, which may use no address but 127.0.0.1."""

import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

from toys import RACE

GUARD = """
import os, sys

def only_loopback(event, args):
    if event in ("socket.bind", "socket.connect", "socket.sendto"):
        host = args[1][0] if isinstance(args[1], tuple) else "127.0.0.1"
    elif event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"):
        host = args[0]
    else:
        return
    if host != "127.0.0.1":
        with open(os.environ["STRAYS"], "a") as file:
            print(event, host, file=file)
        raise RuntimeError(f"{event} on {host!r} is not allowed")

sys.addaudithook(only_loopback)
"""

OWN_CODE = """
import os, signal
from hexwar_core.api import wrap_rule

@wrap_rule("2")
async def red_scores_double(inner, game, side):
    return await inner(game, side) * (2 if side == "red" else 1)

class Mortal:
    choices = 0

    def choose(self, view, actions):
        Mortal.choices += 1
        if Mortal.choices == int(os.environ.get("DIE_AT", 0)):
            os.kill(os.getpid(), signal.SIGKILL)
        return actions[0]

def was_sent(state):
    return "hexwar-job-" in __file__
"""

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="It sends POSIX signals.")


class Cluster:
    def __init__(self, folder, stack):
        self.folder, self.stack = folder, stack
        (folder / "sitecustomize.py").write_text(GUARD)
        self.env = os.environ | {
            "PYTHONPATH": str(folder),
            "STRAYS": str(folder / "strays"),
            "TMPDIR": str(folder),
        }
        self.start("scheduler", "--port", "0", "--scheduler-file", folder / "scheduler.json")
        self.address = self.wait_for("scheduler.log", "Scheduler at:").split()[-1]

    def start(self, *words, name="scheduler", **env):
        log = self.stack.enter_context((self.folder / f"{name}.log").open("w"))
        command = [sys.executable, "-m", "dask", *words, *LOOPBACK]
        process = subprocess.Popen(command, env=self.env | env, stderr=log, cwd=self.folder)
        self.stack.enter_context(process)
        self.stack.callback(process.kill)
        return process

    def worker(self, name, **env):
        return self.start("worker", self.address, "--nthreads", "1", "--no-nanny", name=name, **env)

    def wait_for(self, log, text):
        for _ in range(1200):
            for line in (self.folder / log).read_text().splitlines():
                if text in line:
                    return line
            time.sleep(0.05)
        raise AssertionError((self.folder / log).read_text())

    def hexwar(self, *words):
        command = [sys.executable, "-m", "hexwar_core", *words, "--scheduler", self.address]
        return subprocess.run(command, env=self.env, capture_output=True, text=True, timeout=120)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    with ExitStack() as stack:
        yield Cluster(folder, stack)
    assert not (folder / "strays").exists(), (folder / "strays").read_text()


def test_a_cluster_that_loses_a_worker_gives_the_same_games(cluster, hexwar_says, duel, tmp_path):
    own = tmp_path / "own.py"
    own.write_text(OWN_CODE)
    steady, mortal = cluster.worker("steady"), cluster.worker("mortal", DIE_AT="3")
    for name in ("steady", "mortal"):
        cluster.wait_for(f"{name}.log", "Registered to")
    words = ["compare", duel, "--variant", own, "--bot", f"{own}:Mortal", "-n", "200", "--json"]
    words += ["--metric", f"{own}:was_sent", "--jitter-draws", "1"]
    done = cluster.hexwar(*words, "--out", tmp_path / "there")
    assert done.returncode == 0, done.stderr
    assert (steady.poll(), mortal.poll()) == (None, -9)
    steady.kill()
    there = json.loads(done.stdout)
    here = hexwar_says(*words, "--workers", 1, "--out", tmp_path / "here")
    assert (there["rows"].pop()["value"], here["rows"].pop()["value"]) == (1, 0)
    assert (there["rows"], there["arms"], there["failed"]) == (here["rows"], here["arms"], 0)
    assert there["rows"][0]["verdict"] == "higher"
    assert len({(tmp_path / side / "combats.csv").read_bytes() for side in ("here", "there")}) == 1


def test_a_large_bot_a_program_and_a_hung_bot_play_on_a_cluster(cluster, duel, tmp_path):
    own, program = tmp_path / "own.py", tmp_path / "program.py"
    hung = "class Hung:\n    def choose(self, view, actions):\n        while True: pass\n"
    own.write_text(hung + "#" * 1_100_000)
    program.write_text(
        "import sys\nfor line in sys.stdin:\n"
        """    if '"choose"' in line: print('{"action": "end"}')\n"""
    )
    worker = cluster.worker("single")
    cluster.wait_for("single.log", "Registered to")
    words = ["tournament", duel, "--bots", f"{own}:Hung", f"cmd:{program}", "-n", "1", "--json"]
    done = cluster.hexwar(*words, "--bot-timeout", "2")
    worker.terminate()
    worker.wait()
    assert done.returncode == 0, done.stderr
    # Only red has anything to decide.
    assert json.loads(done.stdout)["forfeits"] == {"own.py:Hung": 1}


def test_a_looping_rule_is_stopped_on_a_worker_and_no_file_is_left(cluster, tmp_path, monkeypatch):
    looping = Path(RACE).read_text().replace("    here =", "    while True: pass\n    here =")
    (tmp_path / "loop.py").write_text(looping)
    worker = cluster.worker("looping", DASK_TEMPORARY_DIRECTORY=str(tmp_path))
    cluster.wait_for("looping.log", "Registered to")
    monkeypatch.setitem(cluster.env, "HEXWAR_STEP_SECONDS", "0.3")
    done = cluster.hexwar("simulate", tmp_path / "loop.py", "-n", "1")
    left = list(tmp_path.rglob("hexwar-job-*"))
    worker.terminate()
    worker.wait()
    assert done.returncode == 1 and "loop.py, line" in done.stderr
    assert not left


def test_a_worker_with_another_version_is_refused(cluster, duel, tmp_path):
    (info := tmp_path / "hexwar-99.0.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: hexwar\nVersion: 99.0\n")
    odd = cluster.worker("odd", PYTHONPATH=f"{tmp_path}{os.pathsep}{cluster.folder}")
    cluster.wait_for("odd.log", "Registered to")
    done = cluster.hexwar("simulate", duel, "-n", "5", "--out", tmp_path / "study")
    odd.kill()
    assert done.returncode == 2
    assert "is refused: it has versions (hexwar) 99.0" in done.stderr
    assert not (tmp_path / "study").exists()


def test_a_worker_with_other_data_is_refused(duel, tmp_path):
    import hexwar_core as hexwar
    from hexwar_core.lab.runner.parcel import pack, unpack
    from hexwar_core.lab.runner.study_arm import Arm, Arms
    from hexwar_core.match.setup import Setup

    parcel = pack(Arms([Arm(Setup(duel), hexwar.load(duel))]))
    (name,) = [name for name in parcel.files if name.endswith("counters.csv")]
    parcel.files[name] = parcel.files[name].replace(b",3,", b",4,")
    with pytest.raises(hexwar.HexwarError, match="data fingerprint"):
        unpack(parcel, tmp_path)

import gc
import io
import json
import os
import sys
from dataclasses import dataclass
from importlib.metadata import entry_points

import pytest
from hypothesis import HealthCheck, settings

import hexwar_core as hexwar
from hexwar_core.cli import main
from hexwar_core.loader import installed
from toys import DUEL, SKIRMISH

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

# Each process that a test starts would otherwise spin up numpy's threads, and never use them.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# Loaded games stay in memory for the whole run, and frequent collections would scan them all.
gc.set_threshold(100_000, 20, 20)


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)

    @property
    def refusal(self):
        """The one line of a command that refused its input."""
        assert (self.status, self.out, self.err.count("\n")) == (2, "", 1), self.err
        return self.err.strip()


@pytest.fixture(autouse=True)
def no_collector_callbacks():
    """Hypothesis leaves one behind, and an error that a deadline raises inside it is lost."""
    callbacks, gc.callbacks[:] = list(gc.callbacks), []
    yield
    gc.callbacks[:0] = callbacks


@pytest.fixture(autouse=True, scope="module")
def earlier_modules_are_not_scanned():
    """What a module leaves alive stays for the whole run, so no later collection need scan it."""
    yield
    gc.collect()
    gc.freeze()


@pytest.fixture(autouse=True, scope="session")
def packages_are_scanned_once(tmp_path_factory):
    """Each load reads every package's entry points, which only a test's own site folder changes."""
    known, temporary = entry_points(group=installed.GROUP), str(tmp_path_factory.getbasetemp())

    def scan(group):
        has_site = any(folder.startswith(temporary) for folder in sys.path)
        return entry_points(group=group) if has_site else known

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(installed, "entry_points", scan)
        yield


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Runs `hexwar` in this process, in an empty folder. A traceback fails the test."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, typed=""):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Run(stop.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def skirmish():
    return hexwar.load(SKIRMISH)


@pytest.fixture(scope="session")
def duel():
    return DUEL


@pytest.fixture
def hexwar_says(capsys):
    """Runs a command, checks its status, and returns what it printed: JSON as data."""

    def run(*words, status=0):
        with pytest.raises(SystemExit) as stopped:
            main(list(map(str, words)))
        out, err = capsys.readouterr()
        assert (stopped.value.code or 0) == status, err
        return json.loads(out) if "--json" in words and status != 2 else out + err

    return run

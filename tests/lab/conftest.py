import json
from pathlib import Path

import pytest

from hexwar_core.cli import main


@pytest.fixture(scope="session")
def duel():
    return str(Path(__file__).parent / "duel.py")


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

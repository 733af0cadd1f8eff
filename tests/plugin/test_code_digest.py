"""A digest of code changes with all that the code uses, and with nothing else."""

import os
import subprocess
import sys

import pytest

from hexwar_core.plugin.code_digest import code_digest, source_digest

SCRIPT = """
from functools import partial
from hexwar_core.api import HeuristicBot
BONUS, TABLE, NAMES, GAMES = 0, {"open": 1}, {"a", "b", "c"}, 40
def helper(x, scale=1):
    return (x + BONUS) * scale
def make(extra):
    return lambda: extra
class Bot(HeuristicBot):
    CAUTION = 2
    @staticmethod
    def value(kind):
        return helper(TABLE[kind]) + (kind in NAMES)
THING = (Bot, make(5), partial(helper, 7))
"""


def digest_of(script):
    names = {"__name__": "__main__"}
    exec(script, names)
    return code_digest(names["THING"])


@pytest.mark.parametrize(
    "edit",
    [
        ("= 0,", "= 3,"),
        ('"open": 1', '"open": 2'),
        ('"c"}', '"d"}'),
        ("x + BONUS", "x - BONUS"),
        ("scale=1", "scale=2"),
        ("CAUTION = 2", "CAUTION = 3"),
        ("make(5)", "make(6)"),
        ("helper, 7", "helper, 8"),
    ],
)
def test_a_script_counts_by_its_code_and_the_values_that_it_uses(edit):
    assert digest_of(SCRIPT.replace(*edit)) != digest_of(SCRIPT)


def test_the_rest_of_a_script_may_change():
    assert digest_of("# A remark\n" + SCRIPT.replace("40", "80")) == digest_of(SCRIPT)


def test_a_digest_is_the_same_in_every_process():
    script = f"{SCRIPT}from {code_digest.__module__} import code_digest\nprint(code_digest(THING))"
    digests = {
        subprocess.check_output(
            [sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "12"
    }
    assert len(digests) == 1


def test_a_file_counts_with_the_modules_that_it_imports(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "house.py").write_text("import json\ndef rule():\n    import house_numbers\n")
    (tmp_path / "house_numbers.py").write_text("from house_bonus import BONUS\n")
    digests = []
    for text in (b"BONUS = 0\n", b"BONUS = 0\r\n", b"BONUS = 3\n"):
        (tmp_path / "house_bonus.py").write_bytes(text)
        digests.append(source_digest(tmp_path / "house.py"))
    assert digests[0] == digests[1] != digests[2]

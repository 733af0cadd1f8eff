"""The manual's examples run, and so does the training example, on a few games."""

import re
import runpy
import sys
from pathlib import Path

import numpy as np
import pytest

import hexwar_core as hexwar

ROOT = Path(__file__).parents[2]


def test_the_python_examples_run(capsys):
    pytest.importorskip("pettingzoo", reason="PettingZoo has no release for this Python")
    page = (ROOT / "docs/learning.md").read_text(encoding="utf-8")
    code = "\n".join(re.findall(r"^```python\n(.*?)^```", page, re.DOTALL | re.MULTILINE))
    exec(compile(code, "learning.md", "exec"), {"__name__": "example"})
    assert "victory" in capsys.readouterr().out


def test_the_example_trains_a_policy_that_plays_as_a_bot(tmp_path, monkeypatch, capsys):
    example = ROOT / "examples/train.py"
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["train.py", "--games", "8", "--test-games", "2"])
    runpy.run_path(str(example), run_name="__main__")
    assert "Trained minus random" in capsys.readouterr().out
    with np.load("policy.npz") as stored:
        assert stored["weights"].any()
    assert hexwar.play("crusader_scs", "small", 1, bots={"allied": f"{example}:Trained"}).level

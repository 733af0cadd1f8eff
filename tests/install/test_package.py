"""What a person needs before hexwar runs: the launcher, the licence and the metadata."""

import ast
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_launcher_tells_an_older_python_what_it_needs():
    tree = ast.parse((ROOT / "run.py").read_text(encoding="utf-8"), feature_version=(3, 8))
    # Python 3.9 fails on `Path | None` unless annotations are left unevaluated.
    assert any(getattr(node, "module", "") == "__future__" for node in tree.body)
    pretend = (
        "import runpy, sys; sys.version_info = (3, 9); runpy.run_path('run.py', {}, '__main__')"
    )
    run = subprocess.run([sys.executable, "-c", pretend], cwd=ROOT, capture_output=True, text=True)
    assert run.returncode == 1 and "3.11" in run.stderr and "Traceback" not in run.stderr


def test_the_package_states_its_licence_and_a_lower_bound_for_each_dependency():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    texts = " ".join((ROOT / name).read_text(encoding="utf-8") for name in project["license-files"])
    assert project["license"] == "MIT" and project["authors"] and project["classifiers"]
    assert "the hexwar contributors" in texts and "published games" in texts
    assert all(">=" in dependency for dependency in project["dependencies"])

"""`hexwar games` keeps its list, and never shows a stale one."""

import json
import os
import subprocess
import sys

PLUGIN = """
from pathlib import Path
from hexwar_core.api import Variant, hookimpl

Path("imported").touch()

@hookimpl
def hexwar_variants(game):
    return [Variant("{name}")] if game == "rtw" else None
"""


def test_the_list_is_kept_until_a_plugin_changes(tmp_path):
    about = tmp_path / "extra-1.0.dist-info"
    about.mkdir()
    (about / "METADATA").write_text("Metadata-Version: 2.1\nName: extra\nVersion: 1.0\n")
    (about / "entry_points.txt").write_text("[hexwar]\nextra = extra\n")
    source, sign = tmp_path / "extra.py", tmp_path / "imported"

    def run():
        sign.unlink(missing_ok=True)
        done = subprocess.run(
            [sys.executable, "-B", "-m", "hexwar_core", "games", "--json"],
            cwd=tmp_path,
            env=os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache")},
            capture_output=True,
            text=True,
            check=True,
        )
        games = {game["name"]: game for game in json.loads(done.stdout)}
        return games["rtw"]["variants"], sign.exists(), done.stderr

    source.write_text(PLUGIN.format(name="winter"))
    variants, imported, _ = run()
    assert "winter" in variants and imported
    assert run() == (variants, False, "")

    source.write_text(PLUGIN.format(name="summer"))
    assert "summer" in run()[0]

    [kept] = (tmp_path / "cache" / "hexwar").iterdir()
    kept.write_text("[")
    assert "summer" in run()[0]

    source.write_text("import nowhere")
    assert all('"extra" is broken' in run()[2] for _ in range(2))

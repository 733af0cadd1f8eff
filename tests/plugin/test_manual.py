"""The page on plugins builds an add-on, and each of its examples runs with that installed."""

import re
import tomllib
from pathlib import Path

from docs.test_authoring_pages import BLOCK, follow, page
from hexwar_core.plugin import hooks


def test_every_hook_has_an_example_that_runs(cli, install, monkeypatch):
    monkeypatch.setenv("HEXWAR_SKIP_PLUGINS", "")  # so that the page's --skip-plugin is undone
    follow("plugins.md")
    project = tomllib.loads(Path("pyproject.toml").read_text())["project"]
    (module,) = project["entry-points"]["hexwar"].values()
    files = {path.name: path.read_text() for path in Path(module).iterdir()}
    club = files["__init__.py"]
    ford = "\n".join(text for *_, file, text in BLOCK.findall(page("writing.md")) if file)
    install(**{module: files}, ford=ford, requires=project["dependencies"])
    follow("plugins.md", cli)
    names = {name for name in vars(hooks) if name.startswith("hexwar_")}
    assert set(re.findall(r"def (hexwar_\w+)", ford + club)) == names

"""The manual's variants do what it says, and it names every command, check and hook."""

import re
from pathlib import Path

import hexwar_core as hexwar
from hexwar_core.cli import make_app
from hexwar_core.plugin import hooks

ROOT = Path(__file__).parents[2]


def page(name):
    return (ROOT / name).read_text(encoding="utf-8")


def blocks(name, language):
    found = re.findall(rf"^```{language}\b[^\n]*\n(.*?)^```", page(name), re.DOTALL | re.MULTILINE)
    assert found
    return found


def test_the_example_variants_do_what_they_say(tmp_path):
    data, code = tmp_path / "house.toml", tmp_path / "rules.py"
    data.write_text(blocks("docs/variants.md", "toml")[0], encoding="utf-8")
    code.write_text(blocks("docs/variants.md", "python")[0], encoding="utf-8")
    game = hexwar.load("crusader_scs", [data, code])
    units = {"7-Hus": "10.07", "30-HQ": "10.07", "Sollum-Det": "10.08", "28-GAF": "10.08"}
    state = game.position(units | {"27-MG": "10.08"}, phase="Combat", dice=[7])
    for action in ("target 10.08", "join 30-HQ"):
        state.apply(action)
    # 6 against 6 is 1:1, the HQ counts twice, and the edited cell is read.
    assert "roll 7 at 3:1: D2r2 (scs.table)" in [event.text for event in state.events]


def test_every_command_and_hook_is_documented():
    for command in make_app().registered_commands:
        assert f"`{command.name}" in page("docs/cli.md")
    for hook in [name for name in vars(hooks) if name.startswith("hexwar_")]:
        assert f"`{hook}(" in page("docs/plugins.md")

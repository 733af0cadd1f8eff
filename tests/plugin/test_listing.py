"""`hexwar plugins`, switching a plugin off, and the version of hexwar that one needs."""

import sys
import tomllib
from importlib.metadata import version
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.version import Version

from plugin.test_add_ons import HOOK, RETITLE, SOURCE, bots, variants

RELEASE = Version(version("hexwar")).base_version


def listing(cli, *flags):
    return {plugin["name"]: plugin for plugin in cli(*flags, "plugins", "--json").json}


def test_each_plugin_is_listed_with_its_package_and_what_it_adds(cli, install):
    install(race=SOURCE, extra=bots("walker") + variants("long") + RETITLE)
    found = listing(cli)
    assert [found["extra"][key] for key in ("distribution", "version", "status")] == [
        "toy", "1.0", "on",
    ]  # fmt: skip
    assert {kind: names for kind, names in found["extra"]["adds"].items() if names} == {
        "variants": {"long": ["race"]},
        "bots": {"walker": ["race"]},
        "wrappers": {"hexwar_game": []},
    }
    assert list(found["race"]["adds"]["games"]) == ["race"]
    assert found["race"]["adds"]["bots"] == {}
    assert found["rtw"]["adds"]["bots"] == {"heuristic": ["rtw"]}
    assert all(word in cli("plugins").out for word in ("extra", "toy", "1.0", "long", "walker"))


@pytest.mark.parametrize(
    "source",
    ["def (", HOOK + "def hexwar_metrics(game): 1 / 0", bots("heuristic", game="rtw")],
    ids=["import", "hook", "clash"],
)
def test_a_broken_plugin_is_listed_with_the_cause(cli, install, source):
    install(spoilt=source)
    found = listing(cli)
    assert found["spoilt"]["status"] == "broken" and "spoilt" in found["spoilt"]["problems"][0]
    assert found["khamsin"]["status"] == "on"


@pytest.mark.parametrize(("name", "off"), [("extra", ["extra"]), ("toy", ["extra", "race"])])
def test_a_plugin_or_a_distribution_is_switched_off(cli, install, monkeypatch, name, off):
    monkeypatch.setenv("HEXWAR_SKIP_PLUGINS", "khamsin")
    install(race=SOURCE, extra=bots("walker"))
    found = listing(cli, "--skip-plugin", name)
    assert [key for key in found if found[key]["status"] == "off"] == sorted([*off, "khamsin"])
    assert "extra" not in sys.modules
    assert "HEXWAR_SKIP_PLUGINS" in cli("play", "khamsin").refusal


@pytest.mark.parametrize("needed", ["hexwar>=99; python_version < '0'", "Hexwar[rl] <0.1"])
def test_a_plugin_for_another_hexwar_is_refused_before_it_is_imported(cli, install, needed):
    install(extra=bots("walker"), requires=[needed])
    refusal = cli("info", "rtw").refusal
    assert str(Requirement(needed).specifier) in refusal and version("hexwar") in refusal
    assert listing(cli)["extra"]["status"] == "broken" and "extra" not in sys.modules


def test_a_plugin_for_this_hexwar_is_used(cli, install):
    install(extra=bots("walker"), requires=[f"hexwar>={RELEASE}", "hexwar-maps>=99"])
    assert listing(cli)["extra"]["status"] == "on"


def test_no_package_that_we_offer_makes_an_installer_fetch_hexwar(cli):
    cli("new", "valley")
    cli("new", "march", "--add-on", "rtw")
    for folder in ("valley", "march", Path(__file__).parents[2] / "examples/bots/plugin"):
        project = tomllib.loads(Path(folder, "pyproject.toml").read_text())["project"]
        (needed,) = map(Requirement, project["dependencies"])
        assert not needed.marker.evaluate() and RELEASE in needed.specifier

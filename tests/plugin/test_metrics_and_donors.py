"""The hooks for metrics and parts, and the add-ons that records and studies name."""

import json
import sys
from pathlib import Path

import pytest

import hexwar_core as hexwar
from gamefile.kit import write
from hexwar_core.api import stock
from plugin.test_add_ons import HOOK, RETITLE, SOURCE, bots, variants

METRIC = HOOK + "def hexwar_metrics(game): return {'twice': lambda state: 2 * state.turn}\n"
DONOR = """
from hexwar_core.api import Part, donor, hookimpl, override, rule, stock

@override(stock.stacking_limit)
@rule("1", "Seven may stack")
def seven(game): return 7

@override(stock.stacking_limit)
@rule("1", "Nine may stack")
def nine(game): return 9

@hookimpl
def hexwar_parts():
    return [donor("crowd", Part("stacking", seven)), donor("mob", Part("stacking", nine))]
"""
TOY = {"toy": "1.0"}


def header(path):
    return json.loads(Path(path).read_text().partition("\n")[0])


def arms(folder):
    return json.loads(Path(folder, "manifest.json").read_text())["arms"]


def test_a_plugins_metric_is_used_by_its_name(cli, install):
    install(race=SOURCE, extra=METRIC)
    found = hexwar.simulate("race", 2, metrics=["twice"], workers=2, out="study")
    assert [row["twice"] for row in found.rows] == [6, 6]
    assert "--metric twice" in found.command and arms("study")[0]["add_ons"] == TOY
    assert '"twice"' in cli("simulate", "race", "--metric", "twise").refusal


def test_two_metrics_of_one_name_clash(cli, install):
    install(race=SOURCE, extra=METRIC, other=METRIC)
    assert all(name in cli("info", "race").refusal for name in ("twice", "extra", "other"))


def test_each_donor_of_a_plugin_lends_its_own_part(cli, install):
    install(extra=DONOR)
    host = write(Path("sandbox"), "stacking.limit = 3")
    for name, limit in (("crowd", 7), ("mob", 9)):
        game = hexwar.load(host, options={"rules.stacking": name})
        assert stock.stacking_limit(game.start(seed=1).game) == limit
    shown = cli("parts", "--json").json
    assert shown["parts"]["stacking"]["crowd"] == ["Seven may stack (1)"]
    assert "crowd" not in {row["host"] for row in shown["rows"]}
    (extra,) = (each for each in cli("plugins", "--json").json if each["name"] == "extra")
    assert extra["adds"]["parts"] == {"crowd": ["stacking"], "mob": ["stacking"]}
    assert "crowd" in cli("play", "crowd").refusal
    assert "combat" in cli("info", host, "--set", "rules.combat=crowd").refusal


def test_a_donor_enters_records_and_studies(cli, install, monkeypatch):
    install(extra=DONOR)
    host = write(Path("sandbox"), "stacking.limit = 3")
    played = (host, "--set", "rules.stacking=crowd", "--bot", "random")
    study = ("simulate", *played, "--workers", 1, "--out", "study", "-n")
    assert cli("play", *played, "--record", "r").status == cli(*study, 1).status == 0
    assert header("r")["add_ons"] == arms("study")[0]["add_ons"] == TOY
    verify = ("replay", "r", "--verify", "--game", host, "--json")
    assert not cli(*verify).json["changed"]
    Path(sys.modules["extra"].__file__).write_text(DONOR + "EDITED = True\n")
    assert "crowd" in cli(*verify).json["changed"] and "crowd" in cli(*study, 2).refusal
    monkeypatch.setenv("HEXWAR_SKIP_PLUGINS", "extra")
    assert "toy 1.0" in cli(*verify).err


@pytest.mark.parametrize(
    ("old", "new", "asked"),
    [
        ('"crowd"', '"rtw"', "rtw"),
        ('"mob"', '"crowd"', "crowd"),
        ('"crowd"', '"stock"', "mob"),
        ('"stacking", seven', '"retreat", seven', "crowd"),
        ("return [", "return [1, ", "crowd"),
    ],
    ids=["a game's name", "twice", "stock", "another slot", "no donor"],
)
def test_a_faulty_donor_is_refused_with_its_plugins_name(cli, install, old, new, asked):
    install(extra=DONOR.replace(old, new))
    host = write(Path("sandbox"), "stacking.limit = 3")
    assert '"extra"' in cli("info", host, "--set", f"rules.stacking={asked}").refusal
    assert cli("info", host).status == 0


@pytest.mark.parametrize(
    ("more", "flags", "used"),
    [
        ("", [], {}),
        ("", ["--variant", "long"], TOY),
        ("", ["--bot", "hare=walker"], TOY),
        (RETITLE, [], TOY),
    ],
    ids=["unused", "variant", "bot", "wrapper"],
)
def test_a_record_and_a_study_name_only_the_add_ons_that_they_used(cli, install, more, flags, used):
    install(race=SOURCE, extra=bots("walker") + variants("long") + METRIC + more)
    cli("play", "race", *flags, "--record", "r")
    cli("simulate", "race", *flags, "-n", 1, "--workers", 1, "--out", "study")
    assert header("r")["add_ons"] == arms("study")[0]["add_ons"] == used


def test_a_record_names_the_add_on_of_a_bot_that_takes_over(cli, install):
    install(race=SOURCE, extra=bots("walker"))
    cli("play", "race", "--bot", "human", "--record", "r", typed="quit")
    cli("play", "--resume", "r", "--bot", "walker")
    lines = list(map(json.loads, Path("r").read_text().splitlines()))
    assert [line["add_ons"] for line in lines if "add_ons" in line] == [{}, TOY]


def test_after_an_add_ons_upgrade_a_study_gives_its_report_but_no_more_games(cli, install):
    install(extra=METRIC)
    played = ("crusader_blocks", "--scenario", "small", "--metric", "twice")
    study = ("simulate", *played, "--workers", 1, "--out", "study", "--json", "-n")
    before = cli(*study, 1).json
    install(version="2.0")
    Path(sys.modules["extra"].__file__).write_text(METRIC + "EDITED = True\n")
    after = cli(*study, 1).json
    assert after["digest"] == before["digest"] and after["warning"] != before["warning"]
    assert "toy 2.0" in cli(*study, 2).err

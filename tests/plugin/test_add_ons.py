"""Installed plugins that add to a game or wrap its hooks are used, or refused by name."""

import sys
from pathlib import Path

import pytest

import hexwar_core as hexwar
from toys import RACE

SOURCE = Path(RACE).read_text()
START = """
from dataclasses import replace
from hexwar_core.api import Variant, hookimpl

class Walker:
    def choose(self, view, actions): return 'walk'
"""
HOOK = f"{START}@hookimpl\n"
RETITLE = f"""{START}
@hookimpl(wrapper=True)
def hexwar_game():
    games = yield
    return [replace(g, title="The long race") if g.name == "race" else g for g in games]
"""


def bots(*names, game="race"):
    offer = ", ".join(f"{name!r}: Walker" for name in names)
    return f"{HOOK}def hexwar_bots(game): return {{{offer}}} if game == {game!r} else None\n"


def variants(*names, game="race"):
    offer = ", ".join(f"Variant({name!r}, options={{'turns.delta': 2}})" for name in names)
    return f"{HOOK}def hexwar_variants(game): return [{offer}] if game == {game!r} else None\n"


def test_one_plugin_adds_variants_and_bots_to_anothers_game(cli, install):
    install(race=SOURCE, extra=bots("walker") + variants("long"))
    played = cli("play", "race", "--variant", "long", "--bot", "walker", "--record", "r", "--json")
    assert played.json["scores"] == {"hare": 6, "tortoise": 6}
    assert cli("replay", "r", "--verify").status == 0


def test_a_wrapper_of_the_game_hook_changes_the_game_that_it_picks(cli, install):
    titles = {game["name"]: game["title"] for game in cli("games", "--json").json}
    install(race=SOURCE, extra=RETITLE)
    assert hexwar.load("race").title == hexwar.load(RACE).title == "The long race"
    now = {game["name"]: game["title"] for game in cli("games", "--json").json}
    assert now == titles | {"race": "The long race"}


@pytest.mark.parametrize("game", ["race", RACE], ids=["installed", "by its path"])
def test_a_wrapper_counts_as_part_of_the_games_code(cli, install, game):
    install(race=SOURCE, extra=RETITLE)
    study = ("simulate", game, "--workers", 1, "--out", "study", "-n")
    assert cli(*study, 1).status == cli(*study, 2).status == 0
    cli("play", game, "--bot", "human", "--record", "r", typed="quit")
    with Path(sys.modules["extra"].__file__).open("a") as file:
        file.write("LONGER = True\n")
    assert "study" in cli(*study, 3).refusal
    assert cli("replay", "r", "--verify", "--game", game, "--json").json["changed"]


def test_a_wrapper_that_comes_or_goes_is_named_as_a_cause_of_other_code(cli, install, monkeypatch):
    cli("play", RACE, "--record", "before")
    install(extra=RETITLE)
    cli("play", RACE, "--record", "after")
    verify = ("--verify", "--game", RACE, "--json")
    assert "add-on toy" in cli("replay", "before", *verify).json["changed"]
    monkeypatch.setenv("HEXWAR_SKIP_PLUGINS", "extra")
    assert "add-on toy" in cli("replay", "after", *verify).json["changed"]


@pytest.mark.parametrize("result", ["[]", "[*games, *games]", "1 / 0"])
def test_a_game_is_not_played_without_a_wrapper_that_failed(cli, install, result):
    install(race=SOURCE, extra=RETITLE[: RETITLE.rindex("return")] + f"return {result}")
    assert "race" in cli("play", "race").refusal


def test_a_wrapped_hook_is_called_once(install):
    counted = "calls = []\n" + HOOK + "def hexwar_bots(game): calls.append(game)"
    wrapper = START + "@hookimpl(wrapper=True)\ndef hexwar_bots(game): return (yield)"
    install(race=SOURCE, extra=counted, outer=wrapper)
    hexwar.load("race")
    assert sys.modules["extra"].calls == ["race"]


@pytest.mark.parametrize(
    ("game", "name", "plugins"),
    [
        ("crusader_scs", "heuristic", {"extra": bots("heuristic", game="crusader_scs")}),
        ("crusader_scs", "no_german_edge", {"a": variants("no_german_edge", game="crusader_scs")}),
        ("race", "walker", {"extra": bots("walker"), "other": bots("walker")}),
        ("race", "long", {"extra": variants("long"), "other": variants("long")}),
        ("race", "long", {"extra": variants("long", "long")}),
        *(("race", name, {"extra": bots(name)}) for name in ("random", "human", "search")),
    ],
    ids=lambda value: value if isinstance(value, str) else len(value),
)
def test_two_bots_or_variants_of_one_name_clash(cli, install, game, name, plugins):
    install(race=SOURCE, **plugins)
    for message in (cli("info", game).refusal, cli("games").err):
        assert all(f'"{word}"' in message for word in (name, *plugins))


def test_a_games_own_hook_clashes_with_its_definition(cli):
    source = SOURCE.replace('title="The race"', 'title="", bots={"walker": int}')
    Path("game.py").write_text(source + bots("walker"))
    assert '"walker"' in cli("info", "game.py").refusal


def test_only_a_classic_games_own_plugin_may_replace_the_stock_bot(cli, install):
    cli("new", "valley")
    start = Path("valley/__init__.py")
    source, own = start.read_text(), bots("heuristic", game="valley")
    start.write_text(source + own)
    assert "walk" in cli("play", "valley", "--seed", 1).err
    start.write_text(source)
    install(extra=own)
    assert '"extra"' in cli("play", "valley").refusal


@pytest.mark.parametrize(
    "source",
    [
        "import no_such_library",
        "def (",
        "raise SystemExit(3)",
        HOOK + "def hexwar_variants(wrong): pass",
        HOOK + "def hexwar_variant(game): pass",
        "def hexwar_bots(game): pass\n" + variants("long"),
        "",
    ],
    ids=["import", "syntax", "exit", "argument", "misspelt hook", "unmarked hook", "no hook"],
)
def test_no_game_is_played_until_a_broken_add_on_is_skipped(cli, install, monkeypatch, source):
    install(race=SOURCE, spoilt=source)
    listing = cli("games", "--json")
    assert "race" in [game["name"] for game in listing.json]
    assert '"spoilt"' in listing.err and listing.err.count("\n") == 1
    for command in (["play", "race"], ["play", RACE], ["play", "spoilt"], ["combat"]):
        assert '"spoilt"' in cli(*command).refusal
    monkeypatch.setenv("HEXWAR_SKIP_PLUGINS", "spoilt")
    assert cli("play", "race", "--json").json["turns"] == 3


def test_a_misspelt_plugin_to_skip_is_refused(cli, monkeypatch):
    monkeypatch.setenv("HEXWAR_SKIP_PLUGINS", "khamsim")
    assert "khamsim" in cli("games").refusal


def test_a_hook_that_crashes_stops_only_the_game_that_it_crashed_for(cli, install):
    install(race=SOURCE, spoilt=HOOK + "def hexwar_bots(game): game == 'race' and 1 / 0")
    run = cli("play", "race")
    assert run.status == 1 and "spoilt.py, line" in run.err
    assert "race" not in [game["name"] for game in cli("games", "--json").json]
    assert "rtw" in [game["name"] for game in cli("games", "--json").json]


def test_a_game_whose_definition_fails_stops_no_other(cli, install):
    install(race=SOURCE, spoilt=HOOK + "def hexwar_game(): 1 / 0")
    assert "ZeroDivisionError" in cli("play", "spoilt").refusal
    assert cli("play", "race", "--json").json["turns"] == 3


def test_two_installed_games_of_one_name_clash(cli, install):
    install(race=SOURCE, second=SOURCE)
    assert '"second"' in cli("play", "race").refusal

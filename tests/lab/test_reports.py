"""A report says what was played, and its commands and links lead to the games that it means."""

import re
import shlex
import shutil
from base64 import b64decode
from itertools import count
from pathlib import Path

import pytest

import hexwar_core as hexwar
from toys import race_with

CHANGES = ["--set", "head_start=2", "--data", "my_data"]
BROKEN = "class Broken:\n    def choose(self, view, actions):\n        raise ValueError('no')\n"


def attached(page):
    return [b64decode(each).decode() for each in re.findall('href="data:.*?,(.*?)"', read(page))]


def read(path):
    return Path(path).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "words",
    [
        ["simulate", "--variant", "nothing"],
        ["compare", "--variant", "bonus=1", "--base", "nothing"],
        ["sweep", "--vary", "bonus=0,1", "--variant", "nothing"],
        ["tournament", "--variant", "nothing", "--bots", "random", "heuristic"],
    ],
    ids=lambda words: words[0],
)
def test_the_scenario_and_every_change_head_the_report(cli, duel, words):
    shutil.copytree(Path(duel).with_name("duel_data"), "duel_data")
    shutil.copytree("duel_data", "my_data")
    Path("game.py").write_text(
        re.sub(r'(scenarios=\(|Scenario\(name=)"duel"', r'\1"dawn"', read(duel))
    )
    said = cli(
        words[0], "game.py", *words[1:], *CHANGES, "-n", 3, "--workers", 1, "--html", "r.html"
    )
    page = read("r.html")
    for top in (said.out.partition("\n\n")[0], page.partition('<p class="finding"')[0]):
        assert all(word in top for word in ("dawn", "nothing", "head_start=2", "my_data"))
    assert ("baseline" in (said.out + page).lower()) == (words[0] == "compare")


def test_only_the_unchanged_game_is_simulated_as_the_baseline(duel):
    plain, changed = hexwar.load(duel), hexwar.load(duel, options={"bonus": 1})
    names = [
        hexwar.simulate(g, 1, workers=1).games_dataframe().variant[0] for g in (plain, changed)
    ]
    assert names == ["baseline", "bonus=1"]


def test_a_bot_class_is_named_by_its_file_in_commands(cli, duel, tmp_path, monkeypatch):
    (tmp_path / "broken_bot.py").write_text(BROKEN)
    monkeypatch.syspath_prepend(tmp_path)
    bot = __import__("broken_bot").Broken
    batch = hexwar.simulate(duel, 1, bots={"red": bot}, workers=1)
    field = hexwar.tournament(duel, [bot, "random"], 1, workers=1)
    for command in (batch.command, batch.failures[0].games[0].command, field.command):
        assert "ValueError: no" in cli(*shlex.split(command)[1:]).err


def test_no_command_is_given_for_what_no_command_can_name(duel):
    class Local:
        def choose(self, view, actions):
            raise ValueError("no")

    both = hexwar.Variant("both", options={"bonus": 1, "boost": 1})
    results = [
        hexwar.simulate(duel, 1, bots=Local, workers=1),
        hexwar.tournament(duel, [Local, "random"], 1, workers=1),
        hexwar.compare(duel, both, 1, workers=1),
        hexwar.simulate(race_with(), 1, workers=1),
        hexwar.compare(duel, "bonus=1", 1, confirm_with=Local, workers=1),
        hexwar.sweep(duel, {"bonus": [0, 1]}, 1, metrics=[lambda state: 1], workers=1),
    ]
    for found in results:
        assert found.command == "" and "<pre>" not in found.to_html()
        assert not any(game.command for failure in found.failures for game in failure.games)


def test_games_with_different_settings_share_no_command(duel):
    games = [hexwar.load("crusader_blocks"), hexwar.load(duel, options={"bonus": 5})]
    found = hexwar.compare(games, "combat.shift=1", 1, workers=1)
    assert (found.command, found.changes) == ("", ["bonus=5 in duel"])


def test_a_report_is_one_file_with_a_typical_game_inside(duel, tmp_path):
    hexwar.compare(duel, "bonus=1", 3, workers=1).to_html(tmp_path / "r.html")
    assert [path.name for path in tmp_path.iterdir()] == ["r.html"]
    assert ["bonus=1" in page for page in attached(tmp_path / "r.html")] == [False, True]


def test_a_comparison_opens_with_one_sentence_and_one_chart(duel):
    found = hexwar.compare(duel, ["bonus=1", "bonus=2", "combat.shift=1"], 10, workers=1)
    top = found.to_html().partition("<h2")[0].partition("<details")[0]
    assert (top.count('class="finding"'), top.count("<figure>"), top.count("<table")) == (1, 1, 1)


def test_results_show_in_a_notebook_and_plot(duel):
    for found in (hexwar.simulate(duel, 3, workers=1), hexwar.odds(duel, 4, 4)):
        shown = found._repr_html_()
        assert "<table" in shown and "<svg" in shown and "<body" not in shown
        assert found.plot().axes


def test_the_sheets_of_events_and_attacks_read_into_pandas(tmp_path):
    table = {"scenario": "small", "turn": 4, "phase": "Combat", "actions": ["target 27.23"]}
    words = {"position": table | {"units": {"7-Hus": "27.22", "27-MG": "27.23"}}, "bots": "random"}
    found = hexwar.simulate("crusader_scs", 2, events=True, workers=1, out=tmp_path, **words)
    log = hexwar.play("crusader_scs", seed=2, **words).state.events
    events, attacks = found.events_dataframe(), found.combats_dataframe()
    assert {"seed", "turn", "phase", "kind", "rule"} <= set(events)
    assert events[events.seed == 2].kind.tolist() == [event.kind for event in log]
    results = [event.facts for event in log if event.kind == "result"]
    own = attacks[attacks.seed == 2]
    assert results and own[["column", "roll", "result"]].to_numpy().tolist() == [
        [each["column"], str(each["roll"]), each["result"]] for each in results
    ]
    assert own.hex.tolist() == [str(e.facts["hex"]) for e in log if e.kind == "fought"]
    with pytest.raises(hexwar.HexwarError, match=r"events\.csv"):
        hexwar.simulate("crusader_scs", 3, out=tmp_path, **words)


def test_a_game_that_goes_another_way_gets_no_page(duel, tmp_path):
    decisions = count()

    class Fickle:
        def choose(self, view, actions):
            return actions[0] if next(decisions) < 2 else "end"

    hexwar.simulate(duel, 1, bots=Fickle, workers=1).to_html(tmp_path / "r.html")
    assert [path.name for path in tmp_path.iterdir()] == ["r.html"]
    assert attached(tmp_path / "r.html") == []


@pytest.mark.parametrize("name", ["simulate", "compare", "sweep", "tournament"])
def test_an_unknown_keyword_is_refused_with_the_nearest_one(duel, name):
    with pytest.raises(TypeError, match=r'"wokers".*"workers"'):
        getattr(hexwar, name)(duel, 1, wokers=1)

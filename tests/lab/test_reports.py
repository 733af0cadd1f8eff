"""A report says what was played, and its commands and links lead to the games that it means."""

import re
import shlex
import shutil
from itertools import count
from pathlib import Path
from urllib.parse import unquote

import pytest

import hexwar_core as hexwar
from toys import race_with

CHANGES = ["--set", "head_start=2", "--data", "my_data"]
BROKEN = "class Broken:\n    def choose(self, view, actions):\n        raise ValueError('no')\n"


def links(page):
    return [page.parent / unquote(link) for link in re.findall('<a href="(.*?)"', read(page))]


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


def test_a_kept_report_still_opens_its_own_games(duel, tmp_path):
    page, kept = tmp_path / "r.html", tmp_path / "kept.html"
    hexwar.simulate(duel, 3, workers=1).to_html(page)
    shutil.copy(page, kept)
    games = list(map(read, links(kept)))
    for _ in range(2):
        hexwar.simulate(hexwar.load(duel, options={"bonus": 9}), 3, workers=1).to_html(page)
    assert games and list(map(read, links(kept))) == games != list(map(read, links(page)))
    assert len(list((tmp_path / "r_games").iterdir())) == 2


def test_a_games_page_that_somebody_changed_is_neither_replaced_nor_linked(duel, tmp_path):
    found, page = hexwar.simulate(duel, 3, workers=1), tmp_path / "r.html"
    found.to_html(page)
    (game,) = links(page)
    game.write_text("my notes")
    found.to_html(page)
    assert (read(game), links(page)) == ("my notes", [])


def test_a_game_that_goes_another_way_gets_no_page(duel, tmp_path):
    decisions = count()

    class Fickle:
        def choose(self, view, actions):
            return actions[0] if next(decisions) < 2 else "end"

    hexwar.simulate(duel, 1, bots=Fickle, workers=1).to_html(tmp_path / "r.html")
    assert [path.name for path in tmp_path.iterdir()] == ["r.html"]
    assert links(tmp_path / "r.html") == []


@pytest.mark.parametrize("name", ["simulate", "compare", "sweep", "tournament"])
def test_an_unknown_keyword_is_refused_with_the_nearest_one(duel, name):
    with pytest.raises(TypeError, match=r'"wokers".*"workers"'):
        getattr(hexwar, name)(duel, 1, wokers=1)

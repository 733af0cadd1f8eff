"""What holds for every bundled game."""

from importlib.metadata import entry_points
from pathlib import Path

import pytest

import hexwar_core as hexwar
from hexwar_core.api import Edit
from hexwar_core.loader import installed, registry
from hexwar_core.plugin.options import STANDARD_OPTIONS

PLUGINS = Path(__file__).parents[1] / "plugins"
GAMES = ["crusader_blocks", "crusader_scs", "falling_crescent", "khamsin", "rtw"]


@pytest.mark.parametrize("name", GAMES)
def test_its_folder_plays_by_path_as_it_does_by_name(name):
    digests = []
    for game in (hexwar.load(name), hexwar.load(PLUGINS / name)):
        state = game.start(seed=1)
        for _ in range(150):
            state.apply(state.legal_actions()[-1])
        digests.append(state.digest())
    assert digests[0] == digests[1]


@pytest.mark.parametrize("name", GAMES)
def test_it_has_each_standard_option_or_says_why_not(name):
    definition, _ = registry.Registry().by_name(name)
    game = hexwar.load(name)
    assert set(STANDARD_OPTIONS) - set(game.settings) == set(definition.not_applicable)
    assert game.scenarios == tuple(definition.scenarios)
    for option, why in definition.not_applicable.items():
        with pytest.raises(hexwar.NotApplicable) as refusal:
            hexwar.load(name, options={option: 1})
        assert why in str(refusal.value)


@pytest.mark.parametrize("name", GAMES)
def test_without_its_plugin_only_that_game_is_gone(name, monkeypatch):
    def others(group):
        return [point for point in entry_points(group=group) if point.name != name]

    monkeypatch.setattr(installed, "entry_points", others)
    left = {game.name for game in registry.Registry().installed()}
    assert left & set(GAMES) == set(GAMES) - {name}


@pytest.mark.parametrize("name", ["crusader_blocks", "crusader_scs", "khamsin"])
def test_its_small_scenario_passes_the_suite_and_its_bot_beats_random_play_there(name):
    fogged = hexwar.load(name, options={"fog.enabled": True})
    report = hexwar.check(fogged, n=3, scenario="small", workers=1)
    assert [check for check in report.checks if not check.passed] == []
    game = hexwar.load(name)
    for side in game.sides:
        bots = {each: "heuristic" if each == side else "random" for each in game.sides}
        assert [hexwar.play(game, "small", seed, bots=bots).winner for seed in (1, 2)] == [side] * 2


@pytest.mark.parametrize(("name", "unit"), [("rtw", "Redif-4"), ("falling_crescent", "T48-1")])
def test_a_users_armies_need_not_fit_the_small_scenario(name, unit, tmp_path):
    for path in (PLUGINS / name / "data").glob("*.csv"):
        if path.name != "setup_small.csv" and f"\n{unit}," in (text := path.read_text("utf-8")):
            (tmp_path / path.name).write_text(text.replace(f"\n{unit},", "\nMine,"), "utf-8")
    ours, theirs = hexwar.load(name), hexwar.load(name, data=tmp_path)
    assert {*ours.scenarios} - {*theirs.scenarios} == {"small"}
    edit = Edit(file="setup_small.csv", row=unit, set={"unit": "Nobody"})
    with pytest.raises(hexwar.HexwarError, match=r"setup_small.csv.*Nobody"):
        hexwar.load(name, [hexwar.Variant("bad", edits=[edit])])

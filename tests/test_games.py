"""What holds for every bundled game."""

from importlib.metadata import entry_points
from pathlib import Path

import pytest

import hexwar_core as hexwar
from hexwar_core.plugin import registry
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

    monkeypatch.setattr(registry, "entry_points", others)
    left = {game.name for game in registry.Registry().installed()}
    assert left & set(GAMES) == set(GAMES) - {name}

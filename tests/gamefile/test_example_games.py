"""The games in `examples/games` load, play to the end and lend what they say."""

import shutil
from pathlib import Path

import pytest

import hexwar_core as hexwar
from hexwar_core.data.maps import parse_zone

GAMES = Path(__file__).parents[2] / "examples" / "games"
THIN_ICE = str(GAMES / "thin_ice")


@pytest.mark.parametrize("folder", sorted(GAMES.iterdir()), ids=lambda folder: folder.name)
def test_each_plays_to_its_end_in_each_scenario(folder):
    cut = -4 if folder.name == "orlo_pass" else 0  # its ten turns are slow
    game = hexwar.load(folder, options={"turns.delta": cut})
    files = [path for path in folder.glob("*.toml") if "[setup]" in path.read_text("utf-8")]
    for scenario in [None, *map(str, files)]:
        assert hexwar.play(game, scenario, seed=1).state.result.level


def test_a_zone_may_list_its_places_with_commas():
    board = hexwar.load(GAMES / "ansel_ridge").board
    places = board.set(board.find(name) for name in ("Upper Ansel", "St Brice", "0101"))
    assert parse_zone(board, "Upper Ansel, St Brice , 0101") == places
    with pytest.raises(hexwar.HexwarError, match='Did you mean "St Brice"'):
        parse_zone(board, "St.Brice")


def test_a_game_files_own_override_is_listed_and_lent_under_its_number(cli):
    rows = " ".join(cli("parts", THIN_ICE).out.split())
    assert "slides a hex farther" in rows
    lent = hexwar.load("crusader_scs", options={"rules.retreat": THIN_ICE})
    games = (hexwar.play(lent, "small", seed=seed).state for seed in range(1, 20))
    slides = (event for game in games for event in game.events if event.kind == "slides")
    assert next(slides).rule == "thin_ice/4"


def test_guns_show_their_bracketed_strength_and_combat_counts_as_fired():
    game = hexwar.load(GAMES / "dravna_crossing")
    assert [game.unit("11-Field").face(steps, ()) for steps in (2, 1)] == ["(4)-1-3", "(2)-1-3"]
    idle = hexwar.check(game, 1, bots="heuristic", workers=1).never_fired
    assert not {"combat.fight", "combat.result"} & set(idle)


def test_an_unread_column_of_places_is_named(cli, caplog):
    folder = shutil.copytree(GAMES / "dravna_crossing", "mine")
    file = Path(folder, "game.toml")
    file.write_text(file.read_text("utf-8").replace('where = "Set-up"', ""), "utf-8")
    assert 'where = "Set-up"' in cli("info", "./mine").err + caplog.text

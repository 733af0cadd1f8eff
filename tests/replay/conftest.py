from functools import cache

import pytest

import hexwar_core as hexwar
from hexwar_core.gamefile.scaffold import write_game
from hexwar_core.records.format import Record
from replay.watching import GAMES, Watched


@pytest.fixture(scope="session")
def watched(tmp_path_factory):
    """One short recorded game of each kind, by its key in `GAMES`."""
    folder = tmp_path_factory.mktemp("watched")

    @cache
    def play(key):
        name, scenario, options = GAMES[key]
        if name is None:
            name = write_game("valley", folder)
        game, path = hexwar.load(name, options=options), folder / f"{key}.jsonl"
        hexwar.play(game, scenario, Watched.SEED, record=path)
        return Watched(game, Record(path))

    return play

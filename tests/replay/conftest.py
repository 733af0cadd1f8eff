from functools import cache

import pytest

import hexwar_core as hexwar
from hexwar_core.files.saving import write_folder
from hexwar_core.gamefile.scaffold import new_files
from hexwar_core.records.format import Record
from replay.watching import GAMES, Brawler, Watched


@pytest.fixture(scope="session")
def watched(tmp_path_factory):
    """One short recorded game of each kind, by its key in `GAMES`."""
    folder = tmp_path_factory.mktemp("watched")

    @cache
    def play(key):
        name, scenario, options = GAMES[key]
        if name is None:
            write_folder(name := folder / "valley", new_files("valley"))
        game, path = hexwar.load(name, options=options), folder / f"{key}.jsonl"
        hexwar.play(game, scenario, Watched.SEED, bots=Brawler, record=path)
        return Watched(game, Record(path))

    return play

"""`play`: one game, with the files that it is read from and saved to."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from hexwar_core.bots.human import say
from hexwar_core.bots.lookup import Bots, by_name, by_side
from hexwar_core.errors import HexwarError
from hexwar_core.match.match import Match
from hexwar_core.match.narrator import Narrator
from hexwar_core.match.outcome import Outcome
from hexwar_core.match.setup import Setup, with_scenario
from hexwar_core.plugin.game import Game
from hexwar_core.records.code_and_data import game_of
from hexwar_core.records.format import Record
from hexwar_core.records.viewer import keeping_secrets
from hexwar_core.records.writer import lock_record, new_record, refuse_to_overwrite


@dataclass(frozen=True)
class RecordFiles:
    """The arguments `record`, `resume` and `overwrite` of `play`."""

    record: Path | None = None
    resume: Path | None = None
    overwrite: bool = False


def play(
    game: Game | str | Path | None = None,
    scenario: str | None = None,
    seed: int | None = None,
    *,
    bots: Bots = None,
    record: str | Path | None = None,
    resume: str | Path | None = None,
    overwrite: bool = False,
    bot_timeout: float | None = None,
    position: str | Path | Mapping[str, Any] | None = None,
    at: int | None = None,
) -> Outcome:
    """Play one game.

    Args:
        game: A loaded game, or its name or path. With `resume` it may be left out.
        scenario: Its name; by default the first.
        seed: Fixes the dice and the bots; by default a random one.
        bots: One bot for all sides, or a dict by side. A bot is a name, `FILE.py:Class`,
            `cmd:PROGRAM`, a class or an object with `choose`. The default is `heuristic`.
        record: A new file to write the game to. Without it, a game that a person plays is saved
            to a new file in the current folder.
        resume: A record to go on with. Play is appended to it, unless `record` is given.
        overwrite: Whether `record` may replace a file.
        bot_timeout: The seconds that a bot may take over one decision. By default a program has
            60, and a Python bot has no limit.
        position: Where to start: a position file, its content, or a record.
        at: In a record, after how many decisions; by default all.
    """
    if game is None and resume is None:
        raise HexwarError("Name a game to play, or a record to resume.")
    loaded, source = (game, game.name) if isinstance(game, Game) else (None, game or "")
    setup = Setup(source, scenario=scenario, bots=bots, bot_timeout=bot_timeout)
    if (position, at) != (None, None):
        if resume is not None:
            raise HexwarError("A game that is resumed goes on from its own position.")
        setup = Setup.of(game or "", scenario=scenario, bots=bots, bot_timeout=bot_timeout)
        loaded, setup = None, replace(setup, position=position, at=at)
    written, read = (None if file is None else Path(file) for file in (record, resume))
    files = RecordFiles(written, read, overwrite)
    with open_match(setup, seed, files, loaded) as (match, path):
        for note in match.notes:
            logging.getLogger("hexwar").warning("%s", note)
        return match.play(path, Narrator(match, None).watch)


@contextmanager
def open_match(
    setup: Setup,
    seed: int | None,
    files: RecordFiles,
    game: Game | None = None,
    viewer: str | None = None,
) -> Iterator[tuple[Match, Path | None]]:
    """Yield a match and the file to record it in, which nobody else can write meanwhile."""
    with ExitStack() as stack:
        path = files.record or files.resume
        if path is not None:
            stack.enter_context(lock_record(path))
        stack.enter_context(keeping_secrets(files.resume or path, viewer))
        if files.resume is None:
            stored, game = None, with_scenario(game or setup.load(), setup.scenario)
        else:
            stored = Record(files.resume)
            game = game or game_of(stored, setup.name or None, setup.variants, setup.data)
            setup, seed = _as_recorded(stored, game, setup, seed), stored.header.seed
        in_place = stored and path and stored.path.resolve() == path.resolve()
        if path is not None and not (in_place or files.overwrite):
            refuse_to_overwrite(path)
        match = Match(setup, seed, game, viewer)
        if stored is not None:
            match.resume(stored)
        is_named_here = path is None and bool(match.people)
        if is_named_here:
            path = stack.enter_context(new_record(game.name))
            stack.enter_context(keeping_secrets(path, viewer))
            say(f"This game will be saved in {path}.")
        try:
            yield match, path
        finally:
            if is_named_here and match.saved:
                say(f"The game is saved in {path}.")


def _as_recorded(stored: Record, game: Game, setup: Setup, seed: int | None) -> Setup:
    """The set-up with the record's scenario, and its last players where no others are named."""
    header = stored.header
    for name, value in {"game": game.name, "scenario": setup.scenario, "seed": seed}.items():
        if value not in (None, had := getattr(header, name)):
            own = f"its own {name}" if name == "seed" else f"the {name} {had}"
            raise HexwarError(f"{stored.path} has {own}; it cannot become {value}.")
    if changed := [key for key, value in header.options.items() if game.settings.get(key) != value]:
        raise HexwarError(f'{stored.path} was played with another value of "{changed[0]}".')
    specs = by_side(game, setup.bots)
    for side, name in stored.players[-1].items():
        if side not in specs and not by_name(game, name):
            raise HexwarError(
                f"In {stored.path}, {side} was played by {name}. A record never runs code by "
                f"itself, so name a bot again with --bot {side}=BOT."
            )
        specs.setdefault(side, name)
    return replace(setup, scenario=header.scenario, bots=specs)

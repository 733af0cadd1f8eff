"""`RunOptions`: how a study is run. And the keywords that every kind of study takes."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias, TypedDict

from hexwar_core.bots.lookup import Bots
from hexwar_core.errors import HexwarError, unknown
from hexwar_core.match.setup import GameSpec, Setup, with_scenario
from hexwar_core.plugin.game import Game

Progress: TypeAlias = Callable[[int, int], object]
Notify: TypeAlias = Callable[[str], object]


@dataclass(frozen=True)
class RunOptions:
    """Where games are played and stored, as `simulate` describes. None of it changes a result."""

    workers: int | None = None
    scheduler: str | None = None
    out: str | Path | None = None
    progress: Progress | None = None
    notify: Notify | None = None
    events: bool = False

    def __post_init__(self) -> None:
        if self.scheduler is not None and self.workers is not None:
            raise HexwarError("Give a number of workers or a scheduler, not both.")
        if self.events and self.out is None:
            raise HexwarError("--events adds a sheet to a study's folder, so it needs --out DIR.")

    def remark(self, text: str) -> None:
        if self.notify is not None:
            self.notify(text)


class RunKeywords(TypedDict, total=False):
    """The fields of `RunOptions`."""

    workers: int | None
    scheduler: str | None
    out: str | Path | None
    progress: Progress | None
    notify: Notify | None
    events: bool


class TournamentKeywords(RunKeywords, total=False):
    """Those, and the parts of a `Setup` but its bots."""

    options: Mapping[str, Any] | None
    data: str | Path | None
    scenario: str | None
    bot_timeout: float | None


class StudyKeywords(TournamentKeywords, total=False):
    bots: Bots
    bot_seed: int | None
    position: str | Path | Mapping[str, Any] | None
    at: int | None


def run_options(
    function: Callable[..., object], keywords: Mapping[str, Any], allowed: type = StudyKeywords
) -> RunOptions:
    """The options among a function's `**keywords`. Any keyword that is not `allowed` is refused."""
    names = [*list(inspect.signature(function).parameters)[:-1], *allowed.__annotations__]
    if strays := [name for name in keywords if name not in names]:
        raise TypeError(unknown("keyword", strays[0], names, f"{function.__name__}()"))
    return RunOptions(**{k: v for k, v in keywords.items() if k in RunKeywords.__annotations__})


def several(given: Any) -> list[Any]:
    """One thing or several, as a list. A dict of options is one thing."""
    is_many = isinstance(given, Iterable) and not isinstance(given, str | Mapping)
    return list(given) if is_many else [given]


def setup_of(game: GameSpec, keywords: Mapping[str, Any]) -> Setup:
    """A game's setup, with those of the keywords that say what is played."""
    parts = {k: v for k, v in keywords.items() if k not in RunKeywords.__annotations__}
    return Setup.of(game, **parts)


def loaded_game(game: GameSpec, keywords: Mapping[str, Any]) -> Game:
    """The game of `setup_of`. One that was given loaded, and is not changed, is not read again."""
    changed = any(keywords.get(k) not in (None, {}) for k in ("options", "data", "position", "at"))
    if isinstance(game, Game):
        game = with_scenario(game, keywords.get("scenario"))
    return game if isinstance(game, Game) and not changed else setup_of(game, keywords).load()

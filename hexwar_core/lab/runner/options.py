"""`RunOptions`: the keywords that every kind of study takes."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from inspect import signature
from pathlib import Path
from typing import Any, Self, TypedDict

from hexwar_core.bots.lookup import Bots
from hexwar_core.errors import HexwarError, unknown
from hexwar_core.match.setup import GameSpec, Setup, with_scenario
from hexwar_core.plugin.game import Game


class TournamentKeywords(TypedDict, total=False):
    """The fields of `RunOptions`, and the parts of a `Setup` but its bots."""

    workers: int | None
    scheduler: str | None
    out: str | Path | None
    progress: Callable[[int, int], object] | None
    notify: Callable[[str], object] | None
    events: bool
    options: Mapping[str, Any] | None
    data: str | Path | None
    scenario: str | None
    bot_timeout: float | None


class StudyKeywords(TournamentKeywords, total=False):
    bots: Bots
    bot_seed: int | None
    position: str | Path | Mapping[str, Any] | None
    at: int | None


@dataclass(frozen=True)
class RunOptions:
    """Where games are played and stored, as `simulate` describes.

    Attributes:
        played: The other keywords, which say what is played.
    """

    played: Mapping[str, Any]
    workers: int | None = None
    scheduler: str | None = None
    out: str | Path | None = None
    progress: Callable[[int, int], object] | None = None
    notify: Callable[[str], object] | None = None
    events: bool = False

    @classmethod
    def of(
        cls, study: Callable[..., object], given: Mapping[str, Any], allowed: type = StudyKeywords
    ) -> Self:
        """From a study's `**keywords`. Any keyword that is not `allowed` is refused."""
        names = [*list(signature(study).parameters)[:-1], *allowed.__annotations__]
        if strays := [name for name in given if name not in names]:
            raise TypeError(unknown("keyword", strays[0], names, f"{study.__name__}()"))
        own = {name: value for name, value in given.items() if name in cls.__annotations__}
        run = cls({name: value for name, value in given.items() if name not in own}, **own)
        if run.scheduler is not None and run.workers is not None:
            raise HexwarError("Give a number of workers or a scheduler, not both.")
        if run.events and run.out is None:
            raise HexwarError("--events adds a sheet to a study's folder, so it needs --out DIR.")
        return run

    def setup(self, game: GameSpec) -> Setup:
        return Setup.of(game, **self.played)

    def load(self, game: GameSpec) -> Game:
        """The game of `setup`. One that was given loaded, and is not changed, is not read again."""
        changes = map(self.played.get, ("options", "data", "position", "at"))
        if isinstance(game, Game) and all(each in (None, {}) for each in changes):
            return with_scenario(game, self.played.get("scenario"))
        return self.setup(game).load()

    def remark(self, text: str) -> None:
        if self.notify is not None:
            self.notify(text)


def several(given: Any) -> list[Any]:
    """One thing or several, as a list. A dict of options is one thing."""
    is_many = isinstance(given, Iterable) and not isinstance(given, str | Mapping)
    return list(given) if is_many else [given]

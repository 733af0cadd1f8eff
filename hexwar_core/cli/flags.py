"""The flags that several commands take. A group of them is one argument: `rules: GameFlags`."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from hexwar_core.bots.lookup import parse_bots
from hexwar_core.errors import HexwarError
from hexwar_core.loader.registry import Registry
from hexwar_core.match.setup import Setup
from hexwar_core.plugin.variants import parse_setting

GameName = Annotated[str, typer.Argument(metavar="GAME", help="A game's name, folder or file.")]
Games = Annotated[
    list[str] | None,
    typer.Argument(metavar="[GAME]...", help="Names, folders or .py files; by default all games."),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]
Html = Annotated[Path | None, typer.Option(metavar="FILE", help="Write the report as one page.")]
Scenario = Annotated[str | None, typer.Option(metavar="NAME", help="By default the first.")]
Variants = Annotated[
    list[str] | None,
    typer.Option("--variant", metavar="NAME|FILE", help="A named variant, or a .toml or .py file."),
]
Data = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Your own data files, in place of the game's.")
]
BotNames = Annotated[
    list[str] | None,
    typer.Option(
        "--bot",
        metavar="[SIDE=]BOT",
        help="heuristic, search, random, human, a plugin's, FILE.py:Class or cmd:PROGRAM.",
    ),
]
BotTimeout = Annotated[
    float | None,
    typer.Option(metavar="SECONDS", help="How long a bot may take over one decision."),
]
Count = Annotated[int, typer.Option("-n", metavar="N", help="How many games.")]
FirstSeed = Annotated[int, typer.Option("--seed", metavar="N", help="The first game's seed.")]
Workers = Annotated[
    int | None, typer.Option(metavar="K", help="How many processes; by default one for each core.")
]


@dataclass(frozen=True)
class PositionFlags:
    """Where play starts, if not at the scenario's set-up."""

    position: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Start from a typed position or a record.")
    ] = None
    at: Annotated[int | None, typer.Option(metavar="N", help="In a record: N decisions in.")] = None


@dataclass(frozen=True)
class GameFlags:
    """The changes to a game's rules and data."""

    variant: Variants = None
    settings: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Set an option.")
    ] = None
    data: Data = None

    def setup(self, game: str, **fields: Any) -> Setup:
        """`fields` are any others of a `Setup`."""
        options = by_key(self.settings, "--set")
        return Setup(game, tuple(self.variant or ()), options, self.data, **fields)

    def setups(self, games: list[str] | None) -> list[Setup]:
        """For each of some games, or else of those that are installed."""
        return list(map(self.setup, games or Registry().names()))


@dataclass(frozen=True)
class SetupFlags(PositionFlags, GameFlags):
    """All that says what is played, and who plays it."""

    scenario: Scenario = None
    bot: BotNames = None
    bot_timeout: BotTimeout = None
    bot_seed: Annotated[
        int | None, typer.Option(metavar="N", help="Fix the bots' seed, so that only dice vary.")
    ] = None

    def setup(self, game: str, **fields: Any) -> Setup:
        names = ("scenario", "bot_timeout", "bot_seed", "position", "at")
        fields |= {name: getattr(self, name) for name in names}
        return super().setup(game, bots=parse_bots(self.bot or ()) or None, **fields)


def refuse_flags(flags: Mapping[str, object], reason: str) -> None:
    """Refuse the first of these flags that was given, with its name and then the reason."""
    for flag, value in flags.items():
        if value is not None and value is not False:
            raise HexwarError(f"{flag} {reason}.")


def by_key(texts: list[str] | None, flag: str) -> dict[str, str]:
    """The `KEY=VALUE` texts of one flag, which may not contradict each other."""
    found: dict[str, str] = {}
    for name, value in map(parse_setting, texts or ()):
        if found.setdefault(name, value) != value:
            raise HexwarError(f'{flag} gives "{name}" twice: {found[name]} and {value}.')
    return found

"""The flags that several commands take. A group of them is one argument: `rules: GameFlags`."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

import typer

from hexwar_core.bots.lookup import parse_bots
from hexwar_core.errors import HexwarError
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
Settings = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Set an option.")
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
class PlayerFlags:
    """The scenario, and who plays it."""

    scenario: Scenario = None
    bot: BotNames = None
    bot_timeout: BotTimeout = None
    bot_seed: Annotated[
        int | None, typer.Option(metavar="N", help="Fix the bots' seed, so that only dice vary.")
    ] = None


@dataclass(frozen=True)
class PositionFlags:
    """Where play starts, if not at the scenario's set-up."""

    position: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Start from a typed position or a record.")
    ] = None
    at: Annotated[int | None, typer.Option(metavar="N", help="In a record: after N decisions.")] = (
        None
    )

    def apply(self, setup: Setup) -> Setup:
        return replace(setup, position=self.position, at=self.at)


@dataclass(frozen=True)
class GameFlags:
    """The changes to a game's rules and data."""

    variant: Variants = None
    settings: Settings = None
    data: Data = None

    def setup(self, game: str, players: PlayerFlags | None = None) -> Setup:
        players, variants = players or PlayerFlags(), tuple(self.variant or ())
        options, bots = by_key(self.settings, "--set"), parse_bots(players.bot or ()) or None
        setup = Setup(game, variants, options, self.data, players.scenario, bots)
        return replace(setup, bot_timeout=players.bot_timeout, bot_seed=players.bot_seed)


def by_key(texts: list[str] | None, flag: str) -> dict[str, str]:
    """The `KEY=VALUE` texts of one flag, which may not contradict each other."""
    found: dict[str, str] = {}
    for name, value in map(parse_setting, texts or ()):
        if found.setdefault(name, value) != value:
            raise HexwarError(f'{flag} gives "{name}" twice: {found[name]} and {value}.')
    return found

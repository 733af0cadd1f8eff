"""The arguments and flags that several commands take."""

from __future__ import annotations

import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from hexwar_core.plugin.game import Game

GameName = Annotated[str, typer.Argument(metavar="GAME", help="A game's name, folder or file.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]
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
class Setup:
    """A game as the command line names it."""

    game: str
    variants: list[str] | None = None
    settings: list[str] | None = None
    data: Path | None = None

    def load(self) -> Game:
        from hexwar_core.plugin.loading import load
        from hexwar_core.plugin.variants import parse_setting

        options = dict(map(parse_setting, self.settings or ()))
        return load(self.game, self.variants or (), options, self.data)

    def play_command(self, scenario: str, seed: int, bots: Mapping[str, object]) -> str:
        """The command that plays one game again."""
        words = ["hexwar", "play", self.game, "--scenario", scenario, "--seed", str(seed)]
        flags = {
            "--variant": self.variants,
            "--set": self.settings,
            "--data": [self.data] if self.data else None,
            "--bot": [f"{side}={bot}" for side, bot in bots.items()],
        }
        for flag, values in flags.items():
            words += [word for value in values or () for word in (flag, str(value))]
        return shlex.join(words)

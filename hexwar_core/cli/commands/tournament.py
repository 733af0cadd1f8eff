from typing import Annotated, Any

import typer

from hexwar_core.cli import parsing
from hexwar_core.cli.batch import RunFlags
from hexwar_core.cli.flags import BotTimeout, GameFlags, GameName, Scenario
from hexwar_core.lab.experiments.tournament import tournament


class Command(parsing.Command):
    """Reads `--bots A B` as `--bots A --bots B`, since a flag takes a fixed number of words."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        words: list[str] = []
        listing = False
        for word in args:
            if word.startswith("-"):
                listing = word.partition("=")[0] == "--bots"
            elif listing and words[-1] != "--bots":
                words.append("--bots")
            words.append(word)
        return super().parse_args(ctx, words)


def command(
    game: GameName,
    bots: Annotated[list[str], typer.Option(metavar="A B...", help="Two bots or more.")],
    n: Annotated[
        int, typer.Option("-n", metavar="N", help="Seeds; each pair plays each on both sides.")
    ] = 100,
    scenario: Scenario = None,
    *,
    rules: GameFlags,
    bot_timeout: BotTimeout = None,
    run: RunFlags,
) -> None:
    """Play every pair of bots on both sides of the same seeds, and rate them."""
    run.study(tournament, rules.setup(game, scenario=scenario, bot_timeout=bot_timeout), bots, n)

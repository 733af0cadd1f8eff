from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from hexwar_core.cli.batch import (
    Out,
    Scheduler,
    finish,
    watching,
)
from hexwar_core.cli.flags import (
    BotTimeout,
    FirstSeed,
    GameFlags,
    GameName,
    Html,
    Json,
    Scenario,
    Workers,
)
from hexwar_core.cli.output import remark


class Command(TyperCommand):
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
    seed: FirstSeed = 1,
    *,
    rules: GameFlags,
    bot_timeout: BotTimeout = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    out: Out = None,
    html: Html = None,
    json: Json = False,
) -> None:
    """Play every pair of bots on both sides of the same seeds, and rate them."""
    from hexwar_core.lab.experiments.tournament import tournament

    with watching(out, html) as watchers:
        found = tournament(
            rules.setup(game), bots, n, scenario=scenario, seed=seed,
            bot_timeout=bot_timeout, workers=workers, scheduler=scheduler, out=out, **watchers,
        )  # fmt: skip
    if times := ", ".join(f"{bot} {time:.3f}" for bot, time in found.cpu_seconds.items()):
        remark(f"CPU seconds for a game: {times}.")
    finish(found, json, html)

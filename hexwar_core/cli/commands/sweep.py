from typing import Annotated

import typer

from hexwar_core.cli.batch import (
    Metrics,
    Out,
    Scheduler,
    finish,
    watching,
)
from hexwar_core.cli.flags import (
    BotNames,
    BotTimeout,
    FirstSeed,
    GameFlags,
    GameName,
    Html,
    Json,
    PlayerFlags,
    Scenario,
    Workers,
    by_key,
)


def command(
    game: GameName,
    vary: Annotated[
        list[str], typer.Option(metavar="KEY=A,B|KEY=0..2", help="An option and its values.")
    ],
    n: Annotated[int, typer.Option("-n", metavar="N", help="Games for each combination.")] = 200,
    scenario: Scenario = None,
    seed: FirstSeed = 1,
    bot: BotNames = None,
    *,
    rules: GameFlags,
    metric: Metrics = None,
    bot_timeout: BotTimeout = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    out: Out = None,
    html: Html = None,
    json: Json = False,
) -> None:
    """Cross options on the same seeds, and say which setting balances the game."""
    from hexwar_core.lab.experiments.sweep import sweep

    setup = rules.setup(game)
    bots = rules.setup(game, PlayerFlags(bot=bot)).bots
    with watching(out, html) as watchers:
        found = sweep(
            setup, by_key(vary, "--vary"), n, scenario=scenario, seed=seed, bots=bots,
            metrics=metric or (), workers=workers, scheduler=scheduler, out=out,
            bot_timeout=bot_timeout, **watchers,
        )  # fmt: skip
    finish(found, json, html)

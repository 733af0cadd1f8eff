from hexwar_core.cli.batch import Html, Metrics, Out, Scheduler, finish, players, recipe, watching
from hexwar_core.cli.flags import (
    BotNames,
    BotTimeout,
    Count,
    Data,
    FirstSeed,
    GameName,
    Json,
    Scenario,
    Settings,
    Variants,
    Workers,
)


def command(
    game: GameName,
    n: Count = 100,
    scenario: Scenario = None,
    seed: FirstSeed = 1,
    bot: BotNames = None,
    variant: Variants = None,
    settings: Settings = None,
    data: Data = None,
    metric: Metrics = None,
    bot_timeout: BotTimeout = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    out: Out = None,
    html: Html = None,
    json: Json = False,
) -> None:
    """Play many games, and estimate win rates and other measures with 95% intervals."""
    from hexwar_core.lab.experiments.simulate import simulate

    setup = recipe(game, variant, settings, data)
    bots = players([setup], bot)
    with watching(out, html) as watchers:
        found = simulate(
            setup, n, scenario=scenario, seed=seed, bots=bots, metrics=metric or (),
            workers=workers, scheduler=scheduler, out=out,
            bot_timeout=bot_timeout, **watchers,
        )  # fmt: skip
    finish(found, json, html)

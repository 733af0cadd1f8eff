from hexwar_core.cli.batch import Metrics, Out, Scheduler, finish, watching
from hexwar_core.cli.flags import (
    BotNames,
    BotTimeout,
    Count,
    FirstSeed,
    GameFlags,
    GameName,
    Html,
    Json,
    PlayerFlags,
    Scenario,
    Workers,
)


def command(
    game: GameName,
    n: Count = 100,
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
    """Play many games, and estimate win rates and other measures with 95% intervals."""
    from hexwar_core.lab.experiments.simulate import simulate

    setup = rules.setup(game)
    bots = rules.setup(game, PlayerFlags(bot=bot)).bots
    with watching(out, html) as watchers:
        found = simulate(
            setup, n, scenario=scenario, seed=seed, bots=bots, metrics=metric or (),
            workers=workers, scheduler=scheduler, out=out,
            bot_timeout=bot_timeout, **watchers,
        )  # fmt: skip
    finish(found, json, html)

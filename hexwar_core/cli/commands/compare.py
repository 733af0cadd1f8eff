from typing import Annotated

import typer

from hexwar_core.cli.batch import (
    Metrics,
    Out,
    Scheduler,
    finish,
    installed,
    watching,
)
from hexwar_core.cli.flags import (
    BotNames,
    BotTimeout,
    Data,
    FirstSeed,
    GameFlags,
    Games,
    Html,
    Json,
    Scenario,
    Settings,
    Workers,
)


def command(
    variant: Annotated[
        list[str],
        typer.Option(metavar="NAME|FILE|KEY=VALUE", help="One arm. A comma joins several in one."),
    ],
    games: Games = None,
    n: Annotated[
        int | None,
        typer.Option("-n", metavar="N", help="Pairs of games (200); with --precision, the most."),
    ] = None,
    precision: Annotated[
        float | None,
        typer.Option(metavar="P", help="Play until win rates are known to within P, as in 0.03."),
    ] = None,
    scenario: Scenario = None,
    seed: FirstSeed = 1,
    bot: BotNames = None,
    settings: Settings = None,
    base: Annotated[
        list[str] | None, typer.Option(metavar="NAME|FILE", help="A variant for every arm.")
    ] = None,
    data: Data = None,
    metric: Metrics = None,
    jitter: Annotated[
        bool, typer.Option("--jitter", help="Repeat with reconstructed counter values perturbed.")
    ] = False,
    jitter_draws: Annotated[
        int | None, typer.Option(metavar="K", help="How many such repeats (3).")
    ] = None,
    also_bot: Annotated[
        list[str] | None, typer.Option(metavar="BOT", help="Repeat with this bot on every side.")
    ] = None,
    confirm_with: Annotated[
        list[str] | None,
        typer.Option(metavar="BOT", help="Say whether each finding holds with this bot."),
    ] = None,
    bot_timeout: BotTimeout = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    out: Out = None,
    html: Html = None,
    json: Json = False,
) -> None:
    """Play a baseline and variants on the same seeds, and say what each variant changes."""
    from hexwar_core.bots.lookup import parse_bots
    from hexwar_core.lab.experiments.compare import compare

    names = games or installed()
    setups = [GameFlags(base, settings).setup(name) for name in names]
    with watching(out, html) as watchers:
        found = compare(
            setups, variant, n, precision=precision, data=data, scenario=scenario, seed=seed,
            bots=parse_bots(bot or ()) or None, metrics=metric or (),
            jitter=jitter if jitter_draws is None else jitter_draws, other_bots=also_bot or (),
            workers=workers, scheduler=scheduler, out=out,
            confirm_with=confirm_with or (), bot_timeout=bot_timeout, **watchers,
        )  # fmt: skip
    finish(found, json, html)

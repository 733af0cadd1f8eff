import typer

from hexwar_core.cli.flags import (
    BotNames,
    Count,
    Data,
    FirstSeed,
    GameName,
    Json,
    Scenario,
    Settings,
    Setup,
    Variants,
    Workers,
)
from hexwar_core.cli.output import print_json, print_table, progress_bar


def command(
    game: GameName,
    n: Count = 12,
    scenario: Scenario = None,
    seed: FirstSeed = 1,
    bot: BotNames = None,
    variant: Variants = None,
    settings: Settings = None,
    data: Data = None,
    workers: Workers = None,
    json: Json = False,
) -> None:
    """Run the conformance suite, over every scenario, under random and heuristic play."""
    from hexwar_core.bots.lookup import parse_bots
    from hexwar_core.checks.conformance import check

    loaded = Setup(game, variant, settings, data).load()
    bots = parse_bots(loaded, bot or ())
    with progress_bar("Checking", n) as tick:
        report = check(
            loaded, n, scenario=scenario, seed=seed, bots=bots, workers=workers, progress=tick
        )
    if json:
        print_json(report.to_dict())
    else:
        rows = [[c.name, "ok" if c.passed else "FAILED", c.detail] for c in report.checks]
        print_table(["Check", "Verdict", "Detail"], rows)
        print(f"\nRules that never fired: {', '.join(report.never_fired) or 'none'}.")
        print(f"{loaded.name} {'passed' if report.passed else 'failed'}, over {n:,} games.")
    if not report.passed:
        raise typer.Exit(1)

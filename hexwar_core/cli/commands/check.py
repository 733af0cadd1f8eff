from itertools import count

import typer

from hexwar_core.bots.lookup import parse_bots
from hexwar_core.checks.conformance import check
from hexwar_core.cli import flags
from hexwar_core.cli.output import print_json, print_table, progress_bar


def command(
    game: flags.GameName,
    n: flags.Count = 12,
    scenario: flags.Scenario = None,
    seed: flags.FirstSeed = 1,
    bot: flags.BotNames = None,
    *,
    rules: flags.GameFlags,
    workers: flags.Workers = None,
    json: flags.Json = False,
) -> None:
    """Run the conformance suite, over every scenario, under random and heuristic play."""
    loaded = rules.setup(game).load()
    bots = parse_bots(bot or ())
    done = count(1)
    with progress_bar() as bar:
        report = check(
            loaded,
            n,
            scenario=scenario,
            seed=seed,
            bots=bots,
            workers=workers,
            progress=lambda: bar(next(done), n),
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

from __future__ import annotations

from typing import TYPE_CHECKING

import typer

from hexwar_core.cli.output import print_json, print_table, progress_bar, provenance_warning, remark
from hexwar_core.cli.shared import (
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

if TYPE_CHECKING:
    from hexwar_core.lab.simulation import Simulation
    from hexwar_core.lab.statistics import Estimate


def command(
    game: GameName,
    n: Count = 100,
    scenario: Scenario = None,
    seed: FirstSeed = 1,
    bot: BotNames = None,
    variant: Variants = None,
    settings: Settings = None,
    data: Data = None,
    workers: Workers = None,
    json: Json = False,
) -> None:
    """Play many games, and estimate win rates and other measures with 95% intervals."""
    from hexwar_core.bots.lookup import assign, parse_bots
    from hexwar_core.lab.simulation import simulate

    setup = Setup(game, variant, settings, data)
    loaded = setup.load()
    bots = assign(loaded, parse_bots(loaded, bot or ()))
    with progress_bar("Playing", n) as tick:
        found = simulate(
            loaded, n, scenario=scenario, seed=seed, bots=bots, workers=workers, progress=tick
        )
    warning = provenance_warning(loaded)
    if json:
        print_json(found.to_dict() | {"warning": warning})
    else:
        _show(found, seed, warning)
    causes: dict[str, list[int]] = {}
    for row in found.rows:
        if "error" in row:
            causes.setdefault(row["error"], []).append(row["seed"])
    for cause, seeds in causes.items():
        remark(f"{len(seeds)} failed: {cause}")
        remark(f"  To see it again: {setup.play_command(found.scenario, seeds[0], bots)}")
    if found.failed:
        raise typer.Exit(1)


def _show(found: Simulation, seed: int, warning: str) -> None:
    players = ", ".join(f"{side}: {bot}" for side, bot in found.bots.items())
    seeds = f"seeds {seed} to {seed + found.games - 1}"
    print(f"{found.game}, {found.scenario}: {found.games:,} games, {seeds} ({players})\n")
    failed = [("Failed", found.failed)] if found.failed else []
    print_table(["Result", ">Games"], [*found.levels.items(), *failed])
    print()
    rows = [[name, *_figures(name, estimate)] for name, estimate in found.metrics.items()]
    print_table(["Metric", ">Mean", ">95% interval"], rows)
    if warning:
        print(f"\n{warning}")


def _figures(name: str, estimate: Estimate) -> tuple[str, str]:
    from hexwar_core.lab.metrics import is_share

    mean, low, high = (
        "-" if value is None else f"{value:.1%}" if is_share(name) else f"{value:.2f}"
        for value in (estimate.mean, estimate.low, estimate.high)
    )
    return mean, "-" if estimate.low is None else f"{low} to {high}"

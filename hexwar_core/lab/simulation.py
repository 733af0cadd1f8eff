"""Many games of one set-up, with an interval for each figure."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from hashlib import blake2b
from pathlib import Path
from typing import Any

from hexwar_core.bots.lookup import Bots, BotSpec, assign, bot_name, seat
from hexwar_core.errors import HexwarError, IllegalAction, RuleError
from hexwar_core.lab.match import run
from hexwar_core.lab.metrics import COUNTED_EVENTS, estimate, measure, metric_names
from hexwar_core.lab.pool import run_all
from hexwar_core.lab.statistics import Estimate
from hexwar_core.plugin.game import Game
from hexwar_core.plugin.loading import load


@dataclass(frozen=True)
class Simulation:
    """The results of a batch. A failed game is counted, and left out of every estimate.

    Attributes:
        game: The game's name.
        scenario: The scenario's name.
        bots: Who played each side.
        games: How many games were started.
        wins: How many each side won.
        draws: How many were drawn.
        failed: How many crashed or stalled.
        levels: How many ended at each level of victory.
        metrics: Each standard metric, with its 95% interval.
        digest: A fingerprint of every game's end, the same for any number of workers.
        rows: For each game, its seed, winner, level, digest and metrics, or its `error`.
    """

    game: str
    scenario: str
    bots: dict[str, str]
    games: int
    wins: dict[str, int]
    draws: int
    failed: int
    levels: dict[str, int]
    metrics: dict[str, Estimate]
    digest: str
    rows: list[dict[str, Any]]

    def to_dict(self) -> dict[str, Any]:
        """What `hexwar simulate --json` prints."""
        data = asdict(self)
        failures = [row for row in data.pop("rows") if "error" in row]
        return data | {"failures": failures}


@dataclass(frozen=True)
class _OneGame:
    game: Game
    scenario: str
    bots: Mapping[str, BotSpec]

    def __call__(self, seed: int) -> dict[str, Any]:
        try:
            state = self.game.start(self.scenario, seed, events=COUNTED_EVENTS)
            run(state, seat(self.game, self.bots, seed))
            assert state.result is not None
            ending = {"winner": state.result.winner, "level": state.result.level}
            return {"seed": seed, **ending, "digest": state.digest(), **measure(state)}
        except (RuleError, IllegalAction) as error:
            return {"seed": seed, "error": str(error)}


def simulate(
    game: Game | str | Path,
    n: int = 100,
    *,
    scenario: str | None = None,
    seed: int = 1,
    bots: Bots = None,
    workers: int | None = None,
    progress: Callable[[], object] | None = None,
) -> Simulation:
    """Play `n` games, on the seeds from `seed` upward. `play` with a row's seed repeats its game.

    Args:
        game: A loaded game, or its name or path.
        n: How many games.
        scenario: Its name; by default the first.
        seed: The first game's seed.
        bots: As for `play`.
        workers: How many processes; by default one for each core.
        progress: Is called as each game's result comes in.
    """
    game = game if isinstance(game, Game) else load(game)
    scenario, specs = game.scenario(scenario).name, assign(game, bots)
    if n < 1:
        raise HexwarError(f"A batch needs at least 1 game, not {n}.")
    if "human" in specs.values():
        raise HexwarError("A person cannot play in a batch. Use `hexwar play`.")
    rows = []
    for row in run_all(_OneGame(game, scenario, specs), range(seed, seed + n), workers):
        rows.append(row)
        if progress is not None:
            progress()
    played = [row for row in rows if "error" not in row]
    winners = Counter(row["winner"] for row in played)
    by_margin = sorted(played, key=lambda row: -row["margin"])
    digests = " ".join(row.get("digest", "failed") for row in rows)
    return Simulation(
        game=game.name,
        scenario=scenario,
        bots={side: bot_name(spec) for side, spec in specs.items()},
        games=n,
        wins={side: winners[side] for side in game.sides},
        draws=winners[None],
        failed=n - len(played),
        levels=dict(Counter(row["level"] for row in by_margin)),
        metrics={name: estimate(name, played) for name in metric_names(game.sides)},
        digest=blake2b(digests.encode(), digest_size=16).hexdigest(),
        rows=rows,
    )

"""Tune the default player's weights for a game, by regression on random nudges.

    python benchmarks/tune.py crusader_scs --rounds 3 --seeds 150

On each seed it nudges every weight up or down at random, and plays that setting and its mirror
image against the same opponent. The opponent is the default player, a plan that `hexwar exploit`
tries, or a bot of `--against`. After a round of seeds, a regression gives each weight's effect, and
the weights whose effect stands out from the luck take a step.
"""

import argparse
from dataclasses import asdict
from random import Random
from typing import Any

import numpy as np

import hexwar_core as hexwar
from hexwar_core.bots.player.plans import crude_plans
from hexwar_core.bots.player.player import player_of
from hexwar_core.bots.settings import spec_of

_NUDGE = 1.8
"""What a weight is multiplied or divided by. A step is at most as large."""

_DELICATE = {"decay": 0.2, "rise": 0.3}
"""The weights that take only this share of a nudge, because they are a base or an exponent."""


def merit(
    game: hexwar.Game, scenario: str | None, seed: int, side: str, own: Any, foe: Any
) -> float:
    """How well a bot does, from about -1 to 1: by its result, its lead and its surviving army."""
    bots = {each: own if each in game.team(side) else foe for each in game.players}
    outcome = hexwar.play(game, scenario, seed=seed, bots=bots)
    end, result = outcome.state.game, outcome.state.result
    assert result is not None
    other = end.opponent(side)
    ours, theirs = (sum(u.strength(end.steps(u)) for u in end.units(s)) for s in (side, other))
    points, against = result.scores[side], result.scores[other]
    won = 0 if result.winner is None else 1 if result.winner in game.team(side) else -1
    lead = (points - against) / (abs(points) + abs(against) + 2)
    return float(0.2 * won + 0.8 * lead + (ours - theirs) / (ours + theirs + 1))


def effects(nudges: list[list[int]], gains: list[float]) -> Any:
    """Each weight's effect on the gains, in standard errors."""
    found = np.linalg.lstsq(nudges, gains, rcond=None)[0]
    luck = np.linalg.norm(gains - np.dot(nudges, found)) / (len(gains) - len(found)) ** 0.5
    return found / (luck + 1e-9) * len(gains) ** 0.5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("game")
    parser.add_argument("--scenario")
    parser.add_argument("--side", help="The side to tune for; by default all.")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seeds", type=int, default=150, help="In a round. Each is two games.")
    parser.add_argument("--seed", type=int, default=0, help="The first seed.")
    parser.add_argument("--against", nargs="*", default=[], help="Bots to tune against as well.")
    parser.add_argument("--only", nargs="*", help="The weights to tune; by default all but 0s.")
    args = parser.parse_args()
    game, rng = hexwar.load(args.game), Random(args.seed)
    teams = sorted({game.team(side)[0] for side in game.players})
    player, sides = player_of(game), [args.side] if args.side else teams
    weights = player.weights
    names = args.only or [name for name, weight in asdict(weights).items() if weight]
    if args.seeds < 2 * len(names):
        parser.error(f"{len(names)} weights need --seeds {2 * len(names)} or more.")
    plans = {side: crude_plans(game, args.scenario, side) for side in teams}

    def nudged(nudges: Any) -> Any:
        pairs = zip(names, nudges, strict=True)
        return weights.scaled(**{n: _NUDGE ** float(x * _DELICATE.get(n, 1)) for n, x in pairs})

    def gain(seed: int, nudges: list[int]) -> float:
        side = rng.choice(sides)
        plan = rng.choice(plans[next(each for each in teams if each != side)]).plan
        foe = rng.choice(["heuristic", spec_of(plan), *args.against])
        settings = nudged(nudges), nudged(np.negative(nudges))
        bots = (type("Nudged", (type(player),), {"weights": each}) for each in settings)
        up, down = (merit(game, args.scenario, seed, side, bot, foe) for bot in bots)
        return up - down

    for number in range(args.rounds):
        nudges = [rng.choices((-1, 1), k=len(names)) for _ in range(args.seeds)]
        first = args.seed + number * args.seeds
        found = effects(nudges, [gain(seed, each) for seed, each in enumerate(nudges, first)])
        weights = nudged(np.sign(found) * np.clip((abs(found) - 1) / 2, 0, 1))
        print(f"Round {number + 1}, effects in standard errors:")
        print(", ".join(f"{name} {x:+.1f}" for name, x in zip(names, found, strict=True)))
        print(", ".join(f"{name}={x:.3g}" for name, x in asdict(weights).items()), flush=True)


if __name__ == "__main__":
    main()

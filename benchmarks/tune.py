"""Tune the default player's weights for a game, by SPSA.

    python benchmarks/tune.py crusader_scs --rounds 300

Each round nudges every weight up or down at random, plays that setting and its mirror image on one
seed, and steps towards the one that did better. They play each other, with sides swapped, or else
each plays the same opponent: a bot of `--against`, or a plan that `hexwar exploit` tries.
"""

import argparse
from collections.abc import Callable
from dataclasses import asdict
from math import exp
from random import Random
from typing import Any

import hexwar_core as hexwar
from hexwar_core.bots.lookup import named_bots
from hexwar_core.bots.player.plans import crude_plans

_NUDGE, _STEP = 0.5, 0.04
"""In logarithms: how far a weight is nudged, and how far it moves after an even result."""

_BELOW_ONE = ("decay",)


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("game")
    parser.add_argument("--scenario")
    parser.add_argument("--rounds", type=int, default=300, help="Each is two games.")
    parser.add_argument("--seed", type=int, default=0, help="The first seed.")
    parser.add_argument("--against", nargs="*", default=[], help="Bots to tune against as well.")
    parser.add_argument("--only", nargs="*", help="The weights to tune; by default all.")
    args = parser.parse_args()
    game, rng = hexwar.load(args.game), Random(args.seed)
    player: Any = named_bots(game)["heuristic"]
    logs = dict.fromkeys(args.only or asdict(player.weights), 0.0)

    def weights(nudges: dict[str, float]) -> Any:
        return player.weights.scaled(**{
            name: exp((log + nudges.get(name, 0)) / (3 if name in _BELOW_ONE else 1))
            for name, log in logs.items()
        })  # fmt: skip

    def bot(**attributes: Any) -> Callable[[], Any]:
        def make() -> Any:
            made = player()
            vars(made).update(attributes)
            return made

        return make

    sides, spread = sorted({game.team(side)[0] for side in game.players}), 0.5
    plans = {side: crude_plans(game, args.scenario, side) for side in sides}
    for number in range(args.rounds):
        seed, side = args.seed + number, rng.choice(sides)
        nudges = {name: rng.choice((-_NUDGE, _NUDGE)) for name in logs}
        up, down = (
            bot(weights=weights(nudges)),
            bot(weights=weights({n: -x for n, x in nudges.items()})),
        )
        if number % 3:
            gain = sum(merit(game, args.scenario, seed, each, up, down) for each in sides) / 2
        else:
            plan = rng.choice(plans[next(each for each in sides if each != side)]).plan
            foe = rng.choice([bot(weights=weights({}), plan=plan), *args.against])
            gain = merit(game, args.scenario, seed, side, up, foe)
            gain = (gain - merit(game, args.scenario, seed, side, down, foe)) / 2
        spread += (abs(gain) - spread) / 10
        for name, nudge in nudges.items():
            logs[name] += _STEP * nudge / _NUDGE * max(-2, min(2, gain / spread))
        if number % 25 == 24 or number == args.rounds - 1:
            found = ", ".join(f"{name}={x:.3g}" for name, x in asdict(weights({})).items())
            print(f"Round {number + 1}: Weights({found})", flush=True)


if __name__ == "__main__":
    main()

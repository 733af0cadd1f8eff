"""Play many games of every kind, and report each that fails: `python benchmarks/soak.py [N]`.

Games, scenarios, bots, options, variants and borrowed parts are all drawn from one seed. A game's
invariants are checked at every decision, and one game in twenty goes through all of `hexwar check`.
"""

import argparse
import os
import shlex
import sys
from collections import Counter
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cache
from random import Random
from time import process_time

import hexwar_core as hexwar
from hexwar_core.bots.forfeits import TIMEOUT
from hexwar_core.bots.lookup import assign, named_bots, seat
from hexwar_core.checks.conformance import VerbBot  # noqa: F401  (a bot of this file)
from hexwar_core.engine.pieces import OUT
from hexwar_core.lab.runner.failures import cause_of
from hexwar_core.loader.comparison import Systems
from hexwar_core.loader.registry import STOCK, Registry
from hexwar_core.match.loop import ask, run
from hexwar_core.match.setup import Setup
from hexwar_core.workers.local import local_pool

GAMES_A_LOAD = 4
SEEDS = 400_000
SHARES = {"heuristic": 8, "random": 5, f"{os.path.relpath(__file__)}:VerbBot": 6, "search": 0.3}
SETTINGS = {"search": "search:nodes=600"}


@dataclass(frozen=True)
class Report:
    game: str
    scenario: str = "(loading)"
    bots: tuple[str, ...] = ()
    seconds: float = 0
    refused: int = 0
    fault: str = ""
    command: str = ""


@cache
def plain(name):
    return hexwar.load(name)


def size(game, scenario):
    """Turns times units in play, which stands in for the cost and is the same on any machine."""
    state, players = game.start(scenario, 0), seat(game, assign(game, "random"), 0)
    turns = state.game.scenario.last_turn - state.game.scenario.first_turn + 1
    first_turn = min((phase.pc for phase in game._machine.phases if phase.in_turn), default=0)
    while state.to_act and state.game._position.pc < first_turn:
        state.apply(ask(players[state.to_act], state))
    return turns * max(1, sum(state.game.where(unit) != OUT for unit in game.units))


def values(schema, definitions, default):
    """What an option may be set to: any of its choices, or a number near its default."""
    schema = definitions[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema
    if "anyOf" in schema:
        return [value for each in schema["anyOf"] for value in values(each, definitions, default)]
    if "enum" in schema or "const" in schema:
        return schema.get("enum") or [schema["const"]]
    if schema.get("type") in ("integer", "number"):
        centre = default if isinstance(default, int | float) else 1
        near = {centre + step for step in (-2, -1, 1, 2)} | {0, 2 * centre}
        low, high = schema.get("minimum", -1e9), schema.get("maximum", 1e9)
        return sorted(value for value in near if low <= value <= high)
    return [True, False] if schema.get("type") == "boolean" else []


@cache
def choices(name):
    game, found = plain(name), {}
    root = type(game.options).model_json_schema()
    definitions = root.get("$defs", {})
    for option, default in game.settings.items():
        schema = root
        for part in option.split("."):
            if "$ref" in schema:
                schema = definitions[schema["$ref"].rpartition("/")[2]]
            schema = schema.get("properties", {}).get(part, {})
        found[option] = [v for v in values(schema, definitions, default) if v != default]
    return {option: others for option, others in found.items() if others}


@cache
def borrowings(name):
    """Each option and donor by which a game can borrow a part."""
    fits = Systems(list(dict.fromkeys([name, STOCK, *Registry().names()]))).fits()
    return [(f"rules.{f.slot}", f.donor) for f in fits if f.fits and f.host == plain(name).name]


def draw_setup(name, rng):
    offered, named = choices(name), sorted(plain(name)._named_variants)
    changed = rng.sample(sorted(offered), min(len(offered), rng.choice([0, 1, 2, 3, 5, 8])))
    variants = rng.sample(named, min(len(named), rng.choice([0, 0, 1, 1, 2])))
    borrowed = rng.sample(borrowings(name), min(len(borrowings(name)), rng.choice([0, 0, 1, 2])))
    options = {key: rng.choice(offered[key]) for key in changed}
    return Setup(name, tuple(variants), options | dict(borrowed))


def play(game, scenario, seed, bots, thorough):
    """What went wrong, if anything did."""
    if thorough:
        found = hexwar.check(game, 1, scenario=scenario, seed=seed, bots=bots, workers=1)
        return next((f"{c.name}: {c.detail}" for c in found.checks if not c.passed), "")
    invariants = game._definition.invariants or (lambda table: ())

    def inspect(state, undone=False):
        for problem in invariants(state.game):
            raise hexwar.RuleError(f"invariants: {problem} (decision {state.decisions})")

    state = game.start(scenario, seed)
    inspect(state)
    run(state, seat(game, bots, seed, TIMEOUT), inspect)
    for event in state.events:
        event.to_dict()
    return ""


@dataclass(frozen=True)
class Soak:
    """The job of a worker: load one set-up, and play a few games of it."""

    seed: int
    games: int
    weights: dict[str, dict[str, float]]

    def __call__(self, number):
        rng, names = Random(f"{self.seed} {number}"), list(self.weights)
        name, refused = names[number % len(names)], 0
        while True:
            setup = draw_setup(name, rng)
            try:
                game = setup.load()
                break
            except Exception as error:
                # Options and variants that clash are rightly refused. Anything else is a fault.
                refused += 1
                if isinstance(error, hexwar.RuleError) or not isinstance(error, hexwar.HexwarError):
                    command = shlex.join(["hexwar", "info", name, *setup.game_flags()])
                    return [Report(name, fault=repr(error), command=command)]
        count = min(GAMES_A_LOAD, self.games - number * GAMES_A_LOAD)
        return [self.one(setup, game, rng, refused * (not n)) for n in range(count)]

    def one(self, setup, game, rng, refused):
        weights = [self.weights[setup.name].get(name, 0) for name in game.scenarios]
        (scenario,), seed = rng.choices(game.scenarios, weights), rng.randrange(SEEDS)
        shares = {name: 2 for name in named_bots(game) if name != "human"}
        shares |= {name: share for name, share in SHARES.items() if name in shares or ":" in name}
        drawn = rng.choices(list(shares), list(shares.values()), k=len(game.sides))
        bots = {side: SETTINGS.get(bot, bot) for side, bot in zip(game.sides, drawn, strict=True)}
        thorough, start = rng.random() < 0.05, process_time()
        try:
            fault = play(game, scenario, seed, bots, thorough)
        except Exception as error:
            fault = f"{type(error).__name__}: {error}"
        words = ["hexwar", "check", setup.name, "-n", "1", "--scenario", scenario]
        words += [
            "--seed",
            str(seed),
            *setup.game_flags(),
            *Setup(setup.name, bots=bots).player_flags(),
        ]
        names = tuple(bot.rpartition(".py:")[2] for bot in bots.values())
        seconds = process_time() - start
        return Report(game.name, scenario, names, seconds, refused, fault, shlex.join(words))


def summarize(reports):
    print(f"\n{'Game':18}{'Scenario':22}{'Games':>7}{'Failed':>8}{'CPU s each':>12}")
    for key in sorted({(report.game, report.scenario) for report in reports}):
        own = [report for report in reports if (report.game, report.scenario) == key]
        failed, seconds = sum(bool(r.fault) for r in own), sum(r.seconds for r in own) / len(own)
        print(f"{key[0]:18}{key[1]:22}{len(own):7,}{failed:8,}{seconds:12.2f}")
    seats = Counter(bot for report in reports for bot in report.bots)
    print("Seats:", ", ".join(f"{bot} {count:,}" for bot, count in seats.most_common()))
    print(f"Set-ups refused as they loaded, and drawn again: {sum(r.refused for r in reports):,}")
    causes = {}
    for report in (report for report in reports if report.fault):
        causes.setdefault((report.game, cause_of(report.fault)), []).append(report)
    for own in causes.values():
        print(f"\n{len(own):,} failed: {own[0].fault}\n  {own[0].command}")
    failed, seconds = sum(map(len, causes.values())), sum(report.seconds for report in reports)
    print(f"\n{len(reports):,} games in {seconds:,.0f} s of CPU; {failed:,} failed.")
    return failed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", type=int, nargs="?", default=5000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--game", action="append", help="only this game; a name or a path")
    parser.add_argument(
        "--thrift", type=float, default=1.25, help="a scenario's weight is its size to minus this"
    )
    parser.add_argument("--only", type=int, metavar="K", help="play only the set-up of this number")
    given = parser.parse_args()
    weights = {
        name: {each: size(plain(name), each) ** -given.thrift for each in plain(name).scenarios}
        for name in given.game or [definition.name for definition in Registry().installed()]
    }
    loads = range(-(-given.games // GAMES_A_LOAD)) if given.only is None else [given.only]

    def died(number):
        command = shlex.join(["python", *sys.argv, "--workers", "1", "--only", str(number)])
        return [Report("?", fault="The worker process died.", command=command)]

    reports, job = [], Soak(given.seed, given.games, weights)
    with suppress(KeyboardInterrupt), closing(local_pool(job, given.workers, len(loads))) as pool:
        for number, found in enumerate(pool.run(loads, len(loads), died), 1):
            reports += found
            for report in (report for report in found if report.fault):
                print(f"{report.fault}\n  {report.command}", flush=True)
            if number % 50 == 0:
                print(f"Played {len(reports):,} of {given.games:,}.", file=sys.stderr)
    sys.exit(1 if summarize(reports) else 0 if len(reports) >= len(loads) else 130)


if __name__ == "__main__":
    main()

"""How the CPU time of every command, the API and the environments grows with ten times the size.

    python benchmarks/growth.py [--only TEXT]

The usual game has 2,000 hexes, 100 units and 4 turns. Commands run in this process, so their time
includes loading the game but not starting Python. Only `serve` has a process of its own.
"""

import argparse
import gc
import json
import os
import pickle
import random
import subprocess
import sys
import tempfile
import time
from contextlib import redirect_stderr, redirect_stdout
from functools import cache, cached_property, partial
from pathlib import Path

import big_game

import hexwar_core as hexwar
from hexwar_core import cli

USUAL, SMALL = (50, 40, 100, 4), (25, 20, 10, 2)
"""The columns, rows, units and turns. `exploit` plays dozens of games, so it starts smaller."""

FACTORS = {
    "hexes": (3.2, 3.125, 1, 1),
    "units": (1, 1, 10, 1),
    "both": (3.2, 3.125, 10, 1),
    "turns": (1, 1, 1, 10),
}
LEAST_SECONDS, MOST_GROWTH = 0.4, 15

RIVAL = """
class Rival:
    def choose(self, view, actions):
        return actions[view.decisions * 7919 % len(actions)]
"""
BATCH = "-n {n} --workers 1"
COMMANDS = {
    "games": "games",
    "plugins": "plugins",
    "new": "new tiny --dir {fresh}",
    "info": "info {game}",
    "rules": "rules {game}",
    "parts": "parts {game}",
    "import map": "import map {game}.tmj --out {fresh}",
    "map": "map {game} --out {fresh}/map.svg",
    "map --check": "map {game} --check",
    "play": "play {game} --seed 1",
    "play --record": "play {game} --seed 1 --bot random --record {fresh}/game.jsonl",
    "replay": "replay {record}",
    "replay --verify": "replay {record} --verify --game {game}",
    "replay --html": "replay {record} --html {fresh}/game.html",
    "why": "why {record} --game {game} --at {last} end",
    "odds": "odds {game} --attack 10 --defend 4",
    "combat": "combat {game}",
    "simulate": f"simulate {{game}} --bot random {BATCH}",
    "compare": f"compare {{game}} --variant combat.shift=1 --bot random {BATCH}",
    "sweep": f"sweep {{game}} --vary combat.shift=0,1 --bot random {BATCH}",
    "analyse": f"analyse {{game}} --bot random {BATCH}",
    "tournament": f"tournament {{game}} --bots random {{game}}.py:Rival {BATCH}",
    "exploit": "exploit {game} --side red -n {n}0 --fresh {n} --workers 1",
    "check": f"check {{game}} --bot random {BATCH}",
}


class Case:
    """A game of one size. What a feature needs is made when it is first read, and is not timed."""

    def __init__(self, root, size):
        self.folder = big_game.write(Path(tempfile.mkdtemp(dir=root), "big"), *size)
        big_game.write_tiled(self.folder.with_suffix(".tmj"), *size[:2])
        self.folder.with_suffix(".py").write_text(RIVAL, encoding="utf-8")
        self.record = self.folder.with_suffix(".jsonl")

    @cached_property
    def game(self):
        return hexwar.load(self.folder)

    @cached_property
    def end(self):
        return hexwar.play(self.game, seed=1, bots="random", record=self.record).state

    def fresh(self):
        return tempfile.mkdtemp(dir=self.folder.parent)


def command(text, case, games=2):
    last = case.end.decisions - 1 if "{record}" in text else 0
    facts = {"game": case.folder, "record": case.record, "last": last, "n": games}

    def work():
        fresh = case.fresh()
        words = [word.format(fresh=fresh, **facts) for word in text.split()]
        with tempfile.TemporaryFile("w+") as said, redirect_stdout(said), redirect_stderr(said):
            try:
                cli.main(words)
            except SystemExit as leaving:
                if leaving.code:
                    said.seek(0)
                    sys.exit(f"hexwar {' '.join(words)} failed: {said.read()}")

    return work


def serve(case):
    """From the start of Python until the table's page is made and its link is printed."""

    def work():
        words = ["-m", "hexwar_core", "serve", case.folder, "--no-browser", "--port", "0", "--json"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen([sys.executable, *words], cwd=case.fresh(), **pipes) as server:
            try:
                json.loads(server.stdout.readline())
            finally:
                server.kill()

    return work


def gym_steps(case):
    env = hexwar.gym_env(case.game, opponent="random", crop=False)

    def work():
        rng, (_, info) = random.Random(1), env.reset(seed=1)
        for _ in range(150):
            info = env.step(rng.choice(info["action_mask"].nonzero()[0]))[-1]
            if "level" in info:
                _, info = env.reset()

    return work


def pettingzoo_steps(case):
    env = hexwar.env(case.game, crop=False)

    def work():
        rng = random.Random(1)
        env.reset(seed=1)
        for _ in range(150):
            env.step(rng.choice(env.last()[0]["action_mask"].nonzero()[0]))

    return work


FEATURES = {
    **{f"hexwar {name}": partial(command, text) for name, text in COMMANDS.items()},
    "hexwar serve": serve,
    "load": lambda case: partial(hexwar.load, case.folder),
    "Game.start": lambda case: partial(case.game.start, seed=1),
    "play, at random": lambda case: partial(hexwar.play, case.game, seed=1, bots="random"),
    "State.clone": lambda case: case.game.start(seed=1).clone,
    "State.digest": lambda case: case.end.digest,
    "State.explain": lambda case: partial(case.game.start(seed=1).explain, "select u0; done"),
    "State, pickled": lambda case: partial(lambda end: pickle.loads(pickle.dumps(end)), case.end),
    "View.to_dict": lambda case: case.end.view("red").to_dict,
    "View.sample": lambda case: partial(case.game.start(seed=1).view("red").sample, random),
    "gym_env": lambda case: partial(hexwar.gym_env, case.game, crop=False),
    "gym_env, 150 steps": gym_steps,
    "env, 150 steps": pettingzoo_steps,
}
"""Each is given a `Case`, and returns the work to time."""


def cpu_seconds():
    """Of this process, and of its children that have ended."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def seconds(work):
    """Quick work is repeated, so that it pays its share of the rare full garbage collections."""
    gc.collect()
    gc.freeze()  # or a feature would pay for scanning the games of the other sizes
    start, count = cpu_seconds(), 0
    while (spent := cpu_seconds() - start) < LEAST_SECONDS:
        work()
        count += 1
    return spent / count


def measure(name, case_of):
    """A feature's usual time, and its growth with each factor that it depends on."""
    prepare, text = FEATURES[name], COMMANDS.get(name.removeprefix("hexwar "), "{game}")
    size = SMALL if text.startswith("exploit") else USUAL
    usual = prepare(case_of(size))
    usual()  # pays for the imports
    times, before = {}, seconds(usual)
    for factor, scales in FACTORS.items() if "{game}" in text or "{record}" in text else ():
        larger = tuple(round(number * scale) for number, scale in zip(size, scales, strict=True))
        times[factor] = seconds(prepare(case_of(larger)))
    if "{n}" in text:
        times["games"] = seconds(prepare(case_of(size), games=20))
    base = (before + seconds(usual)) / 2
    return base, {factor: spent / base for factor, spent in times.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--only", nargs="*", default=[""], help="the features that hold this text")
    only, worst = parser.parse_args().only, 0
    assert {text.split()[0] for text in COMMANDS.values()} | {"serve"} == set(cli.COMMANDS)
    print("| Feature | Usual | Hexes | Units | Both | Turns | Games |\n|---" + "|--:" * 6 + "|")
    with tempfile.TemporaryDirectory() as root:
        case_of = cache(partial(Case, root))
        for name in (name for name in FEATURES if any(text in name for text in only)):
            base, growth = measure(name, case_of)
            cells = [f"{growth[f]:.1f}x" if f in growth else "" for f in (*FACTORS, "games")]
            usual = float(f"{base * 1000:.2g}")
            print(f"| `{name}` | {usual:,g} ms | {' | '.join(cells)} |", flush=True)
            worst = max([worst, *growth.values()])
    return worst > MOST_GROWTH


if __name__ == "__main__":
    sys.exit(main())

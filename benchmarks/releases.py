"""This hexwar beside another release, in CPU time and peak memory.

    python benchmarks/releases.py OTHER/.venv/bin/python

Each measure runs in a fresh process of each Python, and uses only what both releases document.
"""

import argparse
import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import big_game

GAMES = {"crusader_scs": 12, "crusader_blocks": 30, "falling_crescent": 6, "khamsin": 12, "rtw": 12}
"""Each game, with how many campaigns of it take a few seconds."""

STEPS = 3000


def wait_for_the_other():
    """Keep the two processes in step, since a shared machine's speed changes within seconds."""
    print(flush=True)
    sys.stdin.readline()


def steps(name):
    """Random legal steps against `random` in `small`, with the resets between episodes."""
    import numpy as np

    import hexwar_core as hexwar

    env, rng = hexwar.gym_env(name, opponent="random", scenario="small"), np.random.default_rng(0)
    (observation, info), spent = env.reset(seed=1), 0
    for number in range(STEPS):
        if number % 200 == 0:
            wait_for_the_other()
        action, start = rng.choice(np.flatnonzero(info["action_mask"])), time.process_time()
        observation, _, terminated, truncated, info = env.step(action)
        if terminated or truncated:
            observation, info = env.reset()
        spent += time.process_time() - start
    kilobytes = sum(array.nbytes for array in observation.values()) / 1024
    return {"us a step": 1e6 * spent / STEPS, "KB an observation": kilobytes}


def campaigns(name, bots="random"):
    """Whole games between like bots, with their events, after one that warms the caches."""
    import hexwar_core as hexwar

    game, spent, decisions = hexwar.load(name), 0, 0
    hexwar.play(game, seed=0, bots=bots)
    for seed in range(1, GAMES[name] + 1):
        wait_for_the_other()
        start = time.process_time()
        decisions += hexwar.play(game, seed=seed, bots=bots).state.decisions
        spent += time.process_time() - start
    return {"ms a game": 1e3 * spent / GAMES[name], "us a decision": 1e6 * spent / decisions}


def players(name):
    return campaigns(name, "heuristic")


def load(folder):
    from hexwar_core import load

    start = time.process_time()
    load(folder)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return {"s": time.process_time() - start, "MB": peak}


def check(name):
    from hexwar_core import check

    start = time.process_time()
    assert check(name, workers=1).passed
    return {"s": time.process_time() - start}


def measure(pythons, function, argument, folder):
    """Both at once, so that whatever else the machine is doing slows them alike."""
    code = f"import json, releases; print(json.dumps(releases.{function}({argument!r})))"
    code = f"import sys; sys.path.append({str(Path(__file__).resolve().parent)!r}); {code}"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    runs = [subprocess.Popen([python, "-c", code], cwd=folder, **pipes) for python in pythons]
    while (lines := [run.stdout.readline() for run in runs]) == ["\n", "\n"]:
        for run in runs:
            print(file=run.stdin, flush=True)
    for run in runs:
        run.communicate()
    return [json.loads(line) for line in lines]


def report(name, rounds):
    for unit in rounds[0][0]:
        ours, theirs = ([figures[unit] for figures in each] for each in zip(*rounds, strict=True))
        ratios = sorted(us / them for us, them in zip(ours, theirs, strict=True))
        print(
            f"{name}: {statistics.median(ours):,.1f} {unit} against "
            f"{statistics.median(theirs):,.1f}: {statistics.median(ratios):.2f}x as much "
            f"({ratios[0]:.2f} to {ratios[-1]:.2f})",
            flush=True,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("python", type=Path, help="the Python that has the other release")
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--only", default="", help="the measures whose names hold this text")
    arguments = parser.parse_args()
    if hasattr(os, "sched_setaffinity"):  # On one core, neither can have the quieter one.
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    pythons = sys.executable, arguments.python.absolute()
    with tempfile.TemporaryDirectory() as folder:
        big_game.write(Path(folder, "big"), 500, 500, 100)
        measures = [(each, name) for each in ("campaigns", "players", "steps") for name in GAMES]
        measures += [("load", "./big"), ("check", "crusader_scs")]
        for function, argument in measures:
            if arguments.only in (name := f"{function} {argument}"):
                rounds = range(arguments.rounds)
                report(name, [measure(pythons, function, argument, folder) for _ in rounds])


if __name__ == "__main__":
    main()

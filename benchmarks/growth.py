"""How the CPU time of each feature grows with ten times the hexes, the units or the turns.

    python benchmarks/growth.py

The usual game has 2,000 hexes, 100 units and 4 turns, and `random` plays both sides. Imports are
not timed, and neither is loading, except in its own row.
"""

import gc
import pickle
import random
import tempfile
import time
from pathlib import Path

import big_game

import hexwar_core as hexwar
from hexwar_core.checks.map_lint import survey
from hexwar_core.records.format import Record
from hexwar_core.records.verify import replay

SIZES = {
    "usual": (50, 40, 100, 4),
    "hexes": (160, 125, 100, 4),
    "units": (50, 40, 1000, 4),
    "both": (160, 125, 1000, 4),
    "turns": (50, 40, 100, 40),
}
"""The columns, rows, units and turns."""


def steps(env):
    rng, (_, info) = random.Random(1), env.reset(seed=1)
    for _ in range(150):
        info = env.step(rng.choice(info["action_mask"].nonzero()[0]))[-1]
        if "level" in info:
            _, info = env.reset()


def features(folder):
    """Each feature's name and work, in an order in which each has what it needs."""
    game, record = hexwar.load(folder), folder.with_suffix(".jsonl")
    end = hexwar.play(game, seed=1, bots="random").state
    yield "load", lambda: hexwar.load(folder)
    yield "check the map", lambda: survey(game)
    yield "play", lambda: hexwar.play(game, seed=1, bots="random")
    yield "play and record", lambda: hexwar.play(game, seed=1, bots="random", record=record)
    yield "read the record", lambda: Record(record)
    yield "verify it", lambda: replay(Record(record), game)
    yield "check -n 1", lambda: hexwar.check(game, 1, bots="random", workers=1)
    yield "a view as data", lambda: [end.view("red").to_dict() for _ in range(20)]
    yield "pickle a state", lambda: [pickle.loads(pickle.dumps(end)) for _ in range(3)]
    env = hexwar.gym_env(game, opponent="random", crop=False)
    yield "150 learning steps", lambda: steps(env)


def main():
    sizes, seconds = list(SIZES)[1:], {}
    with tempfile.TemporaryDirectory() as root:
        # The first round pays for the imports, and the second takes its place.
        for number, size in enumerate(["usual", "usual", *sizes]):
            for name, work in features(big_game.write(Path(root, f"big{number}"), *SIZES[size])):
                gc.collect()  # or one feature would pay for another's garbage
                start = time.process_time()
                work()
                seconds.setdefault(name, {})[size] = time.process_time() - start
    for name, times in seconds.items():
        ratios = ", ".join(f"{size} {times[size] / times['usual']:.1f}x" for size in sizes)
        print(f"{name}: {times['usual'] * 1000:.0f} ms; with ten times the {ratios}")


if __name__ == "__main__":
    main()

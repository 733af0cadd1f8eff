"""Two workers' speed-up beside a plain loop's. Run `python benchmarks/scaling.py`.

Each round times both, so the loop shows what the machine can give. Keep the machine quiet.
"""

import argparse
import sys
from multiprocessing import Process
from statistics import median
from time import perf_counter

import hexwar_core as hexwar

GOAL = 0.9


def spin(count):
    total = 0
    for number in range(count):
        total += number * number % 7


def loop(count, workers):
    processes = [Process(target=spin, args=(count // workers,)) for _ in range(workers)]
    for process in processes:
        process.start()
    for process in processes:
        process.join()


def seconds(work, *args, **named):
    start = perf_counter()
    work(*args, **named)
    return perf_counter() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", default="crusader_blocks")
    parser.add_argument("--seconds", type=float, default=10, help="for each one-worker run")
    parser.add_argument("--rounds", type=int, default=3)
    given = parser.parse_args()
    game, ratios = hexwar.load(given.game), []
    hexwar.simulate(game, 2, workers=1)
    n = max(8, round(given.seconds * 6 / seconds(hexwar.simulate, game, 6, workers=1)))
    count = round(given.seconds * 2_000_000 / seconds(spin, 2_000_000))
    for _ in range(given.rounds):
        plain = seconds(loop, count, 1) / seconds(loop, count, 2)
        one, two = (seconds(hexwar.simulate, game, n, workers=workers) for workers in (1, 2))
        ratios.append(one / two / plain)
        print(f"{n} games: {one / two:.2f}x, plain loop: {plain:.2f}x", flush=True)
    print(
        f"Two workers reach {median(ratios):.0%} of the plain loop's speed-up (goal: {GOAL:.0%})."
    )
    sys.exit(median(ratios) < GOAL)


if __name__ == "__main__":
    main()

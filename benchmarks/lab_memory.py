"""The parent's peak memory for ten times the games. Run `python benchmarks/lab_memory.py`."""

import argparse
import resource
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import hexwar_core as hexwar

DUEL = Path(__file__).parents[1] / "tests" / "toys" / "duel.py"
GOAL = 1.2
RSS_UNIT = 1 if sys.platform == "darwin" else 1024


def peak(game, n):
    """In megabytes: the peak resident size of this process, and the size of the rows in it."""
    with TemporaryDirectory() as folder:
        rows = hexwar.simulate(game, n, workers=2, out=folder).rows
    top = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * RSS_UNIT
    parts = {id(part): part for row in rows for part in (row, *row.values())}
    return top / 1e6, sum(map(sys.getsizeof, parts.values())) / 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", default=DUEL)
    parser.add_argument("-n", type=int, default=3000)
    given, beyond = parser.parse_args(), []
    for n in (given.n, 10 * given.n):
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            top, rows = fresh.submit(peak, given.game, n).result()
        beyond.append(top - rows)
        print(f"{n:,} games: {top:.1f} MB, of which the rows are {rows:.1f} MB", flush=True)
    print(f"Beyond the rows: {beyond[1] / beyond[0]:.2f}x (goal: at most {GOAL}x).")
    sys.exit(beyond[1] / beyond[0] > GOAL)


if __name__ == "__main__":
    main()

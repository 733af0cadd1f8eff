"""hexwar beside catanatron and networkx, interleaved in one process, in CPU time.

Run it as `python run.py benchmark`. Only the ratios carry from one machine to another.
"""

import argparse
import statistics
import sys
import tempfile
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import contests

import hexwar_core as hexwar

GAMES = ("crusader_scs", "crusader_blocks", "falling_crescent", "khamsin", "rtw")
CAMPAIGN_GOALS = {"crusader_scs": 25, "falling_crescent": 30}
MOST_MEGABYTES = 150


class Measure(NamedTuple):
    """A `speed` is the peer's time over ours, and should be high. A cost is the reverse."""

    name: str
    peer: str
    speed: bool
    goal: float | None
    prepare: Callable


def measures(games, folder):
    load = cache(hexwar.load)
    searches = cache(lambda: contests.Searches(load("crusader_scs")))
    for name in games:
        prepare = lambda name=name: contests.decisions(load(name))  # noqa: E731
        yield Measure(f"decision {name}", "catanatron", True, 0.5, prepare)
    for name in games:
        prepare = lambda name=name: contests.heuristic_games(load(name))  # noqa: E731
        goal = CAMPAIGN_GOALS.get(name, 10)
        yield Measure(f"heuristic {name}", "a catanatron game", False, goal, prepare)
    yield Measure("clone", "catanatron", True, 1, lambda: contests.clones(load("crusader_scs")))
    late = lambda: contests.clones(load("crusader_scs"), rolled=True)  # noqa: E731
    yield Measure("clone after the roll", "catanatron", True, None, late)
    yield Measure("reach", "networkx", True, 5, lambda: searches().reach())
    yield Measure("flood", "networkx", True, 5, lambda: searches().flood())
    yield Measure("growth", "a tenth the size", False, 3, lambda: contests.growth(folder))
    yield Measure("start-up", "bare imports", False, None, lambda: contests.start_up(folder))


def seconds(value):
    return f"{value * 1e6:.0f} us" if value < 0.01 else f"{value * 1e3:.0f} ms"


def report(measure, rounds):
    ours, theirs = (statistics.median(times) for times in zip(*rounds, strict=True))
    ratios = sorted(them / us if measure.speed else us / them for us, them in rounds)
    ratio, goal = statistics.median(ratios), measure.goal
    met = goal is None or (ratio >= goal if measure.speed else ratio <= goal)
    verdict = "" if goal is None else f"; goal {goal:g}x {'met' if met else 'MISSED'}"
    print(
        f"{measure.name}: {seconds(ours)}; {measure.peer} {seconds(theirs)}: {ratio:.2f}x the "
        f"{'speed' if measure.speed else 'cost'} ({ratios[0]:.2f} to {ratios[-1]:.2f}){verdict}",
        flush=True,
    )
    return met


def report_memory(name):
    peak = contests.worker_megabytes(name)
    met = peak <= MOST_MEGABYTES
    print(f"memory {name}: {peak:.0f} MB; goal {MOST_MEGABYTES} MB {'met' if met else 'MISSED'}")
    return met


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--only", default="", help="the measures whose names hold this text")
    parser.add_argument("games", nargs="*", help="the games to time; by default the bundled ones")
    arguments = parser.parse_args()
    games, met = arguments.games or GAMES, []
    with tempfile.TemporaryDirectory() as folder:
        for measure in measures(games, folder):
            if arguments.only in measure.name:
                one_round = measure.prepare()
                met.append(report(measure, [one_round(n) for n in range(arguments.rounds)]))
    met += [report_memory(name) for name in games if arguments.only in f"memory {name}"]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())

"""Spoil every kind of input at random. Run `python benchmarks/fuzz.py`; it needs Linux or macOS.

An input must load, or get a `HexwarError`, within a cap on CPU time and memory. Each other outcome
is printed once, with the arguments that repeat it.
"""

import argparse
import resource
import signal
import sys
import traceback
from collections import Counter
from contextlib import suppress
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import process_time

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from data.fuzzing import TRIALS, Trials, loads
from hexwar_core.loader.registry import Registry

SECONDS, BYTES = 5, 2 << 30


class TooSlow(BaseException):
    pass


def stop(*_):
    raise TooSlow


def outcome(trial, seed):
    signal.setitimer(signal.ITIMER_PROF, SECONDS)
    try:
        return "loaded" if loads(trial, Random(seed)) else "refused", None
    except (Exception, TooSlow) as error:
        return "failed", error
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def place(error):
    while error.__cause__ is not None:
        error = error.__cause__
    frames = traceback.extract_tb(error.__traceback__)
    ours = [
        frame
        for frame in frames
        if not frame.filename.startswith((sys.prefix, sys.base_prefix, "<"))
    ]
    return f"{type(error).__name__} at {ours[-1].filename}:{ours[-1].lineno}"


def main():
    games = [game.name for game in Registry().installed()]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trials", nargs="*", help=f"any of {', '.join([*TRIALS, *games])}")
    parser.add_argument("-n", type=int, default=2000, help="inputs for each trial")
    parser.add_argument("--seed", type=int, default=0, help="the first input's seed")
    arguments, seen = parser.parse_args(), set()
    signal.signal(signal.SIGPROF, stop)
    with suppress(ValueError):  # macOS has no such cap
        resource.setrlimit(resource.RLIMIT_AS, (BYTES, BYTES))
    with TemporaryDirectory() as folder:
        trials = Trials(Path(folder))
        for name in arguments.trials or [*TRIALS, *games]:
            own = partial(trials.bundled_data, game=name)
            trial = getattr(trials, name) if name in TRIALS else own
            counts, start = Counter(), process_time()
            for seed in range(arguments.seed, arguments.seed + arguments.n):
                kind, error = outcome(trial, seed)
                counts[kind] += 1
                if error is not None and place(error) not in seen:
                    seen.add(place(error))
                    print(f"  {name} -n 1 --seed {seed}: {place(error)}: {str(error)!r:.200}")
            told = ", ".join(f"{counts[kind]:,} {kind}" for kind in ("loaded", "refused", "failed"))
            print(f"{name}: {told}, in {process_time() - start:.0f} s of CPU", flush=True)
    sys.exit(bool(seen))


if __name__ == "__main__":
    main()

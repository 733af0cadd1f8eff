"""The measures of `run.py`. Each gives the cost of our work and of a peer's, side by side."""

import os
import random
import resource
import subprocess
import sys
import time
from pathlib import Path

import big_game
import catanatron
import networkx

import hexwar_core as hexwar
from hexwar_core.api import stock

REACH_POINTS = 12
ROUND_SECONDS = 0.4
SMALL_MAP, GREAT_MAP = (60, 35, 250), (190, 111, 2500)
PEAK_MEMORY = """
import resource, sys
import hexwar_core as hexwar

if __name__ == "__main__":
    hexwar.simulate(sys.argv[1], n=8, workers=2)
    print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def cpu_seconds(work, number):
    """The time for each thing that `work(seed)` counts, over at least `ROUND_SECONDS`."""
    start, count, seed = time.process_time(), 0, 1000 * number
    while (spent := time.process_time() - start) < ROUND_SECONDS:
        seed += 1
        count += work(seed)
    return spent / count


def timed(ours, theirs):
    return lambda number: (cpu_seconds(ours, number), cpu_seconds(theirs, number))


def catan(seed):
    return catanatron.Game([catanatron.RandomPlayer(c) for c in catanatron.Color], seed=seed)


def catan_decisions(seed):
    game = catan(seed)
    game.play()
    return len(game.state.actions)


def play_at_random(state, seed, until=lambda state: False):
    """List the legal actions and apply one. Decisions that answer themselves do not count."""
    rng = random.Random(seed)
    while state.result is None and not until(state):
        state.apply(rng.choice(state.legal_actions()))
    return state


def decisions(game):
    def ours(seed):
        return play_at_random(game.start(seed=seed, events=()), seed).decisions

    return timed(ours, catan_decisions)


def heuristic_games(game):
    """A game as a batch plays it, with the events that the metrics need."""

    def measure(number):
        start = time.process_time()
        hexwar.simulate(game, n=3, seed=1000 * number + 1, workers=1)
        ours = (time.process_time() - start) / 3
        return ours, cpu_seconds(lambda seed: bool(catan_decisions(seed)), number)

    hexwar.simulate(game, n=1, workers=1)
    return measure


def clones(crusader, *, rolled=False):
    """Ours are taken at every decision within an attack of three random campaigns.

    A clone plays its step again, so it costs most after the roll; `rolled` keeps only those.
    """
    states, before_the_roll = [], ("attackers", "defensive air", "air support")

    def note(state):
        within = state.phase == "Combat" and state.decision != "attack"
        if within and not (rolled and state.decision in before_the_roll):
            states.append(state.clone())

    for seed in (1, 2, 3):
        play_at_random(crusader.start(seed=seed, events=()), seed, note)
    peer = catan(1)
    for _ in range(400):
        peer.play_tick()
    return timed(
        lambda _: sum(bool(state.clone()) for state in states),
        lambda _: sum(bool(peer.copy()) for _ in states),
    )


class Searches:
    """Allied searches on turn 3 of a Crusader campaign, through real terrain and zones."""

    def __init__(self, crusader):
        table = play_at_random(crusader.start(seed=1, events=()), 1, lambda s: s.turn >= 3).game
        self.mobility, self.toll = table.charts.mobility, stock.zone_cost(table)
        self.starts = list(table.occupied("allied"))
        self.open = table.board.all - table.enemy_hexes("allied")
        self.zones = stock.zones_against(table, "allied")
        self.graph = networkx.DiGraph()
        self.graph.add_nodes_from(map(int, self.open))
        for origin in self.open:
            for hex in origin.neighbours:
                cost = self.mobility.cost(origin, hex)
                if cost is not None and hex in self.open:
                    weight = float(cost) + self.toll * (hex in self.zones)
                    self.graph.add_edge(int(origin), int(hex), weight=weight)

    def _race(self, ours, theirs):
        if list(map(sorted, ours())) != list(map(sorted, theirs())):
            sys.exit("hexwar and networkx disagree about what is in reach.")
        return timed(lambda _: len(ours()), lambda _: len(theirs()))

    def reach(self):
        def ours():
            self.mobility._levels.cache_clear()
            limits = {"through": self.open, "tolled": self.zones, "toll": self.toll}
            return [list(self.mobility.reach(s, REACH_POINTS, **limits).hexes) for s in self.starts]

        search = networkx.single_source_dijkstra_path_length
        return self._race(
            ours, lambda: [list(search(self.graph, int(s), REACH_POINTS)) for s in self.starts]
        )

    def flood(self):
        """From the east edge, to any distance. Enemy units and their zones block it."""
        clear = self.open - self.zones
        east = max(hex.column for hex in clear)
        edge = self.mobility.board.set(hex for hex in clear if hex.column == east)
        graph, sources = self.graph.subgraph(map(int, clear)).copy(), list(map(int, edge))

        def ours():
            self.mobility._floods.cache_clear()
            return [list(self.mobility.flood(edge, clear))]

        return self._race(
            ours,
            lambda: [[hex for layer in networkx.bfs_layers(graph, sources) for hex in layer]],
        )


def growth(folder):
    """Whole random games of one classic game at two sizes, after the set-up."""
    small, great = (
        hexwar.load(big_game.write(Path(folder, str(size[0])), *size)).start(seed=1, events=())
        for size in (SMALL_MAP, GREAT_MAP)
    )
    return timed(
        lambda seed: play_at_random(great.clone(), seed).decisions,
        lambda seed: play_at_random(small.clone(), seed).decisions,
    )


def _child_seconds(folder, *arguments):
    environment = os.environ | {"PYTHONPYCACHEPREFIX": folder, "PYTHONDONTWRITEBYTECODE": ""}
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([sys.executable, *arguments], env=environment, capture_output=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def start_up(folder):
    """`hexwar games`, which imports every installed game, against the libraries alone."""

    def measure(number):
        return (
            _child_seconds(folder, "-m", "hexwar_core", "games"),
            _child_seconds(folder, "-c", "import typer, rich.console, rich.table, pydantic"),
        )

    measure(0)
    return measure


def worker_megabytes(name):
    """The larger of two workers' peaks, counting the pages that they share with their parent."""
    done = subprocess.run(
        [sys.executable, "-c", PEAK_MEMORY, name], capture_output=True, check=True
    )
    return int(done.stdout) / (2**20 if sys.platform == "darwin" else 2**10)

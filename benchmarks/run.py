"""hexwar beside catanatron and networkx, interleaved in one process, in CPU time.

Run it as `python run.py benchmark`. Only the ratios carry from one machine to another.
"""

import argparse
import random
import statistics
import sys
import time

import catanatron
import networkx

import hexwar_core as hexwar
from crusader_scs.ground import ZONES

REACH_POINTS = 12
GOALS = {"decisions": 0.3, "reach": 5.0}


def cpu_seconds(work):
    """The time that `work` takes for each of the things that it counts."""
    start = time.process_time()
    count = work()
    return (time.process_time() - start) / count


def catan_decisions(seeds):
    decisions = 0
    for seed in seeds:
        game = catanatron.Game([catanatron.RandomPlayer(c) for c in catanatron.Color], seed=seed)
        game.play()
        decisions += len(game.state.actions)
    return decisions


def random_decisions(game, seeds):
    """List the legal actions and apply one. Decisions that answer themselves do not count."""
    decisions = 0
    for seed in seeds:
        state, rng = game.start(seed=seed, events=()), random.Random(seed)
        while state.result is None:
            state.apply(rng.choice(state.legal_actions()))
        decisions += state.decisions
    return decisions


class ReachContest:
    """Every Allied unit's reach on turn 3 of a campaign, through real terrain and zones."""

    def __init__(self, game):
        state, rng = game.start(seed=1, events=()), random.Random(1)
        while state.turn < 3:
            state.apply(rng.choice(state.legal_actions()))
        table = state.game
        self.mobility, self.toll = table.charts.mobility, table.charts.numbers.zoc_cost
        self.starts = list(table.occupied("allied"))
        self.open = table.board.all - table.enemy_hexes("allied")
        self.zones = ZONES.against(table, "allied")
        self.graph = networkx.DiGraph()
        self.graph.add_nodes_from(map(int, self.open))
        for origin in self.open:
            for hex in origin.neighbours:
                cost = self.mobility.cost(origin, hex)
                if cost is not None and hex in self.open:
                    weight = float(cost) + self.toll * (hex in self.zones)
                    self.graph.add_edge(int(origin), int(hex), weight=weight)
        if list(map(sorted, self.ours())) != list(map(sorted, self.theirs())):
            sys.exit("hexwar and networkx disagree about what is in reach.")

    def ours(self):
        self.mobility._levels.cache_clear()
        limits = {"tolled": self.zones, "toll": self.toll}
        reaches = (self.mobility.reach(s, REACH_POINTS, self.open, **limits) for s in self.starts)
        return [list(reach.hexes) for reach in reaches]

    def theirs(self):
        search = networkx.single_source_dijkstra_path_length
        return [list(search(self.graph, int(start), REACH_POINTS)) for start in self.starts]


def report(label, ours, theirs, peer, goal):
    ratios = sorted(them / us for us, them in zip(ours, theirs, strict=True))
    ratio = statistics.median(ratios)
    verdict = "" if goal is None else f"; goal {goal:g}x {'met' if ratio >= goal else 'MISSED'}"
    print(
        f"{label}: {statistics.median(ours) * 1e6:.0f} us, {peer} "
        f"{statistics.median(theirs) * 1e6:.0f} us: {ratio:.2f}x its speed "
        f"({ratios[0]:.2f} to {ratios[-1]:.2f}){verdict}"
    )
    return goal is None or ratio >= goal


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("games", nargs="*", help="more games whose random decisions to time")
    arguments = parser.parse_args()
    games = {name: hexwar.load(name) for name in ("crusader_scs", *arguments.games)}
    contest = ReachContest(games["crusader_scs"])
    times = {name: [] for name in (*games, "catanatron", "reach", "networkx")}
    for number in range(arguments.rounds):
        seeds = range(10 * number + 1, 10 * number + 11)
        times["catanatron"].append(cpu_seconds(lambda seeds=seeds: catan_decisions(seeds)))
        for name, game in games.items():
            times[name].append(cpu_seconds(lambda g=game, s=seeds[:2]: random_decisions(g, s)))
        for name, search in (("reach", contest.ours), ("networkx", contest.theirs)):
            times[name].append(cpu_seconds(lambda s=search: sum(len(s()) for _ in range(5))))
    met = [
        report(f"A random decision of {name}", times[name], times["catanatron"], "catanatron", goal)
        for name, goal in (dict.fromkeys(games) | {"crusader_scs": GOALS["decisions"]}).items()
    ]
    label = f"A {REACH_POINTS}-point reach"
    met.append(report(label, times["reach"], times["networkx"], "networkx", GOALS["reach"]))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())

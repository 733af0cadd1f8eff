"""Whether the bots' games look like a real fight: python benchmarks/khamsin_bots.py [N] [SEED]"""

import sys
from collections import Counter, defaultdict
from statistics import mean, quantiles
from time import process_time

import hexwar_core as hexwar
from hexwar_core.lab.metrics import measure
from hexwar_core.lab.stats.intervals import proportion


def observe(state):
    """One game's figures, and the kills and losses of guns in REACTs."""
    turn, contact, engaged, previous, firer = 0, 6, None, "", None
    seen, guns = Counter(), Counter()
    for event in state.events:
        kind, facts = event.kind, event.facts
        turn = facts["turn"] if kind == "phase" else turn
        contact = turn if kind == "contact" else contact
        seen["REACTs"] += kind == "react" and previous != "react"
        seen["breakdowns"] += kind == "breakdown"
        if kind == "fired":
            firer, target, reacting = facts["firer"], facts["target"], facts["manner"] in "BC"
            if engaged is None and "german" in (firer.nation, target.nation):
                engaged = turn
            seen["REACTs with fire"] += reacting and previous in ("react", "sighted")
        elif kind == "shot" and reacting and facts["outcome"] == "destroyed":
            guns["kills"] += firer.kind == "gun"
            guns["losses"] += target.kind == "gun"
        previous = kind
    metrics = measure(state)
    figures = {name: metrics[name] for name in ("turns", "losses.british", "losses.axis")}
    figures |= {"first contact, turn": contact, **seen}
    if engaged is not None:
        figures["Germans engage, contact turn"] = engaged - contact + 1
    return figures, guns


def main(games=200, first_seed=10001):
    game, wins, figures, guns = hexwar.load("khamsin"), Counter(), defaultdict(list), Counter()
    start = process_time()
    for seed in range(first_seed, first_seed + games):
        outcome = hexwar.play(game, seed=seed)
        wins[outcome.winner or "neither side"] += 1
        wins["withdrawal"] += "withdraw" in outcome.level
        found, exchanges = observe(outcome.state)
        guns += exchanges
        for name, value in found.items():
            figures[name].append(value)
    for name, count in wins.items():
        share = proportion(count, games)
        print(f"{name}: {count} of {games}, {share.mean:.1%} ({share.low:.1%} to {share.high:.1%})")
    for name, values in figures.items():
        low, *_, high = quantiles(values, n=20, method="inclusive")
        print(f"{name}: mean {mean(values):.2f}, 90% of games from {low:.2f} to {high:.2f}")
    print(f"guns in REACTs: {guns['kills']} kills, {guns['losses']} losses")
    print(f"{(process_time() - start) / games:.2f} s of CPU a game, with the whole log kept")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

"""Do the bots fight a likely battle? Run `python benchmarks/crusader_bots.py [N] [SEED]`."""

import sys
from collections import Counter

import hexwar_core as hexwar
from hexwar_core.lab.stats.intervals import proportion


def observe(outcome):
    """What one campaign adds to each count."""
    seen, turn, bleeding = Counter(games=1), 0, set()
    for event in outcome.state.events:
        if event.kind == "phase":
            turn = event.facts["turn"]
        elif event.kind == "result":
            seen["attacks"] += 1
            seen["attacks below 1:1"] += event.facts["column"] in ("1:2", "1:3")
            seen["first combat by turn 2"] |= turn <= 2
        elif event.kind in ("reduced", "eliminated"):
            bleeding.add((turn, event.facts["unit"].side))
        elif event.kind == "returns":
            seen["a unit returns by turn 4"] |= event.facts["turn"] <= 4
        elif event.kind == "captured" and event.facts["hex"].name == "Tobruk":
            seen["Tobruk falls"] = 1
        elif event.rule == "2.0c":
            seen["Tobruk is relieved"] = 1
    sides = Counter(turn for turn, _ in bleeding)
    seen["turns"] = outcome.turns
    seen["turns when both sides lose steps"] = sum(count == 2 for count in sides.values())
    seen[f"won by {outcome.winner or 'neither side'}"] = 1
    return seen


def main(games=200, first_seed=2001):
    game, total = hexwar.load("crusader_scs"), Counter({"Tobruk falls": 0})
    for seed in range(first_seed, first_seed + games):
        total.update(observe(hexwar.play(game, seed=seed)))
    wholes = {name: total.pop(name) for name in ("games", "attacks", "turns")}
    for name, count in sorted(total.items()):
        whole = name.split()[0] if name.split()[0] in wholes else "games"
        share = proportion(count, wholes[whole])
        # Attacks and turns within one game are not independent, so they get no interval.
        interval = f" ({share.low:.1%} to {share.high:.1%})" if whole == "games" else ""
        print(f"{name}: {count} of {wholes[whole]} {whole}, {share.mean:.1%}{interval}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

"""Do the bots play a campaign like that of 1918, and how far do they beat random play?

python benchmarks/falling_crescent_bots.py -n 200 --seed 1001 --parts history british turkish
"""

import argparse
from collections import Counter
from functools import cache
from statistics import median_low
from time import process_time

import hexwar_core as hexwar
from falling_crescent.casualties import CAPTIVE, SURRENDERED
from falling_crescent.counters import (
    is_allied,
    is_arab,
    is_british_mounted,
    is_dummy,
    is_regular,
    is_turkish,
)
from hexwar_core.api import DESTROYED
from hexwar_core.lab.metrics import measure
from hexwar_core.lab.stats.intervals import difference, mean, proportion

PARTS = {
    "history": "the heuristic bot against itself, beside the real campaign",
    "british": "the British bot against random Turks",
    "turkish": "the Turkish bot against a random British player",
    "passive": "the British bot against Turks who do nothing",
}
CUT, TRENCH = "A railway is cut", "The trench is pierced"
DAMASCUS, RETAKEN = "Damascus falls for good", "The Turks retake a hex of Damascus"
HISTORY = {
    CUT: "1-3", TRENCH: "3-4", "Tulkarm": "3-4", "El Affule": "5-6", "Beisan": "5-6",
    "Jenin": "5-6", "Nazareth": "5-6", "Nablus": "5-6", "Damieh": "7-8", "Haifa": "7-8",
    "Acre": "7-8", "Es Salt": "7-8", "Samakh": "9", "Amman": "9", "Deraa": "10", DAMASCUS: "12",
    "Reyak": "after 14", "Beirut": "after 14", "Baalbek": "after 14",
}  # fmt: skip
"""The turn on which each thing happened, or each place fell, in 1918."""
TIMETABLE = {TRENCH: 3, "El Affule": 6, "Haifa": 9, "Deraa": 11, DAMASCUS: 13}
"""The latest turns that are fair against Turks who do nothing."""
CROSSINGS = ("Benat Yakub", "1729", "Mejamie", "Sheikh Hussein", "Damieh")
NEVER = 99


class Passive:
    """Passes whenever it may."""

    def choose(self, view, actions):
        return next((word for word in ("end", "done", "resolve") if word in actions), actions[0])


def timeline(state):
    """The turn on which each thing first happened, and who was first at each crossing."""
    board, turn, first, leading, city = state.game.board, 0, {}, {}, set()
    front, damascus = board.regions["front_line"], board.regions["damascus"]
    crossings = set(map(board.find, CROSSINGS))
    for event in state.events:
        facts, happened = event.facts, []
        if event.kind == "phase":
            turn = facts["turn"]
        elif event.kind == "line" and "cut" in facts["state"]:
            happened.append(CUT)
        elif event.kind == "sent" and facts["unit"].side != "turkish":
            happened += ["raid"] * (facts["errand"] == "sets out for")
        elif event.kind == "captured" and facts["hex"] in damascus:
            (city.discard if facts["side"] == "turkish" else city.add)(facts["hex"])
            happened += [DAMASCUS] * (len(city) == len(damascus))
            if facts["side"] == "turkish":
                first.pop(DAMASCUS, None)
                happened.append(RETAKEN)
        elif "path" in facts and is_allied(unit := facts["units"][0]) and not is_dummy(unit):
            for hex in facts["path"][1:]:
                happened += [hex.name] * (hex not in damascus) + [TRENCH] * (hex in front)
                if is_arab(unit) and hex in state.game.charts.land.west:
                    happened.append("Arabs west")
                if hex in damascus:
                    leading.setdefault(DAMASCUS, unit)
                elif hex in crossings and is_regular(unit):
                    leading.setdefault(hex, unit)
            happened += ["march"] * is_regular(unit)
        for name in happened:
            first.setdefault(name, turn)
    return first, leading


def observe(state):
    """One game's yes-or-no findings, its counts and its timeline."""
    game, (first, leading) = state.game, timeline(state)
    turks, taken = game.such_that(is_turkish), game.in_box(CAPTIVE) | game.in_box(SURRENDERED)
    killed = turks & game.in_box(DESTROYED)
    steps = sum(unit.steps - game.steps(unit) for unit in game.such_that(is_regular))
    entered = leading.pop(DAMASCUS, None)
    fell = first.get(DAMASCUS, NEVER)
    west = [u for u, start in game.charts.historical.items() if u in turks and is_west(game, start)]
    maan = [unit for unit in turks if unit.arrives == "maan"]
    metrics = measure(state)
    findings = {
        "The British win": metrics["win_rate.british"],
        "The Turks win": metrics["win_rate.turkish"],
        "A draw": metrics["draw_rate"],
        "No regular moves and no RAF raid before turn 3": min(
            first.get("march", NEVER), first.get("raid", NEVER)
        ) >= 3,
        "A railway is cut by turn 4": first.get(CUT, NEVER) <= 4,
        "The trench is pierced by turn 4": first.get(TRENCH, NEVER) <= 4,
        "Cavalry is first at most of the crossings taken": (
            2 * sum(map(is_british_mounted, leading.values())) > len(leading)
        ),
        "20 to 45 Turkish units surrender": 20 <= len(taken) <= 45,
        "More Turks surrender than die": len(taken) > len(killed),
        "The regulars lose fewer than 10 steps": steps < 10,
        "Arabs enter Damascus first": entered is not None and is_arab(entered),
        "Arabs go west of the Jordan": "Arabs west" in first,
        RETAKEN: RETAKEN in first,
        "Damascus falls on turn 12 or later, or never": fell >= 12,
        "Damascus falls on the last turn, or never": fell >= state.turn,
    }  # fmt: skip
    counts = {
        "British margin, points": metrics["margin"],
        "Turkish units that surrender": len(taken),
        "Turkish units that die": len(killed),
        f"West-bank Turkish units lost, of {len(west)}": len(game.group(west) & (taken | killed)),
        f"Ma'an units lost, of {len(maan)}": len(game.group(maan) & (taken | killed)),
        "Steps that the regulars lose": steps,
        "Arab units lost": len(game.such_that(is_arab) & game.in_box(DESTROYED)),
        "Crossings that cavalry is first at": sum(map(is_british_mounted, leading.values())),
    }
    return {name: int(found) for name, found in findings.items()}, counts, first


def is_west(game, start):
    return start.where not in game.charts.land.east


def share(name, values):
    found = proportion(sum(values), len(values))
    interval = f"{found.low:.1%} to {found.high:.1%}"
    print(f"  {name}: {sum(values)} of {len(values)}, {found.mean:.1%} ({interval})")


def amount(found, form=".1f"):
    interval = "" if found.low is None else f" ({found.low:{form}} to {found.high:{form}})"
    return f"{found.mean:{form}}{interval}"


def column(games, part, name):
    return [game[part][name] for game in games]


def report_history(games):
    for name in games[0][0]:
        share(name, column(games, 0, name))
    for name in games[0][1]:
        print(f"  {name}: {amount(mean(column(games, 1, name)))}")
    print("  When it happens, or the Allies first enter it:")
    for name, real in HISTORY.items():
        turns = [first[name] for *_, first in games if name in first]
        when = f", mean turn {amount(mean(turns))}, median {median_low(turns)}" if turns else ""
        print(f"    {name}: in {len(turns)} of {len(games)} games{when}; in 1918, turn {real}")
    falls = Counter(first.get(DAMASCUS, NEVER) for *_, first in games)
    spread = ", ".join(f"{'never' if t == NEVER else t}: {n}" for t, n in sorted(falls.items()))
    print(f"  Games by the turn on which Damascus falls: {spread}")


def report_pairing(games, selves, replaced):
    """`games` had `random` in one seat, and `selves` the heuristic bot there on the same seeds."""
    for name in ("The British win", "The Turks win", "A draw"):
        share(name, column(games, 0, name))
    margin = "British margin, points"
    print(f"  {margin}: {amount(mean(column(games, 1, margin)))}")
    print(f"  With the heuristic bot in place of random {replaced}, on the same seeds:")
    for wins in ("The British win", "The Turks win"):
        change = difference(column(games, 0, wins), column(selves, 0, wins), rate=True)
        print(f"    change in how often {wins.replace('The', 'the')}: {amount(change, '+.1%')}")
    change = difference(column(games, 1, margin), column(selves, 1, margin), rate=False)
    print(f"    change in the British margin: {amount(change, '+.1f')}")


def report_passive(games):
    share("The British win", column(games, 0, "The British win"))
    for name, latest in TIMETABLE.items():
        share(f"{name} by turn {latest}", [first.get(name, NEVER) <= latest for *_, first in games])


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("-n", type=int, default=200, help="games in each part")
    parser.add_argument("--seed", type=int, default=1001, help="the first seed")
    parser.add_argument("--players", type=int, choices=(2, 3), default=2)
    parser.add_argument(
        "--parts", nargs="+", choices=PARTS, default=list(PARTS),
        help="; ".join(f"{name}: {about}" for name, about in PARTS.items()),
    )  # fmt: skip
    args = parser.parse_args()
    if args.n < 1:
        parser.error("-n must be at least 1")
    game = hexwar.load("falling_crescent", options={"players": args.players})

    @cache
    def play(allies="heuristic", turks="heuristic"):
        bots = {side: turks if side == "turkish" else allies for side in game.sides}
        seeds, start = range(args.seed, args.seed + args.n), process_time()
        games = [observe(hexwar.play(game, seed=seed, bots=bots).state) for seed in seeds]
        cost = (process_time() - start) / args.n
        pairing = f"{allies} against {getattr(turks, '__name__', turks).lower()}"
        print(f"  ({pairing}: {cost:.2f} s of CPU a game, with the whole log kept)")
        return games

    for part in args.parts:
        print(f"{part}: {PARTS[part]}. Intervals are 95%.", flush=True)
        if part == "history":
            report_history(play())
        elif part == "british":
            report_pairing(play(turks="random"), play(), "Turks")
        elif part == "turkish":
            report_pairing(play(allies="random"), play(), "British")
        else:
            report_passive(play(turks=Passive))


if __name__ == "__main__":
    main()

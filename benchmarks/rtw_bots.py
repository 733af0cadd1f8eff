"""Do the bots fight a likely Russo-Turkish War? Run `python benchmarks/rtw_bots.py --help`."""

import argparse
from collections import Counter

import hexwar_core as hexwar
from hexwar_core.api import END
from hexwar_core.lab.stats.intervals import mean, proportion
from rtw.bot import WarBot

RATES = {
    "Russia crosses the Danube on turns 4 to 8": "90%",
    "Constantinople falls": "under 15%",
    "National Will collapses before turn 8": "never",
}
COUNTS = {
    "Battles": (15, 50),
    "Fortresses fallen": (1, 5),
    "Political markers of russia": (2, 6),
    "Political markers of turkey": (2, 6),
    "Russian CF lost to attrition": (5, 25),
}


class Passive(WarBot):
    """It plays its markers and defends itself, but neither moves nor attacks."""

    def on_movement(self, game, actions):
        return actions.find(END)

    on_combat = on_movement


PARTS = {
    "self": [("campaign", "heuristic", "heuristic")],
    "passive": [("campaign", Passive, "heuristic"), ("campaign", Passive, "random")],
    "random": [("campaign", "heuristic", "random"), ("campaign", "random", "heuristic")],
    **{name: [(name, "heuristic", "heuristic")] for name in ("caucasus", "plevna", "small")},
}


def observe(outcome):
    """What one game adds to each measure."""
    board, seen, turn, crossed = outcome.state.game.board, Counter(), 0, None
    bulgaria = board.regions["turkey"] & board.maps["Europe"]
    for event in outcome.state.events:
        kind, facts = event.kind, event.facts
        if kind == "phase":
            turn = facts["turn"]
        elif "path" in facts and crossed is None and facts["hex"] in bulgaria:
            if any(
                u.side == "russia" and u.type in ("infantry", "cavalry") for u in facts["units"]
            ):
                crossed = turn
        elif kind in ("reduced", "eliminated") and event.rule == "base.attrition":
            seen["Russian CF lost to attrition"] += facts["unit"].side == "russia"
        elif kind in ("drew", "chose_marker"):
            seen[f"Political markers of {facts.get('side', 'russia')}"] += 1
        seen["Battles"] += kind == "battle"
        seen["Fortresses fallen"] += kind == "fortress_fell"
    seen["Russia crosses the Danube on turns 4 to 8"] = crossed in range(4, 9)
    seen["Constantinople falls"] = "Constantinople" in outcome.level
    seen["National Will collapses before turn 8"] = "collapses" in outcome.level and turn < 8
    seen[outcome.winner or "draw"] = 1
    seen["Score"] = outcome.scores["russia"] - outcome.scores["turkey"]
    return seen


def rate(hits):
    share = proportion(sum(hits), len(hits))
    return f"{sum(hits)} of {len(hits)}, {share.mean:.1%} ({share.low:.1%} to {share.high:.1%})"


def average(values):
    found = mean(values)
    interval = "" if found.low is None else f" ({found.low:.1f} to {found.high:.1f})"
    return f"mean {found.mean:.1f}{interval}"


def report(games, scenario, russia, turkey):
    def column(name):
        return [seen[name] for seen in games]

    aimed = (scenario, russia, turkey) == PARTS["self"][0]
    print(f"{scenario}: {'passive' if russia is Passive else russia} Russia, {turkey} Turkey")
    print(f"  Russia wins: {rate(column('russia'))}" + "; aim 35% to 65%" * aimed)
    print(f"  Draws: {rate(column('draw'))}")
    print(f"  Turkey wins: {rate(column('turkey'))}" + "; aim always" * (russia is Passive))
    print(f"  Score: {average(column('Score'))}")
    if not aimed:
        print(f"  Battles: {average(column('Battles'))}")
        return
    for name, aim in RATES.items():
        print(f"  {name}: {rate(column(name))}; aim {aim}")
    for name, (least, most) in COUNTS.items():
        within = rate([least <= count <= most for count in column(name)])
        print(f"  {name}: {average(column(name))}; aim {least} to {most}, met in {within}")


def main():
    parser = argparse.ArgumentParser(description=f"{__doc__} Intervals are at 95%.")
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; by default all")
    parser.add_argument("-n", type=int, default=200, help="games for each pairing")
    parser.add_argument("--seed", type=int, default=2001, help="the first seed")
    arguments = parser.parse_args()
    if strange := [part for part in arguments.parts if part not in PARTS]:
        parser.error(f'"{strange[0]}" is none of {", ".join(PARTS)}')
    if arguments.n < 1:
        parser.error("-n must be at least 1")
    game, seeds = hexwar.load("rtw"), range(arguments.seed, arguments.seed + arguments.n)
    for part in arguments.parts or PARTS:
        for scenario, russia, turkey in PARTS[part]:
            bots = {"russia": russia, "turkey": turkey}
            games = [observe(hexwar.play(game, scenario, seed, bots=bots)) for seed in seeds]
            report(games, scenario, russia, turkey)


if __name__ == "__main__":
    main()

"""Holds each game against the dates and distances in its source.

    python -m benchmarks.landmarks GAME [--games N]

It prints the two tables of the game's page. A march is met if a unit with no enemy on the map can
keep the source's pace, and cannot go twice as fast. The dates from bot play are only reported.
"""

from argparse import ArgumentParser
from importlib import import_module

import hexwar_core as hexwar
from benchmarks.landmarks.measures import dates


def print_table(headings, rows):
    for cells in (headings, ["---"] * len(headings), *rows) if rows else ():
        print(f"| {' | '.join(cells)} |")
    print()


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("game")
    parser.add_argument("--games", type=int, default=40, help="Games between the default bots.")
    asked = parser.parse_args()
    game, own = hexwar.load(asked.game), import_module(f"benchmarks.landmarks.{asked.game}")
    print_table(
        ["March", "Evidence", "Source's turns", "Unopposed", "Verdict"],
        [march.row(game) for march in own.MARCHES],
    )
    found = dates(game, own.EVENTS, asked.games) if asked.games else {}
    print_table(
        ["Event", "Evidence", "Source's turn", "Median turn in bot play", "Games"],
        [event.row(turns, asked.games) for event, turns in found.items()],
    )

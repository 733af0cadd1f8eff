"""Shaizar's landmarks. The scenario's sheet dates nothing, so it gives no march to measure."""

from benchmarks.landmarks.measures import Event
from crusader_blocks.offmap import boxed
from crusader_blocks.victory import BLOCKADE, BREACHING, OBJECTIVES, WATERING


def objective(side, name):
    def is_scored(game):
        return name in game[OBJECTIVES.of(side)]

    return Event(name, "Special Banner Scoring", "not given", is_scored)


MARCHES = []
EVENTS = [
    objective("crusader", WATERING),
    objective("crusader", BLOCKADE),
    objective("seljuk", BREACHING),
    Event(
        "A Seljuk piece reaches the box",
        "Seljuk Off-Map Box & Retreats",
        "not given",
        lambda game: bool(boxed(game, "seljuk")),
    ),
]

"""Crusader's landmarks, all from the rulebook's set-ups.

One Axis player turn lies between the set-ups of scenarios 2 and 3, and two turns between those of
3 and 4. The marches are the longest that each kind of unit makes from one to the next. Where a
set-up gives a zone, the goal is its nearest hex.
"""

from benchmarks.landmarks.measures import Event, March, unopposed
from hexwar_core.api import held_by

WITH_EXPLOITATION = ("Movement", "Exploitation")
WITH_ROMMEL = ("Movement", "Movement")
"""He lets any unit move a second time (3.0d)."""

SECOND_TO_THIRD = "Scenarios 2 and 3"

MARCHES = [
    March(
        "Tanks: 1-5 Pz, 29.18 to 46.05",
        SECOND_TO_THIRD,
        1,
        unopposed("1-5-Pz", "29.18 reduced", "46.05", WITH_EXPLOITATION),
    ),
    March(
        "Motorised infantry: 2-104, 29.24 to 55.08",
        SECOND_TO_THIRD,
        1,
        unopposed("2-104-Inf", "29.24", "55.08", WITH_EXPLOITATION),
    ),
    March(
        "Guns: 33 Arty, 28.17 to 41.07",
        SECOND_TO_THIRD,
        1,
        unopposed("33-Arty", "28.17 moving", "41.07"),
    ),
    March(
        "Guns with Rommel: 155 Arty, 29.24 to 46.05",
        SECOND_TO_THIRD,
        1,
        unopposed("155-Arty", "29.24 moving", "46.05", WITH_ROMMEL),
    ),
    March(
        "Foot: 2-115, 34.22 to 27.26",
        SECOND_TO_THIRD,
        1,
        unopposed("2-115-Inf", "34.22", "27.26"),
    ),
    March("HQ: CAM, 27.27 to 18.25", SECOND_TO_THIRD, 1, unopposed("CAM-HQ", "27.27", "18.25")),
    March(
        "Trieste's guns: Area A to 22.24",
        "Turn 3's arrivals, scenario 3",
        1,
        unopposed("21-Arty", "01.25 moving", "22.24"),
    ),
    March(
        "Lorries: 5 Indian Brigade, Area D to 49.06",
        "Turn 4's arrivals, scenario 4",
        2,
        unopposed("1-Buffs", "62.03", "49.06"),
    ),
]


def taken(place, side="allied"):
    return lambda game: game.board[place] in held_by(game, side)


def has_lost_sidi_omar(game):
    return game.phase != "Set-up" and game.board["48.08"] not in game.occupied("axis")


EVENTS = [
    Event("The Allies take Sidi Azeiz", "Scenario 3", "by 3", taken("Sidi Azeiz")),
    Event("The Axis loses Sidi Omar", "Scenarios 2 and 3", "3", has_lost_sidi_omar),
    Event("The Allies take Gambut", "Scenario 2", "3 or later", taken("Gambut")),
    Event("The Allies take Bir el Gubi", "Scenario 3", "4 or later", taken("Bir el Gubi")),
    Event("The Allies take El Adem", "Scenario 4", "6 or later", taken("El Adem")),
    Event("The Allies take Halfaya Pass", "Scenario 4", "6 or later", taken("Halfaya Pass")),
    Event("The Allies take Bardia", "Scenario 4", "6 or later", taken("Bardia")),
    Event("The Axis takes Tobruk", "General history", "never", taken("Tobruk", "axis")),
]

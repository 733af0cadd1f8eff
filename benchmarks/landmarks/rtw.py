"""The Russo-Turkish War's landmarks.

The errata date nothing and give no distance, so every date here is from general history. A turn is
half a month, and turn 1 is late April 1877.
"""

from benchmarks.landmarks.measures import Event, March, unopposed
from hexwar_core.api import held_by

DAYS_A_TURN = 15
WINTER = 18


def march(title, days, unit, start, goal, turn=5):
    """A march of under a turn counts as one, since the game tells no finer time."""
    turns = max(1, round(days / DAYS_A_TURN, 1))
    return March(title, f"History: {days} days", turns, unopposed(unit, start, goal, turn=turn))


def falls(town, date, turn):
    def has_fallen(game):
        return game.board[town] in held_by(game, "russia")

    return Event(f"{town} falls", f"History: {date}", str(turn), has_fallen)


MARCHES = [
    march("A corps from Kishinev to Bucharest", 30, "8-Corps", "3501", "2611"),
    march("Osman from Vidin to Plevna", 6, "Nizam-1", "1712", "2215"),
    march("Gurko from Sistova to Shipka", 16, "Rifles", "2414", "2417"),
    march("Heimann from before Kars to before Erzerum", 20, "39-Div", "6110", "5712"),
    march(
        "The Guard from Sofia to Philippopolis, in winter", 10, "1-Guard", "1817", "2219", WINTER
    ),
    march(
        "Skobelev from Adrianople to Chataldja, in winter", 14, "8-Corps", "2921", "3322", WINTER
    ),
]
EVENTS = [
    falls("Ardahan", "17 May", 3),
    falls("Sistova", "27 June", 5),
    falls("Shipka", "19 July", 7),
    falls("Kars", "18 November", 15),
    falls("Plevna", "10 December", 16),
    falls("Sofia", "4 January", 18),
    falls("Adrianople", "20 January", 19),
]

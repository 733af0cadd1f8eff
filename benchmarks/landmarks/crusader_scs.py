"""Crusader's landmarks."""

from benchmarks.landmarks.measures import Event, March, unopposed
from hexwar_core.api import held_by

MARCHES = [
    March(
        "Tanks from the frontier to Sidi Rezegh",
        "2.2",
        2,
        unopposed("7-Hus", "45.05", "27.23", ("Movement", "Exploitation")),
    ),
]
EVENTS = [
    Event(
        "Sidi Rezegh falls",
        "2.2",
        "1 or 2",
        lambda game: game.board["27.23"] in held_by(game, "allied"),
    ),
]

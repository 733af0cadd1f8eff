"""Falling Crescent's landmarks. The regulars are freed on turn 3, 18 September (11.3, 12.1)."""

from benchmarks.landmarks.measures import Event, March, unopposed
from falling_crescent.places import controlled_by
from falling_crescent.units import regular_hexes


def march(unit, start, goal):
    return unopposed(unit, start, goal, ("Infantry movement",), turn=4)


def ride(start, goal):
    """Cavalry at its fastest: it reconnoitres on every turn, and never lacks water."""
    return march("13-Cav", f"{start} reconnoitred", goal)


def falls(town):
    return lambda game: game.board[town] in controlled_by(game, "british")


def regulars_near(place, hexes):
    return lambda game: bool(game.board.within(game.board[place], hexes) & regular_hexes(game))


MARCHES = [
    March("Cavalry, Jaffa to Nazareth", "12.1: 18 to 20 September", 3, ride("0143", "1129")),
    March("Cavalry, Jaffa to Damascus", "12.1, 12.4: turns 3 to 12", 10, ride("0143", "3013")),
    March("Cavalry, Tiberias to Damascus", "12.4: turns 10 to 12", 3, ride("1627", "3013")),
    March(
        "Cavalry, south of Nazareth to Baalbek", "12.4.3: within five turns", 5,
        ride("1130", "2802"),
    ),
    March(
        "Arabs, Deraa to Damascus", "12.4: turns 10 to 12", 3, march("Sherifian", "2830", "3013")
    ),
    March(
        "Infantry, south of Nazareth to Beirut", "12.4, 15.0: 27 September to 8 October", 6.5,
        march("19-Bde", "0530", "1305"),
    ),
    March(
        "Cavalry, Jericho to Amman", "General history: 22 to 25 September", 3, ride("1646", "2644")
    ),
]  # fmt: skip
EVENTS = [
    Event("Regulars reach Nazareth", "12.1", "5", regulars_near("Nazareth", 1)),
    Event("Haifa falls", "General history", "8", falls("Haifa")),
    Event("Amman falls", "General history", "9", falls("Amman")),
    Event("Deraa falls", "12.4", "10", falls("Deraa")),
    Event("Regulars reach Damascus", "12.4", "11 or 12", regulars_near("3013", 1)),
    Event("Damascus is entered", "12.4", "12", falls("3013")),
    Event("Beirut falls", "15.0", "after 14", falls("Beirut")),
]

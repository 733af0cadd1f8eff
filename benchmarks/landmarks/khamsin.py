"""Khamsin's landmarks. Its source gives rates of movement, but no map and no dates."""

from benchmarks.landmarks.measures import Event, March
from hexwar_core.api import stock
from khamsin.storm import CONTACT, clock

_LONGEST_MARCH = 10


def drive(unit, start, goal, contact_turn=1):
    """A measure: a vehicle drives north by real orders. The last turn counts for what it needed."""

    def in_contact(table):
        table[CONTACT] = 1

    def measure(game):
        here, target = game.board[start], game.board[goal]
        for turns in range(_LONGEST_MARCH):
            state = game.position(
                {unit: f"{here} facing-N"}, phase="Movement", side="british", turn=contact_turn,
                prepare=in_contact, dice=[1],
            )  # fmt: skip
            state.apply(f"select {unit}")
            while legs := _legs_north(state, unit):
                state.apply(f"move {min(legs, key=lambda hex: hex.row)}")
            there = state.game.hex(game.unit(unit))
            if there.row <= target.row:
                return turns + here.distance(target) / here.distance(there)
            here = there
        return float("inf")

    return measure


def _legs_north(state, unit):
    table = state.game
    here = table.hex(counter := table.unit(unit))
    ends = stock.destinations(table, counter)
    return [hex for hex in ends if hex.column == here.column and hex.row < here.row]


MARCHES = [
    March(
        "A Crusader, 8 inches at visibility 5",
        "Blowing Sand",
        1,
        drive("Crusader-1", "0630", "0622"),
    ),
    March(
        "A Stuart, 13 inches at visibility 10",
        "Blowing Sand",
        1,
        drive("Stuart-1", "0630", "0617", 6),
    ),
    March(
        "A Stuart, 4 inches of hammada at visibility 5",
        "Hammada",
        1,
        drive("Stuart-1", "1528", "1524"),
    ),
]
EVENTS = [
    Event("First contact", "Blowing Sand", "not given", lambda game: clock(game) > 0),
    Event(
        "Visibility is unlimited",
        "Blowing Sand",
        "14 after contact",
        lambda game: clock(game) >= 15,
    ),
]

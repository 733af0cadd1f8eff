"""Staging positions and playing them as text.

Most fights are staged on the open plain around 3229, far from any road. Its neighbours are 3228
(north), 3329, 3330, 3230 (south), 3130 and 3129. Deraa and its railway keep Turks there in supply.
Nobody holds a card unless a test gives one.
"""

import re
from functools import cache

import hexwar_core
from falling_crescent import casualties
from falling_crescent.cards import DECKS, holder
from staging import offered, play

BRITISH_MOVE, BRITISH_FIGHT = "Infantry movement", "Infantry combat"
FED = {"supply.enabled": False}


@cache
def _loaded(variants, options):
    return hexwar_core.load("falling_crescent", variants, dict(options))


def crescent(options=None, variants=()):
    return _loaded(tuple(variants), tuple((options or {}).items()))


def stage(units, phase, *, turn=4, cards=(), options=None, variants=(), then=None, **rest):
    """`units` is like `"19-Bde 3228, T7-1 3229 panicked"`."""

    def prepare(game):
        for title in cards:
            DECKS[holder(game, title)].give(game, holder(game, title), title)
        if then:
            then(game)

    rest.setdefault("side", "turkish" if phase in ("Movement", "Combat") else "british")
    placed = dict(entry.strip().split(" ", 1) for entry in units.split(",") if entry)
    game = crescent(options, variants)
    return game.position(placed, phase=phase, turn=turn, prepare=prepare, **rest)


def front(*empty):
    """A Turkish regiment in each hex of the front trench but these."""
    game = crescent()
    foot = (u for u in game.units if u.nation == "turkish" and u.type == "infantry")
    hexes = [hex for hex in game.board.regions["front_line"] if hex.label not in empty]
    return ", ".join(f"{unit.id} {hex}" for hex, unit in zip(hexes, foot, strict=False))


def guarding(game):
    game.put(game.unit("T7-1"), "prisoners")
    casualties.assign(game, [game.unit("T7-1")], game.unit("232-Bde"))


def _do_least(state):
    legal = state.legal_actions()
    state.apply(next((word for word in ("end", "done", "resolve") if word in legal), legal[0]))


def until(state, *decisions, phase=None, turn=None):
    """Everybody does as little as they may, up to one of these decisions or the end."""
    while state.to_act and not (
        (state.decision in decisions or not decisions)
        and phase in (None, state.phase)
        and turn in (None, state.turn)
    ):
        _do_least(state)
    return state


def declare(state, hex, *ids):
    """Attack with these units, skipping the choices that answer themselves."""
    state.apply(f"target {hex}")
    for action in (*(f"join {id}" for id in ids), "resolve"):
        if state.decision == "attackers":
            joined = state.view(state.to_act).context["attackers"]
            if action not in [f"join {unit}" for unit in joined]:
                state.apply(action)
    return state


def fight(state, hex, *ids):
    return until(declare(state, hex, *ids), "target")


def steps(state, id):
    return state.game.steps(state.game.unit(id))


def facts(state, kind):
    return [event.to_dict()["facts"] for event in state.events if event.kind == kind]


def odds(state):
    found = facts(state, "odds")[-1]
    return found["attack"], found["defence"], found["column"].removeprefix(": ")


def result(state):
    found = facts(state, "result")[-1]
    return found["column"], found["result"]


def die(state):
    """The sum of the modifiers of the last combat roll."""
    return sum(map(int, re.findall(r", ([+-]\d+) ", facts(state, "result")[-1]["modifiers"])))


def points(state, id):
    """A unit's movement points, by selecting it in a copy."""
    twin = play(state.clone(), f"select {id}")
    return twin.view(twin.to_act).context["points"]


def reach(state, id):
    return offered(play(state.clone(), f"select {id}"), "move")


def log(state):
    return "\n".join(event.text for event in state.events if event.type.depth is not None)


def hex_marks(state, name):
    return state.view("british").to_dict()["hex_markers"].get(name, [])

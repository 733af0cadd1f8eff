"""Staging positions and playing them as text.

Most are staged in column 06, which is open hard pan: 0625 is five hexes north of 0630. In a staged
position the hammada lies unshifted, as in 1521 to 1527, and every unit starts hidden. From
turn 6 on, contact was made on turn 6, so visibility is 10 on turn 11 and unlimited on turn 20.
"""

from functools import cache
from random import Random

import pytest

import hexwar_core
from hexwar_core import IllegalAction, Variant
from hexwar_core.api import Edit
from khamsin.gunnery import ROUNDS
from khamsin.sightings import look_around
from khamsin.storm import CONTACT
from khamsin.transport import stow
from staging import play

MISS = 100
KILL = (1, 1, 10, 1)
"""A hit, on the turret, with the best penetration, that destroys."""

_EDITS = {
    "no wheels in wadis": Edit(file="terrain.csv", row="wadi", set={"wheeled": "x"}),
    "other hammada": Edit(file="hammada.csv", row="3624", set={"centre": "0623", "radius": "1"}),
    "closed town": Edit(file="terrain.csv", row="town", set={"tracked": "x"}),
}


@cache
def _loaded(variants, options):
    variants = [Variant(v, edits=[_EDITS[v]]) if v in _EDITS else v for v in variants]
    return hexwar_core.load("khamsin", variants, dict(options))


def loaded(options=None, variants=()):
    return _loaded(tuple(variants), tuple((options or {}).items()))


def stage(
    units, phase="Movement", side="british", *, options=None, variants=(), shown=False, loads=None,
    rounds=0, prepare=None, contact=6, **rest,
):  # fmt: skip
    """`shown` has both sides look around first, and `loads` puts a unit aboard each truck."""

    def ready(game):
        if contact and game.turn >= contact:
            game[CONTACT] = contact
        for truck, unit in (loads or {}).items():
            stow(game, game.unit(truck), game.unit(unit))
        game[ROUNDS.of(game.unit("25pdr-1"))] = rounds
        if shown:
            look_around(game)
        if prepare:
            prepare(game)

    return loaded(options, variants).position(units, phase=phase, side=side, prepare=ready, **rest)


def pass_until(state, phase, side=None, turn=None):
    """Both sides do as little as they may, until this phase asks something or the game ends."""
    while state.to_act and not (
        state.phase == phase and side in (None, state.to_act) and turn in (None, state.turn)
    ):
        legal = state.legal_actions()
        state.apply(next((word for word in ("end", "done", "stand") if word in legal), legal[0]))
    return state


def shoot(units, order, dice, side="british", **rest):
    """One side declares `order`, such as "Crusader-1 fire PzII", and the turn is played out."""
    firer, _, action = order.partition(" ")
    state = stage(units, "Fire orders", side, dice=dice, **rest)
    return pass_until(play(state, f"select {firer}; {action}"), "Plotting")


def markers(state, id):
    return {m for m in state.game.markers(state.game.unit(id)) if not m.startswith("facing")}


def facts(state, kind, name):
    return [event.facts[name] for event in state.events if event.kind == kind]


def shown(state, side):
    """The enemy units in a side's view, with their hexes or boxes."""
    units = state.view(side).to_dict()["units"]
    return {unit["id"]: unit["hex"] or unit["box"] for unit in units if unit["side"] != side}


def status(state, side):
    return state.view(side).to_dict()["status"]


def log(state, side):
    return [event.text for event in state.view(side).events if event.type.depth is not None]


def everything(state, side):
    """All that a side can learn: its view, its log, its samples and every refusal."""
    view, errors = state.view(side), []
    units = [f"{verb} {unit}" for verb in ("select", "fire", "load") for unit in ("PzII", "Breda")]
    hexes = [f"move {hex}" for hex in ("0622", "0623", "0620", "0610", "0627")]
    for action in [*units, *hexes] if state.to_act == side else ():
        if action not in view.legal_actions():
            with pytest.raises(IllegalAction) as caught:
                state.apply(action)
            errors.append((str(caught.value), caught.value.rule))
    events = [(event.to_dict(), event.seen_by) for event in view.events]
    shown = view.to_dict(), view.to_text(), list(map(str, view.legal_actions())), view.decisions
    return *shown, events, errors, view.sample(Random(1)).digest()


def alike(side, *states):
    first, *others = [everything(state, side) for state in states]
    assert all(other == first for other in others)

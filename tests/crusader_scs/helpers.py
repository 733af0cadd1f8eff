"""Staging positions and playing them as text.

Most fights are staged in the empty south-west, around 10.08. Its neighbours are 10.09 (north),
11.09, 11.08, 10.07 (south), 09.08 and 09.09. The Axis rear is to the north and north-west of it,
and the Allied rear to the south and south-east.
"""

from functools import cache

import hexwar_core
from crusader_scs.air import AIR_POINTS


@cache
def _loaded(variants, options):
    return hexwar_core.load("crusader_scs", variants, dict(options))


def crusader(options=None, variants=()):
    return _loaded(tuple(variants), tuple((options or {}).items()))


def stage(units, phase, side="allied", *, options=None, variants=(), air=None, **rest):
    """A position. `air` is the Allied and the Axis air points."""

    def give_air(game):
        game[AIR_POINTS.of("allied")], game[AIR_POINTS.of("axis")] = air

    if air:
        rest["prepare"] = give_air
    game = crusader(options, variants)
    return game.position(units, phase=phase, side=side, **rest)


def attack(state, hex, *ids):
    """Attack or barrage with these units, skipping the choices that answer themselves."""
    state.apply(f"target {hex}")
    for action in (*(f"join {id}" for id in ids), "resolve"):
        if state.decision in ("attackers", "guns"):
            context = state.view(state.to_act).context
            joined = context.get("attackers") or context.get("guns") or ()
            if action not in [f"join {unit}" for unit in joined]:
                state.apply(action)
    return state


def pass_until(state, phase, side=None, turn=None):
    """Both sides do as little as they may, until this phase asks something or the game ends."""
    while state.to_act and not (
        state.phase == phase and side in (None, state.to_act) and turn in (None, state.turn)
    ):
        legal = state.legal_actions()
        state.apply(next((word for word in ("end", "done") if word in legal), legal[0]))
    return state


def steps(state, *ids):
    """The steps that units have on the map."""
    game = state.game
    found = [game.steps(unit) * game.on_map(unit) for unit in map(game.unit, ids)]
    return found if len(ids) > 1 else found[0]


def facts(state, kind):
    """The facts of each event of one kind, as JSON."""
    return [event.to_dict()["facts"] for event in state.events if event.kind == kind]


def cited(state):
    return {rule for e in state.events for rule in (e.rule, *e.facts.get("rules", ()))}


def strengths(state):
    """The attack and defence totals of the last combat."""
    fight = (facts(state, "attacked") or facts(state, "overran"))[-1]
    return fight["attack"], fight["defence"]


def column(state):
    """The column on which the last combat or barrage was rolled."""
    return (facts(state, "result") or facts(state, "barrage_result"))[-1]["column"]


def points(state):
    """The movement points of the stack that is moving."""
    return state.view(state.to_act).context["points"]

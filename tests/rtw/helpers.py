"""Staging positions and playing them as text.

Most fights are staged in Thrace.
`PLAIN` lies north of `FIELD`, and both are clear.

The rules are tested on the counters and cup in `sheets/`, which have markers that do nothing. So a
correction to the game's own reconstructed sheets changes no expected value.
"""

from functools import cache
from pathlib import Path

import hexwar_core
from hexwar_core import Variant
from hexwar_core.api import Edit
from rtw.fog import conceal
from staging import play

PLAIN, FIELD = "2619", "2620"
SHEETS = Path(__file__).with_name("sheets")


def _load(options, counters, variants):
    edits = [
        Edit(file="counters.csv", row=id, set={"cf": values[:-1], "class": values[-1]})
        for id, values in counters
    ]
    staged = [Variant("staged", edits=edits)] if edits else []
    return hexwar_core.load("rtw", [*variants, *staged], dict(options), data=SHEETS)


_load_once = cache(_load)


def war(options=None, counters=None, variants=()):
    """`counters` reprints units, as in `{"8-Corps": "5P"}`."""
    load = _load_once if all(isinstance(each, str) for each in variants) else _load
    return load(tuple((options or {}).items()), tuple((counters or {}).items()), tuple(variants))


def corrected(**values):
    edits = [Edit(file="effects.csv", row=row, set={"value": n}) for row, n in values.items()]
    return [Variant("corrected", edits=edits)]


def stage(
    units, phase, side="russia", *, turn=5, options=None, counters=None, variants=(), boxes=None,
    hidden="", prepare=None, **rest,
):  # fmt: skip
    """`units` and `boxes` map a place to ids. `id!` is demoralized, and `id:2` has 2 CF left."""
    placed, steps = {}, {}
    for place, entries in units.items():
        for entry in entries.split():
            id, _, left = entry.rstrip("!").partition(":")
            placed[id] = place + " demoralized" * entry.endswith("!")
            steps |= {id: int(left)} if left else {}

    def finish(game):
        for id, left in steps.items():
            game.put(game.unit(id), game.hex(game.unit(id)), left)
        for box, ids in (boxes or {}).items():
            for id in ids.split():
                game.put(game.unit(id), box)
        conceal(game, [game.unit(id) for id in hidden.split()])
        if prepare:
            prepare(game)

    loaded = war(options, counters, variants)
    return loaded.position(placed, phase=phase, side=side, turn=turn, prepare=finish, **rest)


def fight(units, dice, then="", *, side="russia", **rest):
    """The first stack attacks the second, and `then` answers what follows."""
    origin, target, *_ = units
    state = stage(units, "Combat", side, dice=dice, **rest)
    return play(state, f"stack {origin}; battle {target}" + (f"; {then}" if then else ""))


def look(state, ids):
    """Each unit's place, CF and order, such as `2620 3!`, or its box."""
    game, found = state.game, []
    for unit in map(game.unit, ids.split()):
        mark = "!" * ("demoralized" in game.markers(unit))
        shown = f"{game.where(unit)} {unit.strength(game.steps(unit))}{mark}"
        found.append(shown if game.on_map(unit) else game.where(unit) + mark)
    return ", ".join(found)


def facts(state, kind, *names):
    found = [tuple(e.facts[name] for name in names) for e in state.events if e.kind == kind]
    return [each[0] for each in found] if len(names) == 1 else found


def cited(state):
    return {event.rule for event in state.events}


def log(source):
    return "\n".join(event.text for event in source.events if event.type.depth is not None)

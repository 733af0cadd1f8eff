"""Tiny games for the core's tests."""

from dataclasses import replace
from pathlib import Path
from types import ModuleType

import hexwar_core as hexwar
from hexwar_core.api import hookimpl
from toys import race

DUEL = str(Path(__file__).with_name("duel.py"))
RACE = str(Path(__file__).with_name("race.py"))
SKIRMISH = str(Path(__file__).with_name("skirmish"))


def race_with(*declared, **changes):
    """The race with parts of its definition replaced, and more verbs or rules declared."""
    module = ModuleType("changed_race")
    vars(module).update({k: v for k, v in vars(race).items() if not k.startswith("__")})
    vars(module).update({f"declared_{n}": value for n, value in enumerate(declared)})
    module.hexwar_game = hookimpl(lambda: replace(race.hexwar_game(), **changes))
    return hexwar.load(module)


def play(state, *actions):
    for action in actions:
        state.apply(action)
    return state


def texts(state):
    return [str(action) for action in state.legal_actions()]

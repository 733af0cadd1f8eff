"""Exact odds, by walking the chance nodes of the very code that plays the game."""

from __future__ import annotations

from collections.abc import Callable, Coroutine, Hashable, Iterator
from fractions import Fraction
from typing import Any, TypeVar

from hexwar_core.engine.chance import CHANCE
from hexwar_core.engine.play import Play
from hexwar_core.engine.requests import Roll
from hexwar_core.engine.state import State
from hexwar_core.errors import RuleError

Outcome = TypeVar("Outcome", bound=Hashable)


def branches(state: State) -> Iterator[tuple[State, Fraction]]:
    """Each way that the dice due in a `chance="manual"` state can fall, up to the next decision."""
    if state.to_act != CHANCE:
        yield state, Fraction(1)
        return
    for action, chance in state.chance_outcomes():
        branch = state.clone()
        branch.apply(action)
        for leaf, rest in branches(branch):
            yield leaf, chance * rest


def outcomes(
    game: Play[Any], procedure: Callable[[Play[Any]], Coroutine[Any, Any, Outcome]]
) -> dict[Outcome, Fraction]:
    """The probability of each value that a procedure which only rolls dice can return."""
    found: dict[Outcome, Fraction] = {}
    pending: list[tuple[tuple[Any, ...], Fraction]] = [((), Fraction(1))]
    while pending:
        rolls, chance = pending.pop()
        coroutine = procedure(Play(game._ruleset, game.scenario, game._position.copy()))
        try:
            for outcome in (None, *rolls):
                request = coroutine.send(outcome)
        except StopIteration as stop:
            found[stop.value] = found.get(stop.value, Fraction(0)) + chance
            continue
        coroutine.close()
        if not isinstance(request, Roll):
            raise RuleError("Odds can be walked only through dice, and this asks for a decision.")
        faces = reversed(request.dice.odds().items())
        pending += [((*rolls, face), chance * share) for face, share in faces]
    return found

"""Exact odds, by walking the chance nodes of the very code that plays the game."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Coroutine, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from fractions import Fraction
from functools import lru_cache, partial
from random import Random
from typing import Any, TypeAlias, TypeVar, cast

from hexwar_core.engine.actions import Action, Actions
from hexwar_core.engine.chance import CHANCE, keyed
from hexwar_core.engine.play import Play
from hexwar_core.engine.requests import Decision, Roll
from hexwar_core.engine.state import State

Outcome = TypeVar("Outcome", bound=Hashable)
Procedure: TypeAlias = Callable[[Play[Any]], Coroutine[Any, Any, Outcome]]

Answer: TypeAlias = Callable[[Decision, Actions], Action]

_ANSWER: ContextVar[Answer] = ContextVar("answer", default=lambda decision, actions: actions[0])


@contextmanager
def answering(answer: Answer) -> Iterator[None]:
    """Have a function answer the decisions that `outcomes` and `sampled_outcomes` meet."""
    token = _ANSWER.set(answer)
    try:
        yield
    finally:
        _ANSWER.reset(token)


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


def outcomes(game: Play[Any], procedure: Procedure[Outcome]) -> dict[Outcome, Fraction]:
    """The probability of each value that a procedure can return, on a copy of the game.

    Each decision on the way takes its first action, unless `answering` says otherwise.
    """
    found: dict[Outcome, Fraction] = defaultdict(Fraction)
    pending: list[tuple[tuple[Any, ...], Fraction]] = [((), Fraction(1))]
    while pending:
        rolls, chance = pending.pop()
        ending = _run(game, procedure, partial(_take, iter(rolls)))
        if isinstance(ending, Roll):
            faces = reversed(ending.dice.odds().items())
            pending += [((*rolls, face), chance * share) for face, share in faces]
        else:
            found[ending] += chance
    return dict(found)


def sampled_outcomes(
    game: Play[Any], procedure: Procedure[Outcome], samples: int
) -> dict[Outcome, Fraction]:
    """As `outcomes`, but estimated, for a procedure that can go too many ways.

    The dice are stratified: between them, the samples cover each roll's range evenly.
    """
    found: dict[Outcome, Fraction] = defaultdict(Fraction)
    for sample in range(samples):
        ending = _run(game, procedure, partial(_spread, sample, samples))
        found[cast("Outcome", ending)] += Fraction(1, samples)
    return dict(found)


def _take(faces: Iterator[Any], roll: Roll) -> Any:
    return next(faces, None)


def _spread(sample: int, samples: int, roll: Roll) -> Any:
    stratum = _shuffled(samples, roll.key[1:])[sample]
    return roll.dice.pick(((2 * stratum + 1) << 63) // samples)


@lru_cache(64)
def _shuffled(count: int, key: tuple[str | int, ...]) -> list[int]:
    return Random(keyed(*key)).sample(range(count), count)


def _run(
    game: Play[Any], procedure: Procedure[Outcome], face_of: Callable[[Roll], Any]
) -> Outcome | Roll:
    """The procedure's value, or the first roll for which `face_of` gives `None`."""
    coroutine, answer = procedure(game._copy()), None
    try:
        while True:
            request = coroutine.send(answer)
            if not isinstance(request, Roll):
                answer = _ANSWER.get()(request, Actions(game._ruleset._book, request.offers()))
            elif (answer := face_of(request)) is None:
                coroutine.close()
                return request
    except StopIteration as stop:
        return cast("Outcome", stop.value)

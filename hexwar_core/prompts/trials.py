"""Trying actions out on a guess at the real game, so that no answer rests on a secret or a die."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import wraps
from random import Random
from typing import Any, ParamSpec, TypeVar

from hexwar_core.engine.actions import Verb
from hexwar_core.engine.explain.paths import MoveSearch, Step, _trace_offers, report_move
from hexwar_core.engine.state import State, View
from hexwar_core.engine.verbs import JOIN, RESOLVE
from hexwar_core.grid.board import Hex
from hexwar_core.grid.mobility import Points

P = ParamSpec("P")
R = TypeVar("R")


def or_nothing(attempt: Callable[P, R]) -> Callable[P, R | None]:
    """A rule may fail on a guess, or be unable to make one. That must not stop the real game."""

    @wraps(attempt)
    def guarded(*arguments: P.args, **keywords: P.kwargs) -> R | None:
        with suppress(Exception):
            return attempt(*arguments, **keywords)
        return None

    return guarded


@or_nothing
def guess(view: View, number: int = 0) -> State:
    """A game that fits a view, and waits at each roll."""
    state = view.sample(Random(number))
    state._runner.seed = None
    return state


def apply_batch(state: State, texts: Sequence[str]) -> None:
    """Take those of the actions that are legal, up to a roll, a revelation or another player."""
    for number, text in enumerate(texts):
        if number and not state.can_undo:
            return
        if text in state.legal_actions():
            state.apply(text)


class _Unasked(list[str]):
    """Notes each unit that joins an attack by itself, and each attack that then starts."""

    def answering(self, runner: object, request: object, answer: Any, asked: bool) -> None:
        if not asked and getattr(answer, "verb", None) in (JOIN, RESOLVE):
            self.append(str(answer))


def vetted(view: View, texts: list[str]) -> list[str]:
    """Typed actions, less those that the game will take by itself.

    Raises:
        IllegalAction: One of them will be refused, as far as the view's side can foresee.
    """
    if len(texts) < 2 or (trial := guess(view)) is None:
        return texts
    kept, unasked = list[str](), _Unasked()
    trial._runner.observer = unasked
    for number, text in enumerate(texts):
        if unasked and str(view._ruleset.action(text)) in unasked:
            continue
        if kept and not trial.can_undo:
            return kept + texts[number:]
        unasked.clear()
        trial.apply(text)
        kept.append(text)
    return kept


@or_nothing
def costs(trial: State, verb: Verb) -> dict[Hex, Points]:
    """The movement points that it takes to reach each of a verb's hexes, if the verb is a move."""
    hexes = list(trial._runner.actions().arguments(verb))
    if (paths := _trace_offers(trial._runner).paths.get(verb)) is not None:
        ways = {hex: way[1] for hex in hexes if (way := paths(hex))}
        return {hex: sum(step[1] for step in steps) for hex, steps in ways.items()}
    search = MoveSearch.behind(trial._runner, verb)
    known = search.costs() if search else {}
    return {hex: known[hex] for hex in hexes if hex in known}


@or_nothing
def path(trial: State, text: str) -> tuple[Step, ...]:
    """The hexes by which an action moves, with the cost of each."""
    return report_move(trial._runner, text).path

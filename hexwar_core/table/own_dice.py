"""Real dice: each roll that everybody may see waits until a player has typed it in."""

from collections.abc import Callable
from copy import copy
from typing import Any

from hexwar_core.engine.actions import ROLL, Action
from hexwar_core.engine.events import Storyteller
from hexwar_core.engine.requests import Roll
from hexwar_core.engine.state import State
from hexwar_core.match.match import Match
from hexwar_core.rules.dice.pools import Handful

Ask = Callable[[State, Roll], Any]
_MOST_BUTTONS = 60


class _Asking(State):
    """A game that asks for its open rolls. The seed still makes the secret ones."""

    def __init__(self, state: State, seed: int, ask: Ask) -> None:
        super().__init__(state._runner, state.decisions)
        self._answered, self._seed, self._ask = state._answered, seed, ask
        self._runner.seed = None
        self._roll_on()

    def apply(self, action: Action | str) -> None:
        super().apply(action)
        self._roll_on()

    def _roll_on(self) -> None:
        while isinstance(roll := self._runner.request, Roll):
            face = self._ask(self, roll) if roll.seen_by is None else roll.outcome(self._seed)
            super().apply(Action(ROLL, face))


def ask_for_dice(match: Match, ask: Ask) -> None:
    """Have a match that is not yet under way ask for its dice, from the very first."""
    if match._resumed is not None:
        record, state, lines = match._resumed
        match._resumed = record, _Asking(state, match.seed, ask), lines
    start, match.game = match.game._start, copy(match.game)
    vars(match.game)["_start"] = lambda scenario, seed, *more: _Asking(
        start(scenario, None, *more), seed, ask
    )


def roll_question(state: State, roll: Roll, side: str, logged: int) -> dict[str, Any]:
    """What to roll, after all that a side has seen beyond the first `logged` events."""
    dice, count, purpose = roll.dice, 1, roll.purpose.replace("_", " ")
    if isinstance(dice, Handful):
        count, dice = dice.count, dice.die
        text = f"Roll {count} {'die' if count == 1 else 'dice'} for {purpose}, and enter each face."
    elif isinstance(dice.faces[0], int):
        text = f"Roll for {purpose}, and enter the result: {min(dice.faces)} to {max(dice.faces)}."
    else:
        text = f"Draw for {purpose}, and enter what you drew."
    seen = filter(None, (each.seen(side) for each in state.events_since(logged)))
    lines = [line.strip() for line in Storyteller().lines(event.to_dict() for event in seen)]
    faces = list(map(str, dice.faces)) if len(dice.faces) <= _MOST_BUTTONS else []
    return {"kind": "roll", "text": text, "lines": lines, "faces": faces, "count": count}


def read_roll(roll: Roll, typed: str) -> Any:
    """The outcome that was typed, with several dice in any order. `None` if there is no such."""
    words = sorted(typed.casefold().split())
    return next((f for f in roll.dice.faces if sorted(str(f).casefold().split()) == words), None)

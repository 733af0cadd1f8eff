"""Saved points of a game, for undo, clones and pickles."""

from __future__ import annotations

from typing import Any, NamedTuple

from hexwar_core.engine.events import Log
from hexwar_core.engine.position import Position
from hexwar_core.engine.runner import Runner


class Moment(NamedTuple):
    """All that is needed to come back to a decision.

    Attributes:
        side: Who answered it; `None` for a manual die.
        earlier: The `Moment` before, while undo can reach it.
    """

    checkpoint: Position
    answers: tuple[Any, ...]
    log: Log
    forced: tuple[Any, ...]
    decisions: int
    answered: dict[str, int]
    side: str | None
    earlier: Any


def copy_runner(runner: Runner, moment: Moment | None = None) -> Runner:
    """A new runner of the same game and seed, at the same decision or at an earlier one."""
    game, source = runner.game, moment or runner
    copy = Runner(game._ruleset, game.scenario, source.checkpoint, runner.seed, source.forced)
    copy.replay(source.answers)
    copy.listen(game._heard, moment.log if moment else game._log)
    return copy

"""`Outcome`: how one game went."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from hexwar_core.engine.state import State


@dataclass(frozen=True)
class Outcome:
    """How one game went. `winner`, `level` and `scores` are `None` if it was left unfinished.

    If a person left it, `seed` and `digest` are `None` too, and in a game with secrets so is
    `decisions`.

    Attributes:
        game: The game's name.
        scenario: The scenario's name.
        seed: Gives the same game again.
        winner: A side, or `None`.
        level: The rulebook's words for the result.
        scores: Each side's points.
        turns: The number of the last turn played.
        decisions: How many decisions the players were asked.
        digest: The final state's digest.
        state: The final state, with its events and all its secrets.
        record: The file in which the game is saved, if it is.
    """

    game: str
    scenario: str
    seed: int | None
    winner: str | None
    level: str | None
    scores: Mapping[str, float] | None
    turns: int
    decisions: int | None
    digest: str | None
    state: State = field(compare=False, repr=False)
    record: Path | None = field(compare=False, default=None)

    def to_dict(self) -> dict[str, Any]:
        """What `hexwar play --json` prints."""
        return {f.name: getattr(self, f.name) for f in fields(self) if f.compare}


def summary(state: State, seed: int) -> dict[str, Any]:
    """The keys of `Outcome.to_dict`, with nothing withheld."""
    result, game = state.result, state.game
    return {
        "game": game._ruleset.name,
        "scenario": game.scenario.name,
        "seed": seed,
        "winner": result.winner if result else None,
        "level": result.level if result else None,
        "scores": dict(result.scores) if result else None,
        "turns": state.turn,
        "decisions": state.decisions,
        "digest": state.digest(),
    }

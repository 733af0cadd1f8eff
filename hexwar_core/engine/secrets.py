"""What a game with hidden information tells the engine."""

from random import Random
from typing import Any, Protocol

from hexwar_core.engine.pieces import UnitSet
from hexwar_core.engine.play import Play


class Secrets(Protocol):
    """How to take out what a side may not know, and how to guess it back."""

    def hidden(self, game: Play[Any], side: str) -> UnitSet[Any]:
        """The units that `side` cannot identify now."""

    def censor(self, game: Play[Any], side: str) -> None:
        """Remove from this private copy all that `side` may not know."""

    def deal(self, game: Play[Any], side: str, unknown: UnitSet[Any], rng: Random) -> None:
        """Rearrange `unknown` in this private copy, using nothing that `side` may not know."""

"""`Secrets`: how a game with hidden information hides it, and how a bot guesses it."""

from random import Random
from typing import Any, Generic

from typing_extensions import TypeVar

from hexwar_core.engine.pieces import UnitSet
from hexwar_core.engine.protocols import GameInPlay

G = TypeVar("G", bound=GameInPlay, default=Any)


class Secrets(Generic[G]):
    """How to take out what a side may not know, and how to guess it back. Subclass it.

    A game that has one also has its `secret` markers and variables left out of views. For type
    checking, name the game's own `Play` type: `class Fog(Secrets[Game])`.
    """

    def hidden(self, game: G, side: str) -> UnitSet[Any]:
        """The units that `side` cannot identify now. Events and contexts show them face down."""
        return game.group(())

    def censor(self, game: G, side: str) -> None:
        """Remove from this private copy whatever else `side` may not know."""

    def deal(self, game: G, known: G, side: str, rng: Random) -> None:
        """Replace by guesses all that `side` does not know, for `View.sample`.

        The outcome may depend on nothing that is still a secret. It need not always fit: the
        step is played again from it, and if the view then differs, it is dealt anew.

        Args:
            game: A private copy of the real game at the start of the current step.
            known: The side's view now. What it has learnt within the step should stay as it is.
            side: Who is guessing.
            rng: The only source of chance.
        """


def censor(game: G, secrets: Secrets[G], side: str) -> None:
    """Remove from a private copy of a game all that `side` may not know."""
    secrets.censor(game, side)
    position, own = game._position, f"@{side}"
    for table in (position.marks, position.hex_marks, position.vars):
        for key in tuple(table):
            if "@" in key and not key.endswith(own):
                del table[key]

"""Hidden units: those under the top of a stack, and those whose very presence is a secret."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from hexwar_core.engine.pieces import HIDDEN, Marker, Unit, UnitSet
from hexwar_core.engine.play import Play
from hexwar_core.engine.secrets import Secrets, censor
from hexwar_core.grid.board import Hex


@dataclass(frozen=True)
class TopUnitOnly(Secrets):
    """A game's `secrets`, when only the top of an enemy stack may be inspected.

    Attributes:
        depth: Orders a stack by printed values: the lowest lies on top.
        face_up: The units that are seen wherever they lie, such as those in a combat.
        stack_markers: Markers that a guessed unit copies from the top of its stack.
    """

    depth: Callable[[Any], int]
    face_up: Callable[[Any], UnitSet[Any]]
    stack_markers: Sequence[Marker] = ()

    def top(self, stack: Sequence[Unit]) -> Unit:
        """The unit that lies on top of a stack."""
        return min(stack, key=self.depth)

    def hidden(self, game: Play[Any], side: str) -> UnitSet[Any]:
        """The enemy units that `side` cannot identify."""
        covered = [
            unit
            for stack in game._position.stacks.values()
            if len(stack) > 1 and stack[0].side not in game.team(side)
            for unit in sorted(stack, key=self.depth)[1:]
        ]
        return game.group(covered) - self.face_up(game)

    def censor(self, game: Play[Any], side: str) -> None:
        """Leave only a count in place of the hidden units."""
        hidden = self.hidden(game, side)
        game._position.face_down = dict(Counter(map(game.hex, hidden)))
        _forget(game, hidden)

    def deal(self, game: Play[Any], known: Play[Any], side: str, rng: Random) -> None:
        """Shuffle the unknown units among the places of hidden ones, each below its stack's top."""
        unknown = self.hidden(game, side) & known.in_box(HIDDEN)
        places = sorted(map(game.hex, unknown))
        _forget(game, unknown)
        tops: dict[Hex, Unit] = {hex: self.top(game.stack(hex)) for hex in places}
        pool = list(unknown)
        # The deepest tops have the fewest units that fit under them, so they choose first.
        for hex in sorted(places, key=lambda hex: -self.depth(tops[hex])):
            top = tops[hex]
            fits = [u for u in pool if u.side == top.side and self.depth(u) > self.depth(top)]
            unit = rng.choice(fits)
            pool.remove(unit)
            game.put(unit, hex)
            for marker in self.stack_markers:
                game.mark(unit, marker, game.has(top, marker))


class UnseenUnits(Secrets):
    """A game's `secrets`, when a referee keeps units off the table until they are found.

    A subclass says which units are `hidden`, be they on the map, still to come or destroyed, and
    how to `guess` them back. A view has them in the box `HIDDEN`, with no marker or variable.
    """

    def censor(self, game: Play[Any], side: str) -> None:
        """Leave no trace of the hidden units."""
        hidden, position = self.hidden(game, side), game._position
        _forget(game, hidden)
        owners = game._ruleset._owners
        for key in [key for key in position.vars if owners[key] & hidden.bits and "@" not in key]:
            del position.vars[key]

    def deal(self, game: Play[Any], known: Play[Any], side: str, rng: Random) -> None:
        """Wipe all that `side` does not know, so that no guess can lean on it, and then guess."""
        censor(game, self, side)
        self.guess(game, known, side, rng)

    def guess(self, game: Play[Any], known: Play[Any], side: str, rng: Random) -> None:
        """Put each unit of the box `HIDDEN` somewhere, and fill in the other sides' secrets.

        The arguments are those of `deal`, but `game` holds only what `side` knew.
        """
        raise NotImplementedError


def _forget(game: Play[Any], units: UnitSet[Any]) -> None:
    position = game._position
    for unit in units:
        position.put(unit, HIDDEN)
        if position.steps[unit.index] != unit.steps:
            position.set_steps(unit, unit.steps)
    position.marks = {k: kept for k, bits in position.marks.items() if (kept := bits & ~units.bits)}

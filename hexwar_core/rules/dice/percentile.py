"""Percentile rolls: a chance in a hundred, with its modifiers listed."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from hexwar_core.engine.chance import dice
from hexwar_core.engine.pieces import Unit
from hexwar_core.engine.play import Play
from hexwar_core.grid.board import Hex
from hexwar_core.rules.dice.tables import Modifier, total

D10 = dice(1, 10)
D100 = dice(1, 100)


@dataclass(frozen=True)
class RollUnder:
    """A test that succeeds if a d100 plus the modifiers is at most `number`. A plus is a penalty.

    Attributes:
        number: The chance in a hundred before modifiers.
        modifiers: What is added to the roll.
        naturals: Whether a 1 always succeeds and a 100 always fails.
    """

    number: int
    modifiers: tuple[Modifier, ...] = ()
    naturals: bool = False

    @property
    def needs(self) -> int:
        """The highest unmodified roll that succeeds; 0 if none does."""
        net = self.number - total(self.modifiers)
        return max(1, min(99, net)) if self.naturals else max(0, min(100, net))

    @property
    def chance(self) -> Fraction:
        """The exact probability of success."""
        return Fraction(self.needs, 100)

    async def roll(
        self,
        game: Play[Any],
        purpose: str,
        *ids: Unit | Hex | str | int,
        seen_by: Iterable[str] | None = None,
    ) -> tuple[bool, int]:
        """Whether it succeeds, and the unmodified roll. The arguments are those of `Play.roll`."""
        rolled = await game.roll(D100, purpose, *ids, seen_by=seen_by)
        return rolled <= self.needs, rolled

    def __str__(self) -> str:
        listed = "".join(f", {modifier}" for modifier in self.modifiers if modifier.amount)
        return f"{self.needs} or less" + (f" [{self.number}{listed}]" if listed else "")

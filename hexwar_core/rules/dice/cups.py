"""A cup of chits, each of which goes back in once it has been read."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Generic, TypeVar

from hexwar_core.engine.chance import Dice
from hexwar_core.engine.pieces import Unit, Var
from hexwar_core.engine.play import Play
from hexwar_core.errors import HexwarError, RuleError
from hexwar_core.grid.board import Hex

Chit = TypeVar("Chit")


class ChitCup(Generic[Chit]):
    """Chits drawn with replacement. For chits that stay out, see `draw_without_replacement`.

    A draw is a chance node whose outcome is `str(chit)`, so a staged position forces one with
    `dice=["40-P"]`.

    Attributes:
        chits: Every chit, copies included. List them from worst to best, as a die's faces run.
    """

    def __init__(self, chits: Iterable[Chit]) -> None:
        self.chits = tuple(chits)
        if not self.chits:
            raise HexwarError("A cup needs at least one chit.")
        self._by_text: dict[str, Chit] = {}
        for chit in self.chits:
            if self._by_text.setdefault(str(chit), chit) != chit:
                raise HexwarError(f'Two different chits both read "{chit}".')
        self._dice = Dice(Counter(map(str, self.chits)))

    async def draw(self, game: Play[Any], purpose: str, *ids: Unit | Hex | str | int) -> Chit:
        """Draw a chit in the open. `purpose` and `ids` name the draw, as for `Play.roll`."""
        return self._by_text[await game.roll(self._dice, purpose, *ids)]

    def mean(self, value: Callable[[Chit], float]) -> float:
        """The expected `value` of one draw."""
        return sum(map(value, self.chits)) / len(self.chits)


async def draw_without_replacement(
    game: Play[Any], chits: Mapping[str, int], drawn: Var[tuple[str, ...]], purpose: str
) -> str:
    """Draw in the open from these copies of each chit, less those in `drawn`, and add it to them.

    Give `drawn` the lifetime `until="turn"`, and the cup is full again each turn.
    """
    if not (left := Counter(chits) - Counter(game[drawn])):
        raise RuleError(f"The cup for {purpose} is empty.")
    chit = await game.roll(Dice(left), purpose)
    game[drawn] += (chit,)
    return chit

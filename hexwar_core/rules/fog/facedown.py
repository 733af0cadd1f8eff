"""Face-down units: the enemy sees where they are and their markers, but not which they are."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Any

from hexwar_core.engine.pieces import HIDDEN, Unit, UnitSet, Var, known_to
from hexwar_core.engine.play import Play
from hexwar_core.engine.secrets import Secrets, censor
from hexwar_core.errors import RuleError
from hexwar_core.grid.bitset import members
from hexwar_core.grid.board import Hex
from hexwar_core.rules.fog.concealment import _forget

_Place = Hex | str
_Back = tuple[_Place, tuple[str, ...]]
"""All that shows of a face-down unit: its place and its markers."""

_TOKENS: Var[tuple[_Place | None, ...]] = Var("tokens", ())


def _none(unit: Unit) -> bool:
    return False


@dataclass(frozen=True)
class FaceDown(Secrets):
    """A game's `secrets`, when one team's units lie face down, perhaps among dummies.

    In an enemy's view a blank counter, its *token*, stands in for each, so rules and bots still
    find the hex occupied. A token keeps to a unit that moves alone. In a stack the tokens are
    reissued: which one leaves does not depend on which unit does.

    A face-down unit must have no variable of its own, since that would carry its id.

    Attributes:
        units: The units that are face down now, on the map or in a box.
        tokens: The blank counters, which are never in play. There are enough for all the units.
        stacks_free: Whether a unit is exempt from stacking. A guess puts those in the tallest
            stacks.
    """

    units: Callable[[Any], UnitSet[Any]]
    tokens: Callable[[Any], UnitSet[Any]]
    stacks_free: Callable[[Any], bool] = _none

    def hidden(self, game: Play[Any], side: str) -> UnitSet[Any]:
        """The face-down units, unless they are those of the side's own team."""
        return self.units(game) - game.friends(side)

    def issue(self, game: Play[Any]) -> None:
        """Bring the tokens up to date. Call it after each move, so that they follow the units."""
        wanted = Counter(members(self.units(game).bits, game._position.where))
        places, freed, spare = list(game[_TOKENS]), [], []
        for number, place in enumerate(places):
            if place is None:
                spare.append(number)
            elif wanted.get(place):
                wanted[place] -= 1
            else:
                places[number] = None
                freed.append(number)
        numbers = iter([*freed, *spare])
        for place in sorted(wanted.elements(), key=str):
            if (number := next(numbers, len(places))) == len(places):
                places.append(None)
            places[number] = place
        game[_TOKENS] = tuple(places)

    def censor(self, game: Play[Any], side: str) -> None:
        """Put a token, with the same markers, in place of each hidden unit."""
        if hidden := self.hidden(game, side):
            if self.units(game) != hidden:
                raise RuleError(
                    "FaceDown hides one team. For both sides' blocks, use HiddenStacks."
                )
            self.issue(game)
            at: dict[_Place | None, list[Unit]] = {}
            for token, place in zip(self.tokens(game), game[_TOKENS], strict=False):
                at.setdefault(place, []).append(token)
            backs = _backs(game, hidden, side)
            _forget(game, hidden)
            for back in backs:
                _lay(game, at[back[0]].pop(0), back)
        game[_TOKENS] = ()

    def deal(self, game: Play[Any], known: Play[Any], side: str, rng: Random) -> None:
        """Shuffle the unknown units among their places, and wipe other sides' secret values."""
        unknown = self.hidden(game, side) & known.in_box(HIDDEN)
        backs, pool = _backs(game, unknown, side), list(unknown)
        _forget(game, unknown)
        censor(game, Secrets(), side)
        rng.shuffle(pool)
        rng.shuffle(backs)
        heights: Counter[_Place] = Counter(place for place, _ in backs if isinstance(place, Hex))
        for unit in filter(self.stacks_free, pool):
            back = max(backs, key=lambda back: heights[back[0]])
            backs.remove(back)
            heights[back[0]] -= 1
            _lay(game, unit, back)
        for unit, back in zip([u for u in pool if not self.stacks_free(u)], backs, strict=True):
            _lay(game, unit, back)


def _backs(game: Play[Any], units: UnitSet[Any], side: str) -> list[_Back]:
    """In an order that does not depend on which unit is which."""
    marks = game._position.marks
    carried: dict[Unit, tuple[str, ...]] = dict.fromkeys(units, ())
    for key in sorted(k for k, bits in marks.items() if bits & units.bits and known_to(k, side)):
        for unit in members(marks[key] & units.bits, game._units):
            carried[unit] += (key,)
    backs = zip(members(units.bits, game._position.where), carried.values(), strict=True)
    return sorted(backs, key=lambda back: (str(back[0]), back[1]))


def _lay(game: Play[Any], unit: Unit, back: _Back) -> None:
    game.put(unit, back[0])
    marks = game._position.marks
    for key in back[1]:
        marks[key] = marks.get(key, 0) | 1 << unit.index

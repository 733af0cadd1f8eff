"""Face-down stacks: the enemy sees where each is and how high, but not what is in it."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from hexwar_core.engine.pieces import HIDDEN, Marker, Unit, UnitSet, Var, known_to
from hexwar_core.engine.play import Play
from hexwar_core.engine.secrets import Secrets
from hexwar_core.grid.bitset import bitset
from hexwar_core.grid.board import Hex
from hexwar_core.rules.decks import Deck

_LAST_SEEN: Var[tuple[tuple[int, int], ...]] = Var("losses_seen", ())
"""By its index, the steps that each reduced unit had lost when it was last face up."""


@dataclass(frozen=True)
class HiddenStacks(Secrets):
    """A game's `secrets`, when units lie face down, on the map and in boxes.

    In a view, a hex of face-down units is still `occupied`, and `face_down` counts them.

    Attributes:
        marker: A secret marker. A unit is face down while it carries its own side's copy.
        fits: Whether a guess may put a unit in a hex.
        reserve: Given the game, a unit and a `Random`, how unlikely the unit is to be on the map,
            as any number, and the box that it is in otherwise. It may use no secret.
        decks: The decks whose hands are secret too.
    """

    marker: Marker
    fits: Callable[[Any, Any, Hex], bool]
    reserve: Callable[[Any, Any, Random], tuple[float, str]]
    decks: Sequence[Deck] = ()

    def hidden(self, game: Play[Any], side: str) -> UnitSet[Any]:
        """The other sides' face-down units."""
        marks, bits = game._position.marks, 0
        for other in game._ruleset._foes.get(side, game.sides):
            bits |= marks.get(self.marker.of(other).key, 0)
        return bitset(bits, game._units)

    def turn_down(self, game: Play[Any], units: Iterable[Unit]) -> None:
        """Turn units face down. A guess gives each the steps that it was last seen to have."""
        seen = dict(game[_LAST_SEEN])
        for unit in units:
            if not game.has(unit, marker := self.marker.of(unit.side)):
                game.mark(unit, marker)
                seen[unit.index] = unit.steps - game.steps(unit)
        game[_LAST_SEEN] = tuple(sorted((index, lost) for index, lost in seen.items() if lost))

    def censor(self, game: Play[Any], side: str) -> None:
        """Leave only a count in each hex in place of the hidden units."""
        position, hidden = game._position, self.hidden(game, side)
        position.unshare()
        where, steps, stacks = position.where, position.steps, position.stacks
        counts: dict[Hex, int] = {}
        # Every view comes through here, so this skips the bookkeeping of `put`.
        for unit in hidden:
            index = unit.index
            if type(place := where[index]) is Hex:
                counts[place] = counts.get(place, 0) + 1
            where[index], steps[index] = HIDDEN, unit.steps
        for hex, count in counts.items():
            stack = stacks[hex]
            stacks[hex] = () if count == len(stack) else tuple(u for u in stack if u not in hidden)
        position.face_down = counts
        position.caches = {each: {} for each in position.caches}
        shown = ~hidden.bits
        position.boxes = {box: bits & shown for box, bits in position.boxes.items()}
        position.boxes[HIDDEN] = position.boxes.get(HIDDEN, 0) | hidden.bits
        position.on_map &= shown
        position.reduced &= shown
        _wipe(game, hidden)

    def deal(self, game: Play[Any], known: Play[Any], side: str, rng: Random) -> None:
        """Share the unknown units out among the face-down places, and put the rest in boxes."""
        position, hidden = game._position, self.hidden(game, side)
        unknown = hidden & known.in_box(HIDDEN)
        places = Counter((game.hex(unit), unit.side) for unit in unknown & game.units())
        lost = dict(game[_LAST_SEEN])
        for unit in unknown:
            game.put(unit, HIDDEN, max(1, unit.steps - lost.get(unit.index, 0)))
        _wipe(game, unknown)
        for table in (position.marks, position.hex_marks, position.vars):
            for key in [key for key in table if not known_to(key, side)]:
                del table[key]
        for unit in hidden:
            game.mark(unit, self.marker.of(unit.side))
        self._share_out(game, unknown, places, rng)
        for deck in self.decks:
            deck.deal(game, known, side, rng)

    def _share_out(
        self, game: Play[Any], units: UnitSet[Any], places: Counter[tuple[Hex, str]], rng: Random
    ) -> None:
        reserves = {unit: self.reserve(game, unit, rng) for unit in units}
        left: list[Unit] = sorted(units, key=lambda unit: reserves[unit][0])
        able = {
            (hex, side): {u for u in left if u.side == side and self.fits(game, u, hex)}
            for hex, side in places
        }
        order = sorted(places.elements())
        rng.shuffle(order)
        # The hexes that the fewest units fit choose first.
        for place in sorted(order, key=lambda place: len(able[place])):
            own = [unit for unit in left if unit.side == place[1]]
            unit = next((unit for unit in own if unit in able[place]), own[0])
            left.remove(unit)
            game.put(unit, place[0])
        for unit in left:
            game.put(unit, reserves[unit][1])


def _wipe(game: Play[Any], units: UnitSet[Any]) -> None:
    """Take these units' markers and open variables away."""
    position, owners, gone = game._position, game._ruleset._owners, units.bits
    position.marks = {k: kept for k, bits in position.marks.items() if (kept := bits & ~gone)}
    for key in [key for key in position.vars if owners[key] & gone]:
        del position.vars[key]

"""A deck of cards, with secret hands and an open discard pile."""

from collections.abc import Callable, Mapping
from random import Random
from typing import Any

from hexwar_core.engine.chance import Dice
from hexwar_core.engine.events import EventType
from hexwar_core.engine.pieces import Var
from hexwar_core.engine.play import Play
from hexwar_core.engine.requests import Draw
from hexwar_core.errors import HexwarError

DREW = EventType("drew", "{side:title} draws {card}", 2)
DREW_UNSEEN = EventType("drew_unseen", "{side:title} draws a card", None)
RESHUFFLED = EventType("reshuffled", "the discards are shuffled back into the deck", 2)

Cards = tuple[str, ...]


def _title(card: str) -> str:
    return card.rpartition("#")[0]


class Deck:
    """Cards by title. The draw pile is whatever is in no hand and not discarded.

    Each draw is a chance node, so the state holds no order that could leak. A seeded game takes
    the cards in the order of a hash of the seed, the number of the shuffle and the card.
    """

    def __init__(self, name: str, cards: Callable[[Any], Mapping[str, int]], rule: str) -> None:
        """`cards(game)` gives the number of copies of each title. `rule` is cited for draws."""
        self.name, self._cards, self._rule = name, cards, rule
        self._hand: Var[Cards] = Var(f"{name}.hand", (), secret=True)
        self._size = Var(f"{name}.cards", 0)
        self._discards: Var[Cards] = Var(f"{name}.discards", ())
        self._shuffles = Var(f"{name}.shuffles", 0)

    def hand(self, game: Play[Any], side: str) -> list[str]:
        """The titles in a hand, sorted. In a view, another side's hand is empty."""
        return [_title(card) for card in game[self._hand.of(side)]]

    def hand_size(self, game: Play[Any], side: str) -> int:
        """How many cards a side holds, which all may know."""
        return game[self._size.of(side)]

    def discards(self, game: Play[Any]) -> list[str]:
        """The titles in the discard pile, the latest last."""
        return [_title(card) for card in game[self._discards]]

    def _pile(self, game: Play[Any]) -> list[str]:
        hands = (card for side in game.sides for card in game[self._hand.of(side)])
        out = {*game[self._discards], *hands}
        copies = self._cards(game).items()
        cards = (f"{title}#{n + 1}" for title, count in copies for n in range(count))
        return [card for card in cards if card not in out]

    def _hold(self, game: Play[Any], side: str, cards: list[str]) -> None:
        game[self._hand.of(side)] = tuple(sorted(cards))
        game[self._size.of(side)] = len(cards)

    async def draw(self, game: Play[Any], side: str) -> str | None:
        """Draw into a hand, reshuffling first if the pile is empty, and return the title."""
        if not (pile := self._pile(game)) and game[self._discards]:
            self.reshuffle(game)
            pile = self._pile(game)
        if not pile:
            return None
        key = (self.name, game[self._shuffles])
        card: str = await Draw(Dice(dict.fromkeys(pile, 1)), "draw", key, (side,))
        self._hold(game, side, [*game[self._hand.of(side)], card])
        game.emit(DREW, self._rule, seen_by=[side], side=side, card=_title(card))
        game.emit(DREW_UNSEEN, self._rule, side=side)
        return _title(card)

    def give(self, game: Play[Any], side: str, title: str) -> None:
        """Put a card from the pile into a hand with no draw, as for a staged position."""
        card = next((card for card in self._pile(game) if _title(card) == title), None)
        if card is None:
            raise HexwarError(f'The deck has no "{title}" left.')
        self._hold(game, side, [*game[self._hand.of(side)], card])

    def discard(self, game: Play[Any], side: str, title: str) -> None:
        """Move a card from a hand to the discard pile, face up."""
        cards = list(game[self._hand.of(side)])
        card = cards.pop(self.hand(game, side).index(title))
        self._hold(game, side, cards)
        game[self._discards] += (card,)

    def reshuffle(self, game: Play[Any]) -> None:
        """Shuffle the discards and the pile together."""
        game[self._discards] = ()
        game[self._shuffles] += 1
        game.emit(RESHUFFLED, self._rule)

    def deal(self, game: Play[Any], known: Play[Any], side: str, rng: Random) -> None:
        """Guess the other hands, for `Secrets.deal`. A card seen since stays where it was."""
        seen = {*known[self._discards], *known[self._hand.of(side)]}
        sizes = {other: self.hand_size(game, other) for other in game.sides if other != side}
        for other in sizes:
            self._hold(game, other, [card for card in game[self._hand.of(other)] if card in seen])
        unseen = [card for card in self._pile(game) if card not in seen]
        rng.shuffle(unseen)
        for other, size in sizes.items():
            kept = list(game[self._hand.of(other)])
            self._hold(game, other, kept + [unseen.pop() for _ in range(size - len(kept))])

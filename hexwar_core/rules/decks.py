"""A deck of cards, with secret hands and an open discard pile."""

from collections import Counter
from collections.abc import Callable, Mapping
from random import Random
from typing import Any

from hexwar_core.engine.chance import Dice
from hexwar_core.engine.events import EventType
from hexwar_core.engine.formatting import title_case
from hexwar_core.engine.pieces import Var
from hexwar_core.engine.play import Play
from hexwar_core.engine.requests import Draw
from hexwar_core.engine.secrets import Secrets
from hexwar_core.errors import HexwarError, unknown

DREW = EventType("drew", "{side:title} draws {card}")
DREW_UNSEEN = EventType("drew_unseen", "{side:title} draws a card", None)
RESHUFFLED = EventType("reshuffled", "the discards are shuffled back into the deck")


class Deck:
    """Cards by title. The draw pile is whatever is in no hand and not discarded.

    Each draw is a chance node, so the state holds no order that could leak, and copies of a card
    cannot be told apart. Hands are secret if the game has `Secrets`, such as `HiddenHands`.
    """

    def __init__(self, name: str, cards: Callable[[Any], Mapping[str, int]], rule: str) -> None:
        """`cards(game)` gives the number of copies of each title. `rule` is cited for draws."""
        self.name, self._cards, self._rule = name, cards, rule
        self._hand: Var[tuple[str, ...]] = Var(f"{name}.hand", (), secret=True)
        self._size = Var(f"{name}.cards", 0)
        self._discards: Var[tuple[tuple[str, str], ...]] = Var(f"{name}.discards", ())
        self._shuffles = Var(f"{name}.shuffles", 0)
        self._draws = Var(f"{name}.draws", 0)

    def hand(self, game: Play[Any], side: str) -> list[str]:
        """The titles in a hand, sorted. In a view, another side's hand is empty."""
        return list(game[self._hand.of(side)])

    def hand_size(self, game: Play[Any], side: str) -> int:
        """How many cards a side holds, which all may know."""
        return game[self._size.of(side)]

    def discards(self, game: Play[Any]) -> list[str]:
        """The titles in the discard pile, the latest last."""
        return [title for _, title in game[self._discards]]

    def pile(self, game: Play[Any]) -> Counter[str]:
        """The copies of each title left to draw. In a view, the unseen hands are among them."""
        out = Counter(self.discards(game))
        for side in game.sides:
            out.update(game[self._hand.of(side)])
        return Counter(self._cards(game)) - out

    def _hold(self, game: Play[Any], side: str, titles: list[str]) -> None:
        game[self._hand.of(side)] = tuple(sorted(titles))
        game[self._size.of(side)] = len(titles)

    async def draw(self, game: Play[Any], side: str) -> str | None:
        """Draw into a hand, reshuffling first if the pile is empty, and return the title."""
        if not (pile := self.pile(game)) and game[self._discards]:
            self.reshuffle(game)
            pile = self.pile(game)
        if not pile:
            return None
        audience = None if game._ruleset._secrets is None else (side,)
        key = (self.name, game[self._shuffles], game[self._draws])
        title: str = await Draw(Dice(pile), "draw", key, audience)
        game[self._draws] += 1
        self._hold(game, side, [*self.hand(game, side), title])
        game.emit(DREW, self._rule, seen_by=audience, side=side, card=title)
        game.emit(DREW_UNSEEN, self._rule, side=side)
        return title

    def give(self, game: Play[Any], side: str, title: str) -> None:
        """Put a card from the pile into a hand with no draw, as for a staged position."""
        if title not in self._cards(game):
            raise HexwarError(unknown("card", title, self._cards(game)))
        if title not in self.pile(game):
            raise HexwarError(f'The deck has no "{title}" left.')
        self._hold(game, side, [*self.hand(game, side), title])

    def discard(self, game: Play[Any], side: str, title: str) -> None:
        """Move a card from a hand to the discard pile, face up."""
        hand = self.hand(game, side)
        if title not in hand:
            raise HexwarError(f'{title_case(side)} holds no "{title}".')
        hand.remove(title)
        self._hold(game, side, hand)
        game[self._discards] += ((side, title),)

    def lift(self, game: Play[Any], side: str, title: str) -> None:
        """Take a side's discard off the pile, as for a card that stays on the table.

        Until it is dropped again, the deck's `cards` must leave it out.
        """
        discards = list(game[self._discards])
        discards.remove((side, title))
        game[self._discards] = tuple(discards)

    def drop(self, game: Play[Any], side: str, title: str) -> None:
        """Put a card that was lifted back on the discard pile."""
        game[self._discards] += ((side, title),)

    def reshuffle(self, game: Play[Any], rule: str | None = None) -> None:
        """Shuffle the discards and the pile together, citing `rule` or else the deck's own."""
        game[self._discards], game[self._draws] = (), 0
        game[self._shuffles] += 1
        game.emit(RESHUFFLED, rule or self._rule)

    def deal(self, game: Play[Any], known: Play[Any], side: str, rng: Random) -> None:
        """Guess the other hands, for `Secrets.deal`. Each holds what it has since been seen to."""
        sizes = {other: self.hand_size(game, other) for other in game.sides if other != side}
        for other in sizes:
            self._hold(game, other, [])
        if known[self._shuffles] == game[self._shuffles]:
            for other, title in known[self._discards][len(game[self._discards]) :]:
                if self.hand_size(game, other) < sizes.get(other, 0) and title in self.pile(game):
                    self.give(game, other, title)
        unseen = list(self.pile(game).elements())
        rng.shuffle(unseen)
        for other, size in sizes.items():
            shown = self.hand(game, other)
            self._hold(game, other, shown + [unseen.pop() for _ in range(size - len(shown))])


class HiddenHands(Secrets):
    """The secrets of a game that hides nothing but the hands drawn from these decks."""

    def __init__(self, *decks: Deck) -> None:
        self._decks = decks

    def deal(self, game: Play[Any], known: Play[Any], side: str, rng: Random) -> None:
        for deck in self._decks:
            deck.deal(game, known, side, rng)

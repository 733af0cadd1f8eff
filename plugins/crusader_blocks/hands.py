"""The deck, and which card a side is playing."""

from hexwar_core.api import Deck, HiddenHands, Var

from .charts import COMMAND, Card
from .components import Game
from .options import BlockOptions

DECK = Deck("deck", lambda game: game.charts.copies, "base.draw")

LAST_CARD: Var[tuple[str, bool] | None] = Var("card", None)
"""The card that a side's latest turn was played as, and whether left and right were swapped."""


def secrets(options: BlockOptions) -> HiddenHands | None:
    return HiddenHands(DECK) if options.fog.enabled else None


def last_card(game: Game, side: str) -> Card | None:
    if (played := game[LAST_CARD.of(side)]) is None:
        return None
    card = game.charts.cards[played[0]]
    return card.mirrored() if played[1] else card


def amount(game: Game, printed: int) -> int:
    """A number on a card, for the phasing side."""
    return game.charts.armies[game.side].cards if printed == COMMAND else printed


def holding(game: Game, side: str, effect: str | None = None) -> list[str]:
    """The different titles in a hand: all, or those with one effect."""
    titles = dict.fromkeys(DECK.hand(game, side))
    return [title for title in titles if effect in (None, game.charts.cards[title].effect)]

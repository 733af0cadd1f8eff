"""What each side holds: its command cards and its inspired action tokens."""

from hexwar_core.api import Deck, EventType, HiddenHands, Var, rule

from .charts import COMMAND, Card
from .components import Game
from .options import BlockOptions

DECK = Deck("deck", lambda game: game.charts.copies, "base.draw")

LAST_CARD: Var[tuple[str, bool] | None] = Var("card", None)
"""The card that a side's latest turn was played as, and whether left and right were swapped."""

TOKENS = Var("tokens", 0)

SPENT_TOKEN = EventType("spent_token", "{side:title} spends a token on {action}, and has {left}", 2)
EARNED_TOKEN = EventType("earned_token", "{side:title} earns a token, and has {tokens}")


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


def has_token(game: Game, side: str) -> bool:
    return game[TOKENS.of(side)] > 0


def spend_token(game: Game, side: str, action: str, cited: str) -> None:
    game[TOKENS.of(side)] -= 1
    game.emit(SPENT_TOKEN, cited, side=side, action=action, left=game[TOKENS.of(side)])


@rule(
    "base.tokens",
    "A Scout card, or a Leadership card with no army action, earns a token at the end of the turn",
    ruling="The two armies share a supply of 14.",
)
def earn_token(game: Game, side: str) -> None:
    if sum(game[TOKENS.of(each)] for each in game.sides) < game.charts.numbers.token_supply:
        game[TOKENS.of(side)] += 1
        game.emit(EARNED_TOKEN, "base.tokens", side=side, tokens=game[TOKENS.of(side)])
